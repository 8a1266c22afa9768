//! Shots by intent, automatic cutting, and the faults of cutting.

use glam::{DVec2, DVec3};
use proptest::prelude::*;
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::{
    bone, codes_and_pointers, diagnostics_of, load, pixel, seeded, try_load, vertices, with_fields,
};

const LANDSCAPE: [u32; 2] = [96, 54];
const PORTRAIT: [u32; 2] = [54, 96];
const CAMERA_FAULTS: [&str; 6] =
    ["face-hidden", "crosses-line", "jump-cut", "camera-inside", "blank-frame", "never-seen"];

fn figure(name: &str, x: f64, z: f64, turn: f64) -> Value {
    json!({"name": name, "model": "builtin:humanoid", "position": [x, 0, z], "rotation": [0, turn, 0]})
}

fn face_to_face() -> Value {
    json!([figure("a", -0.9, 0.0, 90.0), figure("b", 0.9, 0.0, -90.0)])
}

fn block(size: [f64; 3], x: f64, z: f64) -> Value {
    json!({"position": [x, size[1] / 2.0, z], "model": {"parts": [{"box": size}]}})
}

/// A floor, and four walls that are this far from the origin.
fn room(x: f64, z: f64) -> Vec<Value> {
    let mut props = vec![json!({"model": {"parts": [{"plane": 30}]}})];
    for side in [-1.0, 1.0] {
        props.push(block([0.2, 3.0, 2.0 * z], side * (x + 0.1), 0.0));
        props.push(block([2.0 * x, 3.0, 0.2], 0.0, side * (z + 0.1)));
    }
    props
}

/// Four seconds of one figure at the origin, with any fields replaced.
fn keyed(keys: Value, fields: Value) -> Value {
    let camera = json!({"size": LANDSCAPE, "keys": keys});
    with_fields(json!({"duration": 4, "actors": [figure("a", 0.0, 0.0, 0.0)], "camera": camera}), fields)
}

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

fn camera(scene: &Scene, t: f64) -> DVec3 {
    scene.pose(t).camera_position().into()
}

/// From -1 to 1 across the picture, rightward and upward.
fn on_screen(scene: &Scene, t: f64, point: impl Into<DVec3>) -> DVec2 {
    let pose = scene.pose(t);
    let forward = (DVec3::from(pose.camera_look()) - camera(scene, t)).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let ray = point.into() - camera(scene, t);
    let half = ray.dot(forward).max(1e-9) * libm::tan(pose.camera_fov().to_radians() / 2.0);
    let (width, height) = scene.size();
    DVec2::new(ray.dot(right) * f64::from(height) / f64::from(width), ray.dot(right.cross(forward))) / half
}

fn joint(scene: &Scene, t: f64, actor: usize, bone: &str) -> DVec2 {
    let bones = scene.pose(t).actors().nth(actor).unwrap().bones();
    on_screen(scene, t, bones.into_iter().find(|&(name, _)| name == bone).unwrap().1)
}

fn shows(scene: &Scene, t: f64, actor: usize, bone: &str) -> bool {
    joint(scene, t, actor, bone).abs().max_element() < 1.0
}

fn camera_faults(scene: &Scene) -> Vec<String> {
    let review = scene.review();
    let codes = review.diagnostics().iter().map(|found| found.code());
    codes.filter(|code| CAMERA_FAULTS.contains(code)).map(str::to_owned).collect()
}

fn cuts(scene: &Scene) -> Vec<f64> {
    scene.review().shots().iter().skip(1).map(|shot| shot.span().start).collect()
}

#[test]
fn each_size_reaches_from_over_the_head_to_its_part_of_the_body() {
    let sizes =
        [("close", "head", "spine"), ("medium-close", "chest", "thigh_l"), ("medium", "spine", "shin_l")];
    for (size, inside, outside) in sizes {
        for shape in [LANDSCAPE, PORTRAIT] {
            let camera = json!({"size": shape, "keys": [{"frame": "a", "shot": size}]});
            let scene = load(&json!({"actors": [figure("a", 3.0, -2.0, 140.0)], "camera": camera}));
            let crown = vertices(&scene, 0.0)
                .into_iter()
                .map(|vertex| on_screen(&scene, 0.0, vertex).y)
                .fold(-1.0, f64::max);
            assert!((0.5..0.95).contains(&crown), "{size}: {crown}");
            assert!(shows(&scene, 0.0, 0, inside), "{size}");
            assert!(joint(&scene, 0.0, 0, "head").y > -0.6, "{size}: the subtitles cover the chin");
            assert!(shape == PORTRAIT || !shows(&scene, 0.0, 0, outside), "{size}");
        }
    }
}

