//! A skeleton's `humanoid` field, as a user writes it, and blocky figures that need none.

use serde_json::{Value, json};

use crate::support::*;

const MAP: &str = "/actors/0/skeleton/humanoid";

/// A figure with stiff arms and loose feet, whose names say nothing.
fn figure(motion: Value) -> Value {
    let bones = json!([
        {"name": "root", "head": [0, 0, 0]},
        {"name": "a", "parent": "root", "head": [0, 1, 0]},
        {"name": "b", "parent": "a", "head": [0, 1.1, 0]},
        {"name": "c", "parent": "b", "head": [0, 1.5, 0]},
        {"name": "d_l", "parent": "b", "head": [0.2, 1.4, 0], "tail": [0.8, 1.4, 0], "mirror": true},
        {"name": "e_l", "parent": "a", "head": [0.1, 1, 0], "mirror": true},
        {"name": "f_l", "parent": "e_l", "head": [0.1, 0.5, 0], "mirror": true},
        {"name": "g_l", "parent": "root", "head": [0.1, 0, 0], "mirror": true},
    ]);
    let map = json!({"hips": "a", "spine": "b", "head": "c", "left_upper_arm": "d_l", "rightUpperArm": "d_r",
        "leftUpperLeg": "e_l", "leftLowerLeg": "f_l", "leftFoot": "g_l",
        "rightUpperLeg": "e_r", "rightLowerLeg": "f_r", "rightFoot": "g_r"});
    let model = json!({"parts": [{"box": [0.4, 1.6, 0.2], "at": [0, 0.8, 0], "bone": "a"}]});
    json!({"actors": [{"model": model, "skeleton": {"bones": bones, "humanoid": map}, "animation": motion}]})
}

#[test]
fn tracks_name_the_parts_and_a_loose_foot_follows_its_shin() {
    let scene = load(&figure(json!({"tracks": {"thigh_l": [{"rot": [-90, 0, 0]}]}})));
    assert_near(bone(&scene, 0.0, "g_l"), [0.1, 1.0, 1.0]);
    assert_eq!(scene.diagnostics().to_string(), "");
}

#[test]
fn a_retargeted_walk_swings_the_legs_in_turn() {
    let scene = load(&figure(json!("builtin:humanoid#walk")));
    let leads = [0.0, 0.25, 0.5, 0.75].map(|t| bone(&scene, t, "g_l")[2] - bone(&scene, t, "g_r")[2]);
    assert!(leads.iter().any(|&lead| lead > 0.3) && leads.iter().any(|&lead| lead < -0.3), "{leads:?}");
}

#[test]
fn a_blocky_figure_walks_in_one_piece_however_its_bones_hang() {
    let parts = [
        ("body", [0.0, 1.5], [0.5, 0.75], 1.125),
        ("head", [0.0, 1.5], [0.5, 0.5], 1.75),
        ("leftArm", [0.3, 1.375], [0.25, 0.75], 1.125),
        ("right_arm", [-0.3, 1.375], [0.25, 0.75], 1.125),
        ("leftLeg", [0.125, 0.75], [0.25, 0.75], 0.375),
        ("right_leg", [-0.125, 0.75], [0.25, 0.75], 0.375),
    ];
    let boxes = parts.map(|(name, [x, _], [width, height], y)| json!({"box": [width, height, 0.25], "at": [x, y, 0], "bone": name}));
    for parent in [None, Some("root"), Some("body")] {
        let bone_of = |(name, [x, y], ..): (&str, [f64; 2], _, _)| json!({"name": name, "parent": if Some(name) == parent { None } else { parent }, "head": [x, y, 0]});
        let bones = [&parts.map(bone_of)[..], &[json!({"name": "root", "head": [0, 0, 0]})]].concat();
        let actor = json!({"model": {"parts": boxes}, "skeleton": {"bones": bones}, "animation": "builtin:humanoid#walk"});
        let scene = load(&json!({"actors": [actor]}));
        let depths = [0.0, 0.25, 0.5, 0.75].map(|t| {
            let [neck, hip] = ["head", "leftLeg"].map(|name| bone(&scene, t, name));
            assert!((neck[1] - hip[1] - 0.75).abs() < 0.03, "{parent:?}: {neck:?} {hip:?}");
            let [least, most] = extent(&vertices(&scene, t));
            most[2] - least[2]
        });
        assert!(depths.iter().any(|&depth| depth > 0.6), "{parent:?}: {depths:?}");
        assert!(!scene.diagnostics().to_string().contains("not recognised"), "{parent:?}");
    }
}

#[test]
fn each_mistake_gets_one_message_at_its_place() {
    for (part, bone, code, place, words) in [
        ("hand_l", json!("root"), "bad-value", "/hand_l", "did you mean `leftHand`?"),
        ("head", json!("cc"), "unknown-bone", "/head", "no bone `cc`"),
        ("rightUpperArm", json!(null), "missing-field", "", "has no `rightUpperArm`"),
        ("neck", json!("c"), "bad-value", "/head", "`head` is the same bone as `neck`"),
        ("head", json!("root"), "bad-value", "/hips", "`hips` cannot hang from `head`"),
        ("leftLowerLeg", json!(null), "left-out", "", "has no `leftLowerLeg`"),
    ] {
        let found = diagnostics_of(try_load(&edit(figure(Value::Null), &[(&format!("{MAP}/{part}"), bone)])));
        assert_eq!(codes_and_pointers(&found), [(code, Some(&*format!("{MAP}{place}")))]);
        assert!(found.to_string().contains(words), "{found}");
    }
}
