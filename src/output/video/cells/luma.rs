//! Quantises and reconstructs a macroblock's luma, which is one value for each cell.
//!
//! A flat 4×4 block has only a DC coefficient, so after motion compensation each cell's difference is quantised on its
//! own. In Intra 16×16, the sixteen differences go through a Hadamard transform first.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, u8x16, u8x32, u16x16, u32x8, u64x4};

use super::band::{Cells, Luma};
use super::macroblock::{LumaLevels, ZIGZAG};
use super::quantiser::Quantiser;

/// A value for each cell of a macroblock, row by row.
pub type Lanes<S> = i16x16<S>;

/// Sizes are measured in sixteenths of a step.
const FRACTION_BITS: u32 = 4;
/// Added to a size before it is cut to a level. It is under a half, since a smaller level takes fewer bits.
const ROUNDING: i16 = 5;
/// Past this size, a level's bits grow a quarter as fast.
const CHEAP_SIZE: i16 = 48;
/// A bound on a size in a cost, so that sixteen can be summed in 16 bits.
const MAX_COSTED_SIZE: i16 = 1000;

pub struct LumaCoder {
    /// A cell's step is a 64th of this, and a Hadamard coefficient's is a 16th.
    scale: i16,
    /// 2^22 over the scale.
    reciprocal: u16,
}

impl LumaCoder {
    pub fn new(quantiser: Quantiser) -> Self {
        let scale = quantiser.scale(0, 0);
        Self { scale: scale as i16, reciprocal: u16::try_from((1 << 22) / scale).unwrap_or(u16::MAX) }
    }

    /// Codes `source` less the prediction in `luma`, and turns that into what a decoder gets.
    #[inline(always)]
    pub fn code_cells<S: Simd>(&self, source: Lanes<S>, luma: &mut Luma) -> LumaLevels {
        let predicted = widened(source.simd, luma);
        let differences = source - predicted;
        let levels = quantised(differences, self.cell_sizes(differences));
        *luma = narrowed(predicted + ((levels * self.scale + 32) >> 6));
        stored(levels)
    }

    /// The same through the Hadamard transform (section 8.5.10).
    #[inline(always)]
    pub fn code_transformed<S: Simd>(&self, source: Lanes<S>, luma: &mut Luma) -> LumaLevels {
        let simd = source.simd;
        let predicted = widened(simd, luma);
        let coefficients = hadamard(source - predicted);
        let levels = quantised(coefficients, self.coefficient_sizes(coefficients));
        let mut changes = hadamard(levels).to_array();
        for change in &mut changes {
            // The standard rounds off 2 bits and then 6.
            *change = ((i32::from(*change) * i32::from(self.scale) + 2 + (32 << 2)) >> 8) as i16;
        }
        *luma = narrowed(predicted + Lanes::load_array(simd, changes));
        let mut scanned = [0; 16];
        for (level, position) in scanned.iter_mut().zip(ZIGZAG) {
            *level = levels[position];
        }
        stored(Lanes::load_array(simd, scanned))
    }

    /// An estimate of what [`Self::code_cells`] would take.
    #[inline(always)]
    pub fn cells_cost<S: Simd>(&self, source: Lanes<S>, predicted: &Luma) -> u32 {
        cost(self.cell_sizes(source - widened(source.simd, predicted)))
    }

    /// An estimate of what [`Self::code_transformed`] would take.
    #[inline(always)]
    pub fn transformed_cost<S: Simd>(&self, source: Lanes<S>, predicted: &Luma) -> u32 {
        cost(self.coefficient_sizes(hadamard(source - widened(source.simd, predicted))))
    }

    #[inline(always)]
    fn cell_sizes<S: Simd>(&self, differences: Lanes<S>) -> Lanes<S> {
        self.in_cell_steps(differences.abs() << FRACTION_BITS)
    }

    #[inline(always)]
    fn coefficient_sizes<S: Simd>(&self, coefficients: Lanes<S>) -> Lanes<S> {
        self.in_cell_steps(coefficients.abs() << (FRACTION_BITS - 2))
    }