#[test]
fn a_full_shot_holds_all_of_a_figure_and_a_wide_one_makes_it_a_third_of_the_height() {
    for (size, wanted) in [("full", 0.75..0.9), ("wide", 0.28..0.38)] {
        let scene = load(&keyed(json!([{"frame": "a", "shot": size}]), json!({})));
        let heights =
            Vec::from_iter(vertices(&scene, 0.0).into_iter().map(|vertex| on_screen(&scene, 0.0, vertex).y));
        let [bottom, top] = [f64::min, f64::max].map(|pick| heights.iter().copied().reduce(pick).unwrap());
        assert!(
            bottom > -1.0 && top < 1.0 && wanted.contains(&((top - bottom) / 2.0)),
            "{size}: {bottom} to {top}"
        );
    }
}

#[test]
fn an_angle_is_from_the_subjects_front_and_leaves_room_on_the_side_that_it_faces() {
    let turned = json!({"actors": [figure("a", 0.0, 0.0, 90.0)]});
    let scene = load(&keyed(json!([{"frame": "a", "angle": "side"}]), turned));
    let back = (camera(&scene, 0.0) - DVec3::from(scene.pose(0.0).camera_look())).normalize();
    assert!(back.abs_diff_eq(DVec3::NEG_Z, 1e-3), "{back}");
    // Seen from its left, it faces to the left.
    assert!(joint(&scene, 0.0, 0, "head").x > 0.15);
}

#[test]
fn a_shot_over_a_shoulder_has_that_head_at_one_side_and_the_subject_at_the_other() {
    let scene = load(&keyed(json!([{"frame": "a", "over": "b"}]), json!({"actors": face_to_face()})));
    let [subject, over] = [0, 1].map(|actor| joint(&scene, 0.0, actor, "head").x);
    assert!(camera(&scene, 0.0).x > 1.2 && subject * over < 0.0, "{subject} and {over}");
    assert!(subject.abs() < 0.5 && (0.5..1.0).contains(&over.abs()), "{subject} and {over}");
}

#[test]
fn the_camera_goes_round_a_pillar_and_stays_in_a_small_room() {
    let keys = json!([{"frame": "a", "shot": "full", "angle": "front"}]);
    let scene = load(&keyed(keys.clone(), json!({"props": [block([0.6, 3.0, 0.3], 0.0, 0.9)]})));
    let position = camera(&scene, 0.0);
    assert!((0.4..1.2).contains(&(position.x / position.z).abs()), "{position}");

    let scene = load(&keyed(keys, json!({"props": room(1.6, 1.6)})));
    assert!(camera(&scene, 0.0).with_y(0.0).abs().max_element() < 1.5, "{}", camera(&scene, 0.0));
    assert!(
        scene.pose(0.0).camera_fov() > 60.0
            && shows(&scene, 0.0, 0, "foot_l")
            && shows(&scene, 0.0, 0, "head")
    );
}

#[test]
fn the_camera_holds_for_an_idler_and_follows_a_walker_smoothly() {
    let idler = with_fields(figure("a", 0.0, 0.0, 0.0), json!({"animation": "idle"}));
    let scene = load(&keyed(json!([{"frame": "a"}]), json!({"actors": [idler]})));
    assert_eq!(camera(&scene, 0.3), camera(&scene, 3.1));

    let path = json!([{"pos": [-6, 0, 0], "rotY": 90, "ease": "linear"}, {"t": 8, "pos": [6, 0, 0]}]);
    let walker = json!({"name": "a", "model": "builtin:humanoid", "animation": "walk", "path": path});
    let scene =
        load(&keyed(json!([{"frame": "a", "angle": "side"}]), json!({"duration": 8, "actors": [walker]})));
    let heads = Vec::from_iter((0..80).map(|step| joint(&scene, f64::from(step) / 10.0, 0, "head")));
    assert!(heads.iter().all(|head| head.abs().max_element() < 0.8), "{heads:?}");
    assert!(heads.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.15), "{heads:?}");
}

