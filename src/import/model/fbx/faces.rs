//! An FBX mesh's faces, sorted by material.

use std::collections::HashMap;

use glam::{DAffine3, DVec3, Vec2};

use super::material::Materials;
use super::{affine, index};
use crate::document::{Colour, Mesh};
use crate::import::model::Importer;
use crate::import::model::graph::Shape;

/// A shape without its vertices, and the file's index for each vertex that it needs.
pub fn read(
    node: &ufbx::Node,
    fbx_mesh: &ufbx::Mesh,
    materials: &mut Materials,
    importer: &mut Importer,
) -> (Shape, Vec<usize>) {
    let mut vertices = Vertices::new(fbx_mesh);
    let mut meshes = Vec::new();
    let mut by_material = HashMap::new();
    for (number, face) in fbx_mesh.faces.iter().enumerate() {
        if face.num_indices < 3 {
            importer.warn_not_drawn(&node.element.name);
            continue;
        }
        if fbx_mesh.face_hole.get(number) == Some(&true) {
            importer.leave_out(
                "these meshes have faces that are marked as holes, which are not drawn",
                &node.element.name,
            );
            continue;
        }
        let material = fbx_mesh.face_material.get(number).map_or(0, |&material| material as usize);
        let (mesh_index, uv_set) = by_material.entry(material).or_insert_with(|| {
            let mut mesh = Mesh { name: Some(node.element.name.to_string()), ..Mesh::default() };
            let texture = match node.materials.get(material) {
                Some(material) => materials.apply(material, &mut mesh, fbx_mesh, importer),
                None => None,
            };
            meshes.push(mesh);
            (meshes.len() - 1, UvSet::of(fbx_mesh, texture))
        });
        let mesh = &mut meshes[*mesh_index];
        for corner in (face.index_begin as usize..).take(face.num_indices as usize) {
            mesh.corners.push(vertices.at(fbx_mesh, corner) as u32);
            if let Some(uv_set) = uv_set {
                mesh.corner_uvs.push(uv_set.at(corner));
            }
        }
        mesh.close_face(None);
    }
    if fbx_mesh.vertex_color.values.iter().any(|colour| colour.w < 1.0) {
        importer.leave_out("the alpha of these meshes' vertex colours is not used", &node.element.name);
    }
    let shape =
        Shape { node: Some(index(&node.element)), colours: vertices.colours, meshes, ..Shape::default() };
    (shape, vertices.sources)
}

/// FBX has a colour for each corner, so a vertex whose corners differ is repeated at the end.
struct Vertices {
    /// The file's index for each.
    sources: Vec<usize>,
    /// One for each, or empty.
    colours: Vec<Colour>,
    /// For each of the file's vertices, whether a corner has given it a colour yet.
    is_coloured: Vec<bool>,
    /// By the file's index and the colour's bits.
    indices: HashMap<(usize, [u32; 3]), usize>,
}

impl Vertices {
    fn new(mesh: &ufbx::Mesh) -> Self {
        let count = mesh.num_vertices;
        Self {
            sources: (0..count).collect(),
            colours: if mesh.vertex_color.exists { vec![Colour::ONE; count] } else { Vec::new() },
            is_coloured: vec![false; count],
            indices: HashMap::new(),
        }
    }

    /// The index of the vertex for one of the mesh's corners.
    fn at(&mut self, mesh: &ufbx::Mesh, corner: usize) -> usize {
        let source = mesh.vertex_indices[corner] as usize;
        let Some(colour) = at_corner(&mesh.vertex_color.values, &mesh.vertex_color.indices, corner) else {
            return source;
        };
        let colour = DVec3::new(colour.x, colour.y, colour.z).clamp(DVec3::ZERO, DVec3::ONE).as_vec3();
        *self.indices.entry((source, colour.to_array().map(f32::to_bits))).or_insert_with(|| {
            if self.is_coloured[source] {
                self.sources.push(source);
                self.colours.push(colour);
                return self.sources.len() - 1;
            }
            self.is_coloured[source] = true;
            self.colours[source] = colour;
            source
        })
    }
}

struct UvSet<'a> {
    uvs: &'a ufbx::VertexVec2,
    uv_to_texture: DAffine3,
}

impl<'a> UvSet<'a> {
    /// The set that the texture names, or else the first. `None` if the mesh has none.
    fn of(mesh: &'a ufbx::Mesh, texture: Option<&ufbx::Texture>) -> Option<Self> {
        let named = texture.and_then(|texture| mesh.uv_sets.iter().find(|set| *set.name == *texture.uv_set));
        let uvs = named.map_or(&mesh.vertex_uv, |set| &set.vertex_uv);
        let uv_to_texture = texture.map_or(DAffine3::IDENTITY, |texture| affine(&texture.uv_to_texture));
        uvs.exists.then_some(Self { uvs, uv_to_texture })
    }

    fn at(&self, corner: usize) -> Vec2 {
        let uv = at_corner(&self.uvs.values, &self.uvs.indices, corner);
        let uv = uv.map_or(DVec3::ZERO, |uv| DVec3::new(uv.x, uv.y, 0.0));
        self.uv_to_texture.transform_point3(uv).truncate().as_vec2()
    }
}

fn at_corner<'a, T>(values: &'a [T], indices: &[u32], corner: usize) -> Option<&'a T> {
    values.get(*indices.get(corner)? as usize)
}
