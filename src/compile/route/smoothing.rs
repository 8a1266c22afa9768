//! Turns a way from cell to cell into straight lines and rounded corners, at no more cost, and evens out its heights.

use glam::{DVec3, Vec3Swizzles};

use super::costs::Costs;
use super::grid::Grid;

/// Across the floor, in metres. On the steepest floor, the points are then 0.1 m apart.
const MAX_SPACING: f64 = 0.064;
/// How far before a corner its curve may start, as shares of the body's height. The first that fits is taken.
const CORNER_SIZES: [f64; 6] = [0.6, 0.42, 0.3, 0.2, 0.12, 0.06];
/// A curve may cost this much more than its corner, as a share of the body's height.
const CORNER_ALLOWANCE: f64 = 0.1;
/// How far a corner may move to merge with the next, as a share of the body's height.
const MERGING_REACH: f64 = 0.3;
/// A line may cost this share more than the legs that it replaces, since the two are sampled at different points.
const LINE_ALLOWANCE: f64 = 0.03;
/// Heights are averaged this far each way, as a share of the body's height. It is about one tread.
const EVENING_REACH: f64 = 0.15;

pub fn smoothed(costs: &Costs, way: &[DVec3]) -> Vec<DVec3> {
    // The second time, corners can move off the centres of cells.
    let corners = pulled(costs, &subdivided(costs.grid, &pulled(costs, way)));
    let corners = merged(costs, &corners);
    let mut points =
        evenly_spaced(&subdivided(costs.grid, &rounded(costs, &corners)), costs.grid.limits.cell);
    even_out_heights(costs.grid, &mut points);
    points
}

/// Leaves out the points that a straight line can replace. As in Douglas and Peucker's method, a stretch that cannot be one
/// line is split at the point that is furthest from that line.
fn pulled(costs: &Costs, way: &[DVec3]) -> Vec<DVec3> {
    let mut cost_to = vec![0.0];
    for leg in way.windows(2) {
        cost_to.push(cost_to[cost_to.len() - 1] + costs.of_leg(leg[0], leg[1]));
    }
    let can_replace = |from: DVec3, to: DVec3, cost: f64| {
        let allowance = LINE_ALLOWANCE * (cost - from.xz().distance(to.xz())) + 1e-6;
        costs.of_line(from, to).is_some_and(|line| line <= cost + allowance)
    };
    let (mut corners, mut first, mut ends) = (vec![way[0]], 0, vec![way.len() - 1]);
    while let Some(&last) = ends.last() {
        if last <= first + 1 || can_replace(way[first], way[last], cost_to[last] - cost_to[first]) {
            while let [.., before, corner] = corners[..]
                && can_replace(
                    before,
                    way[last],
                    costs.of_leg(before, corner) + costs.of_leg(corner, way[last]),
                )
            {
                corners.pop();
            }
            corners.push(way[last]);
            first = last;
            ends.pop();
        } else {
            let detour = |index: &usize| way[*index].distance(way[first]) + way[*index].distance(way[last]);
            ends.extend((first + 1..last).max_by(|a, b| detour(a).total_cmp(&detour(b))));
        }
    }
    corners
}

/// The same line, with points less than a cell apart that follow the floor.
fn subdivided(grid: &Grid, corners: &[DVec3]) -> Vec<DVec3> {
    let mut points = vec![corners[0]];
    for leg in corners.windows(2) {
        let footings = grid.along(leg[0], leg[1]);
        let between = footings.len() - 1;
        points.extend(footings.take(between).flatten().map(|footing| footing.at));
        points.push(leg[1]);
    }
    points
}

/// Replaces two corners that are close together with one further out, which leaves room for a wider curve.
fn merged(costs: &Costs, corners: &[DVec3]) -> Vec<DVec3> {
    let mut kept: Vec<DVec3> = Vec::with_capacity(corners.len());
    for &next in corners {
        if let [.., before, first, second] = kept[..]
            && let Some(corner) = common_corner(costs, [before, first, second, next])
        {
            kept.truncate(kept.len() - 2);
            kept.push(corner);
        }
        kept.push(next);
    }
    kept
}

