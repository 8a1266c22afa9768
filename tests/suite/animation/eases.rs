//! The eases that overshoot, bounce or follow a Bézier curve.

use serde_json::{Value, json};

use crate::support::*;

fn sliding(ease: Value) -> Value {
    edited("/actors/0/path", json!([{"t": 0, "pos": [0, 0, 0], "ease": ease}, {"t": 11, "pos": [16, 0, 0]}]))
}

#[test]
fn each_gives_its_worked_value() {
    for (ease, t, x) in [
        (json!("back"), 5.5, 17.40316),
        (json!("Bounce"), 6.0, 12.0),
        (json!([0.25, 0.5, 0.25, 1]), 3.4375, 11.0),
    ] {
        assert_near(load(&sliding(ease)).pose(t).actors().next().unwrap().position(), [x, 0.0, 0.0]);
    }
}

#[test]
fn a_bezier_that_is_no_function_of_time_is_refused() {
    for (ease, cause) in [
        (json!([1.2, 0, 0.5, 1]), "each x from 0 to 1"),
        (json!([0.2, 0, 0.5, 11]), "each y from -10 to 10"),
        (json!([0.2, 0, 0.5]), "[x1, y1, x2, y2]"),
    ] {
        Folder::with(&sliding(ease)).run("check scene.json").expect(1, cause);
    }
}

#[test]
fn an_overshoot_stops_short_of_a_value_that_has_no_meaning() {
    let wild = json!([0.3, -10, 0.7, 10]);
    let keys = json!([{"pos": [0, 0, 4], "look": [0, 0, 0], "fov": 10, "ease": wild}, {"t": 1, "fov": 170, "fade": 1}]);
    let light = json!([{"angle": 10, "color": "red", "range": 1, "ease": wild}, {"t": 1, "angle": 170, "color": "blue", "range": 9}]);
    let scene = load(&edit(
        base(),
        &[("/camera", json!({"keys": keys})), ("/lights", json!([{"pos": [0, 2, 1], "keys": light}]))],
    ));
    assert_eq!([0.2, 0.8].map(|t| scene.pose(t).camera_fov()), [1.0, 179.0]);
    assert!(scene.draw(0.8).rgba().chunks(4).all(|pixel| pixel == [0, 0, 0, 255]));
    assert!(scene.draw(0.2).rgba().chunks(4).any(|pixel| pixel != [0, 0, 0, 255]));
}
