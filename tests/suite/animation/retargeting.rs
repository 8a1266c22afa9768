//! One humanoid's clip on another's skeleton.

use glam::{DQuat, DVec3};
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

/// Hips, spine, chest, head; clavicle, upper arm, forearm, hand; thigh, shin, foot, toe. `@` stands for the side.
#[rustfmt::skip]
const SCHEMES: [(&str, [&str; 2]); 10] = [
    ("m:Hips m:Spine m:Spine1 m:Head m:@Shoulder m:@Arm m:@ForeArm m:@Hand m:@UpLeg m:@Leg m:@Foot m:@ToeBase", ["Left", "Right"]),
    ("Hips Chest Chest2 Head @Collar @Shoulder @Elbow @Wrist @Hip @Knee @Ankle @Toe", ["Left", "Right"]),
    ("hip abdomen chest head @Collar @Shldr @ForeArm @Hand @Thigh @Shin @Foot @Toe", ["l", "r"]),
    ("DEF-spine DEF-spine.001 DEF-spine.003 DEF-spine.006 DEF-shoulder.@ DEF-upper_arm.@ DEF-forearm.@ DEF-hand.@ DEF-thigh.@ DEF-shin.@ DEF-foot.@ DEF-toe.@", ["L", "R"]),
    ("pelvis spine_01 spine_03 head clavicle_@ upperarm_@ lowerarm_@ hand_@ thigh_@ calf_@ foot_@ ball_@", ["l", "r"]),
    ("J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_Head J_Bip_@_Shoulder J_Bip_@_UpperArm J_Bip_@_LowerArm J_Bip_@_Hand J_Bip_@_UpperLeg J_Bip_@_LowerLeg J_Bip_@_Foot J_Bip_@_ToeBase", ["L", "R"]),
    ("hips spine chest head pad.@ upperarm.@ lowerarm.@ wrist.@ upperleg.@ lowerleg.@ foot.@ toes.@", ["l", "r"]),
    ("hips spine chest head pad_@ arm_@ forearm_@ hand_@ thigh_@ shin_@ foot_@ toe_@", ["l", "r"]),
    ("a b c d e@ f@ g@ h@ i@ j@ k@ m@", ["1", "2"]),
    // The arms are called legs, and the sides are swapped.
    ("Hips Torso Torso2 Head @.Pad @.UpperLeg.001 @.DownLeg.001 @.Paw @.UpperLeg @.DownLeg @.Sole @.Claw", ["R", "L"]),
];
/// The index of the built-in figure's scheme.
const BUILT_IN: usize = 7;
/// The indices of the upper and lower bone of each limb: left arm, left leg, right arm, right leg.
const LIMB_BONES: [usize; 8] = [5, 6, 8, 9, 13, 14, 16, 17];

/// Twenty bones, in the order of `SCHEMES`: the trunk from 0, the left side from 4 and the right side from 12.
#[derive(Clone)]
struct Figure {
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    /// At rest, in model space.
    heads: Vec<DVec3>,
}

impl Figure {
    /// The arms hang this many degrees below level. Each leg is 0.8 long.
    fn new(scheme: usize, arm_angle: f64) -> Self {
        let (words, sides) = SCHEMES[scheme];
        let words: Vec<_> = words.split(' ').collect();
        let mut figure = Self {
            names: words[..4].iter().map(|&word| word.into()).collect(),
            parents: vec![None, Some(0), Some(1), Some(2)],
            heads: [0.95, 1.1, 1.3, 1.55].map(|y| DVec3::Y * y).into(),
        };
        for (side, sign) in sides.into_iter().zip([1.0, -1.0]) {
            let first = figure.names.len();
            let shoulder = DVec3::new(0.22, 1.45, 0.0);
            let arm = [0.0, 0.3, 0.55]
                .map(|along| shoulder + DQuat::from_rotation_z(-arm_angle.to_radians()) * DVec3::X * along);
            let leg = [[0.1, 0.9, 0.0], [0.1, 0.5, 0.0], [0.1, 0.1, 0.0], [0.1, 0.0, 0.15]].map(DVec3::from);
            figure.names.extend(words[4..].iter().map(|word| word.replace('@', side)));
            figure
                .parents
                .extend([2, first, first + 1, first + 2, 0, first + 4, first + 5, first + 6].map(Some));
            let clavicle = [DVec3::new(0.05, 1.42, 0.0)];
            for head in [&clavicle[..], &arm, &leg].concat() {
                figure.heads.push(head.with_x(sign * head.x));
            }
        }
        figure
    }

