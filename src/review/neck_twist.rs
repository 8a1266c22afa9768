//! `neck-twist`: a head that is turned further from the chest than a neck allows.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::people::{Person, people};
use super::phrases::quoted_name;
use super::samples::SampledFilm;
use super::statistics::runs;
use crate::base::diagnostic::{Fault, decimal};
use crate::base::ids::BoneId;
use crate::eval::Frame;
use crate::scene::{ConstraintKind, Object};

/// People turn their heads by up to about 80 degrees, and nod them by less.
const MAX_DEGREES: f64 = 100.0;
const MIN_SECONDS: f64 = 0.2;
/// The `limit` that the advice gives.
const EASY_DEGREES: f64 = 70.0;

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    people(film).par_iter().flat_map_iter(|person| check_person(film, person)).collect()
}

fn check_person(film: &SampledFilm, Person { actor, humanoid }: &Person) -> Vec<FaultFinding> {
    let (scene, actor) = (film.scene, *actor);
    let object = &scene.objects[actor];
    let Some(head) = humanoid.head else { return Vec::new() };
    let chest = humanoid.spine.last().copied().unwrap_or(humanoid.hips);
    let forward = humanoid.forward();
    // A crowd that only plays clips is posed no more often than it is drawn.
    let spans: Vec<&Range<f64>> = if object.performance.constraints.is_empty() {
        film.samples.iter().filter(|sample| sample.shows(actor)).map(|sample| &sample.span).collect()
    } else {
        film.moments_showing(actor).collect()
    };
    let mut frame = Frame::unplanted(&scene.objects, 0.0);
    let degrees_at = |span: &&Range<f64>| {
        frame.set_time(span.start);
        let pose = frame.pose(actor);
        let facing = |bone| -> DVec3 { object.skeleton.rotation_from_rest(&pose.bones, bone) * forward };
        facing(head).angle_between(facing(chest)).to_degrees()
    };
    let degrees: Vec<f64> = spans.iter().take_while(|_| !film.is_stopped()).map(degrees_at).collect();

    let finding = |run: Range<usize>| {
        let span = spans[run.start].start..spans[run.end - 1].end;
        let worst = run.max_by(|&a, &b| degrees[a].total_cmp(&degrees[b]))?;
        let message = format!(
            "the head of {} is turned {}° from its chest",
            quoted_name(scene, actor),
            decimal(degrees[worst], 0)
        );
        let is_aimed = is_aimed(object, chest, head, spans[worst].start);
        let (help, fields): (String, &[&str]) = if is_aimed {
            (
                format!(r#"give the `aim` a `"limit": {EASY_DEGREES}`, or turn the actor toward its target"#),
                &["aim"],
            )
        } else {
            ("turn the head less in its clip, and let the spine take the rest".into(), &["play", "animation"])
        };
        let place = object.provenance.field(fields);
        let finding =
            FaultFinding { fault: Fault::NeckTwist, object: Some(actor), span, message, help, place };
        film.lasts(&finding.span, MIN_SECONDS).then_some(finding)
    };
    runs(degrees.len(), 1, |index| degrees[index] > MAX_DEGREES).into_iter().filter_map(finding).collect()
}

/// Whether an `aim` turns the head or the neck at `t`.
fn is_aimed(object: &Object, chest: BoneId, head: BoneId, t: f64) -> bool {
    object.performance.constraints.iter().any(|constraint| {
        let ConstraintKind::Aim { bone, .. } = constraint.kind else { return false };
        constraint.span.weight(t) > 0.0
            && object.skeleton.is_under(head, bone)
            && !object.skeleton.is_under(chest, bone)
    })
}
