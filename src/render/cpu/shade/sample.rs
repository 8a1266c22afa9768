//! Reads a texture at a register of UVs. There are no mipmaps, so a far surface shimmers as it did on old consoles.

use std::ptr;

use fearless_simd::prelude::*;

use crate::base::limits;
use crate::draw::{Texture, Wrap};
use crate::render::cpu::simd::{Floats, Ints, LANES, LookupTable, Lookups, clamp_to, inlined, ints, pairs};

const _: () = assert!(limits::TEXTURE_SIDE <= i16::MAX as u32);

/// A texture, and how one mesh wraps it.
#[derive(Clone, Copy)]
pub struct Sampler<'a> {
    pub texture: &'a Texture,
    texels: LookupTable<'a>,
    width: i32,
    /// The last column in the low half, and the last row in the high half.
    last_texel: i32,
    /// The width and the height, in texels.
    size: [f32; 2],
    /// For U and for V.
    wrap: [Wrap; 2],
}

impl PartialEq for Sampler<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.texture, other.texture) && self.wrap == other.wrap
    }
}

/// Along one axis, the two texels whose centres are on either side of a point.
struct Neighbours<S: Simd> {
    first: Ints<S>,
    second: Ints<S>,
    /// The weight of `second`, in 0..1.
    share: Floats<S>,
}

impl<'a> Sampler<'a> {
    pub fn new(texture: &'a Texture, wrap: [Wrap; 2]) -> Self {
        Self {
            texture,
            texels: LookupTable::new(bytemuck::cast_slice(&texture.texels)),
            width: texture.width as i32,
            last_texel: (texture.width as i32 - 1) | (texture.height as i32 - 1) << 16,
            size: [texture.width as f32, texture.height as f32],
            wrap,
        }
    }

    /// Wraps UVs, and scales them to texels. They are not yet clamped.
    #[inline(always)]
    fn in_texels<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> (Floats<S>, Floats<S>) {
        (wrapped(u, self.wrap[0]) * self.size[0], wrapped(v, self.wrap[1]) * self.size[1])
    }

    #[inline(always)]
    fn nearest_index<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> Ints<S> {
        let (x, y) = self.in_texels(u, v);
        let whole = inlined(
            #[inline(always)]
            |at: Floats<S>, axis: usize| -> Ints<S> {
                // What repeats is at most one texel too far, or NaN, whose low half converts to zero.
                if self.wrap[axis] != Wrap::Repeat {
                    clamp_to(at, self.size[axis]).to_int()
                } else {
                    at.to_int()
                }
            },
        );
        let texel =
            pairs((whole(x, 0) & 0xffff) | (whole(y, 1) << 16)).min(pairs(ints(u.simd, self.last_texel)));
        u.simd.pairwise_dot_product_i16x32(texel, pairs(ints(u.simd, self.width << 16 | 1)))
    }

    /// The nearest texels, packed as the texture has them.
    #[inline(always)]
    pub fn nearest<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> Ints<S> {
        self.texels.look_up(self.nearest_index(u, v))
    }

    /// Finds the nearest texels for each item's `uv`, and keeps their indices in `indices`. The commonest wraps get copies
    /// of the loop that have no branch in them.
    #[inline(always)]
    pub fn find_nearest<'b, S: Simd, T>(
        self,
        simd: S,
        items: &[T],
        uv: impl Fn(&T) -> (Floats<S>, Floats<S>),
        indices: &'b mut [[i32; LANES]],
    ) -> Lookups<'b>
    where
        'a: 'b,
    {
        let indices = &mut indices[..items.len()];
        let mut find_with = inlined(
            #[inline(always)]
            |wrap: [Wrap; 2]| {
                for (item, indices) in items.iter().zip(&mut *indices) {
                    let (u, v) = uv(item);
                    Self { wrap, ..self }.nearest_index(u, v).store_array(indices);
                }
            },
        );
        match self.wrap {
            [Wrap::Repeat, Wrap::Repeat] => find_with([Wrap::Repeat; 2]),
            [Wrap::Clamp, Wrap::Clamp] => find_with([Wrap::Clamp; 2]),
            other => find_with(other),
        }
        self.texels.check(simd, indices)
    }

    /// `at` is in texels, along axis 0 for U or 1 for V.
    #[inline(always)]
    fn neighbours<S: Simd>(&self, at: Floats<S>, axis: usize) -> Neighbours<S> {
        let size = self.size[axis];
        let shifted = clamp_to(at, size) + 0.5;
        let second: Ints<S> = shifted.to_int();
        let last = size as i32 - 1;
        let share = shifted - second.to_float::<Floats<S>>();
        let (before_first, after_last) = if self.wrap[axis] == Wrap::Repeat { (last, 0) } else { (0, last) };
        Neighbours {
            first: second.simd_eq(0).select(ints(at.simd, before_first), second - 1),
            second: second.simd_gt(last).select(ints(at.simd, after_last), second),
            share,
        }
    }

    /// Red, green, blue and alpha in 0..=255, blended from the four nearest texels.
    #[inline(always)]
    pub fn bilinear<S: Simd>(&self, u: Floats<S>, v: Floats<S>) -> [Floats<S>; 4] {
        let (x, y) = self.in_texels(u, v);
        let Neighbours { first: left, second: right, share: across } = self.neighbours(x, 0);
        let Neighbours { first: lower, second: upper, share: up } = self.neighbours(y, 1);
        let lower = lower * self.width;
        let upper = upper * self.width;
        let mut corners = [lower + left, lower + right, upper + left, upper + right];
        for corner in &mut corners {
            *corner = self.texels.look_up(*corner);
        }
        let [a, b, c, d] = corners;
        let mut blended = [across; 4];
        for (index, blended) in (0..).zip(&mut blended) {
            let below = lerp(channel(a, index), channel(b, index), across);
            let above = lerp(channel(c, index), channel(d, index), across);
            *blended = lerp(below, above, up);
        }
        blended
    }
}

/// Brings a coordinate that repeats or mirrors into 0..=1. Clamping is left to the caller, which must do it anyway.
#[inline(always)]
fn wrapped<S: Simd>(at: Floats<S>, wrap: Wrap) -> Floats<S> {
    match wrap {
        Wrap::Clamp => at,
        Wrap::Repeat => at - at.floor(),
        Wrap::Mirror => (at - (at * 0.5 + 0.5).floor() * 2.0).abs(),
    }
}

/// The red, green, blue and alpha of packed texels or pixels, in 0..=255.
#[inline(always)]
pub fn unpack_channels<S: Simd>(packed: Ints<S>) -> [Floats<S>; 4] {
    [channel(packed, 0), channel(packed, 1), channel(packed, 2), channel(packed, 3)]
}

#[inline(always)]
fn channel<S: Simd>(packed: Ints<S>, index: u32) -> Floats<S> {
    ((packed >> (8 * index)) & 255).to_float()
}

#[inline(always)]
fn lerp<S: Simd>(a: Floats<S>, b: Floats<S>, share: Floats<S>) -> Floats<S> {
    a + (b - a) * share
}
