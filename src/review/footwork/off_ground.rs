//! `off-ground`: feet that hover or sink.

use std::ops::Range;

use glam::DVec3;

use super::ground_advice;
use super::walk::{BodySample, Walk};
use crate::base::diagnostic::Fault;
use crate::review::finding::FaultFinding;
use crate::review::floors::Clearance;
use crate::review::phrases::{format_length, quoted_name};
use crate::review::posture::SEATED_GAP;
use crate::review::statistics::runs;

/// A smaller gap between a sole and its floor, in leg lengths, does not show.
pub const MIN_GAP: f64 = 0.06;
/// The heels of an actor that sits, lies or has fallen may sink by this many hip heights.
const MAX_SEATED_SINKING: f64 = 0.15;
/// A shorter time off the ground is a leap.
const MIN_SECONDS: f64 = 1.2;
/// So is a time up to this long, if the path rises or falls by this many leg lengths in it and then lands.
const MAX_LEAP_SECONDS: f64 = 4.0;
const MIN_LEAP_HEIGHT: f64 = 0.3;
/// About the seconds of one step.
const STEP_SECONDS: f64 = 0.4;
/// Ground that rises or falls by more than this many metres in a step is a stair.
const MIN_STAIR_HEIGHT: f64 = 0.02;
/// Whether something else bears the actor is asked at this many moments of a run.
const SUPPORT_PROBES: usize = 5;

pub fn check(walk: &Walk) -> Vec<FaultFinding> {
    let count = walk.body.len();
    let gaps: Vec<_> = (0..count).map(|index| gap(walk, index)).collect();
    let mut hovering = runs(count, 0, |index| gaps[index].is_some_and(|gap| gap.height > 0.0));
    hovering.retain(|run| !is_leap(walk, run));
    // A toe may dip at each step, so the feet must be sunk for most of a run of steps.
    let is_sunk = |index: usize| gaps[index].is_some_and(|gap| gap.height < 0.0);
    let mut sinking = runs(count, walk.trace.samples_in(STEP_SECONDS), is_sunk);
    sinking.retain(|run| 2 * run.clone().filter(|&index| is_sunk(index)).count() > run.len());
    hovering.iter().chain(&sinking).filter_map(|run| finding(walk, run, &gaps)).collect()
}

/// The lowest foot's clearance, less what its clip lifts it for a while. `None` if it does not show or cannot be judged.
fn gap(walk: &Walk, index: usize) -> Option<Clearance> {
    let body = &walk.body[index];
    let clearance = body.clearance?;
    if !body.is_visible
        || clearance.height.abs() <= MIN_GAP * body.leg_length
        || is_on_stairs(walk, walk.time(index))
    {
        return None;
    }
    // Sticks have no soles, so a file's own floor is all that there is to go by.
    let is_placed = is_placed_on(walk, index, clearance);
    if is_placed && walk.object().body.is_stick_figure {
        return None;
    }
    let min_gap = MIN_GAP * if is_placed { walk.hip_height(index) } else { body.leg_length };
    let lowest_sole =
        (0..walk.leg_count()).map(|leg| walk.sole_height(leg, index)).fold(f64::INFINITY, f64::min);
    let usual = walk.rig.sole_heights_at(walk.object(), walk.time(index));
    let scale = walk.trace.model_to_world[index].matrix3.y_axis.y;
    if clearance.height > 0.0 {
        let down = usual.and_then(|usual| usual.down);
        let flight = down.map_or(0.0, |down| (scale * (lowest_sole - down)).max(0.0));
        let height = clearance.height - flight;
        (height > min_gap).then_some(Clearance { height, ..clearance })
    } else {
        let dip = usual.map_or(0.0, |usual| (scale * (lowest_sole - usual.median)).min(0.0));
        (clearance.height - dip < -min_gap).then_some(clearance)
    }
}

/// Whether the actor's origin, or its base at rest, is on this floor. Any gap is then its clip's doing.
fn is_placed_on(walk: &Walk, index: usize, clearance: Clearance) -> bool {
    let object = walk.object();
    let origin = object.fit.map_or(0.0, |fit| -fit.translation.y / fit.scale.y);
    let base = object.body.rest_bounds.map_or(origin, |bounds| bounds.min.y);
    [origin, base].into_iter().any(|y| {
        let height = walk.trace.model_to_world[index].transform_point3(DVec3::Y * y).y - clearance.level;
        height.abs() <= MIN_GAP * walk.body[index].leg_length
    })
}

