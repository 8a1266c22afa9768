//! The sun's shadows on the fast path. They give the shading loops a bit for each pixel that is in shadow.
//!
//! Most of a picture is far from any shadow's edge, and most of a map is read by no pixel. So a band is cut into square
//! patches, and each patch's [`footprint`] in the maps is found from its depths, before the maps are drawn. Only those
//! parts of them are drawn. A patch that is wholly above or below its part is then settled at once, and only the
//! pixels of the others are tested.

pub mod cascade;
mod footprint;
mod patch;
pub mod tag;

use fearless_simd::prelude::*;
use glam::IVec2;

use self::cascade::{Cascade, ReceivingPoint};
use self::footprint::Footprint;
use self::patch::PATCH_BLOCKS;
pub use self::patch::TaggedBand;
use super::depth_maps::DepthMaps;
use super::geometry::grid::Scissor;
use super::job::Job;
use super::simd::{Floats, Ints, LANES, LookupTable, Mask, Wide, floats, ints};

const MOST_BLOCKS: usize = (PATCH_BLOCKS * PATCH_BLOCKS) as usize;

/// The sun's shadows in one band.
#[derive(Default)]
pub struct SunShadow {
    /// Those that may have a pixel that is not yet known to be in shadow.
    footprints: Vec<Footprint>,
    /// As [`super::shade::Strip::shadowed`], for the whole band.
    pub shadowed: Vec<u16>,
    pending: Box<PendingBlocks>,
}

/// The blocks of one patch. All their texels are found before any is loaded, so that the loads overlap.
#[derive(Default)]
#[repr(C, align(64))]
struct PendingBlocks {
    /// Into the words of all the maps.
    texels: [[i32; LANES]; MOST_BLOCKS],
    /// They are infinite for a pixel that has no texel.
    thresholds: [[f32; LANES]; MOST_BLOCKS],
    blocks: [usize; MOST_BLOCKS],
}

impl SunShadow {
    #[inline(always)]
    pub fn locate<S: Simd>(&mut self, simd: S, job: &Job, band: &TaggedBand) {
        self.shadowed.clear();
        self.shadowed.resize(band.target.blocks.len(), 0);
        self.footprints.clear();
        footprint::find(simd, &job.cascades, band, &mut self.footprints);
    }

    /// For each of the job's cascades, the texels that `test` will read.
    pub fn scissors(&self, job: &Job) -> Vec<Scissor> {
        let mut scissors = vec![Scissor { first: IVec2::MAX, end: IVec2::ZERO }; job.cascades.len()];
        for Footprint { cascade, first, last, .. } in &self.footprints {
            let scissor = &mut scissors[*cascade];
            *scissor = Scissor { first: scissor.first.min(*first), end: scissor.end.max(last + 1) };
        }
        scissors
    }

    /// Whether a sample of the patches is so well hidden that a test now would spare much drawing.
    pub fn is_mostly_hidden(&self, maps: &DepthMaps) -> bool {
        let sample = self.footprints.iter().step_by(7);
        let is_hidden = |&&Footprint { cascade, first, last, thresholds, .. }: &&Footprint| {
            maps.extremes(cascade, first, last).0 > thresholds[1]
        };
        3 * sample.clone().filter(is_hidden).count() > sample.len()
    }

    /// Finds the pixels that the maps put in shadow. It can be called again, once more has been drawn into them.
    #[inline(always)]
    pub fn test<S: Simd>(&mut self, simd: S, cascades: &[Cascade], maps: &DepthMaps, band: &TaggedBand) {
        let Self { footprints, shadowed, pending } = self;
        let mut kept = 0;
        for index in 0..footprints.len() {
            let footprint = footprints[index];
            let cascade = &cascades[footprint.cascade];
            let (least, greatest) = maps.extremes(footprint.cascade, footprint.first, footprint.last);
            let is_any_lit = if greatest <= footprint.thresholds[0] {
                true
            } else if least > footprint.thresholds[1] && footprint.is_inside {
                hide_patch(simd, cascade, band, &footprint, shadowed);
                false
            } else {
                let count = pending.locate(simd, cascade, band, footprint.patch);
                pending.test(simd, count, maps, shadowed)
            };
            footprints[kept] = footprint;
            kept += usize::from(is_any_lit);
        }
        footprints.truncate(kept);
    }
}

