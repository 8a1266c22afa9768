//! The shading loops of [`super::ShadePath::Fast`], which colour most pixels of most frames. Such a pixel is its
//! nearest texel, times its triangle's tint, under fog.
//!
//! That is little work, but it is one chain of over a hundred cycles from the division to the store, and a processor
//! cannot look far enough ahead to overlap many. So a chunk of blocks goes through three short loops in turn, and waits
//! between them in a [`FastScratch`]:
//!
//! 1. Interpolate depth and UVs. A block that fog hides is written at once.
//! 2. Turn the UVs into the indices of texels.
//! 3. Load the texels, and tint, fog and write them.

use fearless_simd::prelude::*;

use super::StripPass;
use super::fog::FastFog;
use super::sample::{Sampler, unpack_channels};
use super::sort::IdRanges;
use super::strip::Strip;
use crate::render::cpu::geometry::ShadingRecord;
use crate::render::cpu::raster::{BLOCK_SIDE, PixelCentres, TILE_BLOCKS};
use crate::render::cpu::simd::{
    Floats, Ints, LANES, Lookups, Mask, Quad, distinct_values, floats, gather, inlined, ints, lane_numbers,
};

/// How many blocks go through the three loops together.
const CHUNK_BLOCKS: usize = 16;
/// The texel of a draw that has no texture.
const WHITE_TEXEL: i32 = -1;

/// Shades blocks of one shader, each of which shows one triangle, or two if `IS_PAIR`.
#[inline(always)]
pub(super) fn shade_blocks<S: Simd, const IS_PAIR: bool>(
    simd: S,
    pass: &mut StripPass,
    blocks: &[i32],
    sampler: Option<Sampler>,
) {
    let mut strip = pass.strip.reborrow();
    let StripPass { id_ranges, records, fog, .. } = *pass;
    let Chunk { pending: scratch, texels } = &mut *pass.scratch.0;
    for blocks in blocks.chunks(CHUNK_BLOCKS) {
        let mut unhidden = [0; CHUNK_BLOCKS];
        let mut count = 0;
        for block in blocks.iter().map(|&block| block as u32 as usize) {
            let fragment = RecordLanes::of_block::<IS_PAIR>(simd, records, id_ranges, &strip, block)
                .interpolate(strip.first_centre(block));
            if let Some(fog_pixels) = fog.hides_all(fragment.inverse_depth) {
                strip.write_block(block, fog_pixels);
            } else {
                // The remainders change nothing, but they spare bounds checks.
                scratch[count % CHUNK_BLOCKS].store(fragment.depth, fragment.uv);
                unhidden[count % CHUNK_BLOCKS] = block;
                count += 1;
            }
        }
        let scratch = &scratch[..count];
        let lookups = find_texels(simd, sampler, scratch, texels);
        for (index, (pending, &block)) in scratch.iter().zip(&unhidden).enumerate() {
            let tint = RecordLanes::of_block::<IS_PAIR>(simd, records, id_ranges, &strip, block)
                .tint(strip.shadowed.get(block).copied());
            strip.write_block(block, pending.finish(&fog, lookups, index, tint));
        }
    }
}

/// Fills tiles with one colour.
#[inline(always)]
pub(super) fn fill_tiles<S: Simd>(pass: &mut StripPass, tiles: &[i32], colour: Ints<S>) {
    for &block in tiles {
        for row in 0..BLOCK_SIDE {
            pass.strip.write_tile_row(block as usize, row, colour);
        }
    }
}

