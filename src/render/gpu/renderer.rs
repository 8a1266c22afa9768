//! Draws frames and reads them back. Each frame in flight has its own buffers, so the adapter draws one while
//! the one before is copied out and encoded.

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};

use wgpu::{BufferUsages, TextureUsages};

use super::Uploads;
use super::device::Gpu;
use super::pipelines::{COLOUR_FORMAT, Cover, DEPTH_FORMAT, Frame, Instance};
use crate::base::error::Result;
use crate::base::picture::{Filter, Picture, Size};
use crate::draw::{Draw, DrawList, MOST_LANES, Material};

pub const FRAMES_IN_FLIGHT: u32 = 3;
/// Three texels each, which keeps a row within the 2048 that every adapter allows.
const MATRICES_IN_A_ROW: usize = 512;

/// What decides the sizes of a frame's buffers. None is zero.
#[derive(Clone, Copy)]
struct Shape {
    resolution: Size,
    draws: usize,
    /// With room for the lamps, shadows and morphed positions, which follow them.
    matrices: usize,
}

impl Shape {
    fn of(list: &DrawList) -> Self {
        Self {
            resolution: list.view.resolution,
            draws: list.draws.len().max(1),
            matrices: (list.matrices.len()
                + list.lamps.len()
                + list.shadows.len()
                + list.morphed.len().div_ceil(9))
            .max(1),
        }
    }

    /// Things come and go, and must not make new buffers each time.
    fn holds(self, other: Self) -> bool {
        self.matrices >= other.matrices && self.draws >= other.draws && self.resolution == other.resolution
    }

    /// Of a row that is read back, with its padding.
    fn row_bytes(self) -> u32 {
        (4 * self.resolution.width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }
}

/// The buffers of one frame.
struct Slot {
    shape: Shape,
    frame: wgpu::Buffer,
    instances: wgpu::Buffer,
    matrices: wgpu::Texture,
    binding: wgpu::BindGroup,
    colour: wgpu::TextureView,
    depth: wgpu::TextureView,
    readback: wgpu::Buffer,
}

struct InFlight {
    slot: Slot,
    submission: wgpu::SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

pub struct Renderer {
    stage: Arc<Uploads>,
    spare: Vec<Slot>,
    in_flight: VecDeque<InFlight>,
}

impl Renderer {
    pub fn new(stage: Arc<Uploads>) -> Self {
        Self { stage, spare: Vec::new(), in_flight: VecDeque::new() }
    }

    pub fn submit(&mut self, list: &DrawList) -> Result<()> {
        let (gpu, shape) = (self.stage.gpu, Shape::of(list));
        let slot = self
            .spare
            .pop()
            .filter(|slot| slot.shape.holds(shape))
            .map_or_else(|| Slot::new(gpu, shape), Ok)?;
        slot.fill(&self.stage, list);

        let mut commands = gpu.device.create_command_encoder(&Default::default());
        slot.record(&self.stage, list, &mut commands);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(shape.row_bytes()), ..Default::default() };
        let (from, to) =
            (slot.colour.texture(), wgpu::TexelCopyBufferInfo { buffer: &slot.readback, layout });
        commands.copy_texture_to_buffer(from.as_image_copy(), to, from.size());
        let submission = gpu.queue.submit([commands.finish()]);

        let (sender, mapped) = mpsc::channel();
        slot.readback.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        gpu.check()?;
        self.in_flight.push_back(InFlight { slot, submission, mapped });
        Ok(())
    }

