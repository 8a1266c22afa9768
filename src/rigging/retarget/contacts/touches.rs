//! Reads from the source what touches what at each sample. All that it gives is scaled for the target.

use glam::DVec3;

use super::hands::Clasp;
use super::samples::{Samples, fade};
use crate::rigging::Humanoid;
use crate::rigging::retarget::delta::Deltas;
use crate::rigging::retarget::flesh::{Flesh, Part, PerPart, size};

// These distances are shares of the source's leg length.
/// A planted foot wobbles by this much.
const WOBBLE: f64 = 0.02;
/// A part touches the floor up to the first height, and is clear of it from the second.
const TOUCHING: [f64; 2] = [0.03, 0.15];
/// The same for a foot to be planted.
const PLANTED: [f64; 2] = [0.025, 0.06];
/// The higher foot is planted only at under these speeds, in a second. The lower one may move, as in a walk on the spot.
const STILL: [f64; 2] = [0.3, 0.8];
/// A foot is the higher one by this much.
const HIGHER: [f64; 2] = [0.0, 0.015];
/// A body that is this far below its floor is not on it, as when it swims or goes down stairs.
const SUBMERGED: [f64; 2] = [0.18, 0.3];
/// Nor is a skin that stays this far below for a while. A foot that only dips through the floor is kept out of it.
const WADING: [f64; 2] = [0.08, 0.13];
/// The underside of a foot is this deep, as a share of its own leg's length.
pub const SOLE_DEPTH: f64 = 0.012;

/// A correction starts this many seconds before its contact, and ends as long after.
const EASE_SECONDS: f64 = 0.35;
/// A part off the floor need not be exactly at its goal. It is left alone down to this share of that height, and a foot
/// that swings is left alone up to this share more.
const BELOW_GOAL: f64 = 0.25;
const ABOVE_GOAL: f64 = 1.0;

pub struct Touches {
    /// How far above the floor each part should be. Never negative.
    pub goals: PerPart<f64>,
    /// From 0 to 1, how far each part touches the floor now.
    pub now: PerPart<f64>,
    /// The same, eased in and out.
    pub eased: PerPart<f64>,
    /// 1, or 0 while the source is below its floor.
    pub grounded: f64,
    /// 1, or 0 while it is deep enough to be wading.
    shallow: f64,
    /// How far above the floor the hip joints are, unless a contact moves them.
    pub pelvis_height: f64,
    /// From 0 to 1, how far each foot is planted.
    pub planted: [f64; 2],
    /// How far each sole has moved across the floor since the last sample.
    pub slips: [DVec3; 2],
    pub clasp: Clasp,
}

impl Touches {
    /// How far a part at this height has to rise: toward its goal if it touches, and otherwise only out of the floor.
    pub fn rise(&self, part: Part, height: f64) -> f64 {
        let (goal, weight) = (self.goals[part], self.eased[part]);
        let allowance = if Part::FEET.contains(&part) { ABOVE_GOAL * (1.0 - self.now[part]) } else { 0.0 };
        let near_enough = height.min(goal * (1.0 + allowance)).max(goal * BELOW_GOAL);
        (weight * (near_enough - height) + (1.0 - weight) * (-height).max(0.0)) * self.grounded
    }
}

pub struct TouchReader<'a> {
    pub from: &'a Humanoid,
    from_flesh: &'a Flesh,
    to: &'a Humanoid,
    to_flesh: &'a Flesh,
    /// How high the source's hip joints are when it stands, and the target's.
    standing: [f64; 2],
}

impl<'a> TouchReader<'a> {
    pub fn new(from: (&'a Humanoid, &'a Flesh), to: (&'a Humanoid, &'a Flesh)) -> Self {
        let standing = [from, to]
            .map(|(humanoid, flesh)| flesh.foot_extent(humanoid, humanoid.pelvis(), -humanoid.up()));
        Self { from: from.0, from_flesh: from.1, to: to.0, to_flesh: to.1, standing }
    }

    /// `before` is the last sample's pose, `seconds` earlier.
    pub fn read(&self, deltas: &Deltas, before: &Deltas, seconds: f64) -> Touches {
        let (flesh, leg) = (self.from_flesh, self.from.leg_length());
        let leg_ratio = self.to.leg_length() / leg;
        let size_ratio = size(self.to) / size(self.from);
        let measured = flesh.heights(deltas);
        let depth = -measured.least(Part::LOWER_BODY) / leg;
        let grounded = fade(depth, SUBMERGED);
        let mut error = measured.least(Part::ALL).clamp(0.0, WOBBLE * leg);
        // A capture's floor is seldom level, so its feet say where that is.
        if flesh.is_estimated {
            error = error.min(measured.least(Part::FEET)) * grounded;
        }
        let heights = PerPart::new(|part| (measured[part] - error).max(0.0));
        let ratio = |part| if Part::LOWER_BODY.contains(&part) { leg_ratio } else { size_ratio };
        let touch = |part| if self.to_flesh.has(part) { fade(heights[part] / leg, TOUCHING) } else { 0.0 };

        let slips = Part::FEET.map(|foot| flesh.slip(foot, before, deltas, SOLE_DEPTH * leg));
        let planted = [0, 1].map(|side| {
            let height = heights[Part::FEET[side]] / leg;
            let is_lower = fade(height - heights.least(Part::FEET) / leg, HIGHER);
            let speed = if seconds > 0.0 { slips[side].length() / seconds } else { 0.0 };
            fade(height, PLANTED) * is_lower.max(fade(speed / leg, STILL))
        });
        let [left, right] = self.from.legs.each_ref().map(|leg| deltas[leg.upper].height_of(leg.root()));
        Touches {
            goals: PerPart::new(|part| heights[part] * ratio(part)),
            now: PerPart::new(touch),
            eased: PerPart::default(),
            grounded,
            shallow: if flesh.is_estimated { 1.0 } else { fade(depth, WADING) },
            pelvis_height: self.standing[1]
                + (left.midpoint(right) - flesh.floor - error - self.standing[0]) * leg_ratio,
            planted,
            slips: slips.map(|slip| slip * leg_ratio),
            clasp: Clasp::read(flesh, deltas, size(self.from), size_ratio),
        }
    }
}

/// Fills in what depends on the samples before and after.
pub fn ease(touches: &mut [Touches], samples: &Samples) {
    // A cycle that is mostly below the floor, as when treading water, does not land whenever its feet pass through.
    let balance = touches.iter().enumerate().map(|(index, at)| (at.shallow - 0.5) * samples.span(index));
    let floats = samples.is_cycle && balance.sum::<f64>() < 0.0;

    let mut ease = |get: &dyn Fn(&Touches) -> f64, set: &dyn Fn(&mut Touches, f64)| {
        let weights: Vec<_> = touches.iter().map(get).collect();
        for (touches, weight) in touches.iter_mut().zip(samples.eased(&weights, EASE_SECONDS)) {
            set(touches, weight);
        }
    };
    for part in Part::ALL {
        ease(&|at| at.now[part], &|at, weight| at.eased[part] = weight);
    }
    ease(&|at| at.clasp.weight, &|at, weight| at.clasp.weight = weight);
    // Easing the shallow times closes over any brief dip between them.
    ease(&|at| at.shallow, &|at, weight| at.shallow = fade(1.0 - weight, [0.5, 1.0]));
    ease(&|at| if floats { 1.0 } else { 1.0 - at.grounded.min(at.shallow) }, &|at, weight| {
        at.grounded = 1.0 - weight
    });
}
