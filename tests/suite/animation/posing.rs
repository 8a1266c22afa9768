//! Positions worked out on paper.

use rigreel::{Scene, Severity};
use serde_json::{Value, json};

use crate::support::*;

const MOTION: &str = "/actors/0/animation";

/// The head of the bone `tip`, in world space.
fn tip(scene: &Value, t: f64) -> [f64; 3] {
    bone(&load(scene), t, "tip")
}

fn with_root_track(keys: Value) -> Value {
    edited("/actors/0/animation/tracks/root", keys)
}

#[test]
fn a_full_turn_written_as_two_keys_spins() {
    let scene = with_root_track(json!([{"t": 0, "rot": [0, 0, 0]}, {"t": 1, "rot": [0, 360, 0]}]));
    assert_near(tip(&scene, 0.25), [0.0, 0.0, -1.0]);
}

#[test]
fn rot_pos_and_scale_are_separate_curves() {
    let keys = json!([{"t": 0, "pos": [0, 0, 0]}, {"t": 1, "rot": [0, 0, 90], "scale": 2}, {"t": 4, "pos": [8, 0, 0]}]);
    assert_near(tip(&with_root_track(keys), 0.5), [1.0, 2.0, 0.0]);
}

#[test]
fn a_motion_is_smooth_and_loops_over_its_last_key_by_default() {
    let scene =
        edited(MOTION, json!({"tracks": {"tip": [{"t": 0, "pos": [0, 0, 0]}, {"t": 4, "pos": [0, 64, 0]}]}}));
    for t in [1.0, 5.0, -3.0] {
        assert_near(tip(&scene, t), [1.0, 10.0, 0.0]);
    }
}

#[test]
fn a_motion_that_does_not_loop_stops_at_its_duration() {
    let scene = edit(
        base(),
        &[(&format!("{MOTION}/loop"), json!(false)), (&format!("{MOTION}/duration"), json!(2.0 / 3.0))],
    );
    assert_near(tip(&scene, 9.0), [0.5, 0.75_f64.sqrt(), 0.0]);
}

#[test]
fn a_motion_of_one_key_holds_that_pose() {
    assert_near(tip(&with_root_track(json!([{"rot": [0, 0, 90]}])), 3.0), [0.0, 1.0, 0.0]);
}

#[test]
fn weights_are_normalised_and_blend_linearly() {
    let scene = edit(
        base(),
        &[
            ("/actors/0/skeleton/weights/0", json!([["root", 6], ["tip", 2]])),
            ("/actors/0/animation/tracks", json!({"tip": [{"t": 0, "pos": [0, 0, 4]}]})),
        ],
    );
    assert_near(vertices(&load(&scene), 0.0)[0], [-1.0, -1.0, 1.0]);
}

#[test]
fn a_vertex_without_usable_weights_is_bound_automatically() {
    let moved = edited("/actors/0/animation/tracks", json!({"tip": [{"t": 0, "pos": [0, 0, 17]}]}));
    // The first vertex is √2 from `root` and √5 from `tip`, and the second is 1 from both.
    let first = 17.0 * 16.0 / (16.0 + 625.0);
    for weights in [json!(null), json!([[], {"nobody": 1}]), json!([{"root": 0}])] {
        let vertices = vertices(&load(&edit(moved.clone(), &[("/actors/0/skeleton/weights", weights)])), 0.0);
        assert_near(vertices[0], [-1.0, -1.0, first]);
        assert_near(vertices[1], [1.0, -1.0, 8.5]);
    }
}

#[test]
fn an_actor_is_scaled_then_turned_then_moved() {
    let placed = [
        ("/actors/0/scale", json!([2, 1, 1])),
        ("/actors/0/rotation", json!([0, 90, 0])),
        ("/actors/0/position", json!([5, 0, 0])),
    ];
    assert_near(tip(&edit(base(), &placed), 0.0), [5.0, 0.0, -2.0]);
}

#[test]
fn a_path_replaces_the_position_and_only_the_y_of_the_rotation() {
    let scene = edit(
        base(),
        &[
            (MOTION, json!(null)),
            ("/actors/0/position", json!([9, 9, 9])),
            ("/actors/0/rotation", json!([90, 45, 0])),
            (
                "/actors/0/path",
                json!([{"t": 0, "pos": [0, 0, 0]}, {"t": 3, "rotY": 90}, {"t": 4, "pos": [4, 0, 0]}]),
            ),
        ],
    );
    assert_near(tip(&scene, 1.0), [1.0, 1.0, 0.0]);
}

#[test]
fn a_nameless_object_takes_its_models_name_or_a_number() {
    let named = edit(card(), &[("/name", json!("tile"))]);
    let scene = load(&json!({"actors": [{"model": named}, {"model": card()}], "props": [{"model": card()}]}));
    let pose = scene.pose(0.0);
    assert_eq!(
        Vec::from_iter(pose.actors().chain(pose.props()).map(|object| object.name())),
        ["tile", "actor2", "prop1"]
    );
}

#[test]
fn the_duration_defaults_to_the_longest_of_camera_paths_and_motions() {
    let open = edited("/duration", json!(null));
    for (pointer, value, wanted) in [
        ("/actors/0/animation/duration", json!(2.5), 2.5),
        ("/camera/keys/0/t", json!(3), 3.0),
        ("/actors/0/path", json!([{"t": 4, "rotY": 1}]), 4.0),
        (MOTION, json!(null), 1.0),
    ] {
        assert_eq!(load(&edit(open.clone(), &[(pointer, value)])).duration(), wanted, "{pointer}");
    }
}

#[test]
fn the_walk_scenes_feet_neither_slide_nor_sink() {
    let scene = Scene::load(repository("scenes/walk.json")).unwrap();
    let time = |frame: u32| f64::from(frame) / 30.0;
    let toe = |frame| bone(&scene, time(frame), "toe_l");
    for frame in 4..19 {
        assert!(toe(frame).iter().zip(toe(4)).all(|(a, b)| (a - b).abs() < 0.01), "frame {frame}");
    }
    assert!((0..33).flat_map(|frame| vertices(&scene, time(frame))).all(|[_, y, _]| y > -0.005));
}

#[test]
fn a_skeleton_of_another_size_or_in_another_place_gets_advice_that_fits_it() {
    let loaded = |factor: f64, x: f64, y: f64| {
        let bone = |name, height: f64| json!({"name": name, "head": [x, factor * height + y, 0]});
        let bones = [bone("hips", -1.0), bone("spine", 0.0), bone("head", 1.0)];
        load(&face_on(json!({"model": card(), "skeleton": {"bones": bones}})))
    };
    for (scene, message, help) in [
        (
            loaded(1.0 / 9.0, 0.0, 0.0),
            "is 0.111 times as long",
            "multiplied by 9 and then moved by [0, 0, 0]",
        ),
        (
            loaded(100.0, 0.0, 100.0),
            "is 100 times as long",
            "multiplied by 0.01 and then moved by [0, -1, 0]",
        ),
        (loaded(1.0, 7.0, 0.0), "lies 6 away", "`tail` moved by [-7, 0, 0]"),
    ] {
        let note = first_of(scene.diagnostics());
        assert_eq!((note.code(), note.severity()), ("skeleton-fit", Severity::Note));
        assert!(
            note.message().contains(message) && note.help().unwrap().ends_with(help),
            "{}",
            scene.diagnostics()
        );
    }
    // Each piece of advice leads to this skeleton.
    assert!(codes(loaded(1.0, 0.0, 0.0).diagnostics()).is_empty());
}
