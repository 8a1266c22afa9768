//! Where `"skeleton": "auto"` puts the joints. Errors are shares of the figure's height, as a mean over its joints.

mod figures;

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DVec3, dvec3};
use rigreel::Scene;
use serde_json::{Map, Value, json};

use crate::support::*;
use figures::{Arms, Build, Dice, Extra, Figure};

const POSES: [Arms; 4] = [Arms::Level, Arms::Sloping, Arms::Hanging, Arms::Touching];
/// What no figure's error may pass.
const ALLOWED: f64 = 0.03;

fn scene_of(model: Value, joints: Value) -> Value {
    json!({"actors": [{"model": model, "skeleton": {"auto": true, "joints": joints}}]})
}

fn rigged(figure: &Figure) -> Scene {
    load(&scene_of(figure.model(), json!({})))
}

fn joint(scene: &Scene, name: &str) -> DVec3 {
    bone(scene, 0.0, name).into()
}

fn error(scene: &Scene, figure: &Figure) -> f64 {
    let misses = figure.joints.iter().map(|(name, wanted)| joint(scene, name).distance(*wanted));
    misses.sum::<f64>() / figure.joints.len() as f64
}

#[track_caller]
fn assert_fits(figure: &Figure, what: impl std::fmt::Debug) -> f64 {
    let scene =
        try_load(&scene_of(figure.model(), json!({}))).unwrap_or_else(|cause| panic!("{cause}: {what:?}"));
    let error = error(&scene, figure);
    assert!(error < ALLOWED, "{error:.3} for {what:?}");
    error
}

fn refusal(model: Value) -> String {
    let found = diagnostics_of(try_load(&scene_of(model, json!({}))));
    assert_eq!(codes(&found), ["cannot-rig"]);
    first_of(&found).message().split_once("rigged: ").unwrap().1.to_owned()
}

/// Boxes, each a centre and a size. Those off the middle are mirrored.
fn boxes(boxes: &[([f64; 3], [f64; 3])]) -> Value {
    let both =
        boxes.iter().flat_map(|&([x, y, z], size)| [x, -x].map(|x| json!({"box": size, "at": [x, y, z]})));
    let mut parts = Vec::from_iter(both);
    parts.dedup();
    json!({"parts": parts})
}

#[test]
fn figures_of_any_build_are_fitted_in_each_pose() {
    let mut dice = Dice::new();
    let builds = POSES.repeat(5).into_iter().map(|arms| Build::random(&mut dice, arms));
    let errors = Vec::from_iter(builds.map(|build| assert_fits(&build.figure(), &build)));
    assert!(errors.iter().sum::<f64>() / (errors.len() as f64) < ALLOWED / 2.0, "{errors:?}");
}

#[test]
fn what_a_figure_wears_does_not_mislead() {
    let mut dice = Dice::new();
    for extra in [
        Extra::Skirt,
        Extra::Hair,
        Extra::Hat,
        Extra::Tail,
        Extra::Backpack,
        Extra::Cape,
        Extra::Wings,
        Extra::Stand,
    ] {
        for arms in [Arms::Level, Arms::Hanging] {
            let build = Build::random(&mut dice, arms);
            let mut figure = build.figure();
            build.add(&mut figure, extra);
            if matches!((extra, arms), (Extra::Wings, Arms::Hanging)) {
                // Wings hide the top of the shoulders, which are then placed badly, but they are not taken for the arms.
                assert!(joint(&rigged(&figure), "hand_l").y < figure.joints[0].1.y - 0.2);
            } else {
                assert_fits(&figure, (extra, &build));
            }
        }
    }
}

#[test]
fn units_place_and_facing_do_not_matter() {
    let mut dice = Dice::new();
    for (quarters, arms) in [1.0, 2.0, 3.0, 2.0].into_iter().zip(POSES) {
        let figure = Build::random(&mut dice, arms).figure();
        let scale = libm::exp10(dice.within(-2.0..3.0));
        let offset = dvec3(dice.within(-9.0..9.0), dice.within(-9.0..9.0), dice.within(-9.0..9.0));
        let placed = DAffine3::from_scale(DVec3::splat(scale)) * DAffine3::from_translation(offset);
        let turned =
            rigged(&figure.clone().transformed(DAffine3::from_rotation_y(quarters * FRAC_PI_2) * placed));
        // Rigging turns it back to face +Z.
        let plain = rigged(&figure);
        for (name, at) in first_actor(&plain, 0.0).bones() {
            let miss = joint(&turned, name).distance(placed.transform_point3(at.into())) / scale;
            assert!(miss < 0.015, "{name} moves by {miss:.3} with {arms:?} arms");
        }
    }
}

