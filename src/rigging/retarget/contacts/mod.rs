//! Carries contacts over from the source to the target, which rotations alone do only between bodies of one build.
//!
//! `touches` reads from the source's flesh how high each part is, and whether the hands meet. The target is then
//! corrected in passes over the samples of `recording`:
//!
//! 1. `feet` levels long feet, and `hands` joins the hands.
//! 2. `trunk` nods the head and tilts the trunk, and `feet` finds the offsets that stop planted feet from sliding.
//! 3. `trunk` lifts the body.
//! 4. `resting` takes the hands and feet to the floor, and then the elbows and knees, with the IK of `limb`.
//!
//! `samples` eases each contact in and out, and smooths the trunk's corrections. Every correction is the difference
//! between the target and the scaled source, so it is zero where they agree.

mod feet;
mod hands;
mod limb;
mod recording;
mod resting;
mod samples;
mod touches;
mod trunk;

use glam::DVec3;
use limb::Chain;
use recording::{Poses, Recording};
use touches::{SOLE_DEPTH, TouchReader};

use super::arm_clearance::TrunkCollider;
use super::delta::{Delta, Deltas, carry};
use super::flesh::{Flesh, Part, Soles};
use super::skin::Skin;
use super::source::Source;
use super::transfer::Transfer;
use crate::base::ids::BoneId;
use crate::rigging::Humanoid;

// Each correction is averaged over this many seconds each way.
const TURN_SMOOTHING: f64 = 0.15;
const LIFT_SMOOTHING: f64 = 0.07;
const ELBOW_SMOOTHING: f64 = 0.2;
/// A body in the air starts to rise this many seconds before its head or chest would be in the floor.
const VAULT_SECONDS: f64 = 0.35;
/// A knee or an elbow is let go of over this many seconds before its limb is straight.
const STRAIGHTENING_SECONDS: f64 = 0.3;

/// The target's poses, with the source's contacts.
pub struct Corrected {
    pub times: Vec<f64>,
    poses: Poses,
}

impl Corrected {
    /// `skin` is the target's. `None` unless the source is a humanoid that leads the target's hips, and both have legs.
    pub fn new(source: &Source, transfer: &Transfer, to: &Humanoid, skin: &Skin) -> Option<Self> {
        let from = source.humanoid.as_ref()?;
        if !transfer.is_led(to.hips) || !(to.leg_length() / from.leg_length()).is_normal() {
            return None;
        }
        let from_flesh = source.flesh(from);
        let body = Body::new(to, skin, transfer, (from, &from_flesh));
        let reader = TouchReader::new((from, &from_flesh), (to, &body.flesh));
        let mut recording = Recording::new(source, transfer, &reader, &body);
        body.correct(&mut recording);
        Some(Self { times: recording.samples.times, poses: recording.poses })
    }

    /// The target's deltas at one of `times`, by its number.
    pub fn deltas(&self, sample: usize) -> Deltas {
        self.poses.get(sample)
    }
}

/// The target, and those of its joints that may be corrected. They are the ones that follow the source.
struct Body<'a> {
    humanoid: &'a Humanoid,
    flesh: Flesh,
    collider: Option<&'a TrunkCollider>,
    /// The hips and their descendants.
    bones: Vec<BoneId>,
    /// The arms, and then the legs.
    chains: [Option<Chain>; 4],
    /// The joint that nods, with its descendants.
    neck: Option<(BoneId, Vec<BoneId>)>,
    /// The same for the ankle and the toes of each leg.
    foot_joints: [Vec<(BoneId, Vec<BoneId>)>; 2],
    /// See [`feet::levelling`].
    foot_levelling: f64,
}

impl<'a> Body<'a> {
    fn new(humanoid: &'a Humanoid, skin: &Skin, transfer: &'a Transfer, from: (&Humanoid, &Flesh)) -> Self {
        let flesh = Flesh::new(humanoid, skin, || Soles::new(humanoid, &[]));
        let joint = |bone: BoneId| transfer.is_led(bone).then(|| (bone, humanoid.figure.subtree(bone)));
        let chain = |limb, bend_hint| Chain::new(humanoid, limb, bend_hint, |bone| transfer.is_led(bone));
        let [left_arm, right_arm] = humanoid.arms.each_ref().map(|arm| chain(arm, -humanoid.forward()));
        let [left_leg, right_leg] = humanoid.legs.each_ref().map(|leg| chain(leg, humanoid.forward()));
        Self {
            humanoid,
            collider: transfer.trunk_collider(),
            bones: humanoid.figure.subtree(humanoid.hips),
            chains: [left_arm, right_arm, left_leg, right_leg],
            neck: humanoid.head.and_then(joint),
            foot_joints: humanoid.legs.each_ref().map(|leg| {
                leg.end.iter().chain(leg.digits.iter().flatten()).copied().filter_map(joint).collect()
            }),
            foot_levelling: feet::levelling(from, (humanoid, &flesh)),
            flesh,
        }
    }

