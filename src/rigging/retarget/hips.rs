//! Moves the target's hips as far as the source's, scaled by leg length. `contacts` then finds their height.

use glam::{DAffine3, DVec3};

use super::delta::Deltas;
use super::source::Source;
use crate::base::ids::{BoneId, TiSlice};
use crate::rigging::Humanoid;

pub struct HipTravel<'a> {
    from: &'a Humanoid,
    to: &'a Humanoid,
    /// The target's leg length over the source's.
    leg_ratio: f64,
    /// Where the source's pelvis is when the target's is at rest. It is at rest too, unless the clip starts far from there.
    source_origin: DVec3,
}

impl<'a> HipTravel<'a> {
    pub fn new(source: &Source, from: &'a Humanoid, to: &'a Humanoid) -> Self {
        let start = source.pose(0.0);
        let at_rest = pelvis(from, |bone| source.heads[bone]);
        let at_start = pelvis(from, |bone| start[bone].translation);
        let starts_far_off = (at_start - at_rest).with_y(0.0).length() > from.leg_length();
        let leg_ratio = to.leg_length() / from.leg_length();
        Self {
            from,
            to,
            leg_ratio: if leg_ratio.is_finite() { leg_ratio } else { 1.0 },
            source_origin: if starts_far_off { at_start } else { at_rest },
        }
    }

    /// What has to be added to the target's `deltas` when the source is in `pose`.
    pub fn translation(&self, pose: &TiSlice<BoneId, DAffine3>, deltas: &Deltas) -> DVec3 {
        let heads = &self.to.figure.heads;
        let travel = (pelvis(self.from, |bone| pose[bone].translation) - self.source_origin) * self.leg_ratio;
        self.to.pelvis() + travel - pelvis(self.to, |bone| deltas[bone].apply(heads[bone]))
    }
}

/// The point between the hip joints, when each bone's head is where `head` says.
fn pelvis(humanoid: &Humanoid, head: impl Fn(BoneId) -> DVec3) -> DVec3 {
    head(humanoid.legs[0].upper).midpoint(head(humanoid.legs[1].upper))
}
