//! `speed: "auto"`, `plant` and footsteps.

use glam::DVec3;
use rigreel::{Loader, Scene};
use serde_json::{Value, json};

use crate::support::fixtures::walker;
use crate::support::*;

/// Only the thighs and shins move, as in a first attempt at a walk.
fn with_stiff_walk(scene: Value) -> Value {
    let track = |angles: [i32; 5]| {
        Value::from_iter((0..5).map(|key| json!({"t": 0.3 * key as f64, "rot": [angles[key], 0, 0]})))
    };
    let swing = |angle: i32| json!([{"rot": [angle, 0, 0]}, {"t": 0.6, "rot": [-angle, 0, 0]}, {"t": 1.2, "rot": [angle, 0, 0]}]);
    let tracks = json!({"thigh_l": swing(-30), "thigh_r": swing(30), "shin_l": track([3, 6, 12, 55, 3]), "shin_r": track([12, 55, 3, 6, 12])});
    edit(scene, &[("/actors/0/clips/walk", json!({"tracks": tracks}))])
}

fn straight_path() -> Value {
    json!([{"pos": [0, 0, 0], "rotY": "auto"}, {"t": 5, "pos": [0, 0, 6]}])
}

/// A path with a corner, a change of speed and a curve.
fn bent_path() -> Value {
    json!([{"pos": [0, 0, 0], "rotY": "auto"}, {"t": 2, "pos": [0, 0, 2.6], "ease": "spline"}, {"t": 4, "pos": [1.4, 0, 3.2], "ease": "spline"}, {"t": 6, "pos": [2.5, 0, 1]}])
}

/// The furthest that any vertex goes while it stays within 5 mm of the floor, and the lowest that any gets.
fn slide_and_depth(scene: &Scene) -> (f64, f64) {
    let mut landings = vec![None::<DVec3>; vertices(scene, 0.0).len()];
    let mut slide = 0.0_f64;
    let mut depth = 0.0_f64;
    for frame in 0..(60.0 * scene.duration()) as u32 {
        for (landing, vertex) in landings.iter_mut().zip(vertices(scene, f64::from(frame) / 60.0)) {
            let vertex = DVec3::from(vertex);
            if vertex.y < 0.005 {
                slide = slide.max(landing.get_or_insert(vertex).distance(vertex));
            } else {
                *landing = None;
            }
            depth = depth.min(vertex.y);
        }
    }
    (slide, depth)
}

#[test]
fn planted_feet_neither_slide_nor_sink() {
    for (name, scene) in [
        ("straight", walker(straight_path())),
        ("bent", walker(bent_path())),
        ("stiff", with_stiff_walk(walker(straight_path()))),
        ("stiff, bent", with_stiff_walk(walker(bent_path()))),
    ] {
        let (slide, depth) = slide_and_depth(&load(&scene));
        assert!(slide < 0.02, "{name}: {slide} and {depth}");
        assert!(depth > -0.005, "{name}: {slide} and {depth}");
    }
    assert!(
        slide_and_depth(&load(&edit(
            with_stiff_walk(walker(bent_path())),
            &[("/actors/0/plant", json!(false))]
        )))
        .0 > 0.05
    );
}

#[test]
fn a_stiff_walk_stays_upright_from_its_first_frame() {
    let scene = load(&with_stiff_walk(walker(straight_path())));
    let hips: Vec<_> = (0..150).map(|frame| bone(&scene, f64::from(frame) / 30.0, "hips")).collect();
    let [[_, lowest, _], [_, highest, _]] = extent(&hips);
    assert!(highest - lowest < 0.1, "{lowest} to {highest}");
}

#[test]
fn the_measured_stride_is_the_one_that_the_walk_was_made_with() {
    let scene = load(&edit(walker(straight_path()), &[("/actors/0/plant", json!(false))]));
    let foot_from_body = |t: f64| DVec3::from(bone(&scene, t, "foot_l")) - DVec3::Z * 1.2 * t;
    // `gait.py` has 1.32 m in a cycle, which takes 1.1 s on this path.
    assert!(
        foot_from_body(0.2).distance(foot_from_body(1.3)) < 0.03,
        "{} and {}",
        foot_from_body(0.2),
        foot_from_body(1.3)
    );
}

#[test]
fn stopping_and_turning_on_the_spot_moves_no_foot_along_the_floor_or_by_a_jump() {
    let path = json!([{"pos": [0, 0, 0], "rotY": 0}, {"t": 2, "pos": [0, 0, 2.3], "rotY": 0}, {"t": 3, "rotY": 0}, {"t": 5, "rotY": 170}, {"t": 6, "rotY": 170}]);
    for scene in [walker(path.clone()), with_stiff_walk(walker(path))] {
        let scene = load(&edit(
            scene,
            &[(
                "/actors/0/play",
                json!([{"clip": "walk", "speed": "auto"}, {"t": 1.8, "clip": "idle", "fade": 0.4}]),
            )],
        ));
        assert!(slide_and_depth(&scene).0 < 0.02, "{:?}", slide_and_depth(&scene));
        let foot = |step: u32| DVec3::from(bone(&scene, f64::from(step) / 120.0, "foot_l"));
        assert_eq!((0..719).find(|&step| foot(step).distance(foot(step + 1)) > 0.06), None);
        assert!((DVec3::from(bone(&scene, 5.9, "toe_l")) - foot(708)).z < -0.08);
    }
}

#[test]
fn planting_short_legs_does_not_turn_the_trunk() {
    let text = read_text("scenes/duck.json");
    let [planted, free] = [text.clone(), text.replace(r#""plant": true"#, r#""plant": false"#)]
        .map(|text| Loader::new().load_text(&text, "duck.json").unwrap());
    let across = |scene, t| bone(scene, t, "wing_l")[2] - bone(scene, t, "wing_r")[2];
    assert!(
        (0..40)
            .map(|step| f64::from(step) / 10.0)
            .all(|t| (across(&planted, t) - across(&free, t)).abs() < 1e-9)
    );
}

#[test]
fn a_model_that_faces_backwards_is_turned_to_its_travel_by_its_scale() {
    // Its nose is at -Z, so its left is at -X.
    let bones = json!([{"name": "nose", "head": [0, 0, -1]}, {"name": "left", "head": [-1, 0, 0]}]);
    let path = json!([{"pos": [0, 0, 0], "rotY": "auto"}, {"t": 2, "pos": [4, 0, 0]}]);
    let actor = json!({"model": card(), "skeleton": {"bones": bones}, "scale": [-1, 1, -1], "path": path});
    let scene = load(&face_on(actor));
    assert_near(bone(&scene, 1.0, "nose"), [3.0, 0.0, 0.0]);
    assert_near(bone(&scene, 1.0, "left"), [2.0, 0.0, -1.0]);
}
