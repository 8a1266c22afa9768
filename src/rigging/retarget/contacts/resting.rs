//! Rests hands, feet, knees and elbows on the floor by IK, once the trunk is in place.

use glam::{DQuat, DVec2, DVec3};

use super::Body;
use super::limb::{Chain, raising};
use super::samples::fade;
use super::touches::Touches;
use super::trunk::MIN_LEVER;
use crate::rigging::retarget::delta::Deltas;
use crate::rigging::retarget::flesh::Part;

/// A hand is taken at most this share of its arm's length below the shoulder, and this share away from it.
const MAX_DROP: f64 = 0.85;
const MAX_STRETCH: f64 = 0.96;
/// How far a thigh or an upper arm swings for its middle joint.
const MAX_SWING: f64 = 35.0_f64.to_radians();
/// A knee or an elbow is lowered only if it is bent by these many radians, since a straight one would bend backward.
const BENT: [f64; 2] = [0.3, 0.9];

/// A limb whose hand or foot has been put in place.
#[derive(Clone, Copy, Default)]
pub struct Placed {
    /// How high the hand or foot should be, and how far it had to rise for that.
    height: f64,
    rise: f64,
    /// From 0 to 1, how far the limb is too straight for its middle joint to be lowered.
    pub straightness: f64,
}

impl Body<'_> {
    /// How much lower the arm can take its hand.
    pub(super) fn spare_reach(&self, arm: usize, deltas: &Deltas) -> f64 {
        self.chains[arm].as_ref().map_or(0.0, |arm| {
            let [shoulder, _, wrist] = arm.joints(deltas);
            (MAX_DROP * arm.length - (shoulder.y - wrist.y)).max(0.0)
        })
    }

    /// How much further each elbow would bend as its arm goes to the floor.
    pub(super) fn elbow_bends(&self, deltas: &Deltas, touches: &Touches) -> DVec2 {
        let mut rested = deltas.clone();
        DVec2::from_array([0, 1].map(|arm| {
            self.chains[arm].as_ref().map_or(0.0, |chain| {
                let placed = self.rest_end(arm, &mut rested, touches, DVec3::ZERO);
                self.rest_middle(arm, &mut rested, touches, placed);
                (chain.bend(&rested) - chain.bend(deltas)).max(0.0)
            })
        }))
    }

    /// Elbows start to bend before their hands land. A straight arm would otherwise buckle within a frame.
    pub(super) fn bend_elbows(&self, deltas: &mut Deltas, bends: DVec2) {
        for (chain, bend) in self.chains.iter().zip(bends.to_array()) {
            if let Some(chain) = chain {
                chain.bend_further(deltas, bend);
            }
        }
    }

    /// `offsets` move the feet across the floor.
    pub(super) fn rest_ends(
        &self,
        deltas: &mut Deltas,
        touches: &Touches,
        offsets: [DVec3; 2],
    ) -> [Placed; 4] {
        let offsets = [DVec3::ZERO, DVec3::ZERO, offsets[0], offsets[1]];
        [0, 1, 2, 3].map(|limb| self.rest_end(limb, deltas, touches, offsets[limb]))
    }

    pub(super) fn rest_end(
        &self,
        limb: usize,
        deltas: &mut Deltas,
        touches: &Touches,
        offset: DVec3,
    ) -> Placed {
        let Some(chain) = &self.chains[limb] else { return Placed::default() };
        let height = self.flesh.height(Part::End(limb), deltas);
        let rise = touches.rise(Part::End(limb), height);
        self.move_end(limb, chain, deltas, offset.with_y(rise));
        let [root, middle, tip] = chain.joints(deltas);
        let (upper, lower) = ((middle - root).normalize_or_zero(), (tip - middle).normalize_or_zero());
        Placed { height: height + rise, rise, straightness: fade(upper.distance(lower), BENT) }
    }

    pub(super) fn rest_middles(&self, deltas: &mut Deltas, touches: &Touches, limbs: [Placed; 4]) {
        for (limb, placed) in limbs.into_iter().enumerate() {
            self.rest_middle(limb, deltas, touches, placed);
        }
    }

    fn rest_middle(&self, limb: usize, deltas: &mut Deltas, touches: &Touches, placed: Placed) {
        let Some(chain) = &self.chains[limb] else { return };
        let rise = touches.rise(Part::Middle(limb), self.flesh.height(Part::Middle(limb), deltas));
        let rise = if rise < 0.0 { rise * (1.0 - placed.straightness) } else { rise };
        if rise != 0.0 {
            raise_middle(chain, deltas, rise);
        }
        // A hand is not settled with the body, so it makes up for what IK has missed and its elbow has changed.
        let end = Part::End(limb);
        if end.is_of_arm() && self.flesh.has(end) && (rise != 0.0 || placed.rise != 0.0) {
            let miss = placed.height - self.flesh.height(end, deltas);
            self.move_end(limb, chain, deltas, DVec3::Y * miss);
        }
    }

    fn move_end(&self, limb: usize, chain: &Chain, deltas: &mut Deltas, offset: DVec3) {
        let goal = if Part::End(limb).is_of_arm() {
            hand_goal(chain, deltas, offset.y.max(-self.spare_reach(limb, deltas)))
        } else {
            chain.joints(deltas)[2] + offset
        };
        chain.reach(deltas, goal);
    }

    /// The last small lift, for what smoothing and IK have left: something touches the floor if anything should, and
    /// neither the trunk, the head nor a leg is in it.
    pub(super) fn settling(&self, deltas: &Deltas, touches: &Touches) -> f64 {
        let heights = self.flesh.heights(deltas);
        let gap = (heights.least(Part::ALL) - touches.goals.least(Part::ALL)).max(0.0);
        let lowest = heights.least(Part::ALL.into_iter().filter(|part| !part.is_of_arm()));
        (-gap * touches.now.greatest(Part::ALL)).max(-lowest) * touches.grounded
    }
}

/// Swings the thigh or the upper arm. Its joint has to leave the floor at any cost, but reaches for it only while bent.
fn raise_middle(chain: &Chain, deltas: &mut Deltas, rise: f64) {
    let [root, middle, _] = chain.joints(deltas);
    let swing = raising(middle - root, rise, MIN_LEVER * root.distance(middle));
    let swung = root + DQuat::from_scaled_axis(swing.clamp_length_max(MAX_SWING)) * (middle - root);
    let goal = if rise < 0.0 { chain.kept_bent(deltas, swung) } else { swung };
    chain.swing_middle(deltas, goal);
}

/// The wrist after it rises, drawn in toward the shoulder if it would be out of reach.
fn hand_goal(arm: &Chain, deltas: &Deltas, rise: f64) -> DVec3 {
    let [shoulder, _, wrist] = arm.joints(deltas);
    if rise == 0.0 {
        return wrist;
    }
    let reach = shoulder.distance(wrist).max(MAX_STRETCH * arm.length);
    let height = wrist.y + rise - shoulder.y;
    let level =
        (wrist - shoulder).with_y(0.0).clamp_length_max((reach * reach - height * height).max(0.0).sqrt());
    shoulder + level.with_y(height)
}
