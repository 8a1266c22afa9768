//! `import` and `export`. What they write is read back, and must pose and draw as the original does.

use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::fixtures::*;
use crate::support::*;

#[track_caller]
fn assert_same_vertices(a: &[[f64; 3]], b: &[[f64; 3]], tolerance: f64) {
    let is_near = |p: &[f64; 3], q: &[f64; 3]| p.iter().zip(q).all(|(p, q)| (p - q).abs() < tolerance);
    for (some, others) in [(a, b), (b, a)] {
        assert_eq!(some.iter().find(|p| !others.iter().any(|q| is_near(p, q))), None);
    }
}

#[track_caller]
fn assert_same_picture(a: &Scene, b: &Scene, t: f64) {
    let a = a.draw(t);
    let b = b.draw(t);
    let wrong = a.rgba().iter().zip(b.rgba()).filter(|(a, b)| a.abs_diff(**b) > 1).count();
    assert!(wrong * 1000 < a.rgba().len(), "{wrong}");
    assert!(a.rgba().chunks(4).any(|pixel| pixel != &a.rgba()[..4]), "{wrong}");
}

#[test]
fn an_imported_scene_stands_alone_and_is_the_same() {
    let folder = obj_folder();
    let mut bent = Gltf::rigged();
    bent.set("/nodes/3/rotation", json!(QUARTER)).set("/meshes/0/weights", json!([0.5]));
    bent.clip("hop", (1, "translation", "STEP"), "VEC3", &[0., 1., 0., 0., 0., 0.]);
    folder.write("model.glb", bent.binary());
    folder.write("card.fbx", FBX);
    folder.write("skin.png", png(2, &[RED, BLUE]));
    folder.write("take.bvh", BVH);
    for name in ["wall.obj", "model.glb", "card.fbx", "take.bvh"] {
        folder.succeed(&format!("import {name} -o new/scene.json"));
        let original = folder.open(name).unwrap();
        let copy = Folder::holding("a.json", folder.read("new/scene.json")).open("a.json").unwrap();
        assert_eq!((codes(copy.diagnostics()), copy.duration()), (vec![], original.duration()), "{name}");
        for (a, b) in vertices(&original, 0.7).into_iter().zip(vertices(&copy, 0.7)) {
            assert_near(a, b);
        }
        assert_same_picture(&original, &copy, 0.7);
    }

    folder.succeed("import model.glb --clip smile");
    let posed = |arguments: &str| {
        folder.succeed(&format!("pose --at 1 --vertices {arguments}")).json()["actors"].take()
    };
    assert_eq!(posed("out/model.json"), posed("model.glb --clip smile"));
    assert_eq!(posed("out/model.json --clip hop"), posed("model.glb --clip hop"));
}

#[test]
fn an_import_has_the_fields_that_scripts_edit_even_at_their_defaults() {
    let folder = Folder::holding("take.bvh", BVH);
    folder.succeed("import take.bvh -o scene.json");
    let scene: serde_json::Value = serde_json::from_slice(&folder.read("scene.json")).unwrap();
    let actor = &scene["actors"][0];
    assert_eq!(actor["position"], json!([0, 0, 0]));
    assert!(actor["clips"].as_object().unwrap().values().all(|clip| clip["loop"].is_boolean()));
    assert!(actor["skeleton"]["bones"].as_array().unwrap().iter().all(|bone| bone["rest"]["pos"].is_array()));
}

