//! Finds where an actor jumps: where its place, its heading or its size changes at once, or it appears or vanishes.
//!
//! Only the samples are looked at, so the cause may be anything: a path's keys, a holder, the ground or a clip.

use glam::DAffine3;

use super::trace::Trace;

/// Nothing that walks changes faster than this in a second.
const MAX_SPEED: f64 = 36.0;
/// A slower change is a jump too, if it is this many times the changes before and after it.
const MIN_RATIO: f64 = 4.0;
/// A smaller change does not show.
const MIN_CHANGE: f64 = 0.02;

/// The first sample after each jump, in order.
pub fn find_jumps(trace: &Trace) -> Vec<usize> {
    let leg_length = trace.feet.legs[0].length;
    let changes: Vec<_> =
        trace.model_to_world.windows(2).map(|pair| change(pair[0], pair[1], leg_length)).collect();
    let max_change = MAX_SPEED * trace.step;
    let is_jump = |&after: &usize| {
        let before = after - 1;
        let earlier = before.checked_sub(1).map_or(0.0, |index| changes[index]);
        let later = changes.get(after).copied().unwrap_or(0.0);
        // A clip that travels takes the whole body back as it starts again.
        let body_move = (trace.pelvis(after) - trace.pelvis(before)).with_y(0.0).length() / leg_length;
        changes[before].max(body_move) > max_change
            || changes[before] > MIN_CHANGE.max(MIN_RATIO * earlier.max(later))
            || trace.is_visible[before] != trace.is_visible[after]
    };
    (1..trace.sample_count()).filter(is_jump).collect()
}

/// The greatest of the move in leg lengths, about the turn in radians, and the growth as a share of the size.
fn change(from: DAffine3, to: DAffine3, leg_length: f64) -> f64 {
    let scale = from.matrix3.y_axis.length().max(to.matrix3.y_axis.length());
    let moved = from.translation.distance(to.translation) / leg_length;
    let axes = (0..3).map(|axis| from.matrix3.col(axis).distance(to.matrix3.col(axis)));
    axes.fold(moved, f64::max) / scale
}