/// Shades tiles of one shader. A register is here one row of a tile, which goes to the picture with no shuffle.
#[inline(always)]
pub(super) fn shade_tiles<S: Simd>(simd: S, pass: &mut StripPass, tiles: &[i32], sampler: Option<Sampler>) {
    let mut strip = pass.strip.reborrow();
    let StripPass { id_ranges, records, fog, .. } = *pass;
    let Chunk { pending: scratch, texels } = &mut *pass.scratch.0;
    let scratch = scratch.as_chunks_mut::<BLOCK_SIDE>().0;
    let columns: Floats<S> = lane_numbers(simd).to_float();
    for tiles in tiles.chunks(scratch.len()) {
        let mut unhidden = [0; CHUNK_BLOCKS / BLOCK_SIDE];
        let mut count = 0;
        for block in tiles.iter().map(|&block| block as u32 as usize) {
            let centre = strip.first_centre(block);
            let ShadingRecord { origin, inverse_depth, uv: [u, v], .. } =
                &records[id_ranges.min[block] as u32 as usize];
            let x = columns + (centre[0] - origin.x);
            let y = floats(simd, centre[1] - origin.y);
            let in_row = inlined(
                #[inline(always)]
                |plane, row: usize| PixelCentres { x, y: y + row as f32 }.evaluate(plane),
            );
            let inverse_depths = [
                in_row(inverse_depth, 0),
                in_row(inverse_depth, 1),
                in_row(inverse_depth, 2),
                in_row(inverse_depth, 3),
            ];
            // Down a column, depth only rises or only falls, so the first and last rows decide.
            if let (Some(fog_pixels), Some(_)) =
                (fog.hides_all(inverse_depths[0]), fog.hides_all(inverse_depths[3]))
            {
                for row in 0..BLOCK_SIDE {
                    strip.write_tile_row(block, row, fog_pixels);
                }
                continue;
            }
            for (row, pending) in scratch[count].iter_mut().enumerate() {
                let depth = floats(simd, 1.0) / inverse_depths[row];
                pending.store(depth, [in_row(u, row) * depth, in_row(v, row) * depth]);
            }
            unhidden[count] = block;
            count += 1;
        }
        let scratch = &scratch[..count];
        let lookups = find_texels(simd, sampler, scratch.as_flattened(), texels);
        for (index, (rows, &block)) in scratch.iter().zip(&unhidden).enumerate() {
            let record = RecordLanes::splat(simd, &records[id_ranges.min[block] as u32 as usize]);
            let shadowed = strip.shadowed.get(block..).and_then(<[_]>::first_chunk).copied();
            let has_edge = shadowed.is_some_and(|blocks| blocks != [0; _] && blocks != [u16::MAX; _]);
            let mut tint = record.tint(shadowed.map(|blocks| blocks[0]));
            for (row, pending) in rows.iter().enumerate() {
                if has_edge {
                    tint = record.tint(shadowed.map(|blocks| tile_row(blocks, row)));
                }
                strip.write_tile_row(
                    block,
                    row,
                    pending.finish(&fog, lookups, index * BLOCK_SIDE + row, tint),
                );
            }
        }
    }
}

/// From a bit for each pixel of each of a tile's blocks, to one for each pixel of one of its rows.
#[inline(always)]
fn tile_row(blocks: [u16; TILE_BLOCKS], row: usize) -> u16 {
    blocks.iter().rfold(0, |bits, block| bits << BLOCK_SIDE | block >> (row * BLOCK_SIDE) & 0xf)
}

