//! A figure of sticks, for a file that has bones and nothing to draw.

use glam::{DAffine3, DVec3, Vec3};

use super::graph::{Node, Shape, Skin, SkinJoint};
use crate::base::math::{Bounds, inverse};
use crate::document::{Colour, Mesh, Model};
use crate::rigging::Side;

/// Half a stick's width, as a share of the figure's radius. Short sticks are thinner.
const THICKNESS: f64 = 0.05;

/// An octahedron from each node to each of its children and to its tail, in model space.
pub fn shape(nodes: &[Node], node_to_model: &[DAffine3]) -> Shape {
    let heads = node_to_model.iter().map(|matrix| matrix.translation);
    let radius = Bounds::around(heads).map_or(0.0, |bounds| bounds.radius());
    let joint = |(node, &matrix)| SkinJoint { node, inverse_bind: inverse(matrix).unwrap_or_default() };
    let mut skin = Skin { joints: node_to_model.iter().enumerate().map(joint).collect(), ..Skin::default() };
    let mut vertices = Vec::new();
    let mut mesh = Mesh { name: Some(Model::STICKS.into()), ..Mesh::default() };
    for (index, node) in nodes.iter().enumerate() {
        let from_parent = node.parent.map(|parent| (parent, node_to_model[index].translation));
        let to_tail = node.tail.map(|tail| (index, node_to_model[index].transform_point3(tail)));
        for (base, end) in [from_parent, to_tail].into_iter().flatten() {
            let Some(corners) = octahedron(node_to_model[base].translation, end, radius) else { continue };
            let first = vertices.len() as u32;
            vertices.extend(corners);
            // The tip follows the child, so the stick stretches if that slides.
            for joint in [base, base, base, base, base, index] {
                skin.pairs.push((joint, 1.0));
                skin.ends.push(skin.pairs.len());
            }
            let colour = colour_of(&node.name);
            for face in (0..4).flat_map(|i| [[i, (i + 1) % 4, 5], [(i + 1) % 4, i, 4]]) {
                mesh.corners.extend(face.map(|corner| first + corner));
                mesh.close_face(Some(colour));
            }
        }
    }
    Shape { vertices, meshes: vec![mesh], skin: Some(skin), ..Shape::default() }
}

/// Four corners around the waist, then `start` and `end`. `None` if those two are the same.
fn octahedron(start: DVec3, end: DVec3, figure_radius: f64) -> Option<[DVec3; 6]> {
    let (u, v) = (end - start).try_normalize()?.any_orthonormal_pair();
    let length = start.distance(end);
    let half_width = (THICKNESS * figure_radius.max(length)).min(0.25 * length);
    let waist = start.lerp(end, 0.2);
    let [a, b, c, d] = [u, v, -u, -v].map(|outward| waist + outward * half_width);
    Some([a, b, c, d, start, end])
}

fn colour_of(bone_name: &str) -> Colour {
    Vec3::from(Side::colour_of(bone_name).map(f32::from)) / 255.0
}
