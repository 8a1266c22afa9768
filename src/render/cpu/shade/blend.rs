//! Blending by a weight for each pixel, for surfaces and particles alike. Channels are in 0..=255, and are not rounded.

use crate::draw::{Particle, ScreenParticle};
use crate::render::cpu::simd::Real;

/// The blended colour, and the code of its coverage: see [`crate::draw::PostEffects::reads_alpha`].
#[inline(always)]
pub fn blend<R: Real>(over: [R; 3], weight: R, is_additive: bool, under: [R; 3]) -> ([R; 3], R) {
    let mut colour = under;
    let mut brightest = weight.splat(0.0);
    for (value, over) in colour.iter_mut().zip(over) {
        if is_additive {
            brightest = brightest + (over * weight - brightest).clamp_to(255.0);
            *value = (*value + over * weight).clamp_to(255.0);
        } else {
            *value = *value + (over - *value) * weight;
        }
    }
    // Light has no coverage, but a transparent picture needs some to carry it.
    (colour, if is_additive { brightest * 0.5 } else { weight * 127.5 }.clamp_to(127.0))
}

/// Where a pixel's centre is across a particle and up it. It is covered if both are within -0.5..0.5.
#[inline(always)]
pub fn place_in_particle<R: Real>(particle: &ScreenParticle, [x, y]: [R; 2]) -> [R; 2] {
    let ScreenParticle { centre, axes: [across, up], .. } = particle;
    let (x, y) = (x + -centre.x, y + -centre.y);
    [x * across.x + y * across.y, x * up.x + y * up.y]
}

#[inline(always)]
pub fn blend_particle<R: Real>(
    particle: &Particle,
    opacity: f32,
    texel: [R; 4],
    under: [R; 3],
) -> ([R; 3], R) {
    let colour = particle.colour;
    let over = [texel[0] * colour.x, texel[1] * colour.y, texel[2] * colour.z];
    blend(over, texel[3] * (opacity / 255.0), particle.is_additive, under)
}
