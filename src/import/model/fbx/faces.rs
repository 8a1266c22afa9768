//! A mesh's faces, sorted by material.

use std::collections::HashMap;

use glam::{DAffine3, DVec3};

use super::{affine, index};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::math::srgb_from_linear;
use crate::document::{Colour, Image, Mesh, Texture};
use crate::draw::Wrap;
use crate::import::model::merge::Shape;
use crate::import::model::{Importer, texture_file};
use crate::import::names::last_step;

pub struct Looks {
    /// Blender writes linear colours.
    from_blender: bool,
    textures: HashMap<usize, Option<Texture>>,
}

impl Looks {
    pub fn new(scene: &ufbx::Scene) -> Self {
        let from_blender =
            matches!(scene.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii);
        Self { from_blender, textures: HashMap::new() }
    }

    /// A shape without vertices, and the file's number for each vertex that it needs. One whose corners differ in colour
    /// is repeated at the end.
    pub(super) fn read_faces(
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
                importer.warn_not_drawn(&node.element.name);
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
            importer.add_finding(Finding::warning(Code::NoUvs, message));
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
                let name = last_step(name.unwrap_or(&texture.element.name)).to_owned();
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
