//! Retargeting from and to characters that were saved in a pose, or whose clavicles or feet rest in one.

use glam::{DQuat, DVec3};
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

/// A bone's name, its parent's, and its head in model space.
type Joint = (String, Option<String>, DVec3);

/// A figure whose arms, from the clavicles on, lie along `arm`, and whose toes are at `foot` from its ankles.
fn joints(arm: DVec3, foot: DVec3) -> Vec<Joint> {
    let trunk = [("hips", 0.9), ("spine", 1.1), ("chest", 1.3), ("neck", 1.5), ("head", 1.6)];
    let arm = [("clavicle", 0.0), ("upperarm", 0.13), ("forearm", 0.43), ("hand", 0.7)]
        .map(|(name, along)| (name, DVec3::new(0.04, 1.45, 0.0) + arm * along));
    let [hip, knee, ankle] = [0.88, 0.48, 0.08].map(|y| DVec3::new(0.1, y, 0.0));
    let leg = [("thigh", hip), ("shin", knee), ("foot", ankle), ("toe", ankle + foot)];
    let mut joints = Vec::new();
    let mut add_chain = |parent: Option<&str>, chain: &[(&str, DVec3)], suffix: &str, sign: f64| {
        let mut parent = parent.map(str::to_owned);
        for &(name, head) in chain {
            let name = format!("{name}{suffix}");
            joints.push((name.clone(), parent.replace(name), head.with_x(sign * head.x)));
        }
    };
    add_chain(None, &trunk.map(|(name, y)| (name, DVec3::Y * y)), "", 1.0);
    for (suffix, sign) in [("_l", 1.0), ("_r", -1.0)] {
        add_chain(Some("chest"), &arm, suffix, sign);
        add_chain(Some("hips"), &leg, suffix, sign);
    }
    joints
}

const FLAT: DVec3 = DVec3::new(0.0, -0.08, 0.15);

/// The figure in a T-pose, with a level triangle bound at each joint. It is saved with these bones turned by these
/// degrees about each axis, and its hips moved by `drop`.
fn saved(turns: &[(&str, [f64; 3])], drop: DVec3) -> Value {
    let joints = joints(DVec3::X, FLAT);
    let (mut bones, mut vertices, mut weights, mut binds) = (Vec::new(), Vec::new(), Vec::new(), json!({}));
    for (name, parent, head) in &joints {
        let origin =
            joints.iter().find(|joint| Some(&joint.0) == parent.as_ref()).map_or(-drop, |joint| joint.2);
        let degrees = turns.iter().find(|turn| turn.0 == name).map_or([0.0; 3], |turn| turn.1);
        let quat = DQuat::from_scaled_axis(degrees.map(f64::to_radians).into()).to_array();
        bones.push(json!({"name": name, "parent": parent, "rest": {"pos": (*head - origin).to_array(), "quat": quat}}));
        for corner in [DVec3::ZERO, DVec3::Z * 0.05, DVec3::X * 0.02] {
            vertices.push((*head + corner).to_array());
            weights.push(json!({name: 1}));
        }
        binds[name] = json!([1, 0, 0, 0, 1, 0, 0, 0, 1, -head.x, -head.y, -head.z]);
    }
    let faces =
        Value::from_iter((0..joints.len()).map(|joint| json!([3 * joint, 3 * joint + 1, 3 * joint + 2])));
    let model = json!({"vertices": vertices, "meshes": [{"faces": faces, "inverseBinds": binds}]});
    json!({"model": model, "skeleton": {"bones": bones, "weights": weights}})
}

