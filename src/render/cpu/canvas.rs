//! Depth and marks for a band of rows.
//!
//! Pixels are stored in blocks of four by four, so that a small triangle touches few and each is one aligned load.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::batch::{Plane, Triangle};
use super::lanes::{Floats, LANES};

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
    /// Row by row.
    pub blocks: Vec<Block>,
    pub width: usize,
    /// Of the picture. They start on a block's edge.
    pub rows: Range<u32>,
}

impl Canvas {
    #[inline(always)]
    pub fn begin(&mut self, width: u32, rows: Range<u32>) {
        (self.width, self.rows) = (width as usize, rows);
        self.blocks.clear();
        self.blocks.resize(self.stride() * self.rows.len().div_ceil(SIDE), Block::zeroed());
    }

    /// The blocks in one row.
    pub fn stride(&self) -> usize {
        self.width.div_ceil(SIDE)
    }

    /// Writes the marks as plain rows.
    #[inline(always)]
    pub fn copy_out(&self, pixels: &mut [[u8; 4]]) {
        for (blocks, rows) in self.blocks.chunks(self.stride()).zip(pixels.chunks_mut(self.width * SIDE)) {
            copy_row(blocks, rows, self.width);
        }
    }
}

/// Four blocks at a time, which is a whole cache line of each of up to four rows.
#[inline(always)]
pub fn copy_row(blocks: &[Block], rows: &mut [[u8; 4]], width: usize) {
    let whole = if rows.len() == width * SIDE { width / LANES } else { 0 };
    for (line, four) in blocks.as_chunks::<4>().0[..whole].iter().enumerate() {
        let [a, b, c, d]: [&[[i32; SIDE]; SIDE]; 4] =
            [0, 1, 2, 3].map(|index| bytemuck::cast_ref(&four[index].marks));
        for y in 0..SIDE {
            let run: [i32; LANES] = bytemuck::cast([a[y], b[y], c[y], d[y]]);
            rows[y * width + line * LANES..][..LANES].copy_from_slice(&run.map(i32::to_le_bytes));
        }
    }
    for (y, row) in rows.chunks_exact_mut(width).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate().skip(whole * LANES) {
            *pixel = blocks[x / SIDE].marks[y * SIDE + x % SIDE].to_le_bytes();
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
    /// Of the block whose top left pixel this is.
    #[inline(always)]
    pub fn of_block(simd: S, x: i32, y: i32) -> Self {
        Self {
            x: Floats::load_array(simd, COLUMNS) + (x as f32 + 0.5),
            y: Floats::load_array(simd, ROWS) + (y as f32 + 0.5),
        }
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
