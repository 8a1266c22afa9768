//! Coverage of small triangles, which are most triangles.
//!
//! They are set up a register at a time, one to a lane. The blocks that they may touch then go into one flat list, and
//! one loop draws them all, because no predictor could guess the length of a loop over each triangle's blocks. Their
//! edge values are small enough to be exact as floats, whose multiplications are cheaper than those of integers.

use fearless_simd::prelude::*;

use super::{Rasteriser, STEP};
use crate::render::cpu::geometry::grid::{HALF_PIXEL, PIXEL, SUBPIXEL_BITS, centres_before};
use crate::render::cpu::raster::block_buffer::{BLOCK_SIDE, LANE_COLUMNS, LANE_ROWS, PixelCentres};
use crate::render::cpu::raster::depth::FragmentOp;
use crate::render::cpu::simd::{
    CacheAligned, Floats, Ints, LANES, Mask, append_selected, floats, gather, ints, lane_numbers,
};

/// A triangle is small if it is at most this many pixels wide and tall. Its edge values then stay under 2^24.
const SMALL_SIDE: i32 = 28;
/// The most blocks that a small triangle touches along one side.
const SMALL_BLOCKS: usize = SMALL_SIDE as usize / BLOCK_SIDE + 1;

/// Long enough for every block of a register of small triangles. An entry packs three numbers: a block's column in its
/// triangle's box, its row there at [`ROW_SHIFT`], and the triangle's lane at [`LANE_SHIFT`].
pub type BlockList = [i32; LANES * SMALL_BLOCKS * SMALL_BLOCKS + LANES];
const ROW_SHIFT: u32 = 4;
const LANE_SHIFT: u32 = 8;

/// For each block along one side of a small triangle's box, how many pixels each lane is from the box's first pixel.
type PixelOffsets = [[f32; LANES]; SMALL_BLOCKS];

static OFFSETS_ACROSS: CacheAligned<PixelOffsets> = CacheAligned(pixel_offsets(LANE_COLUMNS));
static OFFSETS_DOWN: CacheAligned<PixelOffsets> = CacheAligned(pixel_offsets(LANE_ROWS));

const fn pixel_offsets(first_block: [f32; LANES]) -> PixelOffsets {
    let mut offsets = [first_block; SMALL_BLOCKS];
    let mut index = 0;
    while index < SMALL_BLOCKS * LANES {
        offsets[index / LANES][index % LANES] += (index / LANES * BLOCK_SIDE) as f32;
        index += 1;
    }
    offsets
}

/// A register of triangles, one to a lane. A triangle's box is its bounds within the band, grown to whole blocks.
/// The fields other than the two masks mean something only in the lanes where both are set.
pub(super) struct TriangleLanes<S: Simd> {
    /// Each edge's value at the box's first pixel, and its change for one pixel across and for one down.
    edges: [[Floats<S>; 3]; 3],
    /// Each edge's highest value in the box's first block. A block where that is negative is wholly outside the edge.
    peaks: [Floats<S>; 3],
    /// The centre of the box's first pixel, in the picture.
    first_centre: [Floats<S>; 2],
    /// The index in the band of the box's first block.
    first_block: Ints<S>,
    /// The width of the box, in blocks.
    columns: Ints<S>,
    /// The height of the box, in blocks.
    rows: Ints<S>,
    record: Ints<S>,
    id: Ints<S>,
    pub is_small: Mask<S>,
    /// Whether any pixel centre of the band lies within the triangle's bounds.
    pub box_has_centre: Mask<S>,
}

/// An edge function's value at these offsets, as a float's bits. Only their sign is used.
#[inline(always)]
#[expect(clippy::disallowed_methods, reason = "the sums are exact, fused or not")]
fn edge_sign<S: Simd>(x: Floats<S>, y: Floats<S>, start: f32, across: f32, down: f32) -> Ints<S> {
    x.mul_add(across, y.mul_add(down, start)).bitcast()
}

