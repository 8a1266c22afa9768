//! The shading loops for what `fast` leaves: bilinear textures, the lit path, and blocks that mix those with others.
//!
//! Their pixels cost so much more that tiles and single triangles are not worth loops of their own.

use fearless_simd::prelude::*;

use super::fast::{FastFragment, RecordLanes};
use super::fog::FastFog;
use super::lit::{Fragment, PixelInputs, interpolate};
use super::shader::{ShadePath, Shader};
use super::sort::BlockKind;
use super::strip::Strip;
use super::{StripPass, background};
use crate::render::cpu::geometry::Batch;
use crate::render::cpu::job::Job;
use crate::render::cpu::raster::{PixelCentres, TILE_BLOCKS};
use crate::render::cpu::simd::{Floats, Ints, LANES, Mask, Wide, distinct_values, floats, inlined, ints};

/// Shades a list of [`ShadePath::Bilinear`]. One loop will do, since four texels are enough to keep the processor busy.
#[inline(always)]
pub(super) fn shade_bilinear<S: Simd>(
    simd: S,
    pass: &mut StripPass,
    shader: &Shader,
    kind: BlockKind,
    list: &[i32],
) {
    for block in each_block(kind, list) {
        let records = RecordLanes::of_block::<true>(simd, pass.records, pass.id_ranges, &pass.strip, block);
        let tint = records.tint(pass.strip.shadowed.get(block).copied());
        let colours =
            fast_pixels(shader, &records.interpolate(pass.strip.first_centre(block)), tint, &pass.fog);
        pass.strip.write_block(block, colours);
    }
}

/// Shades a list of [`ShadePath::Lit`]. A few blocks at a time go through three loops, for the reason that `fast`
/// gives: UVs, then texels, then light.
#[inline(always)]
pub(super) fn shade_lit<S: Simd>(
    simd: S,
    pass: &mut StripPass,
    job: &Job,
    batch: &Batch,
    shader: &Shader,
    kind: BlockKind,
    list: &[i32],
) {
    const CHUNK_BLOCKS: usize = 8;
    let mut strip = pass.strip.reborrow();
    let id_ranges = pass.id_ranges;
    let fragment_of = inlined(
        #[inline(always)]
        |strip: &Strip, block: usize| {
            let centres = PixelCentres::of_block(simd, strip.first_centre(block));
            let mut merged = fragment_at(batch, id_ranges.min[block] as usize, centres);
            if kind == BlockKind::Pair {
                let second = id_ranges.max[block];
                let ids = Ints::load_array_ref(simd, &strip.blocks[block].ids);
                merge(&mut merged, ids.simd_eq(second), fragment_at(batch, second as usize, centres));
            }
            merged
        },
    );
    let mut remaining = each_block(kind, list);
    let mut chunk = [0; CHUNK_BLOCKS];
    // White, unless there is a texture. Between the first two loops, red and green hold U and V.
    let mut texels = [[floats(simd, 255.0); 4]; CHUNK_BLOCKS];
    loop {
        let mut count = 0;
        for (slot, block) in chunk.iter_mut().zip(&mut remaining) {
            *slot = block;
            count += 1;
        }
        if shader.sampler.is_some() {
            for (&block, [u, v, ..]) in chunk[..count].iter().zip(&mut texels) {
                (Wide(*u), Wide(*v)) = fragment_of(&strip, block).uv();
            }
            for texel in &mut texels[..count] {
                *texel = shader.texel(texel[0], texel[1]);
            }
        }
        for (&block, &texel) in chunk[..count].iter().zip(&texels) {
            let centres = PixelCentres::of_block(simd, strip.first_centre(block));
            let ids = Ints::load_array_ref(simd, &strip.blocks[block].ids);
            let inputs = PixelInputs::new(job, batch, centres, ids, u16::MAX.into());
            let colours =
                shader.lit_pixels(job.list, &fragment_of(&strip, block), &inputs, texel, ints(simd, 0));
            strip.write_block(block, colours);
        }
        if count < CHUNK_BLOCKS {
            return;
        }
    }
}

