//! Transforms, quantises and reconstructs a macroblock's chroma.
//!
//! A chroma block covers 2×2 cells, so it needs H.264's whole 4×4 transform. All eight blocks go through it at once: a
//! vector holds one row of each, with a quadrant of the macroblock in each 128 bits, and Cb and Cr in turn.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u8x16, u8x64, u16x32, u32x4};

use super::band::{Cells, Chroma, absolute_difference};
use super::macroblock::{ChromaLevels, ZIGZAG};
use super::quantiser::Quantiser;

const LANES: usize = 32;
/// The lanes of one quadrant.
const QUADRANT_LANES: usize = 8;
/// The columns of a block, in the order in which the transform leaves them.
const COLUMNS: [usize; 4] = [0, 2, 3, 1];
/// Sizes are measured in sixteenths of a step.
const FRACTION_BITS: u32 = 4;
/// Added to a size before it is cut to a level. It is under a half, since a smaller level takes fewer bits.
const ROUNDING: i16 = 5;
const DC_ROUNDING: i32 = 6;
/// A level is worth the amount by which its size passes this. A block's AC levels are dropped unless they are worth more
/// than its flags, and a macroblock's likewise.
const WORTHLESS_SIZE: i16 = 11;
const BLOCK_FLAGS_WORTH: i16 = 2;
const MACROBLOCK_FLAGS_WORTH: i16 = 8;
/// A bound on a size there, so that all can be summed in 16 bits.
const MAX_WORTH_SIZE: i16 = 64;

type Rows<S> = [i16x32<S>; 4];

/// For each AC coefficient of the first block, in coding order, its lane among all four rows.
const AC_LANES: [u8; 16] = {
    let mut lanes = [0; 16];
    let mut position = 0;
    while position < 15 {
        let raster = ZIGZAG[position + 1];
        let mut place = 0;
        while COLUMNS[place] != raster % 4 {
            place += 1;
        }
        lanes[position] = (raster / 4 * LANES + 2 * place) as u8;
        position += 1;
    }
    lanes
};

/// For each row, from a bit for each lane of a quadrant to the bits of [`ChromaLevels::present`] for its two blocks.
static PRESENT_BITS: [[[u16; 2]; 256]; 4] = {
    let mut table = [[[0; 2]; 256]; 4];
    let mut index = 0;
    while index < 15 * 256 {
        let (position, lanes) = (index / 256, index % 256);
        let (row, lane) = (AC_LANES[position] as usize / LANES, AC_LANES[position] as usize % LANES);
        table[row][lanes][0] |= (lanes as u16 >> lane & 1) << position;
        table[row][lanes][1] |= (lanes as u16 >> (lane + 1) & 1) << position;
        index += 1;
    }
    table
};

/// `position` is in coding order, from 0 for the first AC coefficient.
#[inline(always)]
pub fn ac_level(levels: &ChromaLevels, block: usize, position: usize) -> i16 {
    let lane = usize::from(AC_LANES[position % 16]) + block / 2 * QUADRANT_LANES + block % 2;
    levels.ac.as_flattened()[lane % (4 * LANES)]
}

/// The tables for one quantiser.
pub struct ChromaCoder {
    /// What gives a coefficient's size, when four times it is multiplied by this and divided by 2^16.
    reciprocals: [[u16; LANES]; 4],
    scales: [[i16; LANES]; 4],
    dc_scale: i32,
    dc_reciprocal: i32,
}

impl ChromaCoder {
    pub fn new(quantiser: Quantiser) -> Self {
        let column_of = |lane: usize| COLUMNS[lane / 2 % 4];
        let reciprocal = |row: usize, lane: usize| {
            let column = column_of(lane);
            // The two transforms together have a gain of 4 along an even row or column, and of 5 along an odd one.
            let step = quantiser.scale(row, column) * (4 + row as i32 % 2) * (4 + column as i32 % 2);
            let is_dc = row + column == 0;
            if is_dc { 0 } else { u16::try_from((64 << (14 + FRACTION_BITS)) / step).unwrap_or(u16::MAX) }
        };
        Self {
            reciprocals: array::from_fn(|row| array::from_fn(|lane| reciprocal(row, lane))),
            scales: array::from_fn(|row| array::from_fn(|lane| quantiser.scale(row, column_of(lane)) as i16)),
            dc_scale: quantiser.scale(0, 0),
            dc_reciprocal: (2 << 16) / quantiser.scale(0, 0),
        }
    }

