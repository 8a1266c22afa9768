//! Where one walk may go, and what each metre of it costs. A metre of open, even floor costs 1.

use glam::{DVec3, Vec3Swizzles};

use super::Disc;
use super::grid::{Footing, Grid};
use crate::base::ids::ObjectId;

/// Added at the least clearance. It falls away to nothing at the wanted clearance.
const CRAMPED_COST: f64 = 6.0;
/// Added at the highest step. An actor goes about 7 m further to avoid a box that is nearly so high, and 0.5 m to avoid a kerb.
const STEP_COST: f64 = 16.0;
/// For brushing past furniture at an end of the route, where the grid finds no room.
const FORCED_COST: f64 = 30.0;
/// For going through an obstacle, in the search for what is in the way.
const THROUGH_COST: f64 = 12.0;
/// Two discs may come this near, as a share of the sum of their radii.
const LEAST_DISC_DISTANCE: f64 = 0.9;
/// How far from an end of the route an actor squeezes, as a share of its height.
const SQUEEZE_REACH: f64 = 0.85;

/// A disc, with distances from its centre to the walker's.
struct Keepout {
    disc: Disc,
    least: f64,
    wanted: f64,
    /// Less than `least` if the walker starts nearer.
    allowed: f64,
}

pub struct Costs<'a> {
    pub grid: &'a Grid<'a>,
    keepouts: Vec<Keepout>,
    /// The ends of the route that are close to something.
    cramped_ends: Vec<DVec3>,
    pub passes_through_walls: bool,
}

impl<'a> Costs<'a> {
    /// `end` is `None` if the search chooses it.
    pub fn new(grid: &'a Grid<'a>, start: DVec3, end: Option<DVec3>, discs: &[Disc]) -> Self {
        let limits = &grid.limits;
        let keepout = |&disc: &Disc| {
            let least = LEAST_DISC_DISTANCE * (disc.radius + limits.radius);
            let allowed = least.min(disc.centre.xz().distance(start.xz()) - 1e-9);
            Keepout { disc, least, wanted: disc.radius + limits.wanted_clearance + limits.cell, allowed }
        };
        let is_cramped =
            |end: &DVec3| grid.footing_at(*end).is_some_and(|end| end.clearance < limits.wanted_clearance);
        Self {
            grid,
            keepouts: discs.iter().map(keepout).collect(),
            cramped_ends: [Some(start), end].into_iter().flatten().filter(is_cramped).collect(),
            passes_through_walls: false,
        }
    }

    /// The cost of a metre here. `None` if the walker may not be here.
    pub fn rate(&self, footing: &Footing) -> Option<f64> {
        let limits = &self.grid.limits;
        if !self.has_room(footing) {
            return self.passes_through_walls.then_some(THROUGH_COST);
        }
        let cramped = |distance: f64, least: f64, wanted: f64| {
            let share = ((wanted - distance) / (wanted - least)).clamp(0.0, 1.6);
            CRAMPED_COST * share * share
        };
        let mut rate = 1.0 + STEP_COST * footing.roughness;
        rate += cramped(footing.clearance, limits.least_clearance, limits.wanted_clearance);
        for (keepout, distance) in self.keepouts_near(footing.at) {
            if distance < keepout.allowed {
                return None;
            }
            rate += cramped(distance, keepout.least, keepout.wanted);
        }
        Some(rate)
    }

    /// About the least that it costs a small actor to scramble up or down this far. For any other actor, steps cost little.
    pub fn of_scramble(&self, rise: f64) -> f64 {
        let limits = &self.grid.limits;
        if limits.climb == limits.easy_climb {
            return 0.0;
        }
        STEP_COST * limits.wanted_clearance * (rise.abs() - limits.height).max(0.0) / limits.climb
    }

    /// Whether walls and ledges are far enough away.
    pub fn has_room(&self, footing: &Footing) -> bool {
        let limits = &self.grid.limits;
        let is_near = |end: &DVec3| end.distance(footing.at) <= SQUEEZE_REACH * limits.height;
        footing.clearance >= limits.least_clearance
            || (footing.clearance >= limits.squeezed_clearance && self.cramped_ends.iter().any(is_near))
    }

    /// The disc that keeps the walker from a point.
    pub fn disc_at(&self, point: DVec3) -> Option<ObjectId> {
        let mut near = self.keepouts_near(point);
        near.find(|(keepout, distance)| *distance < keepout.allowed).map(|(keepout, _)| keepout.disc.object)
    }

    /// The cost of a straight line. `None` if it may not be walked, or ends on another storey.
    pub fn of_line(&self, from: DVec3, to: DVec3) -> Option<f64> {
        let footings = self.grid.along(from, to);
        let spacing = from.xz().distance(to.xz()) / footings.len() as f64;
        let mut previous = self.grid.footing_at(from).and_then(|start| self.rate(&start))?;
        let (mut cost, mut height) = (0.0, from.y);
        for footing in footings {
            let footing = footing?;
            let rate = self.rate(&footing)?;
            cost += spacing * (previous + rate) / 2.0;
            (previous, height) = (rate, footing.at.y);
        }
        ((height - to.y).abs() <= self.grid.limits.climb).then_some(cost)
    }

    /// The cost of a line that is already part of the route.
    pub fn of_leg(&self, from: DVec3, to: DVec3) -> f64 {
        self.of_line(from, to).unwrap_or_else(|| FORCED_COST * from.xz().distance(to.xz()))
    }

    /// The floor at `to`, and the cost of a line to there from an end of the route, which may brush past anything. For
    /// its first `most_inside` metres, it may even be inside furniture.
    pub fn of_way_out(&self, end: DVec3, to: DVec3, most_inside: f64) -> Option<(Footing, f64)> {
        let contact = 0.3 * self.grid.limits.cell;
        let footings = self.grid.along(end, to);
        let spacing = end.xz().distance(to.xz()) / footings.len() as f64;
        let (mut cost, mut last, mut is_out) = (0.0, None, false);
        for footing in footings {
            let footing = footing?;
            let is_inside = footing.clearance < contact;
            let must_be_out = is_out || footing.at.xz().distance(end.xz()) > most_inside;
            if (is_inside && must_be_out) || self.disc_at(footing.at).is_some() {
                return None;
            }
            is_out |= !is_inside;
            cost += spacing
                * self.rate(&footing).unwrap_or(if is_inside { 2.0 * FORCED_COST } else { FORCED_COST });
            last = Some(footing);
        }
        Some((last?, cost))
    }

    /// Those on the point's storey that are nearer than is wanted, each with its distance.
    fn keepouts_near(&self, point: DVec3) -> impl Iterator<Item = (&Keepout, f64)> {
        let storey = 0.75 * self.grid.limits.height;
        self.keepouts.iter().filter_map(move |keepout| {
            let offset = keepout.disc.centre - point;
            let is_near =
                offset.xz().length_squared() < keepout.wanted * keepout.wanted && offset.y.abs() < storey;
            is_near.then(|| (keepout, offset.xz().length()))
        })
    }
}
