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
