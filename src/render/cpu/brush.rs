//! What a covered pixel does to the canvas.

use fearless_simd::prelude::*;

use super::batch::Triangle;
use super::canvas::{Block, Spots};
use super::lanes::{Ints, Mask, ints};
use super::lighting::Detail;
use super::setup::DEPTH_TIE;
use super::shader::{Shader, fragment};
use crate::draw::DrawList;

pub trait Brush<S: Simd> {
    /// `spots` are measured from the triangle's origin.
    fn paint(&self, block: &mut Block, covered: Mask<S>, spots: Spots<S>, triangle: &Triangle, mark: i32);
}

/// The covered lanes that nothing is in front of, and the triangle's own depth.
#[inline(always)]
fn test_depth<S: Simd>(
    block: &Block,
    covered: Mask<S>,
    spots: Spots<S>,
    triangle: &Triangle,
) -> (Mask<S>, Ints<S>) {
    let own: Ints<S> = spots.on(&triangle.inverse_depth).bitcast();
    let nearest = Ints::load_array_ref(own.simd, &block.depths);
    (covered & own.simd_ge(nearest - DEPTH_TIE), own)
}

#[inline(always)]
fn replace<S: Simd>(words: &mut [i32; 16], lanes: Mask<S>, new: Ints<S>) {
    lanes.select(new, Ints::load_array_ref(new.simd, words)).store_array(words);
}

/// Leaves its mark, to be shaded once all that is solid has been drawn.
pub struct Solid;

impl<S: Simd> Brush<S> for Solid {
    #[inline(always)]
    fn paint(&self, block: &mut Block, covered: Mask<S>, spots: Spots<S>, triangle: &Triangle, mark: i32) {
        let (shown, own) = test_depth(block, covered, spots, triangle);
        // A whole store, since the next small triangle's load could not be forwarded from a masked one.
        let nearest = Ints::load_array_ref(own.simd, &block.depths);
        covered.select(own, ints(own.simd, 0)).max(nearest).store_array(&mut block.depths);
        replace(&mut block.marks, shown, ints(own.simd, mark));
    }
}

/// For a draw with holes, or one that is blended over what has been shaded.
pub struct SeeThrough<'a> {
    pub shader: &'a Shader<'a>,
    pub list: &'a DrawList,
    pub details: &'a [Detail],
    pub is_labelling: bool,
}

impl<S: Simd> Brush<S> for SeeThrough<'_> {
    #[inline(always)]
    fn paint(&self, block: &mut Block, covered: Mask<S>, spots: Spots<S>, triangle: &Triangle, mark: i32) {
        let (mut shown, own) = test_depth(block, covered, spots, triangle);
        if shown.all_false() {
            return;
        }
        let (simd, shader) = (own.simd, self.shader);
        let texel = shader.texel_of(spots, triangle, self.details);
        shown &= texel[3].simd_ge(127.5);
        let mut left = ints(simd, mark);
        if !shader.is_blended() {
            let nearer = own.max(Ints::load_array_ref(simd, &block.depths));
            replace(&mut block.depths, shown, nearer);
        } else if !self.is_labelling {
            let under = Ints::load_array_ref(simd, &block.marks);
            left = shader.in_detail(self.list, &fragment(spots, triangle, self.details), texel, under);
        }
        replace(&mut block.marks, shown, left);
    }
}
