//! The ways of reaching memory that fearless_simd lacks.

use std::hint::black_box;

use fearless_simd::i32x4;
use fearless_simd::prelude::*;

use super::{Ints, LANES, inlined};

/// Starts on a cache line, so that no register of it is split between two.
#[repr(align(64))]
pub struct CacheAligned<T>(pub T);

/// Words to look up, one for each lane. Plain loads do it, since on Ice Lake the gather instruction is slower.
#[derive(Clone, Copy)]
pub struct LookupTable<'a>(&'a [i32]);

impl<'a> LookupTable<'a> {
    #[inline(always)]
    pub fn new(words: &'a [i32]) -> Self {
        Self(words)
    }

    /// Panics if an index is out of range.
    #[inline(always)]
    pub fn look_up<S: Simd>(self, indices: Ints<S>) -> Ints<S> {
        self.look_up_stored(indices.simd, &indices.to_array())
    }

    /// As [`Self::look_up`], for indices that are in memory already.
    #[inline(always)]
    pub fn look_up_stored<S: Simd>(self, simd: S, indices: &[i32; LANES]) -> Ints<S> {
        let count = u32::try_from(self.0.len()).unwrap_or(u32::MAX);
        assert!(Ints::load_array_ref(simd, indices).cast_unsigned().simd_lt(count).all_true());
        // Without this, each index would be extracted from the register, which is slower than loading it.
        let indices = black_box(indices);
        let word = inlined(
            #[inline(always)]
            |lane: usize| {
                // SAFETY: every index has just been compared with the length.
                #[expect(unsafe_code)]
                unsafe {
                    *self.0.get_unchecked(indices[lane] as u32 as usize)
                }
            },
        );
        let four = inlined(
            #[inline(always)]
            |at: usize| i32x4::load_array(simd, [word(at), word(at + 1), word(at + 2), word(at + 3)]),
        );
        simd.combine_i32x8(simd.combine_i32x4(four(0), four(4)), simd.combine_i32x4(four(8), four(12)))
    }
}

/// Asks for a cache line early. Any address will do, since nothing is read.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = fearless_simd::Level::baseline().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn prefetch_to_l2(token: Sse2, address: *const u8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
            }
        );
        prefetch_to_l2(token, address);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
