//! Records the render passes of one frame: its shadow maps, and then its picture.

use std::ops::Range;

use super::Uploads;
use super::frame_buffers::FrameBuffers;
use super::pipelines::{Culling, Stage};
use super::shadow_atlas::ShadowAtlas;
use crate::draw::{BlendMode, Casting, Draw, DrawList};

pub struct Passes<'a> {
    pub uploads: &'a Uploads,
    pub buffers: &'a FrameBuffers,
    pub list: &'a DrawList,
}

impl Passes<'_> {
    pub fn record_shadow_maps(&self, atlas: &ShadowAtlas, commands: &mut wgpu::CommandEncoder) {
        if self.list.shadow_maps.is_empty() {
            return;
        }
        let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(cleared_depths(&self.buffers.shadow_atlas, wgpu::StoreOp::Store)),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.buffers.bind_group, &[]);
        let mut first = self.list.draws.len() as u32;
        for (map, &[left, top]) in self.list.shadow_maps.iter().zip(&atlas.corners) {
            let size = map.view.resolution;
            pass.set_viewport(left as f32, top as f32, size.width as f32, size.height as f32, 0.0, 1.0);
            pass.set_scissor_rect(left, top, size.width, size.height);
            for (draw, instances) in runs(&map.casters, first) {
                self.draw_mesh(&mut pass, draw, &[Stage::ShadowMap], instances);
            }
            first += map.casters.len() as u32;
        }
    }

    pub fn record_picture(&self, commands: &mut wgpu::CommandEncoder) {
        let [r, g, b, a] = self.list.background().map(|channel| f64::from(channel) / 255.0);
        let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.buffers.colour,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(cleared_depths(&self.buffers.depth, wgpu::StoreOp::Discard)),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.buffers.bind_group, &[]);
        pass.set_bind_group(2, &self.buffers.shadow_bind_group, &[]);

        let particle_count = self.list.particles.len();
        let mut drawn = 0;
        for (draw, instances) in runs(&self.list.draws, 0) {
            let behind = draw.particles_behind.clamp(drawn, particle_count);
            self.draw_particles(&mut pass, drawn..behind);
            drawn = behind;
            let opacity = f64::from(draw.material.opacity);
            pass.set_blend_constant(wgpu::Color { r: opacity, g: opacity, b: opacity, a: opacity });
            let has_holes = draw.texture.is_some_and(|texture| self.uploads.textures[texture].has_holes);
            let stages: &[_] = match draw.material.blend {
                BlendMode::Alpha | BlendMode::Add => self.weighted_stages(),
                BlendMode::DepthOnly => &[Stage::DepthOnly],
                BlendMode::Normal if opacity < 1.0 => &[Stage::Translucent],
                BlendMode::Normal if has_holes => &[Stage::Holes],
                BlendMode::Normal => &[Stage::Opaque],
            };
            self.draw_mesh(&mut pass, draw, stages, instances);
        }
        self.draw_particles(&mut pass, drawn..particle_count);
    }

    /// A shader's alpha cannot be both a weight and a code, so a picture that needs the codes takes two draws.
    fn weighted_stages(&self) -> &'static [Stage] {
        if self.list.post.reads_alpha() { &[Stage::Weighted, Stage::Coverage] } else { &[Stage::Weighted] }
    }

    fn draw_mesh(&self, pass: &mut wgpu::RenderPass, draw: &Draw, stages: &[Stage], instances: Range<u32>) {
        let Some(mesh) = &self.uploads.meshes[draw.mesh] else { return };
        let culling =
            if mesh.double_sided || stages == [Stage::ShadowMap] && draw.casting == Casting::BothSides {
                Culling::None
            } else if draw.mirrored {
                Culling::Front
            } else {
                Culling::Back
            };
        pass.set_bind_group(1, &self.uploads.texture(draw.texture).bind_group, &[]);
        pass.set_vertex_buffer(0, mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, self.buffers.instances.slice(..));
        pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        for &stage in stages {
            pass.set_pipeline(self.uploads.gpu.pipelines.for_meshes(stage, culling));
            pass.draw_indexed(0..mesh.index_count, 0, instances.clone());
        }
    }

    fn draw_particles(&self, pass: &mut wgpu::RenderPass, indices: Range<usize>) {
        let mut first = indices.start as u32;
        for run in self.list.particles[indices].chunk_by(|a, b| a.texture == b.texture) {
            pass.set_bind_group(1, &self.uploads.texture(run[0].texture).bind_group, &[]);
            pass.set_vertex_buffer(0, self.buffers.particles.slice(..));
            for &stage in self.weighted_stages() {
                pass.set_pipeline(self.uploads.gpu.pipelines.for_particles(stage));
                pass.draw(0..4, first..first + run.len() as u32);
            }
            first += run.len() as u32;
        }
    }
}

/// Neighbours that need the same state are one instanced draw, which keeps their order. `first` is the first's instance.
fn runs(draws: &[Draw], first: u32) -> impl Iterator<Item = (&Draw, Range<u32>)> {
    let state = |draw: &Draw| {
        (
            draw.mesh,
            draw.texture,
            draw.mirrored,
            draw.material.opacity,
            draw.material.blend,
            draw.casting,
            draw.particles_behind,
        )
    };
    let mut instances = first..first;
    draws.chunk_by(move |a, b| state(a) == state(b)).map(move |run| {
        instances = instances.end..instances.end + run.len() as u32;
        (&run[0], instances.clone())
    })
}

/// They start infinitely far.
fn cleared_depths(
    view: &wgpu::TextureView,
    store: wgpu::StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
        stencil_ops: None,
    }
}
