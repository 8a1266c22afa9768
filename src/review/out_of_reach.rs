//! `out-of-reach`: a limb that stops short of the target of its `reach`.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::phrases::{format_length, format_point, quoted_name};
use super::posture::{is_held_by, model_size};
use super::samples::SampledFilm;
use super::statistics::{middle, runs};
use crate::anim::{FadeSpan, TwoBones};
use crate::base::diagnostic::{Fault, quoted};
use crate::base::ids::ObjectId;
use crate::eval::Frame;
use crate::scene::{Constraint, ConstraintKind, Scene, Target};

/// Fingers close a gap of this share of the model's size.
const MIN_GAP: f64 = 0.06;
/// An actor may hold out its hand for this long as it comes near, or as it leaves.
const MAX_APPROACH_SECONDS: f64 = 1.5;
/// Samples a second, unless an actor's reaches together last longer than the film.
const SAMPLE_RATE: f64 = 10.0;
/// The advice leaves the limb at this share of its length, and so a little bent.
const EASY_EXTENSION: f64 = 0.9;

/// One entry of `reach`.
struct Reach<'a> {
    constraint: &'a Constraint,
    limb: &'a TwoBones,
}

/// In world space.
#[derive(Clone, Copy)]
struct Shortfall {
    gap: f64,
    /// The point that the limb could touch with ease, on the way to the target.
    within_reach: DVec3,
}

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let actors = Vec::from_iter(film.scene.actors());
    actors.into_par_iter().flat_map_iter(|actor| check_actor(film, actor)).collect()
}

fn check_actor(film: &SampledFilm, actor: ObjectId) -> Vec<FaultFinding> {
    let scene = film.scene;
    let mut reaches = Vec::new();
    for constraint in &scene.objects[actor].performance.constraints {
        if let ConstraintKind::Reach(limb) = &constraint.kind {
            reaches.push(Reach { constraint, limb });
        }
    }
    let held = |reach: &Reach| full_weight(reach.constraint.span, scene.duration());
    let seconds: f64 = reaches.iter().filter_map(held).map(|span| span.end - span.start).sum();
    let rate = SAMPLE_RATE.min(film.moments.len() as f64 / seconds);

    let mut findings = Vec::new();
    for (index, reach) in reaches.iter().enumerate().take_while(|_| !film.is_stopped()) {
        let Some(whole) = held(reach) else { continue };
        let count = (((whole.end - whole.start) * rate).ceil() as usize).max(1);
        let time = |sample: f64| whole.start + (whole.end - whole.start) * sample / count as f64;
        let shortfall_at = |sample: usize| {
            let t = time(sample as f64 + 0.5);
            let takes_over =
                |later: &Reach| later.limb.lower == reach.limb.lower && later.constraint.span.weight(t) > 0.0;
            let shortfall = shortfall(scene, actor, reach, &film.frame(t))?;
            (!reaches[index + 1..].iter().any(takes_over)).then_some(shortfall)
        };
        let shortfalls: Vec<_> = (0..count).map(shortfall_at).collect();
        for run in runs(count, 0, |sample| shortfalls[sample].is_some()) {
            let span = time(run.start as f64)..time(run.end as f64);
            if (run.len() == count || span.end - span.start > MAX_APPROACH_SECONDS)
                && film.shows_during(actor, &span)
                && let Some(shortfall) = shortfalls[middle(&run)]
            {
                findings.push(finding(scene, actor, index, reach, span, shortfall));
            }
        }
    }
    findings
}

/// The part of the film in which the span has its full weight. It may be one instant.
fn full_weight(FadeSpan { start, until, fade }: FadeSpan, duration: f64) -> Option<Range<f64>> {
    let span = (start + fade).max(0.0)..(until - fade).min(duration);
    (span.start <= span.end + 1e-6 && span.start < duration).then(|| span.start..span.end.max(span.start))
}

fn shortfall(scene: &Scene, actor: ObjectId, reach: &Reach, frame: &Frame) -> Option<Shortfall> {
    let Reach { constraint, limb } = reach;
    let object = &scene.objects[actor];
    let is_carried = |target| is_held_by(&scene.objects, target, actor, frame.time());
    if !frame.is_visible(actor) || constraint.target.object().is_some_and(is_carried) {
        return None;
    }
    let target = frame.locate(constraint.target)?;
    let pose = frame.pose(actor);
    let model_to_world = frame.model_to_world(actor);
    let tip = object.skeleton.posed_point(&pose.bones, limb.lower, limb.tip);
    let [root, joint, tip] = [pose.bones[limb.upper].translation, pose.bones[limb.lower].translation, tip]
        .map(|point| model_to_world.transform_point3(point));
    let length = root.distance(joint) + joint.distance(tip);
    let min_gap = MIN_GAP * model_size(object, model_to_world);
    let gap = root.distance(target) - length;
    if gap <= min_gap {
        return None;
    }
    // The target of a whole object is its centre, but to touch its side is enough.
    if let Target::Object(other) = constraint.target
        && let Some(bounds) = frame.posed_bounds(other, &scene.assets)
    {
        let bounds = bounds.transformed(frame.model_to_world(other));
        if tip.distance(tip.max(bounds.min).min(bounds.max)) <= min_gap {
            return None;
        }
    }
    Some(Shortfall {
        gap,
        within_reach: root + (target - root).normalize_or_zero() * EASY_EXTENSION * length,
    })
}

/// `index` counts the actor's reaches, of which the written ones come first.
fn finding(
    scene: &Scene,
    actor: ObjectId,
    index: usize,
    reach: &Reach,
    span: Range<f64>,
    Shortfall { gap, within_reach }: Shortfall,
) -> FaultFinding {
    let object = &scene.objects[actor];
    let bone = &object.bones()[reach.limb.end.unwrap_or(reach.limb.lower)].name;
    let target =
        reach.constraint.target.object().map_or("its target".into(), |other| quoted_name(scene, other));
    let gap = format_length(gap);
    let written = object.provenance.place.as_ref().and_then(|place| place.field("reach")?.item(index));
    FaultFinding {
        fault: Fault::OutOfReach,
        object: Some(actor),
        span,
        message: format!("{} of {} stops {gap} short of {target}", quoted(bone), quoted_name(scene, actor)),
        help: format!(
            r#"bring the actor {gap} nearer, or reach `"to": {}`; to point at something far, use `aim`"#,
            format_point(within_reach)
        ),
        place: written.or_else(|| object.provenance.place.clone()),
    }
}
