//! Sixteen values at a time: one register with AVX-512, and two or four on other processors.
//!
//! The width is the same everywhere, so there is one layout of data and one text of each kernel.
//! [`crate::base::simd`] has the rules for kernels.

mod lane_vec;
mod lanes;
mod memory;
mod real;

pub use lane_vec::LaneVec;
pub use lanes::{
    Floats, Ints, LANES, Mask, Pairs, Quad, append_selected, clamp_to, distinct_values, floats, gather, ints,
    lane_numbers, pairs, scatter, transpose_quads, words,
};
pub use memory::{CacheAligned, LookupTable, Lookups, prefetch};
pub use real::{Real, Wide};

pub(crate) use crate::base::simd::dispatch;
pub use crate::base::simd::{LEVEL, inlined};

/// As `array::map`, but always inlined.
#[inline(always)]
pub fn map3<T, U>([a, b, c]: [T; 3], convert: impl Fn(T) -> U) -> [U; 3] {
    [convert(a), convert(b), convert(c)]
}
