//! The buffers and textures of one frame in flight, and the commands that fill them.

use wgpu::{BufferUsages, TextureUsages};

use super::Uploads;
use super::device::Gpu;
use super::frame_data::{FrameData, TEXELS_PER_MATRIX};
use super::pipelines::{AlphaMode, COLOUR_FORMAT, DEPTH_FORMAT, Instance, Uniforms};
use crate::base::error::Result;
use crate::base::picture::{Picture, Size};
use crate::draw::{Draw, DrawList};

/// This keeps a row of the data texture within the 2048 texels that every adapter allows.
const MATRICES_PER_ROW: usize = 512;

/// What decides the sizes of a frame's buffers. None is zero.
#[derive(Clone, Copy)]
pub struct BufferSizes {
    resolution: Size,
    draws: usize,
    /// The size of the data texture, in matrices. The lamps, shadows and morphed positions count toward it.
    matrices: usize,
}

impl BufferSizes {
    pub fn for_frame(list: &DrawList) -> Self {
        // A morphed vertex is three floats in the list, and one texel.
        let morphed = list.morphed_positions.len().div_ceil(3 * TEXELS_PER_MATRIX);
        Self {
            resolution: list.view.resolution,
            draws: list.draws.len().max(1),
            matrices: (list.matrices.len() + list.lamps.len() + list.shadows.len() + morphed).max(1),
        }
    }

    /// The bytes in a row of pixels that is read back, with its padding.
    fn row_bytes(self) -> u32 {
        (4 * self.resolution.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }
}

pub struct FrameBuffers {
    sizes: BufferSizes,
    uniforms: wgpu::Buffer,
    instances: wgpu::Buffer,
    data: wgpu::Texture,
    /// Binds `uniforms` and `data`.
    bind_group: wgpu::BindGroup,
    colour: wgpu::TextureView,
    depth: wgpu::TextureView,
    pub readback: wgpu::Buffer,
}

impl FrameBuffers {
    /// Fails if anything is beyond the adapter's limits.
    pub fn new(gpu: &Gpu, sizes: BufferSizes) -> Result<Self> {
        let Size { width, height } = sizes.resolution;
        let resolution_name = format!("a resolution of {}", sizes.resolution);
        gpu.check_texture_size(&resolution_name, width, height)?;
        let render_target = |format, usage| {
            gpu.create_texture(width, height, format, usage | TextureUsages::RENDER_ATTACHMENT)
                .create_view(&Default::default())
        };

        let data_width = (TEXELS_PER_MATRIX * sizes.matrices.min(MATRICES_PER_ROW)) as u32;
        let data_height = sizes.matrices.div_ceil(MATRICES_PER_ROW) as u32;
        gpu.check_texture_size(
            &format!("the texture for {} bones", sizes.matrices),
            data_width,
            data_height,
        )?;
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let data = gpu.create_texture(data_width, data_height, wgpu::TextureFormat::Rgba32Float, usage);

        let uniforms =
            gpu.create_buffer("the camera and light", size_of::<Uniforms>(), BufferUsages::UNIFORM)?;
        let data_view = data.create_view(&Default::default());
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &gpu.pipelines.frame_layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: uniforms.as_entire_binding() },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&data_view) },
            ],
        });
        let readback_bytes = sizes.row_bytes() as usize * height as usize;
        let instance_bytes = sizes.draws * size_of::<Instance>();
        Ok(Self {
            readback: gpu.create_buffer(&resolution_name, readback_bytes, BufferUsages::MAP_READ)?,
            instances: gpu.create_buffer("the actors and props", instance_bytes, BufferUsages::VERTEX)?,
            colour: render_target(COLOUR_FORMAT, TextureUsages::COPY_SRC),
            depth: render_target(DEPTH_FORMAT, TextureUsages::empty()),
            sizes,
            uniforms,
            data,
            bind_group,
        })
    }

    /// Larger buffers will do, so that objects that come and go do not need new ones each time.
    pub fn can_hold(&self, needed: BufferSizes) -> bool {
        let BufferSizes { resolution, draws, matrices } = self.sizes;
        matrices >= needed.matrices && draws >= needed.draws && resolution == needed.resolution
    }

    /// Sends what changes from frame to frame.
    pub fn upload(&self, uploads: &Uploads, list: &DrawList) {
        let gpu = uploads.gpu;
        let FrameData { uniforms, instances, mut texels } = FrameData::new(uploads, list);
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        gpu.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&instances));
        texels.resize((self.data.width() * self.data.height()) as usize, [0.0; 4]);
        gpu.write_texture(&self.data, bytemuck::cast_slice(&texels));
    }

    pub fn record_draws(&self, uploads: &Uploads, list: &DrawList, commands: &mut wgpu::CommandEncoder) {
        let mut pass = self.begin_pass(list.background(), commands);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(1, self.instances.slice(..));

        // Neighbours that need the same state are one instanced draw, which keeps their order.
        let state = |draw: &Draw| (draw.mesh, draw.texture, draw.mirrored, draw.material.opacity);
        let mut instances = 0..0;
        for run in list.draws.chunk_by(|a, b| state(a) == state(b)) {
            instances = instances.end..instances.end + run.len() as u32;
            let (mesh, texture, mirrored, opacity) = state(&run[0]);
            let Some(mesh) = &uploads.meshes[mesh] else { continue };
            let texture = texture.map_or(&uploads.white, |texture| &uploads.textures[texture]);
            let alpha_mode = if opacity < 1.0 {
                AlphaMode::Blended
            } else if texture.has_holes {
                AlphaMode::Holes
            } else {
                AlphaMode::Opaque
            };
            let opacity = f64::from(opacity);
            pass.set_blend_constant(wgpu::Color { r: opacity, g: opacity, b: opacity, a: opacity });
            pass.set_pipeline(uploads.gpu.pipelines.get(mesh.double_sided, mirrored, alpha_mode));
            pass.set_bind_group(1, &texture.bind_group, &[]);
            pass.set_vertex_buffer(0, mesh.vertices.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..mesh.index_count, 0, instances.clone());
        }
    }

    /// A pass that starts by clearing the colour to `background`, and the depth to infinitely far.
    fn begin_pass<'a>(
        &self,
        background: [u8; 4],
        commands: &'a mut wgpu::CommandEncoder,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = background.map(|channel| f64::from(channel) / 255.0);
        let clear = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.colour,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: clear, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// Copies the drawn pixels to `readback`.
    pub fn record_readback(&self, commands: &mut wgpu::CommandEncoder) {
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.sizes.row_bytes()), ..Default::default() };
        let from = self.colour.texture();
        let to = wgpu::TexelCopyBufferInfo { buffer: &self.readback, layout };
        commands.copy_texture_to_buffer(from.as_image_copy(), to, from.size());
    }

    /// Copies `readback`, which must be mapped, to `picture`, and unmaps it.
    pub fn read_pixels(&self, gpu: &Gpu, picture: &mut Picture) -> Result<()> {
        let bytes = self.readback.get_mapped_range(..).map_err(|cause| gpu.failure(cause))?;
        let resolution = self.sizes.resolution;
        let rows = picture.reset(resolution).chunks_exact_mut(resolution.width as usize);
        for (row, padded) in rows.zip(bytes.chunks_exact(self.sizes.row_bytes() as usize)) {
            row.copy_from_slice(&padded.as_chunks().0[..row.len()]);
        }
        drop(bytes);
        self.readback.unmap();
        Ok(())
    }
}
