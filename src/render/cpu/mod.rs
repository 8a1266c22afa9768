//! The software rasteriser.
//!
//! Its frames are the same bits on every processor. Coverage is exact integer arithmetic, and each pixel's
//! attributes come from one fixed expression of its position, in IEEE operations that are never fused, so
//! neither the SIMD width nor the order of pixels can matter. `reference` says what the pixels are, one at a time,
//! and is the place to start reading. The rest of this module must equal it, faster.
//!
//! Shading is deferred, so that a pixel is coloured once however many triangles cover it:
//!
//! 1. [`geometry`] skins, culls, clips and sets up each draw's triangles, into a [`Batch`].
//! 2. [`raster`] finds the pixels that each triangle covers. A pixel keeps only the nearest one's depth and id.
//! 3. [`shade`] turns the ids into colours.
//! 4. [`raster`] blends any translucent draws and particles over those colours.
//!
//! Before step 3, [`shadow_maps`] draws the depths that each light sees, and [`sun_shadow`] tests the pixels.
//!
//! Steps 2 to 4 work on a [`Band`] of rows that fits in the processor's cache. Every step works on sixteen values
//! at a time, and [`simd`] has the rules for such code.

mod depth_maps;
mod geometry;
mod job;
mod raster;
#[cfg(test)]
mod reference;
mod shade;
mod shadow_maps;
mod simd;
mod sun_shadow;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use geometry::{Batch, Geometry};
use glam::{Vec2, Vec3};
pub use job::IdKind;
use job::Job;
use raster::{BLOCK_SIDE, Band, TriangleRun};
use rayon::prelude::*;
use shade::{Fragment, Shader};
use shadow_maps::MapRenderer;

use crate::base::picture::Picture;
use crate::draw::{Assets, BlendMode, Draw, DrawList};

/// A picture of up to this many pixels is drawn as one band. A larger one is drawn in bands of half as many.
const ONE_BAND_PIXELS: usize = 1 << 17;
/// In a picture of one band, triangles are rasterised once this many are waiting, while they are still in the cache.
const WAITING_TRIANGLES: usize = 256;

/// In camera space.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub depth: f32,
    /// A unit vector, out of the side that is seen.
    pub normal: Vec3,
}

/// The buffers of one drawing thread.
pub struct Renderer {
    level: Level,
    /// [`ONE_BAND_PIXELS`], except in tests.
    one_band_pixels: usize,
    /// Whether the bands of one frame are shared among rayon's threads.
    parallel: bool,
    /// If set, each pixel gets an id in place of a colour.
    id_kind: Option<IdKind>,
    geometry: Geometry,
    batch: Batch,
    /// For each band, the indices of the batch's triangles that touch it, in order.
    bins: Vec<Vec<u32>>,
    band: Band,
    map_renderer: MapRenderer,
}

impl Renderer {
    pub fn new(parallel: bool) -> Self {
        Self {
            level: *simd::LEVEL,
            one_band_pixels: ONE_BAND_PIXELS,
            parallel,
            id_kind: None,
            geometry: Geometry::default(),
            batch: Batch::default(),
            bins: Vec::new(),
            band: Band::default(),
            map_renderer: MapRenderer::default(),
        }
    }

    /// A renderer that writes each pixel's id, little-endian, in place of its colour.
    pub fn for_ids(kind: IdKind, parallel: bool) -> Self {
        Self { id_kind: Some(kind), ..Self::new(parallel) }
    }

    /// What the last frame has at a pixel, from its [`IdKind::Surface`], which must not be zero.
    pub fn surface_at(&self, id: usize, [x, y]: [usize; 2]) -> SurfacePoint {
        let record = &self.batch.records[id];
        let centre = Vec2::new(x as f32, y as f32) + 0.5 - record.origin;
        let fragment =
            Fragment::new(record, &self.batch.varyings[record.varyings as usize], centre.x, centre.y);
        let [position, normal] = fragment.position_and_normal().map(Vec3::from);
        SurfacePoint { depth: -position.z, normal: normal.normalize_or(Vec3::Z) }
    }

    /// Draws the list into `picture`, which takes its resolution. Post effects are not applied.
    pub fn draw(&mut self, assets: &Assets, list: &DrawList, picture: &mut Picture) {
        let job = Job::new(self.level, assets, list, self.id_kind);
        let pixels = picture.reset(list.view.resolution);
        self.batch.clear();
        if pixels.len() <= self.one_band_pixels {
            self.draw_as_one_band(job, pixels);
        } else {
            self.draw_in_bands(job, pixels);
        }
    }

