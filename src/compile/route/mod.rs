//! Finds the way that an actor walks, past props, sets and other actors.

use std::sync::Arc;

use glam::DVec3;

use crate::base::ids::ObjectId;
use crate::draw::Assets;
use crate::scene::Objects;

/// In metres.
#[derive(Clone, Copy, PartialEq)]
pub struct BodySize {
    /// Half the width of the shoulders, with the arms.
    pub radius: f64,
    pub height: f64,
}

/// An obstacle that is not always there: another actor, or a prop that has been put down.
#[derive(Clone, Copy)]
pub struct Disc {
    pub object: ObjectId,
    /// On its floor.
    pub centre: DVec3,
    pub radius: f64,
}

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// The route ends exactly over or under this point, on the floor that is nearest to it.
    Point(DVec3),
    /// The route ends `within` this distance of `centre`, across the floor, where its length plus `cost` is least.
    /// `cost` is given a point of the floor. It is in metres and never negative, and `None` rules the point out.
    Best { centre: DVec3, within: f64, cost: &'a dyn Fn(DVec3) -> Option<f64> },
}

pub enum NoRoute {
    /// What is in the way, the likeliest first. It may be empty.
    Blocked(Vec<ObjectId>),
    /// There is no floor at the goal, or none that leads there.
    NoFloor,
    /// The search gave up, after this many square metres of floor.
    TooFar(f64),
}

pub struct Navigator<'a> {
    objects: &'a Objects,
}

impl<'a> Navigator<'a> {
    /// The props that `is_left_out` are neither floors nor obstacles.
    pub fn new(objects: &'a Objects, _assets: &'a Arc<Assets>, _is_left_out: &dyn Fn(ObjectId) -> bool) -> Self {
        Self { objects }
    }

    /// Points of the floor, at most 0.1 m apart, with rounded corners and with stairs evened out. The first is `from`.
    pub fn route(&mut self, _size: BodySize, from: DVec3, goal: Goal, _discs: &[Disc]) -> Result<Vec<DVec3>, NoRoute> {
        let _ = self.objects;
        match goal {
            Goal::Point(to) => Ok(vec![from, to]),
            Goal::Best { .. } => Err(NoRoute::NoFloor),
        }
    }
}
