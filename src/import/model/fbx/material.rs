//! FBX materials, as far as they say what colour a surface is.

use std::collections::HashMap;

use glam::DVec3;

use super::index;
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::math::srgb_from_linear;
use crate::document::{Colour, Image, Mesh, Texture};
use crate::draw::Wrap;
use crate::import::model::{Importer, texture_file};
use crate::import::names::last_step;
use crate::json::Place;

pub struct Materials {
    /// Blender writes linear colours.
    is_from_blender: bool,
    /// By the file's index, so that the meshes share each.
    textures: HashMap<usize, Option<Texture>>,
}

impl Materials {
    pub fn new(scene: &ufbx::Scene) -> Self {
        let is_from_blender =
            matches!(scene.metadata.exporter, ufbx::Exporter::BlenderBinary | ufbx::Exporter::BlenderAscii);
        Self { is_from_blender, textures: HashMap::new() }
    }

    /// Gives `mesh` the material's colour and texture. Returns that texture, which says how UVs are read.
    pub fn apply<'a>(
        &mut self,
        material: &'a ufbx::Material,
        mesh: &mut Mesh,
        has_uvs: bool,
        importer: &mut Importer,
    ) -> Option<&'a ufbx::Texture> {
        let maps = [&material.pbr.base_color, &material.fbx.diffuse_color];
        mesh.colour = maps.iter().find(|map| map.has_value).map(|map| self.colour(map.value_vec4));
        let texture = maps.iter().find_map(|map| map.texture.as_deref())?;
        // A layered texture stands for its first file.
        let texture = texture.file_textures.first().map_or(texture, |file| &**file);
        if !has_uvs {
            let name = quoted(&material.element.name);
            let message = format!("the material {name} has a texture, but its mesh has no UVs");
            importer.add_finding(Finding::warning(Code::NoUvs, message));
            return None;
        }
        let shared = self.textures.entry(index(&texture.element));
        mesh.texture = shared.or_insert_with(|| read_texture(texture, &importer.place)).clone();
        mesh.wrap = [texture.wrap_u, texture.wrap_v]
            .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        Some(texture)
    }

    fn colour(&self, written: ufbx::Vec4) -> Colour {
        let colour = DVec3::new(written.x, written.y, written.z);
        let colour = if colour.is_finite() { colour.clamp(DVec3::ZERO, DVec3::ONE) } else { DVec3::ONE };
        let srgb = if self.is_from_blender { colour.map(srgb_from_linear) } else { colour };
        srgb.as_vec3()
    }
}

/// `None` if it neither holds an image nor names one.
fn read_texture(texture: &ufbx::Texture, place: &Place) -> Option<Texture> {
    let file_name = [&texture.relative_filename, &texture.filename].into_iter().find(|name| !name.is_empty());
    if texture.content.is_empty() {
        return Some(texture_file(file_name?, place));
    }
    let name = last_step(file_name.unwrap_or(&texture.element.name)).to_owned();
    Some(Texture::Imported(place.of(Image::Embedded { name, bytes: texture.content.to_vec() }).into()))
}
