//! The ways of reaching memory that fearless_simd lacks.

use std::hint::black_box;

use fearless_simd::i32x4;
use fearless_simd::prelude::*;

use super::{Ints, LANES, inlined, ints};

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
        self.check(indices.simd, &[indices.to_array()]).look_up(indices.simd, 0)
    }

    /// Panics if an index is out of range. One test for many registers is cheaper than one for each.
    #[inline(always)]
    pub fn check<S: Simd>(self, simd: S, registers: &'a [[i32; LANES]]) -> Lookups<'a> {
        let mut greatest = ints(simd, 0).cast_unsigned();
        for indices in registers {
            greatest = greatest.max(Ints::load_array_ref(simd, indices).cast_unsigned());
        }
        assert!(greatest.simd_lt(u32::try_from(self.0.len()).unwrap_or(u32::MAX)).all_true());
        // Without this, each index might be extracted from a register, which is slower than loading it.
        Lookups { words: self.0, registers: black_box(registers) }
    }
}

/// Registers of indices that are known to be within a table.
#[derive(Clone, Copy)]
pub struct Lookups<'a> {
    words: &'a [i32],
    registers: &'a [[i32; LANES]],
}

impl Lookups<'_> {
    #[inline(always)]
    pub fn look_up<S: Simd>(self, simd: S, register: usize) -> Ints<S> {
        let indices = &self.registers[register];
        let word = inlined(
            #[inline(always)]
            |lane: usize| {
                // SAFETY: only `LookupTable::check` makes this type, and it has compared every index with the length.
                #[expect(unsafe_code)]
                unsafe {
                    *self.words.get_unchecked(indices[lane] as u32 as usize)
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
