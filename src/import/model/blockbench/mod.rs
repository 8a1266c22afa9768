//! Blockbench's projects, `.bbmodel`. A project is read as Blockbench's own view shows it.

mod alpha;
mod armature;
mod clips;
mod cube;
mod dialect;
mod easing;
mod format;
mod mesh;
mod molang;
mod outliner;
mod shapes;
mod tails;
mod textures;

use std::sync::Arc;

use self::dialect::Blockbench;
use self::format::Format;
use self::outliner::Outliner;
use super::Importer;
use super::graph::{Graph, Node};
use crate::base::diagnostic::{Code, Finding};
use crate::base::math::Transform;
use crate::import::{ImportError, ImportResult, has_ending};
use crate::json::JsonFile;

pub fn is_project(file: &Arc<JsonFile>) -> bool {
    let model_format = Blockbench::root(file).get("meta").and_then(|meta| meta.get("model_format"));
    model_format.is_some() || has_ending(file.path(), "bbmodel")
}

pub fn read(file: &Arc<JsonFile>, importer: &mut Importer) -> ImportResult<Graph> {
    let root = Blockbench::root(file);
    let format = Format::read(root, importer)?;
    if let Some(skin_model) = root.get("skin_model")
        && !root.word("skin_model").is_empty()
        && root.list("elements")?.is_empty()
    {
        let message = "this is a Minecraft skin, which names one of Blockbench's models and holds no cubes";
        let help = "in Blockbench, choose File > Convert Project, and save it as a Generic Model";
        return Err(ImportError::new(Finding::error(Code::Unsupported, message).help(help), &skin_model));
    }
    let mut outliner = Outliner::read(root, &format)?;
    let shapes = shapes::read_all(root, &outliner, &format, importer)?;
    let clips = clips::read_all(root, &outliner, &format, importer)?;
    tails::add_all(&mut outliner, &shapes);
    let mut nodes = outliner.nodes;
    join_under_one_root(&mut nodes);
    Ok(Graph { nodes, shapes, clips, ..Graph::default() })
}

/// Minecraft's figures have their head, body and limbs side by side, and a motion needs a bone that carries them all.
fn join_under_one_root(nodes: &mut Vec<Node>) {
    if nodes.iter().filter(|node| node.parent.is_none()).count() < 2 {
        return;
    }
    let root = nodes.len();
    for node in nodes.iter_mut() {
        node.parent.get_or_insert(root);
    }
    // It is no joint, so a group of the same name keeps that name.
    nodes.push(Node {
        name: "root".into(),
        parent: None,
        rest: Transform::IDENTITY,
        is_joint: false,
        tail: None,
    });
}
