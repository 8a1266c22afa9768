//! An FBX mesh's skin.

use glam::DAffine3;

use super::{affine, index};
use crate::import::model::graph::{Node, Shape, Skin, SkinJoint};

/// Marks the `nodes` that the skin is bound to as joints. `sources` has the file's index for each of the shape's vertices.
pub fn read(deformer: &ufbx::SkinDeformer, shape: &Shape, sources: &[usize], nodes: &mut [Node]) -> Skin {
    let mut skin = Skin::default();
    let mut cluster_joints = Vec::new();
    // One joint's number is left for the mesh's node.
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
    bind_unweighted_to_node(skin, shape)
}

fn weights_of(deformer: &ufbx::SkinDeformer, vertex: usize) -> Option<&[ufbx::SkinWeight]> {
    let vertex = deformer.vertices.get(vertex)?;
    deformer.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
}

/// A vertex without weights moves with the mesh's node, as if there were no skin. Only one that is in a face is worth
/// making a bone of that node.
fn bind_unweighted_to_node(skin: Skin, shape: &Shape) -> Skin {
    let pairs_of = |vertex: usize| {
        &skin.pairs[vertex.checked_sub(1).map_or(0, |before| skin.ends[before])..skin.ends[vertex]]
    };
    let mut corners = shape.meshes.iter().flat_map(|mesh| &mesh.corners);
    let is_needed = !skin.pairs.is_empty() && corners.any(|&vertex| pairs_of(vertex as usize).is_empty());
    let (true, Some(node)) = (is_needed, shape.node) else { return skin };
    let on_node = [(skin.joints.len(), 1.0)];
    let mut whole = Skin { joints: skin.joints.clone(), ..Skin::default() };
    whole.joints.push(SkinJoint { node, inverse_bind: DAffine3::IDENTITY });
    for pairs in (0..skin.ends.len()).map(pairs_of) {
        whole.pairs.extend(if pairs.is_empty() { &on_node } else { pairs });
        whole.ends.push(whole.pairs.len());
    }
    whole
}
