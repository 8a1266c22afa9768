//! Smooth fades, kept root motion, limited aims, offsets and the anchor `feet`.

use glam::DVec3;
use rigreel::Scene;
use serde_json::{Value, json};

use super::{block, figure, jointed};
use crate::support::*;

fn acting(fields: Value) -> Scene {
    load(&face_on(jointed(fields)))
}

/// The point that is this far round from +Z and up, in degrees, as seen from the head at rest.
fn seen_at(yaw: f64, pitch: f64) -> [f64; 3] {
    let (sin_yaw, cos_yaw) = libm::sincos(yaw.to_radians());
    let (sin_pitch, cos_pitch) = libm::sincos(pitch.to_radians());
    [sin_yaw * cos_pitch, 1.0 + sin_pitch, cos_yaw * cos_pitch]
}

fn aim(yaw: f64, pitch: f64, fields: Value) -> Value {
    with_fields(json!({"bone": "head", "at": seen_at(yaw, pitch)}), fields)
}

/// The smoothstep of a quarter.
const EASED_QUARTER: f64 = 0.15625;

#[test]
fn a_smooth_fade_is_a_smoothstep_in_and_out() {
    let span = json!({"t": 1, "until": 5, "fade": 1, "ease": "smooth"});
    let layer = acting(json!({"play": [with_fields(json!({"clip": "high", "add": true}), span.clone())]}));
    let aimed = acting(json!({"aim": [aim(64.0, 0.0, span.clone())]}));
    let reaching = acting(json!({"reach": [with_fields(json!({"bone": "hand", "to": [2, 0, 0]}), span)]}));
    for t in [1.25, 4.75] {
        assert_near(bone(&layer, t, "root"), [0.0, EASED_QUARTER, 0.0]);
        assert_near(bone(&aimed, t, "nose"), seen_at(10.0, 0.0));
        assert_near(bone(&reaching, t, "hand"), [3.0 - EASED_QUARTER, 0.0, 0.0]);
    }
}

#[test]
fn root_motion_speeds_up_as_a_smooth_fade_does() {
    let scene =
        acting(json!({"play": [{"clip": "still"}, {"t": 1, "clip": "go", "fade": 1, "ease": "smooth"}]}));
    // Twice the integral of 3u² − 2u³.
    assert_near(first_actor(&scene, 1.5).position(), [0.0, 0.0, 0.1875]);
    assert_near(first_actor(&scene, 3.0).position(), [0.0, 0.0, 3.0]);
}

#[test]
fn a_kept_clip_is_shown_as_it_was_made() {
    let kept = |fields| with_fields(json!({"clip": "go", "rootMotion": "keep"}), fields);
    for play in [
        json!([kept(json!({"t": 1}))]),
        json!([{"clip": "go", "rootMotion": false}, kept(json!({"t": 1})), {"t": 9, "clip": "still"}]),
        json!([{"clip": "still"}, kept(json!({"t": 1, "add": true}))]),
    ] {
        let scene = acting(json!({"play": play, "path": [{"pos": [0, 0, 0]}]}));
        assert_eq!(codes(scene.diagnostics()), [""; 0]);
        for t in [1.25, 2.25] {
            assert_near(bone(&scene, t, "root"), [0.0, 0.0, 0.5]);
            assert_near(first_actor(&scene, t).position(), [0.0; 3]);
        }
    }
    // It would otherwise be shifted back, to carry on from the clip before.
    let play = json!([{"clip": "go", "loop": false}, {"t": 1, "clip": "far", "rootMotion": "keep"}]);
    let scene = acting(json!({"play": play, "path": [{"pos": [0, 0, 0]}]}));
    assert_near(bone(&scene, 1.5, "root"), [0.0, 0.0, 2.0]);
}

#[test]
fn a_limit_is_measured_from_the_animated_pose() {
    let limited =
        |yaw, clip| acting(json!({"animation": clip, "aim": [aim(yaw, 0.0, json!({"limit": 30}))]}));
    assert_near(bone(&limited(20.0, "still"), 0.0, "nose"), seen_at(20.0, 0.0));
    assert_near(bone(&limited(170.0, "still"), 0.0, "nose"), seen_at(30.0, 0.0));
    assert_near(bone(&limited(90.0, "glance"), 0.0, "nose"), seen_at(50.0, 0.0));
}

