//! A hierarchy of bones, and forward kinematics.
//!
//! A `pose` here is each bone's matrix from bone space to model space.

use std::iter::successors;

use glam::{DAffine3, DQuat, DVec3};

use super::{BodyMap, Clip, parents_first};
use crate::base::ids::{BoneId, TiSlice, TiVec, ti_vec};
use crate::base::math::{Transform, inverse, rotation_of};

/// How a bone's place at rest is given.
#[derive(Clone, Copy)]
pub enum Rest {
    /// The bone's head in model space. The bone has its parent's axes.
    Head(DVec3),
    /// The bone's transform in local space.
    Local(Transform),
}

pub struct Bone {
    pub name: String,
    pub parent: Option<BoneId>,
    /// In local space.
    pub rest: Transform,
    /// Where the bone ends at rest, in model space. Most files do not say.
    pub tail: Option<DVec3>,
}

#[derive(Clone, Copy)]
struct RestMatrices {
    bone_to_model: DAffine3,
    model_to_bone: DAffine3,
}

impl RestMatrices {
    const IDENTITY: Self = Self { bone_to_model: DAffine3::IDENTITY, model_to_bone: DAffine3::IDENTITY };

    fn new(bone_to_model: DAffine3) -> Self {
        let untranslate = DAffine3::from_translation(-bone_to_model.translation);
        Self { bone_to_model, model_to_bone: inverse(bone_to_model).unwrap_or(untranslate) }
    }
}

/// Bones stay in the order in which they were listed, so a child may come before its parent.
#[derive(Default)]
pub struct Skeleton {
    bones: TiVec<BoneId, Bone>,
    /// Parents before children, so that forward kinematics is one pass.
    order: Vec<BoneId>,
    rest_matrices: TiVec<BoneId, RestMatrices>,
    body_map: BodyMap,
}

impl Skeleton {
    /// Takes each bone's name, parent, place and tail. The parents must hold no cycle: see [`super::find_cycles`].
    pub fn new(given: impl IntoIterator<Item = (String, Option<BoneId>, Rest, Option<DVec3>)>) -> Self {
        let split =
            |(name, parent, rest, tail)| (Bone { name, parent, rest: Transform::IDENTITY, tail }, rest);
        let (mut bones, rests): (TiVec<BoneId, _>, TiVec<BoneId, _>) = given.into_iter().map(split).unzip();
        let parents: TiVec<_, _> = bones.iter().map(|bone| bone.parent).collect();
        let order = parents_first(&parents);

        let mut rest_matrices = ti_vec![RestMatrices::IDENTITY; bones.len()];
        for &bone in &order {
            let parent = parents[bone].map_or(RestMatrices::IDENTITY, |parent| rest_matrices[parent]);
            let (local, bone_to_model) = match rests[bone] {
                Rest::Head(head) => (
                    Transform::from_translation(parent.model_to_bone.transform_point3(head)),
                    DAffine3 { translation: head, ..parent.bone_to_model },
                ),
                Rest::Local(local) => (local, parent.bone_to_model * local.matrix()),
            };
            bones[bone].rest = local;
            rest_matrices[bone] = RestMatrices::new(bone_to_model);
        }
        Self { bones, order, rest_matrices, body_map: BodyMap::new() }
    }

    /// The map must be empty, or have the hips and the four limbs.
    pub fn with_body_map(self, body_map: BodyMap) -> Self {
        Self { body_map, ..self }
    }

    /// Empty unless the skeleton says which bone is each part of a humanoid.
    pub fn body_map(&self) -> &BodyMap {
        &self.body_map
    }

    pub fn bones(&self) -> &TiSlice<BoneId, Bone> {
        &self.bones
    }

    pub fn parent(&self, bone: BoneId) -> Option<BoneId> {
        self.bones[bone].parent
    }

    /// The bone itself, then its parent, and so on up to its root.
    pub fn ancestors(&self, bone: BoneId) -> impl Iterator<Item = BoneId> {
        successors(Some(bone), |&bone| self.parent(bone))
    }

    /// Whether `bone` is `ancestor` or one of its descendants.
    pub fn is_under(&self, bone: BoneId, ancestor: BoneId) -> bool {
        self.ancestors(bone).any(|above| above == ancestor)
    }

    /// For each bone, how many bones are under it, itself included.
    pub fn subtree_sizes(&self) -> TiVec<BoneId, usize> {
        let mut sizes = ti_vec![1; self.bones.len()];
        for &bone in self.order.iter().rev() {
            if let Some(parent) = self.parent(bone) {
                sizes[parent] += sizes[bone];
            }
        }
        sizes
    }

    /// From bone space to model space, at rest.
    pub fn rest_matrix(&self, bone: BoneId) -> DAffine3 {
        self.rest_matrices[bone].bone_to_model
    }

    /// From model space to bone space, at rest. For a bone that is scaled flat, it only undoes the translation.
    pub fn inverse_rest_matrix(&self, bone: BoneId) -> DAffine3 {
        self.rest_matrices[bone].model_to_bone
    }

    /// The bone's head at rest, in model space.
    pub fn head(&self, bone: BoneId) -> DVec3 {
        self.rest_matrix(bone).translation
    }

    /// Each bone's head at rest, in model space.
    pub fn heads(&self) -> impl Iterator<Item = DVec3> {
        self.rest_matrices.iter().map(|matrices| matrices.bone_to_model.translation)
    }

    pub fn rest_pose(&self) -> TiVec<BoneId, DAffine3> {
        self.rest_matrices.iter().map(|matrices| matrices.bone_to_model).collect()
    }

    /// The pose that the clip alone gives.
    pub fn pose(&self, clip: &Clip, clip_time: f64) -> TiVec<BoneId, DAffine3> {
        let mut locals: TiVec<_, _> = self.bones.iter().map(|bone| bone.rest).collect();
        clip.apply(clip_time, &mut locals);
        let mut pose = TiVec::new();
        self.forward_kinematics(&locals, &mut pose);
        pose
    }

    /// Fills `pose` from each bone's transform in local space.
    pub fn forward_kinematics(
        &self,
        locals: &TiSlice<BoneId, Transform>,
        pose: &mut TiVec<BoneId, DAffine3>,
    ) {
        pose.resize(self.bones.len(), DAffine3::IDENTITY);
        for &bone in &self.order {
            let local = locals[bone].matrix();
            pose[bone] = self.parent(bone).map_or(local, |parent| pose[parent] * local);
        }
    }

    /// The bone's rotation from rest to `pose`, in model space.
    pub fn rotation_from_rest(&self, pose: &TiSlice<BoneId, DAffine3>, bone: BoneId) -> DQuat {
        rotation_of((pose[bone] * self.inverse_rest_matrix(bone)).matrix3)
    }

    /// Skins a point rigidly to one bone: from model space at rest to model space in `pose`.
    pub fn posed_point(&self, pose: &TiSlice<BoneId, DAffine3>, bone: BoneId, point: DVec3) -> DVec3 {
        pose[bone].transform_point3(self.inverse_rest_matrix(bone).transform_point3(point))
    }
}
