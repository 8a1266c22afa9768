//! `never-seen`: an actor that is in no frame, or a camera that cannot see what it looks at.

use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;

use super::excuses::{Witness, outside};
use super::notes::{Note, commonest, name, runs};
use super::viewing::Viewing;
use crate::base::diagnostic::Fault;
use crate::base::math::Bounds;
use crate::eval::CameraState;
use crate::scene::{ModelPose, Scene, Target};

/// A target may be lost for less than this many seconds, as behind a passing pillar.
const LONGEST_LOSS: f64 = 1.0;
/// The cause is the commonest at this many moments.
const HEARINGS: usize = 5;

pub fn check(viewing: &Viewing) -> Vec<Note> {
    let (scene, glimpses) = (viewing.scene, &viewing.glimpses);
    let is_due = |object: usize, t: f64| {
        let own = &scene.objects[object];
        let is_drawn = |piece: &crate::scene::Submesh| own.finish.or(piece.finish).opacity != Some(0.0);
        own.body.rest_bounds.is_some()
            && own.body.pieces.iter().any(is_drawn)
            && scene.troupe().is_visible(object, t)
    };
    let unseen = never_seen(viewing, is_due);
    let mut cases: Vec<_> = unseen.iter().map(|&actor| (actor, 0..glimpses.len(), false)).collect();

    let targets: Vec<_> = glimpses.iter().map(|glimpse| target_at(scene, glimpse.t())).collect();
    for object in BTreeSet::from_iter(targets.iter().flatten().copied()).difference(&unseen).copied() {
        let is_lost = |index: usize| {
            let glimpse = &glimpses[index];
            targets[index] == Some(object)
                && !glimpse.shows(object)
                && !glimpse.is_faded()
                && is_due(object, glimpse.t())
        };
        let losses = runs(glimpses.len(), 0, is_lost).into_iter();
        cases.extend(
            losses
                .filter(|run| viewing.lasts(&viewing.span(run), LONGEST_LOSS))
                .map(|run| (object, run, true)),
        );
    }

    let due_times = |(object, run, _): &(usize, Range<usize>, bool)| {
        let lit = glimpses[run.clone()].iter().filter(|glimpse| !glimpse.is_faded());
        Vec::from_iter(lit.filter(|glimpse| is_due(*object, glimpse.t())).map(|glimpse| glimpse.span.clone()))
    };
    let spans: Vec<_> = cases.iter().map(due_times).collect();
    // Grouped by moment, so that a crowd is posed once for all its members.
    let hearing = |(case, spans): (usize, &Vec<Range<f64>>)| {
        Vec::from_iter(
            (0..HEARINGS)
                .filter_map(|n| Some((spans.get((2 * n + 1) * spans.len() / (2 * HEARINGS))?.start, case))),
        )
    };
    let mut hearings: Vec<_> = spans.iter().enumerate().flat_map(hearing).collect();
    hearings.sort_by(|a, b| a.0.total_cmp(&b.0));
    hearings.dedup();
    let hear = |moment: &[(f64, usize)]| {
        let mut witness = Witness::new(viewing, moment[0].0);
        let asked = moment.iter().take_while(|_| !viewing.is_stopped());
        Vec::from_iter(asked.map(|&(_, case)| (case, witness.excuse(cases[case].0))))
    };
    let mut excuses = vec![Vec::new(); cases.len()];
    for (case, excuse) in Vec::from_par_iter(hearings.par_chunk_by(|a, b| a.0 == b.0).flat_map_iter(hear)) {
        excuses[case].push(excuse);
    }

    let note = |case: usize| {
        let ((object, _, is_target), spans, excuses) = (cases[case].clone(), &spans[case], &excuses[case]);
        let cause = commonest(excuses.iter().map(|excuse| excuse.cause))?;
        let fitting: Vec<_> = excuses.iter().filter(|excuse| excuse.cause == cause).collect();
        let (excuse, span) = (fitting[fitting.len() / 2], spans.first()?.start..spans.last()?.end);
        let ((why, help), name) = (excuse.in_words(scene, object), name(scene, object));
        let (message, place) = if is_target {
            (format!("the camera looks at {name} but cannot see it: {why}"), scene.camera.key_at(excuse.t))
        } else {
            (
                format!("{name} is in no frame: {why}"),
                scene.objects[object].origin.field(&["path", "position", "name"]),
            )
        };
        Some(Note { fault: Fault::NeverSeen, object: Some(object), span, message, help, place })
    };
    (0..cases.len()).filter_map(note).collect()
}

/// The actors that no frame shows. One may dart by between two glimpses, so the frames that could hold it are drawn too.
fn never_seen(viewing: &Viewing, is_due: impl Fn(usize, f64) -> bool + Sync) -> BTreeSet<usize> {
    let scene = viewing.scene;
    let is_missed = |&actor: &usize| !viewing.glimpses.iter().any(|glimpse| glimpse.shows(actor));
    let mut unseen: BTreeSet<_> = (0..scene.actor_count).filter(is_missed).collect();
    let could_show = |&t: &f64| {
        let shot = CameraState::at(scene, t, &mut ModelPose::default());
        !viewing.is_stopped()
            && unseen.iter().any(|&actor| is_due(actor, t) && is_in_frame(scene, actor, &shot, t))
    };
    let frames = 0..if unseen.is_empty() { 0 } else { scene.frame_count() };
    let times = frames
        .into_par_iter()
        .step_by((scene.frame_count() as usize).div_ceil(30 * viewing.budget))
        .map(|frame| scene.time_of(frame));
    let times: Vec<_> = times.filter(could_show).collect();
    let some = times.par_iter().step_by(times.len().div_ceil(viewing.budget).max(1));
    let shown = |&t: &f64| {
        viewing
            .glimpse(t..t, false)
            .map(|glimpse| Vec::from_iter(unseen.iter().copied().filter(|&actor| glimpse.shows(actor))))
    };
    Vec::from_par_iter(some.filter_map(shown).flatten_iter())
        .iter()
        .for_each(|actor| _ = unseen.remove(actor));
    unseen
}

/// By its box, whatever is in front of it.
pub fn is_in_frame(scene: &Scene, object: usize, shot: &CameraState, t: f64) -> bool {
    let to_camera = shot.world_to_camera() * scene.troupe().placement(object, t);
    let own = scene.troupe().posed_bounds(object, &scene.assets, t, &mut ModelPose::default());
    Bounds::around(own.into_iter().flat_map(Bounds::corners).map(|corner| to_camera.transform_point3(corner)))
        .is_some_and(|bounds| outside(scene, shot, bounds).is_none())
}

/// What the camera looks at, unless it is on its way from one thing to another.
fn target_at(scene: &Scene, t: f64) -> Option<usize> {
    let (look, keys) = (&scene.camera.look, scene.camera.look.keys());
    let object = keys[keys.partition_point(|key| key.0 <= t).saturating_sub(1)].1.object()?;
    (look.sample_with(t, |target: &Target| f64::from(target.object() == Some(object))) > 0.99)
        .then_some(object)
}