impl<S: Simd, Op: FragmentOp<S>> Rasteriser<'_, S, Op> {
    /// Sets up from one to a register of the batch's triangles. Any spare lanes repeat the first.
    #[inline(always)]
    pub(super) fn set_up_lanes(&self, indices: &[u32]) -> TriangleLanes<S> {
        let simd = self.simd;
        let mut padded = [indices[0]; LANES];
        let indices = indices.first_chunk::<LANES>().unwrap_or_else(|| {
            padded[..indices.len()].copy_from_slice(indices);
            &padded
        });
        let [[ax, ay, bx, by], [cx, cy, record, id]] = gather(
            simd,
            #[inline(always)]
            |lane| bytemuck::cast(self.triangles[indices[lane] as usize]),
        );
        let x: [Ints<S>; 3] = [ax.bitcast(), bx.bitcast(), cx.bitcast()];
        let y: [Ints<S>; 3] = [ay.bitcast(), by.bitcast(), cy.bitcast()];
        let min_x = x[0].min(x[1]).min(x[2]);
        let max_x = x[0].max(x[1]).max(x[2]);
        let min_y = y[0].min(y[1]).min(y[2]);
        let max_y = y[0].max(y[1]).max(y[2]);
        let is_small = (max_x - min_x).max(max_y - min_y).simd_le(SMALL_SIDE * PIXEL);
        // From subpixels to the band's pixels, and then out to a block's corner.
        let left = centres_before(min_x).max(self.first.x);
        let right = centres_before(max_x).min(self.end.x);
        let top = centres_before(min_y).max(self.first.y);
        let bottom = centres_before(max_y).min(self.end.y);
        let box_has_centre = left.simd_lt(right) & top.simd_lt(bottom);
        let left = left & -STEP;
        let top = top & -STEP;

        let zero = floats(simd, 0.0);
        let centre = [(left << SUBPIXEL_BITS) + HALF_PIXEL, (top << SUBPIXEL_BITS) + HALF_PIXEL];
        let mut edges = [[zero; 3]; 3];
        let mut peaks = [zero; 3];
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            // As in `large::Edge::new`.
            let across = y[from] - y[to];
            let down = x[to] - x[from];
            let is_right_or_bottom = across.simd_lt(0) | (across.simd_eq(0) & down.simd_lt(0));
            let exact = down * (centre[1] - y[from]) + across * (centre[0] - x[from]);
            let start = is_right_or_bottom.select(exact - 1, exact) >> SUBPIXEL_BITS;
            edges[from] = [start.to_float(), across.to_float(), down.to_float()];
            peaks[from] =
                edges[from][0] + (edges[from][1].max(0.0) + edges[from][2].max(0.0)) * (STEP - 1) as f32;
        }
        TriangleLanes {
            edges,
            peaks,
            first_centre: [left.to_float::<Floats<S>>() + 0.5, top.to_float::<Floats<S>>() + 0.5],
            first_block: ((top - self.first.y) >> 2) * self.stride + ((left - self.first.x) >> 2),
            columns: (right - left + (STEP - 1)) >> 2,
            rows: (bottom - top + (STEP - 1)) >> 2,
            record: record.bitcast(),
            id: id.bitcast(),
            is_small,
            box_has_centre,
        }
    }

    /// Lists, in order, the blocks that some of the triangles may touch, and counts them. `selected` has a bit for each
    /// lane.
    #[inline(always)]
    pub(super) fn list_blocks(
        &self,
        lanes: &TriangleLanes<S>,
        mut selected: u32,
        list: &mut BlockList,
    ) -> usize {
        let simd = self.simd;
        let mut count = 0;
        if selected & lanes.columns.max(lanes.rows).simd_gt(2).to_bitmask() as u32 == 0 {
            return self.list_tiny_boxes(lanes, selected, list);
        }
        let lane_column = lane_numbers(simd) & 3;
        let lane_row = lane_numbers(simd) >> 2;
        while selected != 0 {
            // Here and below, a remainder that changes nothing spares a bounds check.
            let lane = selected.trailing_zeros() as usize % LANES;
            selected &= selected - 1;
            let columns = lanes.columns[lane];
            let rows = lanes.rows[lane];
            let mut first_column = 0;
            let mut first_row = 0;
            // Each turn tests four by four blocks of this one triangle, a block to a lane.
            loop {
                let column = lane_column + first_column;
                let row = lane_row + first_row;
                let x: Floats<S> = (column << 2).to_float();
                let y: Floats<S> = (row << 2).to_float();
                let mut signs = ints(simd, 0);
                for (peak, [_, across, down]) in lanes.peaks.iter().zip(&lanes.edges) {
                    signs |= edge_sign(x, y, peak[lane], across[lane], down[lane]);
                }
                let touched = signs.simd_ge(0) & column.simd_lt(columns) & row.simd_lt(rows);
                let entries = column | (row << ROW_SHIFT) | ((lane as i32) << LANE_SHIFT);
                count += append_selected(entries, touched, &mut list[count..]);
                first_column += 4;
                if first_column >= columns {
                    first_column = 0;
                    first_row += 4;
                }
                if first_row >= rows {
                    break;
                }
            }
        }
        count
    }

    /// As [`Self::list_blocks`], where no box is over two blocks by two. It lists every block of each box, untested,
    /// for all the triangles at once.
    #[inline(always)]
    fn list_tiny_boxes(&self, lanes: &TriangleLanes<S>, selected: u32, list: &mut BlockList) -> usize {
        let simd = self.simd;
        // All its bits are set, so it stays itself when a row or a column is merged in.
        let none = ints(simd, -1);
        let top_left =
            Mask::from_bitmask(simd, selected.into()).select(lane_numbers(simd) << LANE_SHIFT, none);
        let top_right = lanes.columns.simd_gt(1).select(top_left | 1, none);
        let is_tall = lanes.rows.simd_gt(1);
        let bottom_left = is_tall.select(top_left | 1 << ROW_SHIFT, none);
        let bottom_right = is_tall.select(top_right | 1 << ROW_SHIFT, none);
        // Brings each triangle's four entries together, so that the triangles keep their order.
        let (left_low, left_high) = top_left.interleave(bottom_left);
        let (right_low, right_high) = top_right.interleave(bottom_right);
        let (first, second) = left_low.interleave(right_low);
        let (third, fourth) = left_high.interleave(right_high);
        let mut count = 0;
        for entries in [first, second, third, fourth] {
            count += append_selected(entries, entries.simd_ge(0), &mut list[count..]);
        }
        count
    }

    /// Draws the blocks that [`Self::list_blocks`] listed.
    #[inline(always)]
    pub(super) fn fill_listed(&mut self, lanes: &TriangleLanes<S>, list: &[i32]) {
        let simd = self.simd;
        for &entry in list {
            let lane = (entry >> LANE_SHIFT) as usize % LANES;
            let row = (entry >> ROW_SHIFT) as usize % SMALL_BLOCKS;
            let column = entry as usize % SMALL_BLOCKS;
            let x = Floats::load_array_ref(simd, &OFFSETS_ACROSS.0[column]);
            let y = Floats::load_array_ref(simd, &OFFSETS_DOWN.0[row]);
            let mut signs = ints(simd, 0);
            for [start, across, down] in &lanes.edges {
                signs |= edge_sign(x, y, start[lane], across[lane], down[lane]);
            }
            let record = &self.records[lanes.record[lane] as u32 as usize];
            let centres =
                PixelCentres { x: x + lanes.first_centre[0][lane], y: y + lanes.first_centre[1][lane] }
                    .relative_to(record);
            let block = &mut self.blocks
                [lanes.first_block[lane] as u32 as usize + row * self.stride as usize + column];
            self.op.apply(block, signs, centres, record, lanes.id[lane]);
        }
    }
}
