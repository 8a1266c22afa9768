//! The vector types, and the ways of moving values between their lanes and ordinary records.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, i32x16, mask32x16};

use super::inlined;
use crate::draw::MAX_LANES;

pub const LANES: usize = MAX_LANES;

pub type Floats<S> = f32x16<S>;
pub type Ints<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;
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
    values.compress(selected).store_slice(&mut out[..LANES]);
    selected.to_bitmask().count_ones() as usize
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
    let mut words = [[floats(simd, 0.0); 4]; QUADS];
    // First each vector takes one quad of four records. The macro unrolls the loop over those groups of four.
    macro_rules! four_lanes {
        ($($group:literal)*) => {$(
            let records = [record(4 * $group), record(4 * $group + 1), record(4 * $group + 2), record(4 * $group + 3)];
            for (quad, words) in words.iter_mut().enumerate() {
                let pair = inlined(#[inline(always)] |first: usize| {
                    let load = f32x4::load_array;
                    simd.combine_f32x4(load(simd, records[first][quad]), load(simd, records[first + 1][quad]))
                });
                words[$group] = simd.combine_f32x8(pair(0), pair(2));
            }
        )*};
    }
    four_lanes!(0 1 2 3);
    // Then two rounds of shuffles part the quads' words, a, b, c and d.
    for words in &mut words {
        let (ac_low, bd_low) = words[0].deinterleave(words[1]);
        let (ac_high, bd_high) = words[2].deinterleave(words[3]);
        let (a, c) = ac_low.deinterleave(ac_high);
        let (b, d) = bd_low.deinterleave(bd_high);
        *words = [a, b, c, d];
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
    let (ac_low, ac_high) = a.interleave(c);
    let (bd_low, bd_high) = b.interleave(d);
    let (first, second) = ac_low.interleave(bd_low);
    let (third, fourth) = ac_high.interleave(bd_high);
    for (four_quads, records) in [first, second, third, fourth].iter().zip(records.as_chunks_mut::<4>().0) {
        let (low, high) = four_quads.split();
        let (p, q) = low.split();
        let (r, s) = high.split();
        records[0][quad] = p.to_array();
        records[1][quad] = q.to_array();
        records[2][quad] = r.to_array();
        records[3][quad] = s.to_array();
    }
}
