//! The texels of a frame's shadow maps, which all lie in one list.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::IVec2;

use super::geometry::grid::Scissor;
use super::raster::{BLOCK_SIDE, Target};
use super::simd::{Ints, LANES, Real, ints};
use crate::draw::ShadowMap;

/// This share of a depth allows for its rounding.
pub const DEPTH_ROUNDING: f32 = 4e-6;
/// A cell of a map is this many blocks wide and tall.
const CELL_BLOCKS: usize = 4;
const CELL_SIDE: i32 = (CELL_BLOCKS * BLOCK_SIDE) as i32;
/// Reading more cells than this would cost about as much as the test that it might save.
const MOST_CELLS_READ: i32 = 48;

/// Four by four texels of a map, in the form of [`super::raster::Block::depths`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct DepthBlock(pub [i32; LANES]);

#[derive(Default)]
pub struct DepthMaps {
    /// Each map's, row by row. Those that were outside its scissor are stale.
    blocks: Vec<DepthBlock>,
    layouts: Vec<MapLayout>,
    /// For each cascade.
    cells: Vec<Cells>,
}

/// The squares that a cascade's scissor is cut into.
#[derive(Default)]
struct Cells {
    /// The least and the greatest texel in each, row by row.
    extremes: Vec<[i32; 2]>,
    /// The texel at which the first starts.
    first: IVec2,
    /// The number in one row.
    stride: i32,
}

/// Where the texels of one map are.
#[derive(Clone, Copy)]
pub struct MapLayout {
    pub size: IVec2,
    /// The number of blocks in one row.
    stride: i32,
    first_block: i32,
}

impl MapLayout {
    pub fn all(maps: &[ShadowMap]) -> impl Iterator<Item = Self> {
        maps.iter().scan(0, |first_block, map| {
            let size = Scissor::of(&map.view).end;
            let layout = Self { size, stride: blocks_along(size.x), first_block: *first_block };
            *first_block = layout.end_block();
            Some(layout)
        })
    }

    fn end_block(&self) -> i32 {
        self.first_block + self.stride * blocks_along(self.size.y)
    }

    /// From the block of one texel to that of the texel before `end`, across and down.
    fn block_range(&self, first: IVec2, end: IVec2) -> Range<usize> {
        self.index(first) / LANES..self.index(end - 1) / LANES + 1
    }

    /// Where a texel is in [`DepthMaps::words`].
    pub fn index(&self, IVec2 { x, y }: IVec2) -> usize {
        (((y >> 2) * self.stride + (x >> 2) + self.first_block) << 4 | (y & 3) << 2 | x & 3) as usize
    }

    /// As `index`, for each lane.
    #[inline(always)]
    pub fn indices<S: Simd>(&self, x: Ints<S>, y: Ints<S>) -> Ints<S> {
        ((y >> 2) * self.stride + (x >> 2) + self.first_block) << 4 | (y & 3) << 2 | x & 3
    }
}

impl DepthMaps {
    pub const NONE: &Self = &Self { blocks: Vec::new(), layouts: Vec::new(), cells: Vec::new() };

    /// Makes room for these maps.
    pub fn lay_out(&mut self, maps: &[ShadowMap]) {
        self.layouts.clear();
        self.layouts.extend(MapLayout::all(maps));
        let needed = self.layouts.last().map_or(0, MapLayout::end_block) as usize;
        self.blocks.resize(self.blocks.len().max(needed), DepthBlock::zeroed());
    }

    /// The texels of all the maps.
    #[inline(always)]
    pub fn words(&self) -> &[i32] {
        bytemuck::cast_slice(&self.blocks)
    }

    /// The texel at a point of the map with this index. It is 0 outside the map, and where one of `unwanted` is above
    /// zero. `None` may stand for 0 in every lane.
    #[inline(always)]
    pub fn look_up<R: Real>(&self, map: usize, at: [R; 2], unwanted: [R; 2]) -> Option<R> {
        R::look_up(self.words(), &self.layouts[map], at, unwanted)
    }

    /// Prepares a cascade that has been drawn for `extremes`.
    #[inline(always)]
    pub fn summarise<S: Simd>(&mut self, simd: S, map: usize, Scissor { first, end }: Scissor) {
        self.cells.resize_with(self.cells.len().max(map + 1), Cells::default);
        let cells = &mut self.cells[map];
        cells.extremes.clear();
        cells.first = first;
        cells.stride = (end.x - first.x + CELL_SIDE - 1) / CELL_SIDE;
        let layout = self.layouts[map];
        let (columns, stride) = (blocks_along(end.x - first.x) as usize, layout.stride as usize);
        for rows in self.blocks[layout.block_range(first, end)].chunks(CELL_BLOCKS * stride) {
            for left in (0..columns).step_by(CELL_BLOCKS) {
                let (mut least, mut greatest) = (ints(simd, i32::MAX), ints(simd, 0));
                for row in rows.chunks(stride) {
                    for block in &row[left..columns.min(left + CELL_BLOCKS)] {
                        least = least.min(Ints::load_array_ref(simd, &block.0));
                        greatest = greatest.max(Ints::load_array_ref(simd, &block.0));
                    }
                }
                cells.extremes.push([least.reduce_min(), greatest.reduce_max()]);
            }
        }
    }

    /// Bounds on the texels of a cascade between two corners, which are within its scissor.
    #[inline(always)]
    pub fn extremes(&self, map: usize, first: IVec2, last: IVec2) -> (f32, f32) {
        let cells = &self.cells[map];
        let [first, last] = [first, last].map(|texel| (texel - cells.first) >> CELL_SIDE.ilog2());
        if (last - first + 1).element_product() > MOST_CELLS_READ {
            return (0.0, f32::INFINITY);
        }
        let (mut least, mut greatest) = (i32::MAX, 0);
        for row in first.y..last.y + 1 {
            let start = row * cells.stride;
            for cell in &cells.extremes[(start + first.x) as usize..(start + last.x + 1) as usize] {
                (least, greatest) = (least.min(cell[0]), greatest.max(cell[1]));
            }
        }
        (f32::from_bits(least as u32), f32::from_bits(greatest as u32))
    }

    /// A part of the map with this index, which must not be empty.
    #[inline(always)]
    pub fn target(&mut self, map: usize, Scissor { first, end }: Scissor) -> Target<'_, DepthBlock> {
        let layout = self.layouts[map];
        let blocks = &mut self.blocks[layout.block_range(first, end)];
        Target { blocks, stride: layout.stride, first, end }
    }

    pub fn clear(&mut self, map: usize, scissor: Scissor) {
        let Target { blocks, stride, first, end } = self.target(map, scissor);
        for row in blocks.chunks_mut(stride as usize) {
            bytemuck::fill_zeroes(&mut row[..blocks_along(end.x - first.x) as usize]);
        }
    }
}

fn blocks_along(texels: i32) -> i32 {
    (texels as usize).div_ceil(BLOCK_SIDE) as i32
}
