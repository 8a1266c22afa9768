//! `camera-inside`: a camera that is in a solid.

use std::ops::Range;

use glam::{DVec3, IVec3};
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::phrases::{format_length, format_point, quoted_name};
use super::remedies::making_double_sided;
use super::samples::{SampledFilm, is_faded_out};
use super::statistics::runs;
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::eval::{CameraState, Frame, RayHit, Raycaster};
use crate::scene::{Scene, Target};

/// A point is inside if this share of the rays from it meet the back of a face first. Under a floor, half of them do.
const MIN_ENCLOSED_SHARE: f64 = 0.64;
/// Advice puts the camera at least this far out, in metres, since it rounds the point.
const MIN_CLEARANCE: f64 = 0.02;

/// The camera is in an object.
struct Penetration {
    object: ObjectId,
    /// The tried moves that take the camera to the surface, in world space, from the shortest. There is at least one.
    exits: Vec<DVec3>,
    /// Whether the object could be a room: it is a prop, and what the camera looks at is within it too.
    may_be_room: bool,
}

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let scene = film.scene;
    let raycaster = Raycaster::new(&scene.objects, &scene.assets, |material| material.is_opaque());
    let depth_at = |moment: &Range<f64>| {
        let frame = film.frame(moment.start);
        let found = penetration(film, &raycaster, &frame, &CameraState::in_frame(scene, &frame))?;
        Some(found.exits[0].length())
    };
    let depths: Vec<_> = film.moments.par_iter().map(depth_at).collect();
    let describe_deepest = |run: Range<usize>| {
        let depth = |index: usize| depths[index].unwrap_or(0.0);
        let deepest = run.clone().max_by(|&a, &b| depth(a).total_cmp(&depth(b)))?;
        let span = film.moments[run.start].start..film.moments[run.end - 1].end;
        finding(film, &raycaster, span, film.moments[deepest].start)
    };
    runs(depths.len(), 0, |index| depths[index].is_some()).into_iter().filter_map(describe_deepest).collect()
}

/// Finds the first solid object that the camera is in.
fn penetration(
    film: &SampledFilm,
    raycaster: &Raycaster,
    frame: &Frame,
    camera: &CameraState,
) -> Option<Penetration> {
    if is_faded_out(camera) {
        return None;
    }
    let objects = raycaster.members_near(Bounds::at(camera.position)).take_while(|_| !film.is_stopped());
    let found = objects.filter_map(|object| penetration_of(film.scene, raycaster, frame, camera, object));
    found.min_by_key(|found| found.object)
}

fn penetration_of(
    scene: &Scene,
    raycaster: &Raycaster,
    frame: &Frame,
    camera: &CameraState,
    object: ObjectId,
) -> Option<Penetration> {
    if scene.objects[object].performance.planting.is_some() && !is_near(scene, frame, object, camera.position)
    {
        return None;
    }
    let bounds = raycaster.bounds(object, frame)?;
    if !bounds.contains(camera.position) {
        return None;
    }
    let may_be_room = !scene.objects[object].is_actor() && bounds.contains(camera.look);
    // A little over the box's diagonal, so that each ray leaves it.
    let rays: Vec<_> =
        ray_directions().map(|direction| [camera.position, direction * 2.1 * bounds.radius()]).collect();
    let mut exits = Vec::new();
    for (hits, &[_, offset]) in raycaster.hits_on(object, &rays, frame).into_iter().zip(&rays) {
        if let Some(hit) = first_hit(hits)
            && !(hit.is_front || hit.is_double_sided && may_be_room)
        {
            exits.push(offset * hit.fraction);
        }
    }
    if (exits.len() as f64) < MIN_ENCLOSED_SHARE * rays.len() as f64 {
        return None;
    }
    exits.sort_by(|a, b| a.length().total_cmp(&b.length()));
    Some(Penetration { object, exits, may_be_room })
}

/// Whether a point is within twice the radius of the body, which leaves space for what planting may do.
fn is_near(scene: &Scene, frame: &Frame, object: ObjectId, point: DVec3) -> bool {
    // Each pass over a long film would bake the planting again.
    let frame = Frame::unplanted(&scene.objects, frame.time());
    let in_model = scene.objects[object].body.bounds(&scene.assets, &frame.pose(object));
    let in_world = in_model.map(|bounds| bounds.transformed(frame.model_to_world(object)));
    in_world.is_some_and(|bounds| bounds.centre().distance(point) < 2.0 * bounds.radius())
}

/// Unit vectors from the centre of a cube to its 26 faces, edges and corners.
fn ray_directions() -> impl Iterator<Item = DVec3> {
    let cells = (0..27).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
    cells.filter(|&cell| cell != IVec3::ZERO).map(|cell| cell.as_dvec3().normalize())
}

/// Of two faces that are back to back, the front is the one that is seen.
fn first_hit(hits: Vec<RayHit>) -> Option<RayHit> {
    let biased = |hit: &RayHit| hit.fraction - if hit.is_front { 1e-7 } else { 0.0 };
    hits.into_iter().min_by(|a, b| biased(a).total_cmp(&biased(b)))
}

/// Describes the moment `t` of the span.
fn finding(film: &SampledFilm, raycaster: &Raycaster, span: Range<f64>, t: f64) -> Option<FaultFinding> {
    let scene = film.scene;
    let frame = film.frame(t);
    let camera = CameraState::in_frame(scene, &frame);
    let Penetration { object, exits, may_be_room } = penetration(film, raycaster, &frame, &camera)?;
    let clearance = (4.0 * camera.near).max(MIN_CLEARANCE);
    // The way down leads under the floor.
    let upward = exits.iter().filter(|exit| exit.y >= 0.0);
    let clear_position =
        upward.map(|&exit| camera.position + exit + exit.normalize_or_zero() * clearance).find(|&position| {
            penetration(film, raycaster, &frame, &CameraState { position, ..camera }).is_none()
        });
    let mut help = String::from("move its `pos` out");
    if let Some(position) = clear_position {
        help += &format!(", as to {}", format_point(as_written(scene, &frame, position)));
    }
    if may_be_room {
        help += &format!("; or if that is a room, {}", making_double_sided(&scene.objects[object]));
    }
    Some(FaultFinding {
        fault: Fault::CameraInside,
        object: Some(object),
        span,
        message: format!(
            "the camera is inside {}, {} deep at {}",
            quoted_name(scene, object),
            format_length(exits[0].length()),
            format_point(camera.position)
        ),
        help,
        place: scene.camera.key_at(t).or_else(|| scene.objects[object].provenance.place.clone()),
    })
}

/// The `pos` that puts the camera at a point in world space. With `follow`, that is relative to an object.
fn as_written(scene: &Scene, frame: &Frame, point: DVec3) -> DVec3 {
    let Target::Beside { object, .. } = *scene.camera.position.held_at(frame.time()) else { return point };
    let beside = |offset: DVec3| frame.locate(Target::Beside { object, offset }).unwrap_or(offset);
    let origin = beside(DVec3::ZERO);
    DVec3::from_array(DVec3::AXES.map(|axis| (point - origin).dot(beside(axis) - origin)))
}
