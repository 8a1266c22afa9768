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

impl Body<'_> {
    /// How much lower the arm can take its hand.
    pub(super) fn spare_reach(&self, arm: usize, deltas: &Deltas) -> f64 {
        self.chains[arm].as_ref().map_or(0.0, |arm| {
            let [shoulder, _, wrist] = arm.joints(deltas);
            (MAX_DROP * arm.length - (shoulder.y - wrist.y)).max(0.0)
        })
    }

    /// How much further each elbow would bend in [`Self::rest_limbs`].
    pub(super) fn elbow_bends(&self, deltas: &Deltas, touches: &Touches) -> DVec2 {
        let mut rested = deltas.clone();
        DVec2::from_array([0, 1].map(|arm| {
            self.chains[arm].as_ref().map_or(0.0, |chain| {
                self.rest_limb(arm, chain, &mut rested, touches, DVec3::ZERO);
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
    pub(super) fn rest_limbs(&self, deltas: &mut Deltas, touches: &Touches, offsets: [DVec3; 2]) {
        for (limb, offset) in [DVec3::ZERO, DVec3::ZERO, offsets[0], offsets[1]].into_iter().enumerate() {
            if let Some(chain) = &self.chains[limb] {
                self.rest_limb(limb, chain, deltas, touches, offset);
            }
        }
    }

    fn rest_limb(&self, limb: usize, chain: &Chain, deltas: &mut Deltas, touches: &Touches, offset: DVec3) {
        let end = Part::End(limb);
        let height = self.flesh.height(end, deltas);
        let rise = touches.rise(end, height);
        self.move_end(limb, chain, deltas, offset.with_y(rise));
        let is_swung = self.rest_middle(chain, Part::Middle(limb), deltas, touches);
        // A hand is not settled with the body, so it makes up for what IK has missed and its elbow has changed.
        if end.is_of_arm() && self.flesh.has(end) && (is_swung || rise != 0.0) {
            let miss = height + rise - self.flesh.height(end, deltas);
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

    /// Gives whether the joint had to move.
    fn rest_middle(&self, chain: &Chain, part: Part, deltas: &mut Deltas, touches: &Touches) -> bool {
        let rise = touches.rise(part, self.flesh.height(part, deltas));
        let [root, middle, tip] = chain.joints(deltas);
        let (upper, lower) = ((middle - root).normalize_or_zero(), (tip - middle).normalize_or_zero());
        let rise = if rise < 0.0 { rise * (1.0 - fade(upper.distance(lower), BENT)) } else { rise };
        if rise != 0.0 {
            let swing = raising(middle - root, rise, MIN_LEVER * root.distance(middle));
            chain.swing_middle(deltas, DQuat::from_scaled_axis(swing.clamp_length_max(MAX_SWING)));
        }
        rise != 0.0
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
