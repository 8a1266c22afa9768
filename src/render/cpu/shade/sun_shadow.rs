//! The sun's shadows on the fast path.
//!
//! Its loops know nothing of them. The blocks that lie in shadow are found from a strip's ids, and darkened once the strip
//! has been shaded, so a block in the sun costs only the test.

use fearless_simd::prelude::*;

use super::cascade::{Cascade, Darkening, ReceivingPoint};
use super::sample::unpack_channels;
use super::shader::packed;
use super::strip::Strip;
use crate::render::cpu::geometry::Receiver;
use crate::render::cpu::job::Job;
use crate::render::cpu::raster::PixelCentres;
use crate::render::cpu::simd::{Floats, Ints, LANES, LookupTable, Mask, Quad, Wide, floats, gather, ints};

/// This many blocks find their texels before any is loaded, so that the loads overlap.
const CHUNK_BLOCKS: usize = 32;

#[derive(Default)]
pub struct ShadowedBlocks {
    /// The blocks of a strip that have a pixel in shadow.
    shadowed: Vec<Shadowed>,
    chunk: Box<Chunk>,
}

#[repr(C, align(64))]
struct Shadowed {
    /// Zero where the pixel is not in shadow.
    sunlight: [f32; LANES],
    depth: [f32; LANES],
    block: usize,
}

/// The blocks that wait for their texels.
#[derive(Default)]
#[repr(C, align(64))]
struct Chunk {
    /// Into the words of all the maps.
    indices: [[i32; LANES]; CHUNK_BLOCKS],
    /// A pixel is in shadow if its texel is above this.
    thresholds: [[f32; LANES]; CHUNK_BLOCKS],
    sunlight: [[f32; LANES]; CHUNK_BLOCKS],
    depths: [[f32; LANES]; CHUNK_BLOCKS],
    blocks: [usize; CHUNK_BLOCKS],
}

impl ShadowedBlocks {
    #[inline(always)]
    pub fn find<S: Simd>(&mut self, simd: S, job: &Job, receivers: &[Receiver], strip: &Strip) {
        let Self { shadowed, chunk } = self;
        shadowed.clear();
        let cascades = Cascade::all(job.list, job.depth_maps);
        let sun_strength = job.list.lighting.sun.length();
        for first in (0..strip.blocks.len()).step_by(CHUNK_BLOCKS) {
            let mut count = 0;
            for block in first..strip.blocks.len().min(first + CHUNK_BLOCKS) {
                let Some(receiver) = receivers_of(simd, receivers, &strip.blocks[block].ids) else {
                    continue;
                };
                let PixelCentres { x, y } = PixelCentres::of_block(simd, strip.first_centre(block));
                let point = ReceivingPoint::new(receiver, [Wide(x), Wide(y)], sun_strength);
                if let Some((indices, thresholds)) = locate(simd, &cascades, &point) {
                    indices.store_array(&mut chunk.indices[count]);
                    thresholds.store_array(&mut chunk.thresholds[count]);
                    point.sunlight.0.store_array(&mut chunk.sunlight[count]);
                    point.depth.0.store_array(&mut chunk.depths[count]);
                    chunk.blocks[count] = block;
                    count += 1;
                }
            }
            if count == 0 {
                continue;
            }
            let texels = LookupTable::new(job.depth_maps.words()).check(simd, &chunk.indices[..count]);
            let mut hidden = [0; CHUNK_BLOCKS];
            for (index, hidden) in hidden[..count].iter_mut().enumerate() {
                let nearest: Floats<S> = texels.look_up(simd, index).bitcast();
                let is_hidden = nearest.simd_gt(Floats::load_array_ref(simd, &chunk.thresholds[index]));
                *hidden = is_hidden.to_bitmask() as u16;
            }
            for (index, &lanes) in hidden[..count].iter().enumerate() {
                if lanes != 0 {
                    let sunlight = Floats::load_array_ref(simd, &chunk.sunlight[index]);
                    let sunlight =
                        Mask::from_bitmask(simd, lanes.into()).select(sunlight, floats(simd, 0.0)).to_array();
                    shadowed.push(Shadowed {
                        sunlight,
                        depth: chunk.depths[index],
                        block: chunk.blocks[index],
                    });
                }
            }
        }
    }

    /// The strip has been shaded since `find`.
    #[inline(always)]
    pub fn darken<S: Simd>(&self, simd: S, job: &Job, strip: &mut Strip) {
        let darkening = Darkening::new(&job.list.lighting);
        let mut strip = strip.reborrow();
        for Shadowed { sunlight, depth, block } in &self.shadowed {
            let pixels = strip.read_block(simd, *block);
            let [r, g, b, _] = unpack_channels(pixels);
            let sunlight = Wide(Floats::load_array_ref(simd, sunlight));
            let colour = darkening.apply(
                [Wide(r), Wide(g), Wide(b)],
                sunlight,
                Wide(Floats::load_array_ref(simd, depth)),
            );
            strip.write_block(*block, packed(colour, pixels >> 24));
        }
    }
}

/// The fields of each lane's receiver. `None` if none faces the sun.
#[inline(always)]
fn receivers_of<S: Simd>(simd: S, receivers: &[Receiver], ids: &[i32; LANES]) -> Option<[Wide<S>; 4]> {
    let receivers: &[[Quad; 1]] = bytemuck::cast_slice(receivers);
    if Ints::load_array_ref(simd, ids).simd_eq(ids[0]).all_true() {
        let [[value, across, down, sunlight]] = receivers[ids[0] as u32 as usize];
        if sunlight == 0.0 {
            return None;
        }
        return Some([
            Wide(floats(simd, value)),
            Wide(floats(simd, across)),
            Wide(floats(simd, down)),
            Wide(floats(simd, sunlight)),
        ]);
    }
    let [[value, across, down, sunlight]] = gather(
        simd,
        #[inline(always)]
        |lane| receivers[ids[lane] as u32 as usize],
    );
    if sunlight.simd_gt(0.0).all_false() {
        return None;
    }
    Some([Wide(value), Wide(across), Wide(down), Wide(sunlight)])
}

/// Each lane's texel, and the value above which that hides it. `None` if no lane is in a cascade.
#[inline(always)]
fn locate<S: Simd>(
    simd: S,
    cascades: &[Cascade],
    point: &ReceivingPoint<Wide<S>>,
) -> Option<(Ints<S>, Floats<S>)> {
    let mut indices = ints(simd, 0);
    let mut thresholds = floats(simd, f32::INFINITY);
    let mut is_any_found = false;
    for cascade in cascades {
        let is_served =
            point.depth.0.simd_ge(cascade.depths.start) & point.depth.0.simd_lt(cascade.depths.end);
        if is_served.all_false() {
            continue;
        }
        let ([Wide(x), Wide(y)], Wide(threshold)) = cascade.locate(point);
        let is_found = is_served
            & x.simd_ge(0.0)
            & y.simd_ge(0.0)
            & x.simd_lt(cascade.size.x)
            & y.simd_lt(cascade.size.y);
        indices = is_found.select(cascade.map.indices(x.to_int(), y.to_int()) + cascade.first_word, indices);
        thresholds = is_found.select(threshold, thresholds);
        is_any_found |= is_found.any_true();
    }
    if is_any_found { Some((indices, thresholds)) } else { None }
}
