//! `off-ground`: feet that hover or sink.

use std::ops::Range;

use glam::DVec3;

use super::floors::Clearance;
use super::walk::{BodySample, Walk};
use crate::base::diagnostic::{Fault, decimal};
use crate::review::finding::FaultFinding;
use crate::review::phrases::{format_length, quoted_name};
use crate::review::statistics::{middle, runs};

/// A smaller gap between a sole and its floor, in leg lengths, does not show.
const MIN_GAP: f64 = 0.06;
/// Hips that are within this many leg lengths of a surface are sitting or lying on it.
const SEATED_GAP: f64 = 0.35;
/// A shorter time off the ground is a leap.
const MIN_SECONDS: f64 = 1.2;
/// About the seconds of one step.
const STEP_SECONDS: f64 = 0.4;
/// Ground that rises or falls by more than this many metres in a step is a stair.
const MIN_STAIR_HEIGHT: f64 = 0.02;

pub fn check(walk: &Walk) -> Vec<FaultFinding> {
    let count = walk.body.len();
    let hovering = runs(count, 0, |index| gap(walk, index) > MIN_GAP);
    // A toe may dip at each step, so the feet must be sunk for most of a run of steps.
    let is_sunk = |index: usize| gap(walk, index) < -MIN_GAP;
    let mut sinking = runs(count, walk.trace.samples_in(STEP_SECONDS), is_sunk);
    sinking.retain(|run| 2 * run.clone().filter(|&index| is_sunk(index)).count() > run.len());
    hovering.iter().chain(&sinking).filter_map(|run| finding(walk, run)).collect()
}

/// The lowest foot's height over its floor, in leg lengths. Zero where it cannot be judged.
fn gap(walk: &Walk, index: usize) -> f64 {
    let body = &walk.body[index];
    if !body.is_visible || is_on_stairs(walk, walk.time(index)) {
        return 0.0;
    }
    body.clearance.map_or(0.0, |clearance| clearance.height / body.leg_length)
}

/// No change of the actor's height would keep both its feet on a stair.
fn is_on_stairs(walk: &Walk, t: f64) -> bool {
    let Some(ground) = &walk.object().transform.ground else { return false };
    let differs = |other_time: f64| (ground.sample(other_time) - ground.sample(t)).abs() > MIN_STAIR_HEIGHT;
    differs(t - STEP_SECONDS) || differs(t + STEP_SECONDS)
}

fn finding(walk: &Walk, run: &Range<usize>) -> Option<FaultFinding> {
    if !walk.lasts(run, MIN_SECONDS) {
        return None;
    }
    let Clearance { floor, height } = typical_clearance(&walk.body[run.clone()])?;
    let is_sunk = height < 0.0;
    if !is_sunk && is_supported(walk, middle(run)) {
        return None;
    }
    let actor = walk.quoted_name();
    let floor = quoted_name(walk.scene, floor);
    let amount = format_length(height.abs());
    let (message, remedy) = if height > 0.0 {
        (format!("the feet of {actor} hover {amount} over {floor}"), "lower")
    } else {
        (format!("the feet of {actor} sink {amount} through {floor}"), "raise")
    };
    let has_path = walk.object().transform.position_curve.is_some();
    let field = if has_path { "each `pos` of its path" } else { "its `position`" };
    let help = format!("{remedy} the Y of {field} by {}", decimal(height.abs(), 2));
    Some(walk.finding(Fault::OffGround, run, message, help, &["path", "position"]))
}

/// The lower quartile, which is a moment when a foot is down.
fn typical_clearance(samples: &[BodySample]) -> Option<Clearance> {
    let mut clearances: Vec<_> = samples.iter().filter_map(|body| body.clearance).collect();
    clearances.sort_by(|a, b| a.height.total_cmp(&b.height));
    clearances.get(clearances.len() / 4).copied()
}

/// Whether something other than its feet bears the actor, as when it sits or stands on its hands.
fn is_supported(walk: &Walk, index: usize) -> bool {
    let BodySample { pelvis, leg_length, .. } = walk.body[index];
    let frame = walk.scene.frame(walk.time(index));
    let rests = |point: DVec3, max_gap: f64| {
        let clearance = walk.floors.clearance(point, leg_length, &frame, walk.actor);
        clearance.is_some_and(|clearance| clearance.height < max_gap * leg_length)
    };
    rests(pelvis, SEATED_GAP)
        || lowest_vertex(walk, frame.time()).is_some_and(|vertex| rests(vertex, MIN_GAP))
}

/// In world space.
fn lowest_vertex(walk: &Walk, t: f64) -> Option<DVec3> {
    let vertices = walk.scene.pose(t).actors().nth(walk.actor.into())?.vertices();
    vertices.into_iter().map(DVec3::from).min_by(|a, b| a.y.total_cmp(&b.y))
}
