//! Depth and marks for a band of rows.
//!
//! Pixels are stored in blocks of four by four, so that a small triangle touches few and each is one aligned load.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::i32x4;
use fearless_simd::prelude::*;

use super::batch::{Plane, Triangle};
use super::lanes::{Floats, LANES, inlined};

/// Of a block, in pixels.
pub const SIDE: usize = 4;
/// Each lane's place in its block.
pub const COLUMNS: [f32; LANES] = [0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.];
pub const ROWS: [f32; LANES] = [0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    /// The bits of 1/depth, which sort as integers do. Zero is infinitely far. It never falls, even on a tie.
    pub depths: [i32; LANES],
    /// An outline's mark, or zero; and once shaded, a colour with red in the low byte.
    pub marks: [i32; LANES],
}

#[derive(Default)]
pub struct Canvas {
    /// Row by row. All are zero between bands.
    pub blocks: Vec<Block>,
    pub width: usize,
    /// Of the picture. They start on a block's edge.
    pub rows: Range<u32>,
}

impl Canvas {
    pub fn begin(&mut self, width: u32, rows: Range<u32>) {
        (self.width, self.rows) = (width as usize, rows);
        self.blocks.resize(self.stride() * self.rows.len().div_ceil(SIDE), Block::zeroed());
    }

    /// The blocks in one row.
    pub fn stride(&self) -> usize {
        self.width.div_ceil(SIDE)
    }
}

/// The blocks of a tile: side by side, they are a register of each of four rows.
pub const TILE: usize = LANES / SIDE;

/// Writes the marks of whole rows of blocks as pixels.
#[inline(always)]
pub fn copy_out<S: Simd>(simd: S, blocks: &[Block], pixels: &mut [[u8; 4]], width: usize) {
    for (blocks, rows) in blocks.chunks(width.div_ceil(SIDE)).zip(pixels.chunks_mut(width * SIDE)) {
        for (y, row) in rows.chunks_exact_mut(width).enumerate().take(SIDE) {
            let quad = inlined(
                #[inline(always)]
                |block: &Block| i32x4::from_slice(simd, &block.marks[y * SIDE..][..SIDE]),
            );
            let (lines, rest) = row.as_chunks_mut::<LANES>();
            for (line, [a, b, c, d]) in lines.iter_mut().zip(blocks.as_chunks::<TILE>().0) {
                let run = simd.combine_i32x8(
                    simd.combine_i32x4(quad(a), quad(b)),
                    simd.combine_i32x4(quad(c), quad(d)),
                );
                *line = run.to_array().map(i32::to_le_bytes);
            }
            let marks =
                blocks[lines.len() * TILE..].iter().flat_map(|block| &block.marks[y * SIDE..][..SIDE]);
            rest.iter_mut().zip(marks).for_each(|(pixel, mark)| *pixel = mark.to_le_bytes());
        }
    }
}

/// A block's pixel centres. They are multiples of a subpixel, so all sums of them are exact.
#[derive(Clone, Copy)]
pub struct Spots<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
}

impl<S: Simd> Spots<S> {
    /// Of the block whose first centre this is.
    #[inline(always)]
    pub fn around(simd: S, [x, y]: [f32; 2]) -> Self {
        Self { x: Floats::load_array(simd, COLUMNS) + x, y: Floats::load_array(simd, ROWS) + y }
    }

    /// Measured from the triangle's origin, as its planes need.
    #[inline(always)]
    pub fn within(self, triangle: &Triangle) -> Self {
        Self { x: self.x - triangle.origin.x, y: self.y - triangle.origin.y }
    }

    #[inline(always)]
    pub fn on(self, plane: &Plane) -> Floats<S> {
        (self.y * plane.down + plane.value) + self.x * plane.across
    }
}
