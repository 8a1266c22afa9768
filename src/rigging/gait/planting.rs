//! Bakes foot planting for a whole film: where each foot has to be, and how far the body sinks to reach them.

use glam::DVec3;

use super::feet::Leg;
use super::foot_path::foot_path;
use super::trace::Trace;
use crate::anim::{PlantedLeg, Planting};
use crate::base::math::inverse;

/// The body sinks by at most this share of a leg's length.
const MAX_CROUCH: f64 = 0.25;
/// Sinking is spread over this many seconds each way.
const CROUCH_SPREAD: f64 = 0.1;

/// Uneven ground, in world space. It takes a point of a foot and two times, and gives how far the floor under that point
/// at the first time is above the actor's floor at the second.
pub type Relief<'a> = &'a dyn Fn(DVec3, f64, f64) -> f64;

/// Plants every leg that has a knee. Without `relief`, the floor is level with the actor.
pub fn bake_planting(trace: &Trace, relief: Option<Relief>) -> Planting {
    let mut legs = Vec::new();
    let mut crouch = vec![0.0_f64; trace.sample_count()];
    for (leg_index, leg) in trace.feet.legs.iter().enumerate() {
        let Some(limb) = leg.limb else { continue };
        let foot_poses = foot_path(trace, leg_index, relief);
        for (index, crouch) in crouch.iter_mut().enumerate() {
            let world_to_model = inverse(trace.model_to_world[index]).unwrap_or_default();
            let ankle = world_to_model.transform_point3(foot_poses[index].ankle);
            *crouch = crouch.max(crouch_to_reach(leg, trace.samples[leg_index][index].hip, ankle));
        }
        legs.push(PlantedLeg { limb, foot_poses });
    }
    let crouch = smooth_envelope(&crouch, trace.samples_in(CROUCH_SPREAD / 2.0));
    Planting { step: trace.step, legs, crouch }
}

/// How far the hip has to sink for a straight leg to reach the ankle, in model space. Negative if it has length to spare.
fn crouch_to_reach(leg: &Leg, hip: DVec3, ankle: DVec3) -> f64 {
    let to_hip = hip - ankle;
    let highest_hip = (leg.length * leg.length - to_hip.with_y(0.0).length_squared()).max(0.0).sqrt();
    (to_hip.y - highest_hip).min(MAX_CROUCH * leg.length)
}

/// A moving maximum and then a moving average, both over `half_width` values each way. The result is smooth, and never
/// less than the values.
fn smooth_envelope(values: &[f64], half_width: usize) -> Vec<f64> {
    let around = |index: usize| index.saturating_sub(half_width)..values.len().min(index + half_width + 1);
    let maxima: Vec<_> =
        (0..values.len()).map(|index| values[around(index)].iter().copied().fold(0.0, f64::max)).collect();
    (0..values.len())
        .map(|index| maxima[around(index)].iter().sum::<f64>() / around(index).len() as f64)
        .collect()
}
