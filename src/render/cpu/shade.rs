//! The pixel stage: texture, light and fog for one block of pixels. Channels are floats in 0..=255.

use fearless_simd::prelude::*;

use super::lanes::{floats, gather, ints, limit};
use super::setup::{Plane, Triangle};
use crate::draw::{Assets, DrawList, Texture};
use crate::picture::Filter;

/// Pixel centres, measured from a triangle's origin.
#[derive(Clone, Copy)]
pub struct Spots<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
}

impl<S: Simd> Spots<S> {
    #[inline(always)]
    pub fn on(self, plane: &Plane) -> S::f32s {
        (self.y * plane.down + plane.value) + self.x * plane.across
    }
}

struct Fog {
    colour: [f32; 3],
    start: f32,
    density: f32,
}

/// How one draw's pixels are coloured.
pub struct Shader<'a> {
    sampler: Option<Sampler<'a>>,
    fog: Option<Fog>,
}

impl<'a> Shader<'a> {
    pub fn new(assets: &'a Assets, list: &DrawList, draw: usize) -> Self {
        let draw = &list.draws[draw];
        let (filter, repeat) = (list.view.texture_filter, assets.meshes[draw.mesh].repeat);
        Self {
            sampler: draw.texture.map(|index| {
                let texture = &assets.textures[index];
                Sampler { texture, sides: [texture.width as f32, texture.height as f32], filter, repeat }
            }),
            fog: list.lighting.fog.map(|fog| Fog {
                colour: fog.colour.map(f32::from),
                start: fog.start,
                density: fog.density,
            }),
        }
    }

    /// The packed colours. Lanes that fall in a hole of the texture are cleared in `shown`.
    #[inline(always)]
    pub fn colour<S: Simd>(
        &self,
        simd: S,
        triangle: &Triangle,
        spots: Spots<S>,
        inverse_depth: S::f32s,
        shown: &mut S::mask32s,
    ) -> S::i32s {
        let depth = floats(simd, 1.0) / inverse_depth;
        let base = match &self.sampler {
            None => [floats(simd, 255.0); 3],
            Some(sampler) => {
                let (u, v) = (spots.on(&triangle.uv[0]) * depth, spots.on(&triangle.uv[1]) * depth);
                sampler.sample(simd, u, v, shown)
            }
        };
        let lit = [base[0] * triangle.tint.x, base[1] * triangle.tint.y, base[2] * triangle.tint.z];
        let mut rounded = [lit[0] + 0.5, lit[1] + 0.5, lit[2] + 0.5];
        if let Some(fog) = &self.fog {
            let share = limit(simd, (depth - fog.start) * fog.density, 1.0);
            for channel in 0..3 {
                rounded[channel] += (floats(simd, fog.colour[channel]) - lit[channel]) * share;
            }
        }
        let [r, g, b]: [S::i32s; 3] = [rounded[0].to_int(), rounded[1].to_int(), rounded[2].to_int()];
        r | (g << 8) | (b << 16) | (255 << 24)
    }
}

struct Sampler<'a> {
    texture: &'a Texture,
    sides: [f32; 2],
    filter: Filter,
    repeat: bool,
}

/// Along one axis, the texels on either side of a point and the second one's share.
struct Between<S: Simd>(S::i32s, S::i32s, S::f32s);

impl Sampler<'_> {
    #[inline(always)]
    fn sample<S: Simd>(&self, simd: S, u: S::f32s, v: S::f32s, shown: &mut S::mask32s) -> [S::f32s; 3] {
        let (u, v) = if self.repeat { (u - u.floor(), v - v.floor()) } else { (u, v) };
        let (x, y) = (u * self.sides[0], v * self.sides[1]);
        if self.filter == Filter::Bilinear {
            return self.blend(simd, x, y, shown);
        }
        let (x, y) = (limit(simd, x, self.sides[0] - 1.0), limit(simd, y, self.sides[1] - 1.0));
        let texel = self.fetch(simd, x.to_int(), y.to_int());
        if self.texture.has_holes {
            // Alpha's top bit is the sign.
            *shown &= texel.simd_lt(ints(simd, 0));
        }
        [channel::<S>(texel, 0), channel::<S>(texel, 1), channel::<S>(texel, 2)]
    }

    #[inline(always)]
    fn fetch<S: Simd>(&self, simd: S, x: S::i32s, y: S::i32s) -> S::i32s {
        gather(simd, &self.texture.texels, y * self.texture.width as i32 + x)
    }

    #[inline(always)]
    fn between<S: Simd>(&self, simd: S, at: S::f32s, side: f32) -> Between<S> {
        let shifted = limit(simd, at, side) + 0.5;
        let (second, last): (S::i32s, _) = (shifted.to_int(), side as i32 - 1);
        let share = shifted - second.to_float::<S::f32s>();
        let (below, above) = if self.repeat { (last, 0) } else { (0, last) };
        Between(
            second.simd_eq(0).select(ints(simd, below), second - 1),
            second.simd_gt(last).select(ints(simd, above), second),
            share,
        )
    }

    #[inline(always)]
    fn blend<S: Simd>(&self, simd: S, x: S::f32s, y: S::f32s, shown: &mut S::mask32s) -> [S::f32s; 3] {
        let Between::<S>(left, right, across) = self.between(simd, x, self.sides[0]);
        let Between::<S>(lower, upper, up) = self.between(simd, y, self.sides[1]);
        let (a, b) = (self.fetch(simd, left, lower), self.fetch(simd, right, lower));
        let (c, d) = (self.fetch(simd, left, upper), self.fetch(simd, right, upper));
        let mut blended = [across; 4];
        for (index, blended) in (0..).zip(&mut blended) {
            let below = mix::<S>(channel::<S>(a, index), channel::<S>(b, index), across);
            let above = mix::<S>(channel::<S>(c, index), channel::<S>(d, index), across);
            *blended = mix::<S>(below, above, up);
        }
        let [r, g, b, alpha] = blended;
        *shown &= alpha.simd_ge(127.5);
        [r, g, b]
    }
}

#[inline(always)]
fn channel<S: Simd>(texel: S::i32s, index: u32) -> S::f32s {
    ((texel >> (8 * index)) & 255).to_float()
}

#[inline(always)]
fn mix<S: Simd>(a: S::f32s, b: S::f32s, share: S::f32s) -> S::f32s {
    a + (b - a) * share
}
