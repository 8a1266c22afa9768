//! How one kind of surface is coloured: its texture, its material, and the path that those need.
//!
//! Draws that look alike share a shader, so that their pixels can be coloured together. Channels are floats in 0..=255.

use fearless_simd::prelude::*;

use super::fog::FogParams;
use super::lit::{Fragment, PixelInputs};
use super::sample::{Sampler, unpack_channels};
use crate::base::picture::Filter;
use crate::draw::{Assets, Draw, DrawList, Material, PostEffects};
use crate::render::cpu::geometry::{ShadingRecord, Varyings};
use crate::render::cpu::raster::PixelCentres;
use crate::render::cpu::simd::{Floats, Ints, Wide, floats, ints};

/// Adding this rounds a channel to a whole number and leaves that in the float's low byte. The only other bits
/// are in the top byte, which a shift drops and alpha covers.
pub const ROUNDER: f32 = (1 << 23) as f32;
/// A draw is compared with this many of the latest shaders before it gets a new one, which bounds the search.
const SHADERS_COMPARED: usize = 8;

/// Which loops colour a shader's pixels.
#[derive(Clone, Copy, PartialEq)]
pub enum ShadePath {
    /// Nothing is drawn there.
    Background,
    /// One colour and one normal for each triangle, under the sun alone, with the nearest texel or no texture.
    Fast,
    /// As `Fast`, but with a blend of four texels.
    Bilinear,
    /// Anything else. Light is worked out for each pixel, from [`Varyings`].
    Lit,
}

impl ShadePath {
    fn for_draw(assets: &Assets, list: &DrawList, draw: &Draw) -> Self {
        let view = &list.view;
        let is_textured = draw.texture.is_some();
        let needs_varyings = !assets.meshes[draw.mesh].colours.is_empty()
            || draw.material != Material::default()
            || !list.lamps.is_empty()
            || view.far.is_some()
            || (view.affine && is_textured);
        if needs_varyings {
            Self::Lit
        } else if is_textured && view.texture_filter == Filter::Bilinear {
            Self::Bilinear
        } else {
            Self::Fast
        }
    }
}

#[derive(PartialEq)]
pub struct Shader<'a> {
    pub path: ShadePath,
    pub sampler: Option<Sampler<'a>>,
    pub material: Material,
    fog: FogParams,
    filter: Filter,
}

impl<'a> Shader<'a> {
    /// The frame's shaders, with the background's first, and each draw's index among them.
    pub fn for_frame(assets: &'a Assets, list: &DrawList) -> (Vec<Self>, Vec<u32>) {
        let mut shaders = vec![Self {
            path: ShadePath::Background,
            sampler: None,
            material: Material::default(),
            fog: FogParams::default(),
            filter: list.view.texture_filter,
        }];
        let mut shader_of_draw = Vec::with_capacity(list.draws.len());
        for draw in &list.draws {
            let shader = Self::for_draw(assets, list, draw);
            let alike =
                (0..shaders.len()).rev().take(SHADERS_COMPARED).find(|&index| shaders[index] == shader);
            shader_of_draw.push(alike.unwrap_or(shaders.len()) as u32);
            if alike.is_none() {
                shaders.push(shader);
            }
        }
        (shaders, shader_of_draw)
    }

    fn for_draw(assets: &'a Assets, list: &DrawList, draw: &Draw) -> Self {
        Self {
            path: ShadePath::for_draw(assets, list, draw),
            sampler: draw.texture.map(|texture| {
                Sampler::new(&assets.textures[texture], draw.material.wrap(assets.meshes[draw.mesh].wrap))
            }),
            material: draw.material,
            fog: FogParams::for_material(list, &draw.material),
            filter: list.view.texture_filter,
        }
    }

    pub fn is_blended(&self) -> bool {
        self.material.is_blended()
    }

    /// Whether its light is worked out once for each triangle.
    pub fn has_face_tints(&self) -> bool {
        matches!(self.path, ShadePath::Fast | ShadePath::Bilinear)
    }

