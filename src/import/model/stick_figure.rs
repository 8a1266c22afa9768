//! A figure of sticks, for a file that has bones and nothing to draw.

use glam::{DAffine3, DVec3, Vec3};

use super::graph::Node;
use super::merge::{Shape, Skin};
use crate::base::math::{Bounds, inverse};
use crate::document::Mesh;
use crate::rigging::Side;

/// Half a stick's width, as a share of the figure's radius. Short sticks are thinner.
const THICKNESS: f64 = 0.05;

/// An octahedron from each node to each of its children and to its tail.
pub fn figure(nodes: &[Node], at_rest: &[DAffine3]) -> Shape {
    let radius =
        Bounds::around(at_rest.iter().map(|matrix| matrix.translation)).map_or(0.0, |bounds| bounds.radius());
    let joints = at_rest.iter().map(|&matrix| inverse(matrix).unwrap_or_default()).enumerate().collect();
    let (mut vertices, mut skin) = (Vec::new(), Skin { joints, ..Skin::default() });
    let mut mesh = Mesh { name: Some("sticks".into()), ..Mesh::default() };
    for (index, node) in nodes.iter().enumerate() {
        let to_head = node.parent.map(|parent| (parent, at_rest[index].translation));
        let to_tail = node.tail.map(|tail| (index, at_rest[index].transform_point3(tail)));
        for (owner, end) in to_head.into_iter().chain(to_tail) {
            let start = at_rest[owner].translation;
            let Some(along) = (end - start).try_normalize() else { continue };
            let length = start.distance(end);
            let width = (THICKNESS * radius.max(length)).min(0.25 * length);
            let ((u, v), waist) = (along.any_orthonormal_pair(), start.lerp(end, 0.2));
            let first = vertices.len() as u32;
            vertices
                .extend([u, v, -u, -v].map(|out: DVec3| waist + out * width).into_iter().chain([start, end]));
            // The tip follows the child, so the stick stretches if that slides.
            for joint in [owner, owner, owner, owner, owner, index] {
                skin.pairs.push((joint, 1.0));
                skin.ends.push(skin.pairs.len());
            }
            let colour = match Side::in_name(&node.name) {
                Some(Side::Left) => Vec3::new(0.35, 0.6, 0.95),
                Some(Side::Right) => Vec3::new(0.95, 0.5, 0.35),
                None => Vec3::splat(0.85),
            };
            for face in (0..4).flat_map(|i| [[i, (i + 1) % 4, 5], [(i + 1) % 4, i, 4]]) {
                mesh.corners.extend(face.map(|corner| first + corner));
                mesh.close_face(Some(colour));
            }
        }
    }
    Shape { vertices, meshes: vec![mesh], skin: Some(skin), ..Shape::default() }
}
