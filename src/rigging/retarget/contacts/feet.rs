//! Keeps planted feet from sliding, and long feet from digging in.

use glam::{DQuat, DVec3};

use super::Body;
use super::samples::{Samples, fade};
use super::touches::Touches;
use crate::rigging::Humanoid;
use crate::rigging::retarget::delta::{Delta, Deltas, carry};
use crate::rigging::retarget::flesh::{Flesh, Part};

/// A foot in the air loses its offset in about this many seconds.
const RELEASE_SECONDS: f64 = 0.12;
/// A planted foot holds its place this many times as stiffly.
const GRIP: f64 = 1e5;
/// A leg that lies flat keeps its foot where it is this many times as stiffly, since its knee has no room to bend.
const FLAT_STIFFNESS: f64 = 100.0;
/// A foot is moved by at most this share of the leg's length.
const MAX_OFFSET: f64 = 0.4;
/// A foot of up to this many times the source's length, for its leg, tips as the source's does.
const MAX_FOOT_RATIO: f64 = 1.25;
/// A skeleton's foot ends at its ball, and a whole foot is about this many times as long.
const WITH_TOES: f64 = 1.3;
/// A foot that is tipped by the first angle is levelled fully. One at the second is upside down, and is left alone.
const OVERTURNED: [f64; 2] = [100.0_f64.to_radians(), 175.0_f64.to_radians()];

/// The offset across the floor at each sample that makes one sole move as the source's does while that is planted.
///
/// `slips` is how far the target's sole has moved since the last sample. The offsets are the least that cancel the
/// difference, by least squares over the whole clip. So half of a slide is taken up before the foot lands, and half after.
/// `flatness` is from 0 to 1, how far the leg lies flat on the floor. The slide is then taken up before or after that.
pub fn offsets(
    samples: &Samples,
    touches: &[Touches],
    side: usize,
    slips: &[DVec3],
    flatness: &[f64],
    leg_length: f64,
) -> Vec<DVec3> {
    // For the step that ends at each sample: how firmly it is held, and the change of offset that it asks for.
    let mut steps = vec![(0.0, DVec3::ZERO); touches.len() + 1];
    for index in 1..touches.len() {
        let planted =
            touches[index - 1].planted[side].min(touches[index].planted[side]) * touches[index].grounded;
        let seconds = samples.times[index] - samples.times[index - 1];
        let grip = 1.0 + GRIP * (planted * planted) * (planted * planted);
        let change = (touches[index].slips[side] - slips[index]) * planted;
        steps[index] = (grip * RELEASE_SECONDS * RELEASE_SECONDS / seconds, change);
    }
    let mut offsets = solve(samples, &steps, flatness);
    if samples.is_cycle {
        close_cycle(&mut offsets, &steps);
    }
    offsets.iter().map(|offset| offset.clamp_length_max(MAX_OFFSET * leg_length)).collect()
}

/// The normal equations are tridiagonal, and this is the Thomas algorithm.
fn solve(samples: &Samples, steps: &[(f64, DVec3)], flatness: &[f64]) -> Vec<DVec3> {
    // Each offset is a value, plus a share of the next offset.
    let mut rows: Vec<(DVec3, f64)> = Vec::new();
    for (index, pair) in steps.windows(2).enumerate() {
        let [(before, change_before), (after, change_after)] = [pair[0], pair[1]];
        let (value, share) = rows.last().copied().unwrap_or_default();
        let cost = samples.span(index) * (1.0 + FLAT_STIFFNESS * flatness[index]);
        let pivot = (cost + before * (1.0 - share) + after).max(f64::MIN_POSITIVE);
        rows.push((((change_before + value) * before - change_after * after) / pivot, after / pivot));
    }
    let mut offsets = vec![DVec3::ZERO; rows.len()];
    let mut next = DVec3::ZERO;
    for (offset, &(value, share)) in offsets.iter_mut().zip(&rows).rev() {
        next = value + next * share;
        *offset = next;
    }
    offsets
}

/// Makes the last offset the first again. The steps that are held least take up the difference.
fn close_cycle(offsets: &mut [DVec3], steps: &[(f64, DVec3)]) {
    let last = offsets.len() - 1;
    let mismatch = offsets[last] - offsets[0];
    let give = |index: usize| if index == 0 { 0.0 } else { steps[index].0.recip() };
    let total = (0..=last).map(give).sum::<f64>().max(f64::MIN_POSITIVE);
    let mut share = -0.5;
    for (index, offset) in offsets.iter_mut().enumerate() {
        share += give(index) / total;
        *offset -= mismatch * share;
    }
}

/// The share of its tilt that the target's foot loses near the floor. A foot that is long for its leg would otherwise
/// lift the ankle far higher than the source's, and fold the leg.
pub fn levelling(from: (&Humanoid, &Flesh), to: (&Humanoid, &Flesh)) -> f64 {
    let [from, to] = [from, to].map(|(humanoid, flesh)| {
        let length = flesh.foot_extent(humanoid, humanoid.legs[0].tip(), humanoid.forward());
        length * if flesh.is_estimated { WITH_TOES } else { 1.0 } / humanoid.leg_length()
    });
    let ratio = MAX_FOOT_RATIO * from / to;
    if ratio > 0.0 && ratio < 1.0 { 1.0 - ratio * ratio } else { 0.0 }
}

impl Body<'_> {
    pub(super) fn level_feet(&self, deltas: &mut Deltas, touches: &Touches) {
        if self.foot_levelling == 0.0 {
            return;
        }
        let up = self.humanoid.up();
        for (side, joints) in self.foot_joints.iter().enumerate() {
            // Feet do not stand on their soles when the body kneels or lies.
            let is_down = touches.eased.greatest([Part::Seat, Part::KNEES[side]]);
            let share =
                self.foot_levelling * touches.eased[Part::FEET[side]] * (1.0 - is_down) * touches.grounded;
            let levelled = |rotation: DQuat| {
                let (axis, angle) =
                    ((rotation * up).cross(DVec3::Y), (rotation * up).angle_between(DVec3::Y));
                DQuat::from_scaled_axis(axis.normalize_or_zero() * angle * fade(angle, OVERTURNED) * share)
                    * rotation
            };
            let rotations: Vec<_> = joints.iter().map(|&(bone, _)| levelled(deltas[bone].rotation)).collect();
            for (&(bone, ref subtree), rotation) in joints.iter().zip(rotations) {
                let joint = deltas[bone].apply(self.humanoid.figure.heads[bone]);
                let turn = (rotation * deltas[bone].rotation.inverse()).normalize();
                carry(deltas, subtree, Delta::around(joint, turn));
            }
        }
    }
}
