//! Reads a model's inverse binds and weights, to find the pose in which it was bound.

use std::collections::BTreeMap;

use glam::DAffine3;

use super::skeleton::Rig;
use crate::anim::Influences;
use crate::base::diagnostic::Report;
use crate::base::ids::BoneId;
use crate::document::{Mesh, Model};
use crate::rigging::{BindPose, MeshSkin};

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

    fn mesh_skin(&self, model: &Model, mesh: &Mesh, weights: &[Option<Influences<BoneId>>]) -> MeshSkin {
        let mut joints = BTreeMap::new();
        for (name, inverse_bind) in &mesh.inverse_binds {
            if let Some(bone) = self.names.find(&name.value).only() {
                joints.insert(bone, self.skeleton.rest_matrix(bone) * *inverse_bind);
            }
        }
        let mut points = Vec::new();
        for &vertex in &mesh.corners {
            let Some(influences) = weights[vertex as usize] else { continue };
            for (bone, _) in influences.pairs() {
                joints.entry(bone).or_insert(DAffine3::IDENTITY);
            }
            if let Some((heaviest, _)) = influences.pairs().max_by(|a, b| a.1.total_cmp(&b.1)) {
                points.push((joints[&heaviest].transform_point3(model.vertices[vertex as usize]), heaviest));
            }
        }
        MeshSkin { joints: joints.into_iter().collect(), points }
    }
}