/// Looking aside with one foot turned out, and crouching with the hips pitched.
fn posed_characters() -> [Value; 2] {
    let glance = [("head", [0.0, 40.0, 0.0]), ("foot_r", [0.0, -45.0, 0.0])];
    let mut crouch =
        vec![("hips", [30.0, 0.0, 0.0]), ("spine", [20.0, 10.0, 0.0]), ("clavicle_l", [0.0, 0.0, 25.0])];
    for [thigh, shin, foot] in [["thigh_l", "shin_l", "foot_l"], ["thigh_r", "shin_r", "foot_r"]] {
        crouch.extend([(thigh, [-90.0, 0.0, 0.0]), (shin, [120.0, 0.0, 0.0]), (foot, [-60.0, 0.0, 0.0])]);
    }
    // The legs lose half of their 0.8, and the hip joints swing up by the rest.
    let drop = 0.4 + 0.02 * (1.0 - 0.75_f64.sqrt());
    [saved(&glance, DVec3::ZERO), saved(&crouch, DVec3::new(0.0, -drop, -0.1))]
}

#[track_caller]
fn assert_same_skin(got: &Scene, wanted: &Scene) {
    for t in [0.0, 0.3] {
        for (got, wanted) in vertices(got, t).into_iter().zip(vertices(wanted, t)) {
            assert_near(got, wanted);
        }
    }
}

#[test]
fn a_target_plays_as_it_was_bound_however_it_was_saved() {
    let walking =
        |actor: Value| load(&face_on(with_fields(actor, json!({"animation": "builtin:humanoid#walk"}))));
    let unposed = walking(saved(&[], DVec3::ZERO));
    for character in posed_characters() {
        assert_same_skin(&walking(character), &unposed);
    }
}

#[test]
fn height_is_that_of_the_bind_pose_when_a_retargeted_clip_stands_the_actor_up() {
    let sized = |actor: Value, acting: Value| {
        load(&face_on(with_fields(with_fields(actor, acting), json!({"height": 2}))))
    };
    let walk = "builtin:humanoid#walk";
    for acting in [json!({"animation": walk}), json!({"play": [{"clip": walk}]})] {
        let unposed = sized(saved(&[], DVec3::ZERO), acting.clone());
        for character in posed_characters() {
            assert_same_skin(&sized(character, acting.clone()), &unposed);
        }
    }
    // Neither of these takes the figure out of its crouch.
    for acting in [json!({}), json!({"play": [{"clip": walk, "mask": "hand_l"}]})] {
        let [_, crouching] = posed_characters();
        let [min, max] = first_actor(&sized(crouching, acting), 0.0).bounds().unwrap();
        assert!((max[1] - min[1] - 2.0).abs() < 1e-5, "{min:?} to {max:?}");
    }
}

#[test]
fn a_source_plays_as_it_was_bound_however_it_was_saved() {
    let mut tracks = json!({});
    for (name, ..) in joints(DVec3::X, FLAT) {
        tracks[name] = json!([{"quat": [0, 0, 0, 1]}]);
    }
    tracks["hips"] = json!([{"quat": [0, 0, 0, 1], "pos": [0, 0.9, 0]}, {"t": 1, "pos": [0, 1.2, 0.5]}]);
    let leading = |actor: Value| {
        let source = with_fields(actor, json!({"animation": {"space": "local", "tracks": tracks}}));
        let folder = Folder::holding("source.json", source.to_string());
        folder.load(&face_on(json!({"model": "builtin:humanoid", "animation": "source.json"}))).unwrap()
    };
    let unposed = leading(saved(&[], DVec3::ZERO));
    for character in posed_characters() {
        assert_same_skin(&leading(character), &unposed);
    }
}

fn skeleton(joints: Vec<Joint>) -> Value {
    let bone = |(name, parent, head): Joint| json!({"name": name, "parent": parent, "head": head.to_array()});
    json!({"bones": Value::from_iter(joints.into_iter().map(bone))})
}

/// With its names in capitals, so that it is not taken for the same rig as a [`skeleton`].
fn other_skeleton(joints: Vec<Joint>) -> Value {
    let renamed = |(name, parent, head): Joint| (name.to_uppercase(), parent, head);
    skeleton(joints.into_iter().map(renamed).collect())
}