#[test]
fn an_added_aim_keeps_the_nod_and_does_not_roll() {
    let added = |clip| acting(json!({"animation": clip, "aim": [aim(60.0, 40.0, json!({"add": true}))]}));
    assert_near(bone(&added("still"), 0.0, "nose"), seen_at(60.0, 40.0));
    assert_near(bone(&added("still"), 0.0, "ear"), seen_at(150.0, 0.0));
    assert_near(bone(&added("nod"), 0.0, "nose"), seen_at(60.0, 25.0));
}

#[test]
fn overlapping_aims_cross_fade_within_the_limit() {
    for is_added in [false, true] {
        let entry =
            |yaw, span| aim(yaw, 0.0, with_fields(json!({"limit": 40, "add": is_added, "fade": 1}), span));
        // The first either fades out as the second fades in, or never ends.
        for first in [json!({"until": 3}), json!({})] {
            let to = |yaw| acting(json!({"aim": [entry(90.0, first.clone()), entry(yaw, json!({"t": 2}))]}));
            assert_near(bone(&to(100.0), 2.5, "nose"), seen_at(40.0, 0.0));
            assert_near(bone(&to(-20.0), 2.5, "nose"), seen_at(10.0, 0.0));
            assert_near(bone(&to(-20.0), 3.0, "nose"), seen_at(-20.0, 0.0));
        }
    }
}

#[test]
fn the_head_aims_after_the_trunk_however_they_are_written() {
    let trunk = json!({"bone": "root", "at": [1, 0, 0], "add": true, "limit": 30});
    let scene = acting(json!({"aim": [aim(90.0, 0.0, json!({"add": true, "limit": 70})), trunk]}));
    assert_near(bone(&scene, 0.0, "nose"), seen_at(90.0, 0.0));
}

#[test]
fn a_limited_head_does_not_snap_as_its_target_passes_behind() {
    let mut scene =
        face_on(jointed(json!({"aim": [{"bone": "head", "at": "fly", "add": true, "limit": 70}]})));
    let path = json!([{"pos": [2, 1, -2]}, {"t": 4, "pos": [-2, 1, -2]}]);
    scene["props"] = json!([{"name": "fly", "model": card(), "path": path}]);
    let scene = load(&scene);
    let noses: Vec<_> =
        (0..=120).map(|frame| DVec3::from(bone(&scene, f64::from(frame) / 30.0, "nose"))).collect();
    assert_near(noses[0].into(), seen_at(70.0, 0.0));
    assert_near(noses[120].into(), seen_at(-70.0, 0.0));
    assert!(noses.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.07));
}

#[test]
fn an_offset_is_along_the_axes_of_the_world() {
    let turned = face_on(jointed(json!({"rotation": [0, 90, 0], "scale": 2})));
    for (look, point) in [
        ("a/nose + [0, 0.1, 1]", [2.0, 2.1, 1.0]),
        ("a+[1e+0,0,0]", [1.0, 0.0, 0.0]),
        ("head + [0, 0, 0]", [0.0, 2.0, 0.0]),
    ] {
        let scene = load(&edit(turned.clone(), &[("/camera/keys/0/look", json!(look))]));
        assert_near(scene.pose(0.0).camera_look(), point);
    }
    let short = diagnostics_of(try_load(&edit(turned, &[("/camera/keys/0/look", json!("a + [0, 1]"))])));
    assert!(first_of(&short).help().unwrap().starts_with("an offset is written like"), "{short}");
}

/// The figure stands with its left foot over a block of this height.
fn left_foot_rise(height: f64, block_fields: Value) -> f64 {
    let floor = block("floor", [9.0, 2.0, 9.0], json!({"solid": true}));
    let step = block("step", [1.0, height, 1.0], with_fields(json!({"position": [0.5, 2, 0]}), block_fields));
    let actor = figure("a", json!({"anchor": "feet", "position": [0, 2, 0]}));
    let scene = load(&json!({"actors": [actor], "props": [floor, step]}));
    assert_near(first_actor(&scene, 0.5).position(), [0.0, 2.0, 0.0]);
    bone(&scene, 0.5, "foot_l")[1] - bone(&scene, 0.5, "foot_r")[1]
}

#[test]
fn feet_find_a_step_near_the_level_of_the_path_but_not_a_seat() {
    for (height, fields, rise) in
        [(0.15, json!({}), 0.15), (0.15, json!({"solid": false}), 0.0), (0.45, json!({}), 0.0)]
    {
        let found = left_foot_rise(height, fields);
        assert!((found - rise).abs() < 0.01, "{found}, wanted {rise}");
    }
}
