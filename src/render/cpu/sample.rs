//! Reads a texture.

use fearless_simd::prelude::*;

use super::lanes::{ints, limit};
use crate::draw::{Texture, Wrap};

#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    pub texture: &'a Texture,
    width: i32,
    sides: [f32; 2],
    wrap: [Wrap; 2],
}

/// Along one axis, the texels on either side of a point and the second one's share.
struct Between<S: Simd>(S::i32s, S::i32s, S::f32s);

impl<'a> Sampler<'a> {
    pub fn new(texture: &'a Texture, wrap: [Wrap; 2]) -> Self {
        Self {
            texture,
            width: texture.width as i32,
            sides: [texture.width as f32, texture.height as f32],
            wrap,
        }
    }

    #[inline(always)]
    fn in_texels<S: Simd>(&self, u: S::f32s, v: S::f32s) -> (S::f32s, S::f32s) {
        (wrapped::<S>(u, self.wrap[0]) * self.sides[0], wrapped::<S>(v, self.wrap[1]) * self.sides[1])
    }

    #[inline(always)]
    pub fn nearest_index<S: Simd>(&self, u: S::f32s, v: S::f32s) -> S::i32s {
        let (x, y) = self.in_texels::<S>(u, v);
        let (x, y) = (limit::<S>(x, self.sides[0] - 1.0), limit::<S>(y, self.sides[1] - 1.0));
        y.to_int::<S::i32s>() * self.width + x.to_int::<S::i32s>()
    }

    /// Replaces each index with its texel. Plain loads match the gather instructions, and are safe.
    #[inline(always)]
    pub fn fetch(&self, slots: &mut [i32]) {
        let texels = &self.texture.texels[..];
        for four in slots.as_chunks_mut::<4>().0 {
            for slot in four {
                *slot = texels[*slot as u32 as usize] as i32;
            }
        }
    }

    #[inline(always)]
    fn between<S: Simd>(&self, simd: S, at: S::f32s, axis: usize) -> Between<S> {
        let side = self.sides[axis];
        let shifted = limit::<S>(at, side) + 0.5;
        let (second, last): (S::i32s, _) = (shifted.to_int(), side as i32 - 1);
        let share = shifted - second.to_float::<S::f32s>();
        let (below, above) = if self.wrap[axis] == Wrap::Repeat { (last, 0) } else { (0, last) };
        Between(
            second.simd_eq(0).select(ints(simd, below), second - 1),
            second.simd_gt(last).select(ints(simd, above), second),
            share,
        )
    }

    /// Red, green, blue and alpha, blended from the four nearest texels.
    #[inline(always)]
    pub fn blend<S: Simd>(&self, simd: S, u: S::f32s, v: S::f32s) -> [S::f32s; 4] {
        let (x, y) = self.in_texels::<S>(u, v);
        let Between::<S>(left, right, across) = self.between(simd, x, 0);
        let Between::<S>(lower, upper, up) = self.between(simd, y, 1);
        let (lower, upper) = (lower * self.width, upper * self.width);
        let mut corners = [lower + left, lower + right, upper + left, upper + right];
        for corner in &mut corners {
            self.fetch(corner.as_mut_slice());
        }
        let [a, b, c, d] = corners;
        let mut blended = [across; 4];
        for (index, blended) in (0..).zip(&mut blended) {
            let below = mix::<S>(channel::<S>(a, index), channel::<S>(b, index), across);
            let above = mix::<S>(channel::<S>(c, index), channel::<S>(d, index), across);
            *blended = mix::<S>(below, above, up);
        }
        blended
    }
}

#[inline(always)]
fn wrapped<S: Simd>(at: S::f32s, wrap: Wrap) -> S::f32s {
    match wrap {
        Wrap::Clamp => at,
        Wrap::Repeat => at - at.floor(),
        Wrap::Mirror => (at - (at * 0.5 + 0.5).floor() * 2.0).abs(),
    }
}

#[inline(always)]
pub fn channel<S: Simd>(texel: S::i32s, index: u32) -> S::f32s {
    ((texel >> (8 * index)) & 255).to_float()
}

#[inline(always)]
fn mix<S: Simd>(a: S::f32s, b: S::f32s, share: S::f32s) -> S::f32s {
    a + (b - a) * share
}
