//! Frees a model from the skeleton that it came with, and moves it as a whole.

use std::collections::HashMap;
use std::mem;

use glam::{DAffine3, DMat4};

use crate::anim::Influences;
use crate::base::diagnostic::Report;
use crate::base::ids::BoneId;
use crate::compile::build::skeleton::Rig;
use crate::compile::load::static_model::reverse_winding;
use crate::document::Model;

/// A copy in which each vertex is where `own_rig` holds it in the pose that it was bound in. Its weights are to cover
/// every vertex, those of parts too. Without `own_rig`, its meshes still name their bones.
pub fn new(original: &Model, own_rig: Option<&Rig>, report: &mut Report) -> Model {
    let mut model = Model { part_vertices: 0, ..original.clone() };
    let Some(rig) = own_rig else {
        for mesh in &mut model.meshes {
            mesh.inverse_binds.clear();
        }
        return model;
    };
    let weights = rig.written_weights(original, report);
    let skeleton = &rig.skeleton;
    let pose = rig.bind_pose(original).map_or_else(|| skeleton.rest_pose(), |pose| pose.matrices(skeleton));
    let mut matrices = vec![DAffine3::IDENTITY; model.vertices.len()];
    for mesh in &mut model.meshes {
        let inverse_binds: HashMap<_, _> = mem::take(&mut mesh.inverse_binds)
            .into_iter()
            .filter_map(|(name, inverse_bind)| Some((rig.names.find(&name.value).only()?, inverse_bind)))
            .collect();
        let skinning_matrix = |bone: BoneId| {
            pose[bone] * inverse_binds.get(&bone).copied().unwrap_or(skeleton.inverse_rest_matrix(bone))
        };
        let rigid_bone = mesh.bone.take().and_then(|name| rig.names.find(&name.value).only());
        for &vertex in &mesh.corners {
            if let Some(influences) = rigid_bone.map(Influences::only).or(weights[vertex as usize]) {
                let weighted = |(bone, weight): (BoneId, f64)| DMat4::from(skinning_matrix(bone)) * weight;
                matrices[vertex as usize] = DAffine3::from_mat4(influences.pairs().map(weighted).sum());
            }
        }
        if rigid_bone.is_some_and(|bone| skinning_matrix(bone).matrix3.determinant() < 0.0) {
            reverse_winding(mesh);
        }
    }
    move_vertices(&mut model, |vertex| matrices[vertex]);
    model
}

/// `matrix` must not mirror.
pub fn transform(model: &mut Model, matrix: DAffine3) {
    move_vertices(model, |_| matrix);
}

/// Morphs turn with their vertices.
fn move_vertices(model: &mut Model, matrix_of: impl Fn(usize) -> DAffine3) {
    for (vertex, position) in model.vertices.iter_mut().enumerate() {
        *position = matrix_of(vertex).transform_point3(*position);
    }
    for (vertex, offset) in model.morphs.iter_mut().flat_map(|morph| &mut morph.offsets) {
        *offset = matrix_of(*vertex as usize).transform_vector3(*offset);
    }
}
