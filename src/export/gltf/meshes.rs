//! Writes meshes. Each is written once for each material that it is used with, however many objects use it.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};
use serde_json::{Value, json};

use super::glb::{GlbBuilder, ViewUsage};
use super::materials::{MaterialTable, SubmeshMaterial};
use crate::base::ids::{MeshId, TextureId};
use crate::base::math::linear_from_srgb;
use crate::draw::{Mesh, Morph};
use crate::scene::{Body, Object, Scene, Submesh};

#[derive(Default)]
pub struct MeshTable {
    written: HashMap<MeshKey, usize>,
    /// Whether flat meshes get normals too.
    has_face_normals: bool,
}

/// What two submeshes must have in common to share a glTF mesh.
#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    mesh: MeshId,
    texture: Option<TextureId>,
    unlit: Option<bool>,
    opacity_bits: Option<u32>,
    smooth: Option<bool>,
    is_opaque: bool,
}

impl MeshTable {
    /// Game engines smooth a mesh that has no normals, or light it wrongly.
    pub fn with_normals() -> Self {
        Self { has_face_normals: true, ..Self::default() }
    }

    /// The glTF mesh for a submesh that has triangles. It is written when it is first asked for.
    pub fn index_of(
        &mut self,
        glb: &mut GlbBuilder,
        materials: &mut MaterialTable,
        scene: &Scene,
        object: &Object,
        submesh: &Submesh,
    ) -> usize {
        let material = SubmeshMaterial::of(object, submesh);
        let key = MeshKey {
            mesh: submesh.mesh,
            texture: material.texture,
            unlit: material.overrides.unlit,
            opacity_bits: material.overrides.opacity.map(f32::to_bits),
            smooth: material.overrides.smooth,
            is_opaque: material.overrides.is_opaque(),
        };
        *self.written.entry(key).or_insert_with(|| {
            add_mesh(glb, materials, scene, object, submesh, material, self.has_face_normals)
        })
    }
}

fn add_mesh(
    glb: &mut GlbBuilder,
    materials: &mut MaterialTable,
    scene: &Scene,
    object: &Object,
    submesh: &Submesh,
    material: SubmeshMaterial,
    has_face_normals: bool,
) -> usize {
    let mesh = &scene.assets.meshes[submesh.mesh];
    let mut geometry = PrimitiveGeometry::new(mesh, submesh, &object.body);
    let is_smooth = material.overrides.smooth == Some(true);
    let face_normals = (has_face_normals && !is_smooth).then(|| geometry.split_at_creases());

    let mut attributes = json!({"POSITION": geometry.add_positions(glb)});
    // A corner with no UV has (0, 0), which is (0, 1) in glTF.
    if material.texture.is_some() || geometry.uvs.iter().any(|&uv| uv != [0.0, 1.0]) {
        attributes["TEXCOORD_0"] = glb.add_floats(&geometry.uvs, ViewUsage::Vertices).into();
    }
    // Without normals, a viewer shades each triangle flat, as rigreel does.
    if is_smooth {
        attributes["NORMAL"] = geometry.add_normals(glb).into();
    } else if let Some(normals) = face_normals {
        attributes["NORMAL"] = glb.add_floats(&normals, ViewUsage::Vertices).into();
    }
    let colours = &geometry.colours;
    let has_one_colour = colours.iter().all(|&colour| colour == colours[0]);
    if !has_one_colour {
        attributes["COLOR_0"] = glb.add_floats(colours, ViewUsage::Vertices).into();
    }
    if submesh.rigid_joint.is_none() && !object.bones().is_empty() {
        let (joints, weights) = geometry.joints_and_weights();
        attributes["JOINTS_0"] = glb.add_joints(&joints).into();
        attributes["WEIGHTS_0"] = glb.add_floats(&weights, ViewUsage::Vertices).into();
    }

    let base_colour = if has_one_colour { colours[0] } else { [1.0; 3] };
    let material = materials.index_of(glb, scene, mesh, material, base_colour);
    let indices = glb.add_indices(&geometry.indices);
    let mut entry = json!({
        "name": submesh.name.as_ref().unwrap_or(&object.name),
        "primitives": [{"attributes": attributes, "indices": indices, "material": material}],
    });
    if !mesh.morphs.is_empty() {
        let mut targets = Vec::new();
        for morph in &mesh.morphs {
            targets.push(json!({"POSITION": geometry.add_morph_offsets(glb, morph)}));
        }
        let (names, rest_weights): (Vec<_>, Vec<_>) =
            mesh.morphs.iter().map(|morph| object.body.morphs[morph.target].clone()).unzip();
        entry["primitives"][0]["targets"] = Value::from(targets);
        entry["weights"] = Value::from(rest_weights);
        entry["extras"] = json!({"targetNames": names});
    }
    glb.add("meshes", entry)
}