    /// Setting up and rasterising take turns, so only the shading records pile up.
    fn draw_as_one_band(&mut self, frame: Job, pixels: &mut [[u8; 4]]) {
        let Self { geometry, batch, bins, band, map_renderer, .. } = self;
        let job = &frame;
        let [solid, blended] = job.passes();
        bins.resize_with(1, Vec::new);
        let bin = &mut bins[0];
        let mut runs = Vec::new();
        let bin_all = |bin: &mut Vec<u32>, batch: &Batch| {
            bin.clear();
            bin.extend(batch.triangles_from(0));
        };
        band.begin(job, 0..job.list.view.resolution.height);
        for draw in solid.clone() {
            add_draw(job, draw, geometry, batch, &mut runs);
            if batch.triangles.len() >= WAITING_TRIANGLES || draw + 1 == solid.end {
                bin_all(bin, batch);
                band.rasterise(job, batch, &runs, bin);
                runs.clear();
                batch.triangles.clear();
            }
        }
        for draw in blended {
            add_draw(job, draw, geometry, batch, &mut runs);
        }
        bin_all(bin, batch);
        band.locate_in_cascades(job, batch);
        if job.is_shaded() {
            draw_shadow_maps(job, batch, band, map_renderer);
        }
        band.finish(&Job { depth_maps: &map_renderer.maps, ..frame }, batch, pixels, &runs, bin);
    }

    /// Every triangle is set up first, and each band then draws those that touch it.
    fn draw_in_bands(&mut self, frame: Job, pixels: &mut [[u8; 4]]) {
        let Self { geometry, batch, bins, band, map_renderer, .. } = self;
        if frame.is_shaded() {
            map_renderer.begin(&frame, &[]);
            map_renderer.finish(&frame, &[]);
        }
        let job = &Job { depth_maps: &map_renderer.maps, ..frame };
        let [solid, blended] = job.passes().map(|draws| {
            let mut runs = Vec::new();
            for draw in draws {
                add_draw(job, draw, geometry, batch, &mut runs);
            }
            runs
        });

        let width = job.list.view.resolution.width as usize;
        let band_rows = (self.one_band_pixels / 2 / width / BLOCK_SIDE).max(1) * BLOCK_SIDE;
        bin_triangles(batch, pixels.len() / width, band_rows, bins);

        let draw_band = |band: &mut Band, (index, pixels): (usize, &mut [[u8; 4]])| {
            let top = index * band_rows;
            band.begin(job, top as u32..(top + pixels.len() / width) as u32);
            band.rasterise(job, batch, &solid, &bins[index]);
            band.locate_in_cascades(job, batch);
            band.finish(job, batch, pixels, &blended, &bins[index]);
        };
        if self.parallel {
            pixels.par_chunks_mut(band_rows * width).enumerate().for_each_init(Band::default, draw_band);
        } else {
            for numbered_rows in pixels.chunks_mut(band_rows * width).enumerate() {
                draw_band(band, numbered_rows);
            }
        }
    }
}

/// Draws as much of the maps as the pixels of `band`, which is the whole picture, will read.
fn draw_shadow_maps(job: &Job, batch: &Batch, band: &mut Band, map_renderer: &mut MapRenderer) {
    let mut scissors = Vec::new();
    if !job.cascades.is_empty() && !job.shaders.iter().any(Shader::tests_sun_maps) {
        scissors = band.sun_shadow.scissors(job);
    }
    if map_renderer.begin(job, &scissors) {
        map_renderer.summarise(job, &scissors);
        band.test_occluders(job, batch, &map_renderer.maps);
        scissors = band.sun_shadow.scissors(job);
    }
    map_renderer.finish(job, &scissors);
}

/// Appends one draw's triangles to `batch`, and to the last of `runs` or a new one.
fn add_draw(job: &Job, draw: usize, geometry: &mut Geometry, batch: &mut Batch, runs: &mut Vec<TriangleRun>) {
    let Draw { material, particles_behind, .. } = job.list.draws[draw];
    if material.blend == BlendMode::DepthOnly && !job.is_shaded() {
        return;
    }
    let first = batch.triangles.len();
    geometry.set_up(job, draw, batch);
    let triangles = batch.triangles_from(first);
    let see_through_shader = job.shader(draw).is_see_through().then_some(job.shader_of_draw[draw]);
    if let Some(last) = runs.last_mut()
        && (last.see_through_shader, last.particles_behind) == (see_through_shader, particles_behind)
    {
        last.triangles.end = triangles.end;
    } else if !triangles.is_empty() {
        runs.push(TriangleRun { triangles, see_through_shader, particles_behind });
    }
}

/// Lists the triangles that touch each band of `band_rows` rows, in a picture that is `height` pixels tall.
fn bin_triangles(batch: &Batch, height: usize, band_rows: usize, bins: &mut Vec<Vec<u32>>) {
    bins.resize_with(height.div_ceil(band_rows), Vec::new);
    for bin in &mut *bins {
        bin.clear();
    }
    for (index, triangle) in batch.triangles.iter().enumerate() {
        let (first, end) = triangle.pixel_bounds();
        let top = first.y.max(0) as usize;
        let bottom = (end.y.max(0) as usize).min(height);
        for bin in bins.iter_mut().take(bottom.div_ceil(band_rows)).skip(top / band_rows) {
            bin.push(index as u32);
        }
    }
}
