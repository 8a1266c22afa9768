//! Coverage and depth: finds the blocks of pixels where a triangle shows, and queues them for `shade`.
//!
//! Edge functions (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988) are set up exactly for each
//! region of a triangle's box and stepped in i32 inside it. Blocks are queued without branching on whether they
//! show, which no predictor could guess.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::IVec2;

use super::Job;
use super::canvas::{BLOCK_WIDTH, Canvas};
use super::lanes::{floats, ints};
use super::setup::{Batch, DEPTH_TIE, HALF_PIXEL, PIXEL, SUBPIXEL_BITS, Triangle};
use super::shade::{Block, Queue, Shader, Spots};

/// In pixels. Inside the guard band an edge changes by under 2^23 a pixel, so by under 2^29 across a region.
pub const REGION: i32 = 32;
/// An edge value beyond this keeps its sign all over a region.
const DECIDED: i64 = 1 << 30;

/// Draws those of the batch's triangles that `chosen` names, in that order.
pub fn fill(job: &Job, batch: &Batch, chosen: &[u32], canvas: &mut Canvas, queue: &mut Queue) {
    let triangles = &batch.triangles[..];
    let draw_of = |index: u32| triangles[index as usize].draw;
    for of_one_draw in chosen.chunk_by(|&a, &b| draw_of(a) == draw_of(b)) {
        let shader = Shader::new(job, draw_of(of_one_draw[0]) as usize, &batch.details);
        let mut rest = of_one_draw;
        let mut resume = None;
        while !rest.is_empty() {
            dispatch!(job.level, simd => {
                Finder::new(simd, canvas, queue, shader.writes_depth_itself()).find(triangles, &mut rest, &mut resume)
            });
            shader.shade(job.level, triangles, queue, canvas);
        }
    }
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
    /// `is_small` promises that the ends are within two regions of `pixel`, which spares the wide arithmetic.
    #[inline(always)]
    fn new(from: IVec2, to: IVec2, pixel: IVec2, is_small: bool) -> Self {
        let (way, offset) = (to - from, pixel * PIXEL + HALF_PIXEL - from);
        let is_right_or_bottom = (way.y > 0) | ((way.y == 0) & (way.x < 0));
        // A step of one pixel changes the value by whole multiples of what is shifted out, so the sign survives.
        let start = if is_small {
            (way.perp_dot(offset) - i32::from(is_right_or_bottom)) >> SUBPIXEL_BITS
        } else {
            let exact = way.as_i64vec2().perp_dot(offset.as_i64vec2()) - i64::from(is_right_or_bottom);
            (exact >> SUBPIXEL_BITS).clamp(-DECIDED, DECIDED) as i32
        };
        Self { start, across: -way.y, down: way.x }
    }

    #[inline(always)]
    fn all(triangle: &Triangle, pixel: IVec2, is_small: bool) -> [Self; 3] {
        let [a, b, c] = triangle.outline;
        [Self::new(a, b, pixel, is_small), Self::new(b, c, pixel, is_small), Self::new(c, a, pixel, is_small)]
    }

    /// Its highest value in the region.
    #[inline(always)]
    fn highest(self) -> i32 {
        self.start + (self.across.max(0) + self.down.max(0)) * (REGION - 1)
    }
}

struct Finder<'a, S: Simd> {
    simd: S,
    queue: &'a mut Queue,
    depths: &'a mut [i32],
    stride: i32,
    /// The band's first pixel, and one past its last.
    first: IVec2,
    end: IVec2,
    /// Depth is then left to the shader, which has to see the texels first, or writes none.
    has_holes: bool,
}

impl<'a, S: Simd> Finder<'a, S> {
    const WIDTH: i32 = BLOCK_WIDTH as i32;
    const HEIGHT: i32 = (S::i32s::LEN / BLOCK_WIDTH) as i32;

    #[inline(always)]
    fn new(simd: S, canvas: &'a mut Canvas, queue: &'a mut Queue, has_holes: bool) -> Self {
        let (first, stride) = (IVec2::new(0, canvas.rows.start as i32), canvas.stride() as i32);
        let end = IVec2::new(canvas.width as i32, canvas.rows.end as i32);
        Self { simd, queue, depths: canvas.planes().0, stride, first, end, has_holes }
    }

