//! The two ways of reaching memory that the portable SIMD library lacks.

use fearless_simd::i32x4;
use fearless_simd::prelude::*;

use super::lanes::{Ints, LANES, inlined};

/// Words to look up by index. Plain loads do it, since on Ice Lake the gather instruction is slower than they are.
#[derive(Clone, Copy)]
pub struct Table<'a>(&'a [i32]);

impl<'a> Table<'a> {
    #[inline(always)]
    pub fn new(words: &'a [i32]) -> Self {
        Self(words)
    }

    #[inline(always)]
    pub fn look_up<S: Simd>(self, indices: Ints<S>) -> Ints<S> {
        self.look_up_stored(indices.simd, &indices.to_array())
    }

    /// Panics if an index is out of range, after one test for all of them.
    #[inline(always)]
    pub fn look_up_stored<S: Simd>(self, simd: S, indices: &[i32; LANES]) -> Ints<S> {
        let count = u32::try_from(self.0.len()).unwrap_or(u32::MAX);
        assert!(Ints::load_array_ref(simd, indices).cast_unsigned().simd_lt(count).all_true());
        // Or each index would be taken out of the register, which is slower than loading it.
        let indices = std::hint::black_box(indices);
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
pub fn prefetch(at: *const u8) {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = fearless_simd::Level::baseline().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn ask(token: Sse2, at: *const u8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(at.cast());
            }
        );
        ask(token, at);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = at;
}
