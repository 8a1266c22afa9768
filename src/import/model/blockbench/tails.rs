//! Finds where the groups at the ends of limbs end. Minecraft's arms turn about a point beside their middle, so the way
//! from there to their centre would be taken for a slant.

use std::collections::BTreeMap;

use glam::DVec3;

use super::outliner::{NodeKind, Outliner};
use crate::base::math::Bounds;
use crate::import::model::graph::Shape;

/// An edge lies along an axis if it strays from it by less than this many metres.
const STRAIGHT: f64 = 1e-9;

/// A group that has no bones in it, and only unturned cubes, ends straight along the axis on which they mostly lie.
pub fn add_all(outliner: &mut Outliner, shapes: &[Shape]) {
    let mut bounds_by_node = BTreeMap::new();
    for shape in shapes {
        let (Some(node), Some(bounds)) = (shape.node, Bounds::around(shape.vertices.iter().copied())) else {
            continue;
        };
        let (all, is_unturned) = bounds_by_node.entry(node).or_insert((bounds, true));
        *all = all.union(bounds);
        *is_unturned &= has_only_straight_edges(shape);
    }
    for parent in outliner.nodes.iter().filter_map(|node| node.parent) {
        bounds_by_node.remove(&parent);
    }
    for (node, (bounds, is_unturned)) in bounds_by_node {
        let centre = bounds.centre();
        let axis = centre.abs().max_position();
        let passes_through = bounds.contains(centre * DVec3::AXES[axis]);
        if outliner.origins[node].kind == NodeKind::Group
            && is_unturned
            && passes_through
            && centre[axis] != 0.0
        {
            let far_side = if centre[axis] > 0.0 { bounds.max } else { bounds.min };
            outliner.nodes[node].tail = Some(far_side * DVec3::AXES[axis]);
        }
    }
}

fn has_only_straight_edges(shape: &Shape) -> bool {
    let is_straight = |ends: &[u32]| {
        let edge = (shape.vertices[ends[1] as usize] - shape.vertices[ends[0] as usize]).abs();
        edge.element_sum() - edge.max_element() < STRAIGHT
    };
    let mut outlines = shape
        .meshes
        .iter()
        .flat_map(|mesh| mesh.faces.iter().map(|face| &mesh.corners[face.corners.clone()]));
    outlines.all(|outline| outline.windows(2).all(is_straight))
}
