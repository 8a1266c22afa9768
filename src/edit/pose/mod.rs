//! Poses an actor's bones, by setting keys at one moment.
//!
//! Each tool works out the local transforms that it wants. The keys' values then change by as much as those differ from
//! the pose that shows, which is right for a plain motion and for an additive layer alike.

mod limb;
mod stored;
mod tracks;

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};

pub use self::limb::Anatomy;
pub use self::stored::StoredPose;
use self::tracks::BoneValue;
use super::euler::{angles_after_turn, angles_near, to_hundredths, turn_about};
use super::keys::KeyTimes;
use super::motion::{BONE_FIELDS, WrittenMotion};
use super::transaction::Transaction;
use crate::anim::{Blend, Poser};
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::base::ids::{BoneId, ObjectId, TiSlice, TiVec};
use crate::base::math::{Transform, inverse, rotation_from_degrees, rotation_of};
use crate::scene::{ModelPose, Object, Scene};

/// A bone that is turned by fewer radians than this, or moved by fewer units, has not changed.
const LEAST_CHANGE: f64 = 1e-5;

/// One actor at one moment.
pub struct PoseEdit<'a> {
    actor: &'a Object,
    t: f64,
    times: KeyTimes<'a>,
    /// `None` if the first key has to make one.
    pub motion: Option<WrittenMotion>,
    pose: Arc<ModelPose>,
    model_to_world: DAffine3,
}

impl<'a> PoseEdit<'a> {
    /// `bone` is the one that is chosen, which decides between masked layers.
    pub fn new(scene: &'a Scene, actor: ObjectId, bone: Option<BoneId>, t: f64) -> Self {
        let frame = scene.frame(t).without_springs();
        let object = &scene.objects[actor];
        let t = object.performance.pose_time(t);
        Self {
            actor: object,
            t,
            times: KeyTimes::in_scene(scene),
            motion: WrittenMotion::at(object, bone, t),
            pose: frame.pose(actor),
            model_to_world: frame.model_to_world(actor),
        }
    }

    /// Sets one of [`BONE_FIELDS`].
    pub fn set(
        &self,
        transaction: &mut Transaction,
        bone: BoneId,
        field: &'static str,
        value: DVec3,
    ) -> Result<()> {
        self.write(transaction, &[BoneValue { bone, field, value }])
    }

    /// Turns the bone about its joint. The `axis` is a unit vector in world space.
    pub fn turn(&self, transaction: &mut Transaction, bone: BoneId, axis: DVec3, degrees: f64) -> Result<()> {
        let parent_to_world = self.model_to_world.matrix3 * self.parent_to_model(bone).matrix3;
        let axis = rotation_of(parent_to_world).inverse() * axis;
        let local = self.pose.local.bones[bone].rotation;
        let start = self.value(bone, "rot");
        let keyed_after = |part| self.keyed_rotation(bone, start, local, turn_about(axis, part) * local);
        self.set(transaction, bone, "rot", angles_after_turn(start, degrees, keyed_after))
    }

    /// Moves the joint by an offset in world space. A hand or a foot takes its limb along, by IK. With `pins_feet`, the
    /// legs bend to leave the feet where they are.
    pub fn move_joint(
        &self,
        transaction: &mut Transaction,
        bone: BoneId,
        offset: DVec3,
        pins_feet: bool,
    ) -> Result<()> {
        let anatomy = Anatomy::of(self.actor);
        let offset = self.offset_from_world(offset);
        self.repose(transaction, &anatomy, |poser| match anatomy.limb_ending_in(bone) {
            Some(limb) => limb.reach(poser, &self.pose.bones, self.pose.bones[bone].translation + offset),
            None => {
                poser.translate(bone, offset);
                if pins_feet {
                    for leg in anatomy.legs_under(bone) {
                        leg.reach(poser, &self.pose.bones, self.pose.bones[leg.end].translation);
                    }
                }
            }
        })
    }

    /// As `move_joint`, but a joint that hangs from a bone stays on it: that bone swings to follow.
    pub fn pull_joint(
        &self,
        transaction: &mut Transaction,
        bone: BoneId,
        offset: DVec3,
        pins_feet: bool,
    ) -> Result<()> {
        let anatomy = Anatomy::of(self.actor);
        let Some(parent) = anatomy.swung_by(bone) else {
            return self.move_joint(transaction, bone, offset, pins_feet);
        };
        // A branch lies close beside its parent's joint, so a small pull would whirl the whole body.
        if !anatomy.continues_parent(bone) {
            let [bone, parent] = [bone, parent].map(|bone| quoted(&self.actor.bones()[bone].name));
            return Err(Error::failed(format!(
                "{bone} is fixed to {parent}; turn it by its rings, or drag the next joint"
            )));
        }
        let arm = self.pose.bones[bone].translation - self.pose.bones[parent].translation;
        let pulled = arm + self.offset_from_world(offset);
        self.repose(transaction, &anatomy, |poser| {
            if let (Some(from), Some(to)) = (arm.try_normalize(), pulled.try_normalize()) {
                poser.rotate(parent, DQuat::from_rotation_arc(from, to));
            }
        })
    }

