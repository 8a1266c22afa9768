//! The pixel stage: texture, light and fog for queued blocks of pixels. Channels are floats in 0..=255.
//!
//! One pixel is a chain of over a hundred cycles, from the division to the store, and a processor cannot look far
//! enough ahead to overlap many. So the whole queue goes through three short loops in turn: aim, fetch, paint.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::canvas::{BLOCK_WIDTH, Canvas, Plane32, lane_count};
use super::lanes::{Wide, floats, ints, limit};
use super::lighting::{Detail, Fragment};
use super::raster::REGION;
use super::sample::{Sampler, channel};
use super::setup::{DEPTH_TIE, Plane, Triangle, is_plain};
use super::{Job, Label};
use crate::draw::{DrawList, Fog, Look};
use crate::picture::Filter;

/// The pixels that the queue holds: two regions, whose working data fits the first-level cache.
const QUEUED_PIXELS: usize = 2 * (REGION * REGION) as usize;
const MOST_BLOCKS: usize = QUEUED_PIXELS / BLOCK_WIDTH;

/// Adding this rounds a channel to a whole number and leaves that in the float's low byte. The only other bits
/// are in the top byte, which a shift drops and alpha covers.
pub const ROUNDER: f32 = (1 << 23) as f32;

/// A block of the canvas in which a triangle shows.
#[derive(Clone, Copy, Default)]
pub struct Block {
    /// Its top left pixel in the picture.
    pub x: u16,
    pub y: u16,
    /// Its place in the canvas's planes.
    pub start: u32,
    pub triangle: u32,
    /// One bit for each lane that shows.
    pub lanes: u32,
}

pub struct Queue {
    blocks: Box<[Block; MOST_BLOCKS]>,
    pub count: usize,
    /// For each pixel: its texel's index, then the texel itself.
    texels: Plane32,
    /// For each pixel: the bits of its depth.
    depths: Plane32,
}

impl Default for Queue {
    fn default() -> Self {
        let (texels, depths) = (Plane32::filled(QUEUED_PIXELS, 0), Plane32::filled(QUEUED_PIXELS, 0));
        Self { blocks: Box::new([Block::default(); MOST_BLOCKS]), count: 0, texels, depths }
    }
}

impl Queue {
    /// Whether another region might not fit.
    #[inline(always)]
    pub fn is_full<S: Simd>(&self) -> bool {
        self.count * S::i32s::LEN >= QUEUED_PIXELS - (REGION * REGION) as usize
    }

    #[inline(always)]
    pub fn put(&mut self, index: usize, block: Block) {
        self.blocks[index % MOST_BLOCKS] = block;
    }
}

/// A block's pixel centres, measured from a triangle's origin.
#[derive(Clone, Copy)]
pub struct Spots<S: Simd> {
    pub x: S::f32s,
    pub y: S::f32s,
}

impl<S: Simd> Spots<S> {
    /// All the sums here are exact, so their order is free.
    #[inline(always)]
    pub fn new(simd: S, triangle: &Triangle, x: i32, y: i32) -> Self {
        Self {
            x: S::f32s::from_fn(simd, |lane| (lane % BLOCK_WIDTH) as f32 + 0.5)
                + (x as f32 - triangle.origin.x),
            y: S::f32s::from_fn(simd, |lane| (lane / BLOCK_WIDTH) as f32 + 0.5)
                + (y as f32 - triangle.origin.y),
        }
    }

    #[inline(always)]
    fn of(simd: S, block: &Block, triangle: &Triangle) -> Self {
        Self::new(simd, triangle, block.x.into(), block.y.into())
    }

    #[inline(always)]
    pub fn on(self, plane: &Plane) -> S::f32s {
        (self.y * plane.down + plane.value) + self.x * plane.across
    }
}

/// How one draw's pixels are coloured.
pub struct Shader<'a> {
    sampler: Option<Sampler<'a>>,
    list: &'a DrawList,
    look: Look,
    /// `None` for a plain draw.
    details: Option<&'a [Detail]>,
    filter: Filter,
    fog: Option<Fog>,
    label: Option<Label>,
}

impl<'a> Shader<'a> {
    pub fn new(&Job { assets, list, label, .. }: &Job<'a>, draw: usize, details: &'a [Detail]) -> Self {
        let details = (!is_plain(assets, list, draw)).then_some(details);
        let draw = &list.draws[draw];
        let mesh = &assets.meshes[draw.mesh];
        let sampler = draw.texture.map(|index| Sampler::new(&assets.textures[index], mesh.wrap));
        Self {
            sampler,
            list,
            look: draw.look,
            details,
            filter: list.view.texture_filter,
            fog: list.lighting.fog,
            label,
        }
    }

