//! Reads a texture.

use fearless_simd::prelude::*;

use super::lanes::{Floats, Ints, LANES, inlined, ints, limit};
use super::memory::Table;
use crate::draw::{Texture, Wrap};

#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    pub texture: &'a Texture,
    pub texels: Table<'a>,
    width: i32,
    sides: [f32; 2],
    wrap: [Wrap; 2],
}

impl PartialEq for Sampler<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.texture, other.texture) && self.wrap == other.wrap
    }
}

/// Along one axis, the texels on either side of a point and the second one's share.
struct Between<S: Simd>(Ints<S>, Ints<S>, Floats<S>);

impl<'a> Sampler<'a> {
    pub fn new(texture: &'a Texture, wrap: [Wrap; 2]) -> Self {
        Self {
            texture,
            texels: Table::new(bytemuck::cast_slice(&texture.texels)),
            width: texture.width as i32,
            sides: [texture.width as f32, texture.height as f32],
            wrap,
        }
    }

    #[inline(always)]
    fn in_texels<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> (Floats<S>, Floats<S>) {
        (wrapped(u, self.wrap[0]) * self.sides[0], wrapped(v, self.wrap[1]) * self.sides[1])
    }

    #[inline(always)]
    fn nearest_index<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> Ints<S> {
        let (x, y) = self.in_texels(u, v);
        let (x, y) = (limit(x, self.sides[0] - 1.0), limit(y, self.sides[1] - 1.0));
        y.to_int::<Ints<S>>() * self.width + x.to_int::<Ints<S>>()
    }

    #[inline(always)]
    pub fn nearest<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> Ints<S> {
        self.texels.look_up(self.nearest_index(u, v))
    }

    /// Leaves each item's `nearest_index` in its `place`. The commonest wraps get loops of their own.
    #[inline(always)]
    pub fn locate_all<S: Simd, T>(
        self,
        items: &mut [T],
        uv: impl Fn(&T) -> (Floats<S>, Floats<S>),
        place: impl Fn(&mut T) -> &mut [i32; LANES],
    ) {
        let mut with = inlined(
            #[inline(always)]
            |wrap: [Wrap; 2]| {
                for item in &mut *items {
                    let (u, v) = uv(item);
                    Self { wrap, ..self }.nearest_index(u, v).store_array(place(item));
                }
            },
        );
        match self.wrap {
            [Wrap::Repeat, Wrap::Repeat] => with([Wrap::Repeat; 2]),
            [Wrap::Clamp, Wrap::Clamp] => with([Wrap::Clamp; 2]),
            other => with(other),
        }
    }

    #[inline(always)]
    fn between<S: Simd>(&self, at: Floats<S>, axis: usize) -> Between<S> {
        let side = self.sides[axis];
        let shifted = limit(at, side) + 0.5;
        let (second, last): (Ints<S>, _) = (shifted.to_int(), side as i32 - 1);
        let share = shifted - second.to_float::<Floats<S>>();
        let (below, above) = if self.wrap[axis] == Wrap::Repeat { (last, 0) } else { (0, last) };
        Between(
            second.simd_eq(0).select(ints(at.simd, below), second - 1),
            second.simd_gt(last).select(ints(at.simd, above), second),
            share,
        )
    }

    /// Red, green, blue and alpha, blended from the four nearest texels.
    #[inline(always)]
    pub fn blend<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> [Floats<S>; 4] {
        let (x, y) = self.in_texels(u, v);
        let Between(left, right, across) = self.between(x, 0);
        let Between(lower, upper, up) = self.between(y, 1);
        let (lower, upper) = (lower * self.width, upper * self.width);
        let mut corners = [lower + left, lower + right, upper + left, upper + right];
        for corner in &mut corners {
            *corner = self.texels.look_up(*corner);
        }
        let [a, b, c, d] = corners;
        let mut blended = [across; 4];
        for (index, blended) in (0..).zip(&mut blended) {
            let below = mix(channel(a, index), channel(b, index), across);
            let above = mix(channel(c, index), channel(d, index), across);
            *blended = mix(below, above, up);
        }
        blended
    }
}

#[inline(always)]
fn wrapped<S: Simd>(at: Floats<S>, wrap: Wrap) -> Floats<S> {
    match wrap {
        Wrap::Clamp => at,
        Wrap::Repeat => at - at.floor(),
        Wrap::Mirror => (at - (at * 0.5 + 0.5).floor() * 2.0).abs(),
    }
}

#[inline(always)]
pub fn channels<S: Simd>(texel: Ints<S>) -> [Floats<S>; 4] {
    [channel(texel, 0), channel(texel, 1), channel(texel, 2), channel(texel, 3)]
}

#[inline(always)]
fn channel<S: Simd>(texel: Ints<S>, index: u32) -> Floats<S> {
    ((texel >> (8 * index)) & 255).to_float()
}

#[inline(always)]
fn mix<S: Simd>(a: Floats<S>, b: Floats<S>, share: Floats<S>) -> Floats<S> {
    a + (b - a) * share
}
