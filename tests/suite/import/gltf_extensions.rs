//! glTF's versions and extensions: which are refused, and how visibility, instances and pointers are followed.

use rigreel::{Error, Loader, Scene};
use serde_json::json;

use crate::support::fixtures::*;
use crate::support::*;

fn try_open(gltf: &Gltf) -> Result<Scene, Error> {
    Loader::new().load_text(&gltf.text(), "model.gltf")
}

fn open(gltf: &Gltf) -> Scene {
    try_open(gltf).unwrap()
}

/// Makes the first clip of the file one that drives `pointer`, with keys at 0, 1 and 2 seconds.
fn point_at(gltf: &mut Gltf, pointer: &str, interpolation: &str, output: usize) {
    let sampler = json!({"input": gltf.floats("SCALAR", &[0., 1., 2.]), "output": output, "interpolation": interpolation});
    let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    gltf.set("/animations/0", json!({"samplers": [sampler], "channels": [{"sampler": 0, "target": target}]}));
}

fn key_visibility(gltf: &mut Gltf, node: usize, values: [u8; 3]) {
    let output = gltf.bytes("SCALAR", &values);
    point_at(gltf, &format!("/nodes/{node}/extensions/KHR_node_visibility/visible"), "STEP", output);
}

fn hide(gltf: &mut Gltf, node: usize) {
    gltf.set(&format!("/nodes/{node}/extensions/KHR_node_visibility/visible"), json!(false));
}

/// The width of each square.
fn widths(scene: &Scene, t: f64) -> Vec<f64> {
    vertices(scene, t).chunks(4).map(|square| (square[2][0] - square[0][0]).abs()).collect()
}

#[test]
fn a_required_extension_that_changes_only_what_is_ignored_gives_a_note() {
    for name in [
        "KHR_lights_punctual",
        "EXT_lights_image_based",
        "KHR_materials_clearcoat",
        "KHR_materials_variants",
        "VRMC_node_constraint",
    ] {
        let scene = open(Gltf::card().set("/extensionsRequired", json!([name, "KHR_xmp_json_ld"])));
        assert_eq!(codes(scene.diagnostics()), ["left-out"]);
        assert_noted(&scene, name);
    }
    assert_noted(&open(Gltf::card().set("/extensionsUsed", json!(["ACME_fur"]))), "are ignored: `ACME_fur`");
    let with_fallback = open(Gltf::card().set("/extensionsUsed", json!(["EXT_texture_avif"])));
    assert_eq!(codes(with_fallback.diagnostics()), [""; 0]);
}

#[test]
fn the_advice_for_a_refused_extension_fits_it() {
    for (name, advice) in
        [("KHR_gaussian_splatting", "to a mesh"), ("EXT_texture_avif", "PNG"), ("ACME_fur", "plain glTF")]
    {
        let found = diagnostics_of(try_open(
            Gltf::card().set("/extensionsRequired", json!(["KHR_lights_punctual", name])),
        ));
        assert_eq!(codes_and_pointers(&found), [("unsupported", Some("/extensionsRequired/1"))]);
        assert!(first_of(&found).help().unwrap().contains(advice), "{found}");
    }
}

#[test]
fn a_later_version_is_refused_only_if_the_file_needs_it() {
    let needed =
        diagnostics_of(try_open(Gltf::card().set("/asset", json!({"version": "2.1", "minVersion": "2.1"}))));
    assert_eq!(codes_and_pointers(&needed), [("unsupported", Some("/asset/minVersion"))]);
    assert_noted(&open(Gltf::card().set("/asset", json!({"version": "2.1", "minVersion": "2.0"}))), "`2.1`");
}

#[test]
fn cameras_and_the_meshes_of_other_scenes_give_notes() {
    let mut gltf = Gltf::card();
    gltf.set("/cameras", json!([{"name": "wide"}]))
        .set("/nodes/1", json!({"name": "spare", "mesh": 0}))
        .set("/scenes", json!([{"nodes": [0]}, {"nodes": [1]}]));
    assert_noted(&open(&gltf), "cameras are not used unless the scene's `camera` names it: `wide`");
    assert_noted(&open(&gltf), "default scene, and are not drawn: `spare`");
}

#[test]
fn a_hidden_node_hides_those_below_it_and_the_bones_stay_the_same() {
    let mut gltf = Gltf::rigged();
    hide(&mut gltf, 2);
    let scene = open(&gltf);
    assert_eq!(widths(&scene, 0.0), [2.0]);
    assert_eq!(first_actor(&scene, 0.0).bones(), first_actor(&open(&Gltf::rigged()), 0.0).bones());
    assert_noted(&scene, "are not drawn: `flag`");
}

#[test]
fn keys_hide_and_show_a_rigid_mesh_but_not_the_skin_on_its_bones() {
    let mut gltf = Gltf::rigged();
    hide(&mut gltf, 3);
    key_visibility(&mut gltf, 3, [0, 1, 1]);
    let scene = open(&gltf);
    assert_eq!([0.99, 1.0].map(|t| widths(&scene, t)), [[2.0, 0.0], [2.0, 0.5]]);
}

