//! Copies, mirrors and pastes whole poses.

use std::collections::HashMap;

use glam::{DQuat, DVec3};

use super::{Anatomy, BoneValue, PoseEdit};
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::base::ids::BoneId;
use crate::base::math::{Transform, rotation_of};
use crate::base::sides::other_side;
use crate::edit::motion::BONE_FIELDS;
use crate::edit::transaction::Transaction;
use crate::scene::ModelPose;

/// Each bone's change from rest along the model's axes, by its name. So it fits any rig with those names.
#[derive(Clone)]
pub struct StoredPose {
    bones: HashMap<String, Transform>,
    /// The figure's left, in model space.
    left: DVec3,
}

impl StoredPose {
    /// Left and right change places.
    pub fn mirrored(&self) -> Self {
        let mirrored = |(name, change): (&String, &Transform)| {
            let twin = other_side(name).filter(|twin| self.bones.contains_key(twin));
            (twin.unwrap_or_else(|| name.clone()), self.reflected(*change))
        };
        Self { bones: self.bones.iter().map(mirrored).collect(), left: self.left }
    }

    fn reflected(&self, change: Transform) -> Transform {
        let axis = -change.rotation.xyz().reflect(self.left);
        Transform {
            translation: change.translation.reflect(self.left),
            rotation: DQuat::from_vec4(axis.extend(change.rotation.w)),
            scale: change.scale,
        }
    }
}

impl PoseEdit<'_> {
    /// The pose that the clips give, without planting, aims, reaches or springs.
    pub fn copy(&self) -> StoredPose {
        let pose = self.played_pose();
        let mut bones = HashMap::new();
        for (bone, local) in pose.local.bones.iter_enumerated() {
            let rest = self.actor.bones()[bone].rest;
            let to_model = self.parent_to_model_at_rest(bone);
            let axes = rotation_of(to_model);
            let change = Transform {
                translation: to_model * (local.translation - rest.translation),
                rotation: axes * local.rotation * rest.rotation.inverse() * axes.inverse(),
                scale: local.scale / rest.scale,
            };
            bones.insert(self.actor.bones()[bone].name.clone(), change);
        }
        StoredPose { bones, left: Anatomy::of(self.actor).left() }
    }

    /// Gives the stored pose to those of `bones` that it has.
    pub fn paste(&self, transaction: &mut Transaction, stored: &StoredPose, bones: &[BoneId]) -> Result<()> {
        let old = self.played_pose().local.bones;
        let mut new = old.clone();
        let deforms = Anatomy::deforming_bones(self.actor);
        let mut pasted = Vec::new();
        for &bone in bones.iter().filter(|&&bone| deforms[bone]) {
            let Some(change) = stored.bones.get(&self.actor.bones()[bone].name) else { continue };
            let rest = self.actor.bones()[bone].rest;
            let to_model = self.parent_to_model_at_rest(bone);
            let axes = rotation_of(to_model);
            let shift = to_model.inverse() * change.translation;
            new[bone] = Transform {
                translation: rest.translation + if shift.is_finite() { shift } else { DVec3::ZERO },
                rotation: axes.inverse() * change.rotation * axes * rest.rotation,
                scale: change.scale * rest.scale,
            };
            pasted.push(bone);
        }
        if pasted.is_empty() {
            return Err(Error::failed(format!("{} has none of that pose's bones", quoted(&self.actor.name))));
        }
        // A bone that is in the pose already needs a key too, or a later edit beside it would change it here.
        let mut values = Vec::new();
        for bone in pasted {
            for (field, _) in BONE_FIELDS.into_iter().filter(|(field, _)| self.channel(bone, field).is_some())
            {
                values.push(BoneValue { bone, field, value: self.value(bone, field) });
            }
        }
        values.extend(self.differences(&Anatomy::of(self.actor), &old, &new));
        self.write(transaction, &values)
    }

    /// The twins of a bone and of all the bones under it, each after its original. Fails if there are none.
    pub fn twins_under(&self, top: BoneId) -> Result<Vec<(BoneId, BoneId)>> {
        let bones = self.actor.bones();
        let by_name: HashMap<_, _> =
            bones.iter_enumerated().map(|(id, bone)| (bone.name.as_str(), id)).collect();
        let twin_of = |bone: BoneId| by_name.get(other_side(&bones[bone].name)?.as_str()).copied();
        if twin_of(top).is_none() {
            return Err(Error::failed(format!("{} has no twin on the other side", quoted(&bones[top].name))));
        }
        let under = bones.keys().filter(|&bone| self.actor.skeleton.is_under(bone, top));
        Ok(under.filter_map(|bone| Some((bone, twin_of(bone)?))).collect())
    }

    fn played_pose(&self) -> ModelPose {
        let mut pose = ModelPose::default();
        self.actor.play_clips(self.t, &mut pose);
        pose
    }
}
