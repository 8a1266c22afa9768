//! Posing bones, and where their keys go.

use std::fs;

use glam::DVec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{FIRST, Fixture, assert_near, bone};
use crate::base::error::Result;
use crate::base::ids::BoneId;
use crate::base::math::mirrored;
use crate::edit::Transaction;
use crate::edit::euler::turn_about;
use crate::edit::keys::KeyTimes;
use crate::edit::pose::PoseEdit;

fn figure(fields: Value) -> Fixture {
    let mut actor = json!({"name": "hero", "model": "builtin:humanoid"});
    actor.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    Fixture::of(json!({"actors": [actor]}).to_string())
}

impl Fixture {
    #[track_caller]
    fn pose(
        &mut self,
        name: &str,
        t: f64,
        edit: impl FnOnce(&mut Transaction, &PoseEdit, BoneId) -> Result<()>,
    ) {
        self.edit(|transaction, scene| {
            let bone = bone(scene, name);
            edit(transaction, &PoseEdit::new(scene, FIRST, Some(bone), t), bone)
        });
    }

    #[track_caller]
    fn turn(&mut self, name: &str, t: f64, axis: DVec3, degrees: f64) {
        self.pose(name, t, |transaction, pose, bone| pose.turn(transaction, bone, axis, degrees));
    }

    fn joints(&self, t: f64) -> Vec<DVec3> {
        self.scene().frame(t).bone_heads(FIRST).raw
    }
}

#[test]
fn with_no_motion_one_is_made_in_the_layout_of_the_file() {
    let text = "// A test.\r\n{\"actors\": [\r\n  {\"model\": \"builtin:humanoid\" /* plain */} // the lead\r\n]}\r\n";
    let mut fixture = Fixture::of(text);
    fixture.turn("head", 0.5, DVec3::Y, 30.0);
    fixture.turn("head", 1.0 / 3.0, DVec3::Y, -10.0);
    let motion = r#", "animation": {"loop": false, "tracks": {
    "head": [
      {"t": 0, "rot": [0, 0, 0]},
      {"t": 0.3333, "rot": [0, 12.22, 0]},
      {"t": 0.5, "rot": [0, 30, 0]}
    ]
  }} /* plain */"#;
    assert_eq!(fixture.text(), text.replace(" /* plain */", &motion.replace('\n', "\r\n")));
    assert!(fixture.editor.undo() && fixture.editor.undo());
    assert_eq!(fixture.text(), text);
}

#[test]
fn a_written_key_has_only_its_changed_number_rewritten() {
    let text = r#"{"actors": [{"model": "builtin:humanoid", "animation": {"Tracks": {
        "Head": [{"rot": [0, 0, 0]}, /* nod */ {"t": 0.51, "rot": [1e1, 0.0, 0], "ease": "in"}, {"t": 1, "rot": [0, 0, 0]}]}}}]}"#;
    let mut fixture = Fixture::of(text);
    // The second cycle has the keys of the first.
    fixture.turn("head", 1.5, DVec3::X, 15.0);
    assert_eq!(fixture.text(), text.replace("1e1", "25"));
}

