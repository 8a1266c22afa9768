//! Blended and scrolling surfaces, titles, dissolves and grading, against worked values.

use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

fn coloured(colour: &str) -> Value {
    edit(card(), &[("/color", json!(colour))])
}

/// A wall of #406080 that fills the picture.
fn wall(edits: &[(&str, Value)]) -> Scene {
    load(&edit(face_on(json!({"name": "wall", "model": coloured("#406080")})), edits))
}

fn middle(scene: &Scene, t: f64) -> [u8; 3] {
    pixel(&scene.draw(t), 32, 32)
}

fn pane(fields: Value) -> (&'static str, Value) {
    ("/props", json!([with_fields(json!({"model": coloured("#fff"), "position": [0, 0, 0.1]}), fields)]))
}

#[test]
fn a_surface_is_added_or_covers_by_its_textures_alpha() {
    let texture = data_url(&png(1, &[[200, 100, 0, 51]]));
    for (blend, wanted) in [("add", [104, 116, 128]), ("alpha", [91, 97, 102]), ("normal", [64, 96, 128])] {
        assert_eq!(
            middle(&wall(&[pane(json!({"texture": texture, "blend": blend}))]), 0.0),
            wanted,
            "{blend}"
        );
    }
}

#[test]
fn a_texture_scrolls_to_the_right_and_comes_round_again() {
    let texture = data_url(&png(4, &[[10, 0, 0, 255], [20, 0, 0, 255], [30, 0, 0, 255], [40, 0, 0, 255]]));
    let scene = wall(&[pane(json!({"texture": texture, "scroll": [0.25, 0]}))]);
    assert_eq!([0.0, 1.0, 3.0, 3601.0].map(|t| pixel(&scene.draw(t), 40, 32)[0]), [30, 20, 40, 20]);
}

#[test]
fn a_keyed_opacity_shows_only_the_nearest_surface_and_a_tint_multiplies() {
    let sheets =
        json!({"color": "white", "parts": [{"box": [1, 1, 0.01]}, {"box": [1, 1, 0.01], "at": [0, 0, 0.1]}]});
    let path = json!([{"opacity": 0, "tint": [1, 0, 0]}, {"t": 2, "opacity": 0.5}]);
    let scene = wall(&[pane(json!({"model": sheets, "path": path}))]);
    assert_eq!([0.0, 1.0].map(|t| middle(&scene, t)), [[64, 96, 128], [112, 72, 96]]);
}

#[test]
fn a_dissolve_blends_linearly_while_the_old_shot_runs_on() {
    let keys = json!([{"pos": [0, 0, 1], "look": [0, 0, 0]}, {"t": 1, "dissolve": 2, "look": [0, 0, 5]}]);
    let path = json!([{"tint": "white"}, {"t": 2, "tint": [1, 0, 1]}]);
    let scene = wall(&[("/camera/keys", keys), ("/actors/0/path", path)]);
    assert_eq!([1.0, 2.0, 3.0].map(|t| middle(&scene, t)), [[64, 48, 128], [32, 0, 64], [0, 0, 0]]);
}

#[test]
fn the_picture_is_graded_faded_to_a_colour_and_letterboxed() {
    let styled = |field: &str, value: Value| wall(&[(&format!("/camera/style/{field}"), value)]).draw(0.0);
    assert_eq!(pixel(&styled("tint", json!([1, 0.5, 0])), 32, 32), [64, 48, 0]);
    let [r, g, b] = pixel(&styled("saturation", json!(0)), 32, 32);
    assert!(r == g && g == b && (88..94).contains(&r));
    let darkened = styled("vignette", json!(1));
    assert!(pixel(&darkened, 32, 32) == [64, 96, 128] && pixel(&darkened, 0, 0)[2] < 4);
    let barred = styled("letterbox", json!(2));
    assert_eq!([15, 16, 47, 48].map(|y| pixel(&barred, 32, y)[0]), [0, 64, 64, 0]);
    let faded = wall(&[("/camera/keys/0/fade", json!(0.5)), ("/camera/keys/0/fadeColor", json!("#c00000"))]);
    assert_eq!(middle(&faded, 0.0), [128, 48, 64]);
}

#[test]
fn a_title_fades_and_is_typed_without_moving() {
    let image = data_url(&png(8, &[[192, 0, 0, 255]; 64]));
    let scene = wall(&[("/titles", json!([{"image": image, "t": 1, "until": 5, "fade": 2}]))]);
    // An alpha of 128 in 255, rounded down.
    let half = [128, 47, 63];
    assert_eq!([0.5, 2.0, 3.0, 4.0].map(|t| middle(&scene, t)), [[64, 96, 128], half, [192, 0, 0], half]);

    let scene =
        wall(&[("/titles", json!([{"text": "ABC", "size": 1, "edge": null, "typed": 1, "until": 9}]))]);
    let [one, two, all] = [0.5, 1.5, 8.0].map(|t| {
        let picture = scene.draw(t);
        Vec::from_iter((0..64 * 64).filter(|index| pixel(&picture, index % 64, index / 64) == [255; 3]))
    });
    assert!(!one.is_empty() && one.len() < two.len() && two.len() < all.len());
    assert!(one.iter().chain(&two).all(|index| all.contains(index)));
}

#[test]
fn sprites_and_export_name_what_they_leave_out() {
    let edits = [("/particles", json!([{"preset": "fire"}])), ("/world/shadows", json!(true))];
    let folder = Folder::with(&edit(base(), &edits));
    for command in ["export scene.json", "sprites scene.json"] {
        folder.run(command).expect(0, "particles").expect(0, "cast shadows");
    }
    assert!(load(&base()).left_out_of_export().is_empty());
}

#[test]
fn what_cannot_have_its_effect_gets_a_warning() {
    let figure = json!([{"name": "ada", "model": "builtin:humanoid"}]);
    for (scene, code) in [
        (json!({"titles": [{"text": "Too slow", "typed": 1, "until": 2}]}), "left-out"),
        (json!({"titles": [{"text": "Both", "typed": 9, "roll": true}]}), "overridden"),
        (
            json!({"props": [{"model": {"parts": [{"plane": 1}]}, "array": {"count": [1, 3, 1]}}]}),
            "overridden",
        ),
        (
            json!({"actors": figure, "script": [{"who": "ada", "wait": 4}], "camera": {"keys": [{"t": 2, "dissolve": 1}]}}),
            "left-out",
        ),
    ] {
        assert_eq!(codes(load(&scene).diagnostics()), [code], "{scene}");
    }
}
