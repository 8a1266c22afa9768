//! The buffers and textures of one frame in flight.

use wgpu::{BufferUsages, TextureUsages};

use super::device::Gpu;
use super::frame_data::FrameData;
use super::pipelines::{COLOUR_FORMAT, DEPTH_FORMAT, Instance, ParticleInstance, Uniforms};
use crate::base::error::Result;
use crate::base::picture::{Picture, Size};
use crate::draw::DrawList;

/// Every adapter allows a texture this wide.
const DATA_WIDTH: usize = 2048;

/// What decides the sizes of a frame's buffers. None is zero.
#[derive(Clone, Copy)]
pub struct BufferSizes {
    resolution: Size,
    instances: usize,
    particles: usize,
    /// The texels of the data texture.
    texels: usize,
    shadow_atlas: Size,
}

impl BufferSizes {
    pub fn for_frame(list: &DrawList, data: &FrameData) -> Self {
        Self {
            resolution: list.view.resolution,
            instances: data.instances.len().max(1),
            // Their number changes with every frame.
            particles: data.particles.len().next_power_of_two(),
            texels: data.texels.len().max(1),
            shadow_atlas: data.atlas.size,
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
    pub instances: wgpu::Buffer,
    pub particles: wgpu::Buffer,
    data: wgpu::Texture,
    /// Binds `uniforms` and `data`.
    pub bind_group: wgpu::BindGroup,
    pub shadow_atlas: wgpu::TextureView,
    pub shadow_bind_group: wgpu::BindGroup,
    pub colour: wgpu::TextureView,
    pub depth: wgpu::TextureView,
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

        let atlas = sizes.shadow_atlas;
        gpu.check_texture_size("the texture for the shadow maps", atlas.width, atlas.height)?;
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let shadow_atlas = gpu
            .create_texture(atlas.width, atlas.height, DEPTH_FORMAT, usage)
            .create_view(&Default::default());

        let data_width = sizes.texels.min(DATA_WIDTH) as u32;
        let data_height = sizes.texels.div_ceil(DATA_WIDTH) as u32;
        gpu.check_texture_size("the texture for the bones and morphs", data_width, data_height)?;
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
        let instance_bytes = sizes.instances * size_of::<Instance>();
        let particle_bytes = sizes.particles * size_of::<ParticleInstance>();
        Ok(Self {
            readback: gpu.create_buffer(&resolution_name, readback_bytes, BufferUsages::MAP_READ)?,
            instances: gpu.create_buffer("the actors and props", instance_bytes, BufferUsages::VERTEX)?,
            particles: gpu.create_buffer("the particles", particle_bytes, BufferUsages::VERTEX)?,
            shadow_bind_group: gpu.pipelines.bind_texture(&shadow_atlas),
            shadow_atlas,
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
        let BufferSizes { resolution, instances, particles, texels, shadow_atlas } = self.sizes;
        resolution == needed.resolution
            && instances >= needed.instances
            && particles >= needed.particles
            && texels >= needed.texels
            && shadow_atlas.width >= needed.shadow_atlas.width
            && shadow_atlas.height >= needed.shadow_atlas.height
    }

    /// Sends what changes from frame to frame.
    pub fn upload(&self, gpu: &Gpu, data: &mut FrameData) {
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&data.uniforms));
        gpu.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&data.instances));
        gpu.queue.write_buffer(&self.particles, 0, bytemuck::cast_slice(&data.particles));
        data.texels.resize((self.data.width() * self.data.height()) as usize, [0.0; 4]);
        gpu.write_texture(&self.data, bytemuck::cast_slice(&data.texels));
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
