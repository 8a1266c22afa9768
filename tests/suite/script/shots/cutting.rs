//! How a script is cut into shots, by itself and by its `shot` beats.

use proptest::prelude::*;

use super::*;
use crate::support::{codes_and_pointers, diagnostics_of, load, pixel, seeded, try_load};

/// Four lines, each of two seconds.
fn talk() -> Vec<Value> {
    let line = |i: usize| {
        let [who, to] = [["a", "b"], ["b", "a"]][i % 2];
        json!({"who": who, "to": to, "say": "Well?", "t": 2 * i, "for": 2})
    };
    (0..4).map(line).collect()
}

fn scripted(script: Vec<Value>, fields: Value) -> Scene {
    load(&with_fields(
        json!({"actors": face_to_face(), "camera": {"size": LANDSCAPE}, "script": script}),
        fields,
    ))
}

/// Whether an actor's head is in the picture and its knees are not.
fn is_close_on(scene: &Scene, t: f64, actor: usize) -> bool {
    shows(scene, t, actor, "head") && !shows(scene, t, actor, "shin_l")
}

/// The share of the picture's height from an actor's ankle to its head's joint.
fn height_on_screen(scene: &Scene, t: f64, actor: usize) -> f64 {
    (joint(scene, t, actor, "head").y - joint(scene, t, actor, "foot_l").y) / 2.0
}

fn line(who: &str, to: &str) -> Value {
    json!({"who": who, "to": to, "say": "Well?", "for": 2})
}

#[test]
fn a_talk_opens_wide_and_then_shows_each_speaker_from_one_side() {
    let scene = scripted(talk(), json!({}));
    assert_eq!(cuts(&scene), [2.0, 4.0, 6.0]);
    assert!(shows(&scene, 1.0, 0, "foot_l") && shows(&scene, 1.0, 1, "foot_l"));
    for (t, speaker, front) in [(3.0, 1, -1.0), (5.0, 0, 1.0), (7.0, 1, -1.0)] {
        let position = camera(&scene, t);
        assert!(shows(&scene, t, speaker, "head") && !shows(&scene, t, speaker, "shin_l"), "at {t}");
        assert!(position.z * camera(&scene, 1.0).z > 0.0 && position.x * front > -0.5, "at {t}: {position}");
    }
}

#[test]
fn the_duration_changes_no_automatic_shot() {
    let natural = scripted(talk(), json!({}));
    for duration in [5.0, 9.5, 20.0] {
        let scene = scripted(talk(), json!({"duration": duration}));
        for t in [1.0, 3.0, 4.5, 8.9] {
            assert_eq!(camera(&scene, t), camera(&natural, t), "at {t} of {duration}");
        }
    }
}

#[test]
fn a_shot_beat_holds_for_a_beat_and_then_until_someone_else_speaks() {
    let mut script = talk();
    script.insert(1, json!({"shot": "close", "frame": "a", "t": 2}));
    let scene = scripted(script, json!({}));
    assert_eq!(cuts(&scene), [2.0, 6.0]);
    assert!(
        shows(&scene, 3.0, 0, "head") && !shows(&scene, 3.0, 0, "spine") && shows(&scene, 7.0, 1, "head")
    );
}

#[test]
fn keys_cover_a_script_from_the_first_that_places_the_camera() {
    let keys = json!([{"fade": 1}, {"t": 1}, {"t": 4, "pos": [0, 5, 9], "look": "a"}]);
    let written = json!({"size": LANDSCAPE, "keys": keys});
    let scene = scripted(talk(), json!({"world": {"background": "white"}, "camera": written}));
    assert_eq!(cuts(&scene), [2.0, 4.0]);
    assert_eq!(camera(&scene, 7.0), DVec3::new(0.0, 5.0, 9.0));
    assert_eq!([0.0, 1.0].map(|t| pixel(&scene.draw(t), 0, 0)), [[0; 3], [255; 3]]);
}

#[test]
fn an_actor_in_another_room_is_cut_away_to() {
    let mut actors = face_to_face();
    actors.as_array_mut().unwrap().push(figure("c", 6.0, 0.0, 0.0));
    let script =
        vec![json!({"who": "a", "say": "Well?", "for": 2}), json!({"who": "b", "say": "Well.", "for": 4})];
    assert_eq!(camera_faults(&scripted(script, json!({"actors": actors, "props": room(3.0, 3.0)}))), [""; 0]);
}

#[test]
fn a_shot_beat_with_for_holds_for_that_long() {
    for (seconds, wanted) in [(0.5, vec![0.5, 2.0, 4.0, 6.0]), (6.0, vec![6.0])] {
        let script = [vec![json!({"shot": "close", "frame": "a", "for": seconds})], talk()].concat();
        assert_eq!(cuts(&scripted(script, json!({}))), wanted);
    }
}

#[test]
fn a_shot_beat_ends_before_a_subject_walks_off_unless_it_opens_on_the_walk() {
    let run = |x: f64| json!({"who": "a", "go": [x, 0, 0], "gait": "run"});
    let script = vec![json!({"shot": "full", "frame": ["a", "b"]}), line("a", "b"), run(-9.0)];
    let scene = scripted(script, json!({}));
    assert_eq!(cuts(&scene)[0], 2.0);
    assert!(height_on_screen(&scene, 1.0, 0) > 0.5);

    let script = vec![json!({"shot": "full", "frame": "a"}), run(-4.0), run(-8.0)];
    assert_eq!(cuts(&scripted(script, json!({}))), [0.0; 0]);
}

