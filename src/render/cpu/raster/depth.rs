//! The depth test, and what a covered pixel then does to its block.
//!
//! An opaque triangle writes only its depth and id, and is shaded later if it still shows. One with holes must sample
//! its texture at once to find them, and a blended one must be shaded at once, so those cost more for each pixel.

use fearless_simd::prelude::*;

use super::block_buffer::{Block, PixelCentres};
use crate::draw::DrawList;
use crate::render::cpu::geometry::{ShadingRecord, Varyings};
use crate::render::cpu::shade::{Shader, interpolate};
use crate::render::cpu::simd::{Ints, LANES, Mask, ints};

/// Depths this many floats apart count as equal, so that the later draw wins a tie, whatever the rounding.
pub const DEPTH_TIE: i32 = 16;

/// What is done with the pixels of one block that a triangle covers.
pub trait FragmentOp<S: Simd> {
    /// `outside` is negative in each lane that is not covered. `centres` are measured from the record's origin, and `id` is the screen triangle's.
    fn apply(
        &self,
        block: &mut Block,
        outside: Ints<S>,
        centres: PixelCentres<S>,
        record: &ShadingRecord,
        id: i32,
    );
}

/// For a draw that hides all that is behind it.
pub struct Opaque;

impl<S: Simd> FragmentOp<S> for Opaque {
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
    pub list: &'a DrawList,
    pub varyings: &'a [Varyings],
    /// If so, a blended draw writes its id as any other does.
    pub is_id_buffer: bool,
}

impl<S: Simd> FragmentOp<S> for SeeThrough<'_> {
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
        let texel = shader.texel_at(centres, record, self.varyings);
        visible &= texel[3].simd_ge(127.5);
        let mut written = ints(simd, id);
        if !shader.is_blended() {
            let nearest = depth.max(Ints::load_array_ref(simd, &block.depths));
            replace_lanes(&mut block.depths, visible, nearest);
        } else if !self.is_id_buffer {
            // Blended draws come after shading, so the block holds colours by now.
            let under = Ints::load_array_ref(simd, &block.ids);
            written =
                shader.lit_pixels(self.list, &interpolate(centres, record, self.varyings), texel, under);
        }
        replace_lanes(&mut block.ids, visible, written);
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
