//! Chooses which of a graph's nodes become bones, and names them. The others are folded into their shapes.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::check_numbers;
use super::graph::{Graph, Node, round_vector};
use crate::base::diagnostic::quoted;
use crate::base::limits;
use crate::base::math::Transform;
use crate::import::{ImportError, ImportResult, UniqueNames};
use crate::json::{Located, Place};

/// Each list has an entry for each node.
pub struct Bones {
    /// `None` for a node that is not a bone.
    names: Vec<Option<String>>,
    /// At rest.
    pub node_to_model: Vec<DAffine3>,
    pub anchors: Vec<Anchor>,
    /// The name of the extra bone that holds the shapes with no other.
    pub fixed_name: String,
    pub count: usize,
}

/// What a node moves with.
#[derive(Clone, Copy)]
pub struct Anchor {
    /// The nearest bone at or above the node.
    pub bone: Option<usize>,
    /// From the node's space to that bone's; or to model space, if there is none.
    pub node_to_bone: DAffine3,
}

impl Anchor {
    pub const MODEL: Self = Self { bone: None, node_to_bone: DAffine3::IDENTITY };

    /// Adds a node that moves as this does, and gives its index. It is a child of the bone, since making a bone of a
    /// mesh's node would bring a name such as `Head` into the skeleton.
    pub fn add_bone(self, name: String, nodes: &mut Vec<Node>) -> usize {
        // The model's origin may be far from all its meshes.
        let origin = if self.bone.is_some() { DVec3::ZERO } else { self.node_to_bone.translation };
        let rest = Transform::from_translation(round_vector(origin));
        nodes.push(Node { name, parent: self.bone, rest, is_joint: false, tail: None });
        nodes.len() - 1
    }

    /// The same place, as held by a node that [`Self::add_bone`] added to the same bone.
    pub fn moved_to(self, added: usize, nodes: &[Node]) -> Self {
        let bone_to_added = DAffine3::from_translation(-nodes[added].rest.translation);
        Self { bone: Some(added), node_to_bone: bone_to_added * self.node_to_bone }
    }
}

impl Bones {
    /// `order` lists the nodes with parents first.
    pub fn choose(graph: &Graph, order: &[usize], place: &Place) -> ImportResult<Self> {
        let nodes = &graph.nodes;
        let is_bone = mark_bones(graph, order);
        let count = is_bone.iter().filter(|&&is_bone| is_bone).count();
        // One is left for the fixed bone.
        if count >= limits::BONES {
            let limit = limits::BONES;
            let message =
                format!("this has {count} bones and moving nodes, and the limit for one actor is {limit}");
            return Err(ImportError::over_limit(message, place));
        }

        let mut node_to_model = vec![DAffine3::IDENTITY; nodes.len()];
        let mut anchors = vec![Anchor::MODEL; nodes.len()];
        for &node in order {
            let parent = nodes[node].parent;
            let local = nodes[node].rest.matrix();
            node_to_model[node] = parent.map_or(local, |parent| node_to_model[parent] * local);
            let owner = || format!("the node {}", quoted(&nodes[node].name_or_number(node)));
            check_numbers(node_to_model[node].to_cols_array(), owner, place)?;
            anchors[node] = if is_bone[node] {
                Anchor { bone: Some(node), node_to_bone: DAffine3::IDENTITY }
            } else {
                let above = parent.map_or(Anchor::MODEL, |parent| anchors[parent]);
                Anchor { bone: above.bone, node_to_bone: above.node_to_bone * local }
            };
        }

        let mut unique_names = UniqueNames::in_model();
        let bones = order.iter().copied().filter(|&node| is_bone[node]).collect();
        let names = name_bones(nodes, bones, &mut unique_names);
        Ok(Self { names, node_to_model, anchors, fixed_name: unique_names.claim("fixed"), count })
    }

    pub fn is_bone(&self, node: usize) -> bool {
        self.names[node].is_some()
    }

    /// The name of the node's bone; or that of the fixed bone, if it has none.
    pub fn located_name(&self, node: usize, place: &Place) -> Located<String> {
        place.of(self.names[node].as_ref().unwrap_or(&self.fixed_name).clone())
    }
}

/// Bones are the joints, the nodes that move or have weight, and all above them. Empty nodes below a joint are bones too,
/// since they mark where bones end and where things are held.
fn mark_bones(graph: &Graph, order: &[usize]) -> Vec<bool> {
    let nodes = &graph.nodes;
    let mut has_shape = vec![false; nodes.len()];
    for node in graph.shapes.iter().filter_map(|shape| shape.node) {
        has_shape[node] = true;
    }
    let is_below_joint = |node: &Node| node.parent.is_some_and(|parent| nodes[parent].is_joint);
    let mut is_bone: Vec<_> = nodes
        .iter()
        .zip(has_shape)
        .map(|(node, has_shape)| node.is_joint || !has_shape && is_below_joint(node))
        .collect();
    for &(node, _) in graph.clips.iter().flat_map(|clip| &clip.tracks) {
        is_bone[node] = true;
    }
    for joint in graph.shapes.iter().flat_map(|shape| &shape.skin).flat_map(|skin| &skin.joints) {
        is_bone[joint.node] = true;
    }
    for &node in order.iter().rev() {
        if let Some(parent) = nodes[node].parent {
            is_bone[parent] |= is_bone[node];
        }
    }
    is_bone
}

/// A name for each of the nodes that are `bones`. Of those that share one, the last joint keeps it, and the others get
/// their node's number after it.
fn name_bones(nodes: &[Node], mut bones: Vec<usize>, unique_names: &mut UniqueNames) -> Vec<Option<String>> {
    bones.sort_by_key(|&node| nodes[node].is_joint);
    let owners: HashMap<_, _> = bones.iter().map(|&node| (nodes[node].name.as_str(), node)).collect();
    let keeps_name = |node: usize| !nodes[node].name.is_empty() && owners[nodes[node].name.as_str()] == node;
    bones.sort_by_key(|&node| !keeps_name(node));
    let mut names = vec![None; nodes.len()];
    for node in bones {
        let name = if keeps_name(node) || nodes[node].name.is_empty() {
            nodes[node].name_or_number(node)
        } else {
            format!("{}_{node}", nodes[node].name)
        };
        names[node] = Some(unique_names.claim(&name));
    }
    names
}
