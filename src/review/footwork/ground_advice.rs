//! Says how to put an actor's feet on its floor, without taking them off it in the rest of the film.

use std::ops::Range;

use super::off_ground::MIN_GAP;
use super::walk::Walk;
use crate::base::diagnostic::decimal;
use crate::review::floors::Clearance;
use crate::review::phrases::format_number;
use crate::review::remedies::{MAX_ANCHOR_STEP, anchoring, is_anchor_floor, making_a_floor};

/// A seat's top is about this many hip heights under the hip joints.
const SEAT_DEPTH: f64 = 0.1;
/// A fault that lasts for this share of the time is the same throughout.
const NEARLY_ALL: f64 = 0.8;

/// `gap` is the run's typical one, at the sample `index`.
pub fn help(walk: &Walk, run: &Range<usize>, index: usize, gap: Clearance) -> String {
    let moving = moving(walk, run, index, gap);
    let frame = walk.scene.frame(walk.time(index));
    let pelvis = walk.body[index].pelvis;
    let hip_height = walk.hip_height(index);
    if gap.height < 0.0 || walk.rig.legs.stands(&walk.object().skeleton, &frame, walk.actor) {
        return moving;
    }
    let top = format_number(pelvis.y - SEAT_DEPTH * hip_height);
    format!("put something under its hips to sit or lie on, with its top at a Y of {top}; or {moving}")
}

fn moving(walk: &Walk, run: &Range<usize>, index: usize, gap: Clearance) -> String {
    let transform = &walk.object().transform;
    let tolerance = MIN_GAP * walk.body[index].leg_length;
    if let Some(ground) = &transform.ground
        && !transform.is_on_feet
        && (ground.sample(walk.time(index)) - gap.level).abs() > tolerance
        && !is_anchor_floor(walk.scene, gap.floor)
        && let Some(advice) = making_a_floor(walk.scene, gap.floor)
    {
        return format!("{advice}, so that `anchor` follows it");
    }
    let verb = if gap.height > 0.0 { "lower" } else { "raise" };
    let amount = format_number(gap.height.abs());
    let placements = walk.floors.under_base(walk.actor);
    let varies = placements.iter().any(|other| (other.height - placements[0].height).abs() > tolerance);
    let is_misplaced = placements.iter().all(|placement| placement.height.abs() > tolerance);
    if !varies && (is_misplaced || run.len() as f64 >= NEARLY_ALL * walk.body.len() as f64) {
        let field =
            if transform.position_curve.is_some() { "each `pos` of its path" } else { "its `position`" };
        return format!("{verb} the Y of {field} by {amount}");
    }
    let first_gap = walk.body[run.start].clearance.map_or(0.0, |clearance| clearance.height);
    if varies
        && (run.start == 0 || -first_gap <= MAX_ANCHOR_STEP)
        && let Some(advice) = anchoring(walk.scene, walk.actor, walk.floors.along_the_way(walk.actor))
    {
        return advice;
    }
    let span = walk.span(run);
    format!(
        "with keys of its `path`, {verb} its Y by {amount} from {} to {} s",
        decimal(span.start, 2),
        decimal(span.end.min(walk.scene.duration()), 2)
    )
}