#[test]
fn a_push_ends_at_its_size_a_pull_starts_there_and_an_orbit_goes_round() {
    let ends = |movement: &str| {
        let scene = load(&keyed(json!([{"frame": "a", "angle": "front", "move": movement}]), json!({})));
        [0.0, 4.0].map(|t| camera(&scene, t))
    };
    let [still, push, pull, orbit] = ["still", "push", "pull", "orbit"].map(ends);
    assert_eq!([still[1], push[1], pull[0]], [still[0]; 3]);
    assert!(push[0].z > 1.2 * still[0].z && pull[1].z > 1.2 * still[0].z);
    assert!(orbit[0].x < -0.5 && orbit[1].x > 0.5, "{orbit:?}");
}

#[test]
fn the_camera_moves_to_a_key_without_cut_and_holds_until_one_with_it() {
    let distances = |cut: bool| {
        let keys = json!([{"frame": "a", "shot": "full"}, {"t": 2, "shot": "close", "cut": cut}]);
        let scene = load(&keyed(keys, json!({})));
        assert_eq!(cuts(&scene), if cut { vec![2.0] } else { vec![] });
        [0.0, 1.0, 2.0].map(|t| camera(&scene, t).with_y(0.0).length())
    };
    let [moved, cut] = [false, true].map(distances);
    assert!(moved[0] > moved[1] + 0.5 && moved[1] > moved[2] + 0.5, "{moved:?}");
    assert!(cut[0] == cut[1] && cut[2] < cut[1] / 2.0, "{cut:?}");
}

#[test]
fn with_pos_the_camera_stays_there_and_zooms_to_the_size() {
    let scene = load(&keyed(json!([{"frame": "a", "shot": "close", "pos": [2, 1.5, 9]}]), json!({})));
    assert_eq!(camera(&scene, 1.0), DVec3::new(2.0, 1.5, 9.0));
    assert!(shows(&scene, 1.0, 0, "head") && !shows(&scene, 1.0, 0, "spine"));
}

#[test]
fn the_camera_comes_closer_in_a_fog() {
    let world = json!({"world": {"fog": ["#808080", 1, 6]}});
    let scene = load(&keyed(json!([{"frame": "a", "shot": "wide"}]), world));
    assert!(camera(&scene, 0.0).with_y(0.0).length() < 4.0 && shows(&scene, 0.0, 0, "foot_l"));
}

#[test]
fn a_subject_that_jumps_is_cut_to() {
    let path = json!([{"pos": [0, 0, 0], "ease": "step"}, {"t": 2, "pos": [40, 0, 0]}]);
    let actors = json!({"actors": [{"name": "a", "model": "builtin:humanoid", "path": path}]});
    let scene = load(&keyed(json!([{"frame": "a"}]), actors));
    assert!([1.9, 2.0].iter().all(|&t| shows(&scene, t, 0, "head") && !shows(&scene, t, 0, "shin_l")));
}

#[test]
fn a_shot_without_frame_holds_a_whole_crowd() {
    let crowd = (0..100).map(|i| figure(&format!("a{i}"), f64::from(i % 10), f64::from(i / 10), 0.0));
    let scene =
        load(&keyed(json!([{"shot": "full"}]), json!({"duration": 1, "actors": Vec::from_iter(crowd)})));
    assert!((0..100).all(|actor| shows(&scene, 0.0, actor, "head") && shows(&scene, 0.0, actor, "foot_l")));
}

#[test]
fn an_orthographic_camera_follows_and_keeps_the_head_in_view() {
    let path = json!([{"pos": [0, 0, 0]}, {"t": 4, "pos": [4, 0, 0]}]);
    let camera = json!({"ortho": 1, "keys": [{"frame": "a", "angle": "front"}]});
    let scene = load(
        &json!({"actors": [{"name": "a", "model": "builtin:humanoid", "path": path}], "camera": camera}),
    );
    for t in [0.0, 2.0, 4.0] {
        let offset = DVec3::from(bone(&scene, t, "head")) - DVec3::from(scene.pose(t).camera_look());
        assert!(offset.x.abs() < 0.3 && (0.0..0.25).contains(&offset.y), "at {t}: {offset}");
    }
}

