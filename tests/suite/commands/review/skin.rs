//! `skin-stretch`.

use super::*;

/// A ladder of two rails, whose upper half bends over from two seconds on. Its top rung is listed first, and each vertex
/// has the weights of the one that is `shift` later.
fn ladder(shift: usize) -> (&'static str, Value) {
    let heights = [2.0, 0.0, 0.1, 0.9, 1.1, 1.9];
    let vertices = Value::from_iter(heights.iter().flat_map(|y| [json!([0, y, 0]), json!([0, y, 0.1])]));
    let faces =
        Value::from_iter((1..6).map(|n| json!([2 * n, (2 * n + 2) % 12, (2 * n + 3) % 12, 2 * n + 1])));
    let bone = |vertex: usize| if heights[(vertex + shift) / 2 % 6] > 1.0 { "arm" } else { "post" };
    let edits = [
        ("/model", json!({"vertices": vertices, "faces": faces, "doubleSided": true})),
        ("/skeleton/weights", (0..12).map(|vertex| json!({bone(vertex): 1})).collect()),
        ("/animation/loop", json!(false)),
    ];
    ("/actors/1", edit(signpost(rotation_keys(&[(1.9, 0), (2.0, 90)])), &edits))
}

#[test]
fn weights_that_are_off_by_one() {
    assert_fault(&[ladder(1)], "skin-stretch", 2.0..4.0, 0.1, "vertex 1 on `post`");
    assert_clean(&[ladder(0)]);
    let case = Case::new("skin-stretch", &[ladder(1)]);
    case.assert_cured(&[("/actors/1/bind", value_after(&case.help("check the `weights`"), "\"bind\": "))]);
}

#[test]
fn the_weights_in_a_models_file_are_mended_or_replaced() {
    let actor = json!({"model": "ladder.glb", "animation": ladder(0).1["animation"]});
    let case = Case::new("skin-stretch", &[("/actors/1", actor)]);
    let export = |shift: usize| {
        load(&json!({"actors": [ladder(shift).1]})).export(case.folder.path("ladder.glb")).unwrap();
    };
    export(1);
    let help = case.help("mend the weights of these two in the model's file");
    case.assert_cured(&[("/actors/1/bind", value_after(&help, "\"bind\": "))]);
    export(0);
    case.assert_cured(&[]);
}

/// A trunk with an arm on each side, bound to the nearest bones, so that its lower corners follow the forearms. The
/// clip `raise` lifts one arm by 150° in a second.
fn boxy(name: &str, z: f64, play: Value) -> Value {
    let parts = json!([
        {"box": [0.38, 0.56, 0.2], "at": [0, 1.18, 0]},
        {"box": [0.1, 0.59, 0.1], "at": [0.26, 1.145, 0], "mirror": true},
        {"box": [0.14, 0.9, 0.14], "at": [0.1, 0.45, 0], "mirror": true},
    ]);
    let bones = json!([
        {"name": "hips", "head": [0, 0.95, 0]},
        {"name": "chest", "parent": "hips", "head": [0, 1.3, 0]},
        {"name": "arm_l", "parent": "chest", "head": [0.26, 1.42, 0], "mirror": true},
        {"name": "forearm_l", "parent": "arm_l", "head": [0.26, 1.14, 0], "mirror": true},
        {"name": "leg_l", "parent": "hips", "head": [0.1, 0.8, 0], "tail": [0.1, 0, 0], "mirror": true},
    ]);
    let raise =
        json!({"loop": false, "tracks": {"arm_r": [{"rot": [0, 0, 0]}, {"t": 1, "rot": [0, 0, -150]}]}});
    json!({
        "name": name, "position": [0, 0, z], "play": play,
        "model": {"parts": parts}, "skeleton": {"bones": bones}, "clips": {"raise": raise},
    })
}

