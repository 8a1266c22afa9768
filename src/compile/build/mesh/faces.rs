//! Turns a mesh's faces into coloured triangles.

use glam::Vec3;

use super::triangulate::Triangulator;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::limits;
use crate::document::{Mesh, Model};
use crate::draw::{MeshSource, Surface};

const DEFAULT_COLOUR: Vec3 = Vec3::splat(0.8);

/// A source without vertices, whose triangles use the model's numbers.
pub fn triangulate(model: &Model, mesh: &Mesh, is_textured: bool, report: &mut Report) -> MeshSource {
    let count = mesh.corners.len() - 2 * mesh.faces.len();
    let mut source = MeshSource {
        triangles: Vec::with_capacity(count),
        surfaces: Vec::with_capacity(count),
        double_sided: mesh.double_sided,
        wrap: mesh.wrap,
        ..MeshSource::default()
    };
    let default = if model.vertex_colours.is_empty() { DEFAULT_COLOUR } else { Vec3::ONE };
    let base = if is_textured { Vec3::ONE } else { mesh.colour.unwrap_or(default) };
    let mut triangulator = Triangulator::default();
    for (index, face) in mesh.faces.iter().enumerate() {
        let outline =
            mesh.corners[face.corners.clone()].iter().map(|&vertex| model.vertices[vertex as usize]);
        let Some(triangles) = triangulator.split(outline) else {
            let corners = face.corners.len();
            let limit = limits::CONCAVE_CORNERS;
            let message =
                format!("face {index} is concave and has {corners} corners, over the limit of {limit}");
            report
                .add(Finding::error(Code::Limit, message).help("split it into smaller faces"), &model.place);
            continue;
        };
        for triangle in triangles {
            let corners = triangle.map(|corner| face.corners.start + corner);
            source.triangles.push(corners.map(|corner| mesh.corners[corner]));
            source.surfaces.push(Surface {
                uvs: corners.map(|corner| mesh.corner_uvs.get(corner).copied().unwrap_or_default()),
                colour: face.colour.unwrap_or(base),
                face: index as u32,
            });
        }
    }
    source
}