    /// Codes the difference between `source` and the prediction in `chroma`, and turns that into what a decoder gets.
    #[inline(always)]
    pub fn code<S: Simd>(&self, simd: S, source: &Chroma, chroma: &mut Chroma, levels: &mut ChromaLevels) {
        let predicted = load(simd, chroma);
        let mut rows = load(simd, source);
        for (row, predicted) in rows.iter_mut().zip(predicted) {
            *row -= predicted;
        }
        let coefficients = forward(rows);
        let dc = self.quantise_dc(coefficients[0].as_array());
        levels.dc = dc;
        levels.present = [0; _];
        levels.pattern = u8::from(dc != [[0; 4]; 2]);
        let mut residual = [i16x32::splat(simd, 0); 4];
        if let Some(ac) = self.quantise_ac(coefficients) {
            levels.pattern = 2;
            for row in 0..4 {
                ac[row].store_array(&mut levels.ac[row]);
                residual[row] = ac[row] * i16x32::load_array_ref(simd, &self.scales[row]);
                let quadrants = (ac[row].simd_ne(0).to_bitmask() as u32).to_le_bytes();
                for (present, lanes) in levels.present.as_chunks_mut::<2>().0.iter_mut().zip(quadrants) {
                    let bits: u32 = bytemuck::cast(PRESENT_BITS[row][usize::from(lanes)]);
                    *present = bytemuck::cast(bytemuck::cast::<_, u32>(*present) | bits);
                }
            }
            residual = inverse(residual);
        }
        if levels.pattern > 0 {
            // A block's DC passes through the inverse transform unchanged, so it can be added afterwards.
            let offsets = self.dequantised_dc(simd, dc) + 32;
            for (row, predicted) in residual.iter_mut().zip(predicted) {
                *row = ((*row + offsets) >> 6) + predicted;
            }
            store(residual, chroma);
        }
    }

    /// An estimate of what [`Self::code`] would take, in the units of luma's costs.
    #[inline(always)]
    pub fn cost<S: Simd>(&self, simd: S, source: &Chroma, predicted: &Chroma) -> u32 {
        (absolute_difference(simd, source, predicted) * self.dc_reciprocal as u32) >> 9
    }

    #[inline(always)]
    fn quantise_dc(&self, first_row: &[i16; LANES]) -> [[i16; 4]; 2] {
        let mut levels = [[0; 4]; 2];
        for (plane, levels) in levels.iter_mut().enumerate() {
            let of = |quadrant: usize| i32::from(first_row[quadrant * QUADRANT_LANES + plane]);
            for (level, sum) in levels.iter_mut().zip(hadamard([of(0), of(1), of(2), of(3)])) {
                let size = (sum.abs() * self.dc_reciprocal + (DC_ROUNDING << (16 - FRACTION_BITS))) >> 16;
                *level = (size * sum.signum()) as i16;
            }
        }
        levels
    }

    #[inline(always)]
    fn dequantised_dc<S: Simd>(&self, simd: S, levels: [[i16; 4]; 2]) -> i16x32<S> {
        let mut pairs = [[0_i16; 2]; 4];
        for (plane, [a, b, c, d]) in levels.into_iter().enumerate() {
            for (pair, sum) in pairs.iter_mut().zip(hadamard([a.into(), b.into(), c.into(), d.into()])) {
                pair[plane] = ((sum * self.dc_scale) >> 1) as i16;
            }
        }
        let [a, b, c, d]: [u32; 4] = bytemuck::cast(pairs);
        let upper = u32x4::splat(simd, a).combine(u32x4::splat(simd, b));
        upper.combine(u32x4::splat(simd, c).combine(u32x4::splat(simd, d))).bitcast()
    }

    /// `None` if no AC level is worth its bits.
    #[inline(always)]
    fn quantise_ac<S: Simd>(&self, coefficients: Rows<S>) -> Option<Rows<S>> {
        let simd = coefficients[0].simd;
        let zero = i16x32::splat(simd, 0);
        let mut levels = [zero; 4];
        let mut worth = zero;
        for row in 0..4 {
            let magnitude = (coefficients[row].abs() << 2).cast_unsigned();
            let size = high_product(magnitude, &self.reciprocals[row]).cast_signed();
            let level = (size + ROUNDING) >> FRACTION_BITS;
            levels[row] = coefficients[row].simd_lt(0).select(-level, level);
            worth += (size.min(MAX_WORTH_SIZE) - WORTHLESS_SIZE).max(0);
        }
        // Each of a block's four lanes gets its total.
        worth += reversed(worth);
        worth += swapped(worth);
        worth = (worth - BLOCK_FLAGS_WORTH).max(0);
        if worth.reduce_sum() <= 4 * MACROBLOCK_FLAGS_WORTH {
            return None;
        }
        for level in &mut levels {
            *level = worth.simd_gt(0).select(*level, zero);
        }
        Some(levels)
    }
}

