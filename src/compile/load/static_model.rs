//! The models that a level names, as props.
//!
//! Reads a model's file through the cache. Gives the model without bones, with each vertex where they hold it at rest.

use std::collections::HashMap;
use std::mem;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::cache::{Content, FileCache};
use crate::anim::Influences;
use crate::base::diagnostic::Report;
use crate::base::ids::BoneId;
use crate::compile::build::skeleton::Rig;
use crate::document::{Mesh, Model};
use crate::files::Store;
use crate::import::LevelFiles;
use crate::json::Place;

impl LevelFiles for FileCache {
    fn store(&mut self) -> &mut Store {
        &mut self.store
    }

    fn static_model(&mut self, path: &Path, report: &mut Report) -> Option<Arc<Model>> {
        let content = self.open(path, &path, report)?;
        let name = Place::File(path.into()).of(path.to_string_lossy().into_owned());
        let model: Arc<Model> = self.document_in(&content, &name, report)?;
        let Content::Asset(asset) = content else { return self.with_parts_built(&model, path, report) };
        let Some(skeleton) = &asset.skeleton else { return Some(model) };
        let rig = Rig::new(Arc::clone(skeleton), report);
        Some(Arc::new(without_bones(&model, &rig, report)))
    }
}

impl FileCache {
    /// A level measures its models, so it cannot wait until the scene's triangles are counted.
    fn with_parts_built(
        &mut self,
        model: &Arc<Model>,
        path: &Path,
        report: &mut Report,
    ) -> Option<Arc<Model>> {
        if self.level_triangles.admit(model.triangle_count(), &path, report) {
            Some(model.with_parts_built())
        } else {
            None
        }
    }
}

fn without_bones(model: &Model, rig: &Rig, report: &mut Report) -> Model {
    let weights = rig.written_weights(model, report);
    let mut vertices = model.vertices.clone();
    let mut meshes = model.meshes.clone();
    for mesh in &mut meshes {
        let inverse_binds: HashMap<_, _> = mem::take(&mut mesh.inverse_binds)
            .into_iter()
            .filter_map(|(name, inverse_bind)| Some((rig.names.find(&name.value).only()?, inverse_bind)))
            .collect();
        let skinning_matrix = |bone: BoneId| match inverse_binds.get(&bone) {
            Some(&inverse_bind) => rig.skeleton.rest_matrix(bone) * inverse_bind,
            None => DAffine3::IDENTITY,
        };
        let rigid_bone = mesh.bone.take().and_then(|name| rig.names.find(&name.value).only());
        for &vertex in &mesh.corners {
            let vertex = vertex as usize;
            let position = model.vertices[vertex];
            vertices[vertex] = match rigid_bone.map(Influences::only).or(weights[vertex]) {
                Some(influences) => skinned(position, influences, skinning_matrix),
                None => position,
            };
        }
        if rigid_bone.is_some_and(|bone| skinning_matrix(bone).matrix3.determinant() < 0.0) {
            reverse_winding(mesh);
        }
    }
    Model {
        vertices,
        meshes,
        vertex_colours: model.vertex_colours.clone(),
        place: model.place.clone(),
        ..Model::default()
    }
}

fn skinned(position: DVec3, influences: Influences<BoneId>, matrix: impl Fn(BoneId) -> DAffine3) -> DVec3 {
    influences.pairs().map(|(bone, weight)| matrix(bone).transform_point3(position) * weight).sum()
}

pub fn reverse_winding(mesh: &mut Mesh) {
    for face in &mesh.faces {
        mesh.corners[face.corners.clone()].reverse();
        if let Some(uvs) = mesh.corner_uvs.get_mut(face.corners.clone()) {
            uvs.reverse();
        }
    }
}
