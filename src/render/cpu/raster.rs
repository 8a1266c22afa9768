//! Coverage: finds the pixels of each outline, block by block, and hands them to a [`Brush`].
//!
//! Edge functions (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988) are exact throughout. Small
//! outlines are set up a register at a time, and their blocks go through one flat list, because no predictor could
//! guess the length of a loop over each. Large ones are walked in spans.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::batch::{Batch, Outline, Triangle};
use super::brush::Brush;
use super::canvas::{Block, COLUMNS, Canvas, ROWS, SIDE, Spots};
use super::lanes::{Aligned, Floats, Ints, LANES, Mask, append, floats, gather, ints, lane_numbers};
use super::setup::{HALF_PIXEL, PIXEL, SUBPIXEL_BITS};
use super::vertex::centres_before;

const STEP: i32 = SIDE as i32;
/// In pixels. The edge values of an outline up to this wide and tall stay under 2^24, and so are exact as floats.
const SMALL: i32 = 28;
/// The most blocks that a small outline touches along one side.
const SMALL_BLOCKS: usize = SMALL as usize / SIDE + 1;
/// Room for a register of small outlines.
pub const LIST_LENGTH: usize = LANES * SMALL_BLOCKS * SMALL_BLOCKS + LANES;
/// In pixels: a row of blocks for each lane. An edge changes by under 2^29 across it, unless the outline is over
/// `GIANT` subpixels wide or tall. Inside the guard band, that is still true of a `GIANT_REGION`.
const REGION: IVec2 = IVec2::new(448, LANES as i32 * STEP);
const GIANT: i32 = 1 << 20;
const GIANT_REGION: i32 = 32;
/// An edge value beyond this keeps its sign all over a region.
const DECIDED: i64 = 1 << 30;

/// For each step along a side of a small outline, how far the lanes are from its first pixel.
type Offsets = [[f32; LANES]; SMALL_BLOCKS];

const fn offsets(lanes: [f32; LANES]) -> Offsets {
    let (mut all, mut index) = ([lanes; SMALL_BLOCKS], 0);
    while index < SMALL_BLOCKS * LANES {
        all[index / LANES][index % LANES] += (index / LANES * SIDE) as f32;
        index += 1;
    }
    all
}

static ACROSS: Aligned<Offsets> = Aligned(offsets(COLUMNS));
static DOWN: Aligned<Offsets> = Aligned(offsets(ROWS));

pub struct Raster<'a, S, B> {
    simd: S,
    brush: B,
    triangles: &'a [Triangle],
    outlines: &'a [Outline],
    blocks: &'a mut [Block],
    stride: i32,
    /// The band's first pixel, and one past its last.
    first: IVec2,
    end: IVec2,
}

/// A register of outlines. Only `is_small` and `is_sampled` mean anything for those that are not both.
struct Group<S: Simd> {
    /// Each edge's value at the first pixel of the first block, and its change across and down.
    edges: [[Floats<S>; 3]; 3],
    /// Each edge's highest value in the first block.
    peaks: [Floats<S>; 3],
    /// The first pixel's centre.
    centre: [Floats<S>; 2],
    first_block: Ints<S>,
    /// Of blocks.
    columns: Ints<S>,
    rows: Ints<S>,
    triangle: Ints<S>,
    mark: Ints<S>,
    is_small: Mask<S>,
    is_sampled: Mask<S>,
}

/// An entry of the list: a lane of the group, and a block's row and column in that outline's box.
const ROW_SHIFT: u32 = 4;
const LANE_SHIFT: u32 = 8;

#[inline(always)]
#[expect(clippy::disallowed_methods, reason = "the sums are exact, fused or not")]
fn edge_at<S: Simd>(x: Floats<S>, y: Floats<S>, start: f32, across: f32, down: f32) -> Ints<S> {
    x.mul_add(across, y.mul_add(down, start)).bitcast()
}

impl<'a, S: Simd, B: Brush<S>> Raster<'a, S, B> {
    #[inline(always)]
    pub fn new(simd: S, brush: B, batch: &'a Batch, canvas: &'a mut Canvas) -> Self {
        let (first, stride) = (IVec2::new(0, canvas.rows.start as i32), canvas.stride() as i32);
        let end = IVec2::new(canvas.width as i32, canvas.rows.end as i32);
        let (triangles, outlines, blocks) =
            (&batch.triangles[..], &batch.outlines[..], &mut canvas.blocks[..]);
        Self { simd, brush, triangles, outlines, blocks, stride, first, end }
    }

