//! Reads a model's inverse binds and weights, to find the pose in which it was bound, and its skin at rest.

use std::collections::BTreeMap;

use glam::DAffine3;

use super::skeleton::Rig;
use crate::anim::{Influences, SkinPoint};
use crate::base::diagnostic::Report;
use crate::base::ids::BoneId;
use crate::base::math::Bounds;
use crate::document::{Mesh, Model};
use crate::rigging::{BindPose, MeshSkin, Skin};

impl Rig {
    /// `model` is the one that this skeleton came with. `None` if that was bound at rest.
    pub fn bind_pose(&self, model: &Model) -> Option<BindPose> {
        let skinned = || model.meshes.iter().filter(|mesh| mesh.bone.is_none());
        if skinned().all(|mesh| mesh.inverse_binds.is_empty()) {
            return None;
        }
        // Faults in the weights are reported where the model is drawn.
        let weights = self.written_weights(model, &mut Report::default());
        let skins: Vec<_> = skinned().map(|mesh| self.mesh_skin(model, mesh, &weights)).collect();
        BindPose::find(&self.skeleton, &skins)
    }

    /// How tall the skin stands in this pose. `None` if there is no skin.
    pub fn height_in(&self, pose: &BindPose, skin: &[SkinPoint]) -> Option<f64> {
        let matrices = pose.matrices(&self.skeleton);
        let posed = skin.iter().map(|&(point, bone)| self.skeleton.posed_point(&matrices, bone, point));
        Bounds::around(posed).map(|bounds| bounds.max.y - bounds.min.y)
    }

    /// The skin of a model that is not drawn, but only lends its motion. Vertices without weights are left out.
    pub fn skin(&self, model: &Model) -> Skin {
        let weights = self.written_weights(model, &mut Report::default());
        let at_rest = |mesh: &Mesh| {
            let joints = self.bound_joints(mesh);
            let rigid = mesh.bone.as_ref().and_then(|name| self.names.find(&name.value).only());
            let mut vertices = mesh.corners.clone();
            vertices.sort_unstable();
            vertices.dedup();
            let skinned = |vertex: u32| {
                let point = model.vertices[vertex as usize];
                let weights = rigid.map(Influences::only).or(weights[vertex as usize])?;
                let moved = |bone| joints.get(&bone).map_or(point, |joint| joint.transform_point3(point));
                Some((weights.pairs().map(|(bone, weight)| moved(bone) * weight).sum(), weights))
            };
            vertices.into_iter().filter_map(skinned).collect()
        };
        Skin(model.meshes.iter().map(at_rest).collect())
    }

    /// For each bone that the mesh has an inverse bind for, the matrix that skins the mesh to that bone at rest.
    fn bound_joints(&self, mesh: &Mesh) -> BTreeMap<BoneId, DAffine3> {
        let mut joints = BTreeMap::new();
        for (name, inverse_bind) in &mesh.inverse_binds {
            if let Some(bone) = self.names.find(&name.value).only() {
                joints.insert(bone, self.skeleton.rest_matrix(bone) * *inverse_bind);
            }
        }
        joints
    }

    fn mesh_skin(&self, model: &Model, mesh: &Mesh, weights: &[Option<Influences<BoneId>>]) -> MeshSkin {
        let mut joints = self.bound_joints(mesh);
        let mut points = Vec::new();
        for &vertex in &mesh.corners {
            let Some(influences) = weights[vertex as usize] else { continue };
            for (bone, _) in influences.pairs() {
                joints.entry(bone).or_insert(DAffine3::IDENTITY);
            }
            if let Some((heaviest, _)) = influences.heaviest() {
                points.push((joints[&heaviest].transform_point3(model.vertices[vertex as usize]), heaviest));
            }
        }
        MeshSkin { joints: joints.into_iter().collect(), points }
    }
}
