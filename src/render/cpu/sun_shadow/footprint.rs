//! Boxes in the sun's maps, each around the pixels of one patch of the picture.
//!
//! A box comes from the patch's corners at its least and greatest depth, through the same expressions as a pixel's place.
//! Rounding never changes the order of two values, so no pixel can fall outside it.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::cascade::{Cascade, ReceivingPoint};
use super::patch::{PATCH_BLOCKS, TaggedBand};
use super::tag;
use crate::render::cpu::raster::{BLOCK_SIDE, Block};
use crate::render::cpu::simd::{Floats, Ints, LANES, Wide, clamp_to, floats, ints};

/// Where one cascade has those pixels of a patch that face the sun.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// The column and the row, in the band, of the patch's first block.
    pub patch: IVec2,
    pub cascade: usize,
    /// The corners of the box. Both are texels of the map.
    pub first: IVec2,
    pub last: IVec2,
    /// No pixel's [`Cascade::threshold`] is under the first, or over the second.
    pub thresholds: [f32; 2],
    /// Whether the box is wholly within the map.
    pub is_inside: bool,
    /// Whether the cascade serves the depths of all the pixels.
    pub is_whole: bool,
}

/// A register of patches, each of which has a pixel that faces the sun. The arrays are about those pixels alone.
#[derive(Default)]
struct Patches {
    count: usize,
    /// Each one's first block.
    columns: [i32; LANES],
    rows: [i32; LANES],
    /// The bits of the least and the greatest.
    inverse_depths: [[i32; LANES]; 2],
    greatest_tags: [i32; LANES],
}

/// Appends the footprints of all the band's patches to `out`.
#[inline(always)]
pub fn find<S: Simd>(simd: S, cascades: &[Cascade], band: &TaggedBand, out: &mut Vec<Footprint>) {
    let stride = band.target.stride;
    let mut patches = Patches::default();
    for row in (0..band.target.blocks.len() as i32 / stride).step_by(PATCH_BLOCKS as usize) {
        for column in (0..stride).step_by(PATCH_BLOCKS as usize) {
            patches.add(simd, band, IVec2::new(column, row));
            if patches.count == LANES {
                add_footprints(simd, cascades, band, &patches, out);
                patches.count = 0;
            }
        }
    }
    add_footprints(simd, cascades, band, &patches, out);
}

#[inline(always)]
fn add_footprints<S: Simd>(
    simd: S,
    cascades: &[Cascade],
    band: &TaggedBand,
    patches: &Patches,
    out: &mut Vec<Footprint>,
) {
    let [least, greatest] = &patches.inverse_depths;
    let nearest = floats(simd, 1.0) / Ints::load_array_ref(simd, greatest).bitcast::<Floats<S>>();
    let furthest = floats(simd, 1.0) / Ints::load_array_ref(simd, least).bitcast::<Floats<S>>();
    let left = Ints::load_array_ref(simd, &patches.columns) * BLOCK_SIDE as i32;
    let top = Ints::load_array_ref(simd, &patches.rows) * BLOCK_SIDE as i32 + band.target.first.y;
    let first_centre = [left.to_float::<Floats<S>>() + 0.5, top.to_float::<Floats<S>>() + 0.5];
    let slant = Wide(tag::slants(Ints::load_array_ref(simd, &patches.greatest_tags)));
    for (index, cascade) in cascades.iter().enumerate() {
        let (start, end) = (cascade.depths.start, cascade.depths.end);
        let is_served = furthest.simd_ge(start) & nearest.simd_lt(end);
        if is_served.all_false() {
            continue;
        }
        let depths = [nearest.max(start), furthest.min(end)];
        let [[left, top, lowest], [right, bottom, highest]] = bounds(cascade, first_centre, depths);
        let size = cascade.size;
        let is_outside =
            right.simd_lt(0.0) | bottom.simd_lt(0.0) | left.simd_ge(size.x) | top.simd_ge(size.y);
        let is_inside = left.min(top).simd_ge(0.0) & right.simd_lt(size.x) & bottom.simd_lt(size.y);
        let first: [Ints<S>; 2] =
            [clamp_to(left, size.x - 1.0).to_int(), clamp_to(top, size.y - 1.0).to_int()];
        let last: [Ints<S>; 2] =
            [clamp_to(right, size.x - 1.0).to_int(), clamp_to(bottom, size.y - 1.0).to_int()];
        let least = cascade.threshold(Wide(lowest), Wide(depths[0]), Wide(floats(simd, 1.0))).0;
        let greatest = cascade.threshold(Wide(highest), Wide(depths[1]), slant).0;
        // These masks have a bit for each lane.
        let inside = is_inside.to_bitmask();
        let whole = (nearest.simd_ge(start) & furthest.simd_lt(end)).to_bitmask();
        let mut remaining = (is_served & !is_outside).to_bitmask() & ((1 << patches.count) - 1);
        while remaining != 0 {
            let lane = remaining.trailing_zeros() as usize % LANES;
            remaining &= remaining - 1;
            out.push(Footprint {
                patch: IVec2::new(patches.columns[lane], patches.rows[lane]),
                cascade: index,
                first: IVec2::new(first[0][lane], first[1][lane]),
                last: IVec2::new(last[0][lane], last[1][lane]),
                thresholds: [least[lane], greatest[lane]],
                is_inside: inside >> lane & 1 == 1,
                is_whole: whole >> lane & 1 == 1,
            });
        }
    }
}