/// Where the first and the last of three legs would meet, if that is near the middle one and as clear.
fn common_corner(costs: &Costs, [before, first, second, after]: [DVec3; 4]) -> Option<DVec3> {
    let height = costs.grid.limits.height;
    let (inward, outward) = ((first - before).xz().try_normalize()?, (after - second).xz().try_normalize()?);
    let (between, sine) = ((second - first).xz(), inward.perp_dot(outward));
    let (ahead, behind) = (between.perp_dot(outward) / sine, inward.perp_dot(between) / sine);
    let is_near = |distance: f64| (0.0..=MERGING_REACH * height).contains(&distance);
    if !is_near(ahead) || !is_near(behind) {
        return None;
    }
    let corner = towards(costs.grid, first, first + (first - before), ahead)?;
    let cost = costs.of_line(first, corner)? + costs.of_line(corner, second)?;
    (cost <= costs.of_leg(first, second) + CORNER_ALLOWANCE * height).then_some(corner)
}

fn rounded(costs: &Costs, corners: &[DVec3]) -> Vec<DVec3> {
    let mut points = vec![corners[0]];
    for (index, legs) in corners.windows(3).enumerate() {
        // A leg between two corners is shared by their curves.
        let share = |is_end: bool| if is_end { 0.9 } else { 0.5 };
        let room_before = share(index == 0) * legs[0].xz().distance(legs[1].xz());
        let room_after = share(index + 3 == corners.len()) * legs[1].xz().distance(legs[2].xz());
        let curve = CORNER_SIZES.into_iter().find_map(|size| {
            let size = size * costs.grid.limits.height;
            let from = towards(costs.grid, legs[1], legs[0], size.min(room_before))?;
            let to = towards(costs.grid, legs[1], legs[2], size.min(room_after))?;
            curve(costs, from, legs[1], to)
        });
        points.extend(curve.unwrap_or_else(|| vec![legs[1]]));
    }
    points.push(corners[corners.len() - 1]);
    points
}

/// The point of the floor at a distance along a line.
fn towards(grid: &Grid, from: DVec3, to: DVec3, distance: f64) -> Option<DVec3> {
    let point = from + (to - from).with_y(0.0).normalize_or_zero() * distance;
    Some(grid.along(from, point).last()??.at)
}

/// A quadratic Bézier curve, if it keeps about as clear as the corner does.
fn curve(costs: &Costs, from: DVec3, corner: DVec3, to: DVec3) -> Option<Vec<DVec3>> {
    let limits = &costs.grid.limits;
    let count =
        ((from.distance(corner) + corner.distance(to)) / (0.5 * limits.cell)).ceil().max(2.0) as usize;
    let (mut points, mut cost) = (vec![from], 0.0);
    for index in 1..=count {
        let (previous, share) = (points[index - 1], index as f64 / count as f64);
        let point = from.lerp(corner, share).lerp(corner.lerp(to, share), share);
        let point = costs.grid.footing_at(point.with_y(previous.y))?.at;
        cost += costs.of_line(previous, point)?;
        points.push(point);
    }
    let most = costs.of_leg(from, corner) + costs.of_leg(corner, to) + CORNER_ALLOWANCE * limits.height;
    (cost <= most && (points[count].y - to.y).abs() <= limits.climb).then_some(points)
}

fn evenly_spaced(points: &[DVec3], cell: f64) -> Vec<DVec3> {
    let length_of = |leg: &[DVec3]| leg[0].xz().distance(leg[1].xz());
    let length: f64 = points.windows(2).map(length_of).sum();
    let count = (length / MAX_SPACING.min(cell)).ceil() as usize;
    let distance_to = |index: usize| length * index as f64 / count as f64;
    let (mut spaced, mut covered) = (vec![points[0]], 0.0);
    for leg in points.windows(2) {
        let length = length_of(leg);
        while spaced.len() < count && distance_to(spaced.len()) < covered + length {
            spaced.push(leg[0].lerp(leg[1], (distance_to(spaced.len()) - covered) / length));
        }
        covered += length;
    }
    spaced.push(points[points.len() - 1]);
    spaced
}

/// Puts each point between the ends on its floor, and then makes ramps of the steps.
fn even_out_heights(grid: &Grid, points: &mut [DVec3]) {
    let (limits, last) = (&grid.limits, points.len() - 1);
    for point in &mut points[1..last] {
        *point = grid.on_floor(*point);
    }
    let reach = (EVENING_REACH * limits.height / MAX_SPACING.min(limits.cell)).round() as usize;
    for _ in 0..2 {
        let heights: Vec<_> = points.iter().map(|point| point.y).collect();
        for (index, point) in points.iter_mut().enumerate() {
            let reach = reach.min(index).min(last - index);
            let rises = heights[index - reach..=index + reach].iter().map(|height| height - heights[index]);
            point.y += rises.sum::<f64>() / (2 * reach + 1) as f64;
        }
    }
}
