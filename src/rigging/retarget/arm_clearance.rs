//! Keeps the target's arms out of a trunk that is stouter than the performer's.
//!
//! An arm that is inside swings outward, but only a little, so that its gesture still reads the same. The shoulder slides
//! out for the rest.

use glam::{DQuat, DVec3};

use super::delta::Delta;
use crate::anim::SkinPoint;
use crate::base::ids::{BoneId, TiSlice};
use crate::rigging::humanoid::{Humanoid, Limb};

const MAX_SWING: f64 = 9.0_f64.to_radians();
/// As a share of the arm's length.
const MAX_SLIDE: f64 = 0.22;
/// The collider takes in this share of the trunk's skin, which leaves out a cape or a belt's buckle.
const COVERAGE: f64 = 0.9;
/// The trunk is measured up to this share of the shoulders' height, since it widens into the arms above that.
const ARMPIT_HEIGHT: f64 = 0.8;

/// An upright elliptical cylinder around the trunk. *Trunk space* is model space at rest, turned so that the figure
/// stands along Y and faces +Z.
pub struct TrunkCollider {
    trunk_to_model: DQuat,
    /// The centre of its base in trunk space, at the height of the hip joints.
    base: DVec3,
    /// Half its width, the height of the shoulders, and half its depth. The width and depth have a margin for the arm.
    size: DVec3,
    /// The bone that it moves with.
    bone: BoneId,
}

impl TrunkCollider {
    /// `None` without skin to measure.
    pub fn fit(humanoid: &Humanoid, skin: &[SkinPoint]) -> Option<Self> {
        let trunk_to_model = humanoid.orientation();
        let model_to_trunk = trunk_to_model.inverse();
        let arm = &humanoid.arms[0];
        let pelvis = model_to_trunk * humanoid.pelvis();
        let height = (model_to_trunk * arm.root()).y - pelvis.y;
        let points: Vec<_> = skin
            .iter()
            .filter(|(_, bone)| *bone == humanoid.hips || humanoid.spine.contains(bone))
            .map(|&(point, _)| model_to_trunk * point - pelvis)
            .filter(|point| point.y < ARMPIT_HEIGHT * height)
            .collect();
        let back = quantile(points.iter().map(|point| point.z), (1.0 - COVERAGE) / 2.0)?;
        let front = quantile(points.iter().map(|point| point.z), (1.0 + COVERAGE) / 2.0)?;
        let half_width = quantile(points.iter().map(|point| point.x.abs()), COVERAGE)?;

        // Flesh gives, so an arm may sink in by half.
        let margin = forearm_radius(arm, skin)? / 2.0;
        let size = DVec3::new(half_width + margin, height, (front - back) / 2.0 + margin);
        let base = pelvis + DVec3::Z * back.midpoint(front);
        let bone = humanoid.spine.first().copied().unwrap_or(humanoid.hips);
        (size.min_element() > 0.0).then_some(Self { trunk_to_model, base, size, bone })
    }

    /// What has to follow the deltas of the upper arm and its descendants, to take the arm out of the trunk.
    pub fn arm_correction(&self, arm: &Limb, deltas: &TiSlice<BoneId, Delta>) -> Delta {
        let shoulder = deltas[arm.upper].apply(arm.root());
        let elbow = deltas[arm.upper].apply(arm.middle());
        let wrist = deltas[arm.last_long_bone()].apply(arm.tip());
        let push_out = |point| self.push_out(point, deltas);

        // For a small angle, the rotation vector about the shoulder that moves the point as it is pushed.
        let swing_for = |point: DVec3| {
            (point - shoulder).cross(push_out(point)) / point.distance_squared(shoulder).max(1e-30)
        };
        let swing =
            DQuat::from_scaled_axis((swing_for(elbow) + swing_for(wrist)).clamp_length_max(MAX_SWING));

        let swung = Delta::around(shoulder, swing);
        let elbow_push = push_out(swung.apply(elbow));
        let wrist_push = push_out(swung.apply(wrist));
        let max_slide = elbow_push.length().max(wrist_push.length()).min(MAX_SLIDE * arm.length());
        let slide = (elbow_push + wrist_push).clamp_length_max(max_slide);
        Delta::about(shoulder, shoulder + slide, swing)
    }

    /// From a posed point straight out from the axis to the surface, in model space. Zero for a point outside.
    pub fn push_out(&self, point: DVec3, deltas: &TiSlice<BoneId, Delta>) -> DVec3 {
        let trunk = deltas[self.bone];
        let from_base = self.trunk_to_model.inverse() * trunk.unapply(point) - self.base;
        let from_axis = from_base.with_y(0.0);
        // Both are shares of the cylinder's size, so the surface is at a radius of 1.
        let height = from_base.y / self.size.y;
        let radius = (from_axis / self.size).length();
        // The push fades at the ends, and at the axis where no way out is nearest, so that the arm never jumps.
        let strength = (2.0 + 2.0 * height).min(4.0 - 4.0 * height).min(4.0 * radius).clamp(0.0, 1.0);
        let growth = (1.0 / radius.max(1e-9) - 1.0).max(0.0);
        trunk.rotation * (self.trunk_to_model * from_axis * (strength * growth))
    }
}

/// The median distance of the forearm's skin from its bone. Zero without skin, and `None` if the bone has no length.
fn forearm_radius(arm: &Limb, skin: &[SkinPoint]) -> Option<f64> {
    let axis = (arm.tip() - arm.middle()).try_normalize()?;
    let forearm = skin.iter().filter(|(_, bone)| *bone == arm.last_long_bone());
    let distances = forearm.map(|&(point, _)| (point - arm.middle()).reject_from_normalized(axis).length());
    Some(quantile(distances, 0.5).unwrap_or(0.0))
}

/// The value that this share of the values lie below. `None` if there are none.
pub fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let index = (values.len() as f64 * share) as usize;
    (index < values.len()).then(|| *values.select_nth_unstable_by(index, f64::total_cmp).1)
}
