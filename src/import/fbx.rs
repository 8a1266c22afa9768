//! FBX, binary and text, through ufbx.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3};

use super::graph::{Graph, Node, NodeClip, frame_time, unit};
use super::shapes::{Shape, Skin};
use super::{Fault, Importer, Outcome, texture_file};
use crate::diagnostic::{Finding, quoted};
use crate::draw::Wrap;
use crate::format::document::{Colour, Curves, Image, Mesh, Morph, Texture};
use crate::math::{Transform, srgb_from_linear};

/// Takes that begin later than this are moved to begin at 0. Those that begin on frame 1 keep their times.
const LATE_START: f64 = 0.1;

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
    ufbx::AllocatorOpts { memory_limit: 4 * importer.allowance, ..Default::default() }
}

fn failure(error: ufbx::Error, importer: &Importer) -> Fault {
    let details = Some(error.info())
        .filter(|info| !info.is_empty())
        .map_or(String::new(), |info| format!(" ({})", quoted(info)));
    Fault::damaged(
        format!("this FBX file cannot be read: {}{details}", error.description.to_lowercase()),
        &importer.place,
    )
}

pub(super) fn read(bytes: &[u8], importer: &mut Importer) -> Outcome<Graph> {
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
        return Err(Fault::damaged("this FBX file ends before its last `}`", &importer.place));
    }
    let mut graph =
        Graph { nodes: scene.nodes.iter().map(|node| read_node(node)).collect(), ..Graph::default() };
    let mut looks = Looks { from_blender: is_from_blender(&scene), textures: HashMap::new() };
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

fn is_from_blender(scene: &ufbx::Scene) -> bool {
    matches!(scene.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii)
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

struct Looks {
    /// Blender writes linear colours.
    from_blender: bool,
    textures: HashMap<usize, Option<Texture>>,
}

impl Looks {
    /// A shape without vertices, and the file's number for each vertex that it needs. One whose corners differ in colour
    /// is repeated at the end.
    fn read_faces(
        &mut self,
        node: &ufbx::Node,
        mesh: &ufbx::Mesh,
        importer: &mut Importer,
    ) -> (Shape, Vec<usize>) {
        let mut shape = Shape { node: Some(index(&node.element)), ..Shape::default() };
        let mut sources: Vec<_> = (0..mesh.num_vertices).collect();
        let (mut coloured, mut is_coloured) = (HashMap::new(), vec![false; sources.len()]);
        if mesh.vertex_color.exists {
            shape.colours = vec![Colour::ONE; sources.len()];
        }
        let mut slots = HashMap::new();
        for (number, face) in mesh.faces.iter().enumerate() {
            if face.num_indices < 3 {
                importer.say_not_drawn(&node.element.name);
                continue;
            }
            let material = mesh.face_material.get(number).map_or(0, |&material| material as usize);
            let (slot, uv_source) = *slots.entry(material).or_insert_with(|| {
                let (look, texture) = self.read_material(
                    node.materials.get(material).map(|material| &**material),
                    mesh,
                    importer,
                );
                shape.meshes.push(Mesh { name: Some(node.element.name.to_string()), ..look });
                let set =
                    texture.and_then(|texture| mesh.uv_sets.iter().find(|set| *set.name == *texture.uv_set));
                let uvs = Some(set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv)).filter(|uvs| uvs.exists);
                (
                    shape.meshes.len() - 1,
                    uvs.zip(Some(
                        texture.map_or(DAffine3::IDENTITY, |texture| affine(&texture.uv_to_texture)),
                    )),
                )
            });
            let out = &mut shape.meshes[slot];
            for corner in (face.index_begin as usize..).take(face.num_indices as usize) {
                let mut vertex = mesh.vertex_indices[corner] as usize;
                if let Some(colour) = at_corner(&mesh.vertex_color.values, &mesh.vertex_color.indices, corner)
                {
                    let colour =
                        DVec3::new(colour.x, colour.y, colour.z).clamp(DVec3::ZERO, DVec3::ONE).as_vec3();
                    vertex =
                        *coloured.entry((vertex, colour.to_array().map(f32::to_bits))).or_insert_with(|| {
                            if std::mem::replace(&mut is_coloured[vertex], true) {
                                sources.push(vertex);
                                shape.colours.push(colour);
                                return sources.len() - 1;
                            }
                            shape.colours[vertex] = colour;
                            vertex
                        });
                }
                out.corners.push(vertex as u32);
                if let Some((uvs, transform)) = uv_source {
                    let uv = at_corner(&uvs.values, &uvs.indices, corner)
                        .map_or(DVec3::ZERO, |uv| DVec3::new(uv.x, uv.y, 0.0));
                    out.corner_uvs.push(transform.transform_point3(uv).truncate().as_vec2());
                }
            }
            out.close_face(None);
        }
        (shape, sources)
    }

    /// A mesh without faces, and the texture that it uses.
    fn read_material<'a>(
        &mut self,
        material: Option<&'a ufbx::Material>,
        mesh: &ufbx::Mesh,
        importer: &mut Importer,
    ) -> (Mesh, Option<&'a ufbx::Texture>) {
        let mut look = Mesh::default();
        let Some(material) = material else { return (look, None) };
        let maps = [&material.pbr.base_color, &material.fbx.diffuse_color];
        look.colour = maps.iter().find(|map| map.has_value).map(|map| {
            let colour = DVec3::new(map.value_vec4.x, map.value_vec4.y, map.value_vec4.z);
            let colour = if colour.is_finite() { colour.clamp(DVec3::ZERO, DVec3::ONE) } else { DVec3::ONE };
            if self.from_blender { colour.map(srgb_from_linear) } else { colour }.as_vec3()
        });
        let texture = maps.iter().find_map(|map| map.texture.as_deref());
        let Some(texture) =
            texture.map(|texture| texture.file_textures.first().map_or(texture, |file| &**file))
        else {
            return (look, None);
        };
        if !mesh.vertex_uv.exists {
            let message = format!(
                "the material {} has a texture, but its mesh has no UVs",
                quoted(&material.element.name)
            );
            importer.say(Finding::warning("no-uvs", message));
            return (look, None);
        }
        look.texture = self
            .textures
            .entry(index(&texture.element))
            .or_insert_with(|| {
                let name =
                    [&texture.relative_filename, &texture.filename].into_iter().find(|name| !name.is_empty());
                if texture.content.is_empty() {
                    return name.map(|name| texture_file(name, &importer.place));
                }
                let name = name
                    .unwrap_or(&texture.element.name)
                    .rsplit(['/', '\\'])
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                Some(Texture::Imported(
                    importer.place.of(Image::Embedded { name, bytes: texture.content.to_vec() }).into(),
                ))
            })
            .clone();
        look.wrap = [texture.wrap_u, texture.wrap_v]
            .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        (look, Some(texture))
    }
}

