//! Lights, materials and post effects, against worked values. `tests/scenes` has a golden frame of each.

use std::collections::BTreeSet;

use rigreel::{Film, Picture, Scene};
use serde_json::{Value, json};

use crate::support::*;

/// A grey wall of four vertices that fills the picture.
fn wall(edits: &[(&str, Value)]) -> Value {
    edit(
        face_on(json!({"name": "wall", "model": edit(card(), &[("/color", json!([0.4, 0.4, 0.4]))])})),
        edits,
    )
}

fn drawn(edits: &[(&str, Value)]) -> Picture {
    load(&wall(edits)).draw(0.0)
}

/// The wall in the dark, lit from straight in front of the centre of pixel (32, 32).
fn wall_lit_by(light: Value) -> Scene {
    let light = edit(light, &[("/pos", json!([1.0 / 64.0, -1.0 / 64.0, 1]))]);
    load(&wall(&[
        ("/world/ambient", json!(0)),
        ("/world/sun", json!([0, 1, 0])),
        ("/lights", json!([light])),
    ]))
}

#[test]
fn a_lamp_falls_off_with_distance_and_angle() {
    let picture = wall_lit_by(json!({"range": 2, "intensity": 4, "color": [1, 0.5, 0]})).draw(0.0);
    assert_eq!(pixel(&picture, 32, 32), [102, 51, 0]);
    // 0.75 across is 1.25 away: 102 × 4 × 0.375² × 0.8.
    assert_eq!(pixel(&picture, 56, 32)[0], 46);
}

#[test]
fn a_spotlight_shows_as_a_disc_on_four_vertices() {
    let picture =
        wall_lit_by(json!({"type": "spot", "look": [0, 0, 0], "angle": 60, "range": 1000})).draw(0.0);
    assert_eq!([32, 52, 12].map(|x| pixel(&picture, x, 32)[0]), [102, 0, 0]);
    assert!((1..90).contains(&pixel(&picture, 48, 32)[0]));
}

#[test]
fn a_lamp_has_keys_and_flickers() {
    let scene = wall_lit_by(json!({"range": 1e6, "intensity": 2, "keys": [{"t": 2, "intensity": 0}]}));
    assert_eq!([0.0, 1.0, 2.0].map(|t| pixel(&scene.draw(t), 32, 32)[0]), [204, 102, 0]);
    let scene = wall_lit_by(json!({"range": 1e6, "flicker": 0.5}));
    let levels: BTreeSet<_> =
        (0..30).map(|frame| pixel(&scene.draw(f64::from(frame) / 30.0), 32, 32)[0]).collect();
    assert!(levels.len() > 10, "{levels:?}");
    assert!(levels.iter().all(|level| (51..=102).contains(level)), "{levels:?}");
}

#[test]
fn translucent_props_blend_from_back_to_front_whatever_their_order() {
    let pane = |colour, z: f64| json!({"model": edit(card(), &[("/color", json!(colour)), ("/opacity", json!(0.5))]), "position": [0, 0, z], "unlit": true});
    let picture = drawn(&[("/props", json!([pane("#f00", 0.2), pane("#00f", 0.1), pane("#0f0", -0.1)]))]);
    assert_eq!(pixel(&picture, 9, 30), [153, 26, 89]);
}

#[test]
fn the_console_dither_adds_its_offsets_before_five_bits_are_kept() {
    let picture = drawn(&[("/camera/style/preset", json!("ps1"))]);
    let offsets = [[-4, 0, -3, 1], [2, -2, 3, -1], [-3, 1, -4, 0], [3, -1, 2, -2]];
    for (x, y) in (8..16).flat_map(|x| (8..16).map(move |y| (x, y))) {
        assert_eq!(
            i32::from(pixel(&picture, x as u32, y as u32)[0] >> 3),
            (102 + offsets[y % 4][x % 4]) >> 3
        );
    }
    let eight_bits =
        drawn(&[("/camera/style/colorDepth", json!(8)), ("/actors/0/model/color", json!([1, 0.4, 0.4]))]);
    assert_eq!(pixel(&eight_bits, 0, 0), [255, 109, 85]);
}

#[test]
fn the_preset_splits_large_faces_but_poses_the_same_vertices() {
    let scene = load(&wall(&[("/camera/style/preset", json!("ps1")), ("/actors/0/scale", json!(8))]));
    assert_eq!(vertices(&scene, 0.0).len(), 4);
    assert!(first_actor(&scene, 0.0).triangle_count() >= 512);
    assert!(scene.draw(0.0).rgba().iter().all(|&channel| channel > 0));
}

