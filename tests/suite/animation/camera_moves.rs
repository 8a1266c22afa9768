//! Cuts, following, roll, shake, fades and views without perspective.

use serde_json::{Value, json};

use crate::support::*;

fn with_camera_keys(keys: Value) -> Value {
    edit(
        face_on(json!({"name": "a", "model": edit(card(), &[("/color", json!("#fff"))])})),
        &[("/camera/keys", keys)],
    )
}

#[test]
fn a_cut_leaves_no_frame_between_the_shots_at_any_rate() {
    let keys = json!([{"pos": [0, 0, 4], "look": "a", "roll": 9}, {"t": 0.7, "pos": [9, 0, 0], "fov": 20, "cut": true}, {"t": 2, "pos": [9, 0, 0], "fov": 20}]);
    for ease in ["smooth", "spline"] {
        let scene = load(&edit(with_camera_keys(keys.clone()), &[("/camera/ease", json!(ease))]));
        for fps in [10.0, 24.0, 29.97, 30.0, 1000.0] {
            for frame in 0..fps as u32 {
                let t = f64::from(frame) / fps;
                let wanted = if t < 0.7 { ([0.0, 0.0, 4.0], 90.0) } else { ([9.0, 0.0, 0.0], 20.0) };
                assert_eq!((scene.pose(t).camera_position(), scene.pose(t).camera_fov()), wanted, "at {t}");
            }
        }
    }
}

#[test]
fn a_following_camera_goes_and_turns_with_its_actor() {
    let path = json!([{"pos": [0, 0, 0], "rotY": 0}, {"t": 1, "pos": [5, 0, 0], "rotY": 90}]);
    let scene = load(&edit(
        with_camera_keys(json!([{"follow": "a", "pos": [0, 1, -3]}])),
        &[("/actors/0/path", path), ("/actors/0/scale", json!([-2, 2, 2]))],
    ));
    assert_near(scene.pose(1.0).camera_position(), [2.0, 1.0, 0.0]);
    assert_near(scene.pose(1.0).camera_look(), [5.0, 0.0, 0.0]);
}

#[test]
fn roll_leans_the_camera_and_fade_darkens() {
    let keys = json!([{"pos": [0, 0, 1], "look": [0, 0, 0], "roll": 90}, {"t": 1, "fade": 1}]);
    let scene = load(&edit(with_camera_keys(keys), &[("/actors/0/position", json!([0, 1, 0]))]));
    assert_eq!([(50, 32), (10, 32)].map(|(x, y)| pixel(&scene.draw(0.0), x, y)[0]), [255, 0]);
    assert_eq!([0.5, 1.0].map(|t| pixel(&scene.draw(t), 50, 32)[0]), [128, 0]);
}

#[test]
fn shake_is_small_smooth_and_the_same_each_time() {
    let look_xs = || {
        let scene = load(&with_camera_keys(json!([{"pos": [0, 0, 4], "look": [0, 0, 0], "shake": 1}])));
        Vec::from_iter((0..300).map(|step| scene.pose(f64::from(step) / 100.0).camera_look()[0]))
    };
    let xs = look_xs();
    assert_eq!(xs, look_xs());
    let amplitude = xs.iter().map(|x| x.abs()).fold(0.0, f64::max);
    assert!((0.01..0.08).contains(&amplitude), "{amplitude}");
    assert!(xs.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.01));
}

#[test]
fn without_perspective_size_does_not_depend_on_depth_but_order_does() {
    let far = json!([{"model": edit(card(), &[("/color", json!("#f00"))]), "position": [0.5, 0, -300.001]}]);
    let scene = edit(
        with_camera_keys(json!([{"pos": [0, 0, 1], "look": [0, 0, 0]}])),
        &[("/camera/ortho", json!(4)), ("/actors/0/position", json!([0, 0, -300])), ("/props", far)],
    );
    let picture = load(&scene).draw(0.0);
    assert_eq!(
        [15, 16, 47, 48, 55, 56].map(|x| pixel(&picture, x, 32)),
        [[0; 3], [255; 3], [255; 3], [255, 0, 0], [255, 0, 0], [0; 3]]
    );
}