    fn map_heads(mut self, change: impl Fn(DVec3) -> DVec3) -> Self {
        for head in &mut self.heads {
            *head = change(*head);
        }
        self
    }

    /// As a file would have it, with each bone's axes turned another way.
    fn skeleton(&self) -> Value {
        let axes = |bone: usize| DQuat::from_scaled_axis(DVec3::new(1.0, bone as f64, -0.3 * bone as f64));
        let bone = |(bone, parent): (usize, &Option<usize>)| {
            let to_parent = parent.map_or(DQuat::IDENTITY, |parent| axes(parent).inverse());
            let origin = parent.map_or(DVec3::ZERO, |parent| self.heads[parent]);
            let rest = json!({"pos": (to_parent *  (self.heads[bone] - origin)).to_array(), "quat": (to_parent *  axes(bone)).to_array()});
            json!({"name": self.names[bone], "parent": parent.map(|parent| &self.names[parent]), "rest": rest})
        };
        json!({"bones": Value::from_iter(self.parents.iter().enumerate().map(bone))})
    }

    /// Twelve frames at 10 a second of a stride toward +Z, with the right leg planted. `turn` is applied to the whole file.
    fn bvh(&self, turn: DQuat, starts_at_rest: bool) -> String {
        let mut text = "HIERARCHY\n".to_owned();
        let mut order = Vec::new();
        self.write_joint(0, turn, &mut text, &mut order);
        text += "MOTION\nFrames: 12\nFrame Time: 0.1\n";
        for frame in 0..12 {
            let root = turn
                * (self.heads[0] + DVec3::new(3.0, 0.0, 0.1 * f64::from(frame)) * self.heads[0].y / 0.95);
            text += &format!("{} {} {}", root.x, root.y, root.z);
            for &bone in &order {
                let swing = f64::from(frame) * 0.03;
                let angles = match bone {
                    _ if starts_at_rest && frame == 0 => DVec3::ZERO,
                    1 => DVec3::new(0.1, swing, 0.0),
                    5 => DVec3::new(swing, 0.2, -0.9),
                    6 | 14 => DVec3::new(0.0, -0.6 * self.heads[bone].x.signum(), 0.0),
                    8 => DVec3::new(-0.7 - swing, 0.0, 0.1),
                    9 => DVec3::new(0.9, 0.0, 0.0),
                    13 => DVec3::new(-swing, 0.0, 0.5),
                    _ => DVec3::ZERO,
                };
                let (z, x, y) = DQuat::from_scaled_axis(turn * angles).to_euler(glam::EulerRot::ZXY);
                text += &format!(" {} {} {}", z.to_degrees(), x.to_degrees(), y.to_degrees());
            }
            text += "\n";
        }
        text
    }

    fn write_joint(&self, bone: usize, turn: DQuat, text: &mut String, order: &mut Vec<usize>) {
        let offset =
            self.parents[bone].map_or(DVec3::ZERO, |parent| turn * (self.heads[bone] - self.heads[parent]));
        let word = if bone == 0 { "ROOT" } else { "JOINT" };
        let channels = if bone == 0 { "6 Xposition Yposition Zposition" } else { "3" };
        *text += &format!(
            "{word} {}\n{{\nOFFSET {} {} {}\nCHANNELS {channels} Zrotation Xrotation Yrotation\n",
            self.names[bone], offset.x, offset.y, offset.z
        );
        order.push(bone);
        for (child, parent) in self.parents.iter().enumerate() {
            if *parent == Some(bone) {
                self.write_joint(child, turn, text, order);
            }
        }
        *text += "}\n";
    }

    fn head(&self, scene: &Scene, t: f64, index: usize) -> DVec3 {
        bone(scene, t, &self.names[index]).into()
    }

    fn directions(&self, scene: &Scene, t: f64) -> [DVec3; 8] {
        LIMB_BONES.map(|bone| (self.head(scene, t, bone + 1) - self.head(scene, t, bone)).normalize())
    }
}

fn mocap_figure() -> Figure {
    Figure::new(0, 0.0).map_heads(|head| head * 100.0)
}

fn play(bvh: &str, target: &Figure, edits: &[(&str, Value)]) -> Scene {
    let actor = edit(json!({"skeleton": target.skeleton(), "animation": "take.bvh"}), edits);
    Folder::holding("take.bvh", bvh).load(&json!({"actors": [actor]})).unwrap()
}