    #[inline(always)]
    fn in_cell_steps<S: Simd>(&self, values: Lanes<S>) -> Lanes<S> {
        let mut products = values.cast_unsigned().to_array();
        for product in &mut products {
            *product = ((u32::from(*product) * u32::from(self.reciprocal)) >> 16) as u16;
        }
        u16x16::load_array(values.simd, products).cast_signed()
    }
}

/// The cells' own luma.
#[inline(always)]
pub fn of_cells<S: Simd>(simd: S, cells: &Cells) -> Lanes<S> {
    let [upper, lower]: [[u32; 8]; 2] = bytemuck::cast(*cells);
    simd.relaxed_narrow_u32x8(u32x8::load_array(simd, upper) & 255, u32x8::load_array(simd, lower) & 255)
        .cast_signed()
}

#[inline(always)]
fn cost<S: Simd>(sizes: Lanes<S>) -> u32 {
    (sizes.min(MAX_COSTED_SIZE) + sizes.min(CHEAP_SIZE) * 3).reduce_sum() as u32 / 4
}

#[inline(always)]
fn quantised<S: Simd>(values: Lanes<S>, sizes: Lanes<S>) -> Lanes<S> {
    let levels = (sizes + ROUNDING) >> FRACTION_BITS;
    values.simd_lt(0).select(-levels, levels)
}

#[inline(always)]
fn stored<S: Simd>(levels: Lanes<S>) -> LumaLevels {
    LumaLevels { levels: levels.to_array(), present: levels.simd_ne(0).to_bitmask() as u16 }
}

#[inline(always)]
fn widened<S: Simd>(simd: S, luma: &Luma) -> Lanes<S> {
    let (upper, lower) = u8x16::load_array_ref(simd, luma).widen();
    upper.combine(lower).cast_signed()
}

#[inline(always)]
fn narrowed<S: Simd>(values: Lanes<S>) -> Luma {
    let (upper, lower) = values.max(0).cast_unsigned().split();
    values.simd.saturating_narrow_u16x8(upper, lower).to_array()
}

/// The 4×4 transform, which is its own inverse apart from a factor of 16.
///
/// Along each axis, `a, b, c, d` become `a + d, a - d, b + c, b - c`, and then the sums and differences of those.
#[inline(always)]
fn hadamard<S: Simd>(values: Lanes<S>) -> Lanes<S> {
    let simd = values.simd;
    let (upper, lower) = values.split();
    let lower = lower.slide::<4>(lower);
    let folded = (upper + lower).combine(upper - lower);
    let rows =
        folded * repeated(simd, [1, 1, 1, 1, -1, -1, -1, -1]) + folded.slide_within_blocks::<4>(folded);
    // That left the rows in the order 0, 2, 1, 3.
    let (even, odd) = rows.bitcast::<u64x4<S>>().split();
    let (upper, lower) = even.interleave(odd);
    let rows: Lanes<S> = upper.combine(lower).bitcast();

    let firsts = shuffled(rows, [0, 1, 0, 1, 2, 3, 2, 3, 8, 9, 8, 9, 10, 11, 10, 11]);
    let lasts = shuffled(rows, [6, 7, 6, 7, 4, 5, 4, 5, 14, 15, 14, 15, 12, 13, 12, 13]);
    let folded = firsts + lasts * repeated(simd, [1, -1, 1, -1, 1, -1, 1, -1]);
    let other_halves = shuffled(folded, [4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11]);
    folded * repeated(simd, [1, 1, -1, -1, 1, 1, -1, -1]) + other_halves
}

#[inline(always)]
fn repeated<S: Simd>(simd: S, two_rows: [i16; 8]) -> Lanes<S> {
    Lanes::block_splat(two_rows.simd_into(simd))
}

/// `bytes` are indices into each two rows.
#[inline(always)]
fn shuffled<S: Simd>(values: Lanes<S>, bytes: [u8; 16]) -> Lanes<S> {
    values.swizzle_dyn_within_blocks(u8x32::block_splat(bytes.simd_into(values.simd)))
}
