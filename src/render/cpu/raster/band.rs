//! Takes one band of the picture's rows from screen triangles to pixels.
//!
//! A band's depths and ids stay in the processor's cache from the first triangle to the last pixel. Bands share nothing
//! that is written, so each can have its own thread.

use std::ops::Range;

use super::block_buffer::{BLOCK_SIDE, BlockBuffer, copy_to_pixels};
use super::coverage::{BlockList, Rasteriser};
use super::depth::{Opaque, SeeThrough};
use super::particles;
use crate::render::cpu::depth_maps::DepthMaps;
use crate::render::cpu::geometry::Batch;
use crate::render::cpu::job::Job;
use crate::render::cpu::shade::{BlockPosition, BlockSorter, FastScratch, Strip, shade_strip};
use crate::render::cpu::simd::dispatch;
use crate::render::cpu::sun_shadow::{SunShadow, TaggedBand, tag};

/// Blocks are shaded and moved to the picture about this many at a time, in whole rows.
const STRIP_BLOCKS: usize = 640;

/// Consecutive screen triangles that take one [`super::depth::FragmentOp`].
pub struct TriangleRun {
    /// A range of the batch's triangles.
    pub triangles: Range<u32>,
    /// An index into the job's shaders, if the triangles have holes or are blended. Opaque triangles need no shader
    /// yet, so those of many draws share a run.
    pub see_through_shader: Option<u32>,
    /// As [`crate::draw::Draw::particles_behind`].
    pub particles_behind: usize,
}

/// The buffers of a band that is being drawn. Each band goes through `begin`, `rasterise`, `locate_in_cascades`
/// and `finish`.
pub struct Band {
    buffer: BlockBuffer,
    sorter: BlockSorter,
    scratch: FastScratch,
    /// For each block of one strip, at the buffer's width.
    block_positions: Vec<BlockPosition>,
    block_list: Box<BlockList>,
    pub sun_shadow: SunShadow,
}

impl Default for Band {
    fn default() -> Self {
        Self {
            buffer: BlockBuffer::default(),
            sorter: BlockSorter::default(),
            scratch: FastScratch::default(),
            block_positions: Vec::new(),
            block_list: Box::new([0; _]),
            sun_shadow: SunShadow::default(),
        }
    }
}

impl Band {
    /// `rows` are the picture's, and start at a multiple of [`BLOCK_SIDE`].
    pub fn begin(&mut self, job: &Job, rows: Range<u32>) {
        let old_stride = self.buffer.stride();
        self.buffer.begin(job.list.view.resolution.width, rows);
        let stride = self.buffer.stride();
        if stride != old_stride {
            self.block_positions = BlockPosition::grid(stride, STRIP_BLOCKS.div_ceil(stride)).collect();
        }
    }

    /// Draws the triangles that are both in `runs` and in `bin`, which holds indices into the batch's, in order.
    pub fn rasterise(&mut self, job: &Job, batch: &Batch, runs: &[TriangleRun], bin: &[u32]) {
        let Self { buffer, block_list, .. } = self;
        for TriangleRun { triangles, see_through_shader, .. } in runs {
            let position_in_bin = |triangle| bin.partition_point(|&binned| binned < triangle);
            let indices = &bin[position_in_bin(triangles.start)..position_in_bin(triangles.end)];
            if indices.is_empty() {
                continue;
            }
            if let Some(shader) = *see_through_shader {
                let op = SeeThrough { shader: &job.shaders[shader as usize], job, batch };
                dispatch!(job.level, simd => Rasteriser::new(simd, op, batch, buffer.target()).fill(indices, block_list));
            } else {
                dispatch!(job.level, simd => Rasteriser::new(simd, Opaque, batch, buffer.target()).fill(indices, block_list));
            }
        }
    }

    /// Finds where what has been rasterised is in the sun's maps.
    pub fn locate_in_cascades(&mut self, job: &Job, batch: &Batch) {
        if !job.cascades.is_empty() {
            let band = TaggedBand { target: self.buffer.target(), true_depths: &batch.true_depths };
            dispatch!(job.level, simd => self.sun_shadow.locate(simd, job, &band));
        }
    }

