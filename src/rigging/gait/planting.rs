//! Bakes foot planting for one block: where each foot has to be, and how far the body sinks to reach them.

use std::ops::Range;

use glam::DVec3;

use super::feet::Leg;
use super::foot_path::foot_path;
use super::grip::{grip, grip_span};
use super::trace::{Trace, divided};
use crate::anim::{Jump, JumpSide, PlantedLeg, Planting};
use crate::base::math::inverse;

/// The body sinks by at most this share of a leg's length.
const MAX_CROUCH: f64 = 0.25;
/// Sinking is spread over this many samples each way.
pub const CROUCH_REACH: usize = 12;

/// Uneven ground, in world space. It takes a point of a foot, some times, and the time at which the foot took its place.
/// For each of the first, it gives how far the floor under the point then is above the actor's floor at the last.
pub type Relief<'a> = &'a dyn Fn(DVec3, &[f64], f64) -> Vec<f64>;

/// `block` is the samples to bake, and `pins` has each leg's pins.
pub fn bake_planting(
    trace: &Trace,
    pins: &[Vec<usize>],
    block: Range<usize>,
    relief: Option<Relief>,
) -> Planting {
    let span = grip_span(trace, pins, &block);
    let needed = span.start.saturating_sub(CROUCH_REACH)..trace.sample_count().min(span.end + CROUCH_REACH);
    let mut paths = Vec::new();
    let mut crouch = vec![0.0_f64; trace.sample_count()];
    for (leg_index, leg) in trace.feet.legs.iter().enumerate() {
        let Some(limb) = leg.limb else { continue };
        let path = foot_path(trace, leg_index, &pins[leg_index], &needed, relief);
        for index in needed.clone() {
            let world_to_model = inverse(trace.model_to_world[index]).unwrap_or_default();
            let ankle = world_to_model.transform_point3(path.poses[index].ankle);
            crouch[index] =
                crouch[index].max(crouch_to_reach(leg, trace.samples[leg_index][index].hip, ankle));
        }
        paths.push((leg_index, limb, path));
    }
    for part in divided(needed, &trace.jumps) {
        smooth_envelope(&mut crouch[part], CROUCH_REACH / 2);
    }
    let planted = |(leg_index, limb, path): (usize, _, _)| PlantedLeg {
        limb,
        foot_poses: grip(trace, leg_index, &pins[leg_index], path, &crouch, &block),
    };
    let legs = paths.into_iter().map(planted).collect();
    let jumps = jumps_in(trace, &block);
    Planting { first: trace.first + block.start, legs, crouch: crouch[block].to_vec(), jumps }
}

fn jumps_in(trace: &Trace, block: &Range<usize>) -> Vec<Jump> {
    let first_planted = trace.feet.legs.iter().position(|leg| leg.limb.is_some()).unwrap_or(0);
    let side = |index: usize| JumpSide {
        model_to_world: trace.model_to_world[index],
        hip: trace.samples[first_planted][index].hip,
        is_visible: trace.is_visible[index],
    };
    let inside = trace.jumps.iter().filter(|&&after| block.start < after && after < block.end);
    inside
        .map(|&after| Jump { index: after - 1 - block.start, sides: [after - 1, after].map(side) })
        .collect()
}

/// How far the hip has to sink for a straight leg to reach the ankle, in model space. Negative if it has length to spare.
fn crouch_to_reach(leg: &Leg, hip: DVec3, ankle: DVec3) -> f64 {
    let to_hip = hip - ankle;
    let highest_hip = (leg.length * leg.length - to_hip.with_y(0.0).length_squared()).max(0.0).sqrt();
    (to_hip.y - highest_hip).min(MAX_CROUCH * leg.length)
}

/// A moving maximum and then a moving average, both over `half_width` values each way. The result is smooth, and never
/// less than the values.
fn smooth_envelope(values: &mut [f64], half_width: usize) {
    let count = values.len();
    let around = |index: usize| index.saturating_sub(half_width)..count.min(index + half_width + 1);
    let maxima: Vec<_> =
        (0..count).map(|index| values[around(index)].iter().copied().fold(0.0, f64::max)).collect();
    for (index, value) in values.iter_mut().enumerate() {
        *value = maxima[around(index)].iter().sum::<f64>() / around(index).len() as f64;
    }
}
