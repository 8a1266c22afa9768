//! Recovers the *bind pose*, in which a character was skinned, when its file was saved in another pose.

use std::cmp::Reverse;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::delta::Delta;
use super::skin::Skin;
use crate::anim::{Blend, Rest, Skeleton, SkinPoint};
use crate::base::ids::{BoneId, TiSlice, TiVec, ti_vec};
use crate::base::math::{inverse, rotation_of};
use crate::rigging::humanoid::{Figure, Humanoid};

/// A joint that is turned by fewer radians than this from how it was bound is not posed.
const MIN_TURN: f64 = 0.02;
/// The hips are neither rolled nor yawed if the cosine between the line across the body and an axis is at least this.
const SQUARE: f64 = 0.9999;
/// Nor are they pitched, if that between the legs and the vertical is at least this.
const UPRIGHT: f64 = 0.99;
/// Soles within this share of the leg's length from y = 0 are on the floor.
const ON_FLOOR: f64 = 0.02;

/// How one mesh is skinned.
pub struct MeshSkin {
    /// Each bone that it was bound to, with the matrix that skins the mesh to that bone at rest.
    pub joints: Vec<(BoneId, DAffine3)>,
    pub points: Vec<SkinPoint>,
}

/// For each bone, the delta from rest to the bind pose.
pub struct BindPose(TiVec<BoneId, Delta>);

impl BindPose {
    /// `None` if the skeleton rests as it was bound, or is a humanoid only at rest. A humanoid's fingers do not count.
    pub fn find(skeleton: &Skeleton, meshes: &[MeshSkin]) -> Option<Self> {
        let skinned = unposing_matrices(skeleton, meshes);
        let carried: TiVec<BoneId, _> = skinned
            .keys()
            .map(|bone| skeleton.ancestors(bone).find(|&above| skinned[above].is_some()))
            .collect();
        let delta = |bone: BoneId| {
            let (head, matrix) = (skeleton.head(bone), skinned[bone]?);
            Some(Delta::about(head, matrix.transform_point3(head), rotation_of(matrix.matrix3)))
        };
        let mut pose =
            Self(carried.iter().map(|bone| bone.and_then(delta).unwrap_or(Delta::IDENTITY)).collect());

        let Some(humanoid) = Humanoid::find(Figure::new(skeleton, &pose.matrices(skeleton))) else {
            let is_posed = skinned.keys().any(|bone| pose.turns(skeleton, bone));
            return (is_posed && Humanoid::at_rest(skeleton).is_none()).then_some(pose);
        };
        if !main_bones(&humanoid).any(|bone| pose.turns(skeleton, bone)) {
            return None;
        }
        if humanoid.legs.iter().all(|leg| skinned[leg.upper].is_some()) {
            let placement = pose.standing_placement(&humanoid, meshes);
            for (bone, delta) in pose.0.iter_mut_enumerated() {
                if carried[bone].is_some() || humanoid.figure.is_under(bone, humanoid.hips) {
                    *delta = delta.followed_by(placement);
                }
            }
        }
        Some(pose)
    }

    /// Each bone's matrix from bone space to model space.
    pub fn matrices(&self, skeleton: &Skeleton) -> TiVec<BoneId, DAffine3> {
        let matrix = |(bone, delta): (BoneId, &Delta)| {
            DAffine3::from_rotation_translation(delta.rotation, delta.translation)
                * skeleton.rest_matrix(bone)
        };
        self.0.iter_enumerated().map(matrix).collect()
    }

    /// The same joints, resting in this pose.
    pub(super) fn skeleton(&self, skeleton: &Skeleton) -> Skeleton {
        Skeleton::new(skeleton.bones().iter_enumerated().map(|(id, bone)| {
            let delta = self.0[id];
            let tail = bone.tail.map(|tail| delta.apply(tail));
            (bone.name.clone(), bone.parent, Rest::Head(delta.apply(skeleton.head(id))), tail)
        }))
        .with_body_map(skeleton.body_map().clone())
    }

    pub(super) fn skin(&self, at_rest: &Skin) -> Skin {
        at_rest.posed(|bone, point| self.0[bone].apply(point))
    }

    /// Whether the bone needs a track to hold this pose.
    pub(super) fn moves(&self, skeleton: &Skeleton, bone: BoneId) -> bool {
        self.0[bone] != Delta::of_parent(skeleton.parent(bone), &self.0)
    }

    /// Turns deltas from this pose into deltas from rest.
    pub(super) fn followed_by(&self, deltas: &TiSlice<BoneId, Delta>) -> TiVec<BoneId, Delta> {
        self.0.iter().zip(deltas).map(|(to_bind, &next)| to_bind.followed_by(next)).collect()
    }