#[test]
fn holes_reversed_faces_and_strays_do_not_matter() {
    let mut dice = Dice::new();
    for arms in POSES {
        let build = Build::random(&mut dice, arms);
        let mut figure = build.figure();
        // The caps of the round tubes go, and some of their sides.
        figure.faces.retain(|face| build.is_boxy || face.len() == 4 && dice.within(0.0..1.0) > 0.03);
        for face in figure.faces.iter_mut().step_by(3) {
            face.reverse();
        }
        for stray in [dvec3(4.0, 0.5, 0.0), dvec3(0.0, -3.0, 0.0), dvec3(0.0, 1.5, 0.2)] {
            figure.tube((stray, 0.03), (stray + DVec3::Y * 0.1, 0.03), 1.0);
        }
        assert_fits(&figure, &build);
    }
}

#[test]
fn something_held_in_one_hand_does_not_lengthen_the_arms() {
    let build = Build::random(&mut Dice::new(), Arms::Level);
    let mut figure = build.figure();
    let wrist = figure.joints.iter().find(|joint| joint.0 == "hand_r").unwrap().1;
    figure.tube((wrist, 0.012), (wrist - DVec3::X * 0.5, 0.012), 1.0);
    assert_fits(&figure, &build);
}

#[test]
fn a_figure_of_blocks_with_no_gap_or_groove_is_fitted() {
    let scene = load(&scene_of(
        boxes(&[
            ([0.0, 28.0, 0.0], [8.0, 8.0, 8.0]),
            ([0.0, 18.0, 0.0], [8.0, 12.0, 4.0]),
            ([6.0, 18.0, 0.0], [4.0, 12.0, 4.0]),
            ([2.0, 6.0, 0.0], [4.0, 12.0, 4.0]),
        ]),
        json!({}),
    ));
    for (name, x, y) in
        [("head", 0.0, 24.5), ("arm_l", 6.0, 22.0), ("hand_r", -6.0, 14.5), ("foot_l", 2.0, 1.5)]
    {
        assert!(joint(&scene, name).distance(dvec3(x, y, 0.0)) < 1.6, "{name} is at {}", joint(&scene, name));
    }
}

#[test]
fn a_belly_does_not_turn_a_figure_without_toes_round() {
    let figure = boxes(&[
        ([0.0, 10.0, 0.0], [6.0, 8.0, 4.0]),
        ([0.0, 4.0, 0.5], [8.0, 4.0, 5.0]),
        ([1.5, 1.0, 0.5], [1.0, 2.0, 1.0]),
    ]);
    assert_eq!(load(&scene_of(figure, json!({}))).diagnostics().to_string(), "");
}

#[test]
fn the_built_in_figure_gets_its_own_joints_back() {
    let own = load(&json!({"actors": [{"model": "builtin:humanoid"}]}));
    let fitted = load(&scene_of("builtin:humanoid".into(), json!({})));
    for (name, wanted) in first_actor(&own, 0.0).bones() {
        let miss = joint(&fitted, name).distance(wanted.into()) / 1.8;
        assert!(miss < ALLOWED, "{name} is off by {miss:.3}");
    }
}

#[test]
fn a_missing_part_is_named() {
    let build = Build::random(&mut Dice::new(), Arms::Sloping);
    let with = |parts: [fn(&Build, &mut Figure); 2]| {
        let mut figure = build.trunk();
        for add in parts {
            add(&build, &mut figure);
        }
        refusal(figure.model())
    };
    assert_eq!(with([Build::add_arms, Build::add_legs]), "no head was found");
    let armless = [
        ([0.0, 1.66, 0.0], [0.2, 0.28, 0.2]),
        ([0.0, 1.2, 0.0], [0.36, 0.64, 0.2]),
        ([0.11, 0.45, 0.0], [0.14, 0.9, 0.14]),
    ];
    assert_eq!(refusal(boxes(&armless)), "no arms were found");
    let on_a_post =
        [armless[0], armless[1], ([0.5, 1.45, 0.0], [0.7, 0.1, 0.1]), ([0.0, 0.5, 0.0], [0.08, 1.0, 0.08])];
    assert_eq!(refusal(boxes(&on_a_post)), "no pair of legs was found");
}