#[inline(always)]
fn hadamard([a, b, c, d]: [i32; 4]) -> [i32; 4] {
    [a + b + c + d, a - b + c - d, a + b - c - d, a - b - c + d]
}

#[inline(always)]
fn high_product<S: Simd>(values: u16x32<S>, factors: &[u16; LANES]) -> u16x32<S> {
    let mut products = values.to_array();
    for (product, &factor) in products.iter_mut().zip(factors) {
        *product = ((u32::from(*product) * u32::from(factor)) >> 16) as u16;
    }
    u16x32::load_array(values.simd, products)
}

/// The forward 4×4 transform.
#[inline(always)]
fn forward<S: Simd>([a, b, c, d]: Rows<S>) -> Rows<S> {
    let (outer_sum, inner_sum, outer, inner) = (a + d, b + c, a - d, b - c);
    let mut rows =
        [outer_sum + inner_sum, outer + outer + inner, outer_sum - inner_sum, outer - inner - inner];
    for row in &mut rows {
        let folded = *row * by_column(a.simd, [1, 1, -1, -1]) + reversed(*row);
        *row = folded * by_column(a.simd, [1, -1, -2, 2]) + swapped(folded);
    }
    rows
}

/// The inverse transform of section 8.5.12.2, before its rounding.
#[inline(always)]
fn inverse<S: Simd>(mut rows: Rows<S>) -> Rows<S> {
    let simd = rows[0].simd;
    let is_odd_column = by_column(simd, [0, 0, 1, 1]).simd_eq(1);
    for row in &mut rows {
        let other = swapped(*row);
        let folded = *row * by_column(simd, [1, -1, -1, 1]) + is_odd_column.select(other >> 1, other);
        *row = folded * by_column(simd, [1, 1, -1, -1]) + reversed(folded);
    }
    let [a, b, c, d] = rows;
    let (sum, difference, inner, outer) = (a + c, a - c, (b >> 1) - d, b + (d >> 1));
    [sum + outer, difference + inner, difference - inner, sum - outer]
}

#[inline(always)]
fn by_column<S: Simd>(simd: S, [a, b, c, d]: [i16; 4]) -> i16x32<S> {
    i16x32::block_splat([a, a, b, b, c, c, d, d].simd_into(simd))
}

/// Each block's columns from right to left.
#[inline(always)]
fn reversed<S: Simd>(row: i16x32<S>) -> i16x32<S> {
    shuffled(row, [12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3])
}

/// Each block's first two columns exchanged, and its last two.
#[inline(always)]
fn swapped<S: Simd>(row: i16x32<S>) -> i16x32<S> {
    shuffled(row, [4, 5, 6, 7, 0, 1, 2, 3, 12, 13, 14, 15, 8, 9, 10, 11])
}

#[inline(always)]
fn shuffled<S: Simd>(row: i16x32<S>, bytes: [u8; 16]) -> i16x32<S> {
    row.swizzle_dyn_within_blocks(u8x64::block_splat(bytes.simd_into(row.simd)))
}

/// The cells' chroma, at two samples a cell each way.
#[inline(always)]
pub fn of_cells<S: Simd>(simd: S, cells: &Cells) -> Chroma {
    let mut chroma = Chroma::default();
    for (rows, cells) in chroma.as_chunks_mut::<2>().0.iter_mut().zip(cells) {
        let cells = u8x16::from_slice(simd, cells.as_flattened());
        *rows = [cells
            .swizzle_dyn_within_blocks([1, 2, 1, 2, 5, 6, 5, 6, 9, 10, 9, 10, 13, 14, 13, 14])
            .to_array(); 2];
    }
    chroma
}

#[inline(always)]
fn load<S: Simd>(simd: S, chroma: &Chroma) -> Rows<S> {
    let mut rows = [i16x32::splat(simd, 0); 4];
    for (y, row) in rows.iter_mut().enumerate() {
        let (upper, lower) = u8x16::load_array_ref(simd, &chroma[y])
            .combine(u8x16::load_array_ref(simd, &chroma[y + 4]))
            .widen();
        *row = upper.combine(lower).cast_signed();
    }
    rows
}

#[inline(always)]
fn store<S: Simd>(rows: Rows<S>, chroma: &mut Chroma) {
    for (y, row) in rows.into_iter().enumerate() {
        let (upper, lower) = row.max(0).cast_unsigned().split();
        let (upper, lower) = row.simd.saturating_narrow_u16x16(upper, lower).split();
        chroma[y] = upper.to_array();
        chroma[y + 4] = lower.to_array();
    }
}