/// Shades blocks of many triangles, in a frame where every draw takes the fast path. `sampler_of` is given the index of
/// a shader. The second loop loads the texels too, since the lanes may have different textures.
#[inline(always)]
pub(super) fn shade_mixed<'s, S: Simd>(
    pass: &mut StripPass,
    blocks: &[i32],
    background: Ints<S>,
    sampler_of: impl Fn(usize) -> Option<&'s Sampler<'s>>,
) {
    const BACKGROUND_SHADER: i32 = 0;
    let mut strip = pass.strip.reborrow();
    let simd = background.simd;
    let fog = pass.fog;
    let Chunk { pending: scratch, texels: stored_texels } = &mut *pass.scratch.0;
    for blocks in blocks.chunks(CHUNK_BLOCKS) {
        for (&block, pending) in blocks.iter().zip(&mut *scratch) {
            let (records, shaders) =
                RecordLanes::gather(simd, pass.records, &strip.blocks[block as usize].ids);
            let fragment = records.interpolate(strip.first_centre(block as usize));
            pending.store(fragment.depth, fragment.uv);
            shaders.store_array(&mut pending.shaders);
            let tint = records.tint(strip.shadowed.get(block as usize).copied());
            for (channel, stored) in tint.iter().zip(&mut pending.tint) {
                channel.store_array(stored);
            }
        }
        for (pending, stored) in scratch[..blocks.len()].iter().zip(&mut *stored_texels) {
            let (u, v) = pending.uv(simd);
            let shaders = Ints::load_array_ref(simd, &pending.shaders);
            let mut next_shader = distinct_values(shaders, shaders.simd_ne(BACKGROUND_SHADER).to_bitmask());
            let mut texels = ints(simd, WHITE_TEXEL);
            while let Some((shader, lanes)) = next_shader() {
                if let Some(sampler) = sampler_of(shader) {
                    texels = lanes.select(sampler.nearest(u, v), texels);
                }
            }
            texels.store_array(stored);
        }
        for ((&block, pending), texels) in blocks.iter().zip(&*scratch).zip(&*stored_texels) {
            let texel = unpack_channels(Ints::load_array_ref(simd, texels));
            let load = Floats::load_array_ref;
            let [r, g, b] = &pending.tint;
            let colours =
                fog.pixels(texel, [load(simd, r), load(simd, g), load(simd, b)], load(simd, &pending.depth));
            let is_background = Ints::load_array_ref(simd, &pending.shaders).simd_eq(BACKGROUND_SHADER);
            strip.write_block(block as usize, is_background.select(background, colours));
        }
    }
}

/// The words of each lane's [`ShadingRecord`].
#[derive(Clone, Copy)]
pub struct RecordLanes<S: Simd>([Floats<S>; 16]);

/// A register of pixels on the fast path, before their texels are known.
#[derive(Clone, Copy)]
pub struct FastFragment<S: Simd> {
    inverse_depth: Floats<S>,
    pub depth: Floats<S>,
    pub uv: [Floats<S>; 2],
}

impl<S: Simd> RecordLanes<S> {
    /// One record in every lane.
    #[inline(always)]
    fn splat(simd: S, record: &ShadingRecord) -> Self {
        let mut words = [floats(simd, 0.0); 16];
        for (lanes, &word) in words.iter_mut().zip(bytemuck::cast_ref::<_, [f32; 16]>(record)) {
            *lanes = floats(simd, word);
        }
        Self(words)
    }

    /// For a block that shows one triangle, or at most two if `IS_PAIR`. This is far cheaper than [`Self::gather`].
    #[inline(always)]
    pub fn of_block<const IS_PAIR: bool>(
        simd: S,
        records: &[ShadingRecord],
        id_ranges: IdRanges,
        strip: &Strip,
        block: usize,
    ) -> Self {
        let mut merged = Self::splat(simd, &records[id_ranges.min[block] as u32 as usize]);
        if IS_PAIR {
            let second = id_ranges.max[block];
            let is_second = Ints::load_array_ref(simd, &strip.blocks[block].ids).simd_eq(second);
            for (lanes, other) in
                merged.0.iter_mut().zip(Self::splat(simd, &records[second as u32 as usize]).0)
            {
                *lanes = is_second.select(other, *lanes);
            }
        }
        merged
    }

    /// For any block. It also gives the index of each lane's shader.
    #[inline(always)]
    pub fn gather(simd: S, records: &[ShadingRecord], ids: &[i32; LANES]) -> (Self, Ints<S>) {
        let [[x, y, z0, z1], [z2, r, g, b], [u0, u1, u2, v0], [v1, v2, shader, share]] = gather(
            simd,
            #[inline(always)]
            |lane| bytemuck::cast::<_, [Quad; 4]>(records[ids[lane] as u32 as usize]),
        );
        (Self([x, y, z0, z1, z2, r, g, b, u0, u1, u2, v0, v1, v2, shader, share]), shader.bitcast())
    }

