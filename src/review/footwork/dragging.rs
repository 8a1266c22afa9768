//! `foot-slide` for a planted actor whose path drags it along in one pose. Planting then shuffles its feet, so no step slides.

use std::ops::Range;

use super::MIN_SPEED;
use super::foot_slide::WALKING_HELP;
use super::walk::Walk;
use crate::base::diagnostic::{Fault, decimal};
use crate::eval::Frame;
use crate::review::finding::FaultFinding;
use crate::review::statistics::runs;

/// A slower move, in leg lengths a second, passes for a shuffle.
const MIN_DRAG_SPEED: f64 = 0.7;
/// So does a shorter one.
const MIN_SECONDS: f64 = 1.0;
/// The clips' poses are compared this many seconds apart.
const POSE_SECONDS: f64 = 0.1;

/// `backwards` are the actor's `walks-backwards` findings, which explain any drag in their time.
pub fn check(walk: &Walk, backwards: &[FaultFinding]) -> Vec<FaultFinding> {
    if !walk.is_planted {
        return Vec::new();
    }
    let stride = walk.trace.samples_in(POSE_SECONDS).max(1);
    let samples_of = |run: Range<usize>| run.start * stride..run.end * stride;
    let is_dragged_at = |number: usize| {
        let samples = samples_of(number..number + 1);
        let t = walk.time(samples.start);
        !backwards.iter().any(|finding| finding.span.contains(&t)) && is_dragged(walk, &samples)
    };
    let runs = runs((walk.body.len() - 1) / stride, 0, is_dragged_at);
    runs.into_iter().filter_map(|run| finding(walk, &samples_of(run))).collect()
}

fn is_dragged(walk: &Walk, samples: &Range<usize>) -> bool {
    let body = &walk.body[samples.start];
    if !body.is_visible || !body.is_grounded() || speed(walk, samples) < MIN_DRAG_SPEED * body.leg_length {
        return false;
    }
    let [before, after] = [samples.start, samples.end].map(|index| {
        Frame::unstepped(&walk.scene.objects, walk.time(index)).with_planting(false).pose(walk.actor)
    });
    walk.trace.feet.legs.iter().all(|leg| {
        let moved = after.bones[leg.foot].translation - before.bones[leg.foot].translation;
        moved.length() < MIN_SPEED * leg.length * POSE_SECONDS
    })
}

fn speed(walk: &Walk, samples: &Range<usize>) -> f64 {
    walk.travel(samples).length() / (samples.len() as f64 * walk.trace.step)
}

fn finding(walk: &Walk, samples: &Range<usize>) -> Option<FaultFinding> {
    if !walk.lasts(samples, MIN_SECONDS) || walk.is_riding(samples) {
        return None;
    }
    let message = format!(
        "the feet of {} shuffle along at {} m/s, and its legs do not walk",
        walk.quoted_name(),
        decimal(speed(walk, samples), 2)
    );
    Some(walk.finding(Fault::FootSlide, samples, message, WALKING_HELP.into(), &["path"]))
}
