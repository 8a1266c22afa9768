//! What glTF's materials do beyond a base colour: the alpha of vertices, glows, and morphs of UVs and colours.

use rigreel::Scene;
use serde_json::json;

use crate::support::fixtures::*;
use crate::support::*;

const FACTOR: &str = "/materials/0/pbrMetallicRoughness/baseColorFactor";
const GLOW: &str = "/materials/0/emissiveFactor";
const COLOURS: &str = "/meshes/0/primitives/0/attributes/COLOR_0";
const GREEN: [u8; 4] = [0, 255, 0, 255];

/// The card on black, under this much ambient light.
fn lit(gltf: &Gltf, ambient: f64) -> Scene {
    let scene = edit(face_on(json!({"model": "a.glb"})), &[("/world/ambient", json!(ambient))]);
    Folder::holding("a.glb", gltf.binary()).load(&scene).unwrap()
}

/// The colours of the card's upper left triangle and of its lower right one.
fn halves(scene: &Scene) -> [[u8; 3]; 2] {
    [8, 56].map(|at| pixel(&scene.draw(0.0), at, at))
}

/// A red card with these alphas at its corners, counter-clockwise from the bottom left.
fn with_alphas(mode: &str, alphas: [f32; 4]) -> Gltf {
    let mut gltf = Gltf::card();
    let colours = gltf.floats("VEC4", &alphas.map(|alpha| [1., 0., 0., alpha]).concat());
    gltf.set(COLOURS, colours.into()).set("/materials/0/alphaMode", json!(mode));
    gltf
}

#[test]
fn the_alpha_of_vertices_multiplies_that_of_a_blended_material() {
    assert_eq!(halves(&lit(&with_alphas("BLEND", [0.; 4]), 1.0)), [[0; 3]; 2]);
    assert_eq!(halves(&lit(&with_alphas("OPAQUE", [0.; 4]), 1.0)), [[255, 0, 0]; 2]);
    let faint = lit(with_alphas("BLEND", [0.4; 4]).set(FACTOR, json!([1, 1, 1, 0.5])), 1.0);
    assert_eq!((halves(&faint), codes(faint.diagnostics())), ([[51, 0, 0]; 2], vec![]));
}

#[test]
fn a_face_has_the_mean_alpha_of_its_corners() {
    let scene = lit(&with_alphas("BLEND", [0., 0., 0., 0.6]), 1.0);
    assert_eq!(halves(&scene), [[51, 0, 0], [0; 3]]);
    assert_noted(&scene, "alpha changes across the faces");
}

#[test]
fn a_glow_that_is_brighter_than_the_base_colour_is_drawn_unlit() {
    for (base, glow, strength, notes) in [(0.01, 1.0, 1.0, 0), (0.8, 0.5, 10.0, 1)] {
        let mut gltf = Gltf::card();
        gltf.set(FACTOR, json!([base, base, base, 1]))
            .set(GLOW, json!([glow, 0, 0]))
            .set("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", json!(strength));
        let scene = lit(&gltf, 0.0);
        assert_eq!(halves(&scene), [[255, 0, 0]; 2]);
        assert_eq!(codes(scene.diagnostics()), ["left-out"].repeat(notes), "a lost base colour gets a note");
    }
}

#[test]
fn a_glow_map_replaces_the_base_only_if_that_is_the_same_or_nearly_black() {
    let mut gltf = Gltf::card();
    gltf.texture(&png(1, &[RED]))
        .set(GLOW, json!([1, 1, 1]))
        .set("/materials/0/emissiveTexture/index", json!(0));
    assert_eq!(halves(&lit(&gltf, 0.0)), [[255, 0, 0]; 2]);

    gltf.set("/images/1", json!({"uri": data_url(&png(1, &[GREEN]))}))
        .set("/textures/1", json!({"source": 1}))
        .set("/materials/0/emissiveTexture/index", json!(1));
    assert_eq!(halves(&lit(&gltf, 1.0)), [[255, 0, 0]; 2]);
    assert_noted(&lit(&gltf, 1.0), "the glow of these materials is not drawn: `material0`");
    gltf.set("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", json!(20));
    assert_eq!(halves(&lit(&gltf, 1.0)), [[255, 0, 0]; 2]);
    assert_eq!(halves(&lit(gltf.set(FACTOR, json!([0.02, 0.02, 0.02, 1])), 0.0)), [[0, 255, 0]; 2]);
}

#[test]
fn a_glow_is_not_darkened_by_vertex_colours_and_fills_no_holes() {
    let mut gltf = with_alphas("OPAQUE", [1.; 4]);
    gltf.set(FACTOR, json!([0, 0, 0, 1])).set(GLOW, json!([0, 1, 0]));
    assert_eq!(halves(&lit(&gltf, 0.0)), [[0, 255, 0]; 2]);

    let mut gltf = Gltf::card();
    gltf.texture(&png(1, &[[0; 4]])).set("/materials/0/alphaMode", json!("MASK"));
    gltf.set(FACTOR, json!([0, 0, 0, 1])).set(GLOW, json!([0, 1, 0]));
    assert_eq!(halves(&lit(&gltf, 0.0)), [[0; 3]; 2]);
}

#[test]
fn other_maps_give_a_note() {
    let mut gltf = Gltf::card();
    gltf.texture(&png(1, &[RED])).set("/materials/0/normalTexture/index", json!(0));
    assert_noted(&lit(&gltf, 1.0), "maps other than their colour");
}

#[test]
fn morphs_change_uvs_and_colours_by_their_resting_weights() {
    let mut gltf = Gltf::card();
    let target = json!({"TEXCOORD_0": gltf.floats("VEC2", &[1., 0.].repeat(4))});
    gltf.texture(&png(2, &[RED, GREEN]))
        .set("/meshes/0/primitives/0/targets", json!([target]))
        .set("/meshes/0/weights", json!([0.5]));
    assert_eq!(halves(&lit(&gltf, 1.0)), [[0, 255, 0], [255, 0, 0]]);
    assert_noted(&lit(&gltf, 1.0), "which stay as they are at rest: `morph0`");

    let mut gltf = with_alphas("OPAQUE", [1.; 4]);
    let target = json!({"COLOR_0": gltf.floats("VEC3", &[-1., 1., 0.].repeat(4))});
    gltf.set("/meshes/0/primitives/0/targets", json!([target])).set("/meshes/0/weights", json!([1]));
    assert_eq!(halves(&lit(&gltf, 1.0)), [[0, 255, 0]; 2]);
}
