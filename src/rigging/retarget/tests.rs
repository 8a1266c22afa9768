//! Unless a test says otherwise, the source is [`Person::T_POSE`], and the target has its bones in the same order.

use glam::{DAffine3, DMat3, DVec3, dvec3};

use super::*;
use crate::anim::fixtures::{assert_near, clip, curve, moved, rotated, track};
use crate::anim::{Influences, Rest, Rotation, Track};
use crate::base::ids::{BoneId, TiSlice, TiVec};
use crate::base::math::{Transform, mirrored};
use crate::rigging::Humanoid;
use crate::rigging::fixtures::{
    FOOT_L, FOOT_R, FOREARM_L, HAND_L, HAND_R, HIPS, Person, SHIN_L, SHIN_R, THIGH_L, THIGH_R, UPPER_ARM_L,
    UPPER_ARM_R, skeleton,
};

const A_POSE: Person = Person { arm: dvec3(0.6, -0.8, 0.0), ..Person::T_POSE };
/// Its hips are 1.7 up.
const LONG_LEGS: Person = Person { leg_length: 1.6, ..Person::T_POSE };

/// The left upper arm points up, and its forearm forward.
fn wave() -> Clip {
    clip([rotated(UPPER_ARM_L, [0.0, 0.0, 90.0]), rotated(FOREARM_L, [0.0, -90.0, 0.0])])
}

fn heads(skeleton: &Skeleton, clip: &Clip, clip_time: f64) -> TiVec<BoneId, DVec3> {
    skeleton.pose(clip, clip_time).iter().map(|matrix| matrix.translation).collect()
}

/// The target's heads at the end of the clip.
fn play_on(target: &Skeleton, clip: &Clip) -> TiVec<BoneId, DVec3> {
    heads(target, &retarget(&Person::T_POSE.skeleton(), clip, target, &[]).clip, clip.duration)
}

#[track_caller]
fn assert_waves(heads: &TiSlice<BoneId, DVec3>) {
    assert_near(heads[FOREARM_L], [0.2, 1.7, 0.0]);
    assert_near(heads[HAND_L], [0.2, 1.7, 0.3]);
    assert_near(heads[HAND_R], [-0.8, 1.4, 0.0]);
    assert_near(heads[FOOT_L], [0.1, 0.1, 0.0]);
}

/// The figure in a T-pose, with each bone's axes in model space as `axes` says.
fn with_axes(axes: impl Fn(BoneId) -> DMat3) -> Skeleton {
    let joints = Person::T_POSE.joints();
    let matrix = |bone: BoneId| DAffine3::from_mat3_translation(axes(bone), joints[bone].2);
    Skeleton::new(joints.iter_enumerated().map(|(bone, (name, parent, _))| {
        let local = parent.map_or(DAffine3::IDENTITY, matrix).inverse() * matrix(bone);
        (name.clone(), *parent, Rest::Local(Transform::from_matrix(local)), None)
    }))
}

#[test]
fn a_skeleton_plays_its_clip_unchanged() {
    let person = Person::T_POSE.skeleton();
    let retargeted = retarget(&person, &wave(), &person, &[]);
    assert_waves(&heads(&person, &retargeted.clip, 0.5));
    assert_eq!(retargeted.are_humanoids, [true, true]);
    assert_eq!(retargeted.pairs.len(), person.bones().len());
    assert!(retargeted.pairs.iter().all(|(from, to)| from == to));
    assert!(retargeted.unused_bones.is_empty());
}

#[test]
fn arms_take_the_pose_of_the_source_however_they_rest() {
    assert_waves(&play_on(&A_POSE.skeleton(), &wave()));
    assert_waves(&play_on(&Person { arm: DVec3::NEG_Y, ..Person::T_POSE }.skeleton(), &wave()));

    let target = Person::T_POSE.skeleton();
    let lowered = retarget(&A_POSE.skeleton(), &clip([]), &target, &[]).clip;
    assert_near(heads(&target, &lowered, 0.0)[HAND_L], [0.56, 0.92, 0.0]);
}

