//! Most limbs here have bones of 3 and 4. At a span of 5 they make a right triangle, whose corner is 1.8 along the
//! hypotenuse and 2.4 from it.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use super::*;
use crate::anim::Rest;
use crate::anim::fixtures::assert_near;
use crate::base::ids::{BoneId, TiVec};

const BASE: BoneId = BoneId(0);
const UPPER: BoneId = BoneId(1);
const LOWER: BoneId = BoneId(2);
const END: BoneId = BoneId(3);

/// A base at the origin, and a limb from there.
struct Arm {
    skeleton: Skeleton,
    limb: TwoBones,
    locals: TiVec<BoneId, Transform>,
    pose: TiVec<BoneId, DAffine3>,
}

impl Arm {
    /// `middle` and `tip` are in model space.
    fn build(base: Transform, middle: [f64; 3], tip: [f64; 3], end_parent: BoneId) -> Self {
        let bones = [
            (None, Rest::Local(base)),
            (Some(BASE), Rest::Head(DVec3::ZERO)),
            (Some(UPPER), Rest::Head(middle.into())),
            (Some(end_parent), Rest::Head(tip.into())),
        ];
        let skeleton = Skeleton::new(bones.map(|(parent, rest)| (String::new(), parent, rest, None)));
        Self {
            limb: TwoBones {
                upper: UPPER,
                lower: LOWER,
                tip: tip.into(),
                end: Some(END),
                bend_hint: DVec3::Z,
            },
            locals: skeleton.bones().iter().map(|bone| bone.rest).collect(),
            pose: skeleton.rest_pose(),
            skeleton,
        }
    }

    fn new(middle: [f64; 3], tip: [f64; 3]) -> Self {
        Self::build(Transform::IDENTITY, middle, tip, LOWER)
    }

    /// Bones of 3 and 4, straight down.
    fn hanging() -> Self {
        Self::hanging_from(Transform::IDENTITY)
    }

    fn hanging_from(base: Transform) -> Self {
        Self::build(base, [0.0, -3.0, 0.0], [0.0, -7.0, 0.0], LOWER)
    }

    fn with_base_posed(mut self, base: Transform) -> Self {
        self.locals[BASE] = base;
        self.skeleton.forward_kinematics(&self.locals, &mut self.pose);
        self
    }

    fn poser(&mut self) -> Poser<'_> {
        Poser { skeleton: &self.skeleton, locals: &mut self.locals, pose: &mut self.pose }
    }

    fn reach(mut self, target: [f64; 3]) -> Self {
        let limb = self.limb;
        self.poser().reach(&limb, target.into());
        self
    }

    /// Aims the upper bone, which points down at rest.
    fn aim(mut self, target: [f64; 3], weight: f64) -> Self {
        self.poser().aim(UPPER, DVec3::NEG_Y, target.into(), weight);
        self
    }

    #[track_caller]
    fn assert_joints(&self, middle: [f64; 3], end: [f64; 3]) {
        assert!(self.pose.iter().all(DAffine3::is_finite));
        assert_near(self.pose[UPPER].translation, [0.0; 3]);
        assert_near(self.pose[LOWER].translation, middle);
        assert_near(self.pose[END].translation, end);
    }
}

fn rotation(rotation: DQuat) -> Transform {
    Transform { rotation, ..Transform::IDENTITY }
}

fn scale(scale: [f64; 3]) -> Transform {
    Transform { scale: scale.into(), ..Transform::IDENTITY }
}

#[test]
fn a_straight_limb_at_its_target_stays_straight() {
    Arm::hanging().reach([0.0, -7.0, 0.0]).assert_joints([0.0, -3.0, 0.0], [0.0, -7.0, 0.0]);
}

#[test]
fn a_straight_limb_bends_toward_its_hint() {
    for (bend, middle) in
        [(DVec3::Z, [0.0, -1.8, 2.4]), (DVec3::NEG_Z, [0.0, -1.8, -2.4]), (DVec3::X, [2.4, -1.8, 0.0])]
    {
        let mut arm = Arm::hanging();
        arm.limb.bend_hint = bend;
        arm.reach([0.0, -5.0, 0.0]).assert_joints(middle, [0.0, -5.0, 0.0]);
    }
}

