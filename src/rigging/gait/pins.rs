//! Pins: the fixed times at which a long contact or swing is divided. Every length here is in samples of a planting.

use std::ops::Range;

use super::trace::Trace;

/// From one pin to the next, which is 12 seconds. It is a whole number of blocks, so no block lies across a pin.
pub const SPACING: usize = 1440;
/// A foot is pinned if it stays down, or stays up, for this long each way.
pub const STEADY: usize = 240;
/// A pinned foot is put in the middle of where the clips have it for this long each way.
pub const CENTRING: usize = 180;
/// For this long each way, a foot's pose depends on nothing but its pin.
pub const GUARD: usize = 16;
/// This near to the ends of a trace, whether a foot is down may depend on samples that it lacks.
pub const UNCERTAIN: usize = 30;

/// The samples at which a foot with these steady contacts is pinned, in order.
pub fn find_pins(trace: &Trace, steady: &[Range<usize>]) -> Vec<usize> {
    let first = (trace.first + STEADY + UNCERTAIN).next_multiple_of(SPACING) - trace.first;
    let end = trace.sample_count().saturating_sub(STEADY + UNCERTAIN - 1);
    let is_steady = |&pin: &usize| {
        let edges = steady.iter().flat_map(|contact| [contact.start, contact.end]);
        !edges.chain(trace.jumps.iter().copied()).any(|edge| edge.abs_diff(pin) < STEADY)
    };
    (first..end).step_by(SPACING).filter(is_steady).collect()
}