#[test]
fn what_is_not_a_standing_humanoid_is_refused() {
    let legs = |x: f64, z: f64| [z, -z].map(|z| ([x, 0.22, z], [0.05, 0.44, 0.05]));
    let table = [&legs(0.4, 0.3)[..], &[([0.0, 0.46, 0.0], [0.9, 0.04, 0.7])]].concat();
    let chair = [
        &legs(0.2, 0.2)[..],
        &[([0.0, 0.46, 0.0], [0.45, 0.04, 0.45]), ([0.0, 0.7, -0.2], [0.45, 0.5, 0.04])],
    ];
    let dog = [
        &legs(0.08, 0.3)[..],
        &[([0.0, 0.5, 0.0], [0.24, 0.25, 0.8]), ([0.0, 0.7, 0.45], [0.15, 0.2, 0.25])],
    ];
    let arch = [([0.4, 0.8, 0.0], [0.2, 1.6, 0.2]), ([0.0, 1.7, 0.0], [1.0, 0.2, 0.2])];
    let bottle = [([0.0, 0.35, 0.0], [0.3, 0.7, 0.3]), ([0.0, 0.85, 0.0], [0.1, 0.3, 0.1])];
    for model in [&table[..], &chair.concat(), &dog.concat(), &arch, &bottle].map(boxes) {
        assert!(refusal(model).ends_with("found"));
    }
    assert!(refusal(json!({"parts": [{"sphere": 1}]})).ends_with("found"));
    assert_eq!(refusal(json!({"parts": [{"plane": 1}]})), "no upright trunk was found");
    let figure = Build::random(&mut Dice::new(), Arms::Hanging).figure();
    for turn in [DAffine3::from_rotation_x(FRAC_PI_2), DAffine3::from_rotation_z(FRAC_PI_2)] {
        assert!(refusal(figure.clone().transformed(turn).model()).ends_with("found"));
    }
}

#[test]
fn a_fixed_head_hand_and_foot_rig_what_cannot_be_rigged_alone() {
    let block = boxes(&[([0.0, 0.5, 0.0], [0.4, 1.0, 0.3])]);
    assert_eq!(refusal(block.clone()), "no head, no arms and no pair of legs were found");
    let joints = json!({"head": [0, 0.8, 0], "hand_l": [0.17, 0.45, 0], "foot_l": [0.08, 0.05, 0]});
    let scene = load(&scene_of(block, joints));
    for chain in [["head", "arm_r", "forearm_r", "hand_r"], ["chest", "thigh_r", "shin_r", "foot_r"]] {
        let places = chain.map(|name| joint(&scene, name));
        assert!(places.is_sorted_by(|a, b| a.y > b.y + 0.03), "{places:?}");
        assert!(places[1..].iter().all(|at| (-0.2..-0.03).contains(&at.x)), "{places:?}");
    }
}

#[test]
fn a_fixed_hand_chooses_between_two_pairs_of_arms() {
    let build = Build::random(&mut Dice::new(), Arms::Hanging);
    let mut figure = build.figure();
    let at = |name: &str| figure.joints.iter().find(|joint| joint.0 == name).unwrap().1;
    let (shoulder, wrist) = (at("arm_l"), at("hand_l"));
    for x in [shoulder.x, -shoulder.x] {
        figure.tube((shoulder.with_x(x), 0.02), (shoulder.with_x(x + 0.38 * x.signum()), 0.02), 1.0);
    }
    assert!(error(&rigged(&figure), &figure) > ALLOWED);
    let guided = load(&scene_of(figure.model(), json!({"hand_l": wrist.to_array()})));
    assert!(error(&guided, &figure) < ALLOWED);
}

#[test]
fn a_fixed_joint_tells_left_from_right_where_the_mesh_does_not() {
    let figure = boxes(&[
        ([0.0, 1.66, 0.0], [0.2, 0.28, 0.2]),
        ([0.0, 1.2, 0.0], [0.36, 0.64, 0.2]),
        ([0.5, 1.45, 0.0], [0.7, 0.1, 0.1]),
        ([0.11, 0.45, 0.0], [0.14, 0.9, 0.14]),
    ]);
    assert_eq!(load(&scene_of(figure.clone(), json!({}))).diagnostics().to_string(), "");
    assert_noted(&load(&scene_of(figure, json!({"hand_l": [-0.7, 1.45, 0]}))), "faced -Z");
}

#[test]
fn joints_that_are_fixed_anywhere_are_kept_and_leave_the_rest_finite() {
    let mut dice = Dice::new();
    for (arms, reach) in POSES.into_iter().zip([0.0, 0.3, 2.0, 1e4]) {
        let figure = Build::random(&mut dice, arms).figure();
        // A point of the Y axis stays where it is if the model is turned.
        let mut anywhere = || json!([0.0, reach * dice.within(-1.0..1.0), 0.0]);
        let joints: Map<_, _> = figure.joints.iter().map(|joint| (joint.0.clone(), anywhere())).collect();
        let scene = load(&scene_of(figure.model(), joints.clone().into()));
        for (name, at) in &joints {
            assert_near(bone(&scene, 0.0, name), [0.0, at[1].as_f64().unwrap(), 0.0]);
        }
        assert!(vertices(&scene, 0.0).as_flattened().iter().all(|value| value.is_finite()));
    }
}
