//! The fields that imported models need, written by hand: meshes, `hide`, `height`, morphs and rest transforms.

use rigreel::{Error, Scene};
use serde_json::{Value, json};

use crate::support::fixtures::*;
use crate::support::*;

fn rigged(fields: Value) -> Result<Scene, Error> {
    let actor = with_fields(json!({"model": "model.glb"}), fields);
    let mut gltf = Gltf::rigged();
    // The tip's own axes are not the model's, and it rests where it was bound.
    gltf.set("/nodes/2/rotation", json!([1, 0, 0, 0])).set("/nodes/3/rotation", json!([1, 0, 0, 0]));
    Folder::holding("model.glb", gltf.binary()).load(&face_on(actor))
}

#[test]
fn hide_leaves_a_mesh_out_and_suggests_a_name_for_a_typo() {
    assert_eq!(vertices(&rigged(json!({"hide": ["flag"]})).unwrap(), 0.0).len(), 4);
    let scene = rigged(json!({"hide": ["flga"]})).unwrap();
    assert_eq!((vertices(&scene, 0.0).len(), first_of(scene.diagnostics()).suggestion()), (8, Some("flag")));
}

#[test]
fn height_scales_and_stands_the_model_before_it_is_placed() {
    let scene = rigged(json!({"height": 5, "position": [0, 1, 0], "scale": 2})).unwrap();
    assert_near(vertices(&scene, 0.0)[0], [-5.0, 1.0, 0.0]);
    assert_near(vertices(&scene, 0.0)[2], [5.0, 11.0, 0.0]);
    assert_near(first_actor(&scene, 0.0).position(), [0.0, 1.0, 0.0]);
}

#[test]
fn hand_written_keys_use_the_models_axes_on_an_imported_rig() {
    let key =
        |key: Value| vertices(&rigged(json!({"animation": {"tracks": {"tip": [key]}}})).unwrap(), 0.0)[2];
    assert_near(key(json!({"rot": [0, 0, 90]})), [0.0, 0.0, 0.0]);
    assert_near(key(json!({"quat": QUARTER})), [0.0, 0.0, 0.0]);
    assert_near(key(json!({"pos": [0, 1, 2]})), [1.0, 2.0, 2.0]);
    assert_near(key(json!({"scale": [1, 3, 1]})), [1.0, 3.0, 0.0]);
}

#[test]
fn another_skeleton_binds_an_imported_model_afresh() {
    let skeleton = json!({"bones": [{"name": "only", "head": [0, 0, 0]}]});
    let scene =
        rigged(json!({"skeleton": skeleton, "animation": {"tracks": {"only": [{"pos": [0, 0, 1]}]}}}))
            .unwrap();
    assert!(vertices(&scene, 0.0).iter().all(|vertex| vertex[2] == 1.0));
    assert_eq!(codes(scene.diagnostics()), [""; 0]);
}

#[test]
fn morphs_add_up_before_skinning() {
    let morphs = json!({"up": [[0, 1, 0], null, [0, 1, 0], [0, 0, 0]], "out": {"2": [1, 0, 0]}});
    let weights = json!({"up": [{"t": 0, "weight": 0}, {"t": 2, "weight": 4}], "uot": [{"weight": 1}]});
    let scene = load(&edit(
        base(),
        &[
            ("/actors/0/model/morphs", morphs),
            ("/actors/0/model/morphWeights", json!({"out": 0.5})),
            ("/actors/0/animation/morphs", weights),
        ],
    ));
    assert_near(vertices(&scene, 1.0)[2], [-3.0, 1.5, 0.0]);
    let diagnostic = first_of(scene.diagnostics());
    assert_eq!((diagnostic.code(), diagnostic.suggestion()), ("unknown-morph", Some("out")));
}

#[test]
fn a_morph_can_bring_a_mesh_into_view() {
    let far = card()["vertices"]
        .as_array()
        .unwrap()
        .iter()
        .map(|at| json!([at[0].as_f64().unwrap() + 50.0, at[1], 0]))
        .collect();
    let model = edit(
        card(),
        &[
            ("/vertices", far),
            ("/morphs/back", Value::from(vec![json!([-50, 0, 0]); 4])),
            ("/morphWeights/back", json!(1)),
        ],
    );
    assert_eq!(pixel(&load(&face_on(json!({"model": model}))).draw(0.0), 9, 9), [204; 3]);
}

#[test]
fn vertex_colours_blend_across_a_face() {
    let model = edit(card(), &[("/vertexColors", json!(["#000", "#f00", "#f00", "#000"]))]);
    // The centre of column 15 is 15.5/64 of the way across.
    assert_eq!(pixel(&load(&face_on(json!({"model": model}))).draw(0.0), 15, 40), [62, 0, 0]);
}

#[test]
fn mistakes_in_these_fields_have_their_places() {
    for (pointer, value, code) in [
        ("/actors/0/height", json!(0), "bad-value"),
        ("/actors/0/bind", json!("hot"), "bad-value"),
        ("/actors/0/boneMap/root", json!("tpi"), "unknown-bone"),
        ("/actors/0/boneMap/rot", json!(null), "unknown-bone"),
        ("/actors/0/animation/tracks/root/0/quat", json!([0, 0, 0, 0]), "bad-value"),
    ] {
        let diagnostics = diagnostics_of(try_load(&edited(pointer, value)));
        assert_eq!(codes_and_pointers(&diagnostics), [(code, Some(pointer))]);
    }
    let diagnostics = diagnostics_of(try_load(&edited("/actors/0/model/morphs/up", json!({"9": [0, 0, 1]}))));
    assert_eq!(codes_and_pointers(&diagnostics), [("face-index", Some("/actors/0/model/morphs/up/9"))]);
}

#[test]
fn clips_that_name_each_other_are_an_error() {
    let scene = edit(
        base(),
        &[("/actors/0/clips", json!({"a": "b", "b": "a"})), ("/actors/0/animation", json!("a"))],
    );
    assert_eq!(codes(&diagnostics_of(try_load(&scene))), ["unknown-clip"]);
}
