//! The depth test, and what a covered pixel then does to its block.
//!
//! An opaque triangle writes only its depth and id, and is shaded later if it still shows. One with holes must sample
//! its texture at once to find them, and a blended one must be shaded at once, so those cost more for each pixel.

use fearless_simd::prelude::*;

use super::block_buffer::{Block, PixelCentres};
use crate::draw::BlendMode;
use crate::render::cpu::depth_maps::DepthBlock;
use crate::render::cpu::geometry::{Batch, ShadingRecord, Varyings};
use crate::render::cpu::job::Job;
use crate::render::cpu::shade::{PixelInputs, Shader, interpolate};
use crate::render::cpu::simd::{Ints, LANES, Mask, ints};

/// Depths this many floats apart count as equal, so that the later draw wins a tie, whatever the rounding.
pub const DEPTH_TIE: i32 = 16;

/// What is done with the pixels of one block that a triangle covers.
pub trait FragmentOp<S: Simd> {
    type Block;

    /// `outside` is negative in each lane that is not covered. `centres` are measured from the record's origin, and `id` is the screen triangle's.
    fn apply(
        &self,
        block: &mut Self::Block,
        outside: Ints<S>,
        centres: PixelCentres<S>,
        record: &ShadingRecord,
        id: i32,
    );
}

/// For a draw that hides all that is behind it.
pub struct Opaque;

impl<S: Simd> FragmentOp<S> for Opaque {
    type Block = Block;

    #[inline(always)]
    fn apply(
        &self,
        block: &mut Block,
        outside: Ints<S>,
        centres: PixelCentres<S>,
        record: &ShadingRecord,
        id: i32,
    ) {
        let (visible, depth) = test_depth(block, outside, centres, record);
        // A whole store, since the next small triangle's load could not be forwarded from a masked one.
        let nearest = Ints::load_array_ref(depth.simd, &block.depths);
        depth.max(nearest).store_array(&mut block.depths);
        replace_lanes(&mut block.ids, visible, ints(depth.simd, id));
    }
}

/// For a draw whose texture has holes, or one that is blended over what has been shaded.
pub struct SeeThrough<'a> {
    pub shader: &'a Shader<'a>,
    pub job: &'a Job<'a>,
    pub batch: &'a Batch,
}

impl<S: Simd> FragmentOp<S> for SeeThrough<'_> {
    type Block = Block;

    #[inline(always)]
    fn apply(
        &self,
        block: &mut Block,
        outside: Ints<S>,
        centres: PixelCentres<S>,
        record: &ShadingRecord,
        id: i32,
    ) {
        let (mut visible, depth) = test_depth(block, outside, centres, record);
        if visible.all_false() {
            return;
        }
        let simd = depth.simd;
        let shader = self.shader;
        let blend = shader.material.blend;
        let texel = shader.texel_at(centres, record, &self.batch.varyings);
        let is_shaded = self.job.is_shaded();
        if !(blend.uses_texture_alpha() && is_shaded) {
            visible &= texel[3].simd_ge(127.5);
        }
        let mut written = ints(simd, id);
        if !shader.is_blended() || blend == BlendMode::DepthOnly {
            let nearest = depth.max(Ints::load_array_ref(simd, &block.depths));
            replace_lanes(&mut block.depths, visible, nearest);
            if blend == BlendMode::DepthOnly {
                return;
            }
        } else if is_shaded {
            // Blended draws come after shading, so the block holds colours by now.
            let under = Ints::load_array_ref(simd, &block.ids);
            let fragment = interpolate(centres, record, &self.batch.varyings);
            let in_picture = PixelCentres { x: centres.x + record.origin.x, y: centres.y + record.origin.y };
            let inputs =
                PixelInputs::new(self.job, self.batch, in_picture, ints(simd, id), visible.to_bitmask());
            written = shader.lit_pixels(self.job.list, &fragment, &inputs, texel, under);
        }
        replace_lanes(&mut block.ids, visible, written);
    }
}

/// For a shadow map.
pub struct NearestDepth;

impl<S: Simd> FragmentOp<S> for NearestDepth {
    type Block = DepthBlock;

    #[inline(always)]
    fn apply(
        &self,
        block: &mut DepthBlock,
        outside: Ints<S>,
        centres: PixelCentres<S>,
        record: &ShadingRecord,
        _: i32,
    ) {
        // With its sign bit set, a depth is behind everything.
        let depth = centres.evaluate(&record.inverse_depth).bitcast::<Ints<S>>() | (outside & i32::MIN);
        depth.max(Ints::load_array_ref(depth.simd, &block.0)).store_array(&mut block.0);
    }
}

/// For a shadow map's draw whose texture has holes. In one loop with the others, it would take their registers.
pub struct NearestWithHoles<'a> {
    pub shader: &'a Shader<'a>,
    pub varyings: &'a [Varyings],
}

impl<S: Simd> FragmentOp<S> for NearestWithHoles<'_> {
    type Block = DepthBlock;

    #[inline(always)]
    fn apply(
        &self,
        block: &mut DepthBlock,
        outside: Ints<S>,
        centres: PixelCentres<S>,
        record: &ShadingRecord,
        id: i32,
    ) {
        let is_solid = self.shader.texel_at(centres, record, self.varyings)[3].simd_ge(127.5);
        NearestDepth.apply(block, is_solid.select(outside, ints(outside.simd, -1)), centres, record, id);
    }
}

/// The covered lanes that nothing is in front of, and the triangle's depth in the form of [`Block::depths`].
/// That is negative where it does not cover, and so behind everything.
#[inline(always)]
fn test_depth<S: Simd>(
    block: &Block,
    outside: Ints<S>,
    centres: PixelCentres<S>,
    record: &ShadingRecord,
) -> (Mask<S>, Ints<S>) {
    let depth = outside
        .simd_lt(0)
        .select(ints(outside.simd, i32::MIN), centres.evaluate(&record.inverse_depth).bitcast::<Ints<S>>());
    let nearest = Ints::load_array_ref(depth.simd, &block.depths);
    (depth.simd_gt(nearest - (DEPTH_TIE + 1)), depth)
}

#[inline(always)]
fn replace_lanes<S: Simd>(words: &mut [i32; LANES], lanes: Mask<S>, new: Ints<S>) {
    lanes.select(new, Ints::load_array_ref(new.simd, words)).store_array(words);
}
