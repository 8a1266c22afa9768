//! Sixteen values at a time: one register with AVX-512, and two or four on other processors.
//!
//! Everything that touches these must be inlined into a `dispatch!`, or it is compiled without the wide
//! instructions. That is why this module's users loop where they might `map`.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, i32x16, mask32x16};

use super::lighting::Real;

pub const LANES: usize = crate::draw::MOST_LANES;

pub type Floats<S> = f32x16<S>;
pub type Ints<S> = i32x16<S>;
pub type Mask<S> = mask32x16<S>;
/// Four words of one record. Whole quads load far faster than single words gather.
pub type Quad = [f32; 4];

#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// As fearless_simd's `dispatch!`, without its level for SSE4.2. Each level is another copy of the rasteriser to compile.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        macro_rules! with {
            ($token:expr) => {{
                let token = $token;
                let $simd = token;
                fearless_simd::Simd::vectorize(token, #[inline(always)] || $work)
            }};
        }
        #[cfg(target_arch = "x86_64")]
        let done = match ($level.as_avx512(), $level.as_avx2(), $level.as_sse2()) {
            (Some(token), ..) => with!(token),
            (_, Some(token), _) => with!(token),
            (.., Some(token)) => with!(token),
            _ => unreachable!("every x86-64 processor has SSE2"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let done = fearless_simd::dispatch!($level, token => with!(token));
        done
    }};
}
pub(super) use dispatch;

#[inline(always)]
pub fn floats<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

#[inline(always)]
pub fn ints<S: Simd>(simd: S, value: i32) -> Ints<S> {
    Ints::splat(simd, value)
}

/// A closure can be marked `#[inline(always)]` only where it is an argument.
#[inline(always)]
pub fn inlined<F>(closure: F) -> F {
    closure
}

/// From 0 to 15.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Ints<S> {
    Ints::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// Into `0..=most`. NaN gives 0 on x86 and NaN elsewhere, where it still converts to the integer 0.
#[inline(always)]
pub fn limit<S: Simd>(value: Floats<S>, most: f32) -> Floats<S> {
    value.max(0.0).min(most)
}

/// Writes the chosen lanes to the front of `to`, which must have room for all, and counts them.
#[inline(always)]
pub fn append<S: Simd>(values: Ints<S>, chosen: Mask<S>, to: &mut [i32]) -> usize {
    values.compress(chosen).store_slice(&mut to[..LANES]);
    chosen.to_bitmask().count_ones() as usize
}

/// Gives each value that is in the `left` lanes once, with the lanes that have it.
#[inline(always)]
pub fn distinct<S: Simd>(values: Ints<S>, mut left: u64) -> impl FnMut() -> Option<(usize, Mask<S>)> {
    #[inline(always)]
    move || {
        let value = *values.as_slice().get(left.trailing_zeros() as usize)?;
        let lanes = values.simd_eq(value);
        left &= !lanes.to_bitmask();
        Some((value as u32 as usize, lanes))
    }
}

/// From a record of quads for each lane to a vector for each of their words.
#[inline(always)]
pub fn gather<S: Simd, const QUADS: usize>(
    simd: S,
    record: impl Fn(usize) -> [Quad; QUADS],
) -> [[Floats<S>; 4]; QUADS] {
    let mut words = [[floats(simd, 0.0); 4]; QUADS];
    macro_rules! four_lanes {
        ($($group:literal)*) => {$(
            let records = [record(4 * $group), record(4 * $group + 1), record(4 * $group + 2), record(4 * $group + 3)];
            for (quad, words) in words.iter_mut().enumerate() {
                let pair = inlined( #[inline(always)] |first: usize| {
                    let load = f32x4::load_array;
                    simd.combine_f32x4(load(simd, records[first][quad]), load(simd, records[first + 1][quad]))
                });
                words[$group] = simd.combine_f32x8(pair(0), pair(2));
            }
        )*};
    }
    four_lanes!(0 1 2 3);
    for words in &mut words {
        let ((ac, bd), (ac_too, bd_too)) = (words[0].deinterleave(words[1]), words[2].deinterleave(words[3]));
        let ((a, c), (b, d)) = (ac.deinterleave(ac_too), bd.deinterleave(bd_too));
        *words = [a, b, c, d];
    }
    words
}

/// The reverse of `gather`: writes one quad of each lane's record.
#[inline(always)]
pub fn scatter<S: Simd, const QUADS: usize>(
    [a, b, c, d]: [Floats<S>; 4],
    quad: usize,
    records: &mut [[Quad; QUADS]; LANES],
) {
    let ((ac, ac_too), (bd, bd_too)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) = (ac.interleave(bd), ac_too.interleave(bd_too));
    for (four, records) in [first, second, third, fourth].iter().zip(records.as_chunks_mut::<4>().0) {
        let (low, high) = four.split();
        let ((p, q), (r, s)) = (low.split(), high.split());
        (records[0][quad], records[1][quad]) = (p.to_array(), q.to_array());
        (records[2][quad], records[3][quad]) = (r.to_array(), s.to_array());
    }
}

/// Floats, as a [`Real`].
#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(pub Floats<S>);

macro_rules! lane_wise {
    ($($name:ident $method:ident $other:ty, $right:ident => $value:expr;)*) => {$(
        impl<S: Simd> std::ops::$name<$other> for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $right: $other) -> Self {
                Self(std::ops::$name::$method(self.0, $value))
            }
        }
    )*};
}

lane_wise! {
    Add add Wide<S>, right => right.0;
    Sub sub Wide<S>, right => right.0;
    Mul mul Wide<S>, right => right.0;
    Div div Wide<S>, right => right.0;
    Add add f32, right => right;
    Mul mul f32, right => right;
}

impl<S: Simd> Real for Wide<S> {
    #[inline(always)]
    fn like(self, value: f32) -> Self {
        Self(floats(self.0.simd, value))
    }

    #[inline(always)]
    fn root(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn limit(self, most: f32) -> Self {
        Self(self.0.simd_gt(0.0).select(self.0.min(most), self.like(0.0).0))
    }

    #[inline(always)]
    fn is_either_positive(self, other: Self) -> bool {
        (self.0.simd_gt(0.0) | other.0.simd_gt(0.0)).all_true()
    }
}