#[test]
fn the_preset_splits_a_face_that_its_bone_stretches_into_a_bounded_number_of_triangles() {
    // The mesh's bone carries two corners of the model's face a long way from the third.
    let identity = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
    let mesh = json!({"faces": [[0, 1, 2]], "bone": "far", "inverseBinds": {"far": identity}});
    let model = json!({"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], "faces": [[1, 3, 2]], "meshes": [mesh]});
    let actor = json!({"model": model, "skeleton": {"bones": [{"name": "far", "head": [-1e9, 0, 0]}]}});
    let scene = load(&json!({"actors": [actor], "camera": {"style": {"preset": "ps1"}}}));
    assert!(first_actor(&scene, 0.0).triangle_count() < 1_000_000);
}

#[test]
fn a_palette_comes_from_a_list_or_an_image() {
    for palette in
        [json!(["#000", "#705060", "#fff"]), json!(data_url(&png(2, &[[0x70, 0x50, 0x60, 255], [255; 4]])))]
    {
        assert_eq!(pixel(&drawn(&[("/camera/style/palette", palette)]), 9, 9), [0x70, 0x50, 0x60]);
    }
}

fn on_transparent_background(edits: &[(&str, Value)]) -> Value {
    edit(
        wall(&[
            ("/world/background", json!("transparent")),
            ("/actors/0/scale", json!(0.5)),
            ("/duration", json!(0.2)),
        ]),
        edits,
    )
}

#[test]
fn a_transparent_background_keeps_outlines_and_translucency() {
    let row = |scene: &Value| {
        let picture = load(scene).draw(0.0);
        [14, 15, 16].map(|x| picture.rgba().as_chunks::<4>().0[32 * 64 + x])
    };
    assert_eq!(
        row(&on_transparent_background(&[("/camera/style/outline", json!("#f00"))])),
        [[0; 4], [255, 0, 0, 255], [102, 102, 102, 255]]
    );
    assert_eq!(
        row(&on_transparent_background(&[("/actors/0/opacity", json!(0.5))])),
        [[0; 4], [0; 4], [101, 101, 101, 128]]
    );
}

#[test]
fn transparency_reaches_png_gif_and_webm() {
    let folder = Folder::empty();
    let scene = load(&on_transparent_background(&[(
        "/actors/0/path",
        json!([{"pos": [0, 0, 0]}, {"t": 0.1, "pos": [0.5, 0, 0]}]),
    )]));
    let alphas = |rgba: &[u8]| [4, 20, 40].map(|x| rgba[4 * (32 * 64 + x) + 3] > 128);
    Film::new(&scene).at(0.0).write(folder.path("a.png")).unwrap();
    assert_eq!(alphas(&image::open(folder.path("a.png")).unwrap().into_rgba8()), [false, true, true]);

    Film::new(&scene).write(folder.path("a.gif")).unwrap();
    let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(folder.read("a.gif"))).unwrap();
    let frames = image::AnimationDecoder::into_frames(decoder).collect_frames().unwrap();
    assert_eq!(
        [0, 5].map(|frame| alphas(frames[frame].buffer())),
        [[false, true, true], [false, false, true]]
    );

    let summary = Film::new(&scene).write(folder.path("a.mp4")).unwrap();
    assert!(summary.notes().iter().any(|note| note.contains("cannot be transparent")));
    if has_ffmpeg() {
        Film::new(&scene).write(folder.path("a.webm")).unwrap();
        assert_eq!(
            alphas(&ffmpeg("-c:v libvpx-vp9 -i a.webm -pix_fmt rgba -f rawvideo -", &folder).unwrap()),
            [false, true, true]
        );
    }
}

#[test]
fn the_sky_has_its_three_colours_and_no_fog() {
    let sky = |look: [i32; 3]| {
        let world = json!({"sky": ["#00f", "#fff", "#0f0"], "fog": ["#f00", 0, 1]});
        let picture = drawn(&[
            ("/actors", json!([])),
            ("/world", world),
            ("/camera/fov", json!(1)),
            ("/camera/keys/0", json!({"pos": [0, 0, 0], "look": look})),
        ]);
        pixel(&picture, 32, 31)
    };
    assert_eq!([[0, 1, 0], [1, 0, 0], [0, -1, 0]].map(sky), [[0, 0, 255], [255; 3], [0, 255, 0]]);
}

#[test]
fn a_billboard_faces_the_camera_from_any_side() {
    let from = |pos: [i32; 3], billboard: Value| {
        let picture = drawn(&[("/camera/keys/0/pos", json!(pos)), ("/actors/0/model/billboard", billboard)]);
        pixel(&picture, 32, 8)[0]
    };
    assert_eq!(
        [from([-1, 0, 0], json!(true)), from([0, 1, 0], json!(true)), from([0, 0, -1], json!("upright"))],
        [102; 3]
    );
    assert_eq!([from([0, 1, 0], json!("upright")), from([0, 0, -1], json!(false))], [0; 2]);
}
