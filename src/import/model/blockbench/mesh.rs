//! Meshes: named vertices, and faces of three or four of them.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::dialect::Value;
use super::shapes::{Element, Geometry, Polygon};
use crate::base::math::rotation_from_degrees;
use crate::import::ImportResult;
use crate::import::model::Importer;

pub fn read(mut element: Element, importer: &mut Importer) -> ImportResult<Geometry> {
    let mesh = element.written;
    let origin = mesh.vector_or("origin", DVec3::ZERO)?;
    // A mesh turns about Z first, unlike a cube or a group.
    let rotation = rotation_from_degrees(mesh.vector_or("rotation", DVec3::ZERO)?);
    let (mut vertices, mut vertex_keys) = (Vec::new(), Vec::new());
    for (key, position) in mesh.table("vertices")? {
        vertices.push(origin + rotation * position.vector()?);
        vertex_keys.push(key);
    }
    let index_by_key: HashMap<_, _> = vertex_keys.iter().map(String::as_str).zip(0..).collect();
    let is_smooth = mesh.word("shading") == "smooth";

    let mut polygons = Vec::new();
    let mut has_lines = false;
    for (_, face) in mesh.table("faces")? {
        let mut corners = read_corners(face.object()?, &index_by_key)?;
        if corners.len() < 3 {
            has_lines = true;
            continue;
        }
        if let [a, b, c, d] = corners[..] {
            let order = outline_order([a, b, c, d].map(|(vertex, _)| vertices[vertex]));
            corners = order.map(|corner| corners[corner]).into();
        }
        let (corners, uvs): (_, Vec<_>) = corners.into_iter().unzip();
        let paint = element.paint(Some(face), importer)?;
        let mut surface = element.textures.surface(paint, &uvs, importer);
        surface.is_smooth = is_smooth;
        polygons.push(Polygon { corners, uvs, paint, surface });
    }
    if has_lines {
        importer.warn_not_drawn(element.name);
    }
    Ok(Geometry { vertices, vertex_keys, polygons })
}

/// The vertex and the UV of each corner, as they are written.
fn read_corners(face: Value, index_by_key: &HashMap<&str, usize>) -> ImportResult<Vec<(usize, DVec2)>> {
    let uvs: HashMap<_, _> = face.table("uv")?.into_iter().collect();
    let mut corners = Vec::new();
    for corner in face.list("vertices")? {
        let key = corner.text()?;
        let Some(&vertex) = index_by_key.get(key.as_str()) else {
            return corner.refuse("one of the mesh's `vertices`");
        };
        corners.push((vertex, uvs.get(&key).map_or(Ok([0.0; 2]), |uv| uv.pair())?.into()));
    }
    Ok(corners)
}

/// The order that goes round a quad, whose corners may be saved in any. It depends on which edge of the first three
/// the fourth lies beyond.
fn outline_order([a, b, c, d]: [DVec3; 4]) -> [usize; 4] {
    let is_beyond = |start: DVec3, end: DVec3, inside: DVec3| {
        let edge = end - start;
        edge.cross(inside - start).dot(edge.cross(d - start)) < 0.0
    };
    if is_beyond(b, c, a) {
        [2, 0, 1, 3]
    } else if is_beyond(a, b, c) {
        [0, 2, 1, 3]
    } else {
        [0, 1, 2, 3]
    }
}
