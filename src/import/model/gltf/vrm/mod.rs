//! VRM avatars and VRM animations, which are glTF files with extensions.
//!
//! Exporters leave indices behind when they drop a node or a mesh, and other viewers pass over those. So an index that
//! leads nowhere gets a note here, and only a value of the wrong type is an error.

mod animation;
mod expressions;
mod humanoid;
mod springs;
mod turn;

use super::dialect::Value;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::Graph;

/// Adds what the extensions say to a graph that holds the rest of the file.
pub fn read(root: Value, graph: &mut Graph, importer: &mut Importer) -> ImportResult<()> {
    if let Some(avatar) = root.extension("VRMC_vrm") {
        humanoid::read(avatar, graph, importer)?;
        expressions::read_version_1(avatar, graph, importer)?;
        for annotation in first_person_only(avatar, "type")? {
            hide(index_below(annotation.get("node"), graph.nodes.len())?, graph);
        }
    } else if let Some(avatar) = root.extension("VRM") {
        let nodes_by_mesh = nodes_by_mesh(root)?;
        turn::half_turn(graph);
        humanoid::read(avatar, graph, importer)?;
        expressions::read_version_0(avatar, &nodes_by_mesh, graph, importer)?;
        springs::read_version_0(avatar, graph, importer)?;
        for annotation in first_person_only(avatar, "firstPersonFlag")? {
            if let Some(mesh) = index_below(annotation.get("mesh"), nodes_by_mesh.len())? {
                importer.spend(nodes_by_mesh[mesh].len())?;
                hide(nodes_by_mesh[mesh].iter().copied(), graph);
            }
        }
    } else if let Some(motion) = root.extension("VRMC_vrm_animation") {
        animation::read(motion, graph, importer)?;
    }
    if let Some(extension) = root.extension("VRMC_springBone") {
        springs::read_version_1(extension, graph, importer)?;
    }
    Ok(())
}

/// `None` if the index is left out, or is not that of any of `count` things. VRM 0 writes -1 for none.
fn index_below(index: Option<Value>, count: usize) -> ImportResult<Option<usize>> {
    let Some(index) = index else { return Ok(None) };
    if index.number()? < 0.0 {
        return Ok(None);
    }
    let index = index.count()?;
    Ok((index < count).then_some(index))
}

/// The list `name` in the object `section`, either of which may be left out.
fn list_in<'a>(owner: Value<'a>, section: &str, name: &str) -> ImportResult<Vec<Value<'a>>> {
    owner.get(section).map_or(Ok(Vec::new()), |section| section.objects(name))
}

/// VRM 1's preset expressions and then its custom ones, by name.
fn named_expressions(owner: Value<'_>) -> Vec<(String, Value<'_>)> {
    let groups = ["preset", "custom"].into_iter().filter_map(|group| owner.get("expressions")?.get(group));
    groups.flat_map(Value::members).filter(|(name, value)| !name.is_empty() && value.is_object()).collect()
}

/// For each mesh, the nodes that show it. VRM 0 names meshes where VRM 1 names nodes.
fn nodes_by_mesh(root: Value) -> ImportResult<Vec<Vec<usize>>> {
    let mut by_mesh = vec![Vec::new(); root.list("meshes")?.len()];
    for (index, node) in root.list("nodes")?.into_iter().enumerate() {
        if let Some(mesh) = index_below(node.get("mesh"), by_mesh.len())? {
            by_mesh[mesh].push(index);
        }
    }
    Ok(by_mesh)
}

/// The annotations of the meshes that only the avatar's own eyes see, and so no camera does.
fn first_person_only<'a>(avatar: Value<'a>, field: &str) -> ImportResult<Vec<Value<'a>>> {
    let mut annotations = list_in(avatar, "firstPerson", "meshAnnotations")?;
    annotations.retain(|annotation| {
        annotation.get(field).is_some_and(|kind| kind.json.text().eq_ignore_ascii_case("firstPersonOnly"))
    });
    Ok(annotations)
}

fn hide(nodes: impl IntoIterator<Item = usize>, graph: &mut Graph) {
    for node in nodes {
        graph.visibility.entry(node).or_default().hides_only_shapes = true;
    }
}
