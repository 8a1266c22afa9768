//! Reads an actor's pose: where its hips are, which way it faces, and whether it sits or lies.

use std::collections::BTreeMap;
use std::iter::successors;

use glam::{DAffine3, DVec3};

use super::floors::{Clearance, Floors};
use crate::anim::Skeleton;
use crate::base::ids::{BoneId, ObjectId, TiSlice};
use crate::base::math::Bounds;
use crate::eval::Frame;
use crate::rigging::{Feet, recognise_humanoid};
use crate::scene::{Object, Objects};

/// Hips that are within this many hip heights over a surface are sitting or lying on it.
pub const SEATED_GAP: f64 = 0.35;
/// Hips may be this many hip heights into a seat.
const MAX_SEAT_DEPTH: f64 = 0.1;
/// A thigh stands if the cosine of its angle from straight down is above this: about 50 degrees.
const STANDING_COSINE: f64 = 0.64;

pub struct Legs {
    /// With two legs or more.
    pub feet: Feet,
    /// How high the hips of a person of this size would be, in model space. Short legs say little of a body's size.
    pub hip_height: f64,
    /// The way that the model faces at rest, in model space.
    pub front_at_rest: DVec3,
    /// Only a humanoid has hips.
    hips: Option<BoneId>,
}

impl Legs {
    /// `None` with fewer than two legs.
    pub fn of(object: &Object) -> Option<Self> {
        let humanoid = recognise_humanoid(&object.skeleton, &object.body.skin);
        let clips = object.clips.played.iter().map(|named| &*named.clip);
        let feet = Feet::find(&object.skeleton, humanoid.as_ref(), &object.body.skin, clips)?;
        if feet.legs.len() < 2 {
            return None;
        }
        let height = object.body.rest_bounds.map_or(0.0, |bounds| bounds.max.y - bounds.min.y);
        Some(Self {
            hip_height: feet.legs[0].length.max(height / 2.0),
            feet,
            front_at_rest: humanoid.as_ref().map_or(DVec3::Z, |humanoid| humanoid.forward()),
            hips: humanoid.map(|humanoid| humanoid.hips),
        })
    }

    /// The way that a pose faces, in model space. Only a humanoid can turn from its rest.
    pub fn front(&self, skeleton: &Skeleton, bones: &TiSlice<BoneId, DAffine3>) -> DVec3 {
        let Some(hips) = self.hips else { return self.front_at_rest };
        skeleton.rotation_from_rest(bones, hips) * self.front_at_rest
    }

    /// Midway between the hip joints, in model space.
    pub fn pelvis(&self, bones: &TiSlice<BoneId, DAffine3>) -> DVec3 {
        let joints = self.feet.legs.iter().map(|leg| bones[leg.thigh].translation);
        joints.sum::<DVec3>() / self.feet.legs.len() as f64
    }

    /// Whether a thigh points down.
    pub fn stands(&self, skeleton: &Skeleton, frame: &Frame, actor: ObjectId) -> bool {
        let pose = frame.pose(actor);
        let model_to_world = frame.model_to_world(actor);
        let points_down = |thigh: BoneId| {
            let along = skeleton.rotation_from_rest(&pose.bones, thigh) * DVec3::NEG_Y;
            -model_to_world.transform_vector3(along).normalize_or_zero().y > STANDING_COSINE
        };
        self.feet.legs.iter().any(|leg| points_down(leg.thigh))
    }

    /// What the actor sits or lies on.
    pub fn seat(
        &self,
        skeleton: &Skeleton,
        floors: &Floors,
        frame: &Frame,
        actor: ObjectId,
    ) -> Option<Clearance> {
        if self.stands(skeleton, frame, actor) {
            return None;
        }
        let model_to_world = frame.model_to_world(actor);
        let hip_height = self.hip_height * model_to_world.matrix3.y_axis.length();
        let pelvis = model_to_world.transform_point3(self.pelvis(&frame.pose(actor).bones));
        let clearance = floors.clearance(pelvis, MAX_SEAT_DEPTH * hip_height, frame, actor);
        clearance.filter(|clearance| clearance.height < SEATED_GAP * hip_height)
    }
}

/// A box around the skin of each bone that has some, in model space at rest.
pub fn skin_boxes(object: &Object) -> BTreeMap<BoneId, Bounds> {
    let mut boxes = BTreeMap::new();
    for &(point, bone) in &object.body.skin {
        let bounds = boxes.entry(bone).or_insert(Bounds::at(point));
        *bounds = bounds.union(Bounds::at(point));
    }
    boxes
}

/// The longest side of the model at rest, in metres. For a person, that is about the height.
pub fn model_size(object: &Object, model_to_world: DAffine3) -> f64 {
    let bounds = object.body.rest_bounds.or_else(|| Bounds::around(object.skeleton.heads()));
    let scale = DVec3::from_array(DVec3::AXES.map(|axis| model_to_world.transform_vector3(axis).length()));
    bounds.map_or(0.0, |bounds| ((bounds.max - bounds.min) * scale).max_element())
}

/// Whether the object is `holder`, or hangs from it at `t`, however far up.
pub fn is_held_by(objects: &Objects, object: ObjectId, holder: ObjectId, t: f64) -> bool {
    successors(Some(object), |&object| objects[object].holder_at(t)?.object()).any(|above| above == holder)
}
