//! `export --clips`.

use rigreel::{Loader, Scene};
use serde_json::{Value, json};

use crate::support::fixtures::Gltf;
use crate::support::*;

fn json_of(glb: &[u8]) -> Value {
    let length = u32::from_le_bytes(*glb[12..].first_chunk().unwrap()) as usize;
    serde_json::from_slice(&glb[20..20 + length]).unwrap()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().filter_map(|entry| entry["name"].as_str()).collect()
}

fn playing(folder: &Folder, file: &str, clip: &str) -> Scene {
    Loader::new().clip(clip).load([folder.path(file)]).unwrap()
}

#[test]
fn each_clip_keeps_its_name_its_morphs_and_its_poses() {
    let folder = Folder::holding("card.glb", Gltf::rigged().binary());
    folder.run("export card.glb --clips all -o out.glb").expect(0, "one actor, 2 clips");
    let gltf = json_of(&folder.read("out.glb"));
    assert_eq!(names(&gltf["animations"]), ["bend", "smile"]);
    assert!(gltf["cameras"].is_null() && gltf["meshes"][0]["primitives"][0]["attributes"]["NORMAL"].is_u64());
    // Neither ends as it starts.
    assert_eq!(gltf["animations"][0]["extras"]["loop"], false);
    let reloaded = playing(&folder, "out.glb", "bend");
    assert_eq!(vertices(&reloaded, 2.5), vertices(&reloaded, 2.0));
    for clip in ["bend", "smile"] {
        let [before, after] = ["card.glb", "out.glb"].map(|file| playing(&folder, file, clip));
        for t in [0.0, 0.7, 1.9] {
            let exported = vertices(&after, t);
            for vertex in vertices(&before, t).into_iter().map(glam::DVec3::from) {
                assert!(exported.iter().any(|&other| vertex.distance(other.into()) < 2e-3), "{clip} at {t}");
            }
        }
    }
}

#[test]
fn borrowed_clips_are_retargeted_and_the_actor_stands_at_the_origin_with_what_it_holds() {
    let clips = json!({"stroll": "builtin:humanoid#walk", "greet": "builtin:humanoid#wave"});
    let man = json!({"name": "man", "model": repository("scenes/parts/model.json"),
                     "skeleton": repository("scenes/parts/skeleton.json"), "clips": clips});
    let props = json!([{"name": "flag", "model": card(), "attach": "man/hand_r"}, {"name": "floor", "model": card()}]);
    let placed = with_fields(man.clone(), json!({"position": [5, 0, 5], "rotation": [0, 70, 0]}));
    let folder = Folder::with(&json!({"actors": [{"model": card()}, placed], "props": props}));
    folder.succeed("export scene.json --actor man --clips greet,str* -o man.glb");
    let gltf = json_of(&folder.read("man.glb"));
    assert_eq!(names(&gltf["animations"]), ["greet", "stroll"]);
    assert_eq!(gltf["animations"][1]["extras"]["loop"], true);
    let nodes = names(&gltf["nodes"]);
    assert!(nodes.contains(&"flag") && !nodes.contains(&"floor"));

    let exported = playing(&folder, "man.glb", "stroll");
    let original = load(&json!({"actors": [with_fields(man, json!({"play": [{"clip": "stroll"}]}))]}));
    for name in ["head", "hand_r", "foot_l"] {
        let [got, wanted] = [&exported, &original].map(|scene| glam::DVec3::from(bone(scene, 0.37, name)));
        assert!(got.distance(wanted) < 2e-3, "{name}: {got} and {wanted}");
    }
    folder.run("export scene.json --actor man --clips strol").expect(1, "did you mean `stroll`?");
    folder.run("export scene.json --actor woman --clips all").expect(1, "woman");
}
