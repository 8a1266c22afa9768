//! FBX, binary and text, through ufbx.

mod faces;
mod takes;

use std::collections::HashMap;

use faces::Looks;
use glam::{DAffine3, DQuat, DVec3};
use takes::read_clip;

use crate::base::diagnostic::quoted;
use crate::base::math::Transform;
use crate::document::Morph;
use crate::import::model::Importer;
use crate::import::model::graph::{Graph, Node, unit};
use crate::import::model::merge::Skin;
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

fn vector(v: ufbx::Vec3) -> DVec3 {
    DVec3::new(v.x, v.y, v.z)
}

fn quaternion(q: ufbx::Quat) -> DQuat {
    DQuat::from_xyzw(q.x, q.y, q.z, q.w)
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    let numbers = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    DAffine3::from_cols_array(&numbers.map(|number| f64::from(number as f32)))
}

fn index(element: &ufbx::Element) -> usize {
    element.typed_id as usize
}

/// The most that ufbx may allocate: four bytes for each number that the file may still decode to.
fn bounded(importer: &Importer) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: 4 * importer.numbers_left, ..Default::default() }
}

fn failure(error: ufbx::Error, importer: &Importer) -> ImportError {
    let details = Some(error.info())
        .filter(|info| !info.is_empty())
        .map_or(String::new(), |info| format!(" ({})", quoted(info)));
    ImportError::bad_model(
        format!("this FBX file cannot be read: {}{details}", error.description.to_lowercase()),
        &importer.place,
    )
}

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"Kaydara FBX")
}

pub fn is_text(opening: &str) -> bool {
    opening.starts_with("; FBX")
}

pub fn read_text(source: &Source, importer: &mut Importer) -> ImportResult<Graph> {
    read(source.text.as_bytes(), importer)
}

pub fn read(bytes: &[u8], importer: &mut Importer) -> ImportResult<Graph> {
    let options = ufbx::LoadOpts {
        temp_allocator: bounded(importer),
        result_allocator: bounded(importer),
        file_format: ufbx::FileFormat::Fbx,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        scale_helper_name: "scale".into(),
        clean_skin_weights: true,
        node_depth_limit: 1024,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| failure(error, importer))?;
    if scene.metadata.ascii && !is_whole_text(bytes) {
        return Err(ImportError::bad_model("this FBX file ends before its last `}`", &importer.place));
    }
    let mut graph =
        Graph { nodes: scene.nodes.iter().map(|node| read_node(node)).collect(), ..Graph::default() };
    let mut looks = Looks::new(&scene);
    // For each blend channel's element, the nodes that show it and its place among their morph targets.
    let mut channels: HashMap<u32, Vec<(usize, usize)>> = HashMap::new();
    for node in scene.nodes.iter() {
        let Some(mesh) = node.mesh.as_deref() else { continue };
        importer.spend(100 + 8 * (mesh.num_indices + mesh.num_vertices))?;
        let (mut shape, sources) = looks.read_faces(node, mesh, importer);
        let to_node = affine(&node.geometry_to_node);
        shape.vertices =
            sources.iter().map(|&source| to_node.transform_point3(vector(mesh.vertices[source]))).collect();
        shape.skin = mesh.skin_deformers.first().map(|skin| read_skin(skin, &sources, &mut graph.nodes));
        for channel in mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()) {
            importer.spend(3 * sources.len())?;
            channels
                .entry(channel.element.element_id)
                .or_default()
                .push((index(&node.element), shape.morphs.len()));
            shape.morphs.push(read_morph(channel, &sources, to_node));
        }
        graph.shapes.extend(Some(shape).filter(|shape| !shape.meshes.is_empty()));
    }
    for stack in scene.anim_stacks.iter() {
        graph.clips.extend(read_clip(&scene, stack, &channels, importer)?);
    }
    Ok(graph)
}

/// ufbx takes the end of a text file to close whatever is open, and the connections that make a model come late.
fn is_whole_text(bytes: &[u8]) -> bool {
    let lines =
        || bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.starts_with(b";"));
    let unquoted = lines().flat_map(|line| line.split(|&byte| byte == b'"').step_by(2)).flatten();
    let open: i64 = unquoted.map(|&byte| i64::from(byte == b'{') - i64::from(byte == b'}')).sum();
    open == 0 && lines().any(|line| line.starts_with(b"Connections:") && line.contains(&b'{'))
}

/// The root is left out: the change of axes and units is in the nodes below it.
fn read_node(node: &ufbx::Node) -> Node {
    let (local, narrowed) = (&node.local_transform, |v| vector(v).as_vec3().as_dvec3());
    Node {
        name: node.element.name.to_string(),
        parent: node.parent.as_deref().filter(|parent| !parent.is_root).map(|parent| index(&parent.element)),
        rest: Transform {
            translation: narrowed(local.translation),
            rotation: unit(quaternion(local.rotation).as_quat().as_dquat()),
            scale: narrowed(local.scale),
        },
        is_joint: node.bone.is_some(),
        tail: None,
    }
}

fn read_skin(deformer: &ufbx::SkinDeformer, sources: &[usize], nodes: &mut [Node]) -> Skin {
    let mut skin = Skin::default();
    let joint = |cluster: &ufbx::Ref<ufbx::SkinCluster>| {
        let node = index(&cluster.bone_node.as_deref().filter(|node| !node.is_root)?.element);
        nodes[node].is_joint = true;
        skin.joints.push((node, affine(&cluster.mesh_node_to_bone)));
        Some(skin.joints.len() - 1)
    };
    let joints: Vec<_> = deformer.clusters.iter().take(u16::MAX.into()).map(joint).collect();
    for &source in sources {
        let run = |vertex: &ufbx::SkinVertex| {
            deformer.weights.get(vertex.weight_begin as usize..)?.get(..vertex.num_weights as usize)
        };
        let weights = deformer.vertices.get(source).and_then(run).unwrap_or_default();
        let pairs = weights
            .iter()
            .filter_map(|pull| Some(((*joints.get(pull.cluster_index as usize)?)?, pull.weight)));
        skin.pairs.extend(pairs.filter(|&(_, weight)| weight > 0.0 && weight.is_finite()));
        skin.ends.push(skin.pairs.len());
    }
    skin
}

/// Of a channel with in-between shapes, the last is used.
fn read_morph(channel: &ufbx::BlendChannel, sources: &[usize], to_node: DAffine3) -> Morph {
    let shapes = channel.target_shape.iter();
    let moved: HashMap<_, _> =
        shapes.flat_map(|shape| shape.offset_vertices.iter().zip(shape.position_offsets.iter())).collect();
    let offset = |(vertex, &source): (u32, &usize)| {
        Some((vertex, to_node.transform_vector3(vector(**moved.get(&(source as u32))?))))
    };
    let offsets =
        (0..).zip(sources).filter_map(offset).filter(|&(_, offset)| offset != DVec3::ZERO).collect();
    Morph { name: channel.element.name.to_string(), weight: channel.weight, offsets }
}
