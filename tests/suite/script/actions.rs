//! What each verb does to a body.

use glam::{DQuat, DVec3};
use serde_json::json;

use super::support::*;
use crate::support::*;

#[test]
fn any_figure_sits_on_any_seat_facing_away_from_its_back_and_nothing_jumps() {
    for (height, seat, degrees) in [(1.8, 0.45, 0.0), (1.8, 0.25, 110.0), (1.2, 0.6, -70.0)] {
        // The back is what decides, so the prop's own front is turned away.
        let mut seat_prop = chair("chair", seat, degrees + 180.0);
        seat_prop["model"]["parts"][1]["at"][2] = 0.25.into();
        let actor = with_fields(figure("a", 2.0, -2.0), json!({"height": height}));
        let scene =
            film(json!([actor]), vec![seat_prop], json!([{"sit": "chair"}, {"wait": 1}, {"stand": true}]));
        let t = beats(&scene)[1][0] + 0.5;
        let hips = pelvis(&scene, t, 0);
        assert!(
            (0.04..0.13).contains(&(hips.y - seat)) && hips.with_y(0.0).length() < 0.15,
            "{hips} on {seat}"
        );
        assert!(front(&scene, t, 0).dot(DQuat::from_rotation_y(f64::to_radians(degrees)) * DVec3::Z) > 0.99);
        let ankle = joint(&scene, t, 0, "foot_l").y;
        assert!(
            if seat < 0.3 * height { (ankle - 0.05 * height).abs() < 0.01 } else { ankle > 0.15 },
            "{ankle} on {seat}"
        );
        assert!(longest_step(&scene, |t| pelvis(&scene, t, 0)) < 0.06);
        assert!((pelvis(&scene, scene.duration(), 0).y / height - 0.5).abs() < 0.02);
    }
}

#[test]
fn a_written_seat_is_used_and_two_share_a_bench() {
    let crate_ = with_fields(
        block("crate", [1.0, 0.5, 1.0], 0.0, 0.0),
        json!({"seat": {"at": [0.3, 0.5, 0], "rotY": 90}}),
    );
    let seated = |name, prop| with_fields(figure(name, 0.0, 0.0), json!({"sit": prop}));
    let actors = json!([seated("a", "crate"), seated("b", "bench"), seated("c", "bench")]);
    let scene = film(actors, vec![crate_, block("bench", [1.6, 0.45, 0.4], 0.0, -3.0)], json!([]));
    assert!(pelvis(&scene, 0.0, 0).distance(DVec3::new(0.3, 0.58, 0.0)) < 0.03);
    assert!(front(&scene, 0.0, 0).x > 0.99 && front(&scene, 0.0, 1).z > 0.99);
    assert!(pelvis(&scene, 0.0, 1).distance(pelvis(&scene, 0.0, 2)) > 0.7);
}

#[test]
fn a_prop_passes_from_a_table_through_two_hands_to_the_floor_without_a_jump() {
    let scene = film(
        json!([figure("a", 0.0, 2.0), with_fields(figure("b", -2.5, 0.0), json!({"height": 1.3}))]),
        vec![block("table", [0.8, 0.7, 0.6], 0.0, 0.0), key(json!({"on": "table"}))],
        json!([{"who": "a", "take": "key", "hand": "left"}, {"give": "key", "to": "b"}, {"who": "b", "put": "key", "on": [-3, 0, -1]}]),
    );
    let key_at = |t| DVec3::from(prop(&scene, t, "key"));
    let spans = beats(&scene);
    assert!(joint(&scene, spans[0][1], 0, "hand_l").distance(key_at(spans[0][1])) < 0.2);
    assert!(joint(&scene, spans[1][1], 1, "hand_r").distance(key_at(spans[1][1])) < 0.2);
    assert!(key_at(spans[2][1]).distance(DVec3::new(-3.0, 0.04, -1.0)) < 1e-3);
    assert!(longest_step(&scene, key_at) < 0.1);
    assert_eq!(faults(&scene), "");
}

#[test]
fn a_seated_actor_takes_what_it_can_reach_and_stands_up_for_what_it_cannot() {
    for (z, stays) in [(0.8, true), (3.0, false)] {
        let actor = with_fields(figure("a", 0.0, 0.0), json!({"sit": "chair"}));
        let props = vec![
            chair("chair", 0.45, 0.0),
            block("table", [0.5, 0.75, 0.3], 0.0, z),
            key(json!({"on": "table"})),
        ];
        let scene = film(json!([actor]), props, json!([{"take": "key"}]));
        let end = scene.duration();
        assert_eq!(pelvis(&scene, end, 0).y < 0.6, stays);
        assert!(joint(&scene, end, 0, "hand_r").distance(prop(&scene, end, "key").into()) < 0.2);
    }
}

