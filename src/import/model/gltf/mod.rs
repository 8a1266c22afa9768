//! glTF 2.0 and its binary form, GLB.
//!
//! It is read through the scene format's own JSON tree, so that an error has a line and a pointer. The `gltf` crate
//! gives neither, refuses channels without a node, and panics on some bad indices.

mod accessors;
mod animation;
mod dialect;
mod glb;
mod material;
mod nodes;
mod primitive;

use std::sync::Arc;

use self::accessors::Accessors;
use self::dialect::{Gltf, Value};
pub use self::glb::is_glb;
use self::primitive::MeshInstance;
use super::Importer;
use super::graph::Graph;
use crate::base::diagnostic::{Code, Finding, Locate, listed, quoted};
use crate::import::{ImportError, ImportResult, has_ending};
use crate::json::JsonFile;

/// The extensions that a file may require.
const SUPPORTED_EXTENSIONS: [&str; 5] = [
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_materials_unlit",
    "KHR_materials_pbrSpecularGlossiness",
    "EXT_texture_webp",
];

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

fn read_graph(root: Value, binary_chunk: Option<&[u8]>, importer: &mut Importer) -> ImportResult<Graph> {
    check_support(root)?;
    let accessors = Accessors::new(root, binary_chunk)?;
    let written_nodes = root.list("nodes")?;
    let meshes = root.list("meshes")?;
    let mut graph = Graph { nodes: nodes::read_all(&written_nodes)?, ..Graph::default() };
    let materials = material::read_all(root, &accessors, importer)?;
    let mut skins = Vec::new();
    for skin in root.list("skins")? {
        skins.push(nodes::read_skin(skin, &accessors, &mut graph.nodes, importer)?);
    }

    let mut morph_counts = vec![0; written_nodes.len()];
    for node in nodes::in_default_scene(root, &written_nodes, &graph.nodes)? {
        let Some(instance) = MeshInstance::read(node, written_nodes[node], &meshes, &skins)? else {
            continue;
        };
        morph_counts[node] = instance.morphs.len();
        for &primitive in &instance.primitives {
            // A shape costs this much memory, however few its vertices.
            importer.spend(100 + 10 * instance.morphs.len())?;
            if let Some(shape) = primitive::read(primitive, &instance, &accessors, &materials, importer)? {
                graph.shapes.push(shape);
            }
        }
    }
    for animation in root.list("animations")? {
        graph.clips.push(animation::read(animation, &accessors, &morph_counts, importer)?);
    }
    Ok(graph)
}

fn check_support(root: Value) -> ImportResult<()> {
    let version = root.required("asset")?.required("version")?;
    if version.json.text().split('.').next() != Some("2") {
        return Err(wrong_version(&version.json.text(), &version));
    }
    let mut unsupported = root.list("extensionsRequired")?;
    unsupported.retain(|name| !SUPPORTED_EXTENSIONS.contains(&&*name.json.text()));
    let Some(first) = unsupported.first() else { return Ok(()) };
    let names: Vec<_> = unsupported.iter().map(|name| name.json.text()).collect();
    let names = listed(names.iter().map(|name| &**name));
    let message = format!("this file requires {names}, which rigreel does not support");
    let help = "export it again without that; in Blender, import it and export with compression off";
    Err(ImportError::new(Finding::error(Code::Unsupported, message).help(help), first))
}

fn wrong_version(version: &str, place: &dyn Locate) -> ImportError {
    let message = format!("this is glTF version {}, and only version 2 is read", quoted(version));
    ImportError::new(Finding::error(Code::Unsupported, message).help("export it again as glTF 2.0"), place)
}
