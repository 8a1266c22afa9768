//! Lane-wise helpers with the same result at every SIMD level, NaN included.

use fearless_simd::prelude::*;

#[inline(always)]
pub fn floats<S: Simd>(simd: S, value: f32) -> S::f32s {
    S::f32s::splat(simd, value)
}

#[inline(always)]
pub fn ints<S: Simd>(simd: S, value: i32) -> S::i32s {
    S::i32s::splat(simd, value)
}

/// Into `0..=most`, with NaN going to 0. The library's `max` leaves NaN to the processor.
#[inline(always)]
pub fn limit<S: Simd>(simd: S, value: S::f32s, most: f32) -> S::f32s {
    let (zero, most) = (floats(simd, 0.0), floats(simd, most));
    let value = value.simd_gt(zero).select(value, zero);
    value.simd_lt(most).select(value, most)
}

/// `table[index]` for each lane.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, table: &[u32], indices: S::i32s) -> S::i32s {
    let Some(last) = table.len().checked_sub(1) else { return ints(simd, 0) };
    let indices = indices.to_array();
    S::i32s::from_fn(simd, |lane| table[(indices.as_ref()[lane] as u32 as usize).min(last)] as i32)
}
