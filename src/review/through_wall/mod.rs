//! `through-wall`: a body that passes through something solid.
//!
//! `stance` reduces the posed actor to an upright column. `sweep` tests faces against the space that the column goes
//! through from one moment to the next, and `crossing` gathers the faces that it touches into walls.

mod advice;
mod crossing;
mod stance;
mod sweep;

use rayon::prelude::*;

use self::crossing::Crossing;
use self::stance::Figure;
use super::finding::FaultFinding;
use super::floors::Floors;
use super::phrases::{format_length, format_point, quoted_name};
use super::samples::SampledFilm;
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::eval::Raycaster;
use crate::scene::{Object, Solidity};

/// A thinner wall, in metres, is reported as a single face.
const MIN_REPORTED_THICKNESS: f64 = 0.005;
/// An actor may step into its seat this many seconds before it sits, or out of it as long after.
const SEATING_SECONDS: f64 = 1.5;
/// It is looked for on a seat this many times a second.
const SEATING_RATE: f64 = 10.0;
/// A seat reaches this share of the actor's height from where it sits.
const SEAT_REACH: f64 = 0.5;

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let scene = film.scene;
    let walls =
        Raycaster::new(&scene.objects, &scene.assets, |material| material.solid == Some(Solidity::Full))
            .among(|wall| scene.objects[wall].is_rigid());
    if walls.members.is_empty() {
        return Vec::new();
    }
    let floors = Floors::new(scene);
    let check_actor = |actor: ObjectId| {
        if film.is_stopped() {
            return Vec::new();
        }
        let Some(figure) = Figure::of(scene, actor) else { return Vec::new() };
        let crossings = crossing::find(&figure, &walls);
        let faults = crossings.iter().filter(|crossing| !is_taking_a_seat(&figure, &floors, crossing));
        faults.map(|crossing| finding(&figure, &walls, &floors, crossing)).collect()
    };
    let actors: Vec<_> = scene.actors().filter(|&actor| may_move_itself(&scene.objects[actor])).collect();
    actors.into_par_iter().flat_map_iter(check_actor).collect()
}

/// A clip may carry an actor as well as a path.
fn may_move_itself(actor: &Object) -> bool {
    !actor.is_attached() && (actor.travels() || !actor.clips.played.is_empty())
}

/// Whether the actor sits or lies down where the crossing is, at about its time.
fn is_taking_a_seat(figure: &Figure, floors: &Floors, crossing: &Crossing) -> bool {
    let Some(legs) = &figure.legs else { return false };
    let is_seated_here = |t: f64| {
        let frame = figure.frame(t);
        let stance = figure.stance(&frame);
        let is_near = [crossing.entry, crossing.exit]
            .iter()
            .all(|&point| (point - stance.base).with_y(0.0).length() < SEAT_REACH * stance.height);
        is_near && legs.seat(&figure.object().skeleton, floors, &frame, figure.actor).is_some()
    };
    let start = (crossing.span.start - SEATING_SECONDS).max(0.0);
    let end = (crossing.span.end + SEATING_SECONDS).min(figure.scene.duration());
    let count = ((end - start) * SEATING_RATE) as u32;
    (0..=count).any(|index| is_seated_here(start + f64::from(index) / SEATING_RATE))
}

fn finding(figure: &Figure, walls: &Raycaster, floors: &Floors, crossing: &Crossing) -> FaultFinding {
    let mut message = format!(
        "{} goes through {} at {}",
        quoted_name(figure.scene, figure.actor),
        quoted_name(figure.scene, crossing.wall),
        format_point(crossing.entry)
    );
    if crossing.thickness() > MIN_REPORTED_THICKNESS {
        message += &format!(", for {}", format_length(crossing.thickness()));
    }
    FaultFinding {
        fault: Fault::ThroughWall,
        object: Some(figure.actor),
        span: crossing.span.clone(),
        message,
        help: advice::help(figure, walls, floors, crossing),
        place: figure.object().provenance.field(&["path", "play", "animation"]),
    }
}
