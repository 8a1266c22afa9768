//! `never-seen`: an actor that is in no frame, or a camera that cannot see what it looks at.

use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;

use super::finding::FaultFinding;
use super::frustum::is_in_view;
use super::phrases::quoted_name;
use super::samples::{SampledFilm, SampledFrame, is_faded_out};
use super::seeing_advice;
use super::statistics::{commonest, runs};
use super::why_unseen::{HiddenReason, VisibilityProbe, is_drawn, target_at};
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::eval::CameraState;
use crate::scene::Scene;

/// The camera may lose its target for less than this many seconds, as behind a passing pillar.
const MIN_LOSS_SECONDS: f64 = 1.0;
/// The cause of an absence is the commonest at this many moments.
const PROBES_PER_ABSENCE: usize = 5;
/// Boxes are tested against the view at up to this many times as many moments as may be drawn.
const BOX_TESTS_PER_DRAWN_FRAME: usize = 30;

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let unseen = actors_in_no_frame(film);
    let mut absences = Vec::new();
    for &actor in &unseen {
        absences.push(Absence::new(film.scene, AbsenceKind::InNoFrame, actor, &film.samples));
    }
    absences.extend(lost_targets(film, &unseen));
    let reasons = probe(film, &absences);
    absences
        .iter()
        .zip(&reasons)
        .filter_map(|(absence, reasons)| absence.finding(film.scene, reasons))
        .collect()
}

/// A time in which an object should show and does not.
struct Absence {
    kind: AbsenceKind,
    object: ObjectId,
    /// The span of each sample that should show it, in order. Empty if the scene hides it throughout.
    spans: Vec<Range<f64>>,
}

enum AbsenceKind {
    InNoFrame,
    LostTarget,
}

impl Absence {
    fn new(scene: &Scene, kind: AbsenceKind, object: ObjectId, samples: &[SampledFrame]) -> Self {
        let expected = samples.iter().filter(|sample| should_show(scene, sample, object));
        Self { kind, object, spans: expected.map(|sample| sample.span.clone()).collect() }
    }

    /// The middles of equal shares of the spans.
    fn probe_times(&self) -> impl Iterator<Item = f64> {
        let index = |probe: usize| (2 * probe + 1) * self.spans.len() / (2 * PROBES_PER_ABSENCE);
        (0..PROBES_PER_ABSENCE).filter_map(move |probe| Some(self.spans.get(index(probe))?.start))
    }

    fn finding(&self, scene: &Scene, reasons: &[HiddenReason]) -> Option<FaultFinding> {
        let reason = typical_reason(reasons)?;
        let name = quoted_name(scene, self.object);
        let why = reason.explanation(scene);
        let message = match self.kind {
            AbsenceKind::InNoFrame => format!("{name} is in no frame: {why}"),
            AbsenceKind::LostTarget => format!("the camera looks at {name} but cannot see it: {why}"),
        };
        let place = match self.kind {
            AbsenceKind::InNoFrame => {
                scene.objects[self.object].provenance.field(&["path", "position", "name"])
            }
            AbsenceKind::LostTarget => scene.camera.key_at(reason.t),
        };
        Some(FaultFinding {
            fault: Fault::NeverSeen,
            object: Some(self.object),
            span: self.spans.first()?.start..self.spans.last()?.end,
            message,
            help: seeing_advice::help(scene, self.object, reason),
            place,
        })
    }
}

/// The middle one of the reasons that have the commonest cause.
fn typical_reason(reasons: &[HiddenReason]) -> Option<&HiddenReason> {
    let cause = commonest(reasons.iter().map(|reason| reason.cause))?;
    let alike: Vec<_> = reasons.iter().filter(|reason| reason.cause == cause).collect();
    Some(alike[alike.len() / 2])
}

/// For each absence, the reasons at its probe times, in order.
fn probe(film: &SampledFilm, absences: &[Absence]) -> Vec<Vec<HiddenReason>> {
    let mut requests = Vec::new();
    for (index, absence) in absences.iter().enumerate() {
        requests.extend(absence.probe_times().map(|t| (t, index)));
    }
    // Grouped by time, so that a crowd is posed once for all its members.
    requests.sort_by(|a, b| a.0.total_cmp(&b.0));
    requests.dedup();
    let probe_moment = |requests: &[(f64, usize)]| {
        let mut probe = VisibilityProbe::new(film, requests[0].0);
        let mut answers = Vec::new();
        for &(_, index) in requests {
            if film.is_stopped() {
                break;
            }
            answers.push((index, probe.why_hidden(absences[index].object)));
        }
        answers
    };
    let answers: Vec<_> = requests.par_chunk_by(|a, b| a.0 == b.0).flat_map_iter(probe_moment).collect();
    let mut reasons = vec![Vec::new(); absences.len()];
    for (index, reason) in answers {
        reasons[index].push(reason);
    }
    reasons
}

/// An actor may dart by between two samples, so the other frames that could show it are drawn too.
fn actors_in_no_frame(film: &SampledFilm) -> BTreeSet<ObjectId> {
    let unsampled: BTreeSet<_> = film.scene.actors().filter(|&actor| !film.ever_shows(actor)).collect();
    if unsampled.is_empty() {
        return unsampled;
    }
    let times = times_with_any_in_view(film, &unsampled);
    let stride = times.len().div_ceil(film.frame_budget).max(1);
    let shown = times.par_iter().step_by(stride).flat_map_iter(|&t| film.objects_shown_at(t));
    let found: BTreeSet<_> = shown.filter(|object| unsampled.contains(object)).collect();
    &unsampled - &found
}

/// The times of the frames in which the box of one of these actors is in view.
fn times_with_any_in_view(film: &SampledFilm, actors: &BTreeSet<ObjectId>) -> Vec<f64> {
    let scene = film.scene;
    let has_any_in_view = |&t: &f64| {
        let frame = scene.frame(t);
        let camera = CameraState::in_frame(scene, &frame);
        actors
            .iter()
            .any(|&actor| is_drawn(scene, &frame, actor) && is_in_view(scene, &frame, &camera, actor))
    };
    let stride = (scene.frame_count() as usize).div_ceil(BOX_TESTS_PER_DRAWN_FRAME * film.frame_budget);
    let times = (0..scene.frame_count()).into_par_iter().step_by(stride).map(|number| scene.time_of(number));
    times.filter(|t| !film.is_stopped() && has_any_in_view(t)).collect()
}

/// The times in which the camera cannot see what it looks at, leaving out the objects that are `unseen` throughout.
fn lost_targets(film: &SampledFilm, unseen: &BTreeSet<ObjectId>) -> Vec<Absence> {
    let scene = film.scene;
    let target_of_sample: Vec<_> =
        film.samples.iter().map(|sample| target_at(scene, sample.time())).collect();
    let targets: BTreeSet<_> = target_of_sample.iter().flatten().copied().collect();
    let mut absences = Vec::new();
    for &target in targets.difference(unseen) {
        let is_lost = |index: usize| {
            let sample = &film.samples[index];
            target_of_sample[index] == Some(target)
                && !sample.shows(target)
                && should_show(scene, sample, target)
        };
        for run in runs(film.samples.len(), 0, is_lost) {
            if film.lasts(&film.span(&run), MIN_LOSS_SECONDS) {
                absences.push(Absence::new(scene, AbsenceKind::LostTarget, target, &film.samples[run]));
            }
        }
    }
    absences
}

fn should_show(scene: &Scene, sample: &SampledFrame, object: ObjectId) -> bool {
    !is_faded_out(&sample.camera) && is_drawn(scene, &scene.frame(sample.time()), object)
}