#[test]
fn what_starts_in_a_hand_can_be_put_down() {
    let props = vec![block("table", [0.8, 0.7, 0.6], 0.0, 2.0), key(json!({"attach": "a/hand_l"}))];
    let scene = film(json!([figure("a", 0.0, 0.0)]), props, json!([{"put": "key", "on": "table"}]));
    assert!(joint(&scene, 0.0, 0, "hand_l").distance(prop(&scene, 0.0, "key").into()) < 1e-6);
    assert!((prop(&scene, scene.duration(), "key")[1] - 0.74).abs() < 1e-3);
}

#[test]
fn face_turns_on_the_spot_and_point_holds_a_straight_arm_toward_the_target() {
    let scene = film(
        json!([figure("a", 0.0, 0.0)]),
        Vec::new(),
        json!([{"face": [-5, 0, 0]}, {"point": [-5, 3, 1]}]),
    );
    let spans = beats(&scene);
    assert!(front(&scene, spans[0][1], 0).x < -0.99);
    assert_near(first_actor(&scene, spans[0][1]).position(), [0.0; 3]);
    let [shoulder, wrist] =
        ["arm_r", "hand_r"].map(|name| joint(&scene, spans[1][0].midpoint(spans[1][1]), 0, name));
    assert!((wrist - shoulder).normalize().dot((DVec3::new(-5.0, 3.0, 1.0) - shoulder).normalize()) > 0.999);
}

#[test]
fn a_look_turns_the_head_within_limits_until_the_next() {
    let nose = key(json!({"attach": "a/head", "position": [0, 0, 1]}));
    let script =
        json!([{"look": [5, 1.6, 5], "for": 2}, {"look": [5, 1.6, -3], "for": 2}, {"look": null, "for": 2}]);
    let [looking, idle] = [script, json!([{"wait": 6}])]
        .map(|script| film(json!([figure("a", 0.0, 0.0)]), vec![nose.clone()], script));
    let degrees = |scene, t| {
        let ahead = DVec3::from(prop(scene, t, "key")) - joint(scene, t, 0, "head");
        libm::atan2(ahead.x, ahead.z).to_degrees()
    };
    // The head's own sway goes on top.
    for (t, wanted) in [(1.5, 45.0), (3.5, 84.0), (5.5, 0.0)] {
        let turn = degrees(&looking, t) - degrees(&idle, t);
        assert!((turn - wanted).abs() < 3.0, "{turn} at {t} s");
    }
}

#[test]
fn a_gesture_leaves_a_walk_and_a_seat_alone_and_a_fall_lasts_until_the_next_move() {
    let script = json!([{"go": [0, 0, 4]}, {"do": "cheer", "with": true}, {"do": "fall"}, {"wait": 1}, {"sit": "chair"}, {"do": "cheer"}]);
    let scene = film(json!([figure("a", 2.0, 0.0)]), vec![chair("chair", 0.45, 0.0)], script);
    let middles: Vec<_> = beats(&scene).iter().map(|span| span[0].midpoint(span[1])).collect();
    for beat in [1, 5] {
        assert!(joint(&scene, middles[beat], 0, "hand_r").y > joint(&scene, middles[beat], 0, "head").y);
    }
    assert!(joint(&scene, middles[3], 0, "head").y < 0.4 && pelvis(&scene, middles[5], 0).y < 0.6);
    assert!(longest_step(&scene, |t| pelvis(&scene, t, 0)) < 0.2);
}

#[test]
fn two_who_cross_at_once_keep_apart() {
    let script = json!([{"who": "a", "go": [3, 0, 0]}, {"who": "b", "go": [0, 0, 3], "with": true}]);
    let scene = film(json!([figure("a", -3.0, 0.0), figure("b", 0.0, -3.0)]), Vec::new(), script);
    let gap = |step: u32| {
        pelvis(&scene, 0.1 * f64::from(step), 0).distance(pelvis(&scene, 0.1 * f64::from(step), 1))
    };
    assert!((0..80).map(gap).fold(f64::INFINITY, f64::min) > 0.45);
}

#[test]
fn clips_come_from_the_actor_and_then_from_a_library() {
    let folder = Folder::empty();
    let raised = |bone: &str| json!({"duration": 1, "tracks": {bone: [{"rot": [-90, 0, 0]}]}});
    let hands_up = |fields| {
        let mut scene = staged(
            json!([with_fields(figure("a", 0.0, 0.0), fields)]),
            Vec::new(),
            json!([{"do": "salute"}]),
        );
        scene["library"] = "salute_loop.json".into();
        folder.write("salute_loop.json", raised("arm_l").to_string());
        folder.write("scene.json", scene.to_string());
        let scene = rigreel::Scene::load(folder.path("scene.json")).unwrap();
        ["hand_l", "hand_r"].map(|hand| joint(&scene, 0.5, 0, hand).y > 1.3)
    };
    assert_eq!(hands_up(json!({})), [true, false]);
    assert_eq!(hands_up(json!({"clips": {"salute": raised("arm_r")}})), [false, true]);
}

