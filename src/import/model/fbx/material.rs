//! FBX materials, as far as they say what colour a surface is and how opaque.

use std::collections::HashMap;

use glam::DVec3;

use super::{index, is_from_blender};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::math::srgb_from_linear;
use crate::document::{Colour, Image, Mesh, Texture};
use crate::draw::Wrap;
use crate::import::model::emission::{self, GlowKind};
use crate::import::model::{Importer, UNUSED_MAPS, texture_file};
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
        Self { is_from_blender: is_from_blender(scene), textures: HashMap::new() }
    }

    /// Gives `mesh` the material's colour, opacity and texture. Returns that texture, which says how UVs are read.
    pub fn apply<'a>(
        &mut self,
        material: &'a ufbx::Material,
        mesh: &mut Mesh,
        geometry: &ufbx::Mesh,
        importer: &mut Importer,
    ) -> Option<&'a ufbx::Texture> {
        let base = Paint::of([&material.pbr.base_color, &material.fbx.diffuse_color]);
        let glow = glow_that_outshines(material, &base, geometry.vertex_color.exists, importer);
        if glow.is_some() || material.features.unlit.enabled {
            mesh.material.unlit = Some(true);
        }
        let paint = glow.unwrap_or(base);
        mesh.colour = paint.colour.map(|colour| self.colour(colour));
        let opacity = opacity(material) as f32;
        mesh.material.opacity = (opacity < 1.0).then_some(opacity.max(0.0));
        mesh.double_sided = material.features.double_sided.enabled;
        note_left_out(material, &paint, opacity, importer);

        let texture = paint.texture?;
        if !geometry.vertex_uv.exists {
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

    fn colour(&self, colour: DVec3) -> Colour {
        let colour = if colour.is_finite() { colour.clamp(DVec3::ZERO, DVec3::ONE) } else { DVec3::ONE };
        let srgb = if self.is_from_blender { colour.map(srgb_from_linear) } else { colour };
        srgb.as_vec3()
    }
}

/// A colour of a material. Its texture replaces it.
struct Paint<'a> {
    colour: Option<DVec3>,
    texture: Option<&'a ufbx::Texture>,
}

impl<'a> Paint<'a> {
    /// From the first of `maps` that has each.
    fn of(maps: [&'a ufbx::MaterialMap; 2]) -> Self {
        let texture = maps.iter().find_map(|map| map.texture.as_deref());
        Self { colour: maps.into_iter().find_map(colour_of), texture: texture.map(first_file) }
    }

    /// What multiplies its texture, with the first of `factors` that has a value.
    fn strength(&self, default: DVec3, factors: [&ufbx::MaterialMap; 2]) -> DVec3 {
        let colour = if self.texture.is_some() { DVec3::ONE } else { self.colour.unwrap_or(default) };
        colour * factors.into_iter().find_map(colour_of).map_or(1.0, |factor| factor.x)
    }

    fn shows(&self, texture: &ufbx::Texture) -> bool {
        let other = first_file(texture);
        self.texture.is_some_and(|shown| {
            index(&shown.element) == index(&other.element)
                || !shown.filename.is_empty() && *shown.filename == *other.filename
        })
    }
}

fn colour_of(map: &ufbx::MaterialMap) -> Option<DVec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    map.has_value.then_some(DVec3::new(x, y, z))
}

/// A layered texture stands for its first file.
fn first_file(texture: &ufbx::Texture) -> &ufbx::Texture {
    texture.file_textures.first().map_or(texture, |file| &**file)
}

/// The material's glow, if that is drawn in place of its `base` colour.
fn glow_that_outshines<'a>(
    material: &'a ufbx::Material,
    base: &Paint,
    has_vertex_colours: bool,
    importer: &mut Importer,
) -> Option<Paint<'a>> {
    let ufbx::Material { pbr, fbx, .. } = material;
    let glow = Paint::of([&pbr.emission_color, &fbx.emission_color]);
    let strength = glow.strength(DVec3::ZERO, [&pbr.emission_factor, &fbx.emission_factor]);
    let base_strength = base.strength(DVec3::ONE, [&pbr.base_factor, &fbx.diffuse_factor]);
    let have_same_texture = glow.texture.map_or(base.texture.is_none(), |texture| base.shows(texture));
    let kind = if has_vertex_colours {
        GlowKind::CannotReplaceBase
    } else {
        GlowKind::of(glow.texture.is_some(), have_same_texture)
    };
    emission::is_drawn(strength, base_strength, kind, &material.element.name, importer)
        .then(|| Paint { colour: Some(emission::colour(strength)), ..glow })
}

/// The maps that say where a material is transparent.
fn transparency_maps(material: &ufbx::Material) -> impl Iterator<Item = &ufbx::Texture> {
    let maps = [&material.pbr.opacity, &material.fbx.transparency_factor, &material.fbx.transparency_color];
    maps.into_iter().filter_map(|map| map.texture.as_deref())
}

/// Exporters disagree about `TransparencyFactor` and `TransparentColor`, but most also write their result as `Opacity`.
fn opacity(material: &ufbx::Material) -> f64 {
    // A map replaces the numbers.
    if transparency_maps(material).next().is_some() {
        return 1.0;
    }
    let mean = |colour: DVec3| colour.element_sum() / 3.0;
    if let Some(opacity) = colour_of(&material.pbr.opacity) {
        return mean(opacity);
    }
    if let Some(prop) = ufbx::find_prop(&material.element.props, "Opacity") {
        return prop.value_vec4.x;
    }
    // Without a value, ufbx makes the factor 1 if there is a colour.
    let factor = material.fbx.transparency_factor.value_vec4.x;
    if 0.0 < factor
        && factor < 1.0
        && colour_of(&material.fbx.transparency_color).is_none_or(|colour| colour == DVec3::ZERO)
    {
        return 1.0 - factor;
    }
    1.0 - factor * colour_of(&material.fbx.transparency_color).map_or(0.0, mean)
}

/// `paint` is what is drawn.
fn note_left_out(material: &ufbx::Material, paint: &Paint, opacity: f32, importer: &mut Importer) {
    let name = &material.element.name;
    let is_unused = |texture: &ufbx::Texture| !paint.shows(texture) || texture.file_textures.len() > 1;
    if transparency_maps(material).any(is_unused) {
        importer.leave_out("these materials have a separate transparency map, which is not used", name);
    } else if material.textures.iter().any(|entry| is_unused(&entry.texture)) {
        importer.leave_out(UNUSED_MAPS, name);
    }
    if opacity <= 0.0 {
        importer.leave_out("these materials are wholly transparent, so their faces cannot be seen", name);
    }
    if material.features.pbr.enabled && material.pbr.transmission_factor.value_vec4.x > 0.0 {
        importer.leave_out("these materials let light through, but are drawn opaque", name);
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