    fn turns(&self, skeleton: &Skeleton, bone: BoneId) -> bool {
        self.0[bone].rotation.distance_to(Delta::of_parent(skeleton.parent(bone), &self.0).rotation)
            > MIN_TURN
    }

    /// What stands the figure upright on the floor that it rests on. A skin says how its bones lay against each other,
    /// but not how the whole lay, so until then the hips are as they were saved.
    fn standing_placement(&self, humanoid: &Humanoid, meshes: &[MeshSkin]) -> Delta {
        let pelvis = humanoid.pelvis();
        let righting = Delta::about(pelvis, pelvis, righting_rotation(humanoid));
        let points = || meshes.iter().flat_map(|mesh| &mesh.points);
        let floor = points().map(|(point, _)| point.y).fold(f64::INFINITY, f64::min);
        let heights = points().map(|&(point, bone)| self.0[bone].followed_by(righting).apply(point).y);
        let lowest = heights.fold(f64::INFINITY, f64::min);

        let leg_length = humanoid.leg_length();
        let is_standing = righting.rotation == DQuat::IDENTITY && lowest.abs() < ON_FLOOR * leg_length;
        if is_standing || !lowest.is_finite() {
            return righting;
        }
        // A figure that is further from the origin was modelled there.
        let is_near_origin = pelvis.with_y(0.0).length() < leg_length;
        let over = if is_near_origin { DVec3::ZERO } else { pelvis };
        Delta::about(pelvis, over.with_y(pelvis.y + floor - lowest), righting.rotation)
    }
}

/// For each bone that has skin, the matrix from model space at rest to where that skin was bound.
///
/// Each mesh has a space of its own. Those that reach highest in the hierarchy go first, and each joins the ones before
/// it at a bone that they share, or else at its highest.
fn unposing_matrices(skeleton: &Skeleton, meshes: &[MeshSkin]) -> TiVec<BoneId, Option<DAffine3>> {
    let sizes = skeleton.subtree_sizes();
    let mut meshes: Vec<_> = meshes.iter().map(|mesh| &mesh.joints).collect();
    meshes.sort_by_cached_key(|joints| {
        Reverse((joints.iter().map(|joint| sizes[joint.0]).max(), joints.len()))
    });

    let mut matrices: TiVec<BoneId, Option<DAffine3>> = ti_vec![None; sizes.len()];
    for joints in meshes {
        let shared = joints.iter().max_by_key(|joint| (matrices[joint.0].is_some(), sizes[joint.0]));
        let Some(&(anchor, mesh_to_rest)) = shared else { continue };
        let rest_to_bind = skeleton.ancestors(anchor).find_map(|bone| matrices[bone]).unwrap_or_default();
        let mesh_to_bind = rest_to_bind * mesh_to_rest;
        for &(bone, mesh_to_rest) in joints {
            if matrices[bone].is_none() {
                matrices[bone] = inverse(mesh_to_rest).map(|rest_to_mesh| mesh_to_bind * rest_to_mesh);
            }
        }
    }
    matrices
}

fn main_bones(humanoid: &Humanoid) -> impl Iterator<Item = BoneId> {
    let trunk = humanoid.spine.iter().chain(&humanoid.neck).chain(&humanoid.head);
    let toes = humanoid.legs.iter().flat_map(|leg| leg.digits.iter().flatten());
    let limbs = humanoid.limbs().flat_map(|limb| [limb.clavicle, Some(limb.upper), limb.lower, limb.end]);
    trunk.chain(toes).copied().chain(limbs.flatten())
}

/// The rotation that puts the hips over the ankles, and the line across the body along the nearest level axis.
fn righting_rotation(humanoid: &Humanoid) -> DQuat {
    let across = [&humanoid.arms, &humanoid.legs].map(|[left, right]| left.root() - right.root());
    let left = (across[0] + across[1]).normalize_or(DVec3::X);
    let ankles = humanoid.legs[0].tip().midpoint(humanoid.legs[1].tip());
    let Some(up) = (humanoid.pelvis() - ankles).reject_from_normalized(left).try_normalize() else {
        return DQuat::IDENTITY;
    };
    let axis =
        if left.x.abs() >= left.z.abs() { DVec3::X * left.x.signum() } else { DVec3::Z * left.z.signum() };
    if left.dot(axis) >= SQUARE && up.y >= UPRIGHT {
        return DQuat::IDENTITY;
    }
    let frame = |left: DVec3, up: DVec3| DMat3::from_cols(left, up, left.cross(up));
    rotation_of(frame(axis, DVec3::Y) * frame(left, up).transpose())
}