#[test]
fn keys_hide_a_skin_that_has_its_bones_to_itself() {
    let mut gltf = Gltf::rigged();
    key_visibility(&mut gltf, 0, [1, 0, 0]);
    assert_noted(&open(&gltf), "drawn even while the file hides them: `card`");
    gltf.set("/nodes/4/mesh", json!(null));
    let scene = open(&gltf);
    assert_eq!(widths(&scene, 0.99), [2.0]);
    assert_eq!(vertices(&scene, 1.0), [[0.0; 3]; 4]);
}

#[test]
fn keys_hide_a_skin_on_one_bone_and_leave_what_else_that_carries() {
    let mut gltf = Gltf::rigged();
    let joints = gltf.bytes("VEC4", &[1, 0, 0, 0].repeat(4));
    gltf.set("/meshes/0/primitives/0/attributes/JOINTS_0", joints.into());
    key_visibility(&mut gltf, 0, [1, 0, 0]);
    assert_eq!([0.99, 1.0].map(|t| widths(&open(&gltf), t)), [[2.0, 0.5], [0.0, 0.5]]);
}

#[test]
fn a_model_that_only_a_clip_shows_can_be_given_a_height() {
    let mut gltf = Gltf::card();
    hide(&mut gltf, 0);
    key_visibility(&mut gltf, 0, [0, 1, 1]);
    gltf.clip("slide", (0, "translation", "LINEAR"), "VEC3", &[0., 0., 0., 1., 0., 0.]);
    let folder = Folder::holding("a.glb", gltf.binary());
    for (clip, wanted) in [(0, [[0.0], [4.0]]), (1, [[0.0], [0.0]])] {
        let scene = folder.load(&face_on(json!({"model": "a.glb", "height": 4, "animation": clip}))).unwrap();
        assert_eq!([0.5, 1.5].map(|t| widths(&scene, t)), wanted);
        assert_noted(&scene, "drawn when no clip plays: `card`");
    }
}

#[test]
fn only_the_highest_level_of_detail_is_drawn() {
    let mut gltf = Gltf::card();
    gltf.set("/nodes/0/extensions/MSFT_lod/ids", json!([1]))
        .set("/nodes/1", json!({"mesh": 0, "scale": [3, 3, 3]}));
    assert_eq!(widths(&open(&gltf), 0.0), [2.0]);
}

#[test]
fn a_pointer_moves_a_node_or_one_morph_and_any_other_gives_a_note() {
    let mut gltf = Gltf::rigged();
    let positions = gltf.floats("VEC3", &[0., 0., 0., 0., 4., 0., 0., 0., 0.]);
    point_at(&mut gltf, "/nodes/1/translation", "LINEAR", positions);
    assert_near(bone(&open(&gltf), 0.5, "root"), [0.0, 2.0, 0.0]);

    let weights = gltf.floats("SCALAR", &[0., 1., 0.]);
    for pointer in ["/nodes/0/weights", "/nodes/0/weights/0"] {
        point_at(&mut gltf, pointer, "LINEAR", weights);
        assert_near(vertices(&open(&gltf), 0.5)[0], [-1.0, -1.5, 0.0]);
    }
    for pointer in ["/materials/0/alphaCutoff", "/nodes/0/weights/1", "/nodes/9/scale"] {
        point_at(&mut gltf, pointer, "LINEAR", weights);
        assert_noted(&open(&gltf), pointer);
    }
}

#[test]
fn instances_are_placed_within_their_node_with_their_morphs_and_face_outward() {
    let mut gltf = Gltf::card();
    let attributes = json!({
        "TRANSLATION": gltf.floats("VEC3", &[10., 0., 0., 0., 0., 0.]),
        "ROTATION": gltf.floats("VEC4", &[QUARTER, [0., 0., 0., 1.]].concat()),
        "SCALE": gltf.floats("VEC3", &[2., 2., 2., -1., 1., 1.]),
    });
    let offsets = gltf.floats("VEC3", &[[0., -1., 0.], [0.; 3], [0.; 3], [0.; 3]].concat());
    gltf.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", attributes)
        .set("/nodes/0/scale", json!([2, 1, 1]))
        .set("/meshes/0/primitives/0/targets", json!([{"POSITION": offsets}]))
        .set("/meshes/0/weights", json!([1]));
    let scene = Folder::holding("a.glb", gltf.binary()).load(&face_on(json!({"model": "a.glb"}))).unwrap();
    let posed = vertices(&scene, 0.0);
    assert_near(posed[0], [28.0, -2.0, 0.0]);
    assert_near(posed[4], [2.0, -2.0, 0.0]);
    assert_eq!(pixel(&scene.draw(0.0), 32, 32), [255; 3]);
}
