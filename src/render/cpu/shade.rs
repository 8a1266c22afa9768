//! Turns the marks that solid draws have left into colours, so that each pixel is shaded just once.
//!
//! One plain pixel is a chain of over a hundred cycles, from the division to the store, and a processor cannot look
//! far enough ahead to overlap many. So a stretch of blocks goes through three short loops in turn: aim, fetch, paint.

use fearless_simd::prelude::*;

use super::Job;
use super::batch::{Batch, Plane, Triangle};
use super::brush::replace;
use super::canvas::{Block, Canvas, SIDE, Spots, copy_row};
use super::lanes::{Floats, Ints, LANES, Mask, Quad, Wide, floats, gather, inlined, ints};
use super::sample::channels;
use super::shader::{Air, Shader, Way, fragment};

/// The blocks in a stretch. Their working data fits the first-level cache.
const STRETCH: usize = 16;
/// Each block can have a shader for every lane.
const MOST_PENDING: usize = STRETCH * LANES;

/// Some lanes of a block, on their way through the three loops.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Pending {
    /// Each one's index, and then the texel itself.
    texels: [i32; LANES],
    depth: [f32; LANES],
    tint: [[f32; LANES]; 3],
    /// Of the stretch.
    block: u32,
    shader: u32,
    lanes: u16,
}

pub struct Queue(Box<[Pending; MOST_PENDING]>);

impl Default for Queue {
    fn default() -> Self {
        Self(Box::new([Pending::default(); MOST_PENDING]))
    }
}

/// What a plain pixel needs of its triangle. The fields of each plane are in order.
struct Planes<S: Simd> {
    origin: [Floats<S>; 2],
    inverse_depth: [Floats<S>; 3],
    tint: [Floats<S>; 3],
    uv: [[Floats<S>; 3]; 2],
}

/// Pixels of plain draws.
struct Plain<S: Simd> {
    depth: Floats<S>,
    uv: [Floats<S>; 2],
    tint: [Floats<S>; 3],
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    fn of_one(simd: S, triangle: &Triangle) -> Self {
        let three = inlined(
            #[inline(always)]
            |[a, b, c]: [f32; 3]| [floats(simd, a), floats(simd, b), floats(simd, c)],
        );
        let plane = inlined(
            #[inline(always)]
            |plane: Plane| three([plane.value, plane.across, plane.down]),
        );
        Self {
            origin: [floats(simd, triangle.origin.x), floats(simd, triangle.origin.y)],
            inverse_depth: plane(triangle.inverse_depth),
            tint: three(triangle.tint.into()),
            uv: [plane(triangle.uv[0]), plane(triangle.uv[1])],
        }
    }

    /// Also gives each lane's shader.
    #[inline(always)]
    fn of_each(simd: S, triangles: &[Triangle], marks: &[i32; LANES]) -> (Self, Ints<S>) {
        let [[x, y, z0, z1], [z2, r, g, b], [u0, u1, u2, v0], [v1, v2, shader, _]] = gather(
            simd,
            #[inline(always)]
            |lane| bytemuck::cast::<_, [Quad; 4]>(triangles[marks[lane] as u32 as usize]),
        );
        let uv = [[u0, u1, u2], [v0, v1, v2]];
        (Self { origin: [x, y], inverse_depth: [z0, z1, z2], tint: [r, g, b], uv }, shader.bitcast())
    }

    #[inline(always)]
    fn at(&self, spots: Spots<S>) -> Plain<S> {
        let (x, y) = (spots.x - self.origin[0], spots.y - self.origin[1]);
        let on = inlined(
            #[inline(always)]
            |[value, across, down]: [Floats<S>; 3]| (y * down + value) + x * across,
        );
        let depth = floats(x.simd, 1.0) / on(self.inverse_depth);
        Plain { depth, uv: [on(self.uv[0]) * depth, on(self.uv[1]) * depth], tint: self.tint }
    }
}