#[test]
fn a_bent_limb_keeps_its_side_against_the_hint() {
    // At a span of √7, the right angle is at the root.
    let target = [0.0, -7.0_f64.sqrt(), 0.0];
    Arm::new([0.0, -1.8, -2.4], [0.0, -5.0, 0.0]).reach(target).assert_joints([0.0, 0.0, -3.0], target);
}

#[test]
fn the_hint_turns_with_the_limb() {
    let turned = Arm::hanging().with_base_posed(rotation(DQuat::from_rotation_y(FRAC_PI_2)));
    turned.reach([0.0, -5.0, 0.0]).assert_joints([2.4, -1.8, 0.0], [0.0, -5.0, 0.0]);
}

#[test]
fn a_hint_along_the_limb_still_lets_it_reach() {
    let mut arm = Arm::hanging();
    arm.limb.bend_hint = DVec3::NEG_Y;
    let arm = arm.reach([0.0, -5.0, 0.0]);
    let middle = arm.pose[LOWER].translation;
    assert_near(DVec3::new(middle.with_y(0.0).length(), middle.y, 0.0), [2.4, -1.8, 0.0]);
    assert_near(arm.pose[END].translation, [0.0, -5.0, 0.0]);
}

#[test]
fn the_bend_swings_with_the_limb() {
    Arm::hanging().reach([5.0, 0.0, 0.0]).assert_joints([1.8, 0.0, 2.4], [5.0, 0.0, 0.0]);
    // A knee that points forward points up once the leg is raised in front.
    Arm::hanging().reach([0.0, 0.0, 5.0]).assert_joints([0.0, 2.4, 1.8], [0.0, 0.0, 5.0]);
}

#[test]
fn a_limb_points_straight_at_a_target_out_of_reach() {
    let bent = Arm::new([0.0, -1.8, 2.4], [0.0, -5.0, 0.0]);
    bent.reach([60.0, 80.0, 0.0]).assert_joints([1.8, 2.4, 0.0], [4.2, 5.6, 0.0]);
}

