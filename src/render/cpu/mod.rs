//! The software rasteriser.
//!
//! Its frames are the same bits on every processor. Coverage is exact integer arithmetic, and each pixel's
//! attributes come from one fixed expression of its position, in IEEE operations that are never fused, so
//! neither the SIMD width nor the order of pixels can matter. `oracle` says what the pixels are, one at a time;
//! the rest of this module must equal it, faster.
//!
//! `geometry` takes each draw through `vertex`, `cull` and `assemble` (or `clip`) to a `batch`. `raster` then leaves
//! the nearest triangle's mark on each pixel of the `canvas`, and `sort` and `shade` turn the marks into colours.

mod assemble;
mod batch;
mod brush;
mod canvas;
mod clip;
mod cull;
mod easel;
mod geometry;
mod lanes;
mod lighting;
mod memory;
#[cfg(test)]
mod oracle;
mod plain;
mod raster;
mod sample;
mod setup;
mod shade;
mod shader;
mod sort;
mod strip;
#[cfg(test)]
mod tests;
mod vertex;

use std::ops::Range;
use std::sync::LazyLock;

use batch::Batch;
use canvas::SIDE;
use easel::{Easel, Stroke};
use fearless_simd::Level;
use geometry::Geometry;
use rayon::prelude::*;
use shader::{Shader, Way};

use crate::base::picture::Picture;
use crate::draw::{Assets, DrawList};

/// A picture of up to this many pixels is drawn whole. A larger one is drawn in bands of half as many, so that
/// the canvas stays in the processor's own cache.
const WHOLE_PIXELS: usize = 1 << 17;
/// In a picture that is drawn whole, outlines are filled once this many are waiting, while they are in the cache.
const WAITING_OUTLINES: usize = 256;

/// The widest SIMD that the processor has, unless the environment asks for less.
static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var("RIGREEL_SIMD").as_deref() {
    Ok("baseline") => Level::baseline(),
    #[cfg(target_arch = "x86_64")]
    Ok("avx2") => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
    _ => Level::new(),
});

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
    /// `source` is the triangle's index in its mesh.
    #[cfg_attr(not(feature = "preview"), expect(unused_variables))]
    fn of(self, draw: u32, source: u32) -> u32 {
        match self {
            Self::Draw => draw + 1,
            #[cfg(feature = "preview")]
            Self::Triangle => draw.wrapping_mul(0x9e37_79b1).wrapping_add(source) << 1 | 1,
        }
    }
}

/// One frame, and how it is drawn.
struct Job<'a> {
    level: Level,
    assets: &'a Assets,
    list: &'a DrawList,
    label: Option<Label>,
    shaders: Vec<Shader<'a>>,
    shader_of_draw: Vec<u32>,
    is_all_quick: bool,
}

impl<'a> Job<'a> {
    fn new(level: Level, assets: &'a Assets, list: &'a DrawList, label: Option<Label>) -> Self {
        let (shaders, shader_of_draw) = Shader::all(assets, list);
        let is_all_quick = shaders[1..].iter().all(|shader| shader.way == Way::Quick);
        Self { level, assets, list, label, shaders, shader_of_draw, is_all_quick }
    }

    /// The solid draws, and then those that are blended.
    fn passes(&self) -> [Range<usize>; 2] {
        let solid = self.list.draws.iter().take_while(|draw| draw.look.opacity == 1.0).count();
        [0..solid, solid..self.list.draws.len()]
    }
}

/// Sets up one more draw, and notes it in `strokes`.
fn add_draw(job: &Job, draw: usize, geometry: &mut Geometry, batch: &mut Batch, strokes: &mut Vec<Stroke>) {
    let first = batch.outlines.len();
    geometry.set_up(job, draw, batch);
    let shader = Some(job.shader_of_draw[draw]).filter(|&own| job.shaders[own as usize].is_see_through());
    match (strokes.last_mut(), batch.outlines_from(first)) {
        (Some(last), outlines) if last.shader == shader => last.outlines.end = outlines.end,
        (_, outlines) => strokes.extend((!outlines.is_empty()).then_some(Stroke { outlines, shader })),
    }
}

