//! The software rasteriser.
//!
//! Its frames are the same bits on every processor. Coverage is exact integer arithmetic, and each pixel's
//! attributes come from one fixed expression of its position, in IEEE operations that are never fused, so
//! neither the SIMD width nor the order of pixels can matter. `oracle` says what the pixels are, one at a time;
//! the rest of this module must equal it, faster.

mod canvas;
mod clip;
mod cull;
mod geometry;
mod lanes;
mod lighting;
#[cfg(test)]
mod oracle;
mod raster;
mod sample;
mod setup;
mod shade;
#[cfg(test)]
mod tests;
mod vertex;

use std::ops::Range;

use canvas::Canvas;
use fearless_simd::Level;
use geometry::Geometry;
use rayon::prelude::*;
use setup::{Batch, Triangle};
use shade::Queue;

use crate::draw::{Assets, DrawList};
use crate::picture::Picture;

/// A picture of up to this many pixels is drawn whole. A larger one is drawn in bands of half as many, so that
/// depth and colour stay in the processor's own cache.
const WHOLE_PIXELS: usize = 1 << 17;

/// What each pixel is given in place of its colour. Neither is ever zero.
#[derive(Clone, Copy)]
pub enum Label {
    /// One more than the index of its draw.
    Draw,
    /// A number that all but certainly differs between any two triangles.
    #[cfg(feature = "preview")]
    Triangle,
}

impl Label {
    #[inline(always)]
    fn of(self, triangle: &Triangle) -> u32 {
        match self {
            Self::Draw => triangle.draw + 1,
            #[cfg(feature = "preview")]
            Self::Triangle => triangle.draw.wrapping_mul(0x9e37_79b1).wrapping_add(triangle.source) << 1 | 1,
        }
    }
}

/// One frame, and how it is drawn.
struct Job<'a> {
    level: Level,
    assets: &'a Assets,
    list: &'a DrawList,
    label: Option<Label>,
}

impl Job<'_> {
    fn clear(&self, canvas: &mut Canvas, rows: Range<u32>) {
        let background = if self.label.is_some() { [0; 4] } else { self.list.background() };
        canvas.begin(self.level, self.list.view.resolution.width, rows, background);
    }
}

/// The buffers of one drawing thread. After the first frames, drawing allocates nothing.
pub struct Renderer {
    level: Level,
    whole_pixels: usize,
    /// Whether the bands of one frame are shared among rayon's threads.
    parallel: bool,
    label: Option<Label>,
    geometry: Geometry,
    batch: Batch,
    /// For each band, the triangles that touch it.
    bins: Vec<Vec<u32>>,
    canvas: Canvas,
    queue: Queue,
}

impl Renderer {
    pub fn new(parallel: bool) -> Self {
        Self {
            level: Level::new(),
            whole_pixels: WHOLE_PIXELS,
            parallel,
            label: None,
            geometry: Geometry::default(),
            batch: Batch::default(),
            bins: Vec::new(),
            canvas: Canvas::default(),
            queue: Queue::default(),
        }
    }

    pub fn labelling(label: Label) -> Self {
        Self { label: Some(label), ..Self::new(true) }
    }

    pub fn draw(&mut self, assets: &Assets, list: &DrawList, picture: &mut Picture) {
        let job = Job { level: self.level, assets, list, label: self.label };
        let pixels = picture.reset(list.view.resolution);
        if pixels.len() <= self.whole_pixels {
            self.draw_whole(&job, pixels);
        } else {
            self.draw_in_bands(&job, pixels);
        }
    }

    fn draw_whole(&mut self, job: &Job, pixels: &mut [[u8; 4]]) {
        let Self { geometry, batch, bins, canvas, queue, .. } = self;
        bins.resize_with(1, Vec::new);
        job.clear(canvas, 0..job.list.view.resolution.height);
        for draw in 0..job.list.draws.len() {
            batch.clear();
            geometry.set_up(job, draw, batch);
            bins[0].clear();
            bins[0].extend(0..batch.triangles.len() as u32);
            raster::fill(job, batch, &bins[0], canvas, queue);
        }
        canvas.copy_out(job.level, pixels);
    }

    fn draw_in_bands(&mut self, job: &Job, pixels: &mut [[u8; 4]]) {
        let Self { geometry, batch, bins, canvas, queue, .. } = self;
        batch.clear();
        for draw in 0..job.list.draws.len() {
            geometry.set_up(job, draw, batch);
        }

        let width = job.list.view.resolution.width as usize;
        let height = pixels.len() / width;
        let band_rows = (self.whole_pixels / 2 / width).max(1).next_multiple_of(canvas::TALLEST_BLOCK);
        bins.resize_with(height.div_ceil(band_rows), Vec::new);
        bins.iter_mut().for_each(Vec::clear);
        for (index, triangle) in batch.triangles.iter().enumerate() {
            let (first, end) = triangle.sample_box();
            let (top, bottom) = (first.y.max(0) as usize, (end.y.max(0) as usize).min(height));
            for bin in bins.iter_mut().take(bottom.div_ceil(band_rows)).skip(top / band_rows) {
                bin.push(index as u32);
            }
        }

        let draw_band = |canvas: &mut Canvas, queue: &mut Queue, (band, pixels): (usize, &mut [[u8; 4]])| {
            let top = band * band_rows;
            job.clear(canvas, top as u32..(top + pixels.len() / width) as u32);
            raster::fill(job, batch, &bins[band], canvas, queue);
            canvas.copy_out(job.level, pixels);
        };
        if self.parallel {
            let bands = pixels.par_chunks_mut(band_rows * width).enumerate();
            bands.for_each_init(<(Canvas, Queue)>::default, |(canvas, queue), band| {
                draw_band(canvas, queue, band)
            });
        } else {
            pixels.chunks_mut(band_rows * width).enumerate().for_each(|band| draw_band(canvas, queue, band));
        }
    }
}
