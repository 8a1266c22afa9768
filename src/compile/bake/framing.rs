//! Measures what the automatic camera has to keep in view.

use std::slice;

use glam::DVec3;
use rayon::prelude::*;

use super::SHORT_FILM;
use super::duration::last_time;
use crate::anim::Planting;
use crate::base::ids::{BoneId, ObjectId, TiVec};
use crate::base::math::Bounds;
use crate::draw::Assets;
use crate::eval::Frame;
use crate::scene::{Object, Objects, Subject};

/// How many moments of a motion are measured.
const SAMPLES: u32 = 48;
/// How many objects are measured together, which bounds the memory of their samples.
const BATCH: usize = 128;
/// In a long film, the planting of at most this many actors is measured, since that has to be baked first.
const MAX_PLANTED: usize = 4;
/// A film is measured whole, with its planting, if that bakes at most this many blocks.
const MAX_BLOCKS: f64 = 40.0;

/// The actors; or else the scene's own props; or else its sets'.
pub fn subjects(objects: &Objects, assets: &Assets, duration: f64) -> Vec<Subject> {
    let is_subject: fn(&Object) -> bool = if objects.iter().any(Object::is_actor) {
        Object::is_actor
    } else if objects.iter().all(Object::is_in_set) {
        Object::is_in_set
    } else {
        |object| !object.is_in_set()
    };
    let is_framed = |&id: &ObjectId| is_subject(&objects[id]) && !objects[id].scenery.is_backdrop;
    // The pose of an actor with constraints depends on others', so those actors share each frame.
    let (independent, constrained): (Vec<_>, Vec<_>) =
        objects.keys().filter(is_framed).partition(|&id| objects[id].performance.constraints.is_empty());
    let batches: Vec<_> = independent.iter().map(slice::from_ref).chain(constrained.chunks(BATCH)).collect();

    let planted = objects.iter().filter(|object| object.performance.planting.is_some()).count();
    let block_seconds = Planting::BLOCK_STEPS as f64 * Planting::STEP;
    let blocks = planted as f64 * (duration / block_seconds).ceil().min(f64::from(SAMPLES));
    let is_cheap = duration <= SHORT_FILM || blocks <= MAX_BLOCKS;
    let length = if is_cheap { duration } else { directed_length(objects, duration) };
    let is_planted = is_cheap || length <= SHORT_FILM && planted <= MAX_PLANTED;
    let measure = |batch: &&[ObjectId]| measure(objects, assets, batch, length, is_planted);
    // Starting threads takes time.
    let mut subjects: Vec<_> = if is_planted && planted > 2 {
        batches.par_iter().flat_map_iter(measure).collect()
    } else {
        batches.iter().flat_map(measure).collect()
    };
    subjects.sort_by_key(|subject| subject.object);
    subjects
}

/// The seconds in which directed actors are measured. A long film may go on well after all that they do.
fn directed_length(objects: &Objects, duration: f64) -> f64 {
    objects.iter().filter(|object| !object.is_in_set()).map(last_time).fold(0.0, f64::max).min(duration)
}

/// An object at one moment, in model space.
struct Sample {
    bounds: Bounds,
    bone_heads: TiVec<BoneId, DVec3>,
}

/// The moments that show the whole of an object's motion.
fn sample_times(object: &Object, directed_length: f64) -> Vec<f64> {
    let length = match &object.performance.clip {
        _ if object.performance.is_directed() => directed_length,
        Some(clip) => clip.duration,
        None => return vec![0.0],
    };
    // A loop's end would wrap around to its start.
    (0..=SAMPLES).map(|index| 0.9999 * length * f64::from(index) / f64::from(SAMPLES)).collect()
}

/// The objects of `batch` all have the same sample times. One with no vertices and no bones is left out.
fn measure(
    objects: &Objects,
    assets: &Assets,
    batch: &[ObjectId],
    length: f64,
    is_planted: bool,
) -> Vec<Subject> {
    let mut samples: Vec<Vec<Sample>> = batch.iter().map(|_| Vec::new()).collect();
    let mut frame = Frame::new(objects, 0.0).with_planting(is_planted).without_springs();
    for t in sample_times(&objects[batch[0]], length) {
        frame.set_time(t);
        for (&id, samples) in batch.iter().zip(&mut samples) {
            if let Some(bounds) = frame.posed_bounds(id, assets) {
                let bone_heads = frame.pose(id).bones.iter().map(|bone| bone.translation).collect();
                samples.push(Sample { bounds, bone_heads });
            }
        }
    }
    batch.iter().zip(&samples).filter_map(|(&id, samples)| subject(objects, id, samples)).collect()
}

fn subject(objects: &Objects, id: ObjectId, samples: &[Sample]) -> Option<Subject> {
    let bones = objects[id].bones();
    let bounds_from = |bone: Option<BoneId>| {
        let shifted = samples.iter().map(|Sample { bounds, bone_heads }| {
            let origin = bone.map_or(DVec3::ZERO, |bone| bone_heads[bone]);
            Bounds { min: bounds.min - origin, max: bounds.max - origin }
        });
        shifted.reduce(Bounds::union)
    };
    let whole_motion = bounds_from(None)?;
    let travels = |bone: BoneId| {
        let range = Bounds::around(samples.iter().map(|sample| sample.bone_heads[bone]));
        range.is_some_and(|range| range.radius() > samples[0].bounds.radius())
    };
    // Imported hips often hang from nodes that never move. A thrown sword does too, but leaves the rest behind.
    let takes_the_model_along = |&bone: &BoneId| match bones[bone].parent {
        None => travels(bone),
        Some(parent) => {
            travels(bone)
                && !travels(parent)
                && bounds_from(Some(bone)).is_some_and(|bounds| bounds.radius() < 0.8 * whole_motion.radius())
        }
    };
    let travelling_bone = bones.keys().find(takes_the_model_along);
    Some(Subject { object: id, bounds: bounds_from(travelling_bone)?, travelling_bone })
}
