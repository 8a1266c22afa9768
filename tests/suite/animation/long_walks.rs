//! Planting and the ground in long films, which are baked a block at a time and do not depend on `duration`.

use glam::DVec3;
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

/// The built-in figure, planted, with these fields. A ramp rises by a tenth along +Z from the origin.
fn film(duration: f64, fields: &Value) -> Scene {
    let actor =
        json!({"model": "builtin:humanoid", "plant": true, "play": [{"clip": "walk", "speed": "auto"}]});
    let ramp = json!({"vertices": [[-5, 0, 0], [-5, 100, 1000], [5, 100, 1000], [5, 0, 0]], "faces": [[0, 1, 2, 3]]});
    let props = json!([{"model": ramp}, {"model": {"parts": [{"plane": 2000}]}, "position": [0, 0, -1000]}]);
    load(&json!({"duration": duration, "actors": [with_fields(actor, fields.clone())], "props": props}))
}

/// An idle clip that sways the hips, and with them the feet, by 4 cm each way.
fn swaying() -> Value {
    let hips =
        json!([{"pos": [-0.04, 0, 0]}, {"t": 1.3, "pos": [0.04, 0, 0]}, {"t": 2.6, "pos": [-0.04, 0, 0]}]);
    json!({"clips": {"sway": {"tracks": {"hips": hips}}}, "play": [{"clip": "sway"}]})
}

#[test]
fn a_pose_does_not_depend_on_the_duration() {
    let path = json!([{"pos": [0, 0, -2], "rotY": "auto"}, {"t": 10, "pos": [1, 0, 10]}]);
    let run = json!({"path": [{"pos": [0, 0, 0]}, {"t": 12, "pos": [0, 0, 38]}], "play": [{"clip": "run", "speed": "auto"}]});
    for fields in [json!({"path": path}), json!({"path": path, "anchor": "ground"}), run, swaying()] {
        let longest = film(7200.0, &fields);
        for duration in [7.0, 10.0, 10.013, 61.0] {
            let scene = film(duration, &fields);
            for t in [0.0, 1.7, 2.0, 5.0, duration - 0.3, duration - 0.05] {
                assert_eq!(
                    first_actor(&scene, t).bones(),
                    first_actor(&longest, t).bones(),
                    "{duration} s, at {t}"
                );
            }
        }
    }
}

#[test]
fn the_automatic_camera_frames_the_motion_of_a_long_film_whatever_follows_it() {
    let fields = json!({"path": [{"pos": [0, 0, 0]}, {"t": 10, "pos": [0, 0, 12]}]});
    let [short, long] = [10.0, 7200.0].map(|duration| film(duration, &fields).pose(2.0).camera_position());
    assert!(DVec3::from(short).distance(long.into()) < 0.01, "{short:?} and {long:?}");
}

#[test]
fn a_pose_does_not_depend_on_the_poses_that_were_asked_for_before_it() {
    let fields = json!({"path": [{"pos": [0, 0, 0]}, {"t": 600, "pos": [0, 0, 720]}], "anchor": "ground"});
    let shared = film(600.0, &fields);
    for t in [599.0, 6.0, 300.2, 5.999, 599.0] {
        assert_eq!(first_actor(&shared, t).bones(), first_actor(&film(600.0, &fields), t).bones());
        assert_near(first_actor(&shared, t).position(), [0.0, 0.12 * t, 1.2 * t]);
    }
}

#[test]
fn a_foot_that_stands_for_minutes_stays_put() {
    let scene = film(200.0, &swaying());
    let place = DVec3::from(bone(&scene, 0.0, "foot_l"));
    for t in (0..400).map(|step| f64::from(step) / 2.0) {
        assert!(place.distance(bone(&scene, t, "foot_l").into()) < 0.001, "at {t} s");
    }
}

#[test]
fn an_actor_that_turns_for_minutes_moves_its_feet_only_by_steps() {
    let path = json!([{"rotY": 0}, {"t": 200, "rotY": 5000}]);
    let scene = film(200.0, &with_fields(swaying(), json!({"path": path})));
    for foot in ["foot_l", "foot_r"] {
        let ankles = Vec::from_iter(
            (0..1200).map(|step| DVec3::from(bone(&scene, 115.0 + f64::from(step) / 60.0, foot))),
        );
        let floor = ankles.iter().map(|ankle| ankle.y).fold(f64::INFINITY, f64::min);
        for pair in ankles.windows(2) {
            let is_down = pair.iter().all(|ankle| ankle.y < floor + 1e-4);
            assert!(pair[0].distance(pair[1]) < if is_down { 0.001 } else { 0.04 }, "{pair:?}");
        }
    }
}

#[test]
fn a_film_that_lasts_no_time_is_planted_and_checked() {
    let scene =
        film(1e-300, &json!({"path": [{"pos": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 1]}], "anchor": "ground"}));
    assert!(bone(&scene, 0.0, "foot_l")[1] < 0.3);
    assert_eq!(scene.review().shots().len(), 1);
}

#[test]
fn the_automatic_camera_measures_all_of_a_long_film_that_has_no_planting() {
    let play = json!([{"clip": "idle"}, {"t": 70, "clip": "wave"}]);
    let [waving, idle] = [play, json!([{"clip": "idle"}, {"t": 70, "clip": "idle"}])].map(|play| {
        let scene = load(&json!({"duration": 90, "actors": [{"model": "builtin:humanoid", "play": play}]}));
        DVec3::from(scene.pose(0.0).camera_position())
    });
    assert!(waving.length() > idle.length() + 0.05, "{waving} and {idle}");
}