#[test]
fn the_local_axes_of_the_target_make_no_difference() {
    let turned = |bone: BoneId| DMat3::from_axis_angle(dvec3(0.48, 0.6, 0.64), usize::from(bone) as f64);
    assert_waves(&play_on(&with_axes(turned), &wave()));
    assert_waves(&play_on(&with_axes(|bone| turned(bone) * 0.01), &wave()));
}

#[test]
fn an_arm_with_mirrored_axes_plays_unmirrored() {
    let mirror = DMat3::from_diagonal(dvec3(-1.0, 1.0, 1.0));
    let axes = |bone| if (UPPER_ARM_L..=HAND_L).contains(&bone) { mirror } else { DMat3::IDENTITY };
    assert_waves(&play_on(&with_axes(axes), &wave()));
}

#[test]
fn sides_that_are_named_in_a_mirror_are_swapped_back() {
    let joints =
        Person::T_POSE.joints().into_iter().map(|(name, parent, head)| (name, parent, mirrored(head)));
    let heads = play_on(&skeleton(joints), &wave());
    assert_near(heads[HAND_R], [0.2, 1.7, 0.3]);
    assert_near(heads[HAND_L], [-0.8, 1.4, 0.0]);
}

#[test]
fn a_target_that_faces_away_turns_to_face_as_the_source_does() {
    let half_turn = dvec3(-1.0, 1.0, -1.0);
    let joints =
        Person::T_POSE.joints().into_iter().map(|(name, parent, head)| (name, parent, head * half_turn));
    assert_waves(&play_on(&skeleton(joints), &wave()));
}

#[test]
fn a_target_without_names_is_paired_by_its_shape() {
    let joints = Person::T_POSE.joints().into_iter().map(|(_, parent, head)| ("", parent, head));
    assert_waves(&play_on(&skeleton(joints), &wave()));
}

#[test]
fn longer_legs_travel_further() {
    let heads =
        play_on(&LONG_LEGS.skeleton(), &clip([moved(HIPS, &[(0.0, [0.0; 3]), (1.0, [0.5, 0.0, 1.0])])]));
    assert_near(heads[HIPS], [1.0, 1.7, 2.0]);
}

#[test]
fn longer_legs_jump_higher() {
    let heads = play_on(&LONG_LEGS.skeleton(), &clip([moved(HIPS, &[(0.0, [0.0, 0.5, 0.0])])]));
    // The first 2% of the leg's length is taken for the wobble of a planted foot.
    assert_near(heads[HIPS], [0.0, 1.7 + 2.0 * (0.5 - 0.016), 0.0]);
}

#[test]
fn a_crouch_keeps_the_feet_on_the_floor() {
    let leg = |[thigh, shin, foot]: [BoneId; 3]| {
        [(thigh, -60.0), (shin, 120.0), (foot, -60.0)].map(|(bone, pitch)| rotated(bone, [pitch, 0.0, 0.0]))
    };
    let legs = [[THIGH_L, SHIN_L, FOOT_L], [THIGH_R, SHIN_R, FOOT_R]].into_iter().flat_map(leg);
    let heads = play_on(&LONG_LEGS.skeleton(), &clip(legs.chain([moved(HIPS, &[(0.0, [0.0, -0.4, 0.0])])])));
    // Each leg makes an equilateral triangle.
    assert_near(heads[HIPS], [0.0, 0.9, 0.0]);
    assert_near(heads[FOOT_L], [0.1, 0.1, 0.0]);
}

#[test]
fn a_forearm_of_no_length_leaves_the_rest_of_the_arm_right() {
    let mut joints = Person::T_POSE.joints();
    joints[HAND_L].2 = joints[FOREARM_L].2;
    let stump = skeleton(joints);
    let played = play_on(&stump, &wave());
    assert!(played.iter().all(|head| head.is_finite()));
    assert_near(played[HAND_L], [0.2, 1.7, 0.0]);

    let target = Person::T_POSE.skeleton();
    assert_waves(&heads(&target, &retarget(&stump, &wave(), &target, &[]).clip, 0.0));
}

