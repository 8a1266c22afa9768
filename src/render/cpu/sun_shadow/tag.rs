//! What the sun's test needs to know of a pixel's triangle. It is kept in the top bits of the id, so it takes no look-up.
//!
//! Five bits hold the triangle's slant: one over the cosine of its angle to the sun, rounded up. They are zero if it faces
//! away. The sign bit says that the triangle was clipped, and has one of [`crate::render::cpu::geometry::Batch::true_depths`].

use fearless_simd::prelude::*;

use crate::base::limits::TRIANGLES;
use crate::draw::LEAST_SHADOW_COSINE;
use crate::render::cpu::raster::Block;
use crate::render::cpu::simd::{Floats, Ints, Real, Wide, ints};

const RECORD_BITS: u32 = 26;
pub const RECORD_MASK: i32 = (1 << RECORD_BITS) - 1;
pub const SLANT_MASK: i32 = i32::MAX & !RECORD_MASK;
pub const CLIPPED: i32 = i32::MIN;
const _: () = assert!(3 * TRIANGLES < RECORD_MASK as usize);

/// A slant keeps its exponent and the three bits after that.
const DROPPED_BITS: u32 = 20;
/// The bits of the float that a code of zero would stand for. That of 1 is a slant of 1.
const ZERO_CODE: i32 = 1_f32.to_bits() as i32 - (1 << DROPPED_BITS);

/// The tag of a triangle that is not clipped. `sunlight` is the cosine times the sun's `strength`.
pub fn of_triangle(sunlight: f32, strength: f32) -> i32 {
    let code = (slant_of(sunlight, strength).to_bits() as i32 - ZERO_CODE + ((1 << DROPPED_BITS) - 1))
        >> DROPPED_BITS;
    if sunlight > 0.0 { code << RECORD_BITS } else { 0 }
}

/// As [`of_triangle`], for each lane.
#[inline(always)]
pub fn of_triangles<S: Simd>(sunlight: Floats<S>, strength: f32) -> Ints<S> {
    let bits: Ints<S> = slant_of(Wide(sunlight), strength).0.bitcast();
    let code = (bits - ZERO_CODE + ((1 << DROPPED_BITS) - 1)) >> DROPPED_BITS;
    sunlight.simd_gt(0.0).select(code << RECORD_BITS, ints(code.simd, 0))
}

/// Leaves each id as the index of its record.
#[inline(always)]
pub fn remove<S: Simd>(simd: S, blocks: &mut [Block]) {
    for block in blocks {
        (Ints::load_array_ref(simd, &block.ids) & RECORD_MASK).store_array(&mut block.ids);
    }
}

/// `tags` have only the bits of [`SLANT_MASK`].
#[inline(always)]
pub fn slants<S: Simd>(tags: Ints<S>) -> Floats<S> {
    ((tags >> (RECORD_BITS - DROPPED_BITS)) + ZERO_CODE).bitcast()
}

/// As [`slants`], from a whole id. `None` if the triangle faces away from the sun.
#[cfg(test)]
pub fn slant(id: i32) -> Option<f32> {
    let code = (id & SLANT_MASK) >> RECORD_BITS;
    (code != 0).then(|| f32::from_bits(((code << DROPPED_BITS) + ZERO_CODE) as u32))
}

#[inline(always)]
fn slant_of<R: Real>(sunlight: R, strength: f32) -> R {
    (sunlight.splat(strength) / sunlight + -1.0).clamp_to(1.0 / LEAST_SHADOW_COSINE - 1.0) + 1.0
}
