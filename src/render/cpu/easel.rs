//! Takes one band of the picture from outlines to pixels.

use std::ops::Range;

use super::Job;
use super::batch::Batch;
use super::brush::{SeeThrough, Solid};
use super::canvas::{Canvas, Rows, SIDE};
use super::lanes::dispatch;
use super::raster::{LIST_LENGTH, Raster};
use super::shade::{Sorter, Strip};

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
    /// For [`Rows`].
    done: Vec<bool>,
    list: Box<[i32; LIST_LENGTH]>,
}

impl Default for Easel {
    fn default() -> Self {
        Self {
            canvas: Canvas::default(),
            sorter: Sorter::default(),
            done: Vec::new(),
            list: Box::new([0; LIST_LENGTH]),
        }
    }
}

impl Easel {
    pub(super) fn begin(&mut self, job: &Job, rows: Range<u32>) {
        self.canvas.begin(job.list.view.resolution.width, rows);
        self.done.resize(self.canvas.blocks.len(), false);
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
        let (Self { canvas, sorter, done, .. }, is_last) = (&mut *self, blended.is_empty());
        let (stride, width, first) = (canvas.stride(), canvas.width, canvas.rows.start as usize);
        let rows = STRIP_BLOCKS.div_ceil(stride);
        let strips = canvas.blocks.chunks_mut(rows * stride).zip(pixels.chunks_mut(rows * SIDE * width));
        for (top, (blocks, pixels)) in (first..).step_by(rows * SIDE).zip(strips) {
            let mut rows = is_last.then_some(Rows { pixels, width, done: &mut *done });
            if job.label.is_none() {
                sorter.shade(job, batch, Strip { blocks, stride, top }, rows.as_mut());
            }
            rows.into_iter().for_each(|rows| dispatch!(job.level, simd => rows.take(simd, blocks)));
        }
        if !is_last {
            self.fill(job, batch, blended, chosen);
            let rows = Rows { pixels, width, done: &mut self.done };
            dispatch!(job.level, simd => rows.take(simd, &mut self.canvas.blocks));
        }
    }
}