#[test]
fn a_trunk_that_follows_an_arm_is_cured_by_heat() {
    let case = Case::new("skin-stretch", &[("/actors/0", boxy("hero", 0.0, json!([{"clip": "raise"}])))]);
    case.assert_cured(&[("/actors/0/bind", value_after(&case.help("does not leak"), "\"bind\": "))]);
    case.assert_cured(&[("/actors/0/clips/raise/tracks/arm_r/1/rot/2", json!(-20))]);
}

#[test]
fn each_actor_of_a_crowd_is_judged_by_how_it_plays_and_a_shared_fault_is_reported_once() {
    let case = Case::new("skin-stretch", &[]);
    let mut crowd = Vec::new();
    for (name, z, speed) in [("slow", -1.0, 0.02), ("quick", 0.0, 1.0), ("quicker", 1.0, 2.0)] {
        let mut actor = boxy(name, z, json!([{"clip": "raise", "speed": speed}]));
        for (pointer, file) in
            [("/model", "model.json"), ("/skeleton", "rig.json"), ("/clips/raise", "raise.json")]
        {
            case.folder.write(file, actor.pointer(pointer).unwrap().to_string());
            actor = edit(actor, &[(pointer, json!(file))]);
        }
        crowd.push(actor);
    }
    let found = case.with(&[("/actors", json!(crowd))]).faults();
    assert_eq!(Vec::from_iter(found.iter().map(Diagnostic::actor)), [Some("quick")]);
}

#[test]
fn a_stretch_of_one_frame_in_a_long_film_is_found() {
    let play = json!([{"clip": "raise", "speed": 0}, {"t": 71, "clip": "raise", "offset": 1}, {"t": 71.5, "clip": "raise", "speed": 0}]);
    let edits = [
        ("/actors/0", boxy("hero", 0.0, play)),
        ("/duration", json!(200)),
        ("/fps", json!(2)),
        ("/camera/size", json!([40, 30])),
    ];
    let found = Case::new("skin-stretch", &edits).faults();
    assert_eq!(Vec::from_iter(found.iter().map(Diagnostic::span)), [Some(71.0..71.5)]);
}

/// A strip that is 2 m high, with two vertices close together on each side of the joint at its middle.
fn strip(keys: Value) -> (&'static str, Value) {
    let vertices =
        Value::from_iter([0.0, 0.9, 1.1, 2.0].iter().flat_map(|y| [json!([0, y, 0]), json!([0, y, 1])]));
    let model = json!({"vertices": vertices, "faces": [[0, 2, 3, 1], [2, 4, 5, 3], [4, 6, 7, 5]], "doubleSided": true});
    ("/actors/1", edit(signpost(keys), &[("/model", model)]))
}

#[test]
fn a_bone_that_slides_is_blamed_and_not_the_weights() {
    let case = Case::new("skin-stretch", &[strip(json!([{"pos": [0, 3, 0]}]))]);
    assert!(!case.help("pulls `arm` away").contains("bind"));
    case.assert_cured(&[strip(json!([{"rot": [10, 0, 0]}]))]);
}

#[test]
fn heat_is_not_suggested_to_an_actor_that_has_it() {
    let pivot = json!([{"name": "post", "head": [0, 0, 0], "tail": [0, 0.9, 0]}, {"name": "arm", "head": [0, 2, 0], "tail": [0, 1.1, 0]}]);
    let case = Case::new(
        "skin-stretch",
        &[
            strip(json!([{"rot": [0, 0, 180]}])),
            ("/actors/1/skeleton/bones", pivot),
            ("/actors/1/bind", json!("heat")),
        ],
    );
    assert!(!case.help("give the skeleton `weights`").contains("heat"));
    let weights = Value::from_iter(
        (0..8).map(|vertex| if vertex < 6 { json!({"post": 1}) } else { json!({"arm": 1}) }),
    );
    case.assert_cured(&[("/actors/1/bind", Value::Null), ("/actors/1/skeleton/weights", weights)]);
}