    pub fn writes_depth_itself(&self) -> bool {
        self.has_holes() || self.look.opacity < 1.0
    }

    fn has_holes(&self) -> bool {
        self.sampler.as_ref().is_some_and(|sampler| sampler.texture.has_holes)
    }

    /// Colours the queued blocks in order, and empties the queue.
    pub fn shade(&self, level: Level, triangles: &[Triangle], queue: &mut Queue, canvas: &mut Canvas) {
        if let Some(details) = self.details {
            dispatch!(level, simd => self.paint_in_detail(simd, triangles, details, queue, canvas));
            queue.count = 0;
            return;
        }
        dispatch!(level, simd => {
            self.aim(simd, triangles, queue);
            match (&self.sampler, self.filter) {
                (None, _) => self.paint(simd, triangles, queue, canvas, Base::White),
                (Some(sampler), Filter::Bilinear) => self.paint(simd, triangles, queue, canvas, Base::Blend(sampler)),
                (Some(sampler), Filter::Nearest) => {
                    sampler.fetch(&mut queue.texels[..queue.count * lane_count(simd)]);
                    self.paint(simd, triangles, queue, canvas, Base::Fetched);
                }
            }
        });
        queue.count = 0;
    }

    /// The general way, in one loop.
    #[inline(always)]
    fn paint_in_detail<S: Simd>(
        &self,
        simd: S,
        triangles: &[Triangle],
        details: &[Detail],
        queue: &Queue,
        canvas: &mut Canvas,
    ) {
        let (canvas_depths, canvas_colours) = canvas.planes();
        for block in &queue.blocks[..queue.count] {
            let triangle = &triangles[block.triangle as usize];
            let spots = Spots::of(simd, block, triangle);
            let fragment = Fragment {
                triangle,
                detail: &details[triangle.detail as usize],
                x: Wide(simd, spots.x),
                y: Wide(simd, spots.y),
            };
            let mut texel = [floats(simd, 255.0); 4];
            if let Some(sampler) = &self.sampler {
                let (Wide(_, u), Wide(_, v)) = fragment.uv();
                texel = if self.filter == Filter::Nearest {
                    let mut texels = sampler.nearest_index::<S>(u, v);
                    sampler.fetch(texels.as_mut_slice());
                    channels::<S>(texels)
                } else {
                    sampler.blend(simd, u, v)
                };
            }

            let lanes = block.start as usize..block.start as usize + S::i32s::LEN;
            let before = S::i32s::from_slice(simd, &canvas_colours[lanes.clone()]);
            let [r, g, b] = fragment.colour(
                self.list,
                &self.look,
                colour_of(simd, texel),
                colour_of(simd, channels::<S>(before)),
            );
            let [r, g, b]: [S::i32s; 3] =
                [(r.1 + ROUNDER).bitcast(), (g.1 + ROUNDER).bitcast(), (b.1 + ROUNDER).bitcast()];
            let own = ints(simd, self.look.alpha.into());
            let alpha = if self.look.opacity < 1.0 { ((before >> 24) & 255).max(own) } else { own };
            let colour = match self.label {
                None => (r & 255) | (g << 8) | (b << 16) | (alpha << 24),
                Some(label) => ints(simd, label.of(triangle) as i32),
            };

            let mut shown = S::mask32s::from_bitmask(simd, block.lanes.into()) & texel[3].simd_ge(127.5);
            if self.has_holes() && self.look.opacity == 1.0 {
                shown = claim_depth(
                    simd,
                    shown,
                    spots.on(&triangle.inverse_depth),
                    &mut canvas_depths[lanes.clone()],
                );
            }
            shown.select(colour, before).store_slice(&mut canvas_colours[lanes]);
        }
    }

    /// Works out each pixel's depth, and which texel is nearest.
    #[inline(always)]
    fn aim<S: Simd>(&self, simd: S, triangles: &[Triangle], queue: &mut Queue) {
        let sampler = self.sampler.filter(|_| self.filter == Filter::Nearest);
        let pixels =
            queue.depths.chunks_exact_mut(S::i32s::LEN).zip(queue.texels.chunks_exact_mut(S::i32s::LEN));
        for (block, (depths, texels)) in queue.blocks[..queue.count].iter().zip(pixels) {
            let triangle = &triangles[block.triangle as usize];
            let spots = Spots::of(simd, block, triangle);
            let depth = floats(simd, 1.0) / spots.on(&triangle.inverse_depth);
            if let Some(sampler) = &sampler {
                let (u, v) = (spots.on(&triangle.uv[0]) * depth, spots.on(&triangle.uv[1]) * depth);
                sampler.nearest_index::<S>(u, v).store_slice(texels);
            }
            depth.bitcast::<S::i32s>().store_slice(depths);
        }
    }

