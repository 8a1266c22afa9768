//! `through-wall`: a path that crosses something solid.

use glam::DVec3;
use rayon::prelude::*;

use super::notes::{Note, length, name, point};
use super::viewing::Viewing;
use crate::base::diagnostic::Fault;
use crate::eval::Raycaster;
use crate::scene::{ModelPose, Scene, Solidity};

const RATE: f64 = 30.0;
const MOST_SAMPLES: f64 = 50_000.0;
/// The shares of an actor's height at which it is tried against walls. One that follows the ground climbs what is lower.
const HEIGHTS: [f64; 3] = [0.2, 0.45, 0.8];
const LOWEST_ON_GROUND: f64 = 0.65;
/// Between two samples, a move of this many times the actor's height is a jump in its path.
const TELEPORT: f64 = 1.5;
/// Faces that are met within this many metres are one wall.
const ONE_WALL: f64 = 1.0;

struct Contact {
    t: f64,
    /// Along the path.
    walked: f64,
    at: DVec3,
    wall: usize,
    enters: bool,
}

pub fn check(viewing: &Viewing) -> Vec<Note> {
    let scene = viewing.scene;
    let walls = Raycaster::new(&scene.objects, &scene.assets, |finish| finish.solid == Some(Solidity::Full))
        .among(|wall| scene.objects[wall].is_rigid());
    let moves = |&actor: &usize| {
        let own = &scene.objects[actor];
        own.holder.is_none() && (own.travels() || own.acting.timeline.is_some()) && !viewing.is_stopped()
    };
    let actors = 0..if walls.members.is_empty() { 0 } else { scene.actor_count };
    actors
        .into_par_iter()
        .filter(moves)
        .flat_map_iter(|actor| notes(scene, actor, &contacts(scene, &walls, actor)))
        .collect()
}

/// In order of time.
fn contacts(scene: &Scene, walls: &Raycaster, actor: usize) -> Vec<Contact> {
    let (troupe, own) = (scene.troupe(), &scene.objects[actor]);
    let bounds = own
        .body
        .rest_bounds
        .or_else(|| troupe.posed_bounds(actor, &scene.assets, 0.0, &mut ModelPose::default()));
    let Some(bounds) = bounds else { return Vec::new() };
    let count = (scene.duration() * RATE).ceil().min(MOST_SAMPLES);
    let (step, mut walked, mut contacts) = (scene.duration() / count, 0.0, Vec::new());
    for t in (0..count as u32).map(|index| f64::from(index) * step).filter(|&t| troupe.is_visible(actor, t)) {
        let [from, to] =
            [t, t + step].map(|t| troupe.placement(actor, t).transform_point3(DVec3::Y * bounds.min.y));
        let tall = (bounds.max.y - bounds.min.y) * troupe.placement(actor, t).matrix3.y_axis.length();
        let way = (to - from).with_y(0.0);
        if way == DVec3::ZERO || way.length() > TELEPORT * tall {
            continue;
        }
        for share in HEIGHTS {
            let start = from
                + DVec3::Y * (share * tall).max(if own.ground.is_some() { LOWEST_ON_GROUND } else { 0.0 });
            let is_wall = |wall: usize| troupe.line(wall).all(|holder| holder != actor);
            contacts.extend(walls.crossings(start, way, t, is_wall).into_iter().map(|crossing| Contact {
                t: t + step * crossing.along,
                walked: walked + way.length() * crossing.along,
                at: from + way * crossing.along,
                wall: crossing.object,
                enters: crossing.is_front && !crossing.is_double_sided,
            }));
        }
        walked += way.length();
    }
    contacts.sort_by(|a, b| a.t.total_cmp(&b.t));
    contacts
}

fn notes(scene: &Scene, actor: usize, contacts: &[Contact]) -> Vec<Note> {
    let note = |run: &[Contact]| {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let depth = Some(last.walked - first.walked).filter(|&depth| depth > 0.005);
        let depth = depth.map_or(String::new(), |depth| format!(", for {}", length(depth)));
        Note {
            fault: Fault::ThroughWall,
            object: Some(actor),
            span: first.t..last.t,
            message: format!(
                "{} goes through {} at {}{depth}",
                name(scene, actor),
                name(scene, first.wall),
                point(first.at)
            ),
            help: "add a key to its path that goes round; to climb a step, give it `\"anchor\": \"ground\"`"
                .into(),
            place: scene.objects[actor].origin.field(&["path", "play"]),
        }
    };
    contacts.chunk_by(|a, b| b.walked - a.walked < ONE_WALL || a.enters && !b.enters).map(note).collect()
}
