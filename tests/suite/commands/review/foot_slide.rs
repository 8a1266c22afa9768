//! `foot-slide`.

use super::*;

#[test]
fn sliding_feet_and_both_suggested_fixes() {
    let pace = |speed: f64| ("/actors/0/play/0/speed", json!(speed));
    for wrong in [0.5, 1.8] {
        let fault = assert_fault(&[pace(wrong)], "foot-slide", 0.0..4.0, 0.5, "cm a step: it moves at 1.1");
        let help = fault.help().unwrap();
        let rate = number_after(help, "\"speed\": ");
        let speed = number_after(help, "path for ");
        assert_clean(&[pace(rate)]);
        assert_clean(&[pace(rate * 1.1)]);
        assert_clean(&[pace(wrong), ("/actors/0/path/1/pos/2", json!(4.0 * speed - 2.3))]);
    }
    let stops = [pace(1.0), ("/actors/0/path/1", json!({"t": 2, "pos": [0, 0, 0]}))];
    assert_fault(&stops, "foot-slide", 2.0..4.0, 0.5, "it stands still");
    let glides = [("/actors/0/play", json!([{"clip": "idle"}]))];
    assert_fault(&glides, "foot-slide", 0.0..4.0, 0.25, "its legs do not walk");
}

fn idling(edits: &[(&str, Value)]) -> Case {
    Case::new("foot-slide", &[("/actors/0/play", json!([{"clip": "idle"}]))]).with(edits)
}

fn planted() -> (&'static str, Value) {
    ("/actors/0/plant", json!(true))
}

#[test]
fn a_planted_actor_may_shuffle_but_not_be_dragged() {
    let case = idling(&[planted()]);
    case.assert_cured(&[("/actors/0/play", value_after(&case.help("a clip that walks"), "\"play\": "))]);
    case.assert_cured(&[path(&[(0.0, [0.0; 3]), (4.0, [0.0, 0.0, 1.0])])]);
}

#[test]
fn a_turn_on_the_spot_is_cured_by_planting() {
    let turn = json!([{"pos": [0, 0, 0], "rotY": 0}, {"t": 3, "pos": [0, 0, 0], "rotY": 120}, {"t": 4, "pos": [0, 0, 0.01]}]);
    let case = idling(&[("/actors/0/path", turn)]);
    let found = case.faults();
    assert!(!found.is_empty());
    for fault in found {
        assert!(fault.message().ends_with("as it turns on the spot"), "{}", fault.message());
        assert!(fault.help().unwrap().contains(r#"`"plant": true`"#));
    }
    case.assert_cured(&[planted()]);
}

#[test]
fn planted_feet_are_judged_as_planted_in_a_long_film() {
    let long = idling(&[planted(), ("/duration", json!(121)), ("/fps", json!(0.2))]);
    assert!(long.faults()[0].message().contains("shuffle along at 1.15 m/s"));
    long.assert_cured(&[path(&[(0.0, [0.0; 3]), (4.0, [0.0, 0.0, 1.0])])]);
}

#[test]
fn a_slide_between_long_stands_has_its_own_time_and_speed() {
    let keys = [(0.0, [0.0; 3]), (3.0, [0.0; 3]), (3.5, [0.0, 0.0, 0.4]), (8.0, [0.0, 0.0, 0.4])];
    let found = idling(&[path(&keys), ("/duration", json!(8)), ("/fps", json!(1))]).faults();
    let [fault] = &found[..] else { panic!("{found:#?}") };
    let (span, speed) = (fault.span().unwrap(), number_after(fault.message(), "along at "));
    assert!(span.start > 2.9 && span.end < 3.6 && (speed - 0.8).abs() < 0.1, "{}", fault.message());
}

#[test]
fn a_clip_that_shifts_a_standing_foot_is_no_slide() {
    let tracks = json!({"thigh_l": [{"t": 0, "rot": [0, 0, 0]}, {"t": 2, "rot": [0, 0, 0]}, {"t": 3, "rot": [0, 0, 17]}]});
    let play = json!([{"clip": {"duration": 4, "tracks": tracks}}]);
    idling(&[("/actors/0/play", play)]).assert_cured(&[path(&[(0.0, [0.0; 3]), (0.2, [0.0, 0.0, 0.01])])]);
}
