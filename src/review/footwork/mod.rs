//! Follows each actor that has legs through the film, for the checks of its feet.
//!
//! The checks' distances are in leg lengths, so that they suit any creature. A person's leg is about 85 cm.

mod floors;
mod foot_slide;
mod off_ground;
mod walk;
mod walks_backwards;

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use self::floors::Floors;
use self::walk::{Walk, WalkerRig};
use super::finding::FaultFinding;
use super::rig_key::RigKey;
use super::samples::SampledFilm;
use crate::base::ids::ObjectId;
use crate::scene::Object;

/// Anything slower, in leg lengths a second, is standing still.
const MIN_SPEED: f64 = 0.2;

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
    if film.is_stopped() {
        return Vec::new();
    }
    let walk = Walk::new(film.scene, floors, actor, rig);
    let mut findings = off_ground::check(&walk);
    // Without a path, the actor walks in place, or goes where its clip takes it.
    if is_moved_by_path(walk.object()) {
        let backwards = walks_backwards::check(&walk);
        let slides = foot_slide::check(&walk, &backwards);
        findings.extend(backwards);
        findings.extend(slides);
    }
    findings.retain(|finding| film.shows_during(actor, &finding.span));
    findings
}

fn is_moved_by_path(object: &Object) -> bool {
    let Some(path) = &object.transform.position_curve else { return false };
    path.keys().iter().any(|key| key.1 != path.keys()[0].1)
}