/// Sets the bit of each of the patch's pixels that the cascade serves.
#[inline(always)]
fn hide_patch<S: Simd>(
    simd: S,
    cascade: &Cascade,
    band: &TaggedBand,
    footprint: &Footprint,
    shadowed: &mut [u16],
) {
    if footprint.is_whole {
        for row in band.rows(footprint.patch) {
            // A call to `memset` would take longer.
            match <&mut [_; PATCH_BLOCKS as usize]>::try_from(&mut shadowed[row.clone()]) {
                Ok(whole_row) => *whole_row = [u16::MAX; _],
                Err(_) => shadowed[row].fill(u16::MAX),
            }
        }
        return;
    }
    band.for_each_block(
        simd,
        footprint.patch,
        #[inline(always)]
        |index, block, centres| {
            let depth = floats(simd, 1.0) / band.inverse_depths(block, centres);
            shadowed[index] |= serves(cascade, depth).to_bitmask() as u16;
        },
    );
}

#[inline(always)]
fn serves<S: Simd>(cascade: &Cascade, depth: Floats<S>) -> Mask<S> {
    depth.simd_ge(cascade.depths.start) & depth.simd_lt(cascade.depths.end)
}

impl PendingBlocks {
    /// Takes those of the patch's blocks that have a pixel to test, and counts them.
    #[inline(always)]
    fn locate<S: Simd>(&mut self, simd: S, cascade: &Cascade, band: &TaggedBand, patch: IVec2) -> usize {
        let mut count = 0;
        band.for_each_block(
            simd,
            patch,
            #[inline(always)]
            |index, block, centres| {
                let tags = Ints::load_array_ref(simd, &block.ids) & tag::SLANT_MASK;
                let depth = floats(simd, 1.0) / band.inverse_depths(block, centres);
                let is_tested = tags.simd_ne(0) & serves(cascade, depth);
                if is_tested.all_false() {
                    return;
                }
                let point = ReceivingPoint { centre: [Wide(centres.x), Wide(centres.y)], depth: Wide(depth) };
                let [Wide(x), Wide(y), height] = cascade.locate(&point);
                let is_found = is_tested
                    & x.simd_ge(0.0)
                    & y.simd_ge(0.0)
                    & x.simd_lt(cascade.size.x)
                    & y.simd_lt(cascade.size.y);
                let Wide(threshold) = cascade.threshold(height, point.depth, Wide(tag::slants(tags)));
                // The remainder changes nothing, but it spares bounds checks.
                let place = count % MOST_BLOCKS;
                let texels = cascade.layout.indices(x.to_int(), y.to_int());
                is_found.select(texels, ints(simd, 0)).store_array(&mut self.texels[place]);
                is_found
                    .select(threshold, floats(simd, f32::INFINITY))
                    .store_array(&mut self.thresholds[place]);
                self.blocks[place] = index;
                count += 1;
            },
        );
        count
    }

    /// Sets the bits of the pixels that their texels hide, and says whether any that has a texel is lit.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, count: usize, maps: &DepthMaps, shadowed: &mut [u16]) -> bool {
        let texels = LookupTable::new(maps.words()).check(simd, &self.texels[..count]);
        let mut is_lit = Mask::splat(simd, false);
        for (register, (&block, thresholds)) in self.blocks[..count].iter().zip(&self.thresholds).enumerate()
        {
            let thresholds = Floats::load_array_ref(simd, thresholds);
            let is_hidden = texels.look_up(simd, register).bitcast::<Floats<S>>().simd_gt(thresholds);
            shadowed[block] |= is_hidden.to_bitmask() as u16;
            is_lit |= !is_hidden & thresholds.simd_lt(f32::INFINITY);
        }
        is_lit.any_true()
    }
}