    fn correct(&self, recording: &mut Recording) {
        self.turn_trunk(recording);
        let offsets = self.foot_offsets(recording);
        let lifts = self.lifts(recording, &offsets);
        let Recording { samples, touches, poses } = recording;
        let bends = poses.each(|index, deltas| {
            self.shift(deltas, DVec3::Y * lifts[index]);
            self.elbow_bends(deltas, &touches[index])
        });
        let bends = samples.smoothed(&bends, ELBOW_SMOOTHING);
        let mut placed = poses.each(|index, deltas| {
            self.bend_elbows(deltas, bends[index]);
            self.rest_ends(deltas, &touches[index], offsets[index])
        });
        for limb in 0..self.chains.len() {
            let weights: Vec<_> = placed.iter().map(|limbs| limbs[limb].straightness).collect();
            for (limbs, weight) in placed.iter_mut().zip(samples.eased(&weights, STRAIGHTENING_SECONDS)) {
                limbs[limb].straightness = weight;
            }
        }
        poses.each(|index, deltas| {
            self.rest_middles(deltas, &touches[index], placed[index]);
            let settling = self.settling(deltas, &touches[index]);
            self.shift(deltas, DVec3::Y * settling);
        });
    }

    /// The feet and hands go first, since the trunk has to allow for them.
    fn turn_trunk(&self, Recording { samples, touches, poses }: &mut Recording) {
        let nods = poses.each(|index, deltas| {
            self.level_feet(deltas, &touches[index]);
            self.join_hands(deltas, &touches[index].clasp);
            self.nod(deltas, &touches[index])
        });
        let nods = samples.smoothed(&nods, TURN_SMOOTHING);
        let tilts = poses.each(|index, deltas| {
            self.apply_nod(deltas, nods[index]);
            self.tilt(deltas, &touches[index])
        });
        let tilts = samples.smoothed(&tilts, TURN_SMOOTHING);
        poses.each(|index, deltas| self.apply_tilt(deltas, tilts[index]));
    }

    /// See [`feet::offsets`].
    fn foot_offsets(&self, Recording { samples, touches, poses }: &mut Recording) -> Vec<[DVec3; 2]> {
        let leg_length = self.humanoid.leg_length();
        let mut before = poses.get(0);
        let legs = poses.each(|index, deltas| {
            let before = std::mem::replace(&mut before, deltas.clone());
            let touches = &touches[index];
            [0, 1].map(|side| {
                let slip = self.flesh.slip(Part::FEET[side], &before, deltas, SOLE_DEPTH * leg_length);
                (slip, touches.now[Part::KNEES[side]] * (1.0 - self.knee_bearing(side, deltas, touches)))
            })
        });
        let [left, right] = [0, 1].map(|side| {
            let (slips, flatness): (Vec<_>, Vec<_>) = legs.iter().map(|legs| legs[side]).unzip();
            feet::offsets(samples, touches, side, &slips, &flatness, leg_length)
        });
        left.into_iter().zip(right).map(Into::into).collect()
    }

    /// How far the whole body rises at each sample. It leaps over a big head, which would otherwise throw it up as it lands.
    fn lifts(&self, recording: &mut Recording, offsets: &[[DVec3; 2]]) -> Vec<f64> {
        let Recording { samples, touches, poses } = recording;
        let (mut lifts, depths): (Vec<f64>, Vec<f64>) = poses
            .each(|index, deltas| {
                let heights = self.flesh.heights(deltas);
                let depth = (-heights.least([Part::Chest, Part::Head])).max(0.0) * touches[index].grounded;
                (self.lift(deltas, &heights, &touches[index], offsets[index]), depth)
            })
            .into_iter()
            .unzip();
        for (index, eased) in samples.eased(&depths, VAULT_SECONDS).into_iter().enumerate() {
            lifts[index] += (eased - depths[index]) * (1.0 - touches[index].now.greatest(Part::ALL));
        }
        samples.smoothed(&lifts, LIFT_SMOOTHING)
    }

    /// The point between the hip joints.
    fn pelvis(&self, deltas: &Deltas) -> DVec3 {
        let [left, right] = self.humanoid.legs.each_ref().map(|leg| deltas[leg.upper].apply(leg.root()));
        left.midpoint(right)
    }

    fn shift(&self, deltas: &mut Deltas, offset: DVec3) {
        carry(deltas, &self.bones, Delta::shift(offset));
    }
}
