//! Inverse kinematics: aim IK and analytic two-bone IK. Every point, direction and rotation here is in model space.

#[cfg(test)]
mod tests;
mod turn;

use glam::{DAffine3, DQuat, DVec3};
pub use turn::{AimRule, AimStyle, Turn};

use super::{Blend, Skeleton};
use crate::base::ids::{BoneId, TiSlice, TiVec};
use crate::base::math::{Transform, inverse, rotation_of};

/// How far the bend hint pushes the middle joint when its side is chosen, as a share of the upper bone's length.
const HINT_STRENGTH: f64 = 0.1;
/// The law of cosines divides by the distance from root to tip, so a limb is never folded closer than this.
const MIN_SPAN: f64 = 1e-12;

/// A limb for two-bone IK. Its *root* is the head of `upper`, its *middle joint* is the head of `lower`, and its *tip*
/// is the end effector.
#[derive(Clone, Copy)]
pub struct TwoBones {
    pub upper: BoneId,
    pub lower: BoneId,
    /// The tip at rest, which moves with `lower`. If `end` is under `lower`, the head of `end` is the tip instead.
    pub tip: DVec3,
    /// The hand or the foot. Wherever it is in the hierarchy, it is kept at the tip.
    pub end: Option<BoneId>,
    /// The bend hint, or pole vector, at rest: which way the middle joint goes when a straight limb bends. Unit length.
    pub bend_hint: DVec3,
}

impl TwoBones {
    /// How [`Poser::reach`] turns the upper and the lower bone of a limb with this root, middle joint and tip.
    pub fn turns(joints: [DVec3; 3], bend_hint: DVec3, target: DVec3) -> [DQuat; 2] {
        let [root, middle, tip] = joints;
        let [new_middle, new_tip] = bend(joints, bend_hint, target);
        let upper = shortest_arc(middle - root, new_middle - root);
        [upper, shortest_arc(upper * (tip - middle), new_tip - new_middle) * upper]
    }
}

/// Edits a pose, and keeps its local-space and model-space forms in step.
pub struct Poser<'a> {
    pub skeleton: &'a Skeleton,
    /// Each bone's transform in local space.
    pub locals: &'a mut TiSlice<BoneId, Transform>,
    /// Each bone's matrix from bone space to model space.
    pub pose: &'a mut TiVec<BoneId, DAffine3>,
}

