//! Follows each actor that has legs through the film, for the checks of its feet.
//!
//! The checks' distances are in leg lengths, so that they suit any creature. A person's leg is about 85 cm.

mod dragging;
mod foot_slide;
mod ground_advice;
mod off_ground;
mod walk;
mod walker_rig;
mod walks_backwards;

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use self::walk::Walk;
use self::walker_rig::WalkerRig;
use super::finding::FaultFinding;
use super::floors::Floors;
use super::rig_key::RigKey;
use super::samples::SampledFilm;
use crate::base::ids::ObjectId;
use crate::scene::Object;

/// Anything slower, in leg lengths a second, is standing still.
const MIN_SPEED: f64 = 0.2;
/// Feet are followed for at most this much of a film.
const MAX_SECONDS: f64 = 1800.0;
/// A film is followed in stretches of up to this many seconds, so that memory does not grow with it.
const STRETCH_SECONDS: f64 = 120.0;
/// Each stretch runs on into the next, so that a short fault is whole in one of them.
const OVERLAP_SECONDS: f64 = 5.0;

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let floors = Floors::new(film.scene);
    walkers(film)
        .into_par_iter()
        .flat_map_iter(|(actor, rig)| check_walker(film, &floors, actor, &rig))
        .collect()
}

/// The actors that are seen, have two legs or more, and are not carried.
fn walkers(film: &SampledFilm) -> Vec<(ObjectId, Arc<WalkerRig>)> {
    let mut rigs = HashMap::new();
    let mut walkers = Vec::new();
    for actor in film.scene.actors() {
        let object = &film.scene.objects[actor];
        if object.is_attached() || !film.ever_shows(actor) {
            continue;
        }
        if let Some(rig) =
            rigs.entry(RigKey::of(object)).or_insert_with(|| WalkerRig::of(object).map(Arc::new))
        {
            walkers.push((actor, Arc::clone(rig)));
        }
    }
    walkers
}

fn check_walker(film: &SampledFilm, floors: &Floors, actor: ObjectId, rig: &WalkerRig) -> Vec<FaultFinding> {
    let seconds = film.scene.duration().min(MAX_SECONDS);
    let count = (seconds / STRETCH_SECONDS).ceil().max(1.0);
    let has_plant = film.scene.objects[actor].performance.planting.is_some();
    // Planting is slow to bake, so it is left out until the feet have a fault without it.
    let mut is_screening = has_plant && !film.is_planted;
    let mut findings: Vec<FaultFinding> = Vec::new();
    for number in (0..count as u32).map(f64::from) {
        let next_start = seconds * (number + 1.0) / count;
        let span = seconds * number / count..seconds.min(next_start + OVERLAP_SECONDS);
        if film.is_stopped() || !film.shows_during(actor, &span) {
            continue;
        }
        let check =
            |is_planted| check_walk(&Walk::new(film.scene, floors, actor, rig, span.clone(), is_planted));
        if is_screening {
            if check(false).is_empty() {
                continue;
            }
            is_screening = false;
        }
        let earlier = findings.len();
        // What starts in the overlap may be a leap that is cut short here. The next stretch has all of it.
        for found in check(has_plant).into_iter().filter(|found| found.span.start < next_start) {
            let goes_on = |other: &&mut FaultFinding| {
                other.fault == found.fault
                    && other.span.end > found.span.start
                    && other.span.start < found.span.end
            };
            match findings[..earlier].iter_mut().rfind(goes_on) {
                Some(other) => other.span.end = other.span.end.max(found.span.end),
                None => findings.push(found),
            }
        }
    }
    findings.retain(|finding| film.shows_during(actor, &finding.span));
    findings
}

fn check_walk(walk: &Walk) -> Vec<FaultFinding> {
    let mut findings = off_ground::check(walk);
    // Without a path, the actor walks in place, or goes where its clip takes it.
    if is_moved_by_path(walk.object()) {
        let mut explained = walks_backwards::check(walk);
        explained.append(&mut dragging::check(walk, &explained));
        let slides = foot_slide::check(walk, &explained);
        findings.extend(explained);
        findings.extend(slides);
    }
    findings
}

fn is_moved_by_path(object: &Object) -> bool {
    let Some(path) = &object.transform.position_curve else { return false };
    path.keys().iter().any(|key| key.1 != path.keys()[0].1)
}