    /// Whether its loops read the sun's maps, wherever they may.
    pub fn tests_sun_maps(&self) -> bool {
        self.path == ShadePath::Lit && self.material.lit
    }

    /// Whether anything behind a triangle can show, by blending or through holes in the texture.
    pub fn is_see_through(&self) -> bool {
        self.is_blended() || self.sampler.is_some_and(|sampler| sampler.texture.has_holes)
    }

    /// Red, green, blue and alpha. White if there is no texture.
    #[inline(always)]
    pub fn texel<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> [Floats<S>; 4] {
        match &self.sampler {
            None => [floats(u.simd, 255.0); 4],
            Some(sampler) if self.filter == Filter::Bilinear => sampler.bilinear(u, v),
            Some(sampler) => unpack_channels(sampler.nearest(u, v)),
        }
    }

    /// As [`Self::texel`], at a triangle's pixels, on any path. `centres` are measured from the record's origin.
    #[inline(always)]
    pub fn texel_at<S: Simd>(
        &self,
        centres: PixelCentres<S>,
        record: &ShadingRecord,
        varyings: &[Varyings],
    ) -> [Floats<S>; 4] {
        let divisor = match varyings.get(record.varyings as usize) {
            Some(varyings) if self.path == ShadePath::Lit => &varyings.uv_scale,
            _ => &record.inverse_depth,
        };
        let scale = floats(centres.x.simd, 1.0) / centres.evaluate(divisor);
        self.texel(centres.evaluate(&record.uv[0]) * scale, centres.evaluate(&record.uv[1]) * scale)
    }

    /// The packed pixels of a fragment on the lit path, from its texels. `under` holds the pixels that are there
    /// already, which matter only to a blended draw.
    #[inline(always)]
    pub fn lit_pixels<S: Simd>(
        &self,
        list: &DrawList,
        fragment: &Fragment<Wide<S>>,
        inputs: &PixelInputs<Wide<S>>,
        [r, g, b, a]: [Floats<S>; 4],
        under: Ints<S>,
    ) -> Ints<S> {
        let [under_r, under_g, under_b, _] = unpack_channels(under);
        let (colour, code) = fragment.colour(
            list,
            &self.material,
            &self.fog,
            inputs,
            [Wide(r), Wide(g), Wide(b), Wide(a)],
            [Wide(under_r), Wide(under_g), Wide(under_b)],
        );
        let own_alpha = match code {
            Some(code) => rounded(code),
            None => ints(r.simd, self.material.alpha.into()),
        };
        packed(colour, if self.is_blended() { stacked_alpha(list, under, own_alpha) } else { own_alpha })
    }
}

/// The alpha code of the pixels `under`, once something with the code `over` is blended onto them.
#[inline(always)]
pub fn stacked_alpha<S: Simd>(list: &DrawList, under: Ints<S>, over: Ints<S>) -> Ints<S> {
    let under = (under >> 24) & 255;
    if !list.post.is_transparent {
        return under.max(over);
    }
    // Multiplying by 516 and shifting divides by 127.
    let covered = under + over - ((under * over * 516 + (1 << 15)) >> 16);
    under.max(over).simd_lt(i32::from(PostEffects::MIN_SOLID_ALPHA)).select(covered, under.max(over))
}

#[inline(always)]
pub fn rounded<S: Simd>(channel: Wide<S>) -> Ints<S> {
    (channel.0 + ROUNDER).bitcast::<Ints<S>>() & 255
}

/// Rounds the channels, and packs them as pixels with the low byte of `alpha`.
#[inline(always)]
pub fn packed<S: Simd>([r, g, b]: [Wide<S>; 3], alpha: Ints<S>) -> Ints<S> {
    let [g, b]: [Ints<S>; 2] = [(g.0 + ROUNDER).bitcast(), (b.0 + ROUNDER).bitcast()];
    rounded(r) | (g << 8) | (b << 16) | (alpha << 24)
}
