//! Coverage and depth: finds the blocks of pixels where a triangle shows, and has `shade` colour them.
//!
//! Edge functions (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988) are set up in i64 for each
//! region of a triangle's box and stepped in i32 inside it. A region's visible blocks are listed without
//! branching and shaded afterwards, so the long shading code runs in a loop that the processor can predict.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::IVec2;

use super::canvas::{BLOCK_WIDTH, Canvas};
use super::lanes::{floats, ints};
use super::setup::{DEPTH_TIE, HALF_PIXEL, SUBPIXEL_BITS, Triangle};
use super::shade::{Shader, Spots};
use crate::draw::{Assets, DrawList};

/// In pixels. Inside the guard band an edge changes by under 2^23 a pixel, so by under 2^29 across a region.
const REGION: i32 = 32;
/// An edge value beyond this keeps its sign all over a region.
const DECIDED: i64 = 1 << 30;
/// Blocks in a region when they are one pixel tall.
const MOST_BLOCKS: usize = (REGION * REGION) as usize / BLOCK_WIDTH;

pub fn fill<'a>(
    level: Level,
    assets: &Assets,
    list: &DrawList,
    triangles: impl Iterator<Item = &'a Triangle>,
    canvas: &mut Canvas,
) {
    dispatch!(level, simd => {
        let mut filler = Filler::new(simd, canvas);
        let mut shader: Option<(u32, Shader)> = None;
        for triangle in triangles {
            shader.take_if(|(draw, _)| *draw != triangle.draw);
            let (_, shader) =
                shader.get_or_insert_with(|| (triangle.draw, Shader::new(assets, list, triangle.draw as usize)));
            filler.fill(triangle, shader);
        }
    });
}

/// Not negative at the pixels on the inner side of one edge.
#[derive(Clone, Copy)]
struct Edge {
    at_origin: i64,
    across: i32,
    down: i32,
}

impl Edge {
    #[inline(always)]
    fn new(from: IVec2, to: IVec2) -> Self {
        let way = to - from;
        let is_top_or_left = (way.y < 0) | ((way.y == 0) & (way.x > 0));
        let exact = way.as_i64vec2().perp_dot((HALF_PIXEL - from).as_i64vec2()) - i64::from(!is_top_or_left);
        // A step of one pixel changes `exact` by whole multiples of what is shifted out, so the sign survives.
        Self { at_origin: exact >> SUBPIXEL_BITS, across: -way.y, down: way.x }
    }

    #[inline(always)]
    fn at(self, x: i32, y: i32) -> i32 {
        let value =
            self.at_origin + i64::from(self.across) * i64::from(x) + i64::from(self.down) * i64::from(y);
        value.clamp(-DECIDED, DECIDED) as i32
    }

    /// The most that the value can rise from a region's first pixel to any other.
    #[inline(always)]
    fn rise(self) -> i32 {
        (self.across.max(0) + self.down.max(0)) * (REGION - 1)
    }
}

/// A block in which the triangle shows.
#[derive(Clone, Copy, Default)]
struct Block {
    x: u16,
    y: u16,
    /// One bit for each lane that shows.
    lanes: u32,
}

struct Filler<'a, S: Simd> {
    simd: S,
    depths: &'a mut [i32],
    colours: &'a mut [i32],
    stride: usize,
    /// The band's first pixel, and one past its last.
    first: IVec2,
    end: IVec2,
    /// Each lane's place in its block.
    lane_x: S::i32s,
    lane_y: S::i32s,
    blocks: [Block; MOST_BLOCKS],
}

impl<'a, S: Simd> Filler<'a, S> {
    const WIDTH: i32 = BLOCK_WIDTH as i32;
    const HEIGHT: i32 = (S::i32s::LEN / BLOCK_WIDTH) as i32;

    #[inline(always)]
    fn new(simd: S, canvas: &'a mut Canvas) -> Self {
        let (first, stride) = (IVec2::new(0, canvas.rows.start as i32), canvas.stride());
        let end = IVec2::new(canvas.width as i32, canvas.rows.end as i32);
        let (depths, colours) = canvas.planes();
        let lane_x = S::i32s::from_fn(simd, |lane| (lane % BLOCK_WIDTH) as i32);
        let lane_y = S::i32s::from_fn(simd, |lane| (lane / BLOCK_WIDTH) as i32);
        Self {
            simd,
            depths,
            colours,
            stride,
            first,
            end,
            lane_x,
            lane_y,
            blocks: [Block::default(); MOST_BLOCKS],
        }
    }

