//! Where a shot by intent puts the camera.

use super::*;
use crate::support::{bone, codes_and_pointers, diagnostics_of, load, try_load, vertices};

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
