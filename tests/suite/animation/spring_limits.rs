//! What springs never do: stretch, go into the body or the floor, pop between blocks, or depend on the film's length.

use glam::DVec3;
use proptest::prelude::*;
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::springs::*;
use crate::support::*;

/// The times of a film's first samples.
fn samples(count: u32) -> impl Iterator<Item = f64> {
    (0..count).map(|sample| f64::from(sample) / 30.0)
}

/// The heads of a [`post`]'s chain.
fn chain(scene: &Scene, t: f64) -> Vec<DVec3> {
    first_actor(scene, t).bones()[1..].iter().map(|&(_, head)| head.into()).collect()
}

/// A path that goes to and fro along X without end in sight, and never in step with a swing.
fn shuttle(seconds: u32) -> Value {
    let key = |index: u32| json!({"t": 0.83 * f64::from(index), "pos": [0.2 * f64::from(index % 2), 0, 0]});
    json!({"path": Value::from_iter((0..seconds * 5 / 4).map(key))})
}

#[test]
fn a_cape_stays_behind_a_body_that_stops_dead() {
    for distance in [1.0, 3.0, 6.0, 12.0] {
        let path = json!({"path": [{"pos": [0, 0, 0]}, {"t": 1, "pos": [0, 0, distance]}]});
        let scene = film_of(post(DVec3::new(0.0, 1.5, -0.25), DVec3::NEG_Y * 0.3, 4, json!({}), path));
        for t in samples(90) {
            let body = first_actor(&scene, t).position()[2];
            for head in chain(&scene, t) {
                assert!(head.y > 1.6 || head.z - body < -0.2, "{head} at {t}, after {distance} m");
            }
        }
    }
}

#[test]
fn a_cape_that_is_worn_stays_behind_its_wearer() {
    let scene = Scene::load(repository("tests/scenes/springs.json")).unwrap();
    let mut nearest = f64::INFINITY;
    for t in samples(90).skip(60) {
        let [hero, cape] = [0, 1].map(|actor| scene.pose(t).actors().nth(actor).unwrap().bones());
        let behind = (DVec3::from(hero[0].1) - DVec3::from(cape[2].1)).dot(DVec3::new(-0.6, 0.0, 0.8));
        nearest = nearest.min(behind);
    }
    assert!((0.09..0.16).contains(&nearest), "{nearest}");
}

#[test]
fn a_cape_under_a_body_that_has_fallen_on_its_back_stays_there() {
    let path = json!([{"pos": [0, 0, 0], "rot": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 0], "rot": [-90, 0, 3]}]);
    let scene =
        film_of(post(DVec3::new(0.0, 1.5, -0.25), DVec3::NEG_Y * 0.3, 4, json!({}), json!({"path": path})));
    let settled = between(&scene, 4.0, "b0", "b4");
    assert!(settled.x.abs() < 0.15 && settled.z > 1.0, "{settled}");
    assert_within(between(&scene, 7.0, "b0", "b4"), settled, 0.02);
}

#[test]
fn a_part_that_sticks_out_through_a_cape_does_not_hold_it_forward() {
    let path = json!({"path": [{"pos": [0, 0, 0]}, {"t": 10, "pos": [0, 0, 20]}]});
    let plain = post(DVec3::new(0.0, 1.5, -0.25), DVec3::NEG_Y * 0.3, 4, json!({}), path);
    let spike = json!({"box": [0.05, 0.05, 0.8], "at": [0, 0.9, -0.6], "bone": "body"});
    let [plain, spiked] = [plain.clone(), edit(plain, &[("/model/parts/1", spike)])].map(film_of);
    assert!(between(&plain, 4.0, "b0", "b4").z < -0.4);
    assert_within(between(&spiked, 4.0, "b0", "b4"), between(&plain, 4.0, "b0", "b4"), 1e-3);
}

#[test]
fn a_long_tail_lies_on_the_floor_that_its_actor_stands_on() {
    let limp = json!({"stiffness": 0, "gravity": 1});
    for level in [0.0, 3.0, -5.0] {
        let path = json!({"path": [{"t": 0.5, "pos": [0, level, 0]}, {"t": 2, "pos": [0, level, 3]}]});
        let scene = film_of(post(DVec3::new(0.0, 0.5, -0.3), DVec3::NEG_Z * 0.2, 6, limp.clone(), path));
        for t in samples(90) {
            assert!(chain(&scene, t).iter().all(|head| head.y >= level), "at {t}");
        }
        assert!(bone(&scene, 4.0, "b6")[1] < level + 0.02);
    }
}

#[test]
fn under_an_anchor_a_tail_lies_on_the_slope_behind() {
    let ramp = json!({"vertices": [[-5, 0, 0], [-5, 5, 20], [5, 5, 20], [5, 0, 0]], "faces": [[0, 1, 2, 3]]});
    for (from, to) in [(5, 10), (10, 5)] {
        let path = json!([{"pos": [0, 0, from], "rotY": "auto"}, {"t": 3, "pos": [0, 0, to]}]);
        let limp = json!({"stiffness": 0, "gravity": 1});
        let fields = json!({"anchor": "ground", "path": path});
        let actor = post(DVec3::new(0.0, 0.5, -0.3), DVec3::NEG_Z * 0.2, 6, limp, fields);
        let [_, y, z] = bone(&load(&json!({"actors": [actor], "props": [{"model": ramp}]})), 2.5, "b6");
        assert!((y - z / 4.0).abs() < 0.03, "{y} at {z}");
    }
}

