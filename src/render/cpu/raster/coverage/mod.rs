//! Finds the pixels that each screen triangle covers, block by block, and hands them to a [`FragmentOp`].
//!
//! A pixel is covered if three edge functions are not negative at its centre (Pineda, "A Parallel Algorithm for Polygon
//! Rasterization", 1988). They are exact throughout, and a centre that is on an edge belongs to the triangle only if
//! that is a top or a left edge.
//!
//! The cost of a small triangle is in its set-up, and that of a large one is in its pixels, so each has its own
//! algorithm: [`small`] and [`large`]. They take turns, since the order of the triangles decides ties.

mod large;
mod small;

use fearless_simd::prelude::*;
use glam::IVec2;
pub use small::BlockList;

use super::block_buffer::BLOCK_SIDE;
use super::depth::FragmentOp;
use crate::render::cpu::geometry::{Batch, ScreenTriangle, ShadingRecord};
use crate::render::cpu::simd::LANES;

/// The pixels from one block to the next.
const STEP: i32 = BLOCK_SIDE as i32;

/// The blocks that are drawn into: a band of the picture, or a shadow map.
pub struct Target<'a, B> {
    pub blocks: &'a mut [B],
    /// The number of blocks in one row.
    pub stride: i32,
    /// The first pixel, in the picture.
    pub first: IVec2,
    /// One past the last pixel, across and down.
    pub end: IVec2,
}

/// Draws triangles of one batch into one target, with one fragment operation.
pub struct Rasteriser<'a, S: Simd, Op: FragmentOp<S>> {
    simd: S,
    op: Op,
    records: &'a [ShadingRecord],
    triangles: &'a [ScreenTriangle],
    // These four are the target's.
    blocks: &'a mut [Op::Block],
    stride: i32,
    first: IVec2,
    end: IVec2,
}

impl<'a, S: Simd, Op: FragmentOp<S>> Rasteriser<'a, S, Op> {
    #[inline(always)]
    pub fn new(simd: S, op: Op, batch: &'a Batch, target: Target<'a, Op::Block>) -> Self {
        let Target { blocks, stride, first, end } = target;
        let records = &batch.records[..];
        let triangles = &batch.triangles[..];
        Self { simd, op, records, triangles, blocks, stride, first, end }
    }

    /// Draws the batch's triangles that have these indices, in this order. `block_list` is scratch memory.
    #[inline(always)]
    pub fn fill(&mut self, indices: &[u32], block_list: &mut BlockList) {
        for indices in indices.chunks(LANES) {
            let lanes = self.set_up_lanes(indices);
            // These masks have a bit for each lane.
            let mut remaining = lanes.box_has_centre.to_bitmask() as u32 & ((1 << indices.len()) - 1);
            let large = remaining & !(lanes.is_small.to_bitmask() as u32);
            while remaining != 0 {
                // The small triangles before the next large one, or all of them if no large one remains.
                let small = remaining & (large & remaining).wrapping_sub(1) & !large;
                let count = self.list_blocks(&lanes, small, block_list);
                self.fill_listed(&lanes, &block_list[..count]);
                remaining &= !small;
                if remaining != 0 {
                    self.fill_large(&self.triangles[indices[remaining.trailing_zeros() as usize] as usize]);
                    remaining &= remaining - 1;
                }
            }
        }
    }
}