pub struct Shading<'a, S> {
    simd: S,
    job: &'a Job<'a>,
    batch: &'a Batch,
    triangles: &'a [Triangle],
    air: Air,
    pending: &'a mut [Pending; MOST_PENDING],
    count: usize,
}

impl<'a, S: Simd> Shading<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, job: &'a Job, batch: &'a Batch, queue: &'a mut Queue) -> Self {
        let air = Air::new(job.list.lighting.fog);
        Self { simd, job, batch, triangles: &batch.triangles, air, pending: &mut queue.0, count: 0 }
    }

    /// With `pixels`, each row is also copied there while it is fresh.
    #[inline(always)]
    pub fn run(&mut self, canvas: &mut Canvas, mut pixels: Option<&mut [[u8; 4]]>) {
        let (stride, width, top) = (canvas.stride(), canvas.width, canvas.rows.start as usize);
        for (row, blocks) in canvas.blocks.chunks_mut(stride).enumerate() {
            let mut out = pixels.as_deref_mut().and_then(|pixels| pixels.chunks_mut(width * SIDE).nth(row));
            for (index, stretch) in blocks.chunks_mut(STRETCH).enumerate() {
                self.aim(
                    stretch,
                    Spots::of_block(self.simd, (index * STRETCH * SIDE) as i32, (top + row * SIDE) as i32),
                );
                if let Some(out) = &out {
                    prefetch(out, index * STRETCH * SIDE, width);
                }
                self.fetch();
                self.paint(stretch);
            }
            if let Some(out) = &mut out {
                copy_row(blocks, out, width);
            }
        }
    }

    /// Queues the pixels that take the quick way, and colours the rest.
    #[inline(always)]
    fn aim(&mut self, stretch: &mut [Block], mut spots: Spots<S>) {
        let (simd, mut index) = (self.simd, 0);
        let is_all = inlined(
            #[inline(always)]
            |block: &Block, mark: i32| Ints::load_array_ref(simd, &block.marks).simd_eq(mark).all_true(),
        );
        while let Some(block) = stretch.get_mut(index) {
            let mark = block.marks[0];
            let triangle = &self.triangles[mark as u32 as usize];
            let shader = &self.job.shaders[triangle.shader as usize];
            if shader.way == Way::Quick && is_all(block, mark) {
                let (planes, sampler) = (Planes::of_one(simd, triangle), shader.sampler);
                loop {
                    self.queue(&planes.at(spots), sampler.as_ref(), index, triangle.shader, u16::MAX);
                    (index, spots.x) = (index + 1, spots.x + SIDE as f32);
                    if !stretch.get(index).is_some_and(
                        #[inline(always)]
                        |block| is_all(block, mark),
                    ) {
                        break;
                    }
                }
                continue;
            }
            if mark == 0 && is_all(block, 0) {
                block.marks = [i32::from_le_bytes(self.job.list.background()); LANES];
            } else if shader.way == Way::Detailed && is_all(block, mark) {
                self.in_detail(shader, block.marks, Mask::splat(simd, true), spots)
                    .store_array(&mut block.marks);
            } else {
                self.aim_mixed(block, index, spots);
            }
            (index, spots.x) = (index + 1, spots.x + SIDE as f32);
        }
    }

    #[inline(always)]
    fn aim_mixed(&mut self, block: &mut Block, index: usize, spots: Spots<S>) {
        let (simd, marks) = (self.simd, block.marks);
        let (planes, shaders) = Planes::of_each(simd, self.triangles, &marks);
        let (plain, mut left) = (planes.at(spots), u16::MAX);
        while left != 0 {
            let own = self.triangles[marks[left.trailing_zeros() as usize % LANES] as u32 as usize].shader;
            let (shader, lanes) = (&self.job.shaders[own as usize], shaders.simd_eq(own as i32));
            left &= !(lanes.to_bitmask() as u16);
            let colour = match shader.way {
                Way::Quick => {
                    self.queue(&plain, shader.sampler.as_ref(), index, own, lanes.to_bitmask() as u16);
                    continue;
                }
                Way::Background => ints(simd, i32::from_le_bytes(self.job.list.background())),
                Way::Bilinear => {
                    self.air.colour(shader.texel(plain.uv[0], plain.uv[1]), plain.tint, plain.depth)
                }
                Way::Detailed => self.in_detail(shader, marks, lanes, spots),
            };
            replace(&mut block.marks, lanes, colour);
        }
    }

    /// Each triangle's values are merged first, so that the lamps are worked out once.
    #[inline(always)]
    fn in_detail(&self, shader: &Shader, marks: [i32; LANES], lanes: Mask<S>, spots: Spots<S>) -> Ints<S> {
        let (all, mut left) = (Ints::load_array(self.simd, marks), lanes.to_bitmask());
        let mut next = inlined(
            #[inline(always)]
            || {
                let mark = *marks.get(left.trailing_zeros() as usize)?;
                let (triangle, own) = (&self.triangles[mark as u32 as usize], all.simd_eq(mark));
                left &= !own.to_bitmask();
                Some((own, fragment(spots.within(triangle), triangle, &self.batch.details)))
            },
        );
        let Some((_, mut merged)) = next() else { return all };
        while let Some((own, other)) = next() {
            for (merged, other) in merged.0.iter_mut().zip(other.0) {
                *merged = Wide(own.select(other.0, merged.0));
            }
        }
        let (Wide(u), Wide(v)) = merged.uv();
        shader.in_detail(self.job.list, &merged, shader.texel(u, v), all)
    }

    #[inline(always)]
    fn queue(
        &mut self,
        plain: &Plain<S>,
        sampler: Option<&super::sample::Sampler>,
        block: usize,
        shader: u32,
        lanes: u16,
    ) {
        let pending = &mut self.pending[self.count % MOST_PENDING];
        let texels = match sampler {
            Some(sampler) => sampler.nearest_index(plain.uv[0], plain.uv[1]),
            None => ints(self.simd, -1),
        };
        texels.store_array(&mut pending.texels);
        plain.depth.store_array(&mut pending.depth);
        for (tint, kept) in plain.tint.iter().zip(&mut pending.tint) {
            tint.store_array(kept);
        }
        (pending.block, pending.shader, pending.lanes) = (block as u32, shader, lanes);
        self.count += 1;
    }

    #[inline(always)]
    fn fetch(&mut self) {
        for pending in &mut self.pending[..self.count] {
            if let Some(sampler) = &self.job.shaders[pending.shader as usize].sampler {
                sampler.fetch(&mut pending.texels);
            }
        }
    }

    #[inline(always)]
    fn paint(&mut self, stretch: &mut [Block]) {
        let (simd, air) = (self.simd, self.air);
        for Pending { texels, depth, tint: [r, g, b], block, lanes, .. } in &self.pending[..self.count] {
            let tint = [
                Floats::load_array_ref(simd, r),
                Floats::load_array_ref(simd, g),
                Floats::load_array_ref(simd, b),
            ];
            let colour = air.colour(
                channels(Ints::load_array_ref(simd, texels)),
                tint,
                Floats::load_array_ref(simd, depth),
            );
            replace(&mut stretch[*block as usize].marks, Mask::from_bitmask(simd, (*lanes).into()), colour);
        }
        self.count = 0;
    }
}

/// Asks for the memory of a stretch's rows early. A large frame is not in the cache, and the copy would wait for it.
#[inline(always)]
fn prefetch(rows: &[[u8; 4]], x: usize, width: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn ask(token: Sse2, at: *const i8) {
                _mm_prefetch::<_MM_HINT_T1>(at);
            }
        );
        if let Some(token) = fearless_simd::Level::baseline().as_sse2() {
            for line in 0..STRETCH {
                ask(token, rows.as_ptr().wrapping_add(line % SIDE * width + x + line / SIDE * LANES).cast());
            }
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (rows, x, width);
}
