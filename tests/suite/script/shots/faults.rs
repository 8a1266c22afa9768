//! The faults that `check` finds in shots and cuts.

use super::*;
use crate::support::load;

#[test]
fn a_covered_face_is_reported_unless_the_shot_is_of_something_else() {
    let faults = |look: Value, height: f64| {
        let sign = json!({"model": {"parts": [{"box": [0.5, 0.5, 0.05], "at": [0, height, 0.6]}]}});
        let keys = json!([{"pos": [0, 1.6, 3], "look": look}]);
        camera_faults(&load(&keyed(keys, json!({"duration": 2, "props": [sign]}))))
    };
    assert_eq!(faults(json!("a/head"), 1.6), ["face-hidden"]);
    assert_eq!(faults(json!([0, 1.5, 0]), 1.6), ["face-hidden"]);
    assert_eq!(faults(json!("a/head"), 1.2), [""; 0]);
    assert_eq!(faults(json!([0, 1.6, 2]), 1.6), [""; 0]);
}

#[test]
fn a_cut_jumps_unless_it_changes_the_angle_or_the_size() {
    let faults = |pos: [f64; 3]| {
        let keys = json!([{"pos": [0, 1.6, 3], "look": "a/head"}, {"t": 0.5, "cut": true, "pos": pos}]);
        camera_faults(&load(&keyed(keys, json!({"duration": 1}))))
    };
    assert_eq!(faults([0.5, 1.6, 2.8]), ["jump-cut"]);
    for pos in [[1.6, 1.6, 2.5], [0.0, 1.6, 2.0], [0.0, 1.6, 3.0]] {
        assert_eq!(faults(pos), [""; 0], "{pos:?}");
    }
}

#[test]
fn a_cut_crosses_the_line_only_between_people_who_face_each_other() {
    let faults = |actors: Value, z: f64| {
        let keys = json!([
            {"pos": [2, 1.6, 1], "look": "a/head"},
            {"t": 0.5, "cut": true, "pos": [-2, 1.6, z], "look": "b/head"},
        ]);
        camera_faults(&load(&keyed(keys, json!({"duration": 1, "actors": actors}))))
    };
    assert_eq!(faults(face_to_face(), -1.0), ["crosses-line"]);
    assert_eq!(faults(face_to_face(), 1.0), [""; 0]);
    assert_eq!(faults(json!([figure("a", -0.9, 0.0, 0.0), figure("b", 0.9, 0.0, 0.0)]), -1.0), [""; 0]);
}