    /// Waits for the oldest frame in flight.
    pub fn take(&mut self, picture: &mut Picture) -> Result<()> {
        let gpu = self.stage.gpu;
        let InFlight { slot, submission, mapped } =
            self.in_flight.pop_front().expect("a frame was submitted");
        // Another thread's wait can finish this frame before its mapping is asked for, so wait until that comes.
        let mapping = loop {
            let wait = wgpu::PollType::Wait { submission_index: Some(submission.clone()), timeout: None };
            gpu.device.poll(wait).map_err(|cause| gpu.failed(cause))?;
            gpu.check()?;
            match mapped.recv_timeout(std::time::Duration::from_millis(1)) {
                Err(mpsc::RecvTimeoutError::Timeout) => continue,
                result => break result.map_err(|cause| gpu.failed(cause))?,
            }
        };
        mapping.map_err(|cause| gpu.failed(cause))?;

        let bytes = slot.readback.get_mapped_range(..).map_err(|cause| gpu.failed(cause))?;
        let rows =
            picture.reset(slot.shape.resolution).chunks_exact_mut(slot.shape.resolution.width as usize);
        for (row, padded) in rows.zip(bytes.chunks_exact(slot.shape.row_bytes() as usize)) {
            row.copy_from_slice(&padded.as_chunks().0[..row.len()]);
        }
        drop(bytes);
        slot.readback.unmap();
        self.spare.push(slot);
        Ok(())
    }
}

impl Slot {
    fn new(gpu: &Gpu, shape: Shape) -> Result<Self> {
        let (Size { width, height }, picture) =
            (shape.resolution, format!("a resolution of {}", shape.resolution));
        gpu.allow_sides(&picture, width, height)?;
        let target = |format, usage| {
            gpu.texture(width, height, format, usage | TextureUsages::RENDER_ATTACHMENT)
                .create_view(&Default::default())
        };
        let (columns, rows) =
            (3 * shape.matrices.min(MATRICES_IN_A_ROW), shape.matrices.div_ceil(MATRICES_IN_A_ROW));
        gpu.allow_sides(&format!("the texture for {} bones", shape.matrices), columns as u32, rows as u32)?;
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let matrices = gpu.texture(columns as u32, rows as u32, wgpu::TextureFormat::Rgba32Float, usage);

        let frame = gpu.buffer("the camera and light", size_of::<Frame>(), BufferUsages::UNIFORM)?;
        let matrix_view = matrices.create_view(&Default::default());
        let binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &gpu.pipelines.frame_layout,
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: frame.as_entire_binding() },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: wgpu::BindingResource::TextureView(&matrix_view),
                },
            ],
        });
        Ok(Self {
            readback: gpu.buffer(
                &picture,
                shape.row_bytes() as usize * height as usize,
                BufferUsages::MAP_READ,
            )?,
            instances: gpu.buffer(
                "the actors and props",
                shape.draws * size_of::<Instance>(),
                BufferUsages::VERTEX,
            )?,
            colour: target(COLOUR_FORMAT, TextureUsages::COPY_SRC),
            depth: target(DEPTH_FORMAT, TextureUsages::empty()),
            shape,
            frame,
            matrices,
            binding,
        })
    }

    /// Sends what changes from frame to frame.
    fn fill(&self, stage: &Uploads, list: &DrawList) {
        let (gpu, view, lighting) = (stage.gpu, &list.view, &list.lighting);
        let first_lamp = 3 * list.matrices.len() as u32;
        let first_shadow = first_lamp + 3 * list.lamps.len() as u32;
        let frame = Frame {
            up: lighting.up.into(),
            far: view.far.unwrap_or(0.0),
            affine: view.affine.into(),
            first_lamp,
            first_shadow,
            end_of_shadows: first_shadow + list.shadows.len() as u32,
            centre: view.centre().into(),
            focal: view.focal.into(),
            sun: lighting.sun.into(),
            ambient: lighting.ambient,
            fog_colour: lighting
                .fog
                .map_or([0.0; 3], |fog| fog.colour.map(|channel| f32::from(channel) / 255.0)),
            fog_density: lighting.fog.map_or(0.0, |fog| fog.density),
            fog_end: lighting.fog.map_or(0.0, |fog| fog.end),
            near: view.near,
            vertex_snap: view.vertex_snap.into(),
            bilinear: (view.texture_filter == Filter::Bilinear).into(),
        };
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));

        let rows_of = |matrix: &glam::Affine3| {
            let (linear, translation) = (matrix.matrix3, matrix.translation);
            [0, 1, 2].map(|row| linear.row(row).extend(translation[row]).to_array())
        };
        let mut texels: Vec<[f32; 4]> = list.matrices.iter().flat_map(rows_of).collect();
        for lamp in &list.lamps {
            let rows = [
                lamp.position.extend(lamp.inverse_range),
                lamp.direction.extend(lamp.edge),
                lamp.colour.extend(lamp.sharpness),
            ];
            texels.extend(rows.map(|row| row.to_array()));
        }
        texels
            .extend(list.shadows.iter().map(|shadow| shadow.centre.extend(shadow.inverse_radius).to_array()));
        let instance = |draw: &Draw| {
            let Material { lit, smooth, shadowed, fogged, alpha, .. } = draw.look;
            let look = [lit, smooth, shadowed, fogged]
                .into_iter()
                .zip(8..)
                .fold(alpha.into(), |all: u32, (is_on, bit)| all | u32::from(is_on) << bit);
            let mut instance =
                Instance { first_matrix: draw.matrices.start as u32, wrap: [0; 2], first_position: 0, look };
            if let Some(mesh) = &stage.meshes[draw.mesh] {
                instance.wrap = mesh.wrap.map(|wrap| wrap as u32);
                if let Some(start) = draw.morphed {
                    instance.first_position = texels.len() as u32;
                    let at =
                        |axis, vertex| list.morphed[start + axis * (mesh.vertex_count + MOST_LANES) + vertex];
                    texels.extend((0..mesh.vertex_count).map(|i| [at(0, i), at(1, i), at(2, i), 1.0]));
                }
            }
            instance
        };
        let instances = Vec::from_iter(list.draws.iter().map(instance));
        gpu.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(&instances));
        texels.resize((self.matrices.width() * self.matrices.height()) as usize, [0.0; 4]);
        gpu.fill(&self.matrices, bytemuck::cast_slice(&texels));
    }

    fn record(&self, stage: &Uploads, list: &DrawList, commands: &mut wgpu::CommandEncoder) {
        let [r, g, b, a] = list.background().map(|channel| f64::from(channel) / 255.0);
        let clear = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a });
        let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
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
        });
        pass.set_bind_group(0, &self.binding, &[]);
        pass.set_vertex_buffer(1, self.instances.slice(..));

        // Neighbours that look alike are one instanced draw, which keeps their order.
        let look = |draw: &Draw| (draw.mesh, draw.texture, draw.mirrored, draw.look.opacity);
        let mut instances = 0..0;
        for alike in list.draws.chunk_by(|a, b| look(a) == look(b)) {
            instances = instances.end..instances.end + alike.len() as u32;
            let (mesh, texture, mirrored, opacity) = look(&alike[0]);
            let Some(mesh) = &stage.meshes[mesh] else { continue };
            let image = texture.map_or(&stage.white, |index| &stage.images[index]);
            let cover = if opacity < 1.0 {
                Cover::Blended
            } else if image.has_holes {
                Cover::Holed
            } else {
                Cover::Solid
            };
            let share = f64::from(opacity);
            pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
            pass.set_pipeline(stage.gpu.pipelines.choose(mesh.double_sided, mirrored, cover));
            pass.set_bind_group(1, &image.binding, &[]);
            pass.set_vertex_buffer(0, mesh.corners.slice(..));
            pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..mesh.index_count, 0, instances.clone());
        }
    }
}
