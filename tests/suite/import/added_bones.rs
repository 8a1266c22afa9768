//! The bones that are added to hide meshes change nothing else about a character.

use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::fixtures::*;
use crate::support::*;

/// Makes the first clip hide the node from 1 s on.
fn hide_late(gltf: &mut Gltf, node: usize) {
    let sampler = json!({"input": gltf.floats("SCALAR", &[0., 1.]), "output": gltf.bytes("SCALAR", &[1, 0])});
    let pointer = format!("/nodes/{node}/extensions/KHR_node_visibility/visible");
    let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    let index = gltf.json["animations"][0]["channels"].as_array().unwrap().len();
    gltf.set(&format!("/animations/0/samplers/{index}"), sampler)
        .set(&format!("/animations/0/channels/{index}"), json!({"sampler": index, "target": target}));
}

fn play(model: &Gltf, fields: Value) -> Scene {
    let actor = with_fields(json!({"model": "a.glb"}), fields);
    Folder::holding("a.glb", model.binary()).load(&face_on(actor)).unwrap()
}

#[test]
fn a_mesh_that_keys_hide_does_not_bring_its_name_into_the_skeleton() {
    let mut gltf = Gltf::rigged();
    hide_late(&mut gltf, 4);
    let scene = play(&gltf, json!({"animation": 0}));
    let names: Vec<_> = first_actor(&scene, 0.0).bones().into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["root", "between", "tip", "flag_visibility"]);
}

#[test]
fn a_new_binding_is_the_same_whether_or_not_keys_hide_a_mesh() {
    let mut plain = Gltf::rigged();
    plain.set("/skins/0", json!({"joints": [2, 3]})).set("/nodes/2/translation", json!([-0.5, 0, 0]));
    let mut keyed = plain.clone();
    hide_late(&mut keyed, 4);
    for bind in ["nearest", "heat"] {
        let [wanted, got] =
            [&plain, &keyed].map(|gltf| vertices(&play(gltf, json!({"bind": bind, "animation": 0})), 0.5));
        assert_eq!(got, wanted, "{bind}");
    }
}

#[test]
fn meshes_that_have_only_added_bones_keep_their_own() {
    let mut gltf = Gltf::card();
    gltf.set("/nodes/1", json!({"mesh": 0, "translation": [10, 0, 0]}))
        .set("/nodes/1/extensions/KHR_node_visibility/visible", json!(false))
        .set("/animations", json!([{"samplers": [], "channels": []}, {"samplers": [], "channels": []}]));
    hide_late(&mut gltf, 0);
    hide_late(&mut gltf, 1);
    let posed = vertices(&play(&gltf, json!({"animation": 1})), 0.0);
    assert_eq!([posed[0], posed[4]], [[-1.0, -1.0, 0.0], [10.0, 0.0, 0.0]]);
}

#[test]
fn a_skeleton_that_the_file_hides_at_rest_keeps_its_size_for_other_motions() {
    let mut gltf = Gltf::rigged();
    gltf.set("/nodes/3/children", json!([]))
        .set("/nodes/0/extensions/KHR_node_visibility/visible", json!(false));
    hide_late(&mut gltf, 0);
    let posed = play(&gltf, json!({"animation": {"tracks": {"root": [{"rot": [0, 0, 90]}]}}}));
    assert_near(bone(&posed, 0.0, "tip"), [0.0, 1.0, 0.0]);
    assert_noted(&posed, "drawn when no clip plays: `card`");
    assert_eq!(vertices(&play(&gltf, json!({"animation": "smile"})), 0.0)[..4], [[0.0; 3]; 4]);
}
