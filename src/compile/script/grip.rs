//! What one hand can reach with one prop, and what that costs.

use std::rc::Rc;

use glam::DVec3;

use super::bend::{Bend, Reacher};
use super::body::Human;
use super::director::Director;
use super::movement::{across, bearing};
use super::walking::NEARNESS_COST;
use crate::anim::Side;
use crate::base::ids::ObjectId;

/// A prop may be this far out of reach, as a share of the actor's height. It slides the rest of the way.
const SLACK: f64 = 0.05;
/// A person's arm and trunk together, as a share of the height. A figure with less is allowed the difference as slack too.
const USUAL_REACH: f64 = 0.58;
/// The metres of walking that a unit of effort is worth, and each metre of shortfall.
pub const EFFORT_COST: f64 = 2.5;
pub const SHORTFALL_COST: f64 = 60.0;
/// What is this near to a prop, in metres, touches it.
pub const CLEARANCE: f64 = 0.02;

/// What one hand can do with one prop.
pub struct Grip {
    pub human: Rc<Human>,
    pub side: Side,
    /// From the wrist to the prop's centre, forward.
    reach: f64,
    slack: f64,
}

impl Grip {
    /// The bend that gets the prop's centre to `at`. `None` if none does.
    pub fn bend(&self, pelvis: DVec3, heading: f64, is_seated: bool, at: DVec3) -> Option<Bend> {
        let wrist = at - (at - pelvis).with_y(0.0).normalize_or_zero() * self.reach;
        let bend = Reacher::new(&self.human, self.side, pelvis, heading, is_seated).bend_to(wrist);
        (bend.shortfall <= self.slack).then_some(bend)
    }

    /// For an actor that stands on `spot` and faces `at`.
    pub fn cost(&self, spot: DVec3, at: DVec3) -> Option<f64> {
        let bend = self.bend(spot + DVec3::Y * self.human.pelvis_height, bearing(spot, at)?, false, at)?;
        let cramped = (self.easy_distance() - across(spot, at)).max(0.0);
        Some(EFFORT_COST * bend.effort + SHORTFALL_COST * bend.shortfall + NEARNESS_COST * cramped)
    }

    /// From over the edge of a table, a short actor still gets at what lies on it.
    pub fn shoulder_over(&self, spot: DVec3, at: DVec3) -> DVec3 {
        let height = self.human.pelvis_height + self.human.arm(self.side).shoulder.y;
        spot.with_y((spot.y + height).max(at.y + 3.0 * CLEARANCE))
    }

    pub fn easy_distance(&self) -> f64 {
        0.65 * self.human.arm(self.side).length + self.reach
    }

    pub fn furthest(&self) -> f64 {
        let arm = self.human.arm(self.side);
        arm.shoulder.length() + arm.length + self.reach + self.slack
    }
}

/// How far the centre of a prop of this radius is held beyond the middle of the hand.
pub fn beyond_palm(radius: f64) -> f64 {
    0.55 * radius + 0.02
}

/// Where a prop passes between two actors with these pelvises: nearer to the shorter arm, and at a height that suits both.
pub fn meeting_point(grips: &[Grip; 2], pelvises: [DVec3; 2]) -> DVec3 {
    let arms = grips.each_ref().map(|grip| grip.human.arm(grip.side));
    let shoulders = [0, 1].map(|index| pelvises[index] + DVec3::Y * arms[index].shoulder.y);
    let point = shoulders[0].lerp(shoulders[1], arms[0].length / (arms[0].length + arms[1].length));
    point - DVec3::Y * 0.2 * (arms[0].length + arms[1].length)
}

impl Director<'_> {
    pub(super) fn grip(&self, who: ObjectId, side: Side, prop: ObjectId) -> Grip {
        let body = &self.actors[who].body;
        let human = body.human.clone().expect("it has hands");
        let reach = human.arm(side).palm.length() + beyond_palm(self.props[&prop].radius);
        let own_reach = human.arm(side).length + human.arm(side).shoulder.y;
        let slack = SLACK * body.size.height + (USUAL_REACH * body.size.height - own_reach).max(0.0);
        Grip { human, side, reach, slack }
    }
}
