//! The few rows of blocks that are being shaded, and where their colours go.
//!
//! A direct strip writes its colours straight to the picture. That is not possible if draws are still to be blended
//! over them, or if a block overhangs the picture's edge. The colours then replace the blocks' ids, to be
//! copied later.

use fearless_simd::prelude::*;

use crate::render::cpu::raster::{BLOCK_SIDE, Block, TILE_BLOCKS};
use crate::render::cpu::simd::{Ints, LANES, prefetch};

/// One row of a block's pixels.
pub type PixelQuad = [[u8; 4]; BLOCK_SIDE];

/// Where a block is in its strip. A table of these spares a division for each block.
#[derive(Clone, Copy)]
pub struct BlockPosition {
    /// The centre of the block's top left pixel, from the strip's top left.
    first_centre: [f32; 2],
    /// The index of the block's first row in [`Strip::pixels`].
    first_quad: u32,
}

impl BlockPosition {
    /// The position of each block, row by row, in a strip of `rows` rows of `stride` blocks.
    pub fn grid(stride: usize, rows: usize) -> impl Iterator<Item = Self> {
        (0..rows).flat_map(move |row| {
            (0..stride).map(move |column| Self {
                first_centre: [(column * BLOCK_SIDE) as f32 + 0.5, (row * BLOCK_SIDE) as f32 + 0.5],
                first_quad: (row * stride * BLOCK_SIDE + column) as u32,
            })
        })
    }
}

pub struct Strip<'a> {
    pub blocks: &'a mut [Block],
    /// The number of blocks in one row.
    pub stride: usize,
    /// The picture's row at which the strip starts.
    pub top: f32,
    /// At least one for each block.
    pub positions: &'a [BlockPosition],
    /// The picture's pixels for just these blocks if the strip is direct, and otherwise empty.
    pub pixels: &'a mut [PixelQuad],
    /// For each block, a bit for each pixel that is in the sun's shadow. It is empty if the sun casts none.
    pub shadowed: &'a [u16],
}

impl Strip<'_> {
    /// A local copy, whose fields the compiler can keep in registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Strip<'_> {
        Strip { blocks: self.blocks, pixels: self.pixels, ..*self }
    }

    /// The centre of a block's top left pixel, in the picture.
    #[inline(always)]
    pub fn first_centre(&self, block: usize) -> [f32; 2] {
        let [x, y] = self.positions[block].first_centre;
        [x, y + self.top]
    }

    #[inline(always)]
    pub fn is_direct(&self) -> bool {
        !self.pixels.is_empty()
    }

    #[inline(always)]
    pub fn write_block<S: Simd>(&mut self, block: usize, colours: Ints<S>) {
        if !self.is_direct() {
            colours.store_array(&mut self.blocks[block].ids);
            return;
        }
        self.prefetch_next_strip(block);
        let (upper, lower) = colours.split();
        let (first, second) = upper.split();
        let (third, fourth) = lower.split();
        let first_quad = self.positions[block].first_quad as usize;
        for (row, colours) in [first, second, third, fourth].into_iter().enumerate() {
            self.pixels[first_quad + row * self.stride] = bytemuck::cast(colours.to_array().map(i32::to_le));
        }
    }

    /// Writes one row of pixels of the tile that starts at `block`. The strip must be direct.
    #[inline(always)]
    pub fn write_tile_row<S: Simd>(&mut self, block: usize, row: usize, colours: Ints<S>) {
        self.prefetch_next_strip(block + row);
        let first_quad = self.positions[block].first_quad as usize + row * self.stride;
        let pixels = self.pixels[first_quad..][..TILE_BLOCKS].as_flattened_mut();
        pixels.copy_from_slice(&colours.to_array().map(i32::to_le_bytes));
    }

    /// A large picture is not in the cache, so each block asks for one cache line of the next strip's pixels.
    #[inline(always)]
    fn prefetch_next_strip(&self, block: usize) {
        prefetch(self.pixels.as_ptr_range().end.wrapping_add(block * LANES / BLOCK_SIDE).cast());
    }
}
