//! Blends particles over a band's colours. Each has one depth and is a parallelogram, so it needs no triangles.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::block_buffer::{BLOCK_SIDE, Block, PixelCentres};
use super::coverage::Target;
use crate::base::picture::Filter;
use crate::draw::{Particle, View, Wrap};
use crate::render::cpu::job::Job;
use crate::render::cpu::shade::blend::{blend_particle, place_in_particle};
use crate::render::cpu::shade::shader::{packed, rounded, stacked_alpha};
use crate::render::cpu::shade::{Sampler, unpack_channels};
use crate::render::cpu::simd::{Ints, Wide, floats};

/// In the form of [`Block::depths`]. A particle beyond the far plane is still before the background.
pub fn depth_bits(view: &View, depth: f32) -> i32 {
    view.far.map_or(1.0 / depth, |far| (far - depth).max(0.0)).to_bits() as i32
}

#[inline(always)]
pub fn draw<S: Simd>(simd: S, job: &Job, particles: &[Particle], target: Target<Block>) {
    const STEP: i32 = BLOCK_SIDE as i32;
    let view = &job.list.view;
    for particle in particles {
        let Some(screen) = particle.on_screen(view) else { continue };
        let first = screen.first.max(target.first);
        let end = screen.end.min(target.end);
        if first.y >= end.y {
            continue;
        }
        let depth = depth_bits(view, screen.depth);
        let sampler =
            particle.texture.map(|texture| Sampler::new(&job.assets.textures[texture], [Wrap::Clamp; 2]));
        let [first, last] = [first, end - 1].map(|pixel| (pixel - target.first) >> BLOCK_SIDE.ilog2());
        for row in first.y..last.y + 1 {
            for column in first.x..last.x + 1 {
                let block = &mut target.blocks[(row * target.stride + column) as usize];
                let corner = (IVec2::new(column, row) * STEP + target.first).as_vec2();
                let centres = PixelCentres::of_block(simd, (corner + 0.5).into());
                let [Wide(across), Wide(up)] = place_in_particle(&screen, [Wide(centres.x), Wide(centres.y)]);
                let is_shown = across.min(up).simd_ge(-0.5)
                    & across.max(up).simd_lt(0.5)
                    & Ints::load_array_ref(simd, &block.depths).simd_le(depth);
                if is_shown.all_false() {
                    continue;
                }
                let (u, v) = (across * screen.uv_scale.x + 0.5, up * screen.uv_scale.y + 0.5);
                let [r, g, b, alpha] = match &sampler {
                    None => [floats(simd, 255.0); 4],
                    Some(sampler) if view.texture_filter == Filter::Bilinear => sampler.bilinear(u, v),
                    Some(sampler) => unpack_channels(sampler.nearest(u, v)),
                };
                let under = Ints::load_array_ref(simd, &block.ids);
                let [under_r, under_g, under_b, _] = unpack_channels(under);
                let (colour, code) = blend_particle(
                    particle,
                    screen.opacity,
                    [Wide(r), Wide(g), Wide(b), Wide(alpha)],
                    [Wide(under_r), Wide(under_g), Wide(under_b)],
                );
                let pixels = packed(colour, stacked_alpha(job.list, under, rounded(code)));
                is_shown.select(pixels, under).store_array(&mut block.ids);
            }
        }
    }
}
