//! Takes one band of the picture from outlines to pixels.

use std::ops::Range;

use super::Job;
use super::batch::Batch;
use super::brush::{SeeThrough, Solid};
use super::canvas::{Canvas, SIDE, copy_out};
use super::lanes::dispatch;
use super::plain::Room;
use super::raster::{LIST_LENGTH, Raster};
use super::shade::shade;
use super::sort::Sorter;
use super::strip::{Site, Strip};

/// Blocks are shaded and moved out about this many at a time.
const STRIP_BLOCKS: usize = 320;

/// Neighbouring outlines that take one brush.
pub(super) struct Stroke {
    pub outlines: Range<u32>,
    /// The shader, if it is see-through.
    pub shader: Option<u32>,
}

/// A band that is being drawn.
pub(super) struct Easel {
    canvas: Canvas,
    sorter: Sorter,
    room: Room,
    /// Of the blocks of one strip, at the canvas's width.
    sites: Vec<Site>,
    list: Box<[i32; LIST_LENGTH]>,
}

impl Default for Easel {
    fn default() -> Self {
        Self {
            canvas: Canvas::default(),
            sorter: Sorter::default(),
            room: Room::default(),
            sites: Vec::new(),
            list: Box::new([0; LIST_LENGTH]),
        }
    }
}

impl Easel {
    pub(super) fn begin(&mut self, job: &Job, rows: Range<u32>) {
        let old = self.canvas.stride();
        self.canvas.begin(job.list.view.resolution.width, rows);
        let stride = self.canvas.stride();
        if stride != old {
            self.sites = Site::all(stride, STRIP_BLOCKS.div_ceil(stride)).collect();
        }
    }

    /// `chosen` are indices into the batch's outlines, in order.
    pub(super) fn fill(&mut self, job: &Job, batch: &Batch, strokes: &[Stroke], chosen: &[u32]) {
        let Self { canvas, list, .. } = self;
        for Stroke { outlines, shader } in strokes {
            let place = |outline| chosen.partition_point(|&own| own < outline);
            let chosen = &chosen[place(outlines.start)..place(outlines.end)];
            match shader.map(|index| &job.shaders[index as usize]) {
                _ if chosen.is_empty() => {}
                None => {
                    dispatch!(job.level, simd => Raster::new(simd, Solid, batch, canvas).fill(chosen, list))
                }
                Some(shader) => {
                    let (details, is_labelling) = (&batch.details[..], job.label.is_some());
                    let brush = SeeThrough { shader, list: job.list, details, is_labelling };
                    dispatch!(job.level, simd => Raster::new(simd, brush, batch, canvas).fill(chosen, list));
                }
            }
        }
    }

    /// Shades what is solid, blends any more over it, and writes the pixels.
    pub(super) fn finish(
        &mut self,
        job: &Job,
        batch: &Batch,
        pixels: &mut [[u8; 4]],
        blended: &[Stroke],
        chosen: &[u32],
    ) {
        let (Self { canvas, sorter, room, sites, .. }, is_last) = (&mut *self, blended.is_empty());
        let (stride, width, first) = (canvas.stride(), canvas.width, canvas.rows.start as usize);
        let rows = sites.len() / stride;
        let strips = canvas.blocks.chunks_mut(rows * stride).zip(pixels.chunks_mut(rows * SIDE * width));
        for (top, (blocks, pixels)) in (first..).step_by(rows * SIDE).zip(strips) {
            let is_direct = is_last && job.label.is_none() && pixels.len() == blocks.len() * SIDE * SIDE;
            if job.label.is_none() {
                let pixels = if is_direct { pixels.as_chunks_mut().0 } else { &mut [] };
                shade(job, batch, Strip { blocks, stride, top: top as f32, sites, pixels }, sorter, room);
            }
            if is_last && !is_direct {
                dispatch!(job.level, simd => copy_out(simd, blocks, pixels, width));
            }
            if is_last {
                bytemuck::fill_zeroes(blocks);
            }
        }
        if !is_last {
            self.fill(job, batch, blended, chosen);
            dispatch!(job.level, simd => copy_out(simd, &self.canvas.blocks, pixels, width));
            bytemuck::fill_zeroes(&mut self.canvas.blocks);
        }
    }
}
