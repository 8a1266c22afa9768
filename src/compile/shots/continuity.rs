//! Judges how a shot cuts with those beside it. Its limits are stricter than those of `jump-cut` and `crosses-line`.

use glam::DVec3;

use super::samples::Sample;
use super::shot::Shot;
use super::stage::{Stage, Surroundings, View};
use crate::base::ids::ObjectId;
use crate::eval::{Cut, Projection, facing_each_other, side_of_line};
use crate::rigging::PosedHead;

const BAD_CUT: f64 = 30.0;
/// The cost of changing sides during an exchange, when the two do not face each other.
const CHANGED_SIDE: f64 = 6.0;
/// The cost of a camera so near to the line that it has no side.
const NO_SIDE: f64 = 2.0;
/// A cut on one person turns by this many degrees, or changes the size by this factor.
const MIN_TURN: f64 = 32.0;
const MIN_SCALING: f64 = 1.3;
/// Two heads face each other if their cosines are over this.
const MIN_FACING: f64 = 0.5;
/// A camera is on one side of a line if the sine of its angle from it is over this.
const MIN_SIDE: f64 = 0.04;
/// A head counts as shown if it is this far from the middle of the picture, whose edges are at 1.
const MAX_REACH: f64 = 1.15;
/// A side of the line is tested for room at these multiples of a head's size.
const ROOM_TESTS: [f64; 3] = [4.0, 8.0, 13.0];
/// When the camera moves from one shot to the next, this many degrees of turn cost 1.
const MOVE_DEGREES: f64 = 90.0;

/// The ends of the shots on each side, where they are known.
#[derive(Clone, Copy, Default)]
pub struct Neighbours {
    pub before: Option<View>,
    /// The [`Shot::line`] of the shot before.
    pub line: Option<[ObjectId; 2]>,
    pub after: Option<View>,
}

pub struct Continuity<'a> {
    stage: &'a Stage<'a>,
    shot: &'a Shot,
    neighbours: Neighbours,
    start: &'a Surroundings,
    end: &'a Surroundings,
    /// How much better the positive side of the line is than the other, if this shot chooses the side.
    side_preference: f64,
}

impl<'a> Continuity<'a> {
    pub fn new(stage: &'a Stage<'a>, shot: &'a Shot, samples: &'a [Sample], neighbours: Neighbours) -> Self {
        let [start, end] = [0, samples.len() - 1]
            .map(|index| samples[index].surroundings.as_ref().expect("the first and last samples have them"));
        let chooses_side = shot.is_before_exchange || shot.line != neighbours.line;
        let side_preference = match heads(shot.line, end) {
            Some(pair) if chooses_side => side_preference(stage, pair),
            _ => 0.0,
        };
        Self { stage, shot, neighbours, start, end, side_preference }
    }

    pub fn cost(&self, views: &[View]) -> f64 {
        if self.shot.has_fixed_angle() {
            return 0.0;
        }
        let first = views[0];
        let last = views[views.len() - 1];
        let cut = |before, after| Cut {
            before: self.stage.projection(before),
            after: self.stage.projection(after),
        };
        let mut cost = self.line_cost(first, last);
        match self.neighbours.before {
            Some(before) if self.shot.is_cut => {
                // The first frame comes a little after the cut, when the camera may have moved.
                let [now, soon] = [first, views[1]].map(|view| cut_cost(cut(before, view), self.start));
                cost += now.max(soon);
            }
            Some(before) => cost += cut(before, first).turn(first.look) / MOVE_DEGREES,
            None => {}
        }
        cost + self.neighbours.after.map_or(0.0, |after| cut_cost(cut(last, after), self.end))
    }

    fn line_cost(&self, first: View, last: View) -> f64 {
        let side = |surroundings: &Surroundings, view: View| {
            let pair = heads(self.shot.line, surroundings)?;
            Some(side_of_line(pair.map(|head| head.centre), view.position))
        };
        let Some(side_at_end) = side(self.end, last) else { return 0.0 };
        let mut cost = if side_at_end.abs() < MIN_SIDE { NO_SIDE } else { 0.0 };
        if side_at_end * self.side_preference < 0.0 {
            cost += self.side_preference.abs();
        }
        if !self.shot.is_before_exchange
            && self.shot.line == self.neighbours.line
            && let Some(before) = self.neighbours.before.and_then(|before| side(self.start, before))
            && side(self.start, first).is_some_and(|after| before * after < 0.0)
        {
            cost += CHANGED_SIDE;
        }
        cost
    }
}

fn heads(line: Option<[ObjectId; 2]>, surroundings: &Surroundings) -> Option<[PosedHead; 2]> {
    let [a, b] = line?;
    Some([surroundings.head_of(a)?, surroundings.head_of(b)?])
}

/// The better side has more room for the camera, and is the one that the two are turned to.
fn side_preference(stage: &Stage, [a, b]: [PosedHead; 2]) -> f64 {
    let middle = a.centre.midpoint(b.centre);
    let positive = DVec3::Y.cross(b.centre - a.centre).normalize_or_zero();
    let size = a.size.min(b.size);
    let room = |side: DVec3| {
        let is_clear =
            |&&heads: &&f64| !stage.is_blocked_by_set(middle, middle + side * size * heads, &|_| true);
        ROOM_TESTS.iter().filter(is_clear).count() as f64
    };
    0.5 * (room(positive) - room(-positive)) + (a.front + b.front).dot(positive)
}

fn cut_cost(cut: Cut, surroundings: &Surroundings) -> f64 {
    let shows = |view: Projection, head: PosedHead| {
        view.point(head.centre).is_some_and(|point| point.abs().max_element() < MAX_REACH)
    };
    let jumps = |(_, head): (ObjectId, PosedHead)| {
        shows(cut.before, head)
            && shows(cut.after, head)
            && cut.turn(head.centre) < MIN_TURN
            && cut.scaling(head.centre) < MIN_SCALING
    };
    let crosses = |a: PosedHead, b: PosedHead| {
        facing_each_other([a.centre, a.front], [b.centre, b.front]) > MIN_FACING
            && cut.crosses([a.centre, b.centre], MIN_SIDE)
            && shows(cut.before, a)
            && (shows(cut.after, a) || shows(cut.after, b))
    };
    let heads = surroundings.heads();
    let is_bad =
        heads.clone().any(jumps) || heads.clone().any(|(_, a)| heads.clone().any(|(_, b)| crosses(a, b)));
    if is_bad { BAD_CUT } else { 0.0 }
}
