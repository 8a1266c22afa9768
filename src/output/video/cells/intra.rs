//! Predicts a macroblock from the decoded samples above it or to its left (H.264, sections 8.3.3 and 8.3.4).

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::band::{Band, SIDE, Samples};

/// The DC prediction of the first macroblock, which has no neighbours. Elsewhere that mode would save only 2%.
pub const GREY: Samples = Samples { luma: [128; _], chroma: [[128; _]; _] };

/// For the macroblock that starts at cell `x`.
#[inline(always)]
pub fn vertical(above: &Band, x: usize) -> Samples {
    let [.., row] = &above.rows;
    let mut samples = GREY;
    samples.luma[..SIDE].copy_from_slice(&row.luma[x..x + SIDE]);
    samples.chroma[0].copy_from_slice(row.chroma[1][x..x + SIDE].as_flattened());
    let [a, b, c, d, ..] = samples.luma;
    Samples { luma: bytemuck::cast([[a, b, c, d]; SIDE]), chroma: [samples.chroma[0]; _] }
}

#[inline(always)]
pub fn horizontal<S: Simd>(simd: S, left: &Samples) -> Samples {
    const LAST_CELLS: [u8; 16] = [3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15];
    const LAST_PAIR: [u8; 16] = [14, 15, 14, 15, 14, 15, 14, 15, 14, 15, 14, 15, 14, 15, 14, 15];
    let mut samples = *left;
    samples.luma = u8x16::load_array(simd, samples.luma).swizzle_dyn_within_blocks(LAST_CELLS).to_array();
    for row in &mut samples.chroma {
        *row = u8x16::load_array(simd, *row).swizzle_dyn_within_blocks(LAST_PAIR).to_array();
    }
    samples
}