#[test]
fn a_thing_that_does_not_stand_has_its_floor_at_zero() {
    let lowered = json!({"path": [{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, -2.4, 0]}]});
    let tip = bone(&film_of(pendulum(json!({}), lowered)), 4.0, "tip");
    assert!((0.0..0.02).contains(&tip[1]), "{tip:?}");
}

#[test]
fn a_swing_depends_on_neither_the_duration_nor_the_frame_rate_nor_earlier_poses() {
    let film = |duration: f64, fps: u32| {
        load(
            &json!({"duration": duration, "fps": fps, "actors": [pendulum(json!({"drag": 0.02}), shuttle(40))]}),
        )
    };
    let longest = film(7200.0, 30);
    for (duration, fps) in [(1.0, 7), (5.8, 24), (6.0, 60), (12.013, 30)] {
        let scene = film(duration, fps);
        for t in [31.0, 0.0, duration, 5.7, duration - 0.01, duration + 0.04, 5.97, 11.5, -1.0] {
            assert_eq!(rod(&scene, t), rod(&longest, t), "{duration} s, at {t}");
        }
    }
}

#[test]
fn blocks_join_without_a_pop_even_with_no_drag() {
    for drag in [0.0, 0.01, 0.1, 1.0] {
        let scene = film_of(pendulum(json!({"drag": drag}), shuttle(20)));
        let rods: Vec<_> = samples(570).map(|t| rod(&scene, t)).collect();
        let jerks: Vec<_> =
            rods.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).length()).collect();
        let largest = |jerks: &[f64]| jerks.iter().copied().fold(0.0, f64::max);
        // The first 115 samples are of one simulation.
        assert!(largest(&jerks[115..]) < 1.3 * largest(&jerks[..115]), "with a drag of {drag}");
    }
}

#[test]
fn a_late_block_swings_as_the_first_would() {
    let at =
        |start: f64, t: f64| rod(&film_of(pendulum(json!({}), dash(start, start + 1.0, 3.0))), start + t);
    for start in [3.5, 4.2, 5.0, 3598.5] {
        for t in [0.5, 1.3, 1.8, 2.2] {
            assert_within(at(start, t), at(0.5, t), 0.03);
        }
    }
}

fn any_size() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1e-9), 0.0..2.0, 0.0..100.0, Just(1e9)]
}

fn any_key() -> impl Strategy<Value = Value> {
    let place = prop_oneof![-2.0..2.0, -1e4..1e4];
    (0.0..2.0, [place.clone(), place.clone(), place], [-720.0..720.0, -720.0..720.0, -720.0..720.0])
        .prop_map(|(t, pos, rot): (f64, [f64; 3], [f64; 3])| json!({"t": t, "pos": pos, "rot": rot}))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn bones_keep_their_lengths_for_any_settings_and_motion(
        (stiffness, gravity) in (any_size(), any_size()),
        drag in prop_oneof![Just(0.0), 0.0..1.0, Just(1.0)],
        step in [-0.5..0.5, -0.5..0.5, -0.5..0.5],
        path in prop::collection::vec(any_key(), 1..8),
    ) {
        let step = DVec3::from_array(step);
        let settings = json!({"stiffness": stiffness, "gravity": gravity, "drag": drag});
        let scene = film_of(post(DVec3::new(0.0, 1.0, -0.2), step, 5, settings, json!({"path": path})));
        for t in (0..40).map(|index| 0.157 * f64::from(index)) {
            for pair in chain(&scene, t).windows(2) {
                prop_assert!((pair[0].distance(pair[1]) - step.length()).abs() < 1e-6, "{pair:?} at {t}");
            }
        }
    }

    #[test]
    fn a_chain_comes_to_rest_after_any_motion(
        (stiffness, drag) in (0.2..50.0, 0.05..0.5),
        links in 1..20_u32,
        keys in prop::collection::vec((0.0..1.0, -3.0..3.0), 2..6),
    ) {
        let keys: Vec<(f64, f64)> = keys;
        let path = Value::from_iter(keys.iter().map(|&(t, x)| json!({"t": t, "pos": [x, 0, 0]})));
        let settings = json!({"stiffness": stiffness, "drag": drag});
        let step = DVec3::NEG_Y / f64::from(links);
        let scene = film_of(post(DVec3::new(0.0, 1.5, -0.3), step, links, settings, json!({"path": path})));
        let whole = between(&scene, 5.0, "b0", &format!("b{links}"));
        prop_assert!(whole.distance(DVec3::NEG_Y) < 0.02, "{whole}");
    }
}

#[test]
fn springs_come_back_from_a_scale_of_nothing() {
    let path = json!([{"scale": 1}, {"t": 1, "scale": 0}, {"t": 1.5, "scale": 0}, {"t": 2, "scale": [1, 0, 1]}, {"t": 2.5, "scale": 1}]);
    let scene = film_of(pendulum(json!({}), json!({"path": path})));
    assert!(samples(120).all(|t| rod(&scene, t).is_finite()));
    assert_within(rod(&scene, 5.4), DVec3::NEG_Y, 0.01);
}
