//! glTF 2.0 and its binary form, GLB.
//!
//! It is read through the scene format's own JSON tree, so that an error has a line and a pointer. The `gltf` crate
//! gives neither, refuses channels without a node, and panics on some bad indices.

mod accessors;
mod animation;
mod attributes;
mod cameras_and_lights;
mod channel_target;
mod dialect;
mod draco;
mod extensions;
mod glb;
mod instancing;
mod material;
mod meshopt;
mod morph_targets;
mod nodes;
mod primitive;
mod toon;
mod vertex_alpha;
mod views;
mod vrm;

use std::path::Path;
use std::sync::Arc;

use self::accessors::Accessors;
pub use self::cameras_and_lights::{CamerasAndLights, ImportedCamera, ImportedLight, LightShape};
use self::dialect::{Gltf, Value};
pub use self::glb::is_glb;
use self::instancing::Instances;
use self::primitive::MeshInstance;
use super::Importer;
use super::graph::Graph;
use crate::base::diagnostic::{Code, Finding, Report, quoted_path};
use crate::files::Store;
use crate::import::{ImportError, ImportResult, has_ending};
use crate::json::{JsonFile, Place};

pub fn is_gltf(file: &Arc<JsonFile>) -> bool {
    let version = Gltf::root(file).get("asset").and_then(|asset| asset.get("version"));
    version.is_some() || has_ending(file.path(), "gltf")
}

pub fn read(file: &Arc<JsonFile>, importer: &mut Importer) -> ImportResult<Graph> {
    read_graph(Gltf::root(file), None, importer)
}

pub fn read_glb(bytes: &[u8], importer: &mut Importer) -> ImportResult<Graph> {
    let chunks = glb::split(bytes, &importer.place)?;
    let file = JsonFile::parse(importer.place.path(), chunks.json.to_vec(), importer.report);
    read_graph(Gltf::root(&file.ok_or(ImportError::Reported)?), chunks.binary, importer)
}

/// The cameras and lights of a glTF or GLB file, which was named at `place`. `None` if the report says why.
pub fn read_cameras_and_lights(
    path: &Path,
    bytes: Vec<u8>,
    place: &Place,
    store: &mut Store,
    report: &mut Report,
) -> Option<CamerasAndLights> {
    if !is_glb(&bytes) && !has_ending(path, "glb") && !has_ending(path, "gltf") {
        let message = format!("must be a glTF or GLB file, but is {}", quoted_path(path));
        report.add_for_field(Finding::error(Code::WrongPart, message), place);
        return None;
    }
    let mut importer = Importer::new(path, bytes.len(), store, report);
    let read = |importer: &mut Importer| {
        let chunks = if is_glb(&bytes) || has_ending(path, "glb") {
            Some(glb::split(&bytes, &importer.place)?)
        } else {
            None
        };
        let json = chunks.as_ref().map_or(&bytes[..], |chunks| chunks.json);
        let file = JsonFile::parse(path, json.to_vec(), importer.report).ok_or(ImportError::Reported)?;
        extensions::check(Gltf::root(&file), importer)?;
        cameras_and_lights::read(Gltf::root(&file), chunks.and_then(|chunks| chunks.binary), importer)
    };
    read(&mut importer).map_err(|error| error.report(report)).ok()
}

fn read_graph(root: Value, binary_chunk: Option<&[u8]>, importer: &mut Importer) -> ImportResult<Graph> {
    extensions::check(root, importer)?;
    let accessors = Accessors::new(root, binary_chunk)?;
    let written_nodes = root.list("nodes")?;
    let mut graph = Graph {
        nodes: nodes::read_all(&written_nodes)?,
        visibility: nodes::read_visibility(&written_nodes)?,
        ..Graph::default()
    };
    let morph_counts = read_shapes(root, &written_nodes, &accessors, &mut graph, importer)?;
    // What `extras` mean is up to the tool that wrote them.
    let generator = root.get("asset").and_then(|asset| asset.get("generator"));
    let is_own_export = generator.is_some_and(|generator| generator.json.text().starts_with("rigreel "));
    for animation in root.list("animations")? {
        let (mut clip, visibility_keys) = animation::read(animation, &accessors, &morph_counts, importer)?;
        if is_own_export && let Some(extras) = animation.get("extras") {
            clip.plays_once = !extras.flag_or("loop", true)?;
        }
        graph.add_clip(clip, visibility_keys);
    }
    for (index, camera) in root.list("cameras").unwrap_or_default().into_iter().enumerate() {
        importer.leave_out(
            "the file's cameras are not used unless the scene's `camera` names it",
            &camera.name().unwrap_or_else(|| format!("camera{index}")),
        );
    }
    vrm::read(root, &mut graph, importer)?;
    Ok(graph)
}

/// Adds a shape for each primitive of the default scene. Gives the number of morph targets that each node has.
fn read_shapes(
    root: Value,
    written_nodes: &[Value],
    accessors: &Accessors,
    graph: &mut Graph,
    importer: &mut Importer,
) -> ImportResult<Vec<usize>> {
    let meshes = root.list("meshes")?;
    let materials = material::read_all(root, accessors, importer)?;
    let mut skins = Vec::new();
    for skin in root.list("skins")? {
        skins.push(nodes::read_skin(skin, accessors, &mut graph.nodes, importer)?);
    }

    let mut morph_counts = vec![0; written_nodes.len()];
    let mut repeated = Vec::new();
    for node in nodes::in_default_scene(root, written_nodes, &graph.nodes, importer)? {
        let Some(instance) = MeshInstance::read(node, written_nodes[node], &meshes, &skins, accessors)?
        else {
            continue;
        };
        morph_counts[node] = instance.morphs.len();
        let first_shape = graph.shapes.len();
        for &primitive in &instance.primitives {
            // A shape costs this much memory, however few its vertices.
            importer.spend(100 + 10 * instance.morphs.len())?;
            if let Some(shape) = primitive::read(primitive, &instance, accessors, &materials, importer)? {
                graph.shapes.push(shape);
            }
        }
        let Some(placements) = instancing::read_placements(written_nodes[node], accessors, importer)? else {
            continue;
        };
        if instance.joints.is_some() {
            importer
                .leave_out("these meshes are skinned, so only one instance of each is drawn", &instance.name);
        } else {
            repeated.push(Instances { shapes: first_shape..graph.shapes.len(), placements });
        }
    }
    instancing::repeat_all(&repeated, &mut graph.shapes, importer)?;
    Ok(morph_counts)
}