impl Patches {
    /// Adds the patch that starts at this block, if any of it faces the sun.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, band: &TaggedBand, patch: IVec2) {
        let mut extremes = Extremes::none(simd);
        let mut all_ids = ints(simd, 0);
        for row in band.rows(patch) {
            for block in &band.target.blocks[row] {
                extremes.add(block, Ints::load_array_ref(simd, &block.depths));
                all_ids |= Ints::load_array_ref(simd, &block.ids);
            }
        }
        if extremes.greatest_tags.simd_eq(0).all_true() {
            return;
        }
        // Few patches have a clipped triangle, so the loop above does not ask.
        if all_ids.simd_lt(0).any_true() {
            extremes = Extremes::none(simd);
            band.for_each_block(
                simd,
                patch,
                #[inline(always)]
                |_, block, centres| extremes.add(block, band.inverse_depths(block, centres).bitcast()),
            );
        }
        let lane = self.count % LANES;
        (self.columns[lane], self.rows[lane]) = patch.into();
        // Beyond its horizon, a true depth is negative.
        self.inverse_depths[0][lane] = extremes.least.reduce_min().max(0);
        self.inverse_depths[1][lane] = extremes.greatest.reduce_max().min(f32::MAX.to_bits() as i32);
        self.greatest_tags[lane] = extremes.greatest_tags.reduce_max();
        self.count += 1;
    }
}

/// Of the pixels that face the sun, in each lane of a patch's blocks.
struct Extremes<S: Simd> {
    /// The bits of inverse depths.
    least: Ints<S>,
    greatest: Ints<S>,
    greatest_tags: Ints<S>,
}

impl<S: Simd> Extremes<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        Self { least: ints(simd, i32::MAX), greatest: ints(simd, 0), greatest_tags: ints(simd, 0) }
    }

    #[inline(always)]
    fn add(&mut self, block: &Block, inverse_depths: Ints<S>) {
        let simd = inverse_depths.simd;
        let tags = Ints::load_array_ref(simd, &block.ids) & tag::SLANT_MASK;
        let faces_away = tags.simd_eq(0);
        self.least = self.least.min(faces_away.select(ints(simd, i32::MAX), inverse_depths));
        self.greatest = self.greatest.max(faces_away.select(ints(simd, 0), inverse_depths));
        self.greatest_tags = self.greatest_tags.max(tags);
    }
}

/// The least and the greatest of [`Cascade::locate`] over each patch, between two depths.
#[inline(always)]
fn bounds<S: Simd>(cascade: &Cascade, [x, y]: [Floats<S>; 2], depths: [Floats<S>; 2]) -> [[Floats<S>; 3]; 2] {
    const ACROSS: f32 = (PATCH_BLOCKS * BLOCK_SIDE as i32 - 1) as f32;
    let mut least = [floats(x.simd, f32::INFINITY); 3];
    let mut greatest = [floats(x.simd, f32::NEG_INFINITY); 3];
    for (x, y) in [(x, y), (x + ACROSS, y), (x, y + ACROSS), (x + ACROSS, y + ACROSS)] {
        for depth in depths {
            let place = cascade.locate(&ReceivingPoint { centre: [Wide(x), Wide(y)], depth: Wide(depth) });
            for axis in 0..3 {
                least[axis] = least[axis].min(place[axis].0);
                greatest[axis] = greatest[axis].max(place[axis].0);
            }
        }
    }
    [least, greatest]
}