#[test]
fn a_stout_trunk_pushes_a_hanging_arm_out_to_its_surface() {
    let source = Person { arm: DVec3::NEG_Y, ..Person::T_POSE }.skeleton();
    let target = Person::T_POSE.skeleton();
    let skin = [[0.3, 0.3], [0.3, -0.3], [-0.3, 0.3], [-0.3, -0.3]].map(|[x, z]| (dvec3(x, 1.0, z), HIPS));
    let skin = Skin(vec![skin.map(|(point, bone)| (point, Influences::only(bone))).into()]);
    let stout = Performer { skin: &skin, ..Performer::from(&target) };
    let heads = heads(&target, &retarget(&source, &clip([]), stout, &[]).clip, 0.0);
    // The arm swings by its limit of 9°, and the shoulder slides until the elbow is out.
    let (sine, cosine) = libm::sincos(9.0_f64.to_radians());
    assert_near(heads[FOREARM_L], [0.3, 1.4 - 0.3 * cosine, 0.0]);
    assert_near(heads[UPPER_ARM_L], [0.3 - 0.3 * sine, 1.4, 0.0]);
    assert_near(heads[UPPER_ARM_R], [-0.3 + 0.3 * sine, 1.4, 0.0]);
}

#[test]
fn a_first_frame_that_is_only_a_t_pose_is_hidden() {
    let keys = [(0.0, [0.0; 3]), (0.04, [0.0, 0.0, 90.0]), (1.0, [0.0, 0.0, 90.0])];
    let raise = Track { rotation: Some(Rotation::Angles(curve(&keys))), ..track(UPPER_ARM_L) };
    let person = Person::T_POSE.skeleton();
    let retargeted = retarget(&person, &clip([raise]), &person, &[]);
    assert_near(heads(&person, &retargeted.clip, 0.0)[HAND_L], [0.2, 2.0, 0.0]);
}

#[test]
fn overrides_replace_the_pairs_that_were_found() {
    let person = Person::T_POSE.skeleton();
    let pairs = retarget(&person, &wave(), &person, &[(HAND_L, Some(HAND_R)), (FOOT_L, None)]).pairs;
    assert_eq!(pairs.iter().filter(|(from, to)| from != to).collect::<Vec<_>>(), [&(HAND_L, HAND_R)]);
    assert!([HAND_L, HAND_R, FOOT_L].iter().all(|&bone| !pairs.contains(&(bone, bone))));
}

#[test]
fn other_skeletons_are_paired_by_name_and_scaled_by_size() {
    let [fish_root, fish_tail, fin] = [0, 1, 2].map(BoneId);
    let [whale_tail, whale_root] = [0, 1].map(BoneId);
    let fish = skeleton([
        ("root", None, DVec3::ZERO),
        ("tail", Some(fish_root), -DVec3::Z),
        ("fin", Some(fish_tail), DVec3::Y),
    ]);
    let whale = skeleton([("Tail", Some(whale_root), -3.0 * DVec3::Z), ("rig:Root", None, DVec3::ZERO)]);
    let dart =
        Track { offset: Some(curve(&[(0.0, [0.0, 1.0, 0.0])])), ..rotated(fish_root, [0.0, 90.0, 0.0]) };
    let retargeted = retarget(&fish, &clip([dart, rotated(fin, [10.0; 3])]), &whale, &[]);
    assert_eq!(retargeted.are_humanoids, [false, false]);
    assert_eq!(retargeted.pairs, [(fish_root, whale_root), (fish_tail, whale_tail)]);
    assert_eq!(retargeted.unused_bones, [fin]);
    assert_near(heads(&whale, &retargeted.clip, 0.0)[whale_tail], [-3.0, 3.0, 0.0]);
}

#[test]
fn a_foot_that_hangs_from_the_hips_follows_its_shin() {
    let mut joints = Person::T_POSE.joints();
    joints[FOOT_L].1 = Some(HIPS);
    let loose = skeleton(joints);
    let mut kick = clip([rotated(THIGH_L, [-90.0, 0.0, 0.0])]);
    assert_near(play_on(&loose, &kick)[FOOT_L], [0.1, 0.9, 0.8]);

    assert_near(heads(&loose, &kick, 0.0)[FOOT_L], [0.1, 0.1, 0.0]);
    carry_loose_bones(&loose, &Humanoid::at_rest(&loose).unwrap(), &mut kick);
    assert_near(heads(&loose, &kick, 0.0)[FOOT_L], [0.1, 0.9, 0.8]);
}
