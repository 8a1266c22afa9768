//! A model that a level names, as a prop.

use std::path::Path;
use std::sync::Arc;

use glam::DAffine3;

use super::cache::{Content, FileCache};
use crate::base::diagnostic::Report;
use crate::compile::build::skeleton::Rig;
use crate::document::Model;

/// Without its bones, and with each vertex where they hold it.
pub fn model_at_rest(path: &Path, cache: &mut FileCache, report: &mut Report) -> Option<Arc<Model>> {
    let content = cache.open(path, &path, report)?;
    let name = crate::json::Place::File(path.into()).of(path.to_string_lossy().into_owned());
    let model: Arc<Model> = cache.part_of(&content, &name, report)?;
    let Content::Asset(asset) = content else { return Some(model) };
    let Some(rig) = asset.skeleton.clone().map(|skeleton| Rig::compile(skeleton, report)) else {
        return Some(model);
    };
    let (weights, mut vertices, mut meshes) =
        (rig.given_weights(&model, report), model.vertices.clone(), model.meshes.clone());
    for mesh in &mut meshes {
        let (carrier, binds) = (mesh.bone.take(), std::mem::take(&mut mesh.inverse_binds));
        let binds: std::collections::HashMap<_, _> =
            binds.iter().filter_map(|(name, bind)| Some((rig.names.exact(&name.value)?, *bind))).collect();
        let matrix = |bone: usize| {
            binds.get(&bone).map_or(DAffine3::IDENTITY, |bind| rig.skeleton.at_rest(bone) * *bind)
        };
        let carrier = carrier.and_then(|name| rig.names.exact(&name.value));
        for vertex in mesh.corners.iter().map(|&vertex| vertex as usize) {
            let pulls = carrier.map(crate::anim::Influences::only).or(weights[vertex]);
            let moved =
                |(bone, weight): (usize, f64)| matrix(bone).transform_point3(model.vertices[vertex]) * weight;
            vertices[vertex] = pulls.map_or(model.vertices[vertex], |pulls| pulls.pairs().map(moved).sum());
        }
        for face in
            mesh.faces.iter().filter(|_| carrier.is_some_and(|bone| matrix(bone).matrix3.determinant() < 0.0))
        {
            mesh.corners[face.corners.clone()].reverse();
            mesh.corner_uvs.get_mut(face.corners.clone()).into_iter().for_each(<[_]>::reverse);
        }
    }
    Some(Arc::new(Model {
        vertices,
        meshes,
        vertex_colours: model.vertex_colours.clone(),
        place: model.place.clone(),
        ..Model::default()
    }))
}