/// The buffers of one drawing thread.
pub struct Renderer {
    level: Level,
    whole_pixels: usize,
    /// Whether the bands of one frame are shared among rayon's threads.
    parallel: bool,
    label: Option<Label>,
    geometry: Geometry,
    batch: Batch,
    /// For each band, the outlines that touch it.
    bins: Vec<Vec<u32>>,
    easel: Easel,
}

impl Renderer {
    pub fn new(parallel: bool) -> Self {
        let (geometry, batch, bins, easel) = Default::default();
        Self {
            level: *LEVEL,
            whole_pixels: WHOLE_PIXELS,
            parallel,
            label: None,
            geometry,
            batch,
            bins,
            easel,
        }
    }

    pub fn labelling(label: Label) -> Self {
        Self { label: Some(label), ..Self::new(true) }
    }

    pub fn draw(&mut self, assets: &Assets, list: &DrawList, picture: &mut Picture) {
        let (job, pixels) =
            (Job::new(self.level, assets, list, self.label), picture.reset(list.view.resolution));
        self.batch.clear();
        if pixels.len() <= self.whole_pixels {
            self.draw_whole(&job, pixels);
        } else {
            self.draw_in_bands(&job, pixels);
        }
    }

    fn draw_whole(&mut self, job: &Job, pixels: &mut [[u8; 4]]) {
        let (Self { geometry, batch, bins, easel, .. }, [solid, blended]) = (self, job.passes());
        bins.resize_with(1, Vec::new);
        let (all, mut strokes) = (&mut bins[0], Vec::new());
        let list_all = |all: &mut Vec<u32>, batch: &Batch| {
            all.clear();
            all.extend(batch.outlines_from(0));
        };
        easel.begin(job, 0..job.list.view.resolution.height);
        for draw in solid.clone() {
            add_draw(job, draw, geometry, batch, &mut strokes);
            if batch.outlines.len() >= WAITING_OUTLINES || draw + 1 == solid.end {
                list_all(all, batch);
                easel.fill(job, batch, &strokes, all);
                strokes.clear();
                batch.outlines.clear();
            }
        }
        blended.for_each(|draw| add_draw(job, draw, geometry, batch, &mut strokes));
        list_all(all, batch);
        easel.finish(job, batch, pixels, &strokes, all);
    }

    fn draw_in_bands(&mut self, job: &Job, pixels: &mut [[u8; 4]]) {
        let Self { geometry, batch, bins, easel, .. } = self;
        let [solid, blended] = job.passes().map(|draws| {
            let mut strokes = Vec::new();
            draws.for_each(|draw| add_draw(job, draw, geometry, batch, &mut strokes));
            strokes
        });

        let width = job.list.view.resolution.width as usize;
        let height = pixels.len() / width;
        let band_rows = (self.whole_pixels / 2 / width / SIDE).max(1) * SIDE;
        bins.resize_with(height.div_ceil(band_rows), Vec::new);
        bins.iter_mut().for_each(Vec::clear);
        for (index, outline) in batch.outlines.iter().enumerate() {
            let (first, end) = outline.sample_box();
            let (top, bottom) = (first.y.max(0) as usize, (end.y.max(0) as usize).min(height));
            for bin in bins.iter_mut().take(bottom.div_ceil(band_rows)).skip(top / band_rows) {
                bin.push(index as u32);
            }
        }

        let draw_band = |easel: &mut Easel, (band, pixels): (usize, &mut [[u8; 4]])| {
            let top = band * band_rows;
            easel.begin(job, top as u32..(top + pixels.len() / width) as u32);
            easel.fill(job, batch, &solid, &bins[band]);
            easel.finish(job, batch, pixels, &blended, &bins[band]);
        };
        if self.parallel {
            pixels.par_chunks_mut(band_rows * width).enumerate().for_each_init(Easel::default, draw_band);
        } else {
            pixels.chunks_mut(band_rows * width).enumerate().for_each(|band| draw_band(easel, band));
        }
    }
}
