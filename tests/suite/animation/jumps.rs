//! An actor that jumps from one place to another: nothing is blended across the jump.

use glam::DVec3;
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

/// The built-in figure, planted, with these fields, beside these props.
fn figure(fields: Value, props: Value) -> Scene {
    let actor = json!({"model": "builtin:humanoid", "plant": true, "play": [{"clip": "walk"}]});
    load(&json!({"duration": 5, "actors": [with_fields(actor, fields)], "props": props}))
}

/// 1.2 m/s along +Z, with a jump of `x` at 2 s.
fn path_that_jumps(x: f64) -> Value {
    json!([{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, 0, 2.4]}, {"t": 2, "pos": [x, 0, 2.4]}, {"t": 5, "pos": [x, 0, 6]}])
}

/// Around 2 s, each foot stays on its own side of the hips. `left` gives the way to the figure's left by time.
#[track_caller]
fn assert_feet_stay_under_hips(scene: &Scene, left: impl Fn(f64) -> DVec3) {
    for t in (-250..=250).map(|step| 2.0 + f64::from(step) / 500.0) {
        let hips = DVec3::from(bone(scene, t, "hips"));
        for (foot, side) in [("foot_l", 1.0), ("foot_r", -1.0)] {
            let offset = DVec3::from(bone(scene, t, foot)) - hips;
            let across = side * offset.dot(left(t));
            assert!((0.03..0.16).contains(&across) && offset.y < -0.6, "{foot} is at {offset} at {t} s");
        }
    }
}

#[test]
fn a_jump_in_the_path_ends_each_contact_however_it_is_written() {
    let stepped = json!([{"pos": [0, 0, 0]}, {"t": 1.99, "pos": [0, 0, 2.4], "ease": "step"}, {"t": 2.004, "pos": [5, 0, 2.4]}, {"t": 5, "pos": [5, 0, 6]}]);
    let in_a_frame = edit(path_that_jumps(5.0), &[("/2/t", json!(2.033))]);
    for path in [path_that_jumps(5.0), path_that_jumps(0.2), stepped, in_a_frame] {
        assert_feet_stay_under_hips(&figure(json!({"path": path}), json!([])), |_| DVec3::X);
    }
}

#[test]
fn a_sudden_turn_ends_each_contact() {
    let path = json!([{"rotY": 0, "ease": "step"}, {"t": 2, "rotY": 180}]);
    let scene = figure(json!({"path": path, "play": [{"clip": "idle"}]}), json!([]));
    assert_feet_stay_under_hips(&scene, |t| if t < 2.0 { DVec3::X } else { DVec3::NEG_X });
}

#[test]
fn a_holder_that_jumps_or_loops_ends_each_contact() {
    let looping = json!({"path": [{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, 0, 2.4]}], "loopFrom": 0});
    for motion in [json!({"path": path_that_jumps(5.0)}), looping] {
        let cart = with_fields(json!({"name": "cart", "model": card()}), motion);
        assert_feet_stay_under_hips(&figure(json!({"attach": "cart"}), json!([cart])), |_| DVec3::X);
    }
}

#[test]
fn an_actor_appears_with_its_feet_under_it() {
    let path = json!([{"pos": [0, 0, 0]}, {"t": 1.7, "pos": [0, 0, 0]}, {"t": 2, "pos": [3, 0, 0], "visible": true}]);
    let scene = figure(json!({"path": path, "play": [{"clip": "idle"}]}), json!([]));
    for foot in ["foot_l", "foot_r"] {
        let [appeared, later] = [2.0, 4.0].map(|t| DVec3::from(bone(&scene, t, foot)));
        assert!(appeared.distance(later) < 0.01, "{appeared} and {later}");
    }
}

#[test]
fn an_automatic_heading_turns_at_a_jump_and_not_before_or_after() {
    // The first span is long, so the jump at its end is not found by sampling.
    let path = json!([{"t": -60, "pos": [0, 0, -74.4], "rotY": "auto"}, {"t": 2, "pos": [0, 0, 0]}, {"t": 2, "pos": [-9, 0, 0]}, {"t": 5, "pos": [-5.4, 0, 0]}]);
    let scene = figure(json!({"path": path, "play": [{"clip": "walk", "speed": "auto"}]}), json!([]));
    assert_feet_stay_under_hips(&scene, |t| if t < 2.0 { DVec3::X } else { DVec3::NEG_Z });
}

#[test]
fn the_ground_under_an_anchor_changes_at_the_jump() {
    let step = json!({"model": {"parts": [{"box": [8, 0.5, 20], "at": [4.5, 0.25, 0]}, {"plane": 20}]}});
    for x in [1.0, 5.0] {
        let scene = figure(json!({"path": path_that_jumps(x), "anchor": "ground"}), json!([step]));
        assert_eq!(
            [1.9, 1.999, 2.0, 2.1].map(|t| first_actor(&scene, t).position()[1]),
            [0.0, 0.0, 0.5, 0.5]
        );
        assert_feet_stay_under_hips(&scene, |_| DVec3::X);
    }
}