#[test]
fn an_actor_steps_clear_of_its_chair_before_it_falls() {
    let actor = with_fields(figure("a", 0.0, 0.0), json!({"sit": "chair"}));
    let scene = film(json!([actor]), vec![chair("chair", 0.45, 0.0)], json!([{"do": "fall"}]));
    for name in ["head", "chest", "hips"] {
        let at = joint(&scene, scene.duration(), 0, name);
        assert!(at.y < 0.4 && at.x.abs().max(at.z.abs()) > 0.35, "{name} is at {at}");
    }
}

#[test]
fn a_fall_that_get_up_does_not_join_is_played_backward() {
    let dive = json!({"loop": false, "tracks": {"hips": [{"rot": [0, 0, 0], "pos": [0, 0, 0]}, {"t": 1, "rot": [90, 0, 0], "pos": [0, -0.8, 0.9]}]}});
    let actor = with_fields(figure("a", 0.0, 0.0), json!({"clips": {"dive": dive}}));
    let scene = film(json!([actor]), Vec::new(), json!([{"do": "dive"}, {"stand": true}]));
    assert!(longest_step(&scene, |t| pelvis(&scene, t, 0)) < 0.08);
    assert!(pelvis(&scene, scene.duration(), 0).y > 0.85);
}

#[test]
fn what_is_out_of_reach_is_an_error_that_gives_the_distance() {
    let props = vec![block("table", [4.0, 0.8, 4.0], 0.0, 0.0), key(json!({"on": "table"}))];
    let found =
        diagnostics_of(try_load(&staged(json!([figure("a", 0.0, 4.0)]), props, json!([{"take": "key"}]))));
    assert_eq!(codes_and_pointers(&found), [("cannot-act", Some("/script/0"))]);
    assert!(first_of(&found).message().contains("0.84 m up and 2."), "{found}");
}

#[test]
fn what_is_on_a_tray_goes_with_it_and_a_flat_thing_can_be_taken() {
    let tray = json!({"name": "tray", "on": "table", "model": {"parts": [{"plane": 0.3}]}});
    let props = vec![
        block("table", [0.6, 0.8, 0.6], 0.0, 0.0),
        block("shelf", [0.6, 0.9, 0.6], 3.0, 0.0),
        tray,
        key(json!({"on": "tray"})),
    ];
    let script = json!([{"take": "tray"}, {"put": "tray", "on": "shelf"}, {"take": "key"}]);
    let scene = film(json!([figure("a", 0.0, 2.0)]), props, script);
    assert!(longest_step(&scene, |t| prop(&scene, t, "key").into()) < 0.1);
    assert!(
        joint(&scene, scene.duration(), 0, "hand_r").distance(prop(&scene, scene.duration(), "key").into())
            < 0.2
    );
}

#[test]
fn an_offset_counts_from_a_prop_that_is_handled() {
    let script = json!([{"go": "key + [0, 0, -2]"}, {"take": "key"}]);
    let scene = film(json!([figure("a", 2.0, 0.0)]), vec![key(json!({"position": [0, 0.04, 0]}))], script);
    assert_near(first_actor(&scene, beats(&scene)[0][1]).position(), [0.0, 0.0, -2.0]);
}

#[test]
fn an_actor_that_grows_or_appears_at_a_named_time_walks_and_is_walked_round() {
    let growing = with_fields(figure("a", -2.0, 0.0), json!({"path": [{"scale": 0}, {"t": 1, "scale": 1}]}));
    let appearing =
        with_fields(figure("b", 0.0, 0.0), json!({"path": [{"t": "pause.end", "visible": true}]}));
    let scene = film(
        json!([growing, appearing]),
        Vec::new(),
        json!([{"wait": 1, "name": "pause"}, {"who": "a", "go": [2, 0, 0]}]),
    );
    let [start, end] = beats(&scene)[1];
    assert!(end < 7.0 && pelvis(&scene, start.midpoint(end), 0).z.abs() > 0.4);
}

#[test]
fn a_seated_actor_keeps_its_shoulders_over_the_table() {
    let actor = with_fields(figure("a", 0.0, 0.0), json!({"sit": "chair"}));
    let props = vec![
        chair("chair", 0.3, 0.0),
        block("table", [1.0, 0.75, 0.7], 0.0, 0.95),
        key(json!({"on": "table"})),
    ];
    let scene = film(json!([actor]), props, json!([{"take": "key"}]));
    let lowest = (0..scene.frame_count()).map(|frame| joint(&scene, f64::from(frame) / 30.0, 0, "head").y);
    assert!(lowest.fold(f64::INFINITY, f64::min) > 0.85);
}