#[test]
fn a_prop_and_a_bone_are_shown_whole() {
    let props = json!({"props": [with_fields(block([0.2; 3], 3.0, 0.0), json!({"name": "box"}))]});
    let scene = load(&keyed(json!([{"frame": "box"}, {"t": 2, "cut": true, "frame": "a/hand_r"}]), props));
    let [bottom, top] = [0.0, 0.2].map(|y| on_screen(&scene, 0.0, [3.0, y, 0.0]));
    assert!(bottom.y > -0.6 && top.y < 0.9 && top.y - bottom.y > 0.6, "{bottom} to {top}");
    assert!(shows(&scene, 3.0, 0, "hand_r") && !shows(&scene, 3.0, 0, "head"));
}

#[test]
fn mistakes_in_a_shot_are_reported_at_their_fields() {
    let cases = [
        (json!({"frame": "c"}), "unknown-look", "/camera/keys/0/frame"),
        (json!({"frame": "a", "over": "a"}), "bad-value", "/camera/keys/0/over"),
        (json!({"frame": "a", "look": "a"}), "overridden", "/camera/keys/0/look"),
        (json!({"frame": "a", "pos": [0, 1, 3], "angle": "low"}), "overridden", "/camera/keys/0/angle"),
    ];
    for (key, code, pointer) in cases {
        let found = diagnostics_of(try_load(&keyed(json!([key]), json!({}))));
        assert_eq!(codes_and_pointers(&found), [(code, Some(pointer))]);
    }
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
fn a_bystander_is_in_the_picture_or_out_of_it() {
    for step in 0..8 {
        let x = 1.4 + 0.15 * f64::from(step);
        let crowd = [("a", 0.0), ("b", -x), ("c", x)].map(|(name, x)| figure(name, x, 0.0, 0.0));
        let keys = json!([{"frame": "a", "shot": "full"}]);
        let scene = load(&keyed(keys, json!({"duration": 1, "actors": crowd})));
        for actor in [1, 2] {
            assert_eq!(shows(&scene, 0.5, actor, "arm_l"), shows(&scene, 0.5, actor, "arm_r"), "{step}");
        }
    }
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

#[test]
fn a_covered_face_is_reported_unless_the_shot_is_of_something_else() {
    let faults = |look: Value, height: f64| {
        let sign = json!({"model": {"parts": [{"box": [0.5, 0.5, 0.05], "at": [0, height, 0.6]}]}});
        let keys = json!([{"pos": [0, 1.6, 3], "look": look}]);
        camera_faults(&load(&keyed(keys, json!({"duration": 2, "props": [sign]}))))
    };
    assert_eq!(faults(json!("a/head"), 1.6), ["face-hidden"]);
    assert_eq!(faults(json!([0, 1.5, 0]), 1.6), ["face-hidden"]);
    assert_eq!(faults(json!("a/head"), 1.2), [""; 0]);
    assert_eq!(faults(json!([0, 1.6, 2]), 1.6), [""; 0]);
}

#[test]
fn a_cut_jumps_unless_it_changes_the_angle_or_the_size() {
    let faults = |pos: [f64; 3]| {
        let keys = json!([{"pos": [0, 1.6, 3], "look": "a/head"}, {"t": 0.5, "cut": true, "pos": pos}]);
        camera_faults(&load(&keyed(keys, json!({"duration": 1}))))
    };
    assert_eq!(faults([0.5, 1.6, 2.8]), ["jump-cut"]);
    for pos in [[1.6, 1.6, 2.5], [0.0, 1.6, 2.0], [0.0, 1.6, 3.0]] {
        assert_eq!(faults(pos), [""; 0], "{pos:?}");
    }
}

#[test]
fn a_cut_crosses_the_line_only_between_people_who_face_each_other() {
    let faults = |actors: Value, z: f64| {
        let keys = json!([
            {"pos": [2, 1.6, 1], "look": "a/head"},
            {"t": 0.5, "cut": true, "pos": [-2, 1.6, z], "look": "b/head"},
        ]);
        camera_faults(&load(&keyed(keys, json!({"duration": 1, "actors": actors}))))
    };
    assert_eq!(faults(face_to_face(), -1.0), ["crosses-line"]);
    assert_eq!(faults(face_to_face(), 1.0), [""; 0]);
    assert_eq!(faults(json!([figure("a", -0.9, 0.0, 0.0), figure("b", 0.9, 0.0, 0.0)]), -1.0), [""; 0]);
}