    /// Draws those of the batch's outlines that `chosen` names, in that order.
    #[inline(always)]
    pub fn fill(&mut self, chosen: &[u32], list: &mut [i32; LIST_LENGTH]) {
        for chosen in chosen.chunks(LANES) {
            let group = self.group(chosen);
            let mut left = group.is_sampled.to_bitmask() as u32 & ((1 << chosen.len()) - 1);
            let large = left & !(group.is_small.to_bitmask() as u32);
            while left != 0 {
                let before_large = left & (large & left).wrapping_sub(1) & !large;
                let count = self.list_blocks(&group, before_large, list);
                self.fill_listed(&group, &list[..count]);
                left &= !before_large;
                if left != 0 {
                    self.fill_large(&self.outlines[chosen[left.trailing_zeros() as usize] as usize]);
                    left &= left - 1;
                }
            }
        }
    }

    #[inline(always)]
    fn group(&self, chosen: &[u32]) -> Group<S> {
        let (simd, mut padded) = (self.simd, [chosen[0]; LANES]);
        let chosen = chosen.first_chunk::<LANES>().unwrap_or_else(|| {
            padded[..chosen.len()].copy_from_slice(chosen);
            &padded
        });
        let [[ax, ay, bx, by], [cx, cy, triangle, mark]] = gather(
            simd,
            #[inline(always)]
            |lane| bytemuck::cast(self.outlines[chosen[lane] as usize]),
        );
        let x: [Ints<S>; 3] = [ax.bitcast(), bx.bitcast(), cx.bitcast()];
        let y: [Ints<S>; 3] = [ay.bitcast(), by.bitcast(), cy.bitcast()];
        let (left, right) = (x[0].min(x[1]).min(x[2]), x[0].max(x[1]).max(x[2]));
        let (top, bottom) = (y[0].min(y[1]).min(y[2]), y[0].max(y[1]).max(y[2]));
        let is_small = (right - left).max(bottom - top).simd_le(SMALL * PIXEL);
        let (left, right) = (centres_before(left).max(self.first.x), centres_before(right).min(self.end.x));
        let (top, bottom) = (centres_before(top).max(self.first.y), centres_before(bottom).min(self.end.y));
        let is_sampled = left.simd_lt(right) & top.simd_lt(bottom);
        let (left, top) = (left & -STEP, top & -STEP);

        let (zero, centre) =
            (floats(simd, 0.0), [(left << SUBPIXEL_BITS) + HALF_PIXEL, (top << SUBPIXEL_BITS) + HALF_PIXEL]);
        let (mut edges, mut peaks) = ([[zero; 3]; 3], [zero; 3]);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            // As in `Edge::new`.
            let (across, down) = (y[from] - y[to], x[to] - x[from]);
            let is_right_or_bottom = across.simd_lt(0) | (across.simd_eq(0) & down.simd_lt(0));
            let exact = down * (centre[1] - y[from]) + across * (centre[0] - x[from]);
            let start = is_right_or_bottom.select(exact - 1, exact) >> SUBPIXEL_BITS;
            edges[from] = [start.to_float(), across.to_float(), down.to_float()];
            peaks[from] =
                edges[from][0] + (edges[from][1].max(0.0) + edges[from][2].max(0.0)) * (STEP - 1) as f32;
        }
        Group {
            edges,
            peaks,
            centre: [left.to_float::<Floats<S>>() + 0.5, top.to_float::<Floats<S>>() + 0.5],
            first_block: ((top - self.first.y) >> 2) * self.stride + (left >> 2),
            columns: (right - left + (STEP - 1)) >> 2,
            rows: (bottom - top + (STEP - 1)) >> 2,
            triangle: triangle.bitcast(),
            mark: mark.bitcast(),
            is_small,
            is_sampled,
        }
    }

    /// Lists, in order, the blocks that the outlines in these lanes may touch, and counts them.
    #[inline(always)]
    fn list_blocks(&self, group: &Group<S>, mut lanes: u32, list: &mut [i32; LIST_LENGTH]) -> usize {
        let (simd, mut count) = (self.simd, 0);
        if lanes & group.columns.max(group.rows).simd_gt(2).to_bitmask() as u32 == 0 {
            return self.list_specks(group, lanes, list);
        }
        let (lane_column, lane_row) = (lane_numbers(simd) & 3, lane_numbers(simd) >> 2);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % LANES;
            lanes &= lanes - 1;
            let (columns, rows, mut first_column, mut first_row) =
                (group.columns[lane], group.rows[lane], 0, 0);
            // Sixteen blocks at a time.
            loop {
                let (column, row) = (lane_column + first_column, lane_row + first_row);
                let (x, y): (Floats<S>, Floats<S>) = ((column << 2).to_float(), (row << 2).to_float());
                let mut signs = ints(simd, 0);
                for (peak, [_, across, down]) in group.peaks.iter().zip(&group.edges) {
                    signs |= edge_at(x, y, peak[lane], across[lane], down[lane]);
                }
                let touched = signs.simd_ge(0) & column.simd_lt(columns) & row.simd_lt(rows);
                count += append(
                    column | (row << ROW_SHIFT) | ((lane as i32) << LANE_SHIFT),
                    touched,
                    &mut list[count..],
                );
                first_column += 4;
                if first_column >= columns {
                    (first_column, first_row) = (0, first_row + 4);
                }
                if first_row >= rows {
                    break;
                }
            }
        }
        count
    }

    /// As `list_blocks`, for outlines within two blocks by two.
    #[inline(always)]
    fn list_specks(&self, group: &Group<S>, lanes: u32, list: &mut [i32; LIST_LENGTH]) -> usize {
        let (simd, none) = (self.simd, ints(self.simd, -1));
        let first = Mask::from_bitmask(simd, lanes.into()).select(lane_numbers(simd) << LANE_SHIFT, none);
        let right = group.columns.simd_gt(1).select(first | 1, none);
        let is_tall = group.rows.simd_gt(1);
        let (below, last) =
            (is_tall.select(first | 1 << ROW_SHIFT, none), is_tall.select(right | 1 << ROW_SHIFT, none));
        let ((a, b), (c, d)) = (first.interleave(below), right.interleave(last));
        let ((p, q), (r, s), mut count) = (a.interleave(c), b.interleave(d), 0);
        for entries in [p, q, r, s] {
            count += append(entries, entries.simd_ge(0), &mut list[count..]);
        }
        count
    }

    #[inline(always)]
    fn fill_listed(&mut self, group: &Group<S>, list: &[i32]) {
        let simd = self.simd;
        for &entry in list {
            let (lane, row, column) = (
                (entry >> LANE_SHIFT) as usize % LANES,
                (entry >> ROW_SHIFT) as usize % SMALL_BLOCKS,
                entry as usize % SMALL_BLOCKS,
            );
            let (x, y) =
                (Floats::load_array_ref(simd, &ACROSS.0[column]), Floats::load_array_ref(simd, &DOWN.0[row]));
            let mut signs = ints(simd, 0);
            for [start, across, down] in &group.edges {
                signs |= edge_at(x, y, start[lane], across[lane], down[lane]);
            }
            let triangle = &self.triangles[group.triangle[lane] as u32 as usize];
            let spots = Spots { x: x + group.centre[0][lane], y: y + group.centre[1][lane] }.within(triangle);
            let block = &mut self.blocks
                [group.first_block[lane] as u32 as usize + row * self.stride as usize + column];
            self.brush.paint(block, signs.simd_ge(0), spots, triangle, group.mark[lane]);
        }
    }

    #[inline(always)]
    fn fill_large(&mut self, outline: &Outline) {
        let (triangle, (first, end)) = (self.triangles[outline.triangle as usize], outline.sample_box());
        let (first, end) = (first.max(self.first) & -STEP, end.min(self.end));
        let [a, b, c] = outline.corners;
        let is_giant = (a.max(b).max(c) - a.min(b).min(c)).max_element() > GIANT;
        let size = if is_giant { IVec2::splat(GIANT_REGION) } else { REGION };
        let mut corner = first;
        while corner.y < end.y {
            let edges = [Edge::new(a, b, corner), Edge::new(b, c, corner), Edge::new(c, a, corner)];
            self.fill_region(&triangle, outline.mark, edges, corner, end.min(corner + size));
            corner.x += size.x;
            if corner.x >= end.x {
                corner = IVec2::new(first.x, corner.y + size.y);
            }
        }
    }

    #[inline(always)]
    fn fill_region(&mut self, triangle: &Triangle, mark: u32, edges: [Edge; 3], first: IVec2, end: IVec2) {
        let (simd, counts, corner) =
            (self.simd, (end - first + STEP - 1) / STEP, (first - self.first) / STEP);
        let (starts, ends) = spans(simd, edges, counts.x);
        let (lane_x, lane_y, mut row) = (lane_numbers(simd) & 3, lane_numbers(simd) >> 2, [ints(simd, 0); 3]);
        for (values, edge) in row.iter_mut().zip(edges) {
            *values = lane_x * edge.across + lane_y * edge.down + edge.start;
        }
        let first_spots = Spots::around(simd, (first.as_vec2() + 0.5).into()).within(triangle);
        let mut rows = (starts.simd_lt(ends) & lane_numbers(simd).simd_lt(counts.y)).to_bitmask();
        while rows != 0 {
            let y = rows.trailing_zeros() as usize % LANES;
            rows &= rows - 1;
            let (start, end, down, mut values) = (starts[y], ends[y], y as i32 * STEP, row);
            for (values, edge) in values.iter_mut().zip(edges) {
                *values += edge.across * STEP * start + edge.down * down;
            }
            let mut spots =
                Spots { x: first_spots.x + (start * STEP) as f32, y: first_spots.y + down as f32 };
            let first_block = (corner.y + y as i32) * self.stride + corner.x;
            for block in &mut self.blocks[(first_block + start) as usize..(first_block + end) as usize] {
                self.brush.paint(
                    block,
                    (values[0] | values[1] | values[2]).simd_ge(0),
                    spots,
                    triangle,
                    mark as i32,
                );
                spots.x += STEP as f32;
                for (values, edge) in values.iter_mut().zip(edges) {
                    *values += edge.across * STEP;
                }
            }
        }
    }
}