fn at_corner<'a, T>(values: &'a [T], indices: &[u32], corner: usize) -> Option<&'a T> {
    values.get(*indices.get(corner)? as usize)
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

/// `None` for the empty take that many exporters leave.
fn read_clip(
    scene: &ufbx::Scene,
    stack: &ufbx::AnimStack,
    channels: &HashMap<u32, Vec<(usize, usize)>>,
    importer: &mut Importer,
) -> Outcome<Option<NodeClip>> {
    let options = ufbx::BakeOpts {
        temp_allocator: bounded(importer),
        result_allocator: bounded(importer),
        trim_start_time: stack.time_begin.abs() > LATE_START,
        resample_rate: 60.0,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| failure(error, importer))?;
    let mut clip = NodeClip { name: stack.element.name.to_string(), ..NodeClip::default() };
    let vectors =
        |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (frame_time(key.time), vector(key.value))).collect();
    for node in baked.nodes.iter().filter(|node| !scene.nodes[node.typed_id as usize].is_root) {
        importer
            .spend(5 * (node.translation_keys.len() + node.rotation_keys.len() + node.scale_keys.len()))?;
        let quat =
            node.rotation_keys.iter().map(|key| (frame_time(key.time), quaternion(key.value))).collect();
        let curves = Curves {
            quat,
            pos: vectors(&node.translation_keys),
            scale: vectors(&node.scale_keys),
            ..Curves::default()
        };
        clip.tracks.push((node.typed_id as usize, curves));
    }
    for element in baked.elements.iter() {
        let Some(percent) = element.props.iter().find(|prop| prop.name == "DeformPercent") else { continue };
        for &(node, target) in channels.get(&element.element_id).into_iter().flatten() {
            importer.spend(2 * percent.keys.len())?;
            clip.morphs.push((
                node,
                target,
                percent.keys.iter().map(|key| (frame_time(key.time), key.value.x / 100.0)).collect(),
            ));
        }
    }
    let weights = clip.morphs.iter().flat_map(|(.., keys)| keys).map(|key| key.0);
    clip.duration =
        clip.tracks.iter().flat_map(|(_, curves)| curves.times()).chain(weights).fold(0.0, f64::max);
    Ok(Some(clip).filter(|clip| !(clip.tracks.is_empty() && clip.morphs.is_empty())))
}