#[test]
fn a_limb_folds_flat_toward_a_target_that_is_too_near() {
    Arm::hanging().reach([0.0, -0.5, 0.0]).assert_joints([0.0, 3.0, 0.0], [0.0, -1.0, 0.0]);
    let long_upper = Arm::new([0.0, -4.0, 0.0], [0.0, -7.0, 0.0]);
    long_upper.reach([0.5, 0.0, 0.0]).assert_joints([4.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
}

#[test]
fn a_folded_limb_unfolds() {
    let folded = Arm::new([0.0, -4.0, 0.0], [0.0, -1.0, 0.0]);
    folded.reach([0.0, -5.0, 0.0]).assert_joints([0.0, -3.2, 2.4], [0.0, -5.0, 0.0]);
}

#[test]
fn a_target_at_the_root_folds_the_limb_on_its_axis() {
    Arm::hanging().reach([0.0; 3]).assert_joints([0.0, 3.0, 0.0], [0.0, -1.0, 0.0]);
    Arm::new([0.0, -2.0, 0.0], [0.0, -4.0, 0.0]).reach([0.0; 3]).assert_joints([0.0, 0.0, 2.0], [0.0; 3]);
}

#[test]
fn with_one_bone_of_no_length_the_other_points_at_the_target() {
    Arm::new([0.0; 3], [0.0, -4.0, 0.0]).reach([9.0, 0.0, 0.0]).assert_joints([0.0; 3], [4.0, 0.0, 0.0]);
    let no_lower = Arm::new([0.0, -3.0, 0.0], [0.0, -3.0, 0.0]);
    no_lower.reach([1.0, 0.0, 0.0]).assert_joints([3.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
}

#[test]
fn a_limb_of_no_length_stays_put() {
    Arm::new([0.0; 3], [0.0; 3]).reach([1.0, 2.0, 3.0]).assert_joints([0.0; 3], [0.0; 3]);
}

#[test]
fn turned_mirrored_or_scaled_axes_at_rest_make_no_difference() {
    let tilted = rotation(DQuat::from_axis_angle(DVec3::new(0.6, 0.0, 0.8), 1.0));
    let mirrored = scale([-1.0, 1.0, 1.0]);
    for base in [tilted, mirrored, Transform { scale: mirrored.scale, ..tilted }, scale([0.01; 3])] {
        Arm::hanging_from(base).reach([5.0, 0.0, 0.0]).assert_joints([1.8, 0.0, 2.4], [5.0, 0.0, 0.0]);
    }
}

#[test]
fn a_limb_that_the_pose_has_scaled_uses_its_new_lengths() {
    let doubled = Arm::hanging().with_base_posed(scale([2.0; 3]));
    doubled.reach([0.0, -10.0, 0.0]).assert_joints([0.0, -3.6, 4.8], [0.0, -10.0, 0.0]);
}

#[test]
fn an_end_that_hangs_from_another_bone_is_brought_to_the_tip() {
    let loose = Arm::build(scale([2.0; 3]), [0.0, -3.0, 0.0], [0.0, -7.0, 0.0], BASE);
    loose.reach([20.0, 0.0, 0.0]).assert_joints([3.0, 0.0, 0.0], [7.0, 0.0, 0.0]);
}

#[test]
fn without_an_end_the_tip_is_a_point_on_the_lower_bone() {
    let mut arm = Arm::new([0.0, -3.0, 0.0], [0.0, -5.0, 0.0]);
    arm.limb = TwoBones { end: None, tip: DVec3::new(0.0, -7.0, 0.0), ..arm.limb };
    // The last bone is halfway from the middle joint to the tip.
    arm.reach([0.0, -5.0, 0.0]).assert_joints([0.0, -1.8, 2.4], [0.0, -3.4, 1.2]);
}

#[test]
fn aiming_swings_a_bone_with_its_descendants() {
    Arm::hanging().aim([0.0, 0.6, 0.8], 1.0).assert_joints([0.0, 1.8, 2.4], [0.0, 4.2, 5.6]);
}

#[test]
fn the_weight_of_an_aim_is_a_share_of_its_angle() {
    let cos_30 = 0.75_f64.sqrt();
    for (weight, x, y) in [(0.0, 0.0, -1.0), (1.0 / 3.0, 0.5, -cos_30), (0.5, FRAC_1_SQRT_2, -FRAC_1_SQRT_2)]
    {
        let arm = Arm::hanging().aim([10.0, 0.0, 0.0], weight);
        arm.assert_joints([3.0 * x, 3.0 * y, 0.0], [7.0 * x, 7.0 * y, 0.0]);
    }
}

#[test]
fn aiming_starts_from_where_the_pose_has_the_bone() {
    let raised = Arm::hanging().with_base_posed(rotation(DQuat::from_rotation_z(FRAC_PI_2)));
    raised.assert_joints([3.0, 0.0, 0.0], [7.0, 0.0, 0.0]);
    raised.aim([0.0, 0.0, 1.0], 1.0).assert_joints([0.0, 0.0, 3.0], [0.0, 0.0, 7.0]);
}

#[test]
fn aiming_straight_behind_turns_right_round() {
    Arm::hanging().aim([0.0, 1.0, 0.0], 1.0).assert_joints([0.0, 3.0, 0.0], [0.0, 7.0, 0.0]);
}

#[test]
fn aiming_at_the_head_of_the_bone_changes_nothing() {
    Arm::hanging().aim([0.0; 3], 1.0).assert_joints([0.0, -3.0, 0.0], [0.0, -7.0, 0.0]);
}

#[test]
fn a_limb_that_the_pose_has_mirrored_bends_and_aims_as_its_mirror_image() {
    let mirrored = |scales| Arm::hanging().with_base_posed(scale(scales));
    mirrored([-1.0, 1.0, 1.0]).reach([0.0, -5.0, 0.0]).assert_joints([0.0, -1.8, 2.4], [0.0, -5.0, 0.0]);
    mirrored([1.0, 1.0, -1.0]).reach([0.0, -5.0, 0.0]).assert_joints([0.0, -1.8, -2.4], [0.0, -5.0, 0.0]);
    for scales in [[-1.0, 1.0, 1.0], [1.0, -1.0, 1.0], [-1.0; 3]] {
        mirrored(scales).aim([0.0, 0.6, 0.8], 1.0).assert_joints([0.0, 1.8, 2.4], [0.0, 4.2, 5.6]);
    }
}