/// For each row of a region, the first block that the edges may let in, and one past the last.
#[inline(always)]
fn spans<S: Simd>(simd: S, edges: [Edge; 3], columns: i32) -> (Ints<S>, Ints<S>) {
    /// In blocks. It is far more than the rounding.
    const MARGIN: f32 = 0.01;
    let (mut first, mut last) = (floats(simd, 0.0), floats(simd, (columns - 1) as f32));
    for Edge { start, across, down } in edges {
        let peak = start + (across.max(0) + down.max(0)) * (STEP - 1);
        let peaks: Floats<S> = (lane_numbers(simd) * (down * STEP) + peak).to_float();
        // A level edge counts as one that leans a very little.
        let slope = (across * STEP) as f32 + 1e-6;
        let (crossing, rises) = (peaks * (-1.0 / slope), Mask::splat(simd, across >= 0));
        first = rises.select(first.max(crossing - MARGIN), first);
        last = rises.select(last, last.min(crossing + MARGIN));
    }
    (first.min(columns as f32).ceil().to_int(), (last.max(-1.0).floor() + 1.0).to_int())
}

/// Not negative at the pixels on the inner side of one edge.
#[derive(Clone, Copy)]
struct Edge {
    /// At a region's first pixel.
    start: i32,
    across: i32,
    down: i32,
}

impl Edge {
    #[inline(always)]
    fn new(from: IVec2, to: IVec2, pixel: IVec2) -> Self {
        let (way, offset) = (to - from, pixel * PIXEL + HALF_PIXEL - from);
        let is_right_or_bottom = (way.y > 0) | ((way.y == 0) & (way.x < 0));
        let exact = way.as_i64vec2().perp_dot(offset.as_i64vec2()) - i64::from(is_right_or_bottom);
        // A step of one pixel changes the value by whole multiples of what is shifted out, so the sign survives.
        Self { start: (exact >> SUBPIXEL_BITS).clamp(-DECIDED, DECIDED) as i32, across: -way.y, down: way.x }
    }
}
