//! The rows of blocks that are being shaded, and where their colours go.

use fearless_simd::prelude::*;

use super::canvas::{Block, SIDE, TILE};
use super::lanes::{Ints, LANES};
use super::memory::prefetch;

/// One row of a block's pixels.
pub type PixelQuad = [[u8; 4]; SIDE];

/// Where a block is in its strip.
#[derive(Clone, Copy)]
pub struct Site {
    /// Of its first pixel.
    centre: [f32; 2],
    /// The index of its first row among the strip's pixels.
    quad: u32,
}

impl Site {
    /// For this many rows of blocks.
    pub fn all(stride: usize, rows: usize) -> impl Iterator<Item = Self> {
        (0..rows).flat_map(move |row| {
            (0..stride).map(move |column| Self {
                centre: [(column * SIDE) as f32 + 0.5, (row * SIDE) as f32 + 0.5],
                quad: (row * stride * SIDE + column) as u32,
            })
        })
    }
}

pub struct Strip<'a> {
    pub blocks: &'a mut [Block],
    pub stride: usize,
    /// The picture's row at which it starts.
    pub top: f32,
    pub sites: &'a [Site],
    /// The picture's pixels for just these blocks. Without any, colours replace the blocks' marks.
    pub pixels: &'a mut [PixelQuad],
}

impl Strip<'_> {
    /// A copy whose fields the compiler can keep in registers.
    #[inline(always)]
    pub fn borrow(&mut self) -> Strip<'_> {
        Strip { blocks: self.blocks, pixels: self.pixels, ..*self }
    }

    /// Of a block's first pixel, in the picture.
    #[inline(always)]
    pub fn centre(&self, block: usize) -> [f32; 2] {
        let [x, y] = self.sites[block].centre;
        [x, y + self.top]
    }

    #[inline(always)]
    pub fn is_direct(&self) -> bool {
        !self.pixels.is_empty()
    }

    #[inline(always)]
    pub fn put<S: Simd>(&mut self, block: usize, colours: Ints<S>) {
        if !self.is_direct() {
            return colours.store_array(&mut self.blocks[block].marks);
        }
        self.prefetch(block);
        let (upper, lower) = colours.split();
        let ((a, b), (c, d), quad) = (upper.split(), lower.split(), self.sites[block].quad as usize);
        for (row, colours) in [a, b, c, d].into_iter().enumerate() {
            self.pixels[quad + row * self.stride] = bytemuck::cast(colours.to_array().map(i32::to_le));
        }
    }

    /// One row of a tile, in a strip that is direct.
    #[inline(always)]
    pub fn put_line<S: Simd>(&mut self, block: usize, row: usize, colours: Ints<S>) {
        self.prefetch(block + row);
        let line =
            self.pixels[self.sites[block].quad as usize + row * self.stride..][..TILE].as_flattened_mut();
        line.copy_from_slice(&colours.to_array().map(i32::to_le_bytes));
    }

    /// A large frame is not in the cache, so each block asks for its share of the next strip.
    #[inline(always)]
    fn prefetch(&self, block: usize) {
        prefetch(self.pixels.as_ptr_range().end.wrapping_add(block * LANES / SIDE).cast());
    }
}