impl Poser<'_> {
    /// Aim IK: swings the bone so that what pointed along `axis` at rest points at `target`.
    ///
    /// `weight` is the share of that swing, from 0 to 1. A target at the bone's head changes nothing.
    pub fn aim(&mut self, bone: BoneId, axis: DVec3, target: DVec3, weight: f64) {
        let facing = self.carried(bone, axis);
        let swing = shortest_arc(facing, target - self.head(bone));
        self.rotate(bone, DQuat::IDENTITY.blend(swing, weight));
    }

    /// Two-bone IK: bends the limb so that its tip is at `target`.
    ///
    /// The bones keep their lengths, so the limb points straight at a target that is too far, and folds flat toward one
    /// that is too near.
    pub fn reach(&mut self, limb: &TwoBones, target: DVec3) {
        let root = self.head(limb.upper);
        let middle = self.head(limb.lower);
        let tip = self.tip(limb);
        let [new_middle, new_tip] =
            bend([root, middle, tip], self.carried(limb.upper, limb.bend_hint), target);
        self.rotate(limb.upper, shortest_arc(middle - root, new_middle - root));
        let middle = self.head(limb.lower);
        self.rotate(limb.lower, shortest_arc(self.tip(limb) - middle, new_tip - middle));
        if let Some(end) = limb.end {
            self.translate(end, self.tip(limb) - self.head(end));
        }
    }

    /// Turns the limb about the line from its root to its tip, by `weight` of the way until its middle joint faces `pole`.
    /// The end bone keeps its rotation, so that a foot stays flat.
    pub fn swivel(&mut self, limb: &TwoBones, pole: DVec3, weight: f64) {
        let root = self.head(limb.upper);
        let Some(axis) = (self.tip(limb) - root).try_normalize() else { return };
        let upper = self.head(limb.lower) - root;
        let mut side = upper.reject_from_normalized(axis);
        if side.length() < 1e-4 * upper.length() {
            side = self.carried(limb.upper, limb.bend_hint).reject_from_normalized(axis);
        }
        let toward = (pole - root).reject_from_normalized(axis);
        let half_angle = weight * libm::atan2(side.cross(toward).dot(axis), side.dot(toward)) / 2.0;
        let turn = DQuat::from_vec4((axis * libm::sin(half_angle)).extend(libm::cos(half_angle)));
        self.rotate(limb.upper, turn);
        if let Some(end) = limb.end.filter(|&end| self.skeleton.is_under(end, limb.lower)) {
            self.rotate(end, turn.inverse());
        }
    }

    /// Where the limb's tip is now.
    pub fn tip(&self, limb: &TwoBones) -> DVec3 {
        match limb.end {
            Some(end) if self.skeleton.is_under(end, limb.lower) => self.head(end),
            _ => self.skeleton.posed_point(self.pose, limb.lower, limb.tip),
        }
    }

    /// Rotates the bone and its descendants about its head.
    pub fn rotate(&mut self, bone: BoneId, rotation: DQuat) {
        let parent = rotation_of(self.parent_to_model(bone).matrix3);
        let local = &mut self.locals[bone];
        local.rotation = (parent.inverse() * rotation * parent * local.rotation).normalize();
        self.skeleton.forward_kinematics(self.locals, self.pose);
    }

    /// Moves the bone and its descendants, unless its parent is scaled flat.
    pub fn translate(&mut self, bone: BoneId, offset: DVec3) {
        let model_to_parent = inverse(self.parent_to_model(bone));
        self.locals[bone].translation +=
            model_to_parent.map_or(DVec3::ZERO, |matrix| matrix.transform_vector3(offset));
        self.skeleton.forward_kinematics(self.locals, self.pose);
    }

    /// Where the bone has taken a direction at rest. A bone that is mirrored mirrors it too.
    fn carried(&self, bone: BoneId, direction: DVec3) -> DVec3 {
        let from_rest = self.pose[bone].matrix3 * self.skeleton.inverse_rest_matrix(bone).matrix3;
        let turned = rotation_of(from_rest) * direction;
        // The rotation of a mirroring matrix is that of its negative.
        if from_rest.determinant() < 0.0 { -turned } else { turned }
    }

    fn head(&self, bone: BoneId) -> DVec3 {
        self.pose[bone].translation
    }

    fn parent_to_model(&self, bone: BoneId) -> DAffine3 {
        self.skeleton.parent(bone).map_or(DAffine3::IDENTITY, |parent| self.pose[parent])
    }
}

/// Where a limb's middle joint and tip go, for the tip to be as near as it can to `target`.
fn bend([root, middle, tip]: [DVec3; 3], bend_hint: DVec3, target: DVec3) -> [DVec3; 2] {
    let upper_length = root.distance(middle);
    let lower_length = middle.distance(tip);

    // The limb's axis is the line from its root to its tip, and its span is that line's length.
    let axis = (tip - root).normalize_or(DVec3::NEG_Y);
    let new_axis = (target - root).normalize_or(axis);
    let span = root
        .distance(target)
        .min(upper_length + lower_length)
        .max((upper_length - lower_length).abs())
        .max(MIN_SPAN);

    // The middle joint keeps to the side that it is on. The hint decides only when the limb is nearly straight.
    let hint = bend_hint * (HINT_STRENGTH * upper_length);
    let side = (middle - root).reject_from_normalized(axis) + hint;
    let new_side = (shortest_arc(axis, new_axis) * side)
        .reject_from_normalized(new_axis)
        .normalize_or(new_axis.any_orthonormal_vector());

    // The law of cosines gives the middle joint's distance along the axis, and Pythagoras its distance from it.
    let along = (span * span + upper_length * upper_length - lower_length * lower_length) / (2.0 * span);
    let across = (upper_length * upper_length - along * along).max(0.0).sqrt();
    [root + new_axis * along + new_side * across, root + new_axis * span]
}

/// The least rotation from one direction to another, or the identity if either has no length.
fn shortest_arc(from: DVec3, to: DVec3) -> DQuat {
    match (from.try_normalize(), to.try_normalize()) {
        (Some(from), Some(to)) => DQuat::from_rotation_arc(from, to),
        _ => DQuat::IDENTITY,
    }
}