#[test]
fn a_motion_in_a_file_of_its_own_is_edited_there() {
    let mut fixture = figure(json!({"play": [{"t": 1, "clip": "nod.json", "speed": 2}]}));
    let motion = fixture.path.with_file_name("nod.json");
    fs::write(&motion, r#"{"loop": false, "duration": 1, "tracks": {}}"#).unwrap();
    fixture.turn("head", 2.0, DVec3::X, 20.0);
    fixture.editor.save().unwrap();
    let wanted = json!({"loop": false, "duration": 2, "tracks": {"head": [{"t": 0, "rot": [0, 0, 0]}, {"t": 2, "rot": [20, 0, 0]}]}});
    assert_eq!(serde_json::from_slice::<Value>(&fs::read(motion).unwrap()).unwrap(), wanted);
}

#[test]
fn a_built_in_clip_gets_one_additive_layer_which_leaves_the_other_bones_as_they_were() {
    let mut fixture = figure(json!({"animation": "walk"}));
    let foot = fixture.joint("foot_l", 0.4);
    fixture.turn("head", 0.0, DVec3::Y, 30.0);
    fixture.turn("forearm_r", 0.0, DVec3::X, -30.0);
    assert_eq!(fixture.value("/actors/0/animation"), "walk");
    assert_eq!(fixture.value("/actors/0/play").as_array().unwrap().len(), 1);
    assert_eq!(fixture.value("/actors/0/play/0/add"), true);
    assert_near(fixture.joint("foot_l", 0.4), foot);
}

#[test]
fn a_layer_changes_nothing_else_of_a_scripted_actor() {
    let script = json!([{"who": "hero", "go": [2, 0, 2]}, {"who": "hero", "do": "wave"}]);
    let mut fixture = Fixture::of(
        json!({"actors": [{"name": "hero", "model": "builtin:humanoid"}], "script": script}).to_string(),
    );
    let before = [0.0, 1.0, 3.5].map(|t| fixture.joints(t));
    let duration = fixture.scene().duration();
    fixture.turn("hand_l", 1.0, DVec3::X, 30.0);
    assert_eq!(fixture.scene().duration(), duration);
    for (old, new) in before.concat().into_iter().zip([0.0, 1.0, 3.5].map(|t| fixture.joints(t)).concat()) {
        assert_near(new, old);
    }
}

#[test]
fn a_new_bone_leaves_the_other_keyed_poses_as_they_were() {
    let mut fixture = figure(json!({}));
    fixture.turn("arm_l", 0.5, DVec3::Z, 80.0);
    fixture.turn("arm_l", 1.5, DVec3::Z, -20.0);
    let before = [0.0, 0.5, 1.5].map(|t| fixture.joint("hand_l", t));
    fixture.turn("forearm_l", 1.0, DVec3::Z, 60.0);
    assert_eq!([0.0, 0.5, 1.5].map(|t| fixture.joint("hand_l", t)), before);
}

#[test]
fn a_foot_goes_where_it_is_dragged_with_its_knee_forward_and_its_sole_level() {
    for fields in [json!({}), json!({"animation": "walk", "rotation": [0, 70, 0], "height": 1.2})] {
        let mut fixture = figure(fields);
        let forward = fixture.scene().frame(0.0).object_to_world(FIRST).matrix3.z_axis;
        let turn_of_foot = |fixture: &Fixture| {
            let scene = fixture.scene();
            scene.frame(0.2).pose(FIRST).bones[bone(&scene, "foot_l")].matrix3
        };
        let (start, level) = (fixture.joint("foot_l", 0.2), turn_of_foot(&fixture));
        fixture.pose("foot_l", 0.2, |transaction, pose, bone| {
            pose.move_joint(transaction, bone, DVec3::Y * 0.25, false)
        });
        let [hip, knee, ankle] = ["thigh_l", "shin_l", "foot_l"].map(|name| fixture.joint(name, 0.2));
        assert_near(ankle, start + DVec3::Y * 0.25);
        assert!((knee - hip.midpoint(ankle)).dot(forward) > 0.1);
        assert!(turn_of_foot(&fixture).abs_diff_eq(level, 1e-3));
    }
}

#[test]
fn pinned_feet_stay_as_the_hips_sink_and_a_pulled_elbow_swings_its_upper_arm() {
    let mut fixture = figure(json!({}));
    let [hips, foot, shoulder, elbow] =
        ["hips", "foot_r", "arm_l", "forearm_l"].map(|name| fixture.joint(name, 0.0));
    fixture.pose("hips", 0.0, |transaction, pose, bone| {
        pose.pull_joint(transaction, bone, DVec3::Y * -0.2, true)
    });
    assert_near(fixture.joint("hips", 0.0), hips - DVec3::Y * 0.2);
    assert_near(fixture.joint("foot_r", 0.0), foot);

    fixture.editor.undo();
    fixture.pose("forearm_l", 0.0, |transaction, pose, bone| {
        pose.pull_joint(transaction, bone, shoulder + DVec3::X - elbow, false)
    });
    assert_near(fixture.joint("forearm_l", 0.0), shoulder + DVec3::X * shoulder.distance(elbow));

    let refusal = fixture.try_edit(|transaction, scene| {
        PoseEdit::new(scene, FIRST, None, 0.0).pull_joint(
            transaction,
            bone(scene, "thigh_l"),
            DVec3::Z,
            false,
        )
    });
    assert!(refusal.unwrap_err().to_string().contains("is fixed to `hips`"));
}

#[test]
fn a_pose_is_mirrored_pasted_and_reset_even_over_a_clip() {
    for fields in [json!({}), json!({"animation": "run"})] {
        let mut fixture = figure(fields);
        let unposed = fixture.joint("hand_l", 0.3);
        fixture.turn("arm_l", 0.0, DVec3::new(0.6, 0.0, 0.8), 70.0);
        fixture.turn("chest", 0.0, DVec3::Y, 25.0);
        let [left, right] = ["hand_l", "hand_r"].map(|name| fixture.joint(name, 0.0));
        let stored = PoseEdit::new(&fixture.scene(), FIRST, None, 0.0).copy();
        let all: Vec<_> = fixture.scene().objects[FIRST].bones().keys().collect();

        fixture.pose("hips", 0.3, |transaction, pose, _| pose.paste(transaction, &stored.mirrored(), &all));
        assert_near(fixture.joint("hand_r", 0.3), mirrored(left));
        assert_near(fixture.joint("hand_l", 0.3), mirrored(right));
        assert_near(fixture.joint("hand_r", 0.0), right);

        fixture.pose("hips", 0.3, |transaction, pose, _| pose.reset(transaction, &all));
        assert_near(fixture.joint("hand_l", 0.3), unposed);
    }
}

#[test]
fn a_loop_stays_closed_and_a_mirrored_bone_is_keyed_in_its_original() {
    let mut fixture = figure(json!({}));
    fixture.turn("thigh_l", 0.0, DVec3::X, -30.0);
    fixture.turn("thigh_l", 0.5, DVec3::X, 50.0);
    let set_length = |fixture: &mut Fixture, length| {
        fixture.edit(|transaction, scene| {
            let motion = PoseEdit::new(scene, FIRST, None, 0.0).motion.unwrap();
            motion.set_cycle(transaction, true, length, KeyTimes::in_scene(scene))
        });
    };
    set_length(&mut fixture, 1.2);
    set_length(&mut fixture, 1.0);
    fixture.pose("thigh_l", 0.0, |transaction, pose, bone| pose.link_twins(transaction, bone, 0.5));
    fixture.turn("thigh_r", 0.5, DVec3::X, -5.0);
    let keys =
        json!([{"t": 0, "rot": [-35, 0, 0]}, {"t": 0.5, "rot": [20, 0, 0]}, {"t": 1, "rot": [-35, 0, 0]}]);
    let tracks = json!({"thigh_l": keys, "thigh_r": {"mirror": "thigh_l", "phase": 0.5}});
    assert_eq!(fixture.value("/actors/0/animation"), json!({"loop": true, "tracks": tracks, "duration": 1}));

    fixture.turn("head", 0.3, DVec3::Y, 9.0);
    let times =
        |track: Value| Vec::from_iter(track.as_array().unwrap().iter().map(|key| key["t"].as_f64().unwrap()));
    assert_eq!(times(fixture.value("/actors/0/animation/tracks/head")), [0.0, 0.3, 0.5, 1.0]);
}

#[test]
fn a_late_key_over_a_clip_leaves_the_film_before_it_as_it_was() {
    let mut fixture = figure(json!({"animation": "walk"}));
    let before = fixture.joint("hand_l", 7.5);
    fixture.turn("arm_l", 8.0, DVec3::Z, 80.0);
    assert_near(fixture.joint("hand_l", 7.5), before);
}

#[test]
fn a_new_key_has_the_ease_of_the_one_before() {
    let keys = json!([{"t": 0, "rot": [0, 0, 0], "ease": "step"}, {"t": 2, "rot": [0, 0, 0]}]);
    let mut fixture = figure(json!({"animation": {"loop": false, "tracks": {"head": keys}}}));
    for (t, index, ease) in [(1.0, 1, json!("step")), (3.0, 3, json!(null))] {
        fixture.turn("head", t, DVec3::Y, 30.0);
        assert_eq!(fixture.value(&format!("/actors/0/animation/tracks/head/{index}/ease")), ease);
    }
}

#[test]
fn a_lone_pose_stops_looping_when_a_later_key_lengthens_it() {
    let mut fixture = figure(json!({"animation": {"tracks": {"hips": [{"pos": [0, 1, 0]}]}}}));
    let start = fixture.joint("hips", 0.0);
    fixture.pose("hips", 0.5, |transaction, pose, bone| pose.move_joint(transaction, bone, DVec3::X, false));
    assert_near(fixture.joint("hips", 0.5), start + DVec3::X);
}

/// A chain whose bones have axes of their own, as an imported rig's do.
fn twisted_chain(scale: [f64; 3], is_layered: bool) -> Fixture {
    let rest = |pos: [f64; 3], quat: [f64; 4]| json!({"pos": pos, "quat": quat});
    let bones = json!([
        {"name": "a", "rest": rest([0.0, 1.0, 0.0], [0.3, 0.1, -0.5, 0.8])},
        {"name": "b", "parent": "a", "rest": rest([0.5, 0.2, 0.0], [-0.6, 0.4, 0.2, 0.5])},
        {"name": "c", "parent": "b", "rest": rest([0.1, 0.5, 0.3], [0.0, 0.0, 0.0, 1.0])},
    ]);
    let swing = json!([{"t": 0, "rot": [10, 20, 30]}, {"t": 1, "rot": [-40, 70, 5]}]);
    let animation =
        json!({"space": if is_layered { "local" } else { "model" }, "tracks": {"a": swing, "b": swing}});
    let model = json!({"parts": [{"box": 1}]});
    let actor = json!({"model": model, "skeleton": {"bones": bones}, "animation": animation, "rotation": [15, 40, 0], "scale": scale});
    Fixture::of(json!({"actors": [actor]}).to_string())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_turns_turn_a_bone_just_so_in_the_world(
        is_layered: bool,
        is_mirrored: bool,
        turns in prop::collection::vec((prop::array::uniform3(-1.0..1.0), -200.0..200.0, 0..28_u32), 1..4),
    ) {
        let mut fixture = twisted_chain([if is_mirrored { -2.0 } else { 2.0 }, 2.0, 2.0], is_layered);
        for (axis, degrees, frame) in turns {
            let (axis, t) = (DVec3::from(axis).normalize_or(DVec3::X), f64::from(frame) / 30.0);
            let [joint, tip] = ["b", "c"].map(|name| fixture.joint(name, t));
            fixture.turn("b", t, axis, degrees);
            assert_near(fixture.joint("c", t), joint + turn_about(axis, degrees) * (tip - joint));
        }
        prop_assert_eq!(fixture.value("/actors/0/play").is_array(), is_layered);
    }
}