    /// Keys these bones as they are: their rotations, and whatever else they have keys for.
    pub fn key(&self, transaction: &mut Transaction, bones: &[BoneId]) -> Result<()> {
        let mut values = Vec::new();
        for &bone in bones {
            for (field, _) in BONE_FIELDS {
                if field == "rot" || self.channel(bone, field).is_some() {
                    values.push(BoneValue { bone, field, value: self.value(bone, field) });
                }
            }
        }
        self.write(transaction, &values)
    }

    /// Keys these bones at rest, which in an additive layer is as the clip has them.
    pub fn reset(&self, transaction: &mut Transaction, bones: &[BoneId]) -> Result<()> {
        let mut values = Vec::new();
        for &bone in bones {
            for (field, value) in BONE_FIELDS {
                if self.channel(bone, field).is_some() {
                    values.push(BoneValue { bone, field, value });
                }
            }
        }
        self.write(transaction, &values)
    }

    /// The bones that have keys.
    pub fn keyed_bones(&self) -> Vec<BoneId> {
        self.motion.iter().flat_map(|motion| &motion.tracks).map(|track| track.bone).collect()
    }

    fn repose(
        &self,
        transaction: &mut Transaction,
        anatomy: &Anatomy,
        change: impl FnOnce(&mut Poser),
    ) -> Result<()> {
        let mut locals = self.pose.local.bones.clone();
        let mut pose = self.pose.bones.clone();
        change(&mut Poser { skeleton: &self.actor.skeleton, locals: &mut locals, pose: &mut pose });
        self.write(transaction, &self.differences(anatomy, &self.pose.local.bones, &locals))
    }

    /// The values that take the bones from one set of local transforms to another.
    fn differences(
        &self,
        anatomy: &Anatomy,
        old: &TiSlice<BoneId, Transform>,
        new: &TiVec<BoneId, Transform>,
    ) -> Vec<BoneValue> {
        let mut values = Vec::new();
        for bone in old.keys().filter(|&bone| !anatomy.is_carried(bone)) {
            let (old, new) = (old[bone], new[bone]);
            if old.rotation.distance_to(new.rotation) > LEAST_CHANGE {
                let start = self.value(bone, "rot");
                let angles = angles_near(self.keyed_rotation(bone, start, old.rotation, new.rotation), start);
                values.push(BoneValue { bone, field: "rot", value: to_hundredths(angles) });
            }
            let shift = self.parent_to_model_at_rest(bone) * (new.translation - old.translation);
            if shift.length() > LEAST_CHANGE {
                values.push(BoneValue { bone, field: "pos", value: self.value(bone, "pos") + shift });
            }
            let growth = new.scale / old.scale;
            if growth.is_finite() && !growth.abs_diff_eq(DVec3::ONE, LEAST_CHANGE) {
                values.push(BoneValue { bone, field: "scale", value: self.value(bone, "scale") * growth });
            }
        }
        values
    }

    /// The rotation to key, for a bone whose local rotation is `old` with `angles` keyed, to have the local rotation `new`.
    fn keyed_rotation(&self, bone: BoneId, angles: DVec3, old: DQuat, new: DQuat) -> DQuat {
        // Whatever lies under an additive layer is on the left of both, and cancels.
        let bone_to_model =
            rotation_of(self.parent_to_model_at_rest(bone)) * self.actor.bones()[bone].rest.rotation;
        rotation_from_degrees(angles) * bone_to_model * old.inverse() * new * bone_to_model.inverse()
    }

    fn parent_to_model(&self, bone: BoneId) -> DAffine3 {
        self.actor.skeleton.parent(bone).map_or(DAffine3::IDENTITY, |parent| self.pose.bones[parent])
    }

    fn parent_to_model_at_rest(&self, bone: BoneId) -> DMat3 {
        let skeleton = &self.actor.skeleton;
        skeleton.parent(bone).map_or(DMat3::IDENTITY, |parent| skeleton.rest_matrix(parent).matrix3)
    }

    fn offset_from_world(&self, offset: DVec3) -> DVec3 {
        inverse(self.model_to_world)
            .map_or(DVec3::ZERO, |world_to_model| world_to_model.transform_vector3(offset))
    }
}