    /// Settles the pixels that are in shadow already, in maps that are still unfinished.
    pub fn test_occluders(&mut self, job: &Job, batch: &Batch, maps: &DepthMaps) {
        if self.sun_shadow.is_mostly_hidden(maps) {
            self.test_sun(job, batch, maps);
        }
    }

    fn test_sun(&mut self, job: &Job, batch: &Batch, maps: &DepthMaps) {
        let band = TaggedBand { target: self.buffer.target(), true_depths: &batch.true_depths };
        dispatch!(job.level, simd => self.sun_shadow.test(simd, &job.cascades, maps, &band));
    }

    /// Shades what has been rasterised, blends the `blended` runs over it, and writes the band's `pixels`. It leaves
    /// the buffer clear for the next band.
    pub fn finish(
        &mut self,
        job: &Job,
        batch: &Batch,
        pixels: &mut [[u8; 4]],
        blended: &[TriangleRun],
        bin: &[u32],
    ) {
        if !job.cascades.is_empty() {
            self.test_sun(job, batch, job.depth_maps);
        }
        let Self { buffer, sorter, scratch, block_positions, sun_shadow, .. } = &mut *self;
        // With nothing to blend, each strip is finished and cleared while it is still in the nearest cache.
        let is_last_pass = blended.is_empty() && job.particles().is_empty();
        let is_shaded = job.is_shaded();
        let stride = buffer.stride();
        let width = buffer.width;
        let first_row = buffer.rows.start as usize;
        let block_rows = block_positions.len() / stride;
        let strip_height = block_rows * BLOCK_SIDE;
        let strips =
            buffer.blocks.chunks_mut(block_rows * stride).zip(pixels.chunks_mut(strip_height * width));
        for (number, (blocks, pixels)) in strips.enumerate() {
            let top = first_row + number * strip_height;
            // Colours can go straight to the picture only if no block overhangs its edge.
            let is_direct =
                is_last_pass && is_shaded && pixels.len() == blocks.len() * BLOCK_SIDE * BLOCK_SIDE;
            if is_shaded {
                let pixels = if is_direct { pixels.as_chunks_mut().0 } else { &mut [] };
                let mut shadowed: &[u16] = &[];
                if !job.cascades.is_empty() {
                    dispatch!(job.level, simd => tag::remove(simd, blocks));
                    shadowed = &sun_shadow.shadowed[number * block_positions.len()..];
                }
                let strip =
                    Strip { blocks, stride, top: top as f32, positions: block_positions, pixels, shadowed };
                shade_strip(job, batch, strip, sorter, scratch);
            }
            if is_last_pass && !is_direct {
                dispatch!(job.level, simd => copy_to_pixels(simd, blocks, pixels, width));
            }
            if is_last_pass {
                bytemuck::fill_zeroes(blocks);
            }
        }
        if !is_last_pass {
            self.blend(job, batch, blended, bin);
            dispatch!(job.level, simd => copy_to_pixels(simd, &self.buffer.blocks, pixels, width));
            bytemuck::fill_zeroes(&mut self.buffer.blocks);
        }
    }

    /// Draws the blended runs and the particles, from back to front.
    fn blend(&mut self, job: &Job, batch: &Batch, runs: &[TriangleRun], bin: &[u32]) {
        let particles = job.particles();
        let mut drawn = 0;
        for runs in runs.chunk_by(|a, b| a.particles_behind == b.particles_behind).chain([&[][..]]) {
            let behind = runs
                .first()
                .map_or(particles.len(), |run| run.particles_behind.clamp(drawn, particles.len()));
            if behind > drawn {
                let target = self.buffer.target();
                dispatch!(job.level, simd => particles::draw(simd, job, &particles[drawn..behind], target));
            }
            drawn = behind;
            self.rasterise(job, batch, runs, bin);
        }
    }
}
