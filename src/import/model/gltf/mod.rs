//! glTF 2.0 and its binary form.
//!
//! It is read through the scene format's own JSON tree, so that a fault has a line and a pointer. The `gltf` crate
//! gives neither, refuses channels without a node, and panics on some bad indices.

mod animation;
mod data;
mod dialect;
mod material;
mod primitive;

use std::sync::Arc;

use data::Data;
use dialect::{Gltf, Value};
use glam::{DAffine3, DMat4, DQuat};
use primitive::Instance;

use crate::base::diagnostic::{Code, Finding, listed};
use crate::base::math::Transform;
use crate::import::model::Importer;
use crate::import::model::graph::{Graph, Node, unit};
use crate::import::{ImportError, ImportResult, has_ending};
use crate::json::{JsonFile, Type};

/// The extensions that a file may require.
const SUPPORTED: [&str; 5] = [
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_materials_unlit",
    "KHR_materials_pbrSpecularGlossiness",
    "EXT_texture_webp",
];

pub fn is_gltf(file: &Arc<JsonFile>) -> bool {
    Gltf::root(file).get("asset").is_some_and(|asset| asset.get("version").is_some())
        || has_ending(file.path(), "gltf")
}

pub fn is_glb(bytes: &[u8]) -> bool {
    bytes.starts_with(b"glTF")
}

pub fn read_glb(bytes: &[u8], importer: &mut Importer) -> ImportResult<Graph> {
    let damaged = |message: String| ImportError::bad_model(message, &importer.place);
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (true, Some(version), Some(length)) = (bytes.starts_with(b"glTF"), word(4), word(8)) else {
        return Err(damaged("this does not start as a GLB file does".into()));
    };
    if version != 2 {
        return Err(wrong_version(&version.to_string(), &importer.place));
    }
    if length > bytes.len() {
        return Err(damaged(format!("this GLB file should have {length} bytes, but has {}", bytes.len())));
    }
    let (mut at, mut json, mut binary) = (12, None, None);
    while at + 8 <= length {
        let chunk = word(at).and_then(|size| bytes[..length].get(at + 8..)?.get(..size));
        let chunk =
            chunk.ok_or_else(|| damaged(format!("the chunk at byte {at} runs past the end of the file")))?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + chunk.len();
    }
    let json = json.ok_or_else(|| damaged("this GLB file has no JSON chunk".into()))?;
    let file = JsonFile::parse(importer.place.path(), json.to_vec(), importer.report)
        .ok_or(ImportError::Reported)?;
    read_with_binary(&file, binary, importer)
}

fn wrong_version(version: &str, place: &dyn crate::base::diagnostic::Locate) -> ImportError {
    let message = format!(
        "this is glTF version {}, and only version 2 is read",
        crate::base::diagnostic::quoted(version)
    );
    ImportError::new(Finding::error(Code::Unsupported, message).help("export it again as glTF 2.0"), place)
}

pub fn read(file: &Arc<JsonFile>, importer: &mut Importer) -> ImportResult<Graph> {
    read_with_binary(file, None, importer)
}

fn read_with_binary(
    file: &Arc<JsonFile>,
    binary_chunk: Option<&[u8]>,
    importer: &mut Importer,
) -> ImportResult<Graph> {
    let root = Gltf::root(file);
    check_support(root)?;
    let data = Data::new(root, binary_chunk)?;
    let (entries, meshes) = (root.list("nodes")?, root.list("meshes")?);
    let mut graph = Graph { nodes: read_nodes(&entries)?, ..Graph::default() };
    let materials = material::read_all(root, &data, importer)?;
    let skins =
        root.list("skins")?.into_iter().map(|skin| read_skin(skin, &data, &mut graph.nodes, importer));
    let skins = skins.collect::<ImportResult<Vec<_>>>()?;

    let mut morph_counts = vec![0; entries.len()];
    for node in shown_nodes(root, &entries, &graph.nodes)? {
        let Some(reference) = entries[node].get("mesh") else { continue };
        let mesh = *reference.entry_in(&meshes)?;
        let primitives = mesh.list("primitives")?;
        let instance = Instance {
            node,
            name: [entries[node].name().unwrap_or_default(), mesh.name().unwrap_or_default()]
                .into_iter()
                .find(|name| !name.is_empty())
                .unwrap_or(format!("mesh{}", reference.count()?)),
            joints: entries[node]
                .get("skin")
                .map(|skin| Ok(&skins[skin.index_in(&skins)?][..]))
                .transpose()?,
            morphs: read_morphs(entries[node], mesh, &primitives)?,
        };
        morph_counts[node] = instance.morphs.len();
        for primitive in primitives {
            // A shape costs this much memory, however few its vertices.
            importer.spend(100 + 10 * instance.morphs.len())?;
            graph.shapes.extend(primitive::read(primitive, &instance, &data, &materials, importer)?);
        }
    }
    for animation in root.list("animations")? {
        graph.clips.push(animation::read(animation, &data, &morph_counts, importer)?);
    }
    Ok(graph)
}