#[test]
fn clavicles_that_rest_raised_or_lowered_leave_the_shoulders_their_width() {
    let t_pose = || skeleton(joints(DVec3::X, FLAT));
    for degrees in [90.0, 50.0, -90.0_f64] {
        let source = skeleton(joints(DQuat::from_rotation_z(degrees.to_radians()) * DVec3::X, FLAT));
        let tracks =
            json!({"clavicle_l": [{"rot": [0, 0, -degrees]}], "clavicle_r": [{"rot": [0, 0, degrees]}]});
        let motion = json!({"skeleton": source, "tracks": tracks});
        let scene = load(&face_on(json!({"model": card(), "skeleton": t_pose(), "animation": motion})));
        assert_near(bone(&scene, 0.0, "upperarm_l"), [0.17, 1.45, 0.0]);
        assert_near(bone(&scene, 0.0, "hand_r"), [-0.74, 1.45, 0.0]);
    }
    let motion = json!({"skeleton": t_pose(), "tracks": {"hips": [{"rot": [0, 0, 0]}]}});
    let target = skeleton(joints(DVec3::Y, FLAT));
    let scene = load(&face_on(json!({"model": card(), "skeleton": target, "animation": motion})));
    let [left, right] = ["upperarm_l", "upperarm_r"].map(|name| DVec3::from(bone(&scene, 0.0, name)));
    assert_near((left - right).into(), [0.34, 0.0, 0.0]);
}

#[test]
fn feet_that_rest_pointing_down_do_not_tip_the_targets_up() {
    let flat = json!([{"rot": [-libm::atan2(0.15, 0.08).to_degrees(), 0, 0]}]);
    for source in [skeleton, other_skeleton].map(|named| named(joints(DVec3::X, DVec3::NEG_Y * 0.17))) {
        let motion = json!({"skeleton": source, "tracks": {"foot_l": flat, "foot_r": flat}});
        let scene = load(&face_on(with_fields(saved(&[], DVec3::ZERO), json!({"animation": motion}))));
        let [ankle, toe] = ["foot_l", "toe_l"].map(|name| DVec3::from(bone(&scene, 0.0, name)));
        assert_near((toe - ankle).into(), FLAT.into());
    }
}

/// Another figure follows `source`, whose hips are held this much higher than they were saved.
fn following(source: Value, rise: f64) -> Scene {
    let clip = json!({"animation": {"tracks": {"hips": [{"pos": [0, rise, 0]}]}}});
    let folder = Folder::holding("source.json", with_fields(source, clip).to_string());
    let target = other_skeleton(joints(DVec3::X, FLAT));
    let skeleton = with_fields(saved(&[], DVec3::ZERO)["skeleton"].take(), target);
    let mut model = saved(&[], DVec3::ZERO)["model"].take();
    model["meshes"][0]["inverseBinds"] = json!({});
    let actor = json!({"model": model, "skeleton": skeleton, "animation": "source.json"});
    folder.load(&face_on(actor)).unwrap()
}

#[test]
fn a_character_that_stands_taller_than_it_was_bound_is_on_its_floor() {
    let on_tiptoe = saved(&[("toe_l", [90.0, 0.0, 0.0]), ("toe_r", [90.0, 0.0, 0.0])], DVec3::Y * 0.05);
    // Each toe is 0.05 long, and points straight down.
    assert_near(bone(&following(on_tiptoe, 0.0), 0.0, "TOE_L"), [0.1, 0.05, 0.15]);
}

#[test]
fn a_character_that_stays_in_the_air_is_not_taken_to_be_on_its_floor() {
    let scene = following(saved(&[], DVec3::ZERO), 0.096);
    // The first 2% of the leg's length is taken for the wobble of a planted foot.
    assert_near(bone(&scene, 0.0, "TOE_L"), [0.1, 0.08, 0.15]);
}