/// Shades the [`BlockKind::Mixed`] list, whatever its shaders. Each shader in a block runs once, on all the lanes.
#[inline(always)]
pub(super) fn shade_mixed<S: Simd>(simd: S, pass: &mut StripPass, job: &Job, batch: &Batch, blocks: &[i32]) {
    for block in blocks.iter().map(|&block| block as usize) {
        let first_centre = pass.strip.first_centre(block);
        let ids = &pass.strip.blocks[block].ids;
        let centres = PixelCentres::of_block(simd, first_centre);
        let (records, shaders) = RecordLanes::gather(simd, &batch.records, ids);
        let fast_fragment = records.interpolate(first_centre);
        let tint = records.tint(pass.strip.shadowed.get(block).copied());
        let mut next_shader = distinct_values(shaders, u16::MAX.into());
        let mut colours = ints(simd, 0);
        while let Some((shader, lanes)) = next_shader() {
            let shader = &job.shaders[shader];
            let shaded = match shader.path {
                ShadePath::Background => background(simd, job),
                ShadePath::Lit => mixed_lit_pixels(job, batch, shader, ids, lanes, centres),
                ShadePath::Fast | ShadePath::Bilinear => fast_pixels(shader, &fast_fragment, tint, &pass.fog),
            };
            colours = lanes.select(shaded, colours);
        }
        pass.strip.write_block(block, colours);
    }
}

/// The colours of the `lanes` of a block that have this shader. Their triangles' fragments are merged first, so that
/// the lamps are worked out once.
#[inline(always)]
fn mixed_lit_pixels<S: Simd>(
    job: &Job,
    batch: &Batch,
    shader: &Shader,
    ids: &[i32; LANES],
    lanes: Mask<S>,
    centres: PixelCentres<S>,
) -> Ints<S> {
    let ids = Ints::load_array_ref(centres.x.simd, ids);
    let mut next_id = distinct_values(ids, lanes.to_bitmask());
    let Some((first, _)) = next_id() else { return ids };
    let mut merged = fragment_at(batch, first, centres);
    while let Some((id, id_lanes)) = next_id() {
        merge(&mut merged, id_lanes, fragment_at(batch, id, centres));
    }
    let (Wide(u), Wide(v)): (Wide<S>, _) = merged.uv();
    // The draw is not blended, so any value will do for what is under it.
    let inputs = PixelInputs::new(job, batch, centres, ids, lanes.to_bitmask());
    shader.lit_pixels(job.list, &merged, &inputs, shader.texel(u, v), ids)
}

/// The blocks of a list, with each tile as its four.
fn each_block(kind: BlockKind, list: &[i32]) -> impl Iterator<Item = usize> {
    let blocks_per_entry = if kind == BlockKind::Tile { TILE_BLOCKS } else { 1 };
    list.iter().flat_map(move |&first| first as usize..first as usize + blocks_per_entry)
}

#[inline(always)]
fn fast_pixels<S: Simd>(
    shader: &Shader,
    fragment: &FastFragment<S>,
    tint: [Floats<S>; 3],
    fog: &FastFog,
) -> Ints<S> {
    fog.pixels(shader.texel(fragment.uv[0], fragment.uv[1]), tint, fragment.depth)
}

/// The fragment of the record at this index. `centres` are measured from the picture's top left.
#[inline(always)]
fn fragment_at<S: Simd>(batch: &Batch, record: usize, centres: PixelCentres<S>) -> Fragment<Wide<S>> {
    interpolate(centres.relative_to(&batch.records[record]), &batch.records[record], &batch.varyings)
}

/// Replaces these `lanes` of `merged` with those of `other`.
#[inline(always)]
fn merge<S: Simd>(merged: &mut Fragment<Wide<S>>, lanes: Mask<S>, other: Fragment<Wide<S>>) {
    for (merged, other) in merged.0.iter_mut().zip(other.0) {
        *merged = Wide(lanes.select(other.0, merged.0));
    }
}
