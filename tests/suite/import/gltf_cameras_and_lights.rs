//! A scene's camera and lights, taken from a glTF file.

use std::f32::consts::FRAC_1_SQRT_2;
use std::f64::consts::PI;

use glam::DVec3;
use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::fixtures::Gltf;
use crate::support::mutation::*;
use crate::support::*;

/// The card, a `crane` that swings a camera a quarter turn round it at 3 m, an orthographic `plan`, and three lights.
fn stage() -> Gltf {
    let light = |name: &str, index: usize, z: f64| json!({"name": name, "translation": [0, 0, z], "extensions": {"KHR_lights_punctual": {"light": index}}});
    let nodes = json!([
        {"name": "card", "mesh": 0},
        {"name": "arm", "children": [2]},
        {"name": "crane", "camera": 0, "translation": [0, 0, 3]},
        {"name": "plan", "camera": 1, "translation": [0, 0, 5]},
        light("bulb", 0, 2.0),
        light("torch", 1, 2.0),
        light("day", 2, 0.0),
    ]);
    let cameras = json!([
        {"type": "perspective", "perspective": {"yfov": PI / 3.0, "znear": 0.1, "aspectRatio": 2}},
        {"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0.1, "zfar": 9}},
    ]);
    let lights = json!([
        {"type": "point", "color": [1, 0, 0], "intensity": 2.0 * PI},
        {"type": "spot", "color": [0, 0, 1], "intensity": 4.0 * PI, "spot": {"outerConeAngle": 0.2}},
        {"type": "directional"},
    ]);
    let mut gltf = Gltf::card();
    gltf.set("/nodes", nodes)
        .set("/cameras", cameras)
        .set("/extensions", json!({"KHR_lights_punctual": {"lights": lights}}))
        .clip(
            "swing",
            (1, "rotation", "LINEAR"),
            "VEC4",
            &[0., 0., 0., 1., 0., FRAC_1_SQRT_2, 0., FRAC_1_SQRT_2],
        );
    gltf
}

fn scene_with(fields: Value) -> Value {
    with_fields(
        json!({"world": {"ambient": 0}, "props": [{"model": with_fields(card(), json!({"color": "white"}))}]}),
        fields,
    )
}

fn staged(fields: Value) -> Scene {
    Folder::holding("stage.glb", stage().binary()).load(&scene_with(fields)).unwrap()
}

#[test]
fn a_camera_follows_its_parents_arc_and_gives_the_film_its_length_and_shape() {
    let scene = staged(json!({"camera": "stage.glb#crane"}));
    assert_eq!((scene.duration(), scene.size(), codes(scene.diagnostics())), (2.0, (960, 480), vec![]));
    for t in [0.0, 0.31, 1.0, 1.77] {
        let (pose, angle) = (scene.pose(t), t * PI / 4.0);
        let away = DVec3::new(libm::sin(angle), 0.0, libm::cos(angle));
        let position = DVec3::from(pose.camera_position());
        assert!(position.distance(3.0 * away) < 1e-3 && (pose.camera_fov() - 60.0).abs() < 1e-6, "at {t}");
        assert!((position - DVec3::from(pose.camera_look())).normalize().distance(away) < 1e-3, "at {t}");
    }
    let overridden = staged(json!({"camera": {"from": "stage.glb", "fov": 20, "size": [32, 32]}}));
    assert_eq!((overridden.pose(0.0).camera_fov(), overridden.size()), (20.0, (32, 32)));
    assert_noted(&overridden, "the first is used");
}

#[test]
fn a_films_camera_comes_back_from_its_export() {
    let keys = json!([
        {"t": 0, "pos": [3, 1, 3], "look": [0, 0, 0], "roll": 170, "fov": 30},
        {"t": 1, "pos": [-2, 4, 1], "look": [1, 0, 0], "roll": 200, "fov": 70},
        {"t": 1.5, "pos": [0, 0, 6], "look": [0, 0, 0], "roll": -20, "cut": true},
    ]);
    let film = edit(base(), &[("/camera/keys", keys), ("/duration", json!(2))]);
    let folder = Folder::with(&film);
    folder.succeed("export scene.json -o film.glb");
    folder.write(
        "again.json",
        edit(film, &[("/camera", json!({"from": "film.glb", "size": [64, 48]}))]).to_string(),
    );
    // The copy is in another folder, from which the file must still be found.
    folder.succeed("expand again.json -o deep/er.json");
    for t in [0.0, 0.4, 0.9, 1.466, 1.5, 1.9] {
        let [before, after] = ["scene.json", "deep/er.json"].map(|file| {
            let pose = folder.succeed(&format!("pose {file} --at {t}")).json();
            serde_json::from_value::<[f64; 2]>(pose["actors"][0]["bones"][1]["screen"].clone()).unwrap()
        });
        assert!(glam::DVec2::from(before).distance(after.into()) < 0.1, "at {t}: {before:?} and {after:?}");
    }
}

#[test]
fn lights_keep_their_colours_cones_and_brightness() {
    let camera = json!({"from": "stage.glb#plan", "size": [64, 64]});
    let picture = |lights: Value, sun: Value| {
        let mut world = json!({"ambient": 0});
        if !sun.is_null() {
            world["sun"] = sun;
        }
        staged(json!({"camera": camera, "lights": lights, "world": world})).draw(0.0)
    };
    let from_behind = json!([0, 0, -1]);
    // The torch makes white white at 2 m, and its cone has a radius of 0.4 m there, which is 6.5 pixels.
    let torch = picture(json!([{"from": "stage.glb#tor*"}]), from_behind.clone());
    assert!(matches!(pixel(&torch, 32, 32), [0, 0, 245..=255]) && pixel(&torch, 40, 32) == [0; 3]);
    let both = picture(json!([{"from": "stage.glb", "color": "lime"}]), from_behind);
    assert!(matches!(pixel(&both, 44, 32), [0, 100..230, 0]), "{:?}", pixel(&both, 44, 32));
    // The directional light shines straight at the card.
    assert_eq!(pixel(&picture(json!([{"from": "stage.glb#day"}]), Value::Null), 32, 32), [255; 3]);
}

#[test]
fn mistakes_are_reported_at_their_place() {
    let folder = Folder::holding("stage.glb", stage().binary());
    folder.write("card.glb", Gltf::card().binary());
    for (fields, code, pointer) in [
        (json!({"camera": "stage.glb#crnae"}), "unknown-entity", "/camera"),
        (json!({"camera": {"from": "card.glb"}}), "wrong-part", "/camera/from"),
        (json!({"camera": {"from": "stage.glb#plan", "keys": [{"t": 0}]}}), "overridden", "/camera/keys/0"),
        (json!({"lights": [{"from": "card.glb"}]}), "wrong-part", "/lights/0/from"),
        (json!({"lights": [{"from": "stage.glb#bulb", "pos": [0, 0, 0]}]}), "overridden", "/lights/0/pos"),
    ] {
        let found = diagnostics_of(folder.load(&scene_with(fields)));
        assert_eq!(codes_and_pointers(&found), [(code, Some(pointer))]);
    }
}

#[test]
fn an_imported_camera_takes_the_place_of_a_scripts_shots() {
    let script = json!([{"who": "a", "say": "Hello"}, {"shot": "close", "frame": "a", "for": 1}]);
    let actors = json!([{"name": "a", "model": "builtin:humanoid"}]);
    let folder = Folder::with(&json!({"actors": actors, "script": script, "camera": "stage.glb#crane"}));
    folder.write("stage.glb", stage().binary());
    folder.run("expand scene.json -o sub/plain.json").expect(0, "this shot is not used");
    for file in ["scene.json", "sub/plain.json"] {
        assert_near(folder.open(file).unwrap().pose(3.0).camera_position(), [3.0, 0.0, 0.0]);
    }
}

#[test]
fn a_motion_that_needs_too_many_keys_is_refused() {
    let mut gltf = stage();
    let turns = [[0., 0., 0., 1.], [0., FRAC_1_SQRT_2, 0., FRAC_1_SQRT_2]].repeat(200).concat();
    let times = Vec::from_iter((0..400u16).map(f32::from));
    let sampler = json!({"input": gltf.floats("SCALAR", &times), "output": gltf.floats("VEC4", &turns)});
    gltf.set("/animations/0/samplers/0", sampler).set("/nodes/2/translation/2", json!(1e6));
    let loaded =
        Folder::holding("far.glb", gltf.binary()).load(&scene_with(json!({"camera": "far.glb#crane"})));
    assert_eq!(codes_and_pointers(&diagnostics_of(loaded)), [("limit", Some("/camera"))]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_stage_is_used_or_explained(which: Index, value in edge_case_value()) {
        let mut gltf = serde_json::from_str(&stage().text()).unwrap();
        replace_value(&mut gltf, which, value);
        let folder = Folder::holding("stage.gltf", gltf.to_string());
        let scene = scene_with(json!({"camera": "stage.gltf", "lights": [{"from": "stage.gltf"}]}));
        assert_usable_or_explained(small_loader().load_text(&scene.to_string(), folder.path("scene.json")));
    }
}
