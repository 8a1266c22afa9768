//! Turns posed bones toward points. Everything here is in model space.

use glam::{DAffine3, DQuat, DVec3};

use super::{Blend, Skeleton};
use crate::base::math::{Transform, inverse, rotation_of};

/// Two bones in a row, and the point at the end of the second.
#[derive(Clone, Copy)]
pub struct TwoBones {
    pub upper: usize,
    pub lower: usize,
    /// At rest. It moves with `end` if that hangs from `lower`, and otherwise with `lower`.
    pub tip: DVec3,
    /// The hand or the foot.
    pub end: Option<usize>,
    /// Which way the joint between them juts when the limb is straight, at rest.
    pub bend: DVec3,
}

pub struct Poser<'a> {
    pub skeleton: &'a Skeleton,
    pub locals: &'a mut [Transform],
    /// Kept in step with `locals`.
    pub bones: &'a mut Vec<DAffine3>,
}

impl Poser<'_> {
    fn parent(&self, bone: usize) -> DAffine3 {
        self.skeleton.bones()[bone].parent.map_or(DAffine3::IDENTITY, |parent| self.bones[parent])
    }

    /// About its head, with all that hangs from it.
    pub fn turn(&mut self, bone: usize, turn: DQuat) {
        let axes = rotation_of(self.parent(bone).matrix3);
        self.locals[bone].rotation = (axes.inverse() * turn * axes * self.locals[bone].rotation).normalize();
        self.skeleton.chain(self.locals, self.bones);
    }

    pub fn shift(&mut self, bone: usize, by: DVec3) {
        self.locals[bone].translation +=
            inverse(self.parent(bone)).map_or(DVec3::ZERO, |back| back.transform_vector3(by));
        self.skeleton.chain(self.locals, self.bones);
    }

    /// Swings the bone, by this share, so that what pointed along `axis` at rest points at `target`.
    pub fn aim(&mut self, bone: usize, axis: DVec3, target: DVec3, share: f64) {
        let (facing, wanted) =
            (self.skeleton.turned(self.bones, bone) * axis, target - self.bones[bone].translation);
        self.turn(bone, DQuat::IDENTITY.blend(arc(facing, wanted), share));
    }

    pub fn tip(&self, limb: &TwoBones) -> DVec3 {
        match limb.end.filter(|&end| self.skeleton.line(end).any(|above| above == limb.lower)) {
            Some(end) => self.bones[end].translation,
            None => self.skeleton.carried(self.bones, limb.lower, limb.tip),
        }
    }

    /// Bends the limb so that its tip is at `target`, or stretches it toward that.
    pub fn reach(&mut self, limb: &TwoBones, target: DVec3) {
        let [root, joint] = [limb.upper, limb.lower].map(|bone| self.bones[bone].translation);
        let tip = self.tip(limb);
        let (first, second, along) =
            (root.distance(joint), joint.distance(tip), (tip - root).normalize_or(DVec3::NEG_Y));
        let way = (target - root).normalize_or(along);
        let span = root.distance(target).min(first + second).max((first - second).abs()).max(1e-12);
        // The joint keeps to the side that it is on, and the hint decides only when the limb is nearly straight.
        let side = (joint - root).reject_from_normalized(along)
            + self.skeleton.turned(self.bones, limb.upper) * limb.bend * (0.1 * first);
        let side =
            (arc(along, way) * side).reject_from_normalized(way).normalize_or(way.any_orthonormal_vector());
        let forward = (span * span + first * first - second * second) / (2.0 * span);
        let bent = root + way * forward + side * (first * first - forward * forward).max(0.0).sqrt();

        self.turn(limb.upper, arc(joint - root, bent - root));
        let joint = self.bones[limb.lower].translation;
        self.turn(limb.lower, arc(self.tip(limb) - joint, root + way * span - joint));
        if let Some(end) = limb.end {
            self.shift(end, self.tip(limb) - self.bones[end].translation);
        }
    }
}

/// The least turn from one direction to another, or none if either has no length.
fn arc(from: DVec3, to: DVec3) -> DQuat {
    from.try_normalize()
        .zip(to.try_normalize())
        .map_or(DQuat::IDENTITY, |(from, to)| DQuat::from_rotation_arc(from, to))
}
