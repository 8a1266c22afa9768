//! Depth and colour for a band of rows.
//!
//! Pixels are stored in blocks four wide and as tall as fills one SIMD register, so that a small triangle
//! touches few registers and each is one aligned load.

use std::ops::{Deref, DerefMut, Range};

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::draw::MOST_LANES;

pub const BLOCK_WIDTH: usize = 4;
pub const TALLEST_BLOCK: usize = MOST_LANES / BLOCK_WIDTH;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([i32; MOST_LANES]);

/// A 32-bit word for each pixel, aligned for the widest register.
#[derive(Default)]
pub struct Plane32(Vec<CacheLine>);

impl Plane32 {
    pub fn filled(pixels: usize, value: i32) -> Self {
        let mut plane = Self::default();
        plane.refill(pixels, value);
        plane
    }

    #[inline(always)]
    fn refill(&mut self, pixels: usize, value: i32) {
        self.0.clear();
        self.0.resize(pixels.div_ceil(MOST_LANES), CacheLine([value; MOST_LANES]));
    }
}

impl Deref for Plane32 {
    type Target = [i32];

    #[inline(always)]
    fn deref(&self) -> &[i32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Plane32 {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

#[derive(Default)]
pub struct Canvas {
    /// The bits of 1/depth, which sort as integers do. Zero is infinitely far. It never falls, even on a tie.
    depths: Plane32,
    /// Red in the low byte.
    colours: Plane32,
    pub width: usize,
    /// Of the picture.
    pub rows: Range<u32>,
}

#[inline(always)]
pub fn lane_count<S: Simd>(_: S) -> usize {
    S::i32s::LEN
}

impl Canvas {
    pub fn begin(&mut self, level: Level, width: u32, rows: Range<u32>, background: [u8; 4]) {
        self.width = width as usize;
        let pixels = self.stride() * rows.len().next_multiple_of(TALLEST_BLOCK);
        self.rows = rows;

        dispatch!(level, _ => {
                        self.depths.refill(pixels, 0);
            self.colours.refill(pixels, i32::from_le_bytes(background));
        });
    }

    /// The pixels in one row of the band, padding included.
    pub fn stride(&self) -> usize {
        self.width.next_multiple_of(BLOCK_WIDTH)
    }

    /// Depths and colours. The block whose top left is `x` across and `y` down the band starts at
    /// `y * stride + x * the block's height`.
    pub fn planes(&mut self) -> (&mut [i32], &mut [i32]) {
        (&mut self.depths, &mut self.colours)
    }

    /// Writes the band's colours as plain rows.
    pub fn copy_out(&self, level: Level, pixels: &mut [[u8; 4]]) {
        dispatch!(level, simd => match lane_count(simd) / BLOCK_WIDTH {
            1 => self.copy_blocks::<1>(pixels),
            2 => self.copy_blocks::<2>(pixels),
            _ => self.copy_blocks::<TALLEST_BLOCK>(pixels),
        });
    }

    /// Four blocks at a time, which is a whole cache line of each row.
    #[inline(always)]
    fn copy_blocks<const HEIGHT: usize>(&self, pixels: &mut [[u8; 4]]) {
        const LINE: usize = 4 * BLOCK_WIDTH;
        let blocks = self.colours.as_chunks::<BLOCK_WIDTH>().0.as_chunks::<HEIGHT>().0;
        let block_rows = blocks.chunks_exact(self.stride() / BLOCK_WIDTH);
        for (blocks, rows) in block_rows.zip(pixels.chunks_mut(self.width * HEIGHT)) {
            let whole = if rows.len() == self.width * HEIGHT { self.width / LINE } else { 0 };
            for (line, [a, b, c, d]) in blocks.as_chunks().0[..whole].iter().enumerate() {
                for y in 0..HEIGHT {
                    let run: [i32; LINE] = bytemuck::cast([a[y], b[y], c[y], d[y]]);
                    rows[y * self.width + line * LINE..][..LINE].copy_from_slice(&run.map(i32::to_le_bytes));
                }
            }
            for (y, row) in rows.chunks_exact_mut(self.width).enumerate() {
                for (x, pixel) in row.iter_mut().enumerate().skip(whole * LINE) {
                    *pixel = blocks[x / BLOCK_WIDTH][y][x % BLOCK_WIDTH].to_le_bytes();
                }
            }
        }
    }
}
