//! `through-wall`: a path that crosses something solid.

use glam::DVec3;
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::phrases::{format_length, format_point, quoted_name};
use super::samples::SampledFilm;
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::eval::Raycaster;
use crate::scene::{Object, Scene, Solidity, is_or_hangs_from};

/// A path is cut into this many straight segments a second, or into fewer in a long film.
const SEGMENT_RATE: f64 = 30.0;
const MAX_SEGMENTS: f64 = 50_000.0;
/// The shares of an actor's height at which rays are cast along its path.
const RAY_HEIGHTS: [f64; 3] = [0.2, 0.45, 0.8];
/// An actor that is anchored to the ground climbs what is lower than this, in metres.
const MAX_CLIMB: f64 = 0.65;
/// A segment that is this many times the actor's height is a jump in its path.
const TELEPORT_HEIGHTS: f64 = 1.5;
/// Faces that are less than this many metres apart along the path belong to one wall.
const MAX_WALL_THICKNESS: f64 = 1.0;
/// A thinner wall, in metres, is reported as a single face.
const MIN_REPORTED_THICKNESS: f64 = 0.005;

/// An actor passes through a face.
struct WallHit {
    t: f64,
    /// How far the actor has come along its path, in metres.
    walked: f64,
    /// The actor's base, in world space.
    position: DVec3,
    wall: ObjectId,
    /// Whether this is the front of a one-sided face, which has the solid behind it.
    enters: bool,
}

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let scene = film.scene;
    let walls =
        Raycaster::new(&scene.objects, &scene.assets, |material| material.solid == Some(Solidity::Full))
            .among(|wall| scene.objects[wall].is_rigid());
    if walls.members.is_empty() {
        return Vec::new();
    }
    let check_actor = |actor: ObjectId| {
        if film.is_stopped() {
            return Vec::new();
        }
        let hits = wall_hits(scene, &walls, actor);
        hits.chunk_by(are_one_wall).map(|hits| finding(scene, actor, hits)).collect()
    };
    let actors: Vec<_> = scene.actors().filter(|&actor| may_move_itself(&scene.objects[actor])).collect();
    actors.into_par_iter().flat_map_iter(check_actor).collect()
}

/// A timeline may move an actor by root motion.
fn may_move_itself(actor: &Object) -> bool {
    !actor.is_attached() && (actor.travels() || actor.performance.timeline.is_some())
}

fn are_one_wall(earlier: &WallHit, later: &WallHit) -> bool {
    later.walked - earlier.walked < MAX_WALL_THICKNESS || earlier.enters && !later.enters
}

/// In order of time.
fn wall_hits(scene: &Scene, walls: &Raycaster, actor: ObjectId) -> Vec<WallHit> {
    let object = &scene.objects[actor];
    let mut frame = scene.frame(0.0);
    let Some(bounds) = object.body.rest_bounds.or_else(|| frame.posed_bounds(actor, &scene.assets)) else {
        return Vec::new();
    };
    let base = DVec3::Y * bounds.min.y;
    let lowest_ray = if object.transform.ground.is_some() { MAX_CLIMB } else { 0.0 };
    let is_not_carried = |wall| !is_or_hangs_from(&scene.objects, wall, &|holder| holder == actor);
    let segments = (scene.duration() * SEGMENT_RATE).ceil().min(MAX_SEGMENTS);
    let step = scene.duration() / segments;

    let mut walked = 0.0;
    let mut hits = Vec::new();
    for index in 0..segments as u32 {
        let t = f64::from(index) * step;
        frame.set_time(t);
        if !frame.is_visible(actor) {
            continue;
        }
        let model_to_world = frame.model_to_world(actor);
        let from = model_to_world.transform_point3(base);
        let to = scene.frame(t + step).model_to_world(actor).transform_point3(base);
        let offset = (to - from).with_y(0.0);
        let height = (bounds.max.y - bounds.min.y) * model_to_world.matrix3.y_axis.length();
        if offset == DVec3::ZERO || offset.length() > TELEPORT_HEIGHTS * height {
            continue;
        }
        for share in RAY_HEIGHTS {
            let start = from + DVec3::Y * (share * height).max(lowest_ray);
            for hit in walls.hits(start, offset, &frame, is_not_carried) {
                hits.push(WallHit {
                    t: t + step * hit.fraction,
                    walked: walked + offset.length() * hit.fraction,
                    position: from + offset * hit.fraction,
                    wall: hit.object,
                    enters: hit.is_front && !hit.is_double_sided,
                });
            }
        }
        walked += offset.length();
    }
    hits.sort_by(|a, b| a.t.total_cmp(&b.t));
    hits
}

/// `hits` are those on one wall. There is at least one.
fn finding(scene: &Scene, actor: ObjectId, hits: &[WallHit]) -> FaultFinding {
    let first = &hits[0];
    let last = &hits[hits.len() - 1];
    let mut message = format!(
        "{} goes through {} at {}",
        quoted_name(scene, actor),
        quoted_name(scene, first.wall),
        format_point(first.position)
    );
    let thickness = last.walked - first.walked;
    if thickness > MIN_REPORTED_THICKNESS {
        message += &format!(", for {}", format_length(thickness));
    }
    FaultFinding {
        fault: Fault::ThroughWall,
        object: Some(actor),
        span: first.t..last.t,
        message,
        help: r#"add a key to its path that goes round; to climb a step, give it `"anchor": "ground"`"#
            .into(),
        place: scene.objects[actor].provenance.field(&["path", "play"]),
    }
}
