//! A band's pixels as the sun's test sees them: in square patches, each pixel with a depth and a [`tag`].

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::IVec2;

use super::tag;
use crate::render::cpu::geometry::Plane;
use crate::render::cpu::raster::{BLOCK_SIDE, Block, PixelCentres, Target};
use crate::render::cpu::simd::{Floats, Ints, distinct_values};

/// The width and height of a patch, in blocks.
pub const PATCH_BLOCKS: i32 = 4;
/// The pixels from one block to the next.
const STEP: i32 = BLOCK_SIDE as i32;

/// A band whose solid draws have been rasterised, and whose ids still have their tags.
pub struct TaggedBand<'a> {
    pub target: Target<'a, Block>,
    /// As [`crate::render::cpu::geometry::Batch::true_depths`].
    pub true_depths: &'a [Plane],
}

impl TaggedBand<'_> {
    /// Calls `visit` with the index, the block and the pixel centres of each block of a patch.
    #[inline(always)]
    pub fn for_each_block<S: Simd>(
        &self,
        simd: S,
        patch: IVec2,
        mut visit: impl FnMut(usize, &Block, PixelCentres<S>),
    ) {
        let mut first_centres =
            PixelCentres::of_block(simd, ((patch * STEP + self.target.first).as_vec2() + 0.5).into());
        for row in self.rows(patch) {
            let mut centres = first_centres;
            for (index, block) in (row.start..).zip(&self.target.blocks[row]) {
                visit(index, block, centres);
                centres.x += STEP as f32;
            }
            first_centres.y += STEP as f32;
        }
    }

    /// The indices of the blocks in each row of a patch. `patch` is the column and the row of its first.
    #[inline(always)]
    pub fn rows(&self, patch: IVec2) -> impl Iterator<Item = Range<usize>> {
        let Target { stride, first, end, .. } = self.target;
        let rows = PATCH_BLOCKS.min((end.y - first.y + STEP - 1) / STEP - patch.y);
        let width = PATCH_BLOCKS.min(stride - patch.x) as usize;
        (patch.y..patch.y + rows)
            .map(move |row| (row * stride + patch.x) as usize)
            .map(move |start| start..start + width)
    }

    /// One over the depth at which each of a block's pixels is tested.
    #[inline(always)]
    pub fn inverse_depths<S: Simd>(&self, block: &Block, centres: PixelCentres<S>) -> Floats<S> {
        let ids = Ints::load_array_ref(centres.x.simd, &block.ids);
        let mut inverse_depths: Floats<S> = Ints::load_array_ref(ids.simd, &block.depths).bitcast();
        let mut next_clipped = distinct_values(ids, ids.simd_lt(0).to_bitmask());
        while let Some((id, lanes)) = next_clipped() {
            let plane = &self.true_depths[id & tag::RECORD_MASK as usize];
            inverse_depths = lanes.select(centres.evaluate(plane), inverse_depths);
        }
        inverse_depths
    }
}
