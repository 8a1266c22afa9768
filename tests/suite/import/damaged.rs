//! Files from other tools that are cut short, mutated, or made to be costly.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::Loader;
use serde_json::{Value, json};

use crate::support::binary_fbx::binary_fbx;
use crate::support::fixtures::*;
use crate::support::mutation::*;
use crate::support::text_fbx::*;
use crate::support::*;

fn files() -> [(&'static str, Vec<u8>); 7] {
    let gltf = Gltf::rigged();
    [
        ("a.glb", gltf.binary()),
        ("a.gltf", gltf.text().into()),
        ("a.fbx", FBX.into()),
        ("binary.fbx", binary_fbx(FBX, 7400)),
        ("a.bvh", BVH.into()),
        ("wall.obj", OBJ.into()),
        ("my walls.mtl", MTL.into()),
    ]
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    let folder = obj_folder();
    for (name, bytes) in &files() {
        // OBJ and MTL have no end mark, so a shorter file may still be whole.
        if name.ends_with(".obj") || name.ends_with(".mtl") {
            continue;
        }
        for length in (0..bytes.trim_ascii_end().len() - 1).step_by(7) {
            folder.write(name, &bytes[..length]);
            assert!(folder.open(name).is_err(), "{name} at {length}");
        }
    }
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let mut gltf = Gltf::card();
    gltf.set("/accessors/0", json!({"componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u32}));
    assert_eq!(codes(&diagnostics_of(Loader::new().load_text(&gltf.text(), "a.gltf"))), ["limit"]);

    let mut gltf = Gltf::card();
    gltf.set("/nodes", json!([{"children": [1]}, {"children": [0], "mesh": 0}]));
    assert!(
        Loader::new().load_text(&gltf.text(), "a.gltf").unwrap_err().to_string().contains("its own ancestor")
    );
}

#[test]
fn instances_count_toward_the_limits_before_they_are_made() {
    for (triangles, count, words) in
        [(2, 4_000_000_000_u32, "numbers"), (1000, 10_000, "numbers"), (1000, 20_001, "20001000 triangles")]
    {
        let mut gltf = Gltf::card();
        let indices = gltf.bytes("SCALAR", &[0, 1, 2].repeat(triangles));
        let attributes = json!({"TRANSLATION": indices + 1});
        gltf.set("/meshes/0/primitives/0/indices", indices.into())
            .set(
                &format!("/accessors/{}", indices + 1),
                json!({"componentType": 5126, "type": "VEC3", "count": count}),
            )
            .set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes", attributes);
        let found = diagnostics_of(Loader::new().load_text(&gltf.text(), "a.gltf"));
        assert_eq!(codes(&found), ["limit"]);
        assert!(first_of(&found).message().contains(words), "{found}");
    }
}

#[test]
fn a_curve_that_repeats_for_days_is_refused() {
    let mut fbx = TextFbx::default();
    let card = fbx.card("card", SCENE_ROOT, &[]);
    fbx.take("long", Some([0.0, 1e6]));
    fbx.curve(card, MOVE_X, LINEAR, &[(0.0, 0.0), (1.0, 1.0)], &extrapolation("Post", 'R'));
    assert_eq!(codes(&diagnostics_of(Loader::new().load_text(&fbx.text(), "a.fbx"))), ["limit"]);
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_file_with_changed_bytes_loads_or_says_why_not(file in 0..files().len(), changes in prop::collection::vec((any::<Index>(), any::<u8>(), any::<bool>()), 1..4)) {
        let (name, mut bytes) = files()[file].clone();
        for (at, byte, as_text) in changes {
            *at.get_mut(&mut bytes) = if as_text { b"0123456789-e. \n{}/"[usize::from(byte) % 18] } else { byte };
        }
        let folder = obj_folder();
        folder.write(name, bytes);
        assert_usable_or_explained(small_loader().load([folder.path(if name.ends_with(".mtl") { "wall.obj" } else { name })]));
    }

    #[test]
    fn a_gltf_with_any_value_anywhere_loads_or_says_why_not(changes in prop::collection::vec((any::<Index>(), edge_case_value()), 1..3)) {
        let mut gltf = Gltf::rigged();
        for (at, value) in changes {
            let mut all = pointers(&gltf.json);
            all.pop();
            *gltf.json.pointer_mut(&all[at.index(all.len())]).unwrap() = value;
        }
        assert_usable_or_explained(small_loader().load_text(&gltf.text(), "a.gltf"));
    }

    #[test]
    fn an_imported_scene_with_any_value_anywhere_loads_or_says_why_not(at in any::<Index>(), value in edge_case_value(), bind in 0..3_usize) {
        static SCENE: LazyLock<Value> = LazyLock::new(|| {
            let folder = Folder::holding("a.glb", Gltf::rigged().set("/nodes/3/rotation", json!(QUARTER)).binary());
            Loader::new().import(folder.path("a.glb"), folder.path("a.json")).unwrap();
            serde_json::from_slice(&folder.read("a.json")).unwrap()
        });
        let mut scene = edit(SCENE.clone(), &[("/actors/0/bind", json!([null, "nearest", "heat"])[bind].clone())]);
        replace_value(&mut scene, at, value);
        assert_usable_or_explained(small_loader().load_text(&scene.to_string(), "a.json"));
    }
}
