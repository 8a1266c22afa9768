//! Turns the ids that solid draws have left in the blocks into colours, so that each pixel is shaded just once.
//!
//! A block may show one triangle or sixteen, of one shader or of many, and a loop that allowed for all that would be
//! slow for the common case. So [`sort`] first lists a [`Strip`]'s blocks by shader and by [`BlockKind`], and each list
//! goes to a loop that is made for it: those of [`fast`] for most draws, and those of [`general`] for the rest.

pub mod blend;
mod fast;
mod fog;
mod general;
mod lit;
mod sample;
pub mod shader;
mod shadow;
mod sort;
mod strip;

pub use fast::FastScratch;
use fearless_simd::prelude::*;
use fog::FastFog;
#[cfg(test)]
pub use fog::FogParams;
pub use lit::{Fragment, PixelInputs, interpolate, lamplight_at_corner};
pub use sample::{Sampler, unpack_channels};
pub use shader::{ShadePath, Shader};
pub use sort::BlockSorter;
use sort::{BlockKind, IdRanges};
pub use strip::{BlockPosition, Strip};

use super::geometry::{Batch, ShadingRecord};
use super::job::Job;
use super::simd::{Ints, dispatch, ints};

/// What every shading loop works on. Each loop also takes a list of the strip's blocks, by index.
struct StripPass<'a, 'b> {
    strip: Strip<'b>,
    id_ranges: IdRanges<'a>,
    records: &'a [ShadingRecord],
    fog: FastFog,
    scratch: &'a mut FastScratch,
}

pub fn shade_strip(
    job: &Job,
    batch: &Batch,
    strip: Strip,
    sorter: &mut BlockSorter,
    scratch: &mut FastScratch,
) {
    let records = &batch.records[..];
    let fog = FastFog::new(job.list.lighting.fog);
    dispatch!(job.level, simd => sorter.sort(simd, job.shaders.len(), records, &strip));
    let pass = &mut StripPass { strip, id_ranges: sorter.id_ranges(), records, fog, scratch };
    for (shader, kind, blocks) in sorter.lists() {
        let shader = &job.shaders[shader];
        match (shader.path, kind) {
            (_, BlockKind::Mixed) if job.is_all_fast => dispatch!(job.level, simd => {
                fast::shade_mixed(pass, blocks, background(simd, job), |shader| job.shaders[shader].sampler.as_ref())
            }),
            (_, BlockKind::Mixed) => {
                dispatch!(job.level, simd => general::shade_mixed(simd, pass, job, batch, blocks))
            }
            (ShadePath::Background, BlockKind::Tile) => {
                dispatch!(job.level, simd => fast::fill_tiles(pass, blocks, background(simd, job)))
            }
            (ShadePath::Fast, BlockKind::Tile) => {
                dispatch!(job.level, simd => fast::shade_tiles(simd, pass, blocks, shader.sampler))
            }
            (ShadePath::Fast, BlockKind::Single) => {
                dispatch!(job.level, simd => fast::shade_blocks::<_, false>(simd, pass, blocks, shader.sampler))
            }
            (ShadePath::Fast, BlockKind::Pair) => {
                dispatch!(job.level, simd => fast::shade_blocks::<_, true>(simd, pass, blocks, shader.sampler))
            }
            (ShadePath::Background, _) => dispatch!(job.level, simd => for &block in blocks {
                pass.strip.write_block(block as usize, background(simd, job));
            }),
            (ShadePath::Bilinear, _) => {
                dispatch!(job.level, simd => general::shade_bilinear(simd, pass, shader, kind, blocks))
            }
            (ShadePath::Lit, _) => {
                dispatch!(job.level, simd => general::shade_lit(simd, pass, job, batch, shader, kind, blocks))
            }
        }
    }
}

#[inline(always)]
fn background<S: Simd>(simd: S, job: &Job) -> Ints<S> {
    ints(simd, i32::from_le_bytes(job.list.background()))
}
