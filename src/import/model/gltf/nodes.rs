//! glTF's nodes: their tree, which of them are shown, and the skins that make them joints.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat4, DQuat};

use super::accessors::{Accessors, MAT4};
use super::dialect::Value;
use crate::base::math::Transform;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{Node, NodeVisibility, SkinJoint, normalize_or_identity};

pub fn read_all(written: &[Value]) -> ImportResult<Vec<Node>> {
    let mut nodes = Vec::new();
    for node in written {
        let rest = read_transform(node.object()?)?;
        nodes.push(Node {
            name: node.name().unwrap_or_default(),
            parent: None,
            rest,
            is_joint: false,
            tail: None,
        });
    }
    for (parent, node) in written.iter().enumerate() {
        for child in node.list("children")? {
            if nodes[child.index_in(written)?].parent.replace(parent).is_some() {
                return Err(child.error("names a node that has a parent already"));
            }
        }
    }
    Ok(nodes)
}

fn read_transform(node: Value) -> ImportResult<Transform> {
    if node.get("matrix").is_some() {
        return Ok(Transform::from_matrix(affine(&node.numbers_or("matrix", [0.0; 16])?)));
    }
    Ok(Transform {
        translation: node.numbers_or("translation", [0.0; 3])?.into(),
        rotation: normalize_or_identity(DQuat::from_array(
            node.numbers_or("rotation", [0.0, 0.0, 0.0, 1.0])?,
        )),
        scale: node.numbers_or("scale", [1.0; 3])?.into(),
    })
}

/// From 16 numbers, column by column.
fn affine(numbers: &[f64]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_slice(numbers))
}

/// By node: those that `KHR_node_visibility` hides, and the lower levels of detail of `MSFT_lod`.
pub fn read_visibility(written: &[Value]) -> ImportResult<BTreeMap<usize, NodeVisibility>> {
    let mut visibility: BTreeMap<usize, NodeVisibility> = BTreeMap::new();
    for (index, node) in written.iter().enumerate() {
        if let Some(extension) = node.extension("KHR_node_visibility") {
            visibility.entry(index).or_default().is_hidden = !extension.flag_or("visible", true)?;
        }
        let Some(levels) = node.extension("MSFT_lod") else { continue };
        for lower in levels.list("ids")? {
            let lower = lower.index_in(written)?;
            visibility.entry(lower).or_default().is_left_out |= lower != index;
        }
    }
    Ok(visibility)
}

/// The nodes that are shown, depth first. A file without scenes shows them all.
pub fn in_default_scene(
    root: Value,
    written: &[Value],
    nodes: &[Node],
    importer: &mut Importer,
) -> ImportResult<Vec<usize>> {
    let reversed_indices = |list: Vec<Value>| {
        list.into_iter().rev().map(|node| node.index_in(nodes)).collect::<ImportResult<Vec<_>>>()
    };
    let scenes = root.list("scenes")?;
    let scene = match root.get("scene") {
        Some(index) => Some(index.entry_in(&scenes)?),
        None => scenes.first(),
    };
    let mut stack = match scene {
        Some(scene) => reversed_indices(scene.list("nodes")?)?,
        None => (0..nodes.len()).rev().filter(|&node| nodes[node].parent.is_none()).collect(),
    };
    let mut shown = Vec::new();
    let mut is_shown = vec![false; nodes.len()];
    while let Some(node) = stack.pop() {
        if !is_shown[node] {
            is_shown[node] = true;
            shown.push(node);
            stack.extend(reversed_indices(written[node].list("children")?)?);
        }
    }
    for (index, node) in written.iter().enumerate() {
        if !is_shown[index] && node.get("mesh").is_some() {
            let sentence = "these nodes are not in the file's default scene, and are not drawn";
            importer.leave_out(sentence, &nodes[index].name_or_number(index));
        }
    }
    Ok(shown)
}

/// Marks the `nodes` that the skin is bound to as joints.
pub fn read_skin(
    skin: Value,
    accessors: &Accessors,
    nodes: &mut [Node],
    importer: &mut Importer,
) -> ImportResult<Vec<SkinJoint>> {
    let written_joints = skin.list("joints")?;
    let count = written_joints.len();
    let matrices = match skin.get("inverseBindMatrices") {
        Some(reference) => Some(accessors.read(reference, &[MAT4], None, importer)?),
        None => None,
    };
    if count > usize::from(u16::MAX) || matrices.as_ref().is_some_and(|matrices| matrices.count() < count) {
        return Err(skin.error(format_args!("has {count} joints, and too few inverse bind matrices")));
    }
    let mut joints = Vec::new();
    for (index, joint) in written_joints.into_iter().enumerate() {
        let node = joint.index_in(nodes)?;
        nodes[node].is_joint = true;
        let inverse_bind =
            matrices.as_ref().map_or(DAffine3::IDENTITY, |matrices| affine(matrices.at(index)));
        joints.push(SkinJoint { node, inverse_bind });
    }
    Ok(joints)
}