#[test]
fn a_shot_beat_gives_way_in_a_long_exchange() {
    let mut script = vec![json!({"shot": "full", "frame": ["a", "b"]})];
    script.extend((0..3).flat_map(|_| [line("a", "b"), line("b", "a")]));
    assert_eq!(cuts(&scripted(script, json!({"fps": 5}))), [8.0, 10.0]);
}

#[test]
fn a_shot_that_never_shows_gets_a_note() {
    let script = json!([{"shot": "wide"}, {"shot": "close", "who": "b"}, line("a", "b")]);
    let found = diagnostics_of(try_load(&json!({"actors": face_to_face(), "script": script})));
    assert_eq!(codes_and_pointers(&found), [("overridden", Some("/script/0"))]);
}

#[test]
fn a_long_beat_is_cut_into_few_shots() {
    let scene = scripted(vec![json!({"who": "a", "do": "wave", "for": 100})], json!({"fps": 1}));
    assert!((4..=9).contains(&cuts(&scene).len()), "{:?}", cuts(&scene));
}

#[test]
fn the_camera_stays_behind_when_someone_leaves_for_good() {
    let wall = json!({"props": [block([0.2, 3.0, 3.0], -2.0, -1.0)]});
    for (goal, fields) in [([-3.0, 0.0, -1.5], wall), ([-8.0, 0.0, 0.0], json!({}))] {
        let scene = scripted(vec![line("b", "a"), json!({"who": "a", "go": goal})], fields);
        let end = scene.beats().last().unwrap().0.end;
        assert!(shows(&scene, 2.8, 0, "head") && is_close_on(&scene, end, 1), "{goal:?}");
    }
}

#[test]
fn a_walk_does_not_cut_a_gesture_short() {
    let leaving = json!({"who": "a", "go": [-4, 0, 0]});
    let scene =
        scripted(vec![line("b", "a"), leaving, json!({"who": "b", "do": "wave", "with": true})], json!({}));
    let wave = scene.beats().last().unwrap().0;
    assert!(cuts(&scene).iter().all(|&t| t < wave.start + 0.1 || t > wave.end - 0.1), "{:?}", cuts(&scene));
    assert!(shows(&scene, wave.start.midpoint(wave.end), 1, "hand_r"));
}

#[test]
fn what_is_pointed_at_is_in_the_picture() {
    let script = vec![line("b", "a"), line("a", "b"), json!({"point": "box", "with": true})];
    let props = json!({"props": [with_fields(block([0.3; 3], 0.0, -2.0), json!({"name": "box"}))]});
    let scene = scripted(script, props);
    assert!(
        shows(&scene, 3.0, 0, "head") && on_screen(&scene, 3.0, [0.0, 0.15, -2.0]).abs().max_element() < 1.0
    );
}

#[test]
fn a_line_across_a_room_is_not_shown_from_far_off() {
    let actors = json!([figure("a", -2.4, 0.0, 90.0), figure("b", 2.4, 0.0, -90.0)]);
    let script = vec![json!({"who": "a", "do": "wave", "for": 2}), line("b", "a")];
    let scene = scripted(script, json!({"actors": actors, "camera": {"size": [64, 48]}}));
    assert!(height_on_screen(&scene, 3.0, 1) > 0.4, "{}", height_on_screen(&scene, 3.0, 1));
}

#[test]
fn the_camera_keeps_its_side_when_one_of_two_steps_away() {
    for z in [-1.0, 1.0] {
        let script = vec![line("a", "b"), line("b", "a"), json!({"go": [2.2, 0, z]}), line("b", "a")];
        let scene = scripted(script, json!({}));
        let side = |t: f64| {
            let [a, b] = [0, 1].map(|actor| {
                let bones = scene.pose(t).actors().nth(actor).unwrap().bones();
                DVec3::from(bones.into_iter().next().unwrap().1)
            });
            (b - a).cross(camera(&scene, t) - a).y > 0.0
        };
        assert!(cuts(&scene).iter().all(|&t| side(t + 0.1) == side(t - 0.1)), "{z}");
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn a_talk_in_any_room_has_no_fault_of_the_camera(
        walls in [1.4..4.0_f64, 0.9..3.0_f64],
        pillar in [-1.0..1.0_f64, 0.7..0.9_f64],
        is_portrait: bool,
    ) {
        let mut props = room(walls[0], walls[1]);
        props.push(block([0.3, 3.0, 0.3], pillar[0], pillar[1]));
        let size = if is_portrait { PORTRAIT } else { LANDSCAPE };
        let scene = scripted(talk(), json!({"props": props, "fps": 5, "camera": {"size": size}}));
        prop_assert_eq!(camera_faults(&scene), [""; 0]);
        for t in [1.0, 3.0, 5.0, 7.0] {
            let position = camera(&scene, t).abs();
            prop_assert!(position.x < walls[0] && position.z < walls[1], "at {}: {}", t, position);
        }
    }
}
