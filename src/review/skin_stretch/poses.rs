//! Picks the moments at which each actor of a crowd is skinned.

use std::collections::HashSet;

use rayon::prelude::*;

use super::edges::slide;
use crate::base::ids::{BoneId, ObjectId};
use crate::eval::Frame;
use crate::review::samples::SampledFilm;
use crate::scene::{ModelPose, Object};

/// A crowd's first actor is skinned at this many moments that are spread through the film.
const SPREAD_POSES: usize = 40;
/// So is each planted actor at this many, since planting is left out of the search for new poses.
const PLANTED_POSES: usize = 8;
/// An actor is skinned in as many new poses as have this many triangles in all, and at least in `SPREAD_POSES`.
const TRIANGLE_BUDGET: usize = 10_000_000;
/// A quaternion's components are rounded to multiples of this, which is a turn of about 14 degrees.
const ROTATION_STEP: f64 = 0.125;
/// A bone's move from rest is rounded to multiples of this share of the model's size.
const TRANSLATION_STEP: f64 = 0.05;

/// One bone's rotation and translation, rounded.
type BonePose = (BoneId, [i8; 4], [i8; 3]);

/// For each actor, in order of time. A pose is passed over if each of its bones has been seen in much the same pose, so
/// a fault that shows for an instant is found, and a crowd costs little more than one actor.
pub fn times_to_skin(film: &SampledFilm, actors: &[ObjectId]) -> Vec<Vec<f64>> {
    let submeshes = film.scene.objects[actors[0]].body.submeshes.iter();
    let triangles: usize =
        submeshes.map(|submesh| film.scene.assets.meshes[submesh.mesh].triangles.len()).sum();
    let budget = SPREAD_POSES.max(TRIANGLE_BUDGET / triangles.max(1));

    let firsts: Vec<_> = actors.par_iter().map(|&actor| first_poses(film, actor)).collect();
    let mut seen = HashSet::new();
    let mut times_of_actors = Vec::new();
    for (index, firsts) in firsts.into_iter().enumerate() {
        let mut times: Vec<_> =
            firsts.into_iter().filter(|&(_, bone)| seen.insert(bone)).map(|(t, _)| t).collect();
        times.dedup();
        if times.len() > budget {
            times = spread(&times, budget).collect();
        }
        let actor = actors[index];
        if index == 0 || film.scene.objects[actor].performance.planting.is_some() {
            let all: Vec<_> = film.moments_showing(actor).map(|moment| moment.start).collect();
            times.extend(spread(&all, if index == 0 { SPREAD_POSES } else { PLANTED_POSES }));
        }
        times.sort_by(f64::total_cmp);
        times.dedup();
        times_of_actors.push(times);
    }
    times_of_actors
}

/// Picks by the golden ratio, which keeps in step with no cycle of a clip. A time may be picked twice.
fn spread(times: &[f64], count: usize) -> impl Iterator<Item = f64> {
    let pick = |number: usize| times.get(((number as f64 * 0.618_034).fract() * times.len() as f64) as usize);
    (0..count).filter_map(pick).copied()
}

/// Each pose that one of the actor's bones takes, after the time at which it first shows, in order.
fn first_poses(film: &SampledFilm, actor: ObjectId) -> Vec<(f64, BonePose)> {
    let object = &film.scene.objects[actor];
    let mut frame = Frame::unplanted(&film.scene.objects, 0.0);
    let mut seen = HashSet::new();
    let mut firsts = Vec::new();
    for moment in film.moments_showing(actor).take_while(|_| !film.is_stopped()) {
        frame.set_time(moment.start);
        let pose = frame.pose(actor);
        for bone in object.bones().keys() {
            let rounded = rounded(object, &pose, bone);
            if seen.insert(rounded) {
                firsts.push((moment.start, rounded));
            }
        }
    }
    firsts
}

fn rounded(object: &Object, pose: &ModelPose, bone: BoneId) -> BonePose {
    let size = object.body.rest_bounds.map_or(1.0, |bounds| 2.0 * bounds.radius());
    let rotation =
        pose.local.bones[bone].rotation.to_array().map(|part| (part / ROTATION_STEP).round() as i8);
    let translation = slide(object, pose, bone) / (TRANSLATION_STEP * size);
    (bone, rotation, translation.to_array().map(|steps| steps.round() as i8))
}