    /// `shadowed` has a bit for each lane that is in the sun's shadow.
    #[inline(always)]
    pub fn tint(self, shadowed: Option<u16>) -> [Floats<S>; 3] {
        let [_, _, _, _, _, r, g, b, .., shadowed_share] = self.0;
        let Some(lanes) = shadowed else { return [r, g, b] };
        let share = Mask::from_bitmask(r.simd, lanes.into()).select(shadowed_share, floats(r.simd, 1.0));
        [r * share, g * share, b * share]
    }

    /// Evaluates the planes over the block whose top left pixel has its centre here.
    #[inline(always)]
    pub fn interpolate(&self, first_centre: [f32; 2]) -> FastFragment<S> {
        let [origin_x, origin_y, z0, z1, z2, _, _, _, u0, u1, u2, v0, v1, v2, ..] = self.0;
        let centres = PixelCentres::of_block(z0.simd, first_centre);
        let x = centres.x - origin_x;
        let y = centres.y - origin_y;
        let evaluate = inlined(
            #[inline(always)]
            |value: Floats<S>, across: Floats<S>, down: Floats<S>| (y * down + value) + x * across,
        );
        let inverse_depth = evaluate(z0, z1, z2);
        let depth = floats(x.simd, 1.0) / inverse_depth;
        let uv = [evaluate(u0, u1, u2) * depth, evaluate(v0, v1, v2) * depth];
        FastFragment { inverse_depth, depth, uv }
    }
}

/// Where a chunk of blocks waits between the loops.
#[derive(Default)]
pub struct FastScratch(Box<Chunk>);

#[derive(Default)]
#[repr(C)]
struct Chunk {
    pending: [PendingPixels; CHUNK_BLOCKS],
    /// Where the second loop leaves the indices of the texels, or in [`shade_mixed`] the texels themselves.
    texels: [[i32; LANES]; CHUNK_BLOCKS],
}

/// The second loop. It gives `None` if there is no texture.
#[inline(always)]
fn find_texels<'a, S: Simd>(
    simd: S,
    sampler: Option<Sampler<'a>>,
    pending: &[PendingPixels],
    indices: &'a mut [[i32; LANES]],
) -> Option<Lookups<'a>> {
    Some(sampler?.find_nearest(
        simd,
        pending,
        #[inline(always)]
        |pending| pending.uv(simd),
        indices,
    ))
}

/// A register of pixels between the loops.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct PendingPixels {
    depth: [f32; LANES],
    uv: [[f32; LANES]; 2],
    /// Only [`shade_mixed`] uses this, and `shaders`.
    tint: [[f32; LANES]; 3],
    shaders: [i32; LANES],
}

impl PendingPixels {
    #[inline(always)]
    fn store<S: Simd>(&mut self, depth: Floats<S>, [u, v]: [Floats<S>; 2]) {
        depth.store_array(&mut self.depth);
        u.store_array(&mut self.uv[0]);
        v.store_array(&mut self.uv[1]);
    }

    #[inline(always)]
    fn uv<S: Simd>(&self, simd: S) -> (Floats<S>, Floats<S>) {
        (Floats::load_array_ref(simd, &self.uv[0]), Floats::load_array_ref(simd, &self.uv[1]))
    }

    /// The pixels' colours. `index` is their place in the chunk.
    #[inline(always)]
    fn finish<S: Simd>(
        &self,
        fog: &FastFog,
        lookups: Option<Lookups>,
        index: usize,
        tint: [Floats<S>; 3],
    ) -> Ints<S> {
        let simd = tint[0].simd;
        let texels = match lookups {
            Some(lookups) => lookups.look_up(simd, index),
            None => ints(simd, WHITE_TEXEL),
        };
        fog.pixels(unpack_channels(texels), tint, Floats::load_array_ref(simd, &self.depth))
    }
}
