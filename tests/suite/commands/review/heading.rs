//! `walks-backwards`.

use super::*;

#[test]
fn to_sit_down_at_the_end_of_a_path_is_not_to_walk_backwards() {
    let sitting_down = json!({"tracks": {"hips": [{"pos": [0, 0, 0]}, {"t": 1.2, "pos": [0, -0.3, -0.4]}]}});
    let play = json!([{"clip": "walk", "speed": "auto"}, {"t": 2, "clip": sitting_down, "loop": false, "fade": 0.2}]);
    let arriving = path(&[(0.0, [0.0, 0.0, -2.3]), (2.0, [0.0, 0.0, 0.0])]);
    Case::new("walks-backwards", &[arriving, ("/actors/0/play", play)]).assert_cured(&[]);
}

#[test]
fn walking_back_without_turning() {
    let back = (
        "/actors/0/path",
        json!([{"pos": [0, 0, -1]}, {"t": 2, "pos": [0, 0, 1.3]}, {"t": 4, "pos": [0, 0, -1]}]),
    );
    assert_fault(std::slice::from_ref(&back), "walks-backwards", 2.0..4.0, 0.2, "facing 180° away");
    assert_clean(&[back, ("/actors/0/path/0/rotY", json!("auto"))]);
    // Stepping backward on purpose.
    assert_clean(&[("/actors/0/rotation", json!([0, 180, 0])), ("/actors/0/play/0/speed", json!(-1))]);
}

#[test]
fn a_path_is_steered_whatever_headings_it_has() {
    let case = Case::new("walks-backwards", &[path(&[(0.0, [0.0, 0.0, 2.3]), (4.0, [0.0, 0.0, -2.3])])]);
    let steered = ("/actors/0/path/0/rotY", value_after(&case.help("first key"), "\"rotY\": "));
    case.assert_cured(std::slice::from_ref(&steered));

    let later = case.with(&[("/actors/0/path/1/rotY", json!(0))]);
    later.help("and no later key a `rotY`");
    later.assert_cured(&[steered.clone(), ("/actors/0/path/1/rotY", Value::Null)]);

    let first = later.with(&[("/actors/0/path/0/rotY", json!(10))]);
    first.help(r#"make each `rotY` of its path `"auto"`"#);
    first.assert_cured(&[steered, ("/actors/0/path/1/rotY", json!("auto"))]);
}

#[test]
fn an_actor_that_is_steered_and_turned_round_is_given_an_angle() {
    let turned = json!({"tracks": {"hips": [{"rot": [0, 180, 0]}]}});
    let case = Case::new(
        "walks-backwards",
        &[("/actors/0/path/0/rotY", json!("auto")), ("/actors/0/play/0", json!({"clip": turned}))],
    );
    let help = case.help("turns it 180° from its heading");
    assert!(!help.contains("auto"), "{help}");
    case.assert_cured(&[("/actors/0/path/0/rotY", value_after(&help, "\"rotY\": "))]);
}
