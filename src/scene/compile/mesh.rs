//! Turns a model's faces into coloured triangles.

use glam::Vec3;

use super::polygon::Triangulator;
use crate::draw::{Mesh, MeshParts, Surface};
use crate::format::document::Model;
use crate::rig::Influences;

const DEFAULT_COLOUR: Vec3 = Vec3::splat(0.8);

/// `influences` has one entry for each vertex.
pub fn compile(model: &Model, influences: Vec<Influences>, textured: bool) -> Mesh {
    let count = model.corners.len() - 2 * model.faces.len();
    let mut parts = MeshParts {
        vertices: model.vertices.iter().map(|vertex| vertex.as_vec3()).zip(influences).collect(),
        triangles: Vec::with_capacity(count),
        surfaces: Vec::with_capacity(count),
        double_sided: model.double_sided,
        repeat: model.repeat,
    };
    let base = if textured { Vec3::ONE } else { model.colour.unwrap_or(DEFAULT_COLOUR) };
    let mut triangulator = Triangulator::default();
    for face in &model.faces {
        let outline =
            model.corners[face.corners.clone()].iter().map(|&vertex| model.vertices[vertex as usize]);
        for triangle in triangulator.split(outline) {
            let corners = triangle.map(|corner| face.corners.start + corner);
            parts.triangles.push(corners.map(|corner| model.corners[corner]));
            parts.surfaces.push(Surface {
                uvs: corners.map(|corner| model.corner_uvs.get(corner).copied().unwrap_or_default()),
                colour: face.colour.unwrap_or(base),
            });
        }
    }
    Mesh::new(parts)
}
