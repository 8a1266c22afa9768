//! The depth and the id of each pixel in a band of rows.
//!
//! Pixels are stored in blocks of four by four, one pixel to a lane. A small triangle then touches few blocks, and each
//! is one aligned load. The price is a shuffle from blocks to rows on the way to the picture.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::i32x4;
use fearless_simd::prelude::*;
use glam::IVec2;

use super::coverage::Target;
use crate::render::cpu::geometry::{Plane, ShadingRecord};
use crate::render::cpu::simd::{Floats, LANES, inlined};

/// The width and height of a block, in pixels.
pub const BLOCK_SIDE: usize = 4;
/// A tile is this many blocks side by side, so that each of its rows of pixels fills a register.
pub const TILE_BLOCKS: usize = LANES / BLOCK_SIDE;
/// Each lane's column and row in its block.
pub const LANE_COLUMNS: [f32; LANES] = [0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.];
pub const LANE_ROWS: [f32; LANES] = [0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    /// The bits of the nearest inverse depth, which sort as integers do. Zero is infinitely far. It never falls, even
    /// when a triangle that is a little further wins a tie.
    pub depths: [i32; LANES],
    /// The id of the screen triangle that shows, or zero. Unless shading writes straight to the picture, it replaces
    /// each id with a colour, which has red in its low byte.
    pub ids: [i32; LANES],
}

#[derive(Default)]
pub struct BlockBuffer {
    /// Row by row. All are zero between bands.
    pub blocks: Vec<Block>,
    /// In pixels.
    pub width: usize,
    /// The rows of the picture that the band covers. They start on a block's edge.
    pub rows: Range<u32>,
}

impl BlockBuffer {
    pub fn begin(&mut self, width: u32, rows: Range<u32>) {
        self.width = width as usize;
        self.rows = rows;
        self.blocks.resize(self.stride() * self.rows.len().div_ceil(BLOCK_SIDE), Block::zeroed());
    }

    /// The number of blocks in one row.
    pub fn stride(&self) -> usize {
        self.width.div_ceil(BLOCK_SIDE)
    }

    #[inline(always)]
    pub fn target(&mut self) -> Target<'_, Block> {
        Target {
            stride: self.stride() as i32,
            first: IVec2::new(0, self.rows.start as i32),
            end: IVec2::new(self.width as i32, self.rows.end as i32),
            blocks: &mut self.blocks,
        }
    }
}

/// Writes the ids or colours of whole rows of blocks to the rows of a picture that is `width` pixels wide.
#[inline(always)]
pub fn copy_to_pixels<S: Simd>(simd: S, blocks: &[Block], pixels: &mut [[u8; 4]], width: usize) {
    for (blocks, rows) in blocks.chunks(width.div_ceil(BLOCK_SIDE)).zip(pixels.chunks_mut(width * BLOCK_SIDE))
    {
        for (y, row) in rows.chunks_exact_mut(width).enumerate().take(BLOCK_SIDE) {
            let row_of = inlined(
                #[inline(always)]
                |block: &Block| i32x4::from_slice(simd, &block.ids[y * BLOCK_SIDE..][..BLOCK_SIDE]),
            );
            let (tile_rows, rest) = row.as_chunks_mut::<LANES>();
            for (tile_row, [a, b, c, d]) in tile_rows.iter_mut().zip(blocks.as_chunks::<TILE_BLOCKS>().0) {
                let words = simd.combine_i32x8(
                    simd.combine_i32x4(row_of(a), row_of(b)),
                    simd.combine_i32x4(row_of(c), row_of(d)),
                );
                *tile_row = words.to_array().map(i32::to_le_bytes);
            }
            let last_blocks = &blocks[tile_rows.len() * TILE_BLOCKS..];
            let words = last_blocks.iter().flat_map(|block| &block.ids[y * BLOCK_SIDE..][..BLOCK_SIDE]);
            for (pixel, word) in rest.iter_mut().zip(words) {
                *pixel = word.to_le_bytes();
            }
        }
    }
}

/// The centres of a register of pixels, in pixels. They are multiples of a subpixel, so all sums of them are exact.
#[derive(Clone, Copy)]
pub struct PixelCentres<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
}

impl<S: Simd> PixelCentres<S> {
    /// The centres of the block whose top left pixel has its centre here.
    #[inline(always)]
    pub fn of_block(simd: S, [x, y]: [f32; 2]) -> Self {
        Self { x: Floats::load_array(simd, LANE_COLUMNS) + x, y: Floats::load_array(simd, LANE_ROWS) + y }
    }

    /// The same centres measured from the record's origin, as its planes need.
    #[inline(always)]
    pub fn relative_to(self, record: &ShadingRecord) -> Self {
        Self { x: self.x - record.origin.x, y: self.y - record.origin.y }
    }

    #[inline(always)]
    pub fn evaluate(self, plane: &Plane) -> Floats<S> {
        (self.y * plane.down + plane.value) + self.x * plane.across
    }
}