    /// Takes triangles off `chosen` until the queue is full. `resume` is then the region to go on from.
    #[inline(always)]
    fn find(&mut self, triangles: &[Triangle], chosen: &mut &[u32], resume: &mut Option<IVec2>) {
        while let Some((&index, rest)) = chosen.split_first() {
            let triangle = &triangles[index as usize];
            let (first, end) = triangle.sample_box();
            let is_small = (end - first).max_element() <= REGION - Self::WIDTH;
            let first = first.max(self.first) & IVec2::new(-Self::WIDTH, -Self::HEIGHT);
            let end = end.min(self.end);
            let mut corner = resume.take().unwrap_or(first);
            while corner.y < end.y && corner.x < end.x {
                if self.queue.is_full::<S>() {
                    *resume = Some(corner);
                    return;
                }
                if is_small {
                    self.find_in_region(triangle, index, Edge::all(triangle, corner, true), corner, end);
                    break;
                }
                let [p, q, r] = Edge::all(triangle, corner, false);
                if p.highest() | q.highest() | r.highest() >= 0 {
                    self.find_in_region(triangle, index, [p, q, r], corner, end.min(corner + REGION));
                }
                corner.x += REGION;
                if corner.x >= end.x {
                    corner = IVec2::new(first.x, corner.y + REGION);
                }
            }
            *chosen = rest;
        }
    }

    #[inline(always)]
    fn find_in_region(
        &mut self,
        triangle: &Triangle,
        index: u32,
        [p, q, r]: [Edge; 3],
        first: IVec2,
        end: IVec2,
    ) {
        let simd = self.simd;
        let lane_x = S::i32s::from_fn(simd, |lane| (lane % BLOCK_WIDTH) as i32);
        let lane_y = S::i32s::from_fn(simd, |lane| (lane / BLOCK_WIDTH) as i32);
        let mut row = [
            lane_x * p.across + lane_y * p.down + p.start,
            lane_x * q.across + lane_y * q.down + q.start,
            lane_x * r.across + lane_y * r.down + r.start,
        ];
        let (plane, holes) = (triangle.inverse_depth, S::mask32s::splat(simd, self.has_holes));
        let mut count = self.queue.count;
        let mut y = first.y;
        while y < end.y {
            let (mut values, mut x) = (row, first.x);
            let mut spots = Spots::new(simd, triangle, x, y);
            while x < end.x {
                let start = ((y - self.first.y) * self.stride + x * Self::HEIGHT) as u32;
                let depths = &mut self.depths[start as usize..][..S::i32s::LEN];
                let (depth, nearest) =
                    (spots.on(&plane).bitcast::<S::i32s>(), S::i32s::from_slice(simd, depths));
                let covered = (values[0] | values[1] | values[2]).simd_ge(ints(simd, 0));
                let shown = covered & depth.simd_ge(nearest - DEPTH_TIE);
                // A whole store, since the next small triangle's load could not be forwarded from a masked one.
                (covered & !holes).select(depth, ints(simd, 0)).max(nearest).store_slice(depths);
                let lanes = shown.to_bitmask() as u32;
                self.queue.put(count, Block { x: x as u16, y: y as u16, start, triangle: index, lanes });
                count += usize::from(lanes != 0);

                x += Self::WIDTH;
                // Exact, since these are all multiples of a subpixel.
                spots.x += floats(simd, Self::WIDTH as f32);
                let step = [p.across * Self::WIDTH, q.across * Self::WIDTH, r.across * Self::WIDTH];
                values = [values[0] + step[0], values[1] + step[1], values[2] + step[2]];
            }
            y += Self::HEIGHT;
            let step = [p.down * Self::HEIGHT, q.down * Self::HEIGHT, r.down * Self::HEIGHT];
            row = [row[0] + step[0], row[1] + step[1], row[2] + step[2]];
        }
        self.queue.count = count;
    }
}
