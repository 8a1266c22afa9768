//! Short names for lane-wise operations.

use fearless_simd::prelude::*;

#[inline(always)]
pub fn floats<S: Simd>(simd: S, value: f32) -> S::f32s {
    S::f32s::splat(simd, value)
}

#[inline(always)]
pub fn ints<S: Simd>(simd: S, value: i32) -> S::i32s {
    S::i32s::splat(simd, value)
}

/// Into `0..=most`. NaN gives 0 on x86 and NaN elsewhere, where it still converts to the integer 0.
#[inline(always)]
pub fn limit<S: Simd>(value: S::f32s, most: f32) -> S::f32s {
    value.max(0.0).min(most)
}
