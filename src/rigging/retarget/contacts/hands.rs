//! Brings the target's hands together when the source's meet, whatever the width of its shoulders or the size of its hands.

use glam::DVec3;

use super::Body;
use super::samples::fade;
use crate::rigging::retarget::delta::{Delta, Deltas, carry};
use crate::rigging::retarget::flesh::{Flesh, Part};

/// Hands meet up to the first gap, and are apart from the second. Both are shares of the source's size.
const MEETING: [f64; 2] = [0.02, 0.09];
/// An arm is stretched to at most this share of its length.
const MAX_STRETCH: f64 = 0.95;
/// Short arms draw the hands toward the body by at most this share of their length, in this many steps.
const MAX_DRAW: f64 = 0.3;
const DRAW_STEPS: usize = 6;
/// Then the shoulders slide, by at most this share.
const MAX_SLIDE: f64 = 0.3;

/// How the source's hands lie against each other.
#[derive(Default)]
pub struct Clasp {
    /// From 0 to 1, how far they meet.
    pub weight: f64,
    /// The unit vector from the right hand's centre to the left's.
    direction: DVec3,
    /// The distance between their centres, as a share of that at which they would just touch. At most 1.
    nesting: f64,
    /// The gap between them, scaled for the target.
    gap: f64,
}

impl Clasp {
    /// `size` is the source's, and `size_ratio` is the target's over that.
    pub fn read(flesh: &Flesh, deltas: &Deltas, size: f64, size_ratio: f64) -> Self {
        let Some(centres) = centres(flesh, deltas) else { return Self::default() };
        let (direction, distance) = (centres[0] - centres[1]).normalize_and_length();
        let touching = touching_distance(flesh, deltas, centres, direction);
        let gap = (distance - touching).max(0.0);
        Self {
            weight: fade(gap / size, MEETING),
            direction,
            nesting: if gap > 0.0 || touching <= 0.0 { 1.0 } else { distance / touching },
            gap: gap * size_ratio,
        }
    }
}

fn centres(flesh: &Flesh, deltas: &Deltas) -> Option<[DVec3; 2]> {
    Some([flesh.centre(Part::HANDS[0], deltas)?, flesh.centre(Part::HANDS[1], deltas)?])
}

/// How far apart the hands' centres are along `direction` when they just touch.
fn touching_distance(flesh: &Flesh, deltas: &Deltas, [left, right]: [DVec3; 2], direction: DVec3) -> f64 {
    flesh.extent(Part::HANDS[0], deltas, left, -direction)
        + flesh.extent(Part::HANDS[1], deltas, right, direction)
}

impl Body<'_> {
    pub(super) fn join_hands(&self, deltas: &mut Deltas, clasp: &Clasp) {
        let [Some(left), Some(right), ..] = &self.chains else { return };
        if clasp.weight == 0.0 {
            return;
        }
        let Some(centres) = centres(&self.flesh, deltas) else { return };
        let distance =
            touching_distance(&self.flesh, deltas, centres, clasp.direction) * clasp.nesting + clasp.gap;
        let half = (clasp.direction * distance - (centres[0] - centres[1])) * clasp.weight / 2.0;

        // Each arm, with its shoulder, its wrist's goal, and how far it reaches.
        let arms = [(left, half), (right, -half)].map(|(arm, shift)| {
            let [shoulder, _, wrist] = arm.joints(deltas);
            (arm, shoulder, wrist + shift, shoulder.distance(wrist).max(MAX_STRETCH * arm.length))
        });
        let overreach = |shift: DVec3| {
            arms.map(|(_, shoulder, goal, reach)| {
                let wanted = goal + shift - shoulder;
                wanted - wanted.clamp_length_max(reach)
            })
        };
        let mut shift = DVec3::ZERO;
        for _ in 0..DRAW_STEPS {
            shift = (shift - overreach(shift).iter().sum::<DVec3>() / 2.0)
                .clamp_length_max(MAX_DRAW * left.length);
        }
        if let Some(trunk) = self.collider {
            shift += trunk.push_out(centres[0].midpoint(centres[1]) + shift, deltas) * clasp.weight;
        }
        for ((arm, _, goal, _), excess) in arms.into_iter().zip(overreach(shift)) {
            carry(deltas, arm.bones(), Delta::shift(excess.clamp_length_max(MAX_SLIDE * arm.length)));
            arm.reach(deltas, goal + shift);
        }
    }
}
