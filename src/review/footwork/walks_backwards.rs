//! `walks-backwards`: an actor that faces away from its travel.

use std::ops::Range;

use glam::DVec3;

use super::MIN_SPEED;
use super::walk::Walk;
use crate::base::diagnostic::{Fault, decimal};
use crate::review::finding::FaultFinding;
use crate::review::phrases::format_length;
use crate::review::statistics::{middle, runs};

/// A shorter time going backwards is a turn or a recoil.
const MIN_SECONDS: f64 = 0.8;
/// An actor goes backwards if the cosine of the angle from its front to its travel is below this: about 115 degrees.
const BACKWARDS_COSINE: f64 = -0.42;
/// Velocity is averaged over this many seconds each way.
const SMOOTHING_SECONDS: f64 = 0.15;
/// Legs that agree with the travel by more than this, out of 1, are stepping backwards on purpose.
const MIN_DELIBERATE_STEPPING: f64 = 0.15;
/// `"rotY": "auto"` is no cure for a pose that faces more than this many degrees from its heading.
const MAX_STEERED_TWIST: f64 = 65.0;

pub fn check(walk: &Walk) -> Vec<FaultFinding> {
    let count = walk.body.len();
    let radius = walk.trace.samples_in(SMOOTHING_SECONDS).max(1);
    let goes_backwards = |index: usize| {
        let body = &walk.body[index];
        let around = index.saturating_sub(radius)..count.min(index + radius);
        let velocity = walk.travel(&around) / (around.len() as f64 * walk.trace.step);
        body.is_visible
            && velocity.length() > MIN_SPEED * body.leg_length
            && velocity.z < BACKWARDS_COSINE * velocity.length()
    };
    runs(count, radius, goes_backwards).iter().filter_map(|run| finding(walk, run)).collect()
}

fn finding(walk: &Walk, run: &Range<usize>) -> Option<FaultFinding> {
    let travel = walk.travel(run);
    if !walk.lasts(run, MIN_SECONDS)
        || stepping_direction(walk, run).dot(travel.normalize_or_zero()) > MIN_DELIBERATE_STEPPING
        || walk.is_on_the_spot(run)
        || walk.is_riding(run)
    {
        return None;
    }
    let message = format!(
        "{} goes {} facing {}° away from its travel",
        walk.quoted_name(),
        format_length(travel.length()),
        decimal(travel.angle_between(DVec3::Z).to_degrees(), 0)
    );
    Some(walk.finding(Fault::WalksBackwards, run, message, help(walk, run, travel), &["path"]))
}

/// `travel` is in heading space.
fn help(walk: &Walk, run: &Range<usize>, travel: DVec3) -> String {
    let object = walk.object();
    let yaw = |direction: DVec3| libm::atan2(direction.x, direction.z).to_degrees();
    let wrapped = |degrees: f64| 180.0 - (180.0 - degrees).rem_euclid(360.0);
    let heading = object.transform.rotation_at(walk.time(middle(run))).y;
    // `auto` turns the model's front at rest to the travel, whichever way the pose then faces.
    let twist = wrapped(yaw(walk.body[middle(run)].front) - yaw(walk.rig.legs.front_at_rest) - heading);
    if twist.abs() > MAX_STEERED_TWIST {
        return format!(
            r#"its clip, `rotation` or `scale` turns it {}° from its heading, so in its path use `"rotY": {}` for this time"#,
            decimal(twist.abs(), 0),
            decimal(wrapped(heading + yaw(travel)), 0)
        );
    }
    let path = object.provenance.field(&["path"]);
    let first_has_heading = path.and_then(|path| path.item(0)?.field("rotY")).is_some();
    let advice = if first_has_heading {
        r#"make each `rotY` of its path `"auto"`"#
    } else if object.transform.heading.is_some() {
        r#"give its path's first key `"rotY": "auto"`, and no later key a `rotY`"#
    } else {
        r#"give its path's first key `"rotY": "auto"`"#
    };
    advice.into()
}

/// The way that the legs are walking, in heading space, with a length of up to 1. A foot swings that way while it is
/// high, and the other way while it is low.
fn stepping_direction(walk: &Walk, samples: &Range<usize>) -> DVec3 {
    let mut weighted_swing = DVec3::ZERO;
    let mut total_weight = 1e-12;
    for (leg, leg_samples) in walk.trace.samples.iter().enumerate() {
        let height = |index: usize| walk.sole_height(leg, index);
        let mean_height = samples.clone().map(height).sum::<f64>() / samples.len() as f64;
        for index in samples.clone() {
            let model_to_world = walk.trace.model_to_world[index];
            let hip_to_ankle =
                |at: usize| model_to_world.transform_vector3(leg_samples[at].ankle - leg_samples[at].hip);
            let swing = walk.move_of(index, hip_to_ankle);
            let lift = height(index) - mean_height;
            weighted_swing += swing * lift;
            total_weight += swing.length() * lift.abs();
        }
    }
    weighted_swing / total_weight
}
