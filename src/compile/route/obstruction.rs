//! Finds what is in the way when there is no route, by searching again without it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::costs::Costs;
use super::grid::Footing;
use super::search::search;
use super::{Disc, Goal, MAX_CELLS, NoRoute, breaks};
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;

/// `costs` are those of the search that failed, and `border` is what it found round the end that is shut in.
pub fn explain(costs: &Costs, start: DVec3, goal: Goal, discs: &[Disc], border: &[Footing]) -> NoRoute {
    let grid = costs.grid;
    let mut open = Costs::new(grid, start, goal.point(), &[]);
    if !discs.is_empty()
        && let Ok(way) = search(&open, start, goal, MAX_CELLS)
    {
        return blocked_by(way.into_iter().rev().filter_map(|point| costs.disc_at(point)));
    }

    open.passes_through_walls = true;
    let walls = outermost(border);
    if let Ok(way) = search(&open, start, goal, MAX_CELLS / 4) {
        let footings = way.into_iter().rev().filter_map(|point| grid.footing_at(point));
        let crossed: Vec<_> =
            footings.filter(|here| !costs.has_room(here)).filter_map(|here| here.obstacle).collect();
        // A way that is only too near a ledge has too little floor.
        if !crossed.is_empty() {
            let is_enclosure = walls.iter().any(|wall| crossed.contains(wall));
            return blocked_by(crossed.into_iter().chain(walls.into_iter().filter(|_| is_enclosure)));
        }
    }
    // The floor may stop at the walls.
    let is_inside = |point: DVec3| {
        Bounds::around(border.iter().map(|place| place.at.with_y(point.y)))
            .is_some_and(|all| all.contains(point))
    };
    if walls.len() >= 3 && is_inside(start) != is_inside(goal.centre()) {
        blocked_by(walls)
    } else {
        breaks::first(grid, start, goal).map_or(NoRoute::NoFloor, NoRoute::Broken)
    }
}

/// What is furthest out on each of the four sides of a border, unless that is a ledge. Furniture within it is passed over.
fn outermost(border: &[Footing]) -> Vec<ObjectId> {
    let middle = border.iter().map(|place| place.at.xz()).sum::<DVec2>() / border.len() as f64;
    let furthest = |side: DVec2| {
        let reach = |place: &&Footing| {
            let offset = place.at.xz() - middle;
            offset.dot(side) - 0.1 * offset.perp_dot(side).abs()
        };
        border.iter().max_by(|a, b| reach(a).total_cmp(&reach(b)))?.obstacle
    };
    [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().filter_map(furthest).collect()
}

fn blocked_by(objects: impl IntoIterator<Item = ObjectId>) -> NoRoute {
    let mut distinct = Vec::new();
    for object in objects {
        if !distinct.contains(&object) {
            distinct.push(object);
        }
    }
    NoRoute::Blocked(distinct)
}