#[test]
fn an_export_plays_as_the_scene_does_between_frames_and_across_loops() {
    let keys = json!([{"t": 0, "rot": [0, 0, 0]}, {"t": 0.3, "rot": [0, 0, 400]}]);
    let scene = edit(
        face_on(base()["actors"][0].clone()),
        &[
            ("/duration", json!(4)),
            ("/actors/0/texture", json!(data_url(&png(2, &[RED, [0; 4]])))),
            ("/actors/0/model/morphs", json!({"up": {"2": [0, 1, 0]}})),
            ("/actors/0/model/faceColors", json!(["#8cf"])),
            // Three cycles come to a hair under the frame at 3.6.
            (
                "/actors/0/animation",
                json!({"duration": 1.2, "tracks": {"tip": keys}, "morphs": {"up": [{"weight": 0}, {"t": 1, "weight": 1}]}}),
            ),
            (
                "/actors/0/path",
                json!([{"pos": [0, -0.5, 0], "rotY": 0}, {"t": 4, "pos": [0, -0.5, -1], "rotY": 30}]),
            ),
            ("/actors/0/scale", json!([-1, 1, 1])),
            ("/actors/0/height", json!(1)),
        ],
    );
    let folder = Folder::with(&scene);
    folder.succeed("export scene.json -o film.glb");
    let original = load(&scene);
    let copy = folder.load(&face_on(json!({"model": "film.glb", "animation": "film"}))).unwrap();
    assert_eq!(copy.duration(), 4.0);
    for t in [0.0, 0.013, 0.21, 1.19, 1.2, 3.08, 3.61, 3.99] {
        assert_same_vertices(&vertices(&original, t), &vertices(&copy, t), 1e-3);
        assert_same_picture(&original, &copy, t);
    }
}

#[test]
fn rigid_parts_and_other_bind_poses_survive_an_export() {
    let folder =
        Folder::holding("model.glb", Gltf::rigged().set("/nodes/3/rotation", json!(QUARTER)).binary());
    folder.succeed("export model.glb");
    let original = folder.open("model.glb").unwrap();
    let copy = folder.open("out/model.glb").unwrap();
    assert_same_vertices(&vertices(&original, 0.7), &vertices(&copy, 0.7), 1e-3);
    assert_same_picture(&original, &copy, 0.7);
}

#[test]
fn an_actor_with_bones_but_no_model_is_exported() {
    let scene = load(&json!({"actors": [{"skeleton": {"bones": base()["actors"][0]["skeleton"]["bones"]}}]}));
    let folder = Folder::empty();
    scene.export(folder.path("bones.glb")).unwrap();
    assert_near(bone(&folder.open("bones.glb").unwrap(), 0.0, "tip"), [1.0, 0.0, 0.0]);
}

#[test]
fn an_export_has_the_camera_and_its_zoom() {
    let keys =
        json!([{"pos": [0, 0, 4], "look": [0, 0, 0], "fov": 90}, {"t": 0.5, "pos": [4, 0, 0], "fov": 30}]);
    let folder = Folder::with(&edited("/camera/keys", keys));
    folder.succeed("export scene.json");
    let bytes = folder.read("out/scene.glb");
    let json_length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let gltf: Value = serde_json::from_slice(&bytes[20..][..json_length]).unwrap();
    assert_eq!(gltf["cameras"][0]["perspective"]["yfov"], std::f64::consts::FRAC_PI_2);
    assert_eq!(gltf["extensionsUsed"], json!(["KHR_animation_pointer"]));
    assert_near(bone(&folder.open("out/scene.glb").unwrap(), 0.25, "camera"), [2.0, 0.0, 2.0]);
}

#[test]
fn wrong_names_are_refused_and_nothing_is_written() {
    let folder = Folder::with(&base());
    folder.write("model.glb", Gltf::rigged().binary());
    folder.run("export scene.json -o film.gltf").expect(2, "must end in `.glb`");
    folder.run("export model.glb -o model.glb").expect(1, "one of the scene's own files");
    folder.run("import scene.json").expect(1, "JSON already");
    folder.run("import model.glb --clip none").expect(1, "no clip");
    assert_eq!(folder.list(""), ["model.glb", "scene.json"]);
}

#[test]
fn a_directed_actor_is_exported_bone_by_bone_through_a_whole_film() {
    let actor = json!({
        "model": "builtin:humanoid",
        "plant": true,
        "play": [{"clip": "walk", "speed": "auto"}, {"t": 2, "clip": "idle", "fade": 0.3}],
        "path": [{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, 0, 2.4]}],
    });
    let original = load(&json!({"duration": 3, "actors": [actor]}));
    let folder = Folder::empty();
    original.export(folder.path("walk.glb")).unwrap();
    let copy = folder.open("walk.glb").unwrap();
    for t in [0.0, 0.52, 0.54, 1.07, 2.1, 2.99] {
        assert_same_vertices(&vertices(&original, t), &vertices(&copy, t), 2e-3);
    }
}
