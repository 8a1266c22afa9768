//! A humanoid's *flesh*: a few hundred points that stand for its whole skin, to find what touches what in any pose.
//!
//! `body_skin` sorts a skin into the parts of `part`, and `hull` picks the points. `estimate` stands in for a skin.

mod body_skin;
mod estimate;
mod hull;
mod part;

pub use estimate::Soles;
use glam::DVec3;
pub use part::{Part, PerPart};

use super::delta::{Delta, Deltas};
use super::skin::Skin;
use crate::anim::Influences;
use crate::base::ids::BoneId;
use crate::rigging::Humanoid;

/// The height of a part that has no flesh. It is finite, so that a weight of zero cancels it.
const ABSENT: f64 = 1e30;

/// A vertex of the skin, or a ball of estimated flesh.
#[derive(Clone, Copy)]
struct Ball {
    /// In model space, in the pose that the humanoid was recognised in.
    centre: DVec3,
    radius: f64,
    weights: Influences<BoneId>,
}

impl Ball {
    fn posed(&self, deltas: &Deltas) -> DVec3 {
        self.weights.pairs().map(|(bone, weight)| deltas[bone].apply(self.centre) * weight).sum()
    }

    fn bottom(&self, deltas: &Deltas) -> f64 {
        let heights = self.weights.pairs().map(|(bone, weight)| deltas[bone].height_of(self.centre) * weight);
        heights.sum::<f64>() - self.radius
    }
}

pub struct Flesh {
    parts: PerPart<Vec<Ball>>,
    /// The height of its floor in model space.
    pub floor: f64,
    /// Whether the feet have no skin.
    pub is_estimated: bool,
}

impl Flesh {
    /// `skin` is in the humanoid's pose. `soles` is asked if the feet have none of it.
    pub fn new(humanoid: &Humanoid, skin: &Skin, soles: impl FnOnce() -> Soles) -> Self {
        let mut parts = hull::support_balls(&body_skin::by_part(humanoid, skin), size(humanoid));
        let is_estimated = Part::FEET.iter().any(|&foot| parts[foot].is_empty());
        let mut floor =
            Part::FEET.iter().flat_map(|&foot| &parts[foot]).fold(ABSENT, |y, ball| y.min(ball.centre.y));
        if is_estimated {
            if Part::ALL.iter().all(|&part| parts[part].is_empty()) {
                parts = estimate::above_ankles(humanoid);
            }
            let soles = soles();
            floor = soles.floor;
            [parts[Part::FEET[0]], parts[Part::FEET[1]]] = soles.feet;
        }
        Self { parts, floor: if humanoid.up() == DVec3::Y { floor } else { 0.0 }, is_estimated }
    }

    pub fn has(&self, part: Part) -> bool {
        !self.parts[part].is_empty()
    }

    /// How far the part's lowest point is above the floor.
    pub fn height(&self, part: Part, deltas: &Deltas) -> f64 {
        self.parts[part].iter().map(|ball| ball.bottom(deltas) - self.floor).fold(ABSENT, f64::min)
    }

    pub fn heights(&self, deltas: &Deltas) -> PerPart<f64> {
        PerPart::new(|part| self.height(part, deltas))
    }

    /// The mean of the part's points. `None` if it has none.
    pub fn centre(&self, part: Part, deltas: &Deltas) -> Option<DVec3> {
        let balls = &self.parts[part];
        let sum: DVec3 = balls.iter().map(|ball| ball.posed(deltas)).sum();
        self.has(part).then(|| sum / balls.len() as f64)
    }

    /// How far the part reaches from `origin` along the unit vector.
    pub fn extent(&self, part: Part, deltas: &Deltas, origin: DVec3, direction: DVec3) -> f64 {
        let reach = |ball: &Ball| (ball.posed(deltas) - origin).dot(direction) + ball.radius;
        self.parts[part].iter().map(reach).fold(0.0, f64::max)
    }

    /// The same for the left foot of the `humanoid` that this is the flesh of, as that stands.
    pub fn foot_extent(&self, humanoid: &Humanoid, origin: DVec3, direction: DVec3) -> f64 {
        let at_rest = humanoid.figure.bones().map(|_| Delta::IDENTITY).collect();
        self.extent(Part::FEET[0], &at_rest, origin, direction)
    }

    /// How far across the floor the part's underside moves from one pose to the next. A foot that only rolls gives zero.
    /// The underside is what lies within `depth` of the lowest point.
    pub fn slip(&self, part: Part, before: &Deltas, after: &Deltas, depth: f64) -> DVec3 {
        let height = |ball: &Ball| ball.bottom(before).midpoint(ball.bottom(after));
        let lowest = self.parts[part].iter().map(height).fold(ABSENT, f64::min);
        let (mut sum, mut total) = (DVec3::ZERO, 0.0);
        for ball in &self.parts[part] {
            let weight = 1.0 - (height(ball) - lowest) / depth;
            if weight > 0.0 {
                sum += (ball.posed(after) - ball.posed(before)) * weight;
                total += weight;
            }
        }
        if total > 0.0 { sum.with_y(0.0) / total } else { DVec3::ZERO }
    }
}

/// From the hip joints to the shoulders.
fn trunk(humanoid: &Humanoid) -> DVec3 {
    humanoid.arms[0].root().midpoint(humanoid.arms[1].root()) - humanoid.pelvis()
}

/// From the ankles to the shoulders, which is about 1.35 m for an adult. Neither a big head nor a hat changes it.
pub fn size(humanoid: &Humanoid) -> f64 {
    humanoid.leg_length() + trunk(humanoid).length()
}