    #[inline(always)]
    fn fill(&mut self, triangle: &Triangle, shader: &Shader) {
        let (first, end) = triangle.sample_box();
        let first = first.max(self.first) & IVec2::new(-Self::WIDTH, -Self::HEIGHT);
        let end = end.min(self.end);
        let [a, b, c] = triangle.outline;
        let edges = [Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)];
        let mut corner = first;
        while corner.y < end.y && corner.x < end.x {
            let count = self.find_blocks(triangle, edges, corner, end.min(corner + REGION));
            self.shade_blocks(triangle, shader, count);
            corner.x += REGION;
            if corner.x >= end.x {
                corner = IVec2::new(first.x, corner.y + REGION);
            }
        }
    }

    #[inline(always)]
    fn lanes_of(&self, x: i32, y: i32) -> std::ops::Range<usize> {
        let start = (y - self.first.y) as usize * self.stride + (x * Self::HEIGHT) as usize;
        start..start + S::i32s::LEN
    }

    #[inline(always)]
    fn spots(&self, triangle: &Triangle, x: i32, y: i32) -> Spots<S> {
        let (x, y): (S::f32s, S::f32s) = ((self.lane_x + x).to_float(), (self.lane_y + y).to_float());
        // Both sums are exact, so their order is free.
        Spots {
            x: x + floats(self.simd, 0.5 - triangle.origin.x),
            y: y + floats(self.simd, 0.5 - triangle.origin.y),
        }
    }

    #[inline(always)]
    fn find_blocks(&mut self, triangle: &Triangle, [p, q, r]: [Edge; 3], first: IVec2, end: IVec2) -> usize {
        let starts = [p.at(first.x, first.y), q.at(first.x, first.y), r.at(first.x, first.y)];
        if (starts[0] + p.rise()) | (starts[1] + q.rise()) | (starts[2] + r.rise()) < 0 {
            return 0;
        }
        let mut row = [
            self.lane_x * p.across + self.lane_y * p.down + starts[0],
            self.lane_x * q.across + self.lane_y * q.down + starts[1],
            self.lane_x * r.across + self.lane_y * r.down + starts[2],
        ];
        let mut values = row;
        let mut count = 0;
        let (mut x, mut y) = (first.x, first.y);
        loop {
            let depth: S::i32s = self.spots(triangle, x, y).on(&triangle.inverse_depth).bitcast();
            let nearest = S::i32s::from_slice(self.simd, &self.depths[self.lanes_of(x, y)]);
            let covered = (values[0] | values[1] | values[2]).simd_ge(ints(self.simd, 0));
            let lanes = (covered & depth.simd_ge(nearest - DEPTH_TIE)).to_bitmask() as u32;
            self.blocks[count % MOST_BLOCKS] = Block { x: x as u16, y: y as u16, lanes };
            count += usize::from(lanes != 0);

            x += Self::WIDTH;
            if x < end.x {
                let step = [p.across * Self::WIDTH, q.across * Self::WIDTH, r.across * Self::WIDTH];
                values = [values[0] + step[0], values[1] + step[1], values[2] + step[2]];
                continue;
            }
            (x, y) = (first.x, y + Self::HEIGHT);
            if y >= end.y {
                return count;
            }
            row = [
                row[0] + p.down * Self::HEIGHT,
                row[1] + q.down * Self::HEIGHT,
                row[2] + r.down * Self::HEIGHT,
            ];
            values = row;
        }
    }

    #[inline(always)]
    fn shade_blocks(&mut self, triangle: &Triangle, shader: &Shader, count: usize) {
        for block in &self.blocks[..count] {
            let (x, y) = (i32::from(block.x), i32::from(block.y));
            let spots = self.spots(triangle, x, y);
            let inverse_depth = spots.on(&triangle.inverse_depth);
            let mut shown = S::mask32s::from_bitmask(self.simd, block.lanes.into());
            let colour = shader.colour(self.simd, triangle, spots, inverse_depth, &mut shown);
            let lanes = self.lanes_of(x, y);
            let (depths, colours) = (&mut self.depths[lanes.clone()], &mut self.colours[lanes]);
            let depth: S::i32s = inverse_depth.bitcast();
            shown.select(depth, S::i32s::from_slice(self.simd, depths)).store_slice(depths);
            shown.select(colour, S::i32s::from_slice(self.simd, colours)).store_slice(colours);
        }
    }
}
