//! The outliner: the tree of a project's groups and elements. Groups, armature bones, locators and null objects become
//! nodes, with parents first.

use std::borrow::Cow;
use std::collections::HashMap;

use glam::DVec3;

use super::dialect::Value;
use super::format::Format;
use crate::base::math::Transform;
use crate::import::ImportResult;
use crate::import::model::graph::Node;

/// The length of an armature's bone that gives none, in the project's units.
const BONE_LENGTH: f64 = 8.0;

#[derive(Default)]
pub struct Outliner<'a> {
    pub nodes: Vec<Node>,
    /// One for each node.
    pub origins: Vec<NodeOrigin<'a>>,
    pub node_by_uuid: HashMap<Cow<'a, str>, usize>,
    /// Those that are not nodes.
    pub elements: Vec<(Value<'a>, Holder<'a>)>,
}

/// What a node was made from.
pub struct NodeOrigin<'a> {
    pub written: Value<'a>,
    pub kind: NodeKind,
    /// At rest, as written. A clip's angles are added to these.
    pub degrees: DVec3,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NodeKind {
    Group,
    Armature,
    /// It has the node of its armature.
    ArmatureBone(usize),
    Locator,
    NullObject,
}

/// What an entry of the outliner lies in.
#[derive(Clone, Copy)]
pub struct Holder<'a> {
    pub node: Option<usize>,
    /// Where that node is, in the coordinates that its children are written in.
    pub pivot: DVec3,
    /// The nearest group.
    pub group: Option<Value<'a>>,
    pub armature: Option<usize>,
    pub is_exported: bool,
}

impl<'a> Outliner<'a> {
    pub fn read(root: Value<'a>, format: &Format) -> ImportResult<Self> {
        let elements = root.objects("elements")?;
        let mut walk = Walk {
            outliner: Self::default(),
            format,
            element_by_uuid: elements.iter().map(|element| element.word("uuid")).zip(0..).collect(),
            unplaced: elements.into_iter().map(Some).collect(),
            groups: root.objects("groups")?.into_iter().map(|group| (group.word("uuid"), group)).collect(),
        };
        let top = Holder { node: None, pivot: format.origin, group: None, armature: None, is_exported: true };
        walk.add_entries(root.list("outliner")?, top)?;
        // Blockbench shows an element that the outliner leaves out.
        for element in std::mem::take(&mut walk.unplaced).into_iter().flatten() {
            walk.add_element(element, top)?;
        }
        Ok(walk.outliner)
    }
}

struct Walk<'a, 'f> {
    outliner: Outliner<'a>,
    format: &'f Format,
    /// Into `unplaced`.
    element_by_uuid: HashMap<Cow<'a, str>, usize>,
    /// Each element, until the outliner names it.
    unplaced: Vec<Option<Value<'a>>>,
    /// By UUID. Before format 5 this is empty, and the outliner holds the groups' fields.
    groups: HashMap<Cow<'a, str>, Value<'a>>,
}

impl<'a> Walk<'a, '_> {
    /// The JSON's own limit on nesting bounds the recursion.
    fn add_entries(&mut self, entries: Vec<Value<'a>>, holder: Holder<'a>) -> ImportResult<()> {
        for entry in entries {
            let uuid = if entry.is_object() { entry.word("uuid") } else { entry.text()?.into() };
            let inner = if !uuid.is_empty()
                && let Some(&index) = self.element_by_uuid.get(&uuid)
                && let Some(element) = self.unplaced[index].take()
            {
                self.add_element(element, holder)?
            } else if entry.is_object() {
                // A group is placed once, so that repeated entries cannot multiply its fields.
                let group = self.groups.remove(&uuid).unwrap_or(entry);
                self.add_group(group, holder)?
            } else {
                continue;
            };
            self.add_entries(entry.list("children")?, inner)?;
        }
        Ok(())
    }

    /// Gives the holder of its children.
    fn add_group(&mut self, group: Value<'a>, holder: Holder<'a>) -> ImportResult<Holder<'a>> {
        let is_exported = holder.is_exported && group.flag_or("export", true)?;
        let folder = Holder { group: Some(group), is_exported, ..holder };
        if !self.format.has_bones {
            return Ok(folder);
        }
        let pivot = group.vector_or("origin", DVec3::ZERO)?;
        let node = self.add_node(group, NodeKind::Group, pivot - holder.pivot, holder)?;
        Ok(Holder { node: Some(node), pivot, ..folder })
    }

    /// Gives the holder of its children.
    fn add_element(&mut self, element: Value<'a>, holder: Holder<'a>) -> ImportResult<Holder<'a>> {
        let kind = match &*element.word("type") {
            "armature" => NodeKind::Armature,
            "armature_bone" => holder.armature.map_or(NodeKind::Group, NodeKind::ArmatureBone),
            "locator" => NodeKind::Locator,
            "null_object" => NodeKind::NullObject,
            _ => {
                self.outliner.elements.push((element, holder));
                return Ok(holder);
            }
        };
        // An armature lies at its group's pivot, and what is in it is written relative to its parent.
        let offset = match kind {
            NodeKind::Armature => DVec3::ZERO,
            NodeKind::Locator | NodeKind::NullObject => {
                element.vector_or("position", element.vector_or("from", DVec3::ZERO)?)? - holder.pivot
            }
            _ => element.vector_or("origin", DVec3::ZERO)?,
        };
        let node = self.add_node(element, kind, offset, holder)?;
        if matches!(kind, NodeKind::ArmatureBone(_)) && element.list("children")?.is_empty() {
            let tail = DVec3::Y * element.number_or("length", BONE_LENGTH)?;
            self.outliner.nodes[node].tail = Some(self.format.offset(tail));
        }
        Ok(Holder {
            node: Some(node),
            pivot: DVec3::ZERO,
            armature: if kind == NodeKind::Armature { Some(node) } else { holder.armature },
            is_exported: holder.is_exported && element.flag_or("export", true)?,
            ..holder
        })
    }

    fn add_node(
        &mut self,
        written: Value<'a>,
        kind: NodeKind,
        offset: DVec3,
        holder: Holder,
    ) -> ImportResult<usize> {
        let degrees = written.vector_or("rotation", DVec3::ZERO)?;
        let translation = self.format.offset(offset);
        let rest = Transform { translation, rotation: self.format.rotation(degrees), scale: DVec3::ONE };
        // A marker in a group is a bone without being a joint, so it leaves a shared name to the group.
        let is_marker = matches!(kind, NodeKind::Locator | NodeKind::NullObject);
        let is_joint = !is_marker || holder.node.is_none();
        let Outliner { nodes, origins, node_by_uuid, .. } = &mut self.outliner;
        let node = nodes.len();
        nodes.push(Node {
            name: written.word("name").into(),
            parent: holder.node,
            rest,
            is_joint,
            tail: None,
        });
        origins.push(NodeOrigin { written, kind, degrees });
        if let Some(uuid) = written.get("uuid") {
            node_by_uuid.insert(uuid.json.text(), node);
        }
        Ok(node)
    }
}
