//! Depth and marks for a band of rows.
//!
//! Pixels are stored in blocks of four by four, so that a small triangle touches few and each is one aligned load.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::i32x4;
use fearless_simd::prelude::*;

use super::batch::{Plane, Triangle};
use super::lanes::{Floats, LANES, inlined, ints};
use super::memory::prefetch;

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

/// The picture's pixels for some whole rows of blocks.
pub struct Rows<'a> {
    pub pixels: &'a mut [[u8; 4]],
    pub width: usize,
    /// For the first block of each tile, whether its pixels are written already. `take` leaves all false.
    pub done: &'a mut [bool],
}

impl Rows<'_> {
    /// Of the tile whose first pixel has this index.
    #[inline(always)]
    pub fn line(&mut self, start: u32, y: usize) -> &mut [[u8; 4]; LANES] {
        self.pixels[start as usize + y * self.width..]
            .first_chunk_mut()
            .expect("a tile is inside the picture")
    }

    /// A large frame is not in the cache, so a tile's lines are asked for while there is other work to do.
    #[inline(always)]
    pub fn prefetch(&self, start: u32) {
        for y in 0..SIDE {
            prefetch(self.pixels.as_ptr().wrapping_add(start as usize + y * self.width).cast());
        }
    }

    /// Writes the marks as pixels, and clears the blocks while they are at hand.
    #[inline(always)]
    pub fn take<S: Simd>(self, simd: S, blocks: &mut [Block]) {
        // Or the compiler would call `memset` for each.
        let (zero, width, stride) =
            (ints(simd, std::hint::black_box(0)), self.width, self.width.div_ceil(SIDE));
        let clear = inlined(
            #[inline(always)]
            |block: &mut Block| {
                zero.store_array(&mut block.depths);
                zero.store_array(&mut block.marks);
            },
        );
        let block_rows = blocks.chunks_mut(stride).zip(self.done.chunks_mut(stride));
        for ((blocks, done), rows) in block_rows.zip(self.pixels.chunks_mut(width * SIDE)) {
            let whole = if rows.len() == width * SIDE { width / LANES } else { 0 };
            let mut lines = rows.chunks_exact_mut(width).map(|row| row.as_chunks_mut::<LANES>().0);
            let [a, b, c, d] = [(); SIDE].map(|()| lines.next().unwrap_or_default());
            let tiles = blocks.as_chunks_mut::<TILE>().0.iter_mut().zip(done.as_chunks_mut::<TILE>().0);
            for (((((tile, [is_done, ..]), a), b), c), d) in tiles.zip(a).zip(b).zip(c).zip(d) {
                if !std::mem::take(is_done) {
                    for (y, line) in [a, b, c, d].into_iter().enumerate() {
                        let quad = inlined(
                            #[inline(always)]
                            |index: usize| i32x4::from_slice(simd, &tile[index].marks[y * SIDE..][..SIDE]),
                        );
                        let run = simd.combine_i32x8(
                            simd.combine_i32x4(quad(0), quad(1)),
                            simd.combine_i32x4(quad(2), quad(3)),
                        );
                        *line = run.to_array().map(i32::to_le_bytes);
                    }
                }
                for block in tile {
                    clear(block);
                }
            }
            for (index, block) in blocks.iter_mut().enumerate().skip(whole * TILE) {
                for (row, marks) in rows.chunks_exact_mut(width).zip(block.marks.chunks(SIDE)) {
                    row[index * SIDE..]
                        .iter_mut()
                        .zip(marks)
                        .for_each(|(pixel, mark)| *pixel = mark.to_le_bytes());
                }
                clear(block);
            }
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