fn check_support(root: Value) -> ImportResult<()> {
    let version = root.required("asset")?.required("version")?;
    if version.json.text().split('.').next() != Some("2") {
        return Err(wrong_version(&version.json.text(), &version.json));
    }
    let mut required = root.list("extensionsRequired")?;
    required.retain(|name| !SUPPORTED.contains(&&*name.json.text()));
    let Some(first) = required.first() else { return Ok(()) };
    let names: Vec<_> = required.iter().map(|name| name.json.text()).collect();
    let message = format!(
        "this file requires {}, which rigreel does not support",
        listed(names.iter().map(|name| &**name))
    );
    let help = "export it again without that; in Blender, import it and export with compression off";
    Err(ImportError::new(Finding::error(Code::Unsupported, message).help(help), &first.json))
}

fn read_nodes(entries: &[Value]) -> ImportResult<Vec<Node>> {
    let node = |entry: &Value| {
        if entry.json.kind() != Type::Object {
            return entry.refuse("an object");
        }
        let rest = if entry.get("matrix").is_some() {
            Transform::from_matrix(affine(&entry.numbers_or("matrix", [0.0; 16])?))
        } else {
            Transform {
                translation: entry.numbers_or("translation", [0.0; 3])?.into(),
                rotation: unit(DQuat::from_array(entry.numbers_or("rotation", [0.0, 0.0, 0.0, 1.0])?)),
                scale: entry.numbers_or("scale", [1.0; 3])?.into(),
            }
        };
        Ok(Node { name: entry.name().unwrap_or_default(), parent: None, rest, is_joint: false, tail: None })
    };
    let mut nodes = entries.iter().map(node).collect::<ImportResult<Vec<_>>>()?;
    for (parent, entry) in entries.iter().enumerate() {
        for child in entry.list("children")? {
            if nodes[child.index_in(entries)?].parent.replace(parent).is_some() {
                return Err(child.error("names a node that has a parent already"));
            }
        }
    }
    Ok(nodes)
}

/// From 16 numbers, column by column.
fn affine(numbers: &[f64]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_slice(numbers))
}

/// The nodes of the default scene, depth first.
fn shown_nodes(root: Value, entries: &[Value], nodes: &[Node]) -> ImportResult<Vec<usize>> {
    let indices = |list: Vec<Value>| {
        list.into_iter().rev().map(|node| node.index_in(nodes)).collect::<ImportResult<Vec<_>>>()
    };
    let scenes = root.list("scenes")?;
    let scene = root.get("scene").map(|scene| scene.entry_in(&scenes)).transpose()?.or(scenes.first());
    let mut ahead = match scene {
        Some(scene) => indices(scene.list("nodes")?)?,
        None => (0..nodes.len()).rev().filter(|&node| nodes[node].parent.is_none()).collect(),
    };
    let (mut shown, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    while let Some(node) = ahead.pop() {
        if !std::mem::replace(&mut seen[node], true) {
            shown.push(node);
            ahead.extend(indices(entries[node].list("children")?)?);
        }
    }
    Ok(shown)
}

fn read_skin(
    json: Value,
    data: &Data,
    nodes: &mut [Node],
    importer: &mut Importer,
) -> ImportResult<Vec<(usize, DAffine3)>> {
    let joints = json.list("joints")?;
    let binds = json
        .get("inverseBindMatrices")
        .map(|binds| data.read(binds, &["MAT4"], None, importer))
        .transpose()?;
    if joints.len() > usize::from(u16::MAX)
        || binds.as_ref().is_some_and(|binds| binds.count() < joints.len())
    {
        return Err(
            json.error(format_args!("has {} joints, and too few inverse bind matrices", joints.len()))
        );
    }
    let joint = |(index, joint): (usize, Value)| {
        let node = joint.index_in(nodes)?;
        nodes[node].is_joint = true;
        Ok((node, binds.as_ref().map_or(DAffine3::IDENTITY, |binds| affine(binds.at(index)))))
    };
    joints.into_iter().enumerate().map(joint).collect()
}

/// Each target's name and resting weight.
fn read_morphs(node: Value, mesh: Value, primitives: &[Value]) -> ImportResult<Vec<(String, f64)>> {
    let count =
        primitives.iter().try_fold(0, |most, primitive| Ok(primitive.list("targets")?.len().max(most)))?;
    let names = mesh.get("extras").and_then(|extras| extras.list("targetNames").ok()).unwrap_or_default();
    let weights = if node.get("weights").is_some() { node } else { mesh }.list("weights")?;
    let morph = |target: usize| {
        let name = names.get(target).map_or_else(|| format!("morph{target}"), |name| name.json.text().into());
        Ok((name, weights.get(target).map_or(Ok(0.0), |weight| weight.number())?))
    };
    (0..count).map(morph).collect()
}
