//! Pixel values worked out on paper.

use rigreel::Picture;
use serde_json::{Value, json};

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// An unlit card that fills the middle half of an 8 by 8 picture, so that one unit is two pixels.
fn drawn(edits: &[(&str, Value)]) -> Picture {
    let camera = json!({"fov": 90, "size": [8, 8], "keys": [{"t": 0, "pos": [0, 0, 2], "look": [0, 0, 0]}]});
    let scene = json!({"world": {"background": "black", "ambient": 1}, "camera": camera, "props": [{"model": card()}]});
    load(&edit(scene, edits)).draw(0.0)
}

fn middle(edits: &[(&str, Value)]) -> [u8; 3] {
    pixel(&drawn(edits), 4, 4)
}

/// Red and green above, blue and a hole below.
fn texture() -> (&'static str, Value) {
    ("/props/0/texture", json!(data_url(&png(2, &[RED, GREEN, BLUE, [255, 255, 255, 127]]))))
}

fn corners(picture: &Picture) -> [[u8; 3]; 4] {
    [(2, 2), (5, 2), (2, 5), (5, 5)].map(|(x, y)| pixel(picture, x, y))
}

#[test]
fn the_base_colour_is_the_faces_else_white_if_textured_else_the_models_else_grey() {
    let colour = ("/props/0/model/color", json!("#102030"));
    let face = ("/props/0/model/faceColors", json!([[0.2, 1, 1]]));
    assert_eq!(middle(&[]), [204; 3]);
    assert_eq!(middle(std::slice::from_ref(&colour)), [16, 32, 48]);
    assert_eq!(middle(&[colour.clone(), face.clone()]), [51, 255, 255]);
    assert_eq!(corners(&drawn(&[colour, texture()]))[0], [255, 0, 0]);
    assert_eq!(corners(&drawn(&[face, texture()]))[0], [51, 0, 0]);
}

#[test]
fn uvs_start_at_the_bottom_left_and_faint_texels_are_holes() {
    assert_eq!(corners(&drawn(&[texture()])), [[255, 0, 0], [0, 255, 0], [0, 0, 255], [0; 3]]);
    let flipped = drawn(&[texture(), ("/props/0/model/uvOrigin", json!("top"))]);
    assert_eq!(corners(&flipped), [[0, 0, 255], [0; 3], [255, 0, 0], [0, 255, 0]]);
}

#[test]
fn uvs_clamp_unless_the_model_repeats() {
    let beyond = ("/props/0/model/faceUvs", json!([[[1.2, 0.7], [1.2, 0.7], [1.2, 0.7], [1.2, 0.7]]]));
    assert_eq!(middle(&[texture(), beyond.clone()]), [0, 255, 0]);
    assert_eq!(middle(&[texture(), beyond, ("/props/0/model/repeat", json!(true))]), [255, 0, 0]);
}

#[test]
fn bilinear_filtering_blends_neighbouring_texels() {
    let picture = drawn(&[texture(), ("/camera/style/nearest", json!(false))]);
    assert_eq!(pixel(&picture, 3, 2), [191, 64, 0]);
}

#[test]
fn light_falls_on_the_side_that_is_seen() {
    let lit = |sun: Value, turn: u32| {
        let world = ("/world", json!({"ambient": 0.5, "sun": sun}));
        middle(&[
            world,
            ("/props/0/rotation", json!([0, turn, 0])),
            ("/props/0/model/doubleSided", json!(true)),
        ])[0]
    };
    // 0.8 × (0.5 + 0.5 × 0.6) × 255 is 163.2.
    assert_eq!(
        [lit(json!([0, 4, 3]), 0), lit(json!([0, 4, 3]), 180), lit(json!([0, 4, -3]), 0)],
        [163, 163, 102]
    );
}

#[test]
fn a_back_is_culled_but_a_mirrored_front_is_not() {
    assert_eq!(middle(&[("/props/0/rotation", json!([0, 180, 0]))]), [0; 3]);
    assert_eq!(middle(&[("/props/0/scale", json!([-1, 1, 1]))]), [204; 3]);
}

#[test]
fn fog_is_linear_in_depth_and_the_worlds_wins() {
    let style = ("/camera/style/fog", json!(["#0000ff", 1, 5]));
    assert_eq!(corners(&drawn(std::slice::from_ref(&style))), [[153, 153, 217]; 4]);
    assert_eq!(middle(&[style, ("/world/fog", json!(["#ff0000", 1, 1]))]), [255, 0, 0]);
}

#[test]
fn at_equal_depth_the_later_wins_and_props_come_after_actors() {
    let painted = |colour: &str| json!({"model": edit(card(), &[("/color", json!(colour))])});
    assert_eq!(middle(&[("/props", json!([painted("red"), painted("blue")]))]), [0, 0, 255]);
    assert_eq!(middle(&[("/actors", json!([painted("red")]))]), [204; 3]);
}

#[test]
fn snapping_moves_a_vertex_to_the_nearest_pixel_corner() {
    // The left edge is at 2.5 pixels, on a centre: the top-left rule keeps that pixel, and snapping rounds past it.
    let shifted = ("/props/0/position", json!([0.25, 0, 0]));
    let row = |picture: Picture| Vec::from_iter((0..8).filter(|&x| pixel(&picture, x, 4) != [0; 3]));
    assert_eq!(row(drawn(std::slice::from_ref(&shifted))), [3, 4, 5, 6]);
    assert_eq!(row(drawn(&[shifted, ("/camera/style/vertexSnap", json!(false))])), [2, 3, 4, 5]);
}

#[test]
fn the_near_plane_can_be_moved() {
    assert_eq!(middle(&[("/camera/near", json!(2.1))]), [0; 3]);
}

#[test]
fn a_scene_far_from_the_origin_draws_the_same() {
    let far = [
        ("/props/0/position", json!([1e8, 0, 0])),
        ("/camera/keys/0", json!({"pos": [1e8, 0, 2], "look": [1e8, 0, 0]})),
        texture(),
    ];
    assert_eq!(drawn(&far), drawn(&[texture()]));
}
