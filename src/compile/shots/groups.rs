//! Says who is near enough to share a shot.

use std::ops::Range;

use super::stage::Stage;
use crate::base::ids::ObjectId;

/// People share a wide shot within this many of the main one's heights, any other shot within `TOGETHER`, and the shot
/// of one's line within `FACE_TO_FACE`.
pub const IN_SIGHT: f64 = 7.0;
pub const TOGETHER: f64 = 2.8;
pub const FACE_TO_FACE: f64 = 1.7;
/// The most people that a shot is framed for.
const MAX_GROUP: usize = 10;
/// Someone who moves this share of their height during a line is followed in a wider shot.
const MIN_TRAVEL: f64 = 0.3;

impl Stage<'_> {
    /// The first actor, and each other once if it is visible and stays within this many of the first's heights of it.
    pub fn nearby(&self, actors: Vec<ObjectId>, reach: f64, span: &Range<f64>) -> Vec<ObjectId> {
        let mut near = vec![actors[0]];
        let reach = reach * self.stature(actors[0], span.start);
        for &other in &actors[1..] {
            let is_near = |t: f64| self.origin(other, t).distance(self.origin(actors[0], t)) <= reach;
            if near.len() < MAX_GROUP
                && !near.contains(&other)
                && self.is_visible(other, span.start.midpoint(span.end))
                && is_near(span.start)
                && is_near(span.end)
            {
                near.push(other);
            }
        }
        near
    }

    /// The actor who is nearest to this one at a time.
    pub fn neighbour(&self, actor: ObjectId, t: f64) -> Option<ObjectId> {
        let here = self.origin(actor, t);
        let others = self.actors.iter().copied().filter(|&other| other != actor && self.is_visible(other, t));
        others.min_by_key(|&other| self.origin(other, t).distance(here).to_bits())
    }

    pub fn travels(&self, actor: ObjectId, span: &Range<f64>) -> bool {
        self.travel(actor, span) > MIN_TRAVEL
    }

    /// How far an actor ends from where it starts, in its own heights.
    pub fn travel(&self, actor: ObjectId, span: &Range<f64>) -> f64 {
        let [from, to] = [span.start, span.end].map(|t| self.origin(actor, t));
        from.distance(to) / self.stature(actor, span.start)
    }
}
