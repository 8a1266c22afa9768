//! Finds the step, drop or gap that parts two floors, by searching as if the actor could climb and leap.

use std::collections::HashSet;

use glam::{DVec3, IVec2, Vec3Swizzles};
use pathfinding::prelude::astar;

use super::grid::{Footing, Grid};
use super::search::{GREED, MOVES, Node, UNITS_PER_CELL};
use super::{Goal, MAX_CELLS};
use crate::base::ids::ObjectId;

/// Times the square of a rise, over the highest step. With the square, steep stairs cost less than the cliff beside them.
const RISE_COST: f64 = 2.0;
/// Added for each metre of a gap.
const GAP_COST: f64 = 6.0;
/// Added for each metre of the cells that have a wall in them.
const WALL_COST: f64 = 40.0;
/// A search that runs out of cells, as on a wide floor under a high cliff, is made again with a smaller share of those costs.
const COST_SHARES: [f64; 3] = [1.0, 0.05, 0.0025];
/// The widest gap that is looked across, as a multiple of the actor's height.
const MAX_GAP: f64 = 6.0;

/// Lengths are in metres.
#[derive(Clone, Copy)]
pub enum BreakKind {
    Step { height: f64, limit: f64 },
    Drop { height: f64, limit: f64 },
    Gap { width: f64 },
}

pub struct FloorBreak {
    pub kind: BreakKind,
    /// The last point of the floor before it.
    pub at: DVec3,
    /// What has the top of the step or the drop, or the near side of the gap.
    pub object: Option<ObjectId>,
}

/// The first on the easiest way. `start` and a `Goal::Point` are on their floors.
pub fn first(grid: &Grid, start: DVec3, goal: Goal) -> Option<FloorBreak> {
    let way = COST_SHARES.into_iter().find_map(|share| easiest_way(grid, start, goal, share))?;
    let limit = grid.limits.climb;
    way.windows(2).find_map(|leg| {
        let (from, to) = (leg[0], leg[1]);
        let (width, rise) = (from.xz().distance(to.xz()), to.y - from.y);
        let (kind, edge) = if width > 1.5 * grid.limits.cell {
            (BreakKind::Gap { width }, from)
        } else if rise > limit {
            (BreakKind::Step { height: rise, limit }, to)
        } else if -rise > limit {
            (BreakKind::Drop { height: -rise, limit }, from)
        } else {
            return None;
        };
        Some(FloorBreak { kind, at: from, object: grid.terrain.object_near(edge, grid.limits.cell) })
    })
}

fn easiest_way(grid: &Grid, start: DVec3, goal: Goal, cost_share: f64) -> Option<Vec<DVec3>> {
    let limits = &grid.limits;
    let units = |metres: f64| (metres / limits.cell * UNITS_PER_CELL).min(1e15) as u64;
    let node_of = |centre: &Footing| Node::new(grid.cell_at(centre.at), centre);
    let within = if let Goal::Best { within, .. } = goal { within } else { limits.cell };
    let distance_left = |point: DVec3| (point.xz().distance(goal.centre().xz()) - within).max(0.0);
    let is_end = |point: DVec3| match goal {
        Goal::Point(end) => (point.y - end.y).abs() <= limits.climb,
        Goal::Best { cost, .. } => cost(point).is_some(),
    };
    let mut done = HashSet::new();
    let successors = |node: &Node| {
        let mut next = Vec::new();
        if done.len() < MAX_CELLS / 8 && done.insert(*node) {
            for (x, z) in MOVES {
                let moves = moves(grid, node.at(grid), IVec2::new(x, z), cost_share);
                next.extend(moves.map(|(there, cost)| (node_of(&there), units(cost))));
            }
        }
        next
    };
    let (nodes, _) = astar(
        &node_of(&grid.step_to(grid.cell_at(start), start.y)?),
        successors,
        |node| units(GREED * distance_left(node.at(grid))),
        |node| distance_left(node.at(grid)) == 0.0 && is_end(node.at(grid)),
    )?;
    Some(nodes.into_iter().map(|node| node.at(grid)).collect())
}

/// The floors that are reached from the centre of a cell in one direction, each with its cost.
fn moves(grid: &Grid, here: DVec3, way: IVec2, cost_share: f64) -> impl Iterator<Item = (Footing, f64)> {
    let (limits, cell) = (grid.limits, grid.cell_at(here));
    let mut floors = grid.storeys(cell + way);
    let onward = floors.iter().copied().find(|floor| floor.at.y <= here.y + limits.climb);
    // A higher floor is climbed only at its edge.
    floors.retain(|floor| floor.at.y > here.y + limits.climb && grid.step_to(cell, floor.at.y).is_none());
    floors.extend(onward);
    if onward.is_none_or(|floor| floor.at.y < here.y - limits.height) {
        floors.extend(far_side(grid, here, way));
    }
    floors.into_iter().map(move |there| {
        let (length, rise) = (here.xz().distance(there.at.xz()), (there.at.y - here.y).abs());
        let rate = if length > 1.5 * limits.cell {
            GAP_COST
        } else if there.obstacle.is_some() && there.clearance < 0.5 * limits.cell {
            WALL_COST
        } else {
            0.0
        };
        let climbing = if rise > limits.climb { RISE_COST * rise * rise / limits.climb } else { 0.0 };
        (there, length + cost_share * (rate * length + climbing))
    })
}

/// The next floor at about the same height, straight out from a ledge, unless a wall comes first.
fn far_side(grid: &Grid, ledge: DVec3, way: IVec2) -> Option<Footing> {
    let (limits, cell) = (&grid.limits, grid.cell_at(ledge));
    let (count, floor) = (1..=(MAX_GAP * limits.height / limits.cell) as i32).find_map(|count| {
        let mut floors = grid.storeys(cell + way * count).into_iter();
        Some((count, floors.find(|floor| (floor.at.y - ledge.y).abs() <= limits.height)?))
    })?;
    let over = |count: i32| grid.centre(cell + way * count, ledge.y + 1.01 * limits.climb);
    (count > 1 && !grid.terrain.is_blocked(over(-1), over(count - 1))).then_some(floor)
}
