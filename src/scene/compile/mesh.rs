//! Turns a model's faces into coloured triangles.

use glam::Vec3;

use super::place_or_whole;
use super::polygon::Triangulator;
use crate::diagnostic::{Finding, Report};
use crate::draw::{Mesh, MeshParts, Surface};
use crate::format::document::Model;
use crate::limits;
use crate::rig::Influences;

const DEFAULT_COLOUR: Vec3 = Vec3::splat(0.8);

/// `influences` has one entry for each vertex.
pub fn compile(model: &Model, influences: Vec<Influences>, textured: bool, report: &mut Report) -> Mesh {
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
    for (index, face) in model.faces.iter().enumerate() {
        let outline =
            model.corners[face.corners.clone()].iter().map(|&vertex| model.vertices[vertex as usize]);
        let Some(triangles) = triangulator.split(outline) else {
            let (corners, limit) = (face.corners.len(), limits::CONCAVE_CORNERS);
            let message =
                format!("face {index} is concave and has {corners} corners, over the limit of {limit}");
            report.add(
                Finding::error("limit", message).help("split it into smaller faces"),
                place_or_whole(model.place.as_ref()),
            );
            continue;
        };
        for triangle in triangles {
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
