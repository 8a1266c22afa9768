//! `render --pass`.

use serde_json::{Value, json};

use super::sheets::read_picture;
use crate::support::*;

/// Seen from 4 m, a card that is turned 45° to the right, and on its left a small one that is 2 m nearer.
fn two_cards() -> Value {
    json!({
        "duration": 0.1,
        "world": {"background": "white", "fog": ["white", 0, 5]},
        "camera": {"fov": 60, "size": [128, 128], "keys": [{"pos": [0, 0, 4], "look": [0, 0, 0], "fade": 0.5}],
                   "style": {"vertexSnap": false, "resolution": [64, 64], "nearest": false}},
        "actors": [{"name": "turned", "model": card(), "rotation": [0, 45, 0]}],
        "props": [{"name": "near", "model": card(), "position": [-0.8, 0, 2], "scale": 0.2},
                  {"name": "veil", "model": card(), "position": [0, 0, 3], "opacity": 0.3}],
        "subtitles": [{"text": "Hello"}],
    })
}

/// The pixels of the turned card, the near one and the background.
fn samples(folder: &Folder, options: &str) -> [[u8; 4]; 3] {
    folder.succeed(&format!("render scene.json --at 0 -o pass.png --pass {options}"));
    let picture = read_picture(folder, "pass.png");
    [(64, 64), (20, 64), (64, 120)].map(|place| picture[place].0)
}

#[test]
fn depths_and_normals_have_their_worked_values() {
    let folder = Folder::with(&two_cards());
    let [turned, near, background] = samples(&folder, "depth --depth-range 1,6");
    assert!(turned[0].abs_diff(102) <= 3, "{turned:?}");
    assert_eq!([near, background], [[204, 204, 204, 255], [0, 0, 0, 255]]);

    let [turned, near, _] = samples(&folder, "depth");
    assert!(near[0] > 250 && (40..near[0]).contains(&turned[0]), "{near:?} {turned:?}");

    for (got, wanted) in
        samples(&folder, "normal").into_iter().zip([[218, 128, 218], [128, 128, 255], [0; 3]])
    {
        assert!(got.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1), "{got:?}");
    }
}

#[test]
fn the_id_pass_has_only_the_listed_colours() {
    let folder = Folder::with(&two_cards());
    let report = folder.succeed("render scene.json --at 0 -o id.png --pass id --json").json();
    let picture = read_picture(&folder, "id.png");
    let name_of = |pixel: &image::Rgba<u8>| {
        let listed = report["ids"].as_array().unwrap().iter().find(|id| id["color"] == json!(pixel.0[..3]));
        assert!(listed.is_some() || pixel.0 == [0, 0, 0, 255], "{pixel:?}");
        listed.map(|id| id["name"].as_str().unwrap())
    };
    assert_eq!([name_of(&picture[(64, 64)]), name_of(&picture[(20, 64)])], [Some("turned"), Some("near")]);
    assert!(picture.pixels().all(|pixel| name_of(pixel) != Some("veil")));
}

#[test]
fn a_pass_is_the_same_in_a_film_and_refuses_wrong_options() {
    let folder = Folder::with(&two_cards());
    folder.succeed("render scene.json --at 0 -o still.png --pass depth");
    let film = folder.succeed("render scene.json -o - --pass depth").stdout;
    assert!(film == read_picture(&folder, "still.png").repeat(3));
    folder.run("render scene.json --pass id --depth-range 1,2").expect(2, "only for the depth pass");
    folder.run("render scene.json --pass depth --depth-range 2,1").expect(2, "must rise");
}
