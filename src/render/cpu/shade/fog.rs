//! A frame's fog, in the forms that the shading loops read. Channels are floats in 0..=255.

use fearless_simd::prelude::*;

use super::shader::ROUNDER;
use crate::draw::{BlendMode, DrawList, Fog, Material};
use crate::render::cpu::simd::{Floats, Ints, clamp_to, floats, ints};

/// Added to each channel, this puts an opaque alpha in the byte above blue.
const ALPHA_ABOVE: [f32; 3] = [0.0, 0.0, 255.0 * 256.0];

/// A [`Fog`], or none.
///
/// It is not an `Option`, because the compiler works out fog before it asks whether there is any. The stray bytes of a
/// `None` can be subnormal floats, which are very slow to multiply.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct FogParams {
    pub is_on: bool,
    pub colour: [f32; 3],
    pub end: f32,
    pub density: f32,
}

impl FogParams {
    pub fn new(fog: Option<Fog>) -> Self {
        let Some(Fog { colour, end, density }) = fog else { return Self::default() };
        Self { is_on: true, colour: colour.map(f32::from), end, density }
    }

    /// The frame's fog, if the material takes it.
    pub fn for_material(list: &DrawList, material: &Material) -> Self {
        let fog = if material.fogged { Self::new(list.lighting.fog) } else { Self::default() };
        // What is behind has its fog already, so added light only fades.
        if material.blend == BlendMode::Add { Self { colour: [0.0; 3], ..fog } } else { fog }
    }
}

/// The last step of the fast path, from a texel to a pixel, with its constants worked out beforehand.
#[derive(Clone, Copy)]
pub struct FastFog {
    params: FogParams,
    /// The fog's colour as a pixel.
    pixel: i32,
    /// The fog's colour plus [`ROUNDER`] and [`ALPHA_ABOVE`], so that one addition both finishes the blend and rounds it.
    rounded_colour: [f32; 3],
    /// The bits of an inverse depth under which only fog shows, with a margin for rounding. Zero if there is none.
    hidden_below: i32,
}

impl FastFog {
    pub fn new(fog: Option<Fog>) -> Self {
        let [r, g, b] = fog.map_or([0; 3], |fog| fog.colour);
        let params = FogParams::new(fog);
        Self {
            params,
            pixel: i32::from_le_bytes([r, g, b, 255]),
            rounded_colour: [0, 1, 2].map(|channel| params.colour[channel] + ROUNDER + ALPHA_ABOVE[channel]),
            hidden_below: if params.end > 0.0 { (0.999 / params.end).to_bits() as i32 } else { 0 },
        }
    }

    /// The fog's colour as pixels, if that is all that any lane shows.
    #[inline(always)]
    pub fn hides_all<S: Simd>(&self, inverse_depth: Floats<S>) -> Option<Ints<S>> {
        let colour = ints(inverse_depth.simd, self.pixel);
        // An inverse depth that has passed the depth test is not negative, so its bits sort as integers do.
        let (low, high) = inverse_depth.bitcast::<Ints<S>>().split();
        if low.max(high).simd_ge(self.hidden_below).any_true() { None } else { Some(colour) }
    }

    /// Tints the texels, blends the fog over them, and packs them as opaque pixels.
    #[inline(always)]
    pub fn pixels<S: Simd>(
        &self,
        [r, g, b, _]: [Floats<S>; 4],
        tint: [Floats<S>; 3],
        depth: Floats<S>,
    ) -> Ints<S> {
        let mut channels = [r * tint[0], g * tint[1], b * tint[2]];
        if self.params.is_on {
            let visibility =
                clamp_to((floats(depth.simd, self.params.end) - depth) * self.params.density, 1.0);
            for (channel, fog_channel) in channels.iter_mut().zip(self.params.colour) {
                *channel = (*channel - fog_channel) * visibility;
            }
        }
        let r = channels[0] + self.rounded_colour[0];
        let g = channels[1] + self.rounded_colour[1];
        let b = channels[2] + self.rounded_colour[2];
        let [r, g, b]: [Ints<S>; 3] = [r.bitcast(), g.bitcast(), b.bitcast()];
        r | (g << 8) | (b << 16)
    }
}
