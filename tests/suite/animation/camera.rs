//! Camera keys, names to look at, and the automatic camera.

use rigreel::{Picture, Scene, Severity};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_key_keeps_the_earlier_pos_and_look_but_takes_the_cameras_fov() {
    let keys = json!([{"t": 4, "pos": [8, 0, 4]}, {"t": 0, "pos": [0, 0, 4], "look": [1, 2, 3], "fov": 30}, {"t": 2}]);
    let scene = load(&edited("/camera/keys", keys));
    assert_eq!([1.0, 3.0].map(|t| scene.pose(t).camera_fov()), [40.0, 50.0]);
    assert_near(scene.pose(1.0).camera_position(), [0.0, 0.0, 4.0]);
    assert_near(scene.pose(2.5).camera_position(), [1.25, 0.0, 4.0]);
    assert_near(scene.pose(9.0).camera_look(), [1.0, 2.0, 3.0]);
}

#[test]
fn names_are_resolved_at_each_frame() {
    let moving = edited("/actors/0/path", json!([{"t": 0, "pos": [0, 0, 0]}, {"t": 4, "pos": [0, 0, 4]}]));
    let moving = edit(moving, &[("/actors/0/model/vertices/0", json!([-3, -1, 0]))]);
    for (name, wanted) in
        [("hero", [-1.0, 0.0, 2.0]), ("tip", [1.0, 0.0, 2.0]), ("hero/tip", [1.0, 0.0, 2.0])]
    {
        let scene = load(&edit(moving.clone(), &[("/camera/keys/0/look", json!(name))]));
        assert_near(scene.pose(2.0).camera_look(), wanted);
    }
}

#[test]
fn a_bone_that_several_actors_have_is_the_firsts_with_a_note() {
    let hero = base()["actors"][0].clone();
    let twin = edit(hero.clone(), &[("/name", json!("twin")), ("/position", json!([5, 0, 0]))]);
    let scene =
        load(&edit(base(), &[("/actors", json!([hero, twin])), ("/camera/keys/0/look", json!("tip"))]));
    assert_near(scene.pose(0.0).camera_look(), [1.0, 0.0, 0.0]);
    assert_eq!(
        (codes(scene.diagnostics()), scene.diagnostics().count(Severity::Note)),
        (vec!["ambiguous-look"], 1)
    );
}

#[test]
fn looking_straight_down_or_up_the_top_of_the_picture_is_minus_z() {
    for height in [6, -6] {
        let scene = edit(
            base(),
            &[
                ("/camera/keys/0/pos", json!([0, height, 0])),
                ("/actors/0/model/doubleSided", json!(true)),
                ("/actors/0/rotation", json!([90, 0, 0])),
                ("/actors/0/position", json!([0, 0, -1.5])),
            ],
        );
        let picture = load(&scene).draw(0.0);
        assert!(pixel(&picture, 32, 10) != [0; 3]);
        assert!(pixel(&picture, 32, 38) == [0; 3]);
    }
}

#[track_caller]
fn assert_framed(picture: &Picture) {
    let width = picture.width();
    let height = picture.height();
    let coordinates = (0..width * height).map(|index| (index % width, index / width));
    let drawn: Vec<_> = coordinates.filter(|&(x, y)| pixel(picture, x, y) != [0; 3]).collect();
    assert!(drawn.len() as u32 > width.min(height).pow(2) / 10, "only {} pixels", drawn.len());
    assert!(drawn.iter().all(|&(x, y)| x > 0 && y > 0 && x < width - 1 && y < height - 1), "it is cropped");
}

fn without_camera_keys(edits: &[(&str, Value)]) -> Scene {
    load(&edit(edit(base(), &[("/camera/keys", json!(null)), ("/world/fog", json!(null))]), edits))
}

#[test]
fn the_automatic_camera_frames_any_size_in_any_shape_of_picture() {
    for (scale, size) in [(1e-4, [64, 48]), (1.0, [30, 90]), (1e5, [90, 30])] {
        let scene = without_camera_keys(&[("/actors/0/scale", json!(scale)), ("/camera/size", json!(size))]);
        for t in [0.0, 0.5] {
            assert_framed(&scene.draw(t));
        }
        let [x, y, z] = scene.pose(0.0).camera_position();
        assert!(x > 0.0);
        assert!(y > 0.0);
        assert!(z > x.max(y));
    }
}

#[test]
fn the_automatic_camera_follows_a_path_or_a_travelling_root() {
    let keys = json!([{"t": 0, "pos": [0, 0, 0]}, {"t": 10, "pos": [500, 0, 0]}]);
    for pointer in ["/actors/0/path", "/actors/0/animation/tracks/root"] {
        let scene = without_camera_keys(&[(pointer, keys.clone())]);
        for t in [0.0, 3.0, 9.0] {
            assert_framed(&scene.draw(t));
        }
    }
}

#[test]
fn a_first_key_takes_its_missing_values_from_the_automatic_camera() {
    let automatic = without_camera_keys(&[]);
    let partial = without_camera_keys(&[("/camera/keys", json!([{"t": 0, "look": [1, 1, 1]}]))]);
    assert_eq!(partial.pose(0.0).camera_position(), automatic.pose(0.0).camera_position());
}
