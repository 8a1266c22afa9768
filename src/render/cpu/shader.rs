//! How one kind of surface is coloured. Channels are floats in 0..=255.

use fearless_simd::prelude::*;

use super::batch::Triangle;
use super::canvas::Spots;
use super::lanes::{Floats, Ints, Wide, floats, ints, limit};
use super::lighting::{Detail, Fragment, Haze};
use super::sample::{Sampler, channels};
use super::setup::is_plain;
use crate::base::picture::Filter;
use crate::draw::{Assets, DrawList, Fog, Material};

/// Adding this rounds a channel to a whole number and leaves that in the float's low byte. The only other bits
/// are in the top byte, which a shift drops and alpha covers.
pub const ROUNDER: f32 = (1 << 23) as f32;
/// A draw is compared with this many shaders before it gets its own. Pixels with one shader are coloured together.
const COMPARED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Background,
    /// Plain, with the nearest texel or none.
    Quick,
    Bilinear,
    Detailed,
}

#[derive(PartialEq)]
pub struct Shader<'a> {
    pub way: Way,
    pub sampler: Option<Sampler<'a>>,
    look: Material,
    fog: Haze,
    filter: Filter,
}

impl<'a> Shader<'a> {
    /// The frame's shaders, with the background's first; and each draw's index among them.
    pub fn all(assets: &'a Assets, list: &DrawList) -> (Vec<Self>, Vec<u32>) {
        let filter = list.view.texture_filter;
        let mut all = vec![Self {
            way: Way::Background,
            sampler: None,
            look: Material::default(),
            fog: Haze::default(),
            filter,
        }];
        let indices = list.draws.iter().enumerate().map(|(index, draw)| {
            let sampler =
                draw.texture.map(|own| Sampler::new(&assets.textures[own], assets.meshes[draw.mesh].wrap));
            let way = match is_plain(assets, list, index) {
                true if sampler.is_some() && filter == Filter::Bilinear => Way::Bilinear,
                true => Way::Quick,
                false => Way::Detailed,
            };
            let own = Self { way, sampler, look: draw.look, fog: Haze::around(list, &draw.look), filter };
            let known = (0..all.len()).rev().take(COMPARED).find(|&index| all[index] == own);
            known.unwrap_or_else(|| {
                all.push(own);
                all.len() - 1
            }) as u32
        });
        let indices = indices.collect();
        (all, indices)
    }

    pub fn is_blended(&self) -> bool {
        self.look.opacity < 1.0
    }

    pub fn is_see_through(&self) -> bool {
        self.is_blended() || self.sampler.is_some_and(|sampler| sampler.texture.has_holes)
    }

    /// Red, green, blue and alpha.
    #[inline(always)]
    pub fn texel<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> [Floats<S>; 4] {
        match &self.sampler {
            None => [floats(u.simd, 255.0); 4],
            Some(sampler) if self.filter == Filter::Bilinear => sampler.blend(u, v),
            Some(sampler) => channels(sampler.nearest(u, v)),
        }
    }

    #[inline(always)]
    pub fn texel_of<S: Simd>(
        &self,
        spots: Spots<S>,
        triangle: &Triangle,
        details: &[Detail],
    ) -> [Floats<S>; 4] {
        let detail = details.get(triangle.detail as usize).filter(|_| self.way == Way::Detailed);
        let scale = floats(spots.x.simd, 1.0)
            / spots.on(detail.map_or(&triangle.inverse_depth, |detail| &detail.uv_scale));
        self.texel(spots.on(&triangle.uv[0]) * scale, spots.on(&triangle.uv[1]) * scale)
    }

    /// `under` is what a blended draw covers.
    #[inline(always)]
    pub fn in_detail<S: Simd>(
        &self,
        list: &DrawList,
        fragment: &Fragment<Wide<S>>,
        [r, g, b, _]: [Floats<S>; 4],
        under: Ints<S>,
    ) -> Ints<S> {
        let [under_r, under_g, under_b, _] = channels(under);
        let [r, g, b] = fragment.colour(
            list,
            &self.look,
            &self.fog,
            [Wide(r), Wide(g), Wide(b)],
            [Wide(under_r), Wide(under_g), Wide(under_b)],
        );
        let [r, g, b]: [Ints<S>; 3] =
            [(r.0 + ROUNDER).bitcast(), (g.0 + ROUNDER).bitcast(), (b.0 + ROUNDER).bitcast()];
        let own = ints(r.simd, self.look.alpha.into());
        let alpha = if self.is_blended() { ((under >> 24) & 255).max(own) } else { own };
        (r & 255) | (g << 8) | (b << 16) | (alpha << 24)
    }
}

#[inline(always)]
pub fn fragment<S: Simd>(spots: Spots<S>, triangle: &Triangle, details: &[Detail]) -> Fragment<Wide<S>> {
    Fragment::at(triangle, &details[triangle.detail as usize], Wide(spots.x), Wide(spots.y))
}

/// A frame's fog, ready for plain draws.
#[derive(Clone, Copy)]
pub struct Air {
    fog: Haze,
    /// The fog's colour as a pixel.
    pixel: i32,
    /// The fog's colour, and `ROUNDER`.
    offset: [f32; 3],
    /// The bits of an inverse depth under which only fog shows.
    horizon: u32,
}

impl Air {
    pub fn new(fog: Option<Fog>) -> Self {
        let [r, g, b] = fog.map_or([0; 3], |fog| fog.colour);
        let horizon = fog.filter(|fog| fog.end > 0.0).map_or(0, |fog| (0.999 / fog.end).to_bits());
        let (fog, pixel) = (Haze::new(fog), i32::from_le_bytes([r, g, b, 255]));
        Self { fog, pixel, horizon, offset: fog.colour.map(|channel| channel + ROUNDER) }
    }

    /// The fog's colour, if that is all that any lane shows.
    #[inline(always)]
    pub fn hiding<S: Simd>(&self, inverse_depth: Floats<S>) -> Option<Ints<S>> {
        let colour = ints(inverse_depth.simd, self.pixel);
        if inverse_depth.to_bits().simd_lt(self.horizon).all_true() { Some(colour) } else { None }
    }

    /// The pixels of a plain draw.
    #[inline(always)]
    pub fn colour<S: Simd>(
        &self,
        [r, g, b, _]: [Floats<S>; 4],
        tint: [Floats<S>; 3],
        depth: Floats<S>,
    ) -> Ints<S> {
        let mut lit = [r * tint[0], g * tint[1], b * tint[2]];
        if self.fog.is_on {
            let clearness = limit((floats(depth.simd, self.fog.end) - depth) * self.fog.density, 1.0);
            for (lit, colour) in lit.iter_mut().zip(self.fog.colour) {
                *lit = (*lit - colour) * clearness;
            }
        }
        let (r, g, b) = (lit[0] + self.offset[0], lit[1] + self.offset[1], lit[2] + self.offset[2]);
        let [r, g, b]: [Ints<S>; 3] = [r.bitcast(), g.bitcast(), b.bitcast()];
        r | (g << 8) | (b << 16) | (255 << 24)
    }
}