#[track_caller]
fn assert_follows(source: &Figure, bvh: &str, target: &Figure) -> Scene {
    let alone = Folder::holding("take.bvh", bvh).open("take.bvh").unwrap();
    let played = play(bvh, target, &[]);
    for t in [0.1, 0.6, 1.0] {
        for (a, b) in source.directions(&alone, t).into_iter().zip(target.directions(&played, t)) {
            assert!(a.distance(b) < 1e-4, "{} on {} at {t}: {a} and {b}", source.names[5], target.names[5]);
        }
    }
    played
}

#[test]
fn every_naming_scheme_works_as_source_and_as_target_from_any_rest_pose() {
    for scheme in 0..SCHEMES.len() {
        let figure = Figure::new(scheme, [0.0, 45.0, 88.0][scheme % 3]);
        assert_follows(&mocap_figure(), &mocap_figure().bvh(DQuat::IDENTITY, false), &figure);
        assert_follows(&figure, &figure.bvh(DQuat::IDENTITY, false), &Figure::new(BUILT_IN, 30.0));
    }
}

#[test]
fn the_hips_travel_by_leg_length_from_where_the_actor_is_and_the_feet_stay_on_the_floor() {
    let small = Figure::new(BUILT_IN, 88.0).map_heads(|head| head / 2.0);
    let played = play(&mocap_figure().bvh(DQuat::IDENTITY, false), &small, &[]);
    assert_near(small.head(&played, 0.0, 0).into(), [0.0, 0.475, 0.0]);
    assert_near(small.head(&played, 1.0, 19).into(), [-0.05, 0.0, 0.575]);
}

#[test]
fn a_target_that_faces_away_is_turned_and_not_twisted() {
    for degrees in [90.0_f64, 180.0] {
        for scheme in [BUILT_IN, 8] {
            let target = Figure::new(scheme, 45.0)
                .map_heads(|head| DQuat::from_rotation_y(degrees.to_radians()) * head);
            let played =
                assert_follows(&mocap_figure(), &mocap_figure().bvh(DQuat::IDENTITY, false), &target);
            assert_near(target.head(&played, 0.0, 19).into(), [-0.1, 0.0, 0.15]);
        }
    }
}

#[test]
fn a_steered_humanoid_faces_along_its_path_however_it_or_its_clip_was_made() {
    let quarter = DQuat::from_rotation_y(90_f64.to_radians());
    let path = json!([{"pos": [0, 0, 0], "rotY": "auto"}, {"t": 1, "pos": [0, 0, -1]}]);
    let target = Figure::new(BUILT_IN, 45.0).map_heads(|head| quarter * head);
    for (turn, animation) in
        [(quarter, json!(null)), (DQuat::IDENTITY, json!("take.bvh")), (quarter.inverse(), json!("take.bvh"))]
    {
        let played = play(
            &mocap_figure().bvh(turn, false),
            &target,
            &[("/path", path.clone()), ("/animation", animation)],
        );
        assert_near(
            (target.head(&played, 0.0, 19) - target.head(&played, 0.0, 18)).into(),
            [0.0, -0.1, -0.15],
        );
    }
}

#[test]
fn a_z_up_file_stands_upright() {
    let upright = mocap_figure().bvh(DQuat::IDENTITY, false);
    let turned = mocap_figure().bvh(DQuat::from_rotation_x(90_f64.to_radians()), false);
    let [upright, turned] =
        [upright, turned].map(|text| Folder::holding("take.bvh", text).open("take.bvh").unwrap());
    assert_eq!(codes(turned.diagnostics()), ["z-up"]);
    let figure = mocap_figure();
    for bone in 0..20 {
        assert!(
            figure.head(&upright, 0.5, bone).distance(figure.head(&turned, 0.5, bone)) < 1e-3,
            "bone {bone}"
        );
    }
}

#[test]
fn a_first_frame_that_is_only_a_t_pose_does_not_show() {
    let bvh = mocap_figure().bvh(DQuat::IDENTITY, true);
    let target = Figure::new(BUILT_IN, 88.0);
    let played = assert_follows(&mocap_figure(), &bvh, &target);
    assert_near(target.directions(&played, 0.0)[0].into(), target.directions(&played, 0.1)[0].into());
}