/// A mesh as glTF has it, where a vertex has one UV and one colour, and so may be one of several copies of the mesh's.
/// Each `add` method returns an accessor with an element for each glTF vertex.
struct PrimitiveGeometry<'a> {
    mesh: &'a Mesh,
    /// The mesh's vertex that each glTF vertex is a copy of.
    mesh_vertices: Vec<usize>,
    /// From the texture's top left.
    uvs: Vec<[f32; 2]>,
    /// Linear, in 0..=1.
    colours: Vec<[f32; 3]>,
    /// Three for each triangle, counter-clockwise from the front in the node's space.
    indices: Vec<u32>,
    /// A submesh that one bone moves is that bone's child, and so is in its bone space. Any other is in model space.
    model_to_node: DAffine3,
}

impl<'a> PrimitiveGeometry<'a> {
    fn new(mesh: &'a Mesh, submesh: &Submesh, body: &Body) -> Self {
        let model_to_node = match submesh.rigid_joint {
            Some(joint) => body.joints[submesh.joints.start + joint].inverse_bind,
            None => DAffine3::IDENTITY,
        };
        let (copies, mut indices) = mesh.split_vertices();
        if model_to_node.matrix3.determinant() < 0.0 {
            for triangle in indices.chunks_exact_mut(3) {
                triangle.swap(1, 2);
            }
        }
        let linear = |channel: f32| linear_from_srgb(channel.into()).min(1.0) as f32;
        Self {
            mesh,
            mesh_vertices: copies.iter().map(|copy| copy.vertex).collect(),
            uvs: copies.iter().map(|copy| [copy.uv.x, 1.0 - copy.uv.y]).collect(),
            colours: copies.iter().map(|copy| copy.colour.map(linear).to_array()).collect(),
            indices,
            model_to_node,
        }
    }

    /// Copies each vertex for each way that its triangles face, and gives the normals.
    fn split_at_creases(&mut self) -> Vec<[f32; 3]> {
        let positions = self.mesh.rest_positions();
        let (mut sources, mut normals) = (Vec::new(), Vec::new());
        let mut copies = HashMap::new();
        for triangle in self.indices.as_chunks_mut::<3>().0 {
            let place = |corner: u32| positions.at(self.mesh_vertices[corner as usize]).as_dvec3();
            let [a, b, c] = triangle.map(|corner| self.model_to_node.transform_point3(place(corner)));
            let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
            for corner in triangle {
                *corner = *copies.entry((*corner, (normal * 1e3).round().as_ivec3())).or_insert_with(|| {
                    sources.push(*corner as usize);
                    normals.push(normal.as_vec3().to_array());
                    normals.len() as u32 - 1
                });
            }
        }
        self.mesh_vertices = sources.iter().map(|&source| self.mesh_vertices[source]).collect();
        self.uvs = sources.iter().map(|&source| self.uvs[source]).collect();
        self.colours = sources.iter().map(|&source| self.colours[source]).collect();
        normals
    }

    fn add_positions(&self, glb: &mut GlbBuilder) -> usize {
        let positions = self.mesh.rest_positions();
        self.add_vectors(glb, |vertex| self.model_to_node.transform_point3(positions.at(vertex).as_dvec3()))
    }

    fn add_normals(&self, glb: &mut GlbBuilder) -> usize {
        let normal_matrix = self.model_to_node.matrix3.inverse().transpose();
        self.add_vectors(glb, |vertex| {
            (normal_matrix * self.mesh.normals[vertex].as_dvec3()).normalize_or(DVec3::Y)
        })
    }

    fn add_morph_offsets(&self, glb: &mut GlbBuilder, morph: &Morph) -> usize {
        let mut offsets = vec![DVec3::ZERO; self.mesh.vertex_count()];
        for &(vertex, offset) in &morph.offsets {
            offsets[vertex as usize] = self.model_to_node.transform_vector3(offset.as_dvec3());
        }
        self.add_vectors(glb, |vertex| offsets[vertex])
    }

    /// `vector_of` takes the index of one of the mesh's vertices.
    fn add_vectors(&self, glb: &mut GlbBuilder, vector_of: impl Fn(usize) -> DVec3) -> usize {
        let vectors: Vec<_> =
            self.mesh_vertices.iter().map(|&vertex| vector_of(vertex).as_vec3().to_array()).collect();
        glb.add_floats(&vectors, ViewUsage::Vertices)
    }

    /// A vertex that has fewer than four joints is padded with joint 0, at no weight.
    fn joints_and_weights(&self) -> (Vec<[u16; 4]>, Vec<[f32; 4]>) {
        let mut by_vertex = Vec::new();
        for (_, influences) in self.mesh.skinned_vertices(self.mesh.rest_positions()) {
            let mut joints = [0; 4];
            let mut weights = [0.0; 4];
            for (slot, (joint, weight)) in influences.enumerate() {
                joints[slot] = joint as u16;
                weights[slot] = weight;
            }
            by_vertex.push((joints, weights));
        }
        self.mesh_vertices.iter().map(|&vertex| by_vertex[vertex]).unzip()
    }
}
