//! What one material of an MTL file says, and how that makes a mesh look.

use glam::DVec3;

use super::alpha_map::{self, MaskedTextures};
use super::texture_map::TextureMap;
use crate::base::math::{linear_from_srgb, srgb_from_linear};
use crate::document::{Colour, Mesh, Texture};
use crate::import::model::Importer;
use crate::import::model::emission::{self, GlowKind};

/// The format's default for `Kd`.
const DEFAULT_COLOUR: Colour = Colour::splat(0.8);

/// A field's comment names the statement that sets it.
#[derive(Default)]
pub struct Material {
    /// `newmtl`
    pub name: String,
    /// Blender writes linear colours, and keeps a colour that its texture replaces.
    pub is_from_blender: bool,
    /// MeshLab writes the opacity as `Tr`.
    pub is_from_meshlab: bool,
    /// `Kd`
    pub diffuse: Option<DVec3>,
    /// `map_Kd`
    pub diffuse_map: Option<TextureMap>,
    /// `Ke`
    pub emission: Option<DVec3>,
    /// `map_Ke`
    pub emission_map: Option<TextureMap>,
    /// `d`
    pub dissolve: Option<f32>,
    /// `Tr`
    pub transparency: Option<f32>,
    /// `map_d`
    pub alpha_map: Option<TextureMap>,
    /// `Tf`
    pub transmission: Option<DVec3>,
}

/// What a mesh is coloured with.
struct Paint<'a> {
    colour: Option<Colour>,
    map: Option<&'a TextureMap>,
    /// What multiplies the map.
    tint: Option<Colour>,
}

impl Paint<'_> {
    /// What multiplies the map, or else the plain colour, as linear light.
    fn linear_factor(&self, default_colour: Colour) -> DVec3 {
        let factor = if self.map.is_some() {
            self.tint.unwrap_or(Colour::ONE)
        } else {
            self.colour.unwrap_or(default_colour)
        };
        factor.as_dvec3().map(linear_from_srgb)
    }
}

impl Material {
    /// Returns a message for each thing that is left out or guessed.
    pub fn apply(
        &self,
        mesh: &mut Mesh,
        has_vertex_colours: bool,
        masked: &mut MaskedTextures,
        importer: &mut Importer,
    ) -> Vec<String> {
        let mut notes = Vec::new();
        mesh.material.opacity = self.opacity(&mut notes);
        let diffuse = self.paint(self.diffuse, self.diffuse_map.as_ref());
        let glow = self.glow(&diffuse, has_vertex_colours, importer, &mut notes);
        mesh.material.unlit = glow.is_some().then_some(true);
        let paint = glow.unwrap_or(diffuse);
        mesh.colour = paint.colour;

        let Some(placement) = paint.map.or(self.alpha_map.as_ref()) else { return notes };
        if mesh.corner_uvs.is_empty() {
            notes.push("faces that have no UVs are drawn without their textures".to_owned());
            return notes;
        }
        mesh.texture = self.texture(paint.map, masked, importer, &mut notes);
        if mesh.texture.is_some() {
            mesh.wrap = [placement.wrap; 2];
            for uv in &mut mesh.corner_uvs {
                *uv = *uv * placement.scale + placement.offset;
            }
            let tint =
                if paint.map.is_some() { paint.tint } else { Some(paint.colour.unwrap_or(DEFAULT_COLOUR)) };
            let face_colour = tint.filter(|&tint| tint != Colour::ONE);
            for face in &mut mesh.faces {
                face.colour = face_colour;
            }
        }
        notes
    }

    /// `None` if the material is solid. Exporters disagree about the direction of `Tr`, so `d` comes first.
    fn opacity(&self, notes: &mut Vec<String>) -> Option<f32> {
        if let (Some(dissolve), Some(transparency)) = (self.dissolve, self.transparency)
            && (dissolve + transparency - 1.0).abs() > 0.01
            && dissolve != transparency
        {
            notes.push("`Tr` disagrees with `d`, and is not used".to_owned());
        }
        let from_tr = self.transparency.map(|value| if self.is_from_meshlab { value } else { 1.0 - value });
        let opacity = self.dissolve.or(from_tr);
        let filters = self.transmission.is_some_and(|filter| filter != DVec3::ONE && filter != DVec3::ZERO);
        if filters && opacity.is_none() {
            notes.push("`Tf` is not used, and only `d` or `Tr` makes a material translucent".to_owned());
        }
        if opacity? <= 0.0 {
            notes.push("a material with no opacity is drawn solid, since some exporters mean that by `d 0` or `Tr 1`".to_owned());
        }
        opacity.filter(|&opacity| opacity > 0.0 && opacity < 1.0)
    }

    fn to_srgb(&self, written: DVec3) -> DVec3 {
        if self.is_from_blender {
            written.map(srgb_from_linear)
        } else {
            written.clamp(DVec3::ZERO, DVec3::ONE)
        }
    }

    fn paint<'a>(&self, written: Option<DVec3>, map: Option<&'a TextureMap>) -> Paint<'a> {
        let colour = written.map(|written| self.to_srgb(written).as_vec3());
        // Maya and 3ds Max write black beside a texture.
        let tints = !self.is_from_blender && colour != Some(Colour::ZERO);
        Paint { colour, map, tint: if tints { colour } else { None } }
    }

    /// The paint of the material's own light, if that is to be drawn in place of `diffuse`.
    fn glow(
        &self,
        diffuse: &Paint,
        has_vertex_colours: bool,
        importer: &mut Importer,
        notes: &mut Vec<String>,
    ) -> Option<Paint<'_>> {
        let glow = self.paint(self.emission.map(emission::colour), self.emission_map.as_ref());
        let light = glow.linear_factor(Colour::ZERO);
        if light == DVec3::ZERO {
            return None;
        }
        let have_same_texture = glow.map.map(|map| &map.name) == diffuse.map.map(|map| &map.name);
        if let Some(map) = glow.map
            && let Err(reason) = alpha_map::find(map, importer)
            && !have_same_texture
        {
            notes.push(format!("`map_Ke` is not used: {reason}"));
            return None;
        }
        let base = diffuse.linear_factor(DEFAULT_COLOUR);
        let kind = if has_vertex_colours {
            GlowKind::CannotReplaceBase
        } else {
            GlowKind::of(glow.map.is_some(), have_same_texture)
        };
        emission::is_drawn(light, base, kind, &self.name, importer).then_some(glow)
    }

    fn texture(
        &self,
        map: Option<&TextureMap>,
        masked: &mut MaskedTextures,
        importer: &mut Importer,
        notes: &mut Vec<String>,
    ) -> Option<Texture> {
        if let Some(alpha_map) = &self.alpha_map {
            if map.is_some_and(|map| (map.scale, map.offset) != (alpha_map.scale, alpha_map.offset)) {
                notes.push(
                    "`map_d` takes the scale and the offset of the texture, and not its own".to_owned(),
                );
            }
            match masked.get(map, alpha_map, importer) {
                Ok(texture) => return Some(texture),
                Err(reason) => notes.push(format!("`map_d` is not used: {reason}")),
            }
        }
        map.map(|map| map.texture.clone())
    }
}
