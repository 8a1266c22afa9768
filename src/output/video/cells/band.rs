//! A frame in memory, as bands of one row of macroblocks each.

use std::array;
use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x16};

use crate::base::simd::inlined;

/// The width and height of a cell, in the video's pixels.
pub const CELL_PIXELS: u32 = 4;
/// The width and height of a macroblock, in cells.
pub const SIDE: usize = 4;
const CACHE_LINE_BYTES: usize = 64;

/// The Y, Cb and Cr of one cell, and a zero.
pub type Cell = [u8; 4];
/// A macroblock's cells, row by row.
pub type Cells = [[Cell; SIDE]; SIDE];
/// A macroblock's luma, with one value for each cell, row by row.
pub type Luma = [u8; SIDE * SIDE];
/// A macroblock's eight rows of eight chroma samples, with Cb and Cr in turn.
pub type Chroma = [[u8; 16]; 8];

/// A macroblock as a decoder has it.
#[derive(Clone, Copy)]
pub struct Samples {
    pub luma: Luma,
    pub chroma: Chroma,
}

/// One row of cells.
pub struct Row {
    /// What was drawn.
    pub source: Box<[Cell]>,
    /// What a decoder has.
    pub luma: Box<[u8]>,
    /// What a decoder has, for the upper and the lower half of the cells. A cell has two samples of Cb and Cr in each.
    pub chroma: [Box<[[u8; 4]]>; 2],
}

pub struct Band {
    pub rows: [Row; SIDE],
    /// For each macroblock, for how many frames its cells have not changed, up to 255.
    pub ages: Box<[u8]>,
}

impl Band {
    pub fn new(macroblocks: usize) -> Self {
        let width = macroblocks * SIDE;
        let row = |_| Row {
            source: vec![[0; 4]; width].into(),
            luma: vec![0; width].into(),
            chroma: array::from_fn(|_| vec![[0; 4]; width].into()),
        };
        Self { rows: array::from_fn(row), ages: vec![0; macroblocks].into() }
    }

    /// Reads the band from end to end. Coding reads too many rows at once for the processor to fetch them ahead.
    pub fn fetch_into_cache(&self) {
        for Row { source, luma, chroma: [upper, lower] } in &self.rows {
            for bytes in [source.as_flattened(), luma, upper.as_flattened(), lower.as_flattened()] {
                black_box(bytes.iter().step_by(CACHE_LINE_BYTES).fold(0, |all, byte| all | byte));
            }
        }
    }

    /// Stores the macroblock that starts at cell `x`.
    #[inline(always)]
    pub fn store(&mut self, x: usize, samples: &Samples) {
        for (y, row) in self.rows.iter_mut().enumerate() {
            row.luma[x..x + SIDE].copy_from_slice(&samples.luma[y * SIDE..][..SIDE]);
            for (half, chroma) in row.chroma.iter_mut().enumerate() {
                chroma[x..x + SIDE].as_flattened_mut().copy_from_slice(&samples.chroma[2 * y + half]);
            }
        }
    }
}

/// What was drawn in the macroblock's worth of these rows that starts at cell `x`.
#[inline(always)]
pub fn load_cells(rows: &[&Row; SIDE], x: usize) -> Cells {
    let mut cells = Cells::default();
    for (cells, row) in cells.iter_mut().zip(rows) {
        cells.copy_from_slice(&row.source[x..x + SIDE]);
    }
    cells
}

/// What a decoder has there.
#[inline(always)]
pub fn load_samples(rows: &[&Row; SIDE], x: usize) -> Samples {
    let mut samples = Samples { luma: [0; _], chroma: [[0; _]; _] };
    for (y, row) in rows.iter().enumerate() {
        samples.luma[y * SIDE..][..SIDE].copy_from_slice(&row.luma[x..x + SIDE]);
        for (half, chroma) in row.chroma.iter().enumerate() {
            samples.chroma[2 * y + half].copy_from_slice(chroma[x..x + SIDE].as_flattened());
        }
    }
    samples
}

/// The sum of the absolute differences between two lists of rows, of which there are at most eight.
#[inline(always)]
pub fn absolute_difference<S: Simd>(simd: S, a: &[[u8; 16]], b: &[[u8; 16]]) -> u32 {
    let load = inlined(
        #[inline(always)]
        |[first, second]: &[[u8; 16]; 2]| {
            u8x16::load_array_ref(simd, first).combine(u8x16::load_array_ref(simd, second))
        },
    );
    let mut sums = u16x16::splat(simd, 0);
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        let (a, b) = (load(a), load(b));
        sums += simd.pairwise_widening_add_u8x32(a.max(b) - a.min(b));
    }
    sums.reduce_sum().into()
}
