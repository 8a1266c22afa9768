//! One move across the floor: a turn, a walk along a route that starts and stops smoothly, and another turn.

use glam::DVec3;

use crate::anim::{Blend, Ease};
use crate::base::math::yaw_of;

/// The seconds that reaching full speed takes, and stopping too.
const RAMP: f64 = 0.6;
/// A turn takes these seconds, and one more for each `TURN_RATE` degrees.
const TURN_SECONDS: f64 = 0.4;
const TURN_RATE: f64 = 210.0;
/// This many degrees of a turn are made while walking.
const TURN_IN_STRIDE: f64 = 40.0;
/// The heading follows the chord between the points this far behind and ahead, in body radii.
const CHORD: f64 = 1.0;
/// A route shorter than this many body radii is taken in a side step, without turning to it.
const SHUFFLE: f64 = 0.9;
/// A smaller turn, in degrees, is not worth making.
const LEAST_TURN: f64 = 3.0;
/// The most seconds between two keys.
const KEY_SPACING: f64 = 0.2;

/// Where an actor is at one time. The heading is in degrees from +Z toward +X, and is not wrapped.
#[derive(Clone, Copy)]
pub struct Placing {
    pub t: f64,
    pub position: DVec3,
    pub heading: f64,
}

/// The heading from one point toward another. `None` if one is over the other.
pub fn bearing(from: DVec3, to: DVec3) -> Option<f64> {
    (across(from, to) > 1e-6).then(|| yaw_of(to - from))
}

/// The distance across the floor.
pub fn across(from: DVec3, to: DVec3) -> f64 {
    (to - from).with_y(0.0).length()
}

/// The least turn from one heading to another.
pub fn turn_between(from: f64, to: f64) -> f64 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

pub fn turn_seconds(degrees: f64) -> f64 {
    if degrees.abs() < LEAST_TURN { 0.0 } else { TURN_SECONDS + degrees.abs() / TURN_RATE }
}

fn smooth(share: f64) -> f64 {
    Ease::Smooth.apply(share.clamp(0.0, 1.0))
}

/// Its times are seconds from its start, at its natural pace.
pub struct Movement {
    points: Vec<DVec3>,
    /// For each point, the distance along the route, and the way that the route runs there.
    distances: Vec<f64>,
    headings: Vec<f64>,
    first_turn: f64,
    last_turn: f64,
    /// Whether it takes strides, and not only side steps.
    pub is_walked: bool,
    pub walk_start: f64,
    pub walk_end: f64,
    pub seconds: f64,
}

impl Movement {
    /// `points` has at least one. Without `last_heading`, the actor ends facing the way that it went.
    pub fn new(
        points: Vec<DVec3>,
        first_heading: f64,
        last_heading: Option<f64>,
        speed: f64,
        radius: f64,
    ) -> Self {
        let mut distances = vec![0.0];
        for pair in points.windows(2) {
            distances.push(distances[distances.len() - 1] + across(pair[0], pair[1]));
        }
        let length = distances[distances.len() - 1];
        let is_walked = length > SHUFFLE * radius;
        let mut headings = Vec::new();
        for &distance in &distances {
            let before = headings.last().copied().unwrap_or(first_heading);
            let [behind, ahead] =
                [-CHORD, CHORD].map(|chord| along(&distances, &points, distance + chord * radius));
            let onward = bearing(behind, ahead).filter(|_| is_walked).unwrap_or(before);
            headings.push(before + turn_between(before, onward));
        }
        let first_turn = headings[0] - first_heading;
        let last_turn = last_heading.map_or(0.0, |last| turn_between(headings[headings.len() - 1], last));
        let on_the_spot = |turn: f64| (turn.abs() - TURN_IN_STRIDE).max(0.0) / TURN_RATE;
        let walk_start = on_the_spot(first_turn);
        let walk_end = walk_start + if length > 1e-4 { (length / speed).max(RAMP) + RAMP } else { 0.0 };
        let tail = if is_walked { on_the_spot(last_turn) } else { 0.0 };
        let seconds = (walk_end + tail).max(turn_seconds(first_turn) + turn_seconds(last_turn));
        Self { points, distances, headings, first_turn, last_turn, is_walked, walk_start, walk_end, seconds }
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The speed rises and falls evenly at the ends.
    fn distance_at(&self, t: f64) -> f64 {
        let walking = self.walk_end - self.walk_start;
        if walking == 0.0 {
            return 0.0;
        }
        let since = (t - self.walk_start).clamp(0.0, walking);
        let ramped =
            |seconds: f64| if seconds < RAMP { seconds * seconds / RAMP / 2.0 } else { seconds - RAMP / 2.0 };
        let cruising = walking - RAMP;
        let share = if since < walking / 2.0 {
            ramped(since) / cruising
        } else {
            1.0 - ramped(walking - since) / cruising
        };
        share * self.length()
    }

    /// Keys from its start to its end, when it starts at `start` and takes `slowing` times as long. None if it takes no time.
    pub fn keys(&self, start: f64, slowing: f64) -> Vec<Placing> {
        if self.seconds == 0.0 {
            return Vec::new();
        }
        let count = (self.seconds / KEY_SPACING).ceil().max(4.0);
        let progress = |seconds: f64, turn: f64| {
            smooth(seconds / turn_seconds(turn).max(TURN_SECONDS).min(self.seconds))
        };
        let key = |number: u32| {
            let t = self.seconds * f64::from(number) / count;
            let distance = self.distance_at(t);
            let turns = self.last_turn * (1.0 - progress(self.seconds - t, self.last_turn))
                - self.first_turn * (1.0 - progress(t, self.first_turn));
            Placing {
                t: start + t * slowing,
                position: along(&self.distances, &self.points, distance),
                heading: along(&self.distances, &self.headings, distance) + turns,
            }
        };
        (0..=count as u32).map(key).collect()
    }
}

/// The value at a distance along the route, or at its nearer end.
fn along<V: Blend>(distances: &[f64], values: &[V], distance: f64) -> V {
    let next = distances.partition_point(|&other| other <= distance);
    if next == 0 || next == values.len() {
        return values[next.saturating_sub(1)];
    }
    values[next - 1]
        .blend(values[next], (distance - distances[next - 1]) / (distances[next] - distances[next - 1]))
}
