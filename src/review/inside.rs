//! `camera-inside`: a camera that is in a solid.

use glam::{DVec3, IVec3};
use rayon::prelude::*;

use super::notes::{Note, length, name, point, runs};
use super::viewing::{Glimpse, Viewing};
use crate::base::diagnostic::Fault;
use crate::eval::{RayHit, Raycaster};
use crate::scene::Scene;

/// A point is inside if this share of the ways out meet the back of a face first. Under a floor, half of them do.
const ENCLOSED: f64 = 0.64;

/// The shortest move that takes the camera out of the object, if it is inside.
fn way_out(scene: &Scene, solids: &Raycaster, object: usize, glimpse: &Glimpse) -> Option<DVec3> {
    let (t, eye) = (glimpse.t(), glimpse.shot.position);
    let bounds = solids.bounds(object, t).filter(|bounds| bounds.contains(eye))?;
    // Double-sided walls around all the action are a room.
    let is_room = object >= scene.actor_count && bounds.contains(glimpse.shot.look);
    let way =
        |i: i32| (IVec3::new(i % 3, i / 3 % 3, i / 9) - 1).as_dvec3().normalize() * 2.1 * bounds.radius();
    let lines: Vec<_> = (0..27).filter(|&i| i != 13).map(|i| [eye, way(i)]).collect();
    let exit = |(crossings, [_, way]): (Vec<RayHit>, &[DVec3; 2])| {
        // Of two faces back to back, it is the front that is seen.
        let order = |own: &RayHit| own.along - if own.is_front { 1e-7 } else { 0.0 };
        let first = crossings.into_iter().min_by(|a, b| order(a).total_cmp(&order(b)))?;
        (!(first.is_front || first.is_double_sided && is_room)).then_some(way * first.along)
    };
    let exits: Vec<_> =
        solids.crossings_of(object, &lines, t).into_iter().zip(&lines).filter_map(exit).collect();
    let is_enclosed = exits.len() as f64 >= ENCLOSED * lines.len() as f64;
    exits.into_iter().min_by(|a, b| a.length().total_cmp(&b.length())).filter(|_| is_enclosed)
}

pub fn check(viewing: &Viewing) -> Vec<Note> {
    let (scene, glimpses) = (viewing.scene, &viewing.glimpses);
    let solids = Raycaster::new(&scene.objects, &scene.assets, |finish| {
        finish.opacity.is_none_or(|opacity| opacity == 1.0)
    });
    let inside = |glimpse: &Glimpse| {
        let mut objects = solids.members.iter().take_while(|_| !glimpse.is_faded() && !viewing.is_stopped());
        objects.find_map(|&object| Some((object, way_out(scene, &solids, object, glimpse)?)))
    };
    let found: Vec<_> = glimpses.par_iter().map(inside).collect();
    let note = |run: std::ops::Range<usize>| {
        let depth = |index: &usize| found[*index].map_or(0.0, |(_, way)| way.length());
        let deepest = run.clone().max_by(|a, b| depth(a).total_cmp(&depth(b)))?;
        let ((object, way), shot) = (found[deepest]?, glimpses[deepest].shot);
        let clear = shot.position + way + way.normalize_or_zero() * 4.0 * shot.near;
        Some(Note {
            fault: Fault::CameraInside,
            object: Some(object),
            span: viewing.span(&run),
            message: format!(
                "the camera is inside {}, {} deep at {}",
                name(scene, object),
                length(way.length()),
                point(shot.position)
            ),
            help: format!(
                "move it out, as to {}; or if that is a room, turn its faces inward or make it `doubleSided`",
                point(clear)
            ),
            place: scene
                .camera
                .key_at(glimpses[deepest].t())
                .or_else(|| scene.objects[object].origin.place.clone()),
        })
    };
    runs(found.len(), 0, |index| found[index].is_some()).into_iter().filter_map(note).collect()
}
