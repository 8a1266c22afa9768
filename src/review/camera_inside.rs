//! `camera-inside`: a camera that is in a solid.

use std::ops::Range;

use glam::{DVec3, IVec3};
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::phrases::{format_length, format_point, quoted_name};
use super::samples::{SampledFilm, SampledFrame};
use super::statistics::runs;
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::eval::{CameraState, Frame, RayHit, Raycaster};
use crate::scene::Scene;

/// A point is inside if this share of the rays from it meet the back of a face first. Under a floor, half of them do.
const MIN_ENCLOSED_SHARE: f64 = 0.64;

/// The camera is in an object.
#[derive(Clone, Copy)]
struct Penetration {
    object: ObjectId,
    /// The shortest of the tried moves that take the camera to the surface, in world space.
    exit: DVec3,
}

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let scene = film.scene;
    let raycaster = Raycaster::new(&scene.objects, &scene.assets, |material| {
        material.opacity.is_none_or(|opacity| opacity == 1.0)
    });
    let penetrations: Vec<_> =
        film.samples.par_iter().map(|sample| penetration(film, &raycaster, sample)).collect();
    let runs_inside = runs(penetrations.len(), 0, |index| penetrations[index].is_some());
    runs_inside.into_iter().filter_map(|run| finding(film, &penetrations, run)).collect()
}

/// Finds the first solid object that the camera is in.
fn penetration(film: &SampledFilm, raycaster: &Raycaster, sample: &SampledFrame) -> Option<Penetration> {
    if sample.is_faded_out() {
        return None;
    }
    let frame = film.scene.frame(sample.time());
    for &object in &raycaster.members {
        if film.is_stopped() {
            break;
        }
        if let Some(exit) = shortest_exit(film.scene, raycaster, &frame, &sample.camera, object) {
            return Some(Penetration { object, exit });
        }
    }
    None
}

/// `None` unless the camera is inside the object.
fn shortest_exit(
    scene: &Scene,
    raycaster: &Raycaster,
    frame: &Frame,
    camera: &CameraState,
    object: ObjectId,
) -> Option<DVec3> {
    let bounds = raycaster.bounds(object, frame)?;
    if !bounds.contains(camera.position) {
        return None;
    }
    // A prop's double-sided walls are a room if what the camera looks at is within them too.
    let is_room = !scene.objects[object].is_actor() && bounds.contains(camera.look);
    // A little over the box's diagonal, so that each ray leaves it.
    let rays: Vec<_> =
        ray_directions().map(|direction| [camera.position, direction * 2.1 * bounds.radius()]).collect();
    let mut exits = Vec::new();
    for (hits, &[_, offset]) in raycaster.hits_on(object, &rays, frame).into_iter().zip(&rays) {
        if let Some(hit) = first_hit(hits)
            && !(hit.is_front || hit.is_double_sided && is_room)
        {
            exits.push(offset * hit.fraction);
        }
    }
    if (exits.len() as f64) < MIN_ENCLOSED_SHARE * rays.len() as f64 {
        return None;
    }
    exits.into_iter().min_by(|a, b| a.length().total_cmp(&b.length()))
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

/// Describes the deepest moment of a run. There is one of `penetrations` for each sample.
fn finding(
    film: &SampledFilm,
    penetrations: &[Option<Penetration>],
    run: Range<usize>,
) -> Option<FaultFinding> {
    let scene = film.scene;
    let depth = |index: usize| penetrations[index].map_or(0.0, |penetration| penetration.exit.length());
    let deepest = run.clone().max_by(|&a, &b| depth(a).total_cmp(&depth(b)))?;
    let Penetration { object, exit } = penetrations[deepest]?;
    let sample = &film.samples[deepest];
    let clear_position = sample.camera.position + exit + exit.normalize_or_zero() * 4.0 * sample.camera.near;
    Some(FaultFinding {
        fault: Fault::CameraInside,
        object: Some(object),
        span: film.span(&run),
        message: format!(
            "the camera is inside {}, {} deep at {}",
            quoted_name(scene, object),
            format_length(exit.length()),
            format_point(sample.camera.position)
        ),
        help: format!(
            "move it out, as to {}; or if that is a room, turn its faces inward or make it `doubleSided`",
            format_point(clear_position)
        ),
        place: scene.camera.key_at(sample.time()).or_else(|| scene.objects[object].provenance.place.clone()),
    })
}