    #[inline(always)]
    fn paint<S: Simd>(
        &self,
        simd: S,
        triangles: &[Triangle],
        queue: &Queue,
        canvas: &mut Canvas,
        base: Base,
    ) {
        let (has_holes, (canvas_depths, canvas_colours)) = (self.has_holes(), canvas.planes());
        let fog = self.fog.map(|fog| (fog, fog.colour.map(f32::from)));
        let pixels = queue.depths.chunks_exact(S::i32s::LEN).zip(queue.texels.chunks_exact(S::i32s::LEN));
        for (block, (depths, texels)) in queue.blocks[..queue.count].iter().zip(pixels) {
            let triangle = &triangles[block.triangle as usize];
            let depth: S::f32s = S::i32s::from_slice(simd, depths).bitcast();
            let [r, g, b, alpha] = match base {
                Base::White => [floats(simd, 255.0); 4],
                Base::Fetched => channels::<S>(S::i32s::from_slice(simd, texels)),
                Base::Blend(sampler) => {
                    let spots = Spots::of(simd, block, triangle);
                    sampler.blend(simd, spots.on(&triangle.uv[0]) * depth, spots.on(&triangle.uv[1]) * depth)
                }
            };

            let mut lit = [r * triangle.tint.x, g * triangle.tint.y, b * triangle.tint.z];
            let mut offset = [ROUNDER; 3];
            if let Some((fog, colour)) = &fog {
                let clearness = limit::<S>((floats(simd, fog.end) - depth) * fog.density, 1.0);
                for channel in 0..3 {
                    lit[channel] = (lit[channel] - colour[channel]) * clearness;
                    offset[channel] += colour[channel];
                }
            }
            let (r, g, b) = (lit[0] + offset[0], lit[1] + offset[1], lit[2] + offset[2]);
            let [r, g, b]: [S::i32s; 3] = [r.bitcast(), g.bitcast(), b.bitcast()];
            let colour = match self.label {
                None => r | (g << 8) | (b << 16) | (255 << 24),
                Some(label) => ints(simd, label.of(triangle) as i32),
            };

            let lanes = block.start as usize..block.start as usize + S::i32s::LEN;
            let mut shown = S::mask32s::from_bitmask(simd, block.lanes.into());
            if has_holes {
                let own = Spots::of(simd, block, triangle).on(&triangle.inverse_depth);
                shown =
                    claim_depth(simd, shown & alpha.simd_ge(127.5), own, &mut canvas_depths[lanes.clone()]);
            }
            let colours = &mut canvas_colours[lanes];
            shown.select(colour, S::i32s::from_slice(simd, colours)).store_slice(colours);
        }
    }
}

#[inline(always)]
fn channels<S: Simd>(texel: S::i32s) -> [S::f32s; 4] {
    [channel::<S>(texel, 0), channel::<S>(texel, 1), channel::<S>(texel, 2), channel::<S>(texel, 3)]
}

#[inline(always)]
fn colour_of<S: Simd>(simd: S, [r, g, b, _]: [S::f32s; 4]) -> [Wide<S>; 3] {
    [Wide(simd, r), Wide(simd, g), Wide(simd, b)]
}

/// Writes the depth of the lanes that still show, and returns those. Earlier blocks of the queue may have come in front
/// since the depth test.
#[inline(always)]
fn claim_depth<S: Simd>(simd: S, shown: S::mask32s, own: S::f32s, depths: &mut [i32]) -> S::mask32s {
    let (own, nearest): (S::i32s, _) = (own.bitcast(), S::i32s::from_slice(simd, depths));
    let shown = shown & own.simd_ge(nearest - DEPTH_TIE);
    shown.select(own.max(nearest), nearest).store_slice(depths);
    shown
}

/// Where the unlit colour comes from. Each call of `paint` names one, so the choice is made outside its loop.
#[derive(Clone, Copy)]
enum Base<'a> {
    White,
    Fetched,
    Blend(&'a Sampler<'a>),
}
