//! An FBX mesh's skin and blend shapes. `sources` has the file's index for each of the shape's vertices.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::{affine, index, vector};
use crate::document::Morph;
use crate::import::model::graph::{Node, Skin, SkinJoint};

/// Marks the `nodes` that the skin is bound to as joints.
pub fn read_skin(deformer: &ufbx::SkinDeformer, sources: &[usize], nodes: &mut [Node]) -> Skin {
    let mut skin = Skin::default();
    let mut cluster_joints = Vec::new();
    for cluster in deformer.clusters.iter().take(u16::MAX.into()) {
        let Some(bone) = cluster.bone_node.as_deref().filter(|node| !node.is_root) else {
            cluster_joints.push(None);
            continue;
        };
        let node = index(&bone.element);
        nodes[node].is_joint = true;
        cluster_joints.push(Some(skin.joints.len()));
        skin.joints.push(SkinJoint { node, inverse_bind: affine(&cluster.mesh_node_to_bone) });
    }
    for &source in sources {
        for &ufbx::SkinWeight { cluster_index, weight } in weights_of(deformer, source).unwrap_or_default() {
            if let Some(&Some(joint)) = cluster_joints.get(cluster_index as usize)
                && weight > 0.0
                && weight.is_finite()
            {
                skin.pairs.push((joint, weight));
            }
        }
        skin.ends.push(skin.pairs.len());
    }
    skin
}

fn weights_of(deformer: &ufbx::SkinDeformer, vertex: usize) -> Option<&[ufbx::SkinWeight]> {
    let vertex = deformer.vertices.get(vertex)?;
    deformer.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
}

/// Of a channel with in-between shapes, the last is used.
pub fn read_morph(channel: &ufbx::BlendChannel, sources: &[usize], geometry_to_node: DAffine3) -> Morph {
    let source_offsets: HashMap<_, _> = match &channel.target_shape {
        Some(shape) => shape.offset_vertices.iter().zip(shape.position_offsets.iter()).collect(),
        None => HashMap::new(),
    };
    let mut offsets = Vec::new();
    for (vertex, &source) in (0..).zip(sources) {
        let Some(&&offset) = source_offsets.get(&(source as u32)) else { continue };
        let offset = geometry_to_node.transform_vector3(vector(offset));
        if offset != DVec3::ZERO {
            offsets.push((vertex, offset));
        }
    }
    Morph { name: channel.element.name.to_string(), weight: channel.weight, offsets }
}
