//! Finds the way that an actor walks, past props, sets and other actors.
//!
//! The `terrain` is cut into a `grid` of cells, a `tile` at a time, with any number of storeys in a cell. The `search` finds the
//! cheapest way over the cells by the walk's `costs`, and `smoothing` straightens it. If there is none, `obstruction` and
//! `breaks` say why.

mod breaks;
mod costs;
mod ends;
mod grid;
mod limits;
mod obstruction;
mod raster;
mod search;
mod smoothing;
mod terrain;
mod tile;

use std::rc::Rc;
use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};

pub use self::breaks::{BreakKind, FloorBreak};
use self::costs::Costs;
use self::grid::{Grid, MAX_CACHE_BYTES};
use self::limits::Limits;
use self::search::{Failure, search};
use self::terrain::Terrain;
use crate::base::ids::ObjectId;
use crate::draw::Assets;
use crate::scene::Objects;

/// A search gives up after this many cells, which is about 10,000 m² for a life-size figure.
const MAX_CELLS: usize = 800_000;
/// In cells. It is about 2 km for a life-size figure.
const MAX_DISTANCE: f64 = 20_000.0;
/// In cells from the origin, so that a cell's coordinates fit in 32 bits.
const MAX_COORDINATE: f64 = 1e9;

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

impl Goal<'_> {
    fn centre(self) -> DVec3 {
        let (Goal::Point(centre) | Goal::Best { centre, .. }) = self;
        centre
    }

    fn point(self) -> Option<DVec3> {
        if let Goal::Point(point) = self { Some(point) } else { None }
    }
}

pub enum NoRoute {
    /// What is in the way, the likeliest first. It may be empty.
    Blocked(Vec<ObjectId>),
    /// The floor leads there, but for this.
    Broken(FloorBreak),
    /// There is no floor at the goal, or none that leads there.
    NoFloor,
    /// The search gave up, after this many square metres of floor.
    TooFar(f64),
}

pub struct Navigator<'a> {
    terrain: Rc<Terrain<'a>>,
    grids: Vec<Grid<'a>>,
    /// The height at which an actor last walked with no floor under it.
    last_level: Option<f64>,
}

impl<'a> Navigator<'a> {
    /// The props that `is_left_out` are neither floors nor obstacles.
    pub fn new(
        objects: &'a Objects,
        assets: &'a Arc<Assets>,
        is_left_out: &dyn Fn(ObjectId) -> bool,
    ) -> Self {
        Self {
            terrain: Rc::new(Terrain::new(objects, assets, is_left_out)),
            grids: Vec::new(),
            last_level: None,
        }
    }

    /// Points of the floor, at most 0.1 m apart, with rounded corners and with stairs evened out. The first is `from`.
    /// There are at least two, even if the actor need not move.
    pub fn route(
        &mut self,
        size: BodySize,
        from: DVec3,
        goal: Goal,
        discs: &[Disc],
    ) -> Result<Vec<DVec3>, NoRoute> {
        let limits = Limits::new(size);
        let is_in_range = from.xz().distance(goal.centre().xz()) <= MAX_DISTANCE * limits.cell
            && from.abs().max_element() <= MAX_COORDINATE * limits.cell;
        if !is_in_range {
            return Err(too_far(&limits));
        }
        let mut points = match self.terrain.floor_under(from + DVec3::Y * limits.climb) {
            Some(floor) => match route_on(self.grid(limits, None), from.with_y(floor), goal, discs) {
                // In a scene with no floor, the actor may have walked onto a rug.
                Err(NoRoute::NoFloor | NoRoute::Broken(_)) if self.last_level.is_some() => {
                    route_on(self.grid(limits, self.last_level), from.with_y(floor), goal, discs)
                }
                result => result,
            },
            None => {
                self.last_level = Some(from.y);
                route_on(self.grid(limits, self.last_level), from, goal, discs)
            }
        }?;
        start_from(from, &mut points);
        Ok(points)
    }

    fn grid(&mut self, limits: Limits, level: Option<f64>) -> &Grid<'a> {
        let known = self.grids.iter().position(|grid| grid.limits == limits && grid.level == level);
        let grid = match known {
            Some(index) => self.grids.remove(index),
            None => Grid::new(Rc::clone(&self.terrain), limits, level),
        };
        // The first is the one that has gone unused for longest.
        while self.grids.iter().map(Grid::bytes).sum::<usize>() > MAX_CACHE_BYTES {
            self.grids.remove(0);
        }
        self.grids.push(grid);
        &self.grids[self.grids.len() - 1]
    }
}

/// `start` is on its floor.
fn route_on(grid: &Grid, start: DVec3, goal: Goal, discs: &[Disc]) -> Result<Vec<DVec3>, NoRoute> {
    let Goal::Point(point) = goal else { return route_to(grid, start, goal, discs) };
    let end = ends::floor_of_goal(grid, start, point).ok_or(NoRoute::NoFloor)?;
    route_to(grid, start, Goal::Point(end), discs).or_else(|reason| {
        // The nearest floor may be a roof over the point, or the top of something that the point is inside.
        let under = grid.terrain.floor_under(point + DVec3::Y * grid.limits.climb).or(grid.level);
        let Some(under) = under.filter(|&under| under < end.y - grid.limits.climb) else {
            return Err(reason);
        };
        route_to(grid, start, Goal::Point(point.with_y(under)), discs).map_err(|second| {
            if matches!(reason, NoRoute::NoFloor | NoRoute::Broken(_)) { second } else { reason }
        })
    })
}

/// `start` and a `Goal::Point` are on their floors.
fn route_to(grid: &Grid, start: DVec3, goal: Goal, discs: &[Disc]) -> Result<Vec<DVec3>, NoRoute> {
    if let Goal::Point(end) = goal
        && end.distance(start) < 0.1 * grid.limits.cell
    {
        return Ok(vec![start, end]);
    }
    let costs = Costs::new(grid, start, goal.point(), discs);
    match search(&costs, start, goal, MAX_CELLS) {
        Ok(way) => {
            let mut points = smoothing::smoothed(&costs, &way);
            if let (Goal::Best { .. }, Some(end)) = (goal, points.last_mut()) {
                *end = grid.on_floor(*end);
            }
            Ok(points)
        }
        Err(Failure::GaveUp) => Err(too_far(&grid.limits)),
        Err(Failure::ShutIn(border)) => Err(obstruction::explain(&costs, start, goal, discs, &border)),
    }
}

fn too_far(limits: &Limits) -> NoRoute {
    NoRoute::TooFar(MAX_CELLS as f64 * limits.cell * limits.cell)
}

/// An actor that starts a little over or under its floor comes to it in its first steps.
fn start_from(from: DVec3, points: &mut [DVec3]) {
    /// About a metre.
    const POINTS: usize = 16;
    let (offset, count) = (from.y - points[0].y, POINTS.min(points.len() - 1));
    for (index, point) in points.iter_mut().enumerate().take(count) {
        point.y += offset * (1.0 - index as f64 / count as f64);
    }
    points[0] = from;
}
