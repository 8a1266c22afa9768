//! Picks the vertices that stick out furthest, since only they can be the lowest.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3};

use super::{Ball, Part, PerPart};
use crate::rigging::retarget::skin::heaviest;

/// A whole body has at most this many.
const MAX_BALLS: usize = 480;
/// A vertex is left out if it reaches less than this share of the figure's size past those that are picked.
const TOLERANCE: f64 = 0.003;
/// A vertex whose heaviest bone has less of its weight than this draws in as the joint bends. Such vertices are picked
/// apart from the others, which they would otherwise hide.
const FIRM: f64 = 0.85;

/// The support points of each bone's share of each part. `size` is the figure's.
pub fn support_balls(skin: &PerPart<Vec<Ball>>, size: f64) -> PerPart<Vec<Ball>> {
    let directions = directions();
    let mut picked = Vec::new();
    for part in Part::ALL {
        let mut groups: BTreeMap<_, Vec<&Ball>> = BTreeMap::new();
        for ball in &skin[part] {
            let (bone, weight) = heaviest(ball.weights);
            groups.entry((bone, weight < FIRM)).or_default().push(ball);
        }
        // Soles decide the height of every standing pose.
        let tolerance = size * if Part::FEET.contains(&part) { TOLERANCE / 2.0 } else { TOLERANCE };
        for group in groups.values() {
            let supports = supports(group, &directions, tolerance);
            picked.extend(supports.into_iter().map(|(gain, ball)| (gain / tolerance, part, ball)));
        }
    }
    picked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut parts = PerPart::<Vec<Ball>>::default();
    for (_, part, ball) in picked.into_iter().take(MAX_BALLS) {
        parts[part].push(ball);
    }
    parts
}

/// The furthest in each direction, each with how far it reaches past the ones before it.
fn supports(balls: &[&Ball], directions: &[DVec3], tolerance: f64) -> Vec<(f64, Ball)> {
    let centres: Vec<_> = balls.iter().map(|ball| ball.centre).collect();
    let mut supports: Vec<(f64, Ball)> = Vec::new();
    for &direction in directions {
        let reaches = centres.iter().map(|centre| centre.dot(direction)).zip(balls);
        let Some((reach, &ball)) = reaches.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        let reached = supports.iter().map(|(_, ball)| ball.centre.dot(direction));
        let gain = reach - reached.fold(f64::NEG_INFINITY, f64::max);
        if gain > tolerance {
            supports.push((gain, *ball));
        }
    }
    supports
}

/// Unit vectors to the 98 outer cells of a cube of 5 by 5 by 5: straight down, then those of a 26-DOP, and then the rest.
/// With 26 alone, a round head would sink by a tenth of its radius.
fn directions() -> Vec<DVec3> {
    let cells = (0..125).map(|i| IVec3::new(i % 5, i / 5 % 5, i / 25) - 2);
    let mut outer: Vec<_> = cells.filter(|cell| cell.abs().max_element() == 2).collect();
    outer.sort_by_key(|cell| (cell.abs().to_array().contains(&1), cell.length_squared(), cell.y));
    outer.iter().map(|cell| cell.as_dvec3().normalize()).collect()
}
