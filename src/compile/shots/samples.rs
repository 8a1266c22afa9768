//! Poses a shot's subjects through its time, once for all the camera places that are tried.

use super::body::Body;
use super::shot::{Shot, Subject};
use super::stage::{Stage, Surroundings};
use crate::base::ids::ObjectId;

/// The most seconds between samples, and so between the keys of a camera that moves.
const STEP: f64 = 0.25;
/// A shot is sampled more thinly if it is over ten minutes long, or if its subjects would be posed more often than this.
const MAX_STEPS: usize = 2400;
const MAX_BODIES: usize = 20_000;
/// What moves around the subjects is posed at about this many of a shot's samples, at most.
const MAX_SURROUNDINGS: usize = 80;
/// This many of the actors nearest to the subject are posed.
const MAX_BYSTANDERS: usize = 12;
/// What happens at the instant of the next cut belongs to the next shot.
pub const INSTANT: f64 = 1e-6;

pub struct Sample {
    pub t: f64,
    /// One for each subject of any of the shot's compositions, in order.
    bodies: Vec<Body>,
    /// The first and last samples always have it.
    pub surroundings: Option<Surroundings>,
}

impl Sample {
    pub fn body(&self, subject: Subject) -> &Body {
        let index = self.bodies.binary_search_by_key(&subject, |body| body.subject);
        &self.bodies[index.expect("each subject is sampled")]
    }
}

/// At least two, evenly spaced from the shot's start to its end.
pub fn of(stage: &Stage, shot: &Shot) -> Vec<Sample> {
    let subjects = all_subjects(shot);
    let posed = posed_actors(stage, shot);
    let steps = ((shot.length() / STEP).ceil() as usize).min(MAX_BODIES / subjects.len()).clamp(1, MAX_STEPS);
    let stride = steps.div_ceil(MAX_SURROUNDINGS);
    let mut frame = stage.frame(shot.span.start);
    let mut samples = Vec::with_capacity(steps + 1);
    for step in 0..=steps {
        let t = shot.span.start + shot.length() * step as f64 / steps as f64;
        frame.set_time(t.min(shot.span.end - INSTANT).max(shot.span.start));
        let has_surroundings = step.is_multiple_of(stride) || step == steps;
        samples.push(Sample {
            t,
            bodies: subjects.iter().map(|&subject| Body::new(stage, &frame, subject)).collect(),
            surroundings: has_surroundings.then(|| stage.surroundings(&frame, &posed)),
        });
    }
    samples
}

fn all_subjects(shot: &Shot) -> Vec<Subject> {
    let mut all = Vec::from_iter(shot.speakers.iter().map(|&(speaker, _)| Subject::from(speaker)));
    for composition in &shot.compositions {
        all.extend(&composition.subjects);
        all.extend(composition.over.map(Subject::from));
    }
    all.sort();
    all.dedup();
    all
}

fn posed_actors(stage: &Stage, shot: &Shot) -> Vec<ObjectId> {
    let mut posed = stage.actors.clone();
    if posed.len() > MAX_BYSTANDERS {
        let t = shot.span.start;
        let centre = stage.origin(shot.subjects()[0].object, t);
        posed.sort_by_cached_key(|&actor| stage.origin(actor, t).distance(centre).to_bits());
        posed.truncate(MAX_BYSTANDERS);
        for composition in &shot.compositions {
            posed.extend(
                composition.main_subjects().iter().map(|subject| subject.object).chain(composition.over),
            );
        }
        posed.extend(shot.line.into_iter().flatten());
    }
    posed
}
