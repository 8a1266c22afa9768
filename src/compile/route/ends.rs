//! Joins the ends of a route, which may be anywhere, to the centres of cells.

use glam::{DVec3, Vec3Swizzles};

use super::costs::Costs;
use super::grid::{Footing, Grid};

/// How far an actor brushes past furniture, as a share of its height.
const BRUSHING_REACH: f64 = 0.4;
/// The same, for an actor that starts deep inside something such as a bed.
const ESCAPE_REACH: f64 = 1.2;

/// The centre of a cell, and the cost of the line between it and an end of the route.
pub type Link = (Footing, f64);

pub fn from_start(costs: &Costs, start: DVec3) -> Vec<Link> {
    let height = costs.grid.limits.height;
    let is_open = |point: DVec3| !is_walled_off(costs.grid, start, point);
    let near = links(costs, start, BRUSHING_REACH * height, f64::INFINITY, is_open);
    if near.is_empty() { links(costs, start, ESCAPE_REACH * height, f64::INFINITY, is_open) } else { near }
}

/// The goal may be just under the edge of a table, as the place in front of a chair can be.
pub fn to_goal(costs: &Costs, goal: DVec3) -> Vec<Link> {
    let limits = &costs.grid.limits;
    if costs.disc_at(goal).is_some() {
        return Vec::new();
    }
    links(costs, goal, BRUSHING_REACH * limits.height, limits.radius, |point| {
        !is_walled_off(costs.grid, point, goal)
    })
}

fn links(
    costs: &Costs,
    end: DVec3,
    reach: f64,
    most_inside: f64,
    is_open: impl Fn(DVec3) -> bool,
) -> Vec<Link> {
    let grid = costs.grid;
    let Some(footing) = grid.footing_at(end) else { return Vec::new() };
    let has_room = footing.clearance >= grid.limits.least_clearance;
    let link = |cell| {
        let (last, cost) = costs.of_way_out(footing.at, grid.centre(cell, end.y), most_inside)?;
        let centre = grid.step_to(cell, last.at.y)?;
        (costs.rate(&centre).is_some() && (has_room || is_open(centre.at))).then_some((centre, cost))
    };
    let reach = if has_room { 1.5 * grid.limits.cell } else { reach };
    grid.cells_near(end, reach).into_iter().filter_map(link).collect()
}

/// Whether a line between two points of the floor goes into something, at the knees or at the chest.
fn is_walled_off(grid: &Grid, from: DVec3, to: DVec3) -> bool {
    let is_blocked = |height: f64| grid.terrain.is_blocked(from + DVec3::Y * height, to + DVec3::Y * height);
    from.xz() != to.xz() && (is_blocked(1.01 * grid.limits.climb) || is_blocked(0.7 * grid.limits.height))
}

/// The point of the floor that a goal stands for: on the nearest floor, or on top of a platform that covers that floor.
pub fn floor_of_goal(grid: &Grid, start: DVec3, goal: DVec3) -> Option<DVec3> {
    let mut heights = grid.terrain.floors_at(goal);
    if heights.is_empty() {
        // The point may be over a crack between boards.
        heights.extend(grid.storeys(grid.cell_at(goal)).iter().map(|storey| storey.at.y));
    }
    heights.extend(grid.level);
    heights.sort_by(f64::total_cmp);
    let nearest = heights.iter().copied().min_by(|a, b| (a - goal.y).abs().total_cmp(&(b - goal.y).abs()))?;
    heights.retain(|&height| height >= nearest && height <= nearest + grid.limits.height);
    let is_free = |point: &DVec3| !to_goal(&Costs::new(grid, start, Some(*point), &[]), *point).is_empty();
    // A rug or a low step covers the floor too.
    let top_of = |floor: f64| heights.iter().copied().rfind(|&height| height <= floor + grid.limits.climb);
    let mut tops = heights.iter().filter_map(|&floor| top_of(floor)).map(|height| goal.with_y(height));
    if heights.len() == 1 {
        return tops.next();
    }
    tops.find(is_free).or(Some(goal.with_y(nearest)))
}