#[test]
fn feet_that_hang_from_the_root_are_carried_by_captured_and_by_written_motion() {
    let mut target = Figure::new(4, 0.0);
    target.names.push("root".into());
    target.heads.push(DVec3::ZERO);
    target.parents.push(None);
    for bone in [0, 10, 18] {
        target.parents[bone] = Some(20);
    }
    let bvh = mocap_figure().bvh(DQuat::IDENTITY, false);
    assert_follows(&mocap_figure(), &bvh, &target);

    let kick = json!({"tracks": {"LeftUpLeg": [{"rot": [-90, 0, 0]}], "hips": [{"pos": [0, 1, 0]}], "thihg_r": [{"pos": [0, 0, 0]}]}});
    let played = play(&bvh, &target, &[("/animation", kick)]);
    assert_near(target.head(&played, 0.0, 10).into(), [0.1, 1.9, 0.8]);
    assert_eq!(played.diagnostics().unmatched_bones()[0].suggestion(), Some("thigh_r"));
}

#[test]
fn a_rigify_export_whose_bones_hang_from_controls_holds_together() {
    let mut target = Figure::new(3, 45.0);
    target.names.extend(["root".into(), "ORG-spine.003".into()]);
    target.heads.extend([DVec3::ZERO, target.heads[2]]);
    target.parents.extend([None, Some(20)]);
    for (bone, parent) in [(0, 20), (8, 20), (16, 20), (4, 21), (12, 21)] {
        target.parents[bone] = Some(parent);
    }
    let played = assert_follows(&mocap_figure(), &mocap_figure().bvh(DQuat::IDENTITY, false), &target);
    for (a, b) in [(0, 8), (2, 4)] {
        let posed = target.head(&played, 1.0, a).distance(target.head(&played, 1.0, b));
        assert!((posed - target.heads[a].distance(target.heads[b])).abs() < 1e-6);
    }
}

#[test]
fn a_longer_spine_ends_in_the_same_chest() {
    let mut target = Figure::new(BUILT_IN, 0.0);
    target.names.extend(["spine2".into(), "spine3".into()]);
    target.heads.extend([DVec3::Y * 1.17, DVec3::Y * 1.24]);
    target.parents.extend([Some(1), Some(20)]);
    target.parents[2] = Some(21);
    let played = assert_follows(&mocap_figure(), &mocap_figure().bvh(DQuat::IDENTITY, false), &target);
    let map = first_actor(&played, 0.0).bone_map();
    assert!(map.contains(&("m:Spine", "spine")), "{map:?}");
    assert!(map.contains(&("m:Spine1", "chest")), "{map:?}");
}

#[test]
fn what_is_left_over_is_unmatched_unless_the_bone_map_names_it() {
    let bvh = mocap_figure().bvh(DQuat::IDENTITY, false);
    let mut target = Figure::new(BUILT_IN, 0.0);
    for toe in [11, 19] {
        target.names[toe] = format!("claw{toe}");
    }
    let unmatched = |scene: &Scene| {
        Vec::from_iter(scene.diagnostics().unmatched_bones().iter().map(|bone| bone.name().to_owned()))
    };
    assert_eq!(unmatched(&play(&bvh, &target, &[])), ["m:LeftToeBase", "m:RightToeBase"]);

    let choices = json!({"LeftToeBase": null, "m:RightToeBase": "claw19", "m:LeftLeg": null});
    let played = play(&bvh, &target, &[("/boneMap", choices)]);
    assert_eq!(codes(played.diagnostics()), ["no-model"]);
    assert!(first_actor(&played, 0.0).bone_map().contains(&("m:RightToeBase", "claw19")));
    let directions = target.directions(&played, 0.5);
    assert!(directions[2].distance(directions[3]) < 1e-6, "the knee is straight");
}

#[test]
fn a_written_track_on_a_written_rig_is_not_guessed_at_unless_it_names_its_skeleton() {
    let written = |figure: &Figure| {
        let bone = |bone: usize| json!({"name": figure.names[bone], "parent": figure.parents[bone].map(|parent| &figure.names[parent]), "head": figure.heads[bone].to_array()});
        json!({"bones": Value::from_iter((0..20).map(bone))})
    };
    let source = Figure::new(0, 90.0);
    let target = Figure::new(BUILT_IN, 0.0);
    let motion = json!({"tracks": {"m:LeftArm": [{"rot": [-90, 0, 0]}], "LeftUpLeg": [{"rot": [0, 0, 0]}]}});
    let scene = json!({"actors": [{"skeleton": written(&target), "animation": motion}]});
    assert_eq!(load(&scene).diagnostics().unmatched_bones().len(), 2);

    let directions =
        target.directions(&load(&edit(scene, &[("/actors/0/animation/skeleton", written(&source))])), 0.0);
    assert!(directions[0].distance(DVec3::Z) < 1e-6, "{directions:?}");
    assert!(directions[4].distance(DVec3::NEG_Y) < 1e-6, "{directions:?}");
}