/// No change of the actor's height would keep both its feet on a stair.
fn is_on_stairs(walk: &Walk, t: f64) -> bool {
    let Some(ground) = &walk.object().transform.ground else { return false };
    let differs = |other_time: f64| (ground.sample(other_time) - ground.sample(t)).abs() > MIN_STAIR_HEIGHT;
    differs(t - STEP_SECONDS) || differs(t + STEP_SECONDS)
}

/// Whether the path takes the actor through the air to a landing, without waiting at the top.
fn is_leap(walk: &Walk, run: &Range<usize>) -> bool {
    if run.end == walk.body.len() || run.len() > walk.trace.samples_in(MAX_LEAP_SECONDS) {
        return false;
    }
    let leg_length = walk.body[run.start].leg_length;
    let heights = walk.trace.model_to_world[run.clone()].iter().map(|matrix| matrix.translation.y);
    let peak = heights.clone().fold(f64::NEG_INFINITY, f64::max);
    let lowest = heights.clone().fold(f64::INFINITY, f64::min);
    let at_peak = heights.filter(|height| peak - height < MIN_GAP * leg_length).count();
    peak - lowest > MIN_LEAP_HEIGHT * leg_length && at_peak < walk.trace.samples_in(MIN_SECONDS)
}

fn finding(walk: &Walk, run: &Range<usize>, gaps: &[Option<Clearance>]) -> Option<FaultFinding> {
    if !walk.lasts(run, MIN_SECONDS) {
        return None;
    }
    let (index, gap) = typical_gap(run, gaps)?;
    let probes =
        (0..SUPPORT_PROBES).map(|probe| run.start + (2 * probe + 1) * run.len() / (2 * SUPPORT_PROBES));
    if 2 * probes.filter(|&index| is_supported(walk, index)).count() > SUPPORT_PROBES {
        return None;
    }
    let actor = walk.quoted_name();
    let floor = quoted_name(walk.scene, gap.floor);
    let amount = format_length(gap.height.abs());
    let message = if gap.height > 0.0 {
        format!("the feet of {actor} hover {amount} over {floor}")
    } else {
        format!("the feet of {actor} sink {amount} through {floor}")
    };
    let help = ground_advice::help(walk, run, index, gap);
    Some(walk.finding(Fault::OffGround, run, message, help, &["path", "position"]))
}

/// The lower quartile, which is a moment when a foot is down, and its sample.
fn typical_gap(run: &Range<usize>, gaps: &[Option<Clearance>]) -> Option<(usize, Clearance)> {
    let mut gaps: Vec<_> = run.clone().filter_map(|index| Some((index, gaps[index]?))).collect();
    gaps.sort_by(|a, b| a.1.height.total_cmp(&b.1.height));
    gaps.get(gaps.len() / 4).copied()
}

/// Whether something other than its feet bears the actor, as when it sits or stands on its hands.
fn is_supported(walk: &Walk, index: usize) -> bool {
    let BodySample { pelvis, leg_length, clearance: Some(feet), .. } = walk.body[index] else { return false };
    let frame = walk.scene.frame(walk.time(index));
    let is_seated = walk.rig.legs.seat(&walk.object().skeleton, walk.floors, &frame, walk.actor).is_some();
    if feet.height < 0.0 {
        // Feet that hang below the top of a seat have another floor under them.
        let soles = pelvis.with_y(feet.level + feet.height);
        let hang = walk.floors.clearance(soles, MIN_GAP * leg_length, &frame, walk.actor).is_some();
        let hip_height = walk.hip_height(index);
        let has_fallen = is_placed_on(walk, index, feet) && pelvis.y - feet.level < SEATED_GAP * hip_height;
        return is_seated && hang
            || (is_seated || has_fallen) && -feet.height < MAX_SEATED_SINKING * hip_height;
    }
    let rests = |point: DVec3, max_gap: f64| {
        let clearance = walk.floors.clearance(point, leg_length, &frame, walk.actor);
        clearance.is_some_and(|clearance| clearance.height < max_gap * leg_length)
    };
    is_seated
        || rests(pelvis, SEATED_GAP)
        || lowest_vertex(walk, frame.time()).is_some_and(|vertex| rests(vertex, MIN_GAP))
}

/// In world space.
fn lowest_vertex(walk: &Walk, t: f64) -> Option<DVec3> {
    let vertices = walk.scene.pose(t).actors().nth(walk.actor.into())?.vertices();
    vertices.into_iter().map(DVec3::from).min_by(|a, b| a.y.total_cmp(&b.y))
}
