//! Coverage of large triangles, one at a time.
//!
//! A triangle's box is cut into regions that are small enough for edge values to fit 32 bits. In each region, the span
//! of blocks that each row may touch is found first, so that the walk spends nothing on the empty half of the box.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::{Rasteriser, STEP};
use crate::render::cpu::geometry::grid::{HALF_PIXEL, PIXEL, SUBPIXEL_BITS};
use crate::render::cpu::geometry::{ScreenTriangle, ShadingRecord};
use crate::render::cpu::raster::block_buffer::PixelCentres;
use crate::render::cpu::raster::depth::FragmentOp;
use crate::render::cpu::simd::{Floats, Ints, LANES, Mask, floats, ints, lane_numbers};

/// The size of a region, in pixels: it has a row of blocks for each lane. An edge's value changes by under 2^29
/// across it, unless the triangle is a giant.
const REGION: IVec2 = IVec2::new(448, LANES as i32 * STEP);
/// A triangle is a giant if it is over this many subpixels wide or tall.
const GIANT_SIDE: i32 = 1 << 20;
/// The side of a giant's regions, in pixels. The same bound holds across one, for any triangle in the guard band.
const GIANT_REGION: i32 = 32;
/// An edge value beyond this keeps its sign all over a region, so it can be clamped.
const EDGE_LIMIT: i64 = 1 << 30;

/// An edge function: not negative at the centres of the pixels on the inner side of one edge.
#[derive(Clone, Copy)]
struct Edge {
    /// The value at a region's first pixel.
    start: i32,
    /// The change for one pixel across.
    across: i32,
    /// The change for one pixel down.
    down: i32,
}

impl Edge {
    /// The edge of a clockwise triangle between two corners, in subpixels, for the region that starts at `pixel`.
    #[inline(always)]
    fn new(from: IVec2, to: IVec2, pixel: IVec2) -> Self {
        let direction = to - from;
        let offset = pixel * PIXEL + HALF_PIXEL - from;
        // Taking one off leaves out the centres that are exactly on such an edge.
        let is_right_or_bottom = (direction.y > 0) | ((direction.y == 0) & (direction.x < 0));
        let exact = direction.as_i64vec2().perp_dot(offset.as_i64vec2()) - i64::from(is_right_or_bottom);
        // A step of one pixel changes the value by whole multiples of what is shifted out, so the sign survives.
        let start = (exact >> SUBPIXEL_BITS).clamp(-EDGE_LIMIT, EDGE_LIMIT) as i32;
        Self { start, across: -direction.y, down: direction.x }
    }
}

impl<S: Simd, Op: FragmentOp<S>> Rasteriser<'_, S, Op> {
    #[inline(always)]
    pub(super) fn fill_large(&mut self, triangle: &ScreenTriangle) {
        let record = self.records[triangle.record as usize];
        let (first, end) = triangle.pixel_bounds();
        let first = first.max(self.first) & -STEP;
        let end = end.min(self.end);
        let [a, b, c] = triangle.corners;
        let is_giant = (a.max(b).max(c) - a.min(b).min(c)).max_element() > GIANT_SIDE;
        let size = if is_giant { IVec2::splat(GIANT_REGION) } else { REGION };
        let mut region = first;
        while region.y < end.y {
            let edges = [Edge::new(a, b, region), Edge::new(b, c, region), Edge::new(c, a, region)];
            self.fill_region(&record, triangle.id, edges, region, end.min(region + size));
            region.x += size.x;
            if region.x >= end.x {
                region = IVec2::new(first.x, region.y + size.y);
            }
        }
    }

    /// `first` is the region's first pixel, at a block's corner, and `end` is one past its last.
    #[inline(always)]
    fn fill_region(&mut self, record: &ShadingRecord, id: u32, edges: [Edge; 3], first: IVec2, end: IVec2) {
        let simd = self.simd;
        let size_in_blocks = (end - first + STEP - 1) >> STEP.ilog2();
        let first_in_blocks = (first - self.first) >> STEP.ilog2();
        let (span_starts, span_ends) = spans(simd, edges, size_in_blocks.x);
        let lane_column = lane_numbers(simd) & 3;
        let lane_row = lane_numbers(simd) >> 2;
        // Each edge's values in the region's first block.
        let mut first_values = [ints(simd, 0); 3];
        for (values, edge) in first_values.iter_mut().zip(edges) {
            *values = lane_column * edge.across + lane_row * edge.down + edge.start;
        }
        let first_centres = PixelCentres::of_block(simd, (first.as_vec2() + 0.5).into()).relative_to(record);
        // What each row starts from is worked out for all at once, since a thin triangle has few blocks in a row.
        let (pixels_across, pixels_down) = (span_starts * STEP, lane_numbers(simd) * STEP);
        let mut edge_offsets = [pixels_down; 3];
        for (offsets, edge) in edge_offsets.iter_mut().zip(edges) {
            *offsets = pixels_across * edge.across + pixels_down * edge.down;
        }
        let centre_offsets: [Floats<S>; 2] = [pixels_across.to_float(), pixels_down.to_float()];
        let row_starts = (lane_numbers(simd) + first_in_blocks.y) * self.stride + first_in_blocks.x;
        let (block_starts, block_ends) = (row_starts + span_starts, row_starts + span_ends);
        // A bit for each row of blocks that has a span.
        let mut rows =
            (span_starts.simd_lt(span_ends) & lane_numbers(simd).simd_lt(size_in_blocks.y)).to_bitmask();
        while rows != 0 {
            let row = rows.trailing_zeros() as usize % LANES;
            rows &= rows - 1;
            let mut values = first_values;
            for (values, offsets) in values.iter_mut().zip(&edge_offsets) {
                *values += offsets[row];
            }
            let mut centres = PixelCentres {
                x: first_centres.x + centre_offsets[0][row],
                y: first_centres.y + centre_offsets[1][row],
            };
            for block in &mut self.blocks[block_starts[row] as u32 as usize..block_ends[row] as u32 as usize]
            {
                self.op.apply(block, values[0] | values[1] | values[2], centres, record, id as i32);
                centres.x += STEP as f32;
                for (values, edge) in values.iter_mut().zip(edges) {
                    *values += edge.across * STEP;
                }
            }
        }
    }
}

/// For each row of blocks in a region that is `columns` blocks wide, the first block that may be inside all the edges,
/// and one past the last. A span may be too long, but never too short.
#[inline(always)]
fn spans<S: Simd>(simd: S, edges: [Edge; 3], columns: i32) -> (Ints<S>, Ints<S>) {
    /// In blocks. It is far more than the rounding.
    const MARGIN: f32 = 0.01;
    let mut first = floats(simd, 0.0);
    let mut last = floats(simd, (columns - 1) as f32);
    for Edge { start, across, down } in edges {
        // The edge's highest value in the region's first block, and then in the first block of each row.
        let peak = start + (across.max(0) + down.max(0)) * (STEP - 1);
        let peaks: Floats<S> = (lane_numbers(simd) * (down * STEP) + peak).to_float();
        // A level edge counts as one that leans a very little.
        let slope = (across * STEP) as f32 + 1e-6;
        let crossing = peaks * (-1.0 / slope);
        let is_inside_to_right = Mask::splat(simd, across >= 0);
        first = is_inside_to_right.select(first.max(crossing - MARGIN), first);
        last = is_inside_to_right.select(last, last.min(crossing + MARGIN));
    }
    (first.min(columns as f32).ceil().to_int(), (last.max(-1.0).floor() + 1.0).to_int())
}
