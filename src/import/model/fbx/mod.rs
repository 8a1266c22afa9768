//! FBX, binary and text, through ufbx.

mod blend_shapes;
mod faces;
mod left_out;
mod material;
mod resample;
mod skin;
mod takes;
mod visibility;

use glam::{DAffine3, DQuat, DVec3};

use self::blend_shapes::BlendChannels;
use self::material::Materials;
use super::Importer;
use super::graph::{Graph, Node, round_rotation, round_vector};
use crate::base::diagnostic::quoted;
use crate::base::math::Transform;
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

pub fn read_text(source: &Source, importer: &mut Importer) -> ImportResult<Graph> {
    read(source.text.as_bytes(), importer)
}

pub fn read(bytes: &[u8], importer: &mut Importer) -> ImportResult<Graph> {
    let options = ufbx::LoadOpts {
        temp_allocator: bounded_allocator(importer),
        result_allocator: bounded_allocator(importer),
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
    let scene = ufbx::load_memory(bytes, options).map_err(|error| unreadable(error, importer))?;
    if scene.metadata.ascii && !is_whole_text(bytes) {
        return Err(ImportError::bad_model("this FBX file ends before its last `}`", &importer.place));
    }
    left_out::note_all(&scene, importer);
    let mut graph = Graph {
        nodes: scene.nodes.iter().map(|node| read_node(node)).collect(),
        visibility: visibility::read(&scene),
        ..Graph::default()
    };
    let blend_channels = read_shapes(&scene, &mut graph, importer)?;
    takes::read_all(&scene, &blend_channels, &mut graph, importer)?;
    Ok(graph)
}

/// ufbx takes the end of a text file to close whatever is open, and the connections that make a model come late.
fn is_whole_text(bytes: &[u8]) -> bool {
    let lines =
        || bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.starts_with(b";"));
    let unquoted = lines().flat_map(|line| line.split(|&byte| byte == b'"').step_by(2)).flatten();
    let open_braces: i64 = unquoted.map(|&byte| i64::from(byte == b'{') - i64::from(byte == b'}')).sum();
    open_braces == 0 && lines().any(|line| line.starts_with(b"Connections:") && line.contains(&b'{'))
}

/// The root is no node's parent: the change of axes and units is in the nodes below it.
fn read_node(node: &ufbx::Node) -> Node {
    let local = &node.local_transform;
    Node {
        name: node.element.name.to_string(),
        parent: node.parent.as_deref().filter(|parent| !parent.is_root).map(|parent| index(&parent.element)),
        rest: Transform {
            translation: round_vector(vector(local.translation)),
            rotation: round_rotation(quaternion(local.rotation)),
            scale: round_vector(vector(local.scale)),
        },
        is_joint: node.bone.is_some(),
        tail: None,
    }
}

/// Adds a shape for each node that has faces.
fn read_shapes(
    scene: &ufbx::Scene,
    graph: &mut Graph,
    importer: &mut Importer,
) -> ImportResult<BlendChannels> {
    // Nodes may share one mesh, so a small file can hold many copies.
    let meshes = || scene.nodes.iter().filter_map(|node| node.mesh.as_deref());
    importer.admit_triangles(meshes().map(|mesh| mesh.num_triangles).sum())?;
    importer.spend(meshes().map(|mesh| 100 + 8 * (mesh.num_indices + mesh.num_vertices)).sum())?;
    let mut materials = Materials::new(scene);
    let mut blend_channels = BlendChannels::new();
    for node in scene.nodes.iter() {
        let Some(mesh) = node.mesh.as_deref() else { continue };
        let (mut shape, sources) = faces::read(node, mesh, &mut materials, importer);
        let geometry_to_node = affine(&node.geometry_to_node);
        let position = |&source: &usize| geometry_to_node.transform_point3(vector(mesh.vertices[source]));
        shape.vertices = sources.iter().map(position).collect();
        if let Some(deformer) = mesh.skin_deformers.first() {
            shape.skin = Some(skin::read(deformer, &sources, &mut graph.nodes));
        }
        shape.morphs = blend_shapes::read(node, mesh, &sources, &mut blend_channels, importer)?;
        if !shape.meshes.is_empty() {
            graph.shapes.push(shape);
        }
    }
    Ok(blend_channels)
}

fn is_from_blender(scene: &ufbx::Scene) -> bool {
    matches!(scene.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii)
}

/// ufbx may allocate four bytes for each number that the file may still decode to.
fn bounded_allocator(importer: &Importer) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: 4 * importer.numbers_left, ..Default::default() }
}

fn unreadable(error: ufbx::Error, importer: &Importer) -> ImportError {
    let mut message = format!("this FBX file cannot be read: {}", error.description.to_lowercase());
    if !error.info().is_empty() {
        message += &format!(" ({})", quoted(error.info()));
    }
    ImportError::bad_model(message, &importer.place)
}

/// Among the elements of its type.
fn index(element: &ufbx::Element) -> usize {
    element.typed_id as usize
}

fn vector(v: ufbx::Vec3) -> DVec3 {
    DVec3::new(v.x, v.y, v.z)
}

fn quaternion(q: ufbx::Quat) -> DQuat {
    DQuat::from_xyzw(q.x, q.y, q.z, q.w)
}

/// Rounded as [`round_vector`] rounds.
fn affine(m: &ufbx::Matrix) -> DAffine3 {
    let numbers = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
    DAffine3::from_cols_array(&numbers.map(|number| f64::from(number as f32)))
}
