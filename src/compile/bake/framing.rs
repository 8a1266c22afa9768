//! Measures what the automatic camera has to keep in view.

use glam::DVec3;

use crate::base::ids::{BoneId, ObjectId, TiVec};
use crate::base::math::Bounds;
use crate::compile::object_table::ObjectTable;
use crate::eval::Frame;
use crate::scene::{Object, Subject};

/// How many moments of a motion are measured.
const SAMPLES: u32 = 48;

/// The actors; or else the scene's own props; or else its sets'.
pub fn subjects(table: &ObjectTable, duration: f64) -> Vec<Subject> {
    let is_subject: fn(&Object) -> bool = if table.objects.iter().any(Object::is_actor) {
        Object::is_actor
    } else if table.objects.iter().all(Object::is_in_set) {
        Object::is_in_set
    } else {
        |object| !object.is_in_set()
    };
    let subjects = table
        .objects
        .iter_enumerated()
        .filter(|(_, object)| is_subject(object) && !object.scenery.is_backdrop);
    subjects.filter_map(|(id, _)| subject(table, id, duration)).collect()
}

/// An object at one moment, in model space.
struct Sample {
    bounds: Bounds,
    bone_heads: TiVec<BoneId, DVec3>,
}

/// `None` for an object with no vertices and no bones.
fn samples(table: &ObjectTable, id: ObjectId, duration: f64) -> Option<Vec<Sample>> {
    let mut frame = Frame::new(&table.objects, 0.0);
    let mut sample = |t: f64| {
        frame.set_time(t);
        let bone_heads = frame.pose(id).bones.iter().map(|bone| bone.translation).collect();
        Some(Sample { bounds: frame.posed_bounds(id, &table.assets)?, bone_heads })
    };
    let performance = &table.objects[id].performance;
    let length = match &performance.clip {
        _ if performance.is_directed() => duration,
        Some(clip) => clip.duration,
        None => return Some(vec![sample(0.0)?]),
    };
    // A loop's end would wrap around to its start.
    (0..=SAMPLES).map(|index| sample(0.9999 * length * f64::from(index) / f64::from(SAMPLES))).collect()
}

fn subject(table: &ObjectTable, id: ObjectId, duration: f64) -> Option<Subject> {
    let bones = table.objects[id].bones();
    let samples = samples(table, id, duration)?;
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
