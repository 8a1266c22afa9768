//! Depth and colour for a band of rows.
//!
//! Pixels are stored in blocks four wide and as tall as fills one SIMD register, so that a small triangle
//! touches few registers and each is one aligned load.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::draw::{DrawList, MOST_LANES};

pub const BLOCK_WIDTH: usize = 4;
pub const TALLEST_BLOCK: usize = MOST_LANES / BLOCK_WIDTH;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([i32; MOST_LANES]);

#[derive(Default)]
pub struct Canvas {
    /// The bits of 1/depth, which sort as integers do. Zero is infinitely far.
    depths: Vec<CacheLine>,
    /// Red in the low byte.
    colours: Vec<CacheLine>,
    pub width: usize,
    /// Of the picture.
    pub rows: Range<u32>,
    block_height: usize,
}

fn lane_count<S: Simd>(_: S) -> usize {
    S::i32s::LEN
}

impl Canvas {
    pub fn begin(&mut self, level: Level, list: &DrawList, rows: Range<u32>) {
        self.block_height = dispatch!(level, simd => lane_count(simd)) / BLOCK_WIDTH;
        self.width = list.view.resolution.width as usize;
        let lines = self.width.div_ceil(BLOCK_WIDTH) * rows.len().div_ceil(TALLEST_BLOCK);
        self.rows = rows;
        let [r, g, b] = list.lighting.background;
        for (plane, value) in [(&mut self.depths, 0), (&mut self.colours, i32::from_le_bytes([r, g, b, 255]))]
        {
            plane.clear();
            plane.resize(lines, CacheLine([value; MOST_LANES]));
        }
    }

    /// The pixels in one row of the band, padding included.
    pub fn stride(&self) -> usize {
        self.width.next_multiple_of(BLOCK_WIDTH)
    }

    /// Depths and colours. The block whose top left is `x` across and `y` down the band starts at
    /// `y * stride + x * block_height`.
    pub fn planes(&mut self) -> (&mut [i32], &mut [i32]) {
        (bytemuck::cast_slice_mut(&mut self.depths), bytemuck::cast_slice_mut(&mut self.colours))
    }

    /// Writes the band's colours as plain rows.
    pub fn copy_out(&self, pixels: &mut [[u8; 4]]) {
        let runs: &[[i32; BLOCK_WIDTH]] = bytemuck::cast_slice(&self.colours);
        let block_rows = runs.chunks_exact(self.stride() / BLOCK_WIDTH * self.block_height);
        for (blocks, rows) in block_rows.zip(pixels.chunks_mut(self.width * self.block_height)) {
            for (y, row) in rows.chunks_exact_mut(self.width).enumerate() {
                let (whole, rest) = row.as_chunks_mut::<BLOCK_WIDTH>();
                let last = whole.len() * self.block_height + y;
                for (to, block) in whole.iter_mut().zip(blocks.chunks_exact(self.block_height)) {
                    *to = block[y].map(i32::to_le_bytes);
                }
                for (x, to) in rest.iter_mut().enumerate() {
                    *to = blocks[last][x].to_le_bytes();
                }
            }
        }
    }
}
