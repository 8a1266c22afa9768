//! Keeps the vertices that a skin gives no weights with their mesh's node, as if there were no skin.

use super::Importer;
use super::bones::Anchor;
use super::graph::{Graph, Skin, SkinJoint};
use crate::import::UniqueNames;
use crate::rigging::UNWEIGHTED_ENDING;

const UNWEIGHTED: &str = "these meshes have vertices without weights, which do not follow the skeleton";

/// Adds a bone for each shape that has such a vertex in a face. `anchors` has an entry for each node.
pub fn bind_to_nodes(graph: &mut Graph, anchors: &[Anchor], importer: &mut Importer) {
    let mut names = UniqueNames::in_model();
    for shape in &mut graph.shapes {
        let (Some(skin), Some(node)) = (shape.weighted_skin(), shape.node) else { continue };
        let mut corners = shape.meshes.iter().flat_map(|mesh| &mesh.corners);
        if corners.all(|&vertex| !skin.pairs_of(vertex as usize).is_empty()) {
            continue;
        }
        importer.leave_out(UNWEIGHTED, shape.name());
        let bone = anchors[node].add_bone(names.claim(shape.name()) + UNWEIGHTED_ENDING, &mut graph.nodes);
        let inverse_bind = anchors[node].moved_to(bone, &graph.nodes).node_to_bone;
        shape.skin = Some(with_default_joint(skin, SkinJoint { node: bone, inverse_bind }));
    }
}

/// Each vertex without weights follows `joint`.
fn with_default_joint(skin: &Skin, joint: SkinJoint) -> Skin {
    let on_joint = [(skin.joints.len(), 1.0)];
    let mut whole = Skin { joints: skin.joints.clone(), ..Skin::default() };
    whole.joints.push(joint);
    for pairs in (0..skin.ends.len()).map(|vertex| skin.pairs_of(vertex)) {
        whole.pairs.extend(if pairs.is_empty() { &on_joint } else { pairs });
        whole.ends.push(whole.pairs.len());
    }
    whole
}
