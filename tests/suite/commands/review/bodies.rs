//! `out-of-reach`, `neck-twist`, `actors-collide` and `pose-pop`.

use super::*;

/// The figure stands at the origin and faces +Z, with these further edits.
fn standing(edits: &[(&'static str, Value)]) -> Vec<(&'static str, Value)> {
    let mut all = vec![("/actors/0", json!({"name": "hero", "model": "builtin:humanoid"}))];
    all.extend_from_slice(edits);
    all
}

fn reaching(reach: Value) -> Vec<(&'static str, Value)> {
    standing(&[("/actors/0/reach", reach)])
}

#[test]
fn a_hand_that_stops_short_is_told_where_it_can_go() {
    let near = json!({"bone": "hand_l", "to": [0.3, 1.2, 0.3]});
    let to = |target: Value| {
        reaching(json!([near, {"bone": "hand_r", "to": target, "t": 1, "until": 3, "fade": 0.5}]))
    };
    let fault =
        assert_fault(&to(json!([0, 1, 2])), "out-of-reach", 1.5..2.5, 0.01, "`hand_r` of `hero` stops");
    assert_eq!(fault.pointer(), Some("/actors/0/reach/1"));
    let help = fault.help().unwrap();
    assert_clean(&to(value_after(help, "\"to\": ")));
    let mut nearer = to(json!([0, 1, 2]));
    nearer.push(("/actors/0/position", json!([0, 0, number_after(help, "the actor ") / 100.0 + 0.1])));
    nearer.push(("/actors/0/reach/0/to", json!([0.3, 1.2, 1.8])));
    assert_clean(&nearer);
}

#[test]
fn a_reach_may_be_taken_over_come_near_or_touch_the_side_of_a_prop() {
    assert_clean(&reaching(
        json!([{"bone": "hand_r", "to": [0, 1, 2]}, {"bone": "hand_r", "to": [-0.3, 1.2, 0.3]}]),
    ));
    assert_clean(&[("/actors/0/reach", json!([{"bone": "hand_r", "to": [-0.2, 1.3, 2.4], "t": 2.5}]))]);
    let crate_at = |x: f64| {
        let mut edits = reaching(json!([{"bone": "hand_r", "to": "crate"}]));
        edits.push(("/props/1/position", json!([x, 1, 0])));
        edits
    };
    assert_clean(&crate_at(-1.6));
    assert_fault(&crate_at(-2.5), "out-of-reach", 0.0..4.0, 0.01, "short of `crate`");
}

#[test]
fn a_head_that_looks_behind_is_given_a_limit() {
    let aim = |at: [f64; 3]| ("/actors/0/aim", json!([{"bone": "head", "at": at, "t": 1, "until": 3}]));
    let behind = aim([0.5, 1.6, -3.0]);
    let fault =
        assert_fault(&standing(std::slice::from_ref(&behind)), "neck-twist", 1.0..3.0, 0.11, "turned 17");
    assert_eq!(fault.pointer(), Some("/actors/0/aim"));
    let limit = ("/actors/0/aim/0/limit", value_after(fault.help().unwrap(), "\"limit\": "));
    assert_clean(&standing(&[behind.clone(), limit]));
    assert_clean(&standing(&[behind, ("/actors/0/aim/0/bone", json!("chest"))]));
    assert_clean(&standing(&[aim([3.0, 1.6, 0.0])]));
}

#[test]
fn a_clip_may_twist_the_neck_too() {
    let turned =
        |bone: &str| standing(&[("/actors/0/animation", json!({"tracks": {bone: [{"rot": [0, 130, 0]}]}}))]);
    let fault = assert_fault(&turned("head"), "neck-twist", 0.0..4.0, 0.01, "turned 130°");
    assert_eq!(fault.pointer(), Some("/actors/0/animation"));
    assert_clean(&turned("hips"));
}

fn bystander(x: f64) -> (&'static str, Value) {
    ("/actors/1", json!({"name": "other", "model": "builtin:humanoid", "position": [x, 0, 0]}))
}

#[test]
fn a_walker_goes_through_a_bystander() {
    let fault = assert_fault(&[bystander(0.0)], "actors-collide", 1.8..2.2, 0.15, "`hero` is inside `other`");
    assert_eq!(fault.pointer(), Some("/actors/0/path"));
    assert_clean(&[bystander(number_after(fault.help().unwrap(), "its path ") / 100.0)]);
    assert_clean(&[bystander(0.3)]);
    assert_clean(&[bystander(0.0), ("/actors/1/allow", json!(["actors-collide"]))]);
    assert_clean(&[bystander(0.0), ("/actors/1/opacity", json!(0.5))]);
}

#[test]
fn a_dash_between_two_samples_collides_and_a_jump_in_the_path_does_not() {
    let dash = path(&[(2.0, [0.0, 0.0, -1.0]), (2.1, [0.0, 0.0, 1.0])]);
    let case = Case::new("actors-collide", &[bystander(0.0), dash, ("/actors/0/play", Value::Null)]);
    case.help("keep its path");
    case.assert_cured(&[("/actors/0/path/0/ease", json!("step"))]);
}

/// A clip that holds the right arm at this angle.
fn arm_at(degrees: i32) -> Value {
    json!({"tracks": {"arm_r": [{"rot": [degrees, 0, 0]}]}})
}

#[test]
fn a_clip_that_starts_at_once_is_given_a_fade() {
    let then = |degrees| ("/actors/0/play", json!([{"clip": arm_at(0)}, {"t": 2, "clip": arm_at(degrees)}]));
    let fault = assert_fault(&standing(&[then(-90)]), "pose-pop", 1.9..2.1, 0.01, "`hand_r` of `hero` jumps");
    assert_eq!(fault.pointer(), Some("/actors/0/play/1"));
    let fade = ("/actors/0/play/1/fade", value_after(fault.help().unwrap(), "\"fade\": "));
    assert_clean(&standing(&[then(-90), fade]));
    assert_clean(&standing(&[then(-5)]));
    let cut = ("/camera/keys/1", json!({"t": 2, "pos": [0, 1.5, 4], "cut": true}));
    assert_clean(&standing(&[then(-90), cut]));
    let on_the_feet = ("/camera/keys/0", json!({"pos": [1, 0.1, 0], "look": [0, 0.1, 0], "fov": 30}));
    assert_clean(&standing(&[then(-90), on_the_feet]));
}

#[test]
fn a_layer_pops_as_it_ends() {
    let layer = json!([{"clip": "idle"}, {"clip": arm_at(-90), "mask": "arm_r", "until": 3}]);
    let fault = assert_fault(&standing(&[("/actors/0/play", layer)]), "pose-pop", 2.9..3.1, 0.01, "ends");
    assert_eq!(fault.pointer(), Some("/actors/0/play/1"));
}
