//! `"speed": "auto"` and `foot-slide` measure a stride alike, and that fault's advice cures it.

use rigreel::Diagnostic;
use serde_json::{Value, json};

use crate::support::*;

/// A walk of one second on straight legs. Each foot goes through these keys of a time, a Y and a Z.
fn walking(keys: &[[f64; 3]], speed: Value) -> Value {
    let foot =
        Value::from_iter(keys.iter().map(|[t, y, z]| json!({"t": t, "pos": [0, y, z], "rot": [0, 0, 0]})));
    let tracks = json!({"foot_l": foot, "foot_r": {"mirror": "foot_l", "phase": 0.5}});
    let actor = json!({"model": "builtin:humanoid", "clips": {"step": {"ease": "linear", "tracks": tracks}},
        "play": [{"clip": "step", "speed": speed}], "path": [{"pos": [0, 0, 0]}, {"t": 5, "pos": [0, 0, 4]}]});
    json!({"fps": 5, "camera": {"size": [64, 48]}, "actors": [actor]})
}

/// The foot goes back by 0.3 in 0.5 s, and then dips through the floor as it flicks back by 0.15 in 0.1 s.
const FLICK: [[f64; 3]; 6] = [
    [0.0, 0.0, 0.2],
    [0.5, 0.0, -0.1],
    [0.52, -0.06, -0.13],
    [0.6, -0.06, -0.25],
    [0.7, 0.15, -0.1],
    [1.0, 0.0, 0.2],
];

fn slides(scene: &Value) -> Vec<Diagnostic> {
    let review = load(scene).review();
    review.diagnostics().iter().filter(|found| found.code() == "foot-slide").cloned().collect()
}

#[test]
fn a_toe_that_flicks_through_the_floor_does_not_set_the_pace() {
    let scene = walking(&FLICK, json!("auto"));
    assert_eq!(slides(&scene).len(), 0);
    // The stride is 0.45 m in 0.6 s, so at 0.8 m/s a cycle takes 0.94 s. The flick alone would make it 1.88 s.
    let loaded = load(&scene);
    let ahead = |t: f64| bone(&loaded, t, "foot_l")[2] - 0.8 * t;
    assert!((ahead(0.2) - ahead(0.2 + 0.94)).abs() < 0.03, "{} and {}", ahead(0.2), ahead(1.14));
}

#[test]
fn each_speed_that_foot_slide_suggests_cures_it() {
    let found = slides(&walking(&FLICK, json!(0.5)));
    let (_, advice) = found[0].help().unwrap().split_once("`\"speed\": ").unwrap();
    let (rate, other) = advice.split_once('`').unwrap();
    assert_eq!(other, r#" or `"auto"`"#);
    assert_eq!(slides(&walking(&FLICK, json!(rate.parse::<f64>().unwrap()))).len(), 0);
}

#[test]
fn feet_that_no_speed_suits_are_sent_to_plant_which_cures_them() {
    let mut scene = walking(&FLICK, json!("auto"));
    // One foot pushes outward as it goes back, and so does the other, the same way.
    let crab = json!([{"pos": [-0.1, 0, 0.3]}, {"t": 0.5, "pos": [0.1, 0, -0.3]}, {"t": 0.75, "pos": [0, 0.2, 0]}, {"t": 1, "pos": [-0.1, 0, 0.3]}]);
    let other = json!([{"pos": [0.1, 0, -0.3]}, {"t": 0.25, "pos": [0, 0.2, 0]}, {"t": 0.5, "pos": [-0.1, 0, 0.3]}, {"t": 1, "pos": [0.1, 0, -0.3]}]);
    scene["actors"][0]["clips"]["step"]["tracks"] = json!({"foot_l": crab, "foot_r": other});
    assert_eq!(slides(&scene)[0].help(), Some(r#"give it `"plant": true`"#));
    assert_eq!(slides(&edit(scene, &[("/actors/0/plant", json!(true))])).len(), 0);
}

#[test]
fn a_clip_that_steps_sideways_is_given_the_heading_that_cures_it() {
    // Each foot pushes toward -X, so the legs walk toward +X, which is 90 degrees from the path's +Z.
    let left = json!([{"pos": [0.2, 0, 0]}, {"t": 0.5, "pos": [-0.2, 0, 0]}, {"t": 0.75, "pos": [0, 0.3, 0]}, {"t": 1, "pos": [0.2, 0, 0]}]);
    let right = json!([{"pos": [-0.2, 0, 0]}, {"t": 0.25, "pos": [0, 0.3, 0]}, {"t": 0.5, "pos": [0.2, 0, 0]}, {"t": 1, "pos": [-0.2, 0, 0]}]);
    let tracks = ("/actors/0/clips/step/tracks", json!({"foot_l": left, "foot_r": right}));
    let heading =
        |value: Value| edit(walking(&FLICK, json!(1)), &[tracks.clone(), ("/actors/0/path/0/rotY", value)]);
    let found = slides(&heading(json!("auto")));
    let (_, advice) = found[0].help().unwrap().split_once("`\"rotY\": ").unwrap();
    let degrees: f64 = advice.split_once('`').unwrap().0.parse().unwrap();
    assert!((degrees + 90.0).abs() < 10.0, "{degrees}");
    assert_eq!(slides(&heading(json!(degrees))).len(), 0);
}
