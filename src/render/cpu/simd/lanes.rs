//! The vector types, and the ways of moving values between their lanes and ordinary records.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, i16x32, i32x16, mask32x16};

use super::inlined;
use crate::draw::MAX_LANES;

pub const LANES: usize = MAX_LANES;

pub type Floats<S> = f32x16<S>;
pub type Ints<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;
/// An X in the low half of each lane and a Y in the high half, so that one instruction does for both.
pub type Pairs<S> = i16x32<S>;
/// Four neighbouring 32-bit words of one record. Whole quads load far faster than single words gather.
pub type Quad = [f32; 4];

/// `value` in every lane.
#[inline(always)]
pub fn floats<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

/// `value` in every lane.
#[inline(always)]
pub fn ints<S: Simd>(simd: S, value: i32) -> Ints<S> {
    Ints::splat(simd, value)
}

#[inline(always)]
pub fn pairs<S: Simd>(words: Ints<S>) -> Pairs<S> {
    words.bitcast()
}

#[inline(always)]
pub fn words<S: Simd>(pairs: Pairs<S>) -> Ints<S> {
    pairs.bitcast()
}

/// From 0 to 15.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Ints<S> {
    Ints::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// Clamps to `0..=max`. NaN gives 0 on x86 and NaN elsewhere, where it still converts to the integer 0.
#[inline(always)]
pub fn clamp_to<S: Simd>(value: Floats<S>, max: f32) -> Floats<S> {
    value.max(0.0).min(max)
}

/// Writes the selected lanes to the front of `out`, and counts them. It overwrites a whole register's worth.
#[inline(always)]
pub fn append_selected<S: Simd>(values: Ints<S>, selected: Mask<S>, out: &mut [i32]) -> usize {
    let out = &mut out[..LANES];
    if S::i32s::LEN == LANES {
        values.compress(selected).store_slice(out);
        return selected.to_bitmask().count_ones() as usize;
    }
    // Two stores that overlap are cheaper than joining the halves in registers.
    let (low, high) = values.split();
    let (low_selected, high_selected) = values.simd.split_mask32x16(selected);
    let low_count = (low_selected.to_bitmask() as u8).count_ones() as usize;
    low.compress(low_selected).store_slice(&mut out[..LANES / 2]);
    high.compress(high_selected).store_slice(&mut out[low_count..][..LANES / 2]);
    low_count + high_selected.to_bitmask().count_ones() as usize
}

/// Each call of the result gives another of the values in the `remaining` lanes, with every lane that has it.
/// `remaining` has a bit for each lane.
#[inline(always)]
pub fn distinct_values<S: Simd>(
    values: Ints<S>,
    mut remaining: u64,
) -> impl FnMut() -> Option<(usize, Mask<S>)> {
    #[inline(always)]
    move || {
        let value = *values.as_slice().get(remaining.trailing_zeros() as usize)?;
        let lanes = values.simd_eq(value);
        remaining &= !lanes.to_bitmask();
        Some((value as u32 as usize, lanes))
    }
}

/// Transposes a record of quads for each lane into a vector for each word of those quads.
#[inline(always)]
pub fn gather<S: Simd, const QUADS: usize>(
    simd: S,
    record: impl Fn(usize) -> [Quad; QUADS],
) -> [[Floats<S>; 4]; QUADS] {
    // A half at a time, so that AVX2 has the registers for it. The macro unrolls the loop over the halves.
    let half = inlined(
        #[inline(always)]
        |first: usize| {
            let mut words = [[f32x8::splat(simd, 0.0); 4]; QUADS];
            macro_rules! two_lanes {
                ($($lane:literal)*) => {$(
                    let (low, high) = (record(first + $lane), record(first + $lane + 4));
                    for (quad, words) in words.iter_mut().enumerate() {
                        words[$lane] = f32x4::load_array(simd, low[quad]).combine(f32x4::load_array(simd, high[quad]));
                    }
                )*};
            }
            two_lanes!(0 1 2 3);
            for words in &mut words {
                *words = transpose_quads(*words);
            }
            words
        },
    );
    let (low, high) = (half(0), half(LANES / 2));
    let mut words = [[floats(simd, 0.0); 4]; QUADS];
    for quad in 0..QUADS {
        for word in 0..4 {
            words[quad][word] = low[quad][word].combine(high[quad][word]);
        }
    }
    words
}

/// The reverse of [`gather`], for one quad: writes the four vectors as quad number `quad` of each lane's record.
#[inline(always)]
pub fn scatter<S: Simd, const QUADS: usize>(
    [a, b, c, d]: [Floats<S>; 4],
    quad: usize,
    records: &mut [[Quad; QUADS]; LANES],
) {
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    let halves = [transpose_quads([a.0, b.0, c.0, d.0]), transpose_quads([a.1, b.1, c.1, d.1])];
    for (half, records) in halves.iter().zip(records.as_chunks_mut::<8>().0) {
        for (lane, two_quads) in half.iter().enumerate() {
            let (low, high) = two_quads.split();
            records[lane][quad] = low.to_array();
            records[lane + 4][quad] = high.to_array();
        }
    }
}

/// Takes the vectors' low quads as the rows of one 4×4 matrix, and their high quads as another, and transposes both.
#[inline(always)]
pub fn transpose_quads<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac_low, ac_high) = interleave_quads(a, c);
    let (bd_low, bd_high) = interleave_quads(b, d);
    let (first, second) = interleave_quads(ac_low, bd_low);
    let (third, fourth) = interleave_quads(ac_high, bd_high);
    [first, second, third, fourth]
}

/// Interleaves the low quads, and apart from them the high ones. On AVX2, a shuffle across the two is far slower.
#[inline(always)]
fn interleave_quads<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = a.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(token: Avx2, a: __m256, b: __m256) -> (__m256, __m256) {
                (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b))
            }
        );
        let (low, high) = unpack(token, a.into(), b.into());
        return (low.simd_into(a.simd), high.simd_into(a.simd));
    }
    let (a, b) = (a.split(), b.split());
    let (low, high) = (a.0.interleave(b.0), a.1.interleave(b.1));
    (low.0.combine(high.0), low.1.combine(high.1))
}
