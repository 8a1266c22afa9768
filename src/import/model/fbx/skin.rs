//! An FBX mesh's skin.

use super::{affine, index};
use crate::import::model::graph::{Node, Skin, SkinJoint};

/// Marks the `nodes` that the skin is bound to as joints. `sources` has the file's index for each of the shape's vertices.
pub fn read(deformer: &ufbx::SkinDeformer, sources: &[usize], nodes: &mut [Node]) -> Skin {
    let mut skin = Skin::default();
    let mut cluster_joints = Vec::new();
    // One joint's number is left for the vertices without weights.
    for cluster in deformer.clusters.iter().take(usize::from(u16::MAX) - 1) {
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
