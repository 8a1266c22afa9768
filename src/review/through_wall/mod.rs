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
use super::script_advice::beat_at_fault;
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::eval::Raycaster;
use crate::scene::{Object, Scene, Solidity};

/// A thinner wall, in metres, is reported as a single face.
const MIN_REPORTED_THICKNESS: f64 = 0.005;
/// An actor may step into its seat this many seconds before it sits, or out of it as long after.
const SEATING_SECONDS: f64 = 1.5;
/// It is looked for on a seat this many times a second.
const SEATING_RATE: f64 = 10.0;
/// A seat reaches this share of the actor's height from where it sits.
const SEAT_REACH: f64 = 0.5;
/// The bottom and the top of the trunk, as shares of the actor's height.
const TRUNK: [f64; 2] = [0.5, 0.7];

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let scene = film.scene;
    let walls =
        Raycaster::new(&scene.objects, &scene.assets, |material| material.solid == Some(Solidity::Full))
            .among(|wall| scene.objects[wall].is_rigid());
    let doors = unmarked_doors(scene);
    if walls.members.is_empty() && doors.is_none() {
        return Vec::new();
    }
    let floors = Floors::new(scene);
    let check_actor = |actor: ObjectId| {
        if film.is_stopped() {
            return Vec::new();
        }
        let Some(figure) = Figure::of(scene, actor) else { return Vec::new() };
        let mut findings = Vec::new();
        for crossing in faulty_crossings(&figure, &walls, &floors) {
            findings.push(finding(&figure, &walls, &floors, &crossing));
        }
        if let Some(doors) = &doors
            && scene.beats.iter().any(|beat| beat.who == Some(actor))
        {
            let crossings = faulty_crossings(&figure, doors, &floors);
            let plain = crossings.iter().filter(|crossing| meets_trunk(&figure, doors, crossing));
            let found = plain.map(|crossing| finding(&figure, doors, &floors, crossing));
            findings.extend(found.filter(|found| beat_at_fault(scene, found).is_some()));
        }
        findings
    };
    let actors: Vec<_> = scene.actors().filter(|&actor| may_move_itself(&scene.objects[actor])).collect();
    actors.into_par_iter().flat_map_iter(check_actor).collect()
}

/// The opaque props that have no `solid`, and that a script's routes would go round but for their paths.
fn unmarked_doors(scene: &Scene) -> Option<Raycaster<'_>> {
    if scene.beats.is_empty() {
        return None;
    }
    let is_door =
        |prop: &Object| !prop.is_actor() && prop.is_rigid() && !prop.is_attached() && has_path(prop);
    let unmarked = Raycaster::new(&scene.objects, &scene.assets, |material| {
        material.solid.is_none() && material.is_opaque()
    });
    Some(unmarked.among(|prop| is_door(&scene.objects[prop]))).filter(|doors| !doors.members.is_empty())
}

fn has_path(object: &Object) -> bool {
    object.transform.curve_times().next().is_some()
}

fn faulty_crossings(figure: &Figure, walls: &Raycaster, floors: &Floors) -> Vec<Crossing> {
    if walls.members.is_empty() {
        return Vec::new();
    }
    let mut crossings = crossing::find(figure, walls);
    crossings.retain(|crossing| !is_taking_a_seat(figure, floors, crossing));
    crossings
}

/// Whether the prop covers the trunk's whole height, as a ball or a lift's floor does not.
fn meets_trunk(figure: &Figure, props: &Raycaster, crossing: &Crossing) -> bool {
    let frame = figure.frame(crossing.span.start);
    let height = figure.stance(&frame).height;
    let [bottom, top] = TRUNK.map(|share| crossing.entry.y + share * height);
    crossing.top > bottom
        && props
            .bounds(crossing.wall, &frame)
            .is_some_and(|bounds| bounds.min.y < bottom && bounds.max.y > top)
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
    let mut finding = FaultFinding {
        fault: Fault::ThroughWall,
        object: Some(figure.actor),
        span: crossing.span.clone(),
        message,
        help: advice::help(figure, walls, floors, crossing),
        place: figure.object().provenance.field(&["path", "play", "animation"]),
    };
    if beat_at_fault(figure.scene, &finding).is_some() {
        finding.help = advice::help_for_beat(figure.scene, crossing);
    }
    finding
}