#[test]
fn a_motion_taken_from_a_scene_is_retargeted_from_that_scenes_skeleton() {
    let source = Figure::new(0, 90.0);
    let target = Figure::new(BUILT_IN, 0.0);
    let folder =
        Folder::with(&json!({"actors": [{"skeleton": source.skeleton(), "animation": "wave.json"}]}));
    folder.write("wave.json", json!({"tracks": {"m:LeftArm": [{"rot": [-90, 0, 0]}]}}).to_string());
    let played = folder
        .load(&json!({"actors": [{"skeleton": target.skeleton(), "animation": "scene.json"}]}))
        .unwrap();
    assert!(target.directions(&played, 0.0)[0].distance(DVec3::Z) < 1e-6);
}

#[test]
fn a_capture_rig_that_rests_along_one_axis_is_measured_from_its_first_frame() {
    let source = Figure::new(0, 0.0);
    let target = Figure::new(BUILT_IN, 88.0);
    // Each leg's bones rest pointing up, and a half turn of the thigh stands it on the floor.
    let mut folded = source.clone();
    for bone in [9, 10, 11, 17, 18, 19] {
        folded.heads[bone].y = 1.8 - source.heads[bone].y;
    }
    let half_turn = json!([{"rot": [0, 0, 180]}]);
    let motion = json!({"skeleton": folded.skeleton(), "tracks": {"m:LeftUpLeg": half_turn, "m:RightUpLeg": half_turn}});
    let played = load(&json!({"actors": [{"skeleton": target.skeleton(), "animation": motion}]}));
    assert_near(target.head(&played, 0.0, 11).into(), [0.1, 0.0, 0.15]);
    assert_near(target.directions(&played, 0.0)[0].into(), [1.0, 0.0, 0.0]);
}

#[test]
fn a_stout_figure_that_lies_down_rests_on_its_back() {
    let source = Figure::new(0, 0.0);
    let target = Figure::new(BUILT_IN, 0.0);
    let model =
        json!({"vertices": [[-0.1, 1.1, -0.4], [0.1, 1.1, -0.4], [0, 1.2, 0.4]], "faces": [[0, 1, 2]]});
    let skeleton = edit(target.skeleton(), &[("/weights", vec![json!({"spine": 1}); 3].into())]);
    let motion = json!({"skeleton": source.skeleton(), "tracks": {"m:Hips": [{"rot": [-90, 0, 0], "pos": [0, -0.85, 0]}]}});
    let played = load(&json!({"actors": [{"model": model, "skeleton": skeleton, "animation": motion}]}));
    assert!(vertices(&played, 0.0)[0][1].abs() < 1e-6);
}

#[test]
fn a_quadruped_is_matched_by_name_alone() {
    let on_all_fours =
        |head: DVec3| if head.y > 0.92 { DVec3::new(head.x, 0.95, head.y - 0.95) } else { head };
    let target = Figure::new(BUILT_IN, 0.0).map_heads(on_all_fours);
    let played = play(&mocap_figure().bvh(DQuat::IDENTITY, false), &target, &[]);
    assert!(played.diagnostics().to_string().contains("was not recognised as a humanoid"));
}

#[test]
fn arms_are_kept_out_of_a_stout_trunk() {
    let source = Figure::new(0, 90.0);
    let target = Figure::new(BUILT_IN, 0.0);
    let corners = [[-0.3, 0.9, -0.2], [0.3, 0.9, -0.2], [0.3, 1.2, 0.2], [-0.3, 1.2, 0.2]];
    let skeleton = edit(target.skeleton(), &[("/weights", vec![json!({"spine": 1}); 4].into())]);
    let motion = json!({"skeleton": source.skeleton(), "tracks": {"m:Hips": [{"pos": [0, 0, 0]}]}});
    let played = load(
        &json!({"actors": [{"model": {"vertices": corners, "faces": [[0, 1, 2, 3]]}, "skeleton": skeleton, "animation": motion}]}),
    );
    assert!(target.head(&played, 0.0, 6).x > 0.299);
    assert!(target.head(&played, 0.0, 14).x < -0.299);
    assert!(target.directions(&played, 0.0)[0].angle_between(DVec3::NEG_Y).to_degrees() < 9.01);
}
