//! A scene's meshes and textures on the adapter, uploaded once.

use super::device::Gpu;
use super::pipelines::{COLOUR_FORMAT, Corner};
use crate::base::error::Result;
use crate::draw::{Assets, Mesh, Texture, UV_NUDGE, Wrap};

pub struct Uploads {
    pub(super) gpu: &'static Gpu,
    /// `None` for a mesh with no triangles.
    pub(super) meshes: Vec<Option<UploadedMesh>>,
    pub(super) images: Vec<Image>,
    /// Stands in where there is no texture.
    pub(super) white: Image,
}

pub(super) struct UploadedMesh {
    pub corners: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub double_sided: bool,
    pub wrap: [Wrap; 2],
    pub vertex_count: usize,
}

pub(super) struct Image {
    pub binding: wgpu::BindGroup,
    pub has_holes: bool,
}

impl Uploads {
    pub fn upload(assets: &Assets) -> Result<Self> {
        let gpu = Gpu::shared()?;
        let stage = Self {
            gpu,
            meshes: assets.meshes.iter().map(|mesh| upload_mesh(gpu, mesh)).collect::<Result<_>>()?,
            images: assets
                .textures
                .iter()
                .map(|texture| upload_image(gpu, texture))
                .collect::<Result<_>>()?,
            white: upload_image(
                gpu,
                &Texture { width: 1, height: 1, texels: vec![u32::MAX], has_holes: false },
            )?,
        };
        gpu.check()?;
        Ok(stage)
    }

    pub fn adapter_name(&self) -> String {
        self.gpu.name.clone()
    }
}

fn corners_of(mesh: &Mesh) -> (Vec<Corner>, Vec<u32>) {
    let vertices = mesh.skinned_vertices(mesh.unmorphed()).map(|(position, influences)| {
        let mut vertex = Corner { position: position.into(), ..bytemuck::Zeroable::zeroed() };
        for (slot, (bone, weight)) in influences.enumerate() {
            (vertex.bones[slot], vertex.weights[slot]) = (bone as u16, weight);
        }
        vertex
    });
    let vertices: Vec<_> = vertices.collect();
    let (corners, indices) = mesh.split_corners();
    let corners = corners.into_iter().map(|own| Corner {
        uv: (own.uv + UV_NUDGE).into(),
        colour: own.colour.into(),
        vertex: own.vertex as u32,
        normal: mesh.normals.get(own.vertex).copied().unwrap_or_default().into(),
        ..vertices[own.vertex]
    });
    (corners.collect(), indices)
}

fn upload_mesh(gpu: &Gpu, mesh: &Mesh) -> Result<Option<UploadedMesh>> {
    if mesh.triangles.is_empty() {
        return Ok(None);
    }
    let filled = |bytes: &[u8], usage| {
        let buffer =
            gpu.buffer(&format!("a model of {} triangles", mesh.triangles.len()), bytes.len(), usage)?;
        gpu.queue.write_buffer(&buffer, 0, bytes);
        Ok(buffer)
    };
    let (corners, indices) = corners_of(mesh);
    Ok(Some(UploadedMesh {
        corners: filled(bytemuck::cast_slice(&corners), wgpu::BufferUsages::VERTEX)?,
        indices: filled(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX)?,
        index_count: indices.len() as u32,
        double_sided: mesh.double_sided,
        wrap: mesh.wrap,
        vertex_count: mesh.vertex_count(),
    }))
}

fn upload_image(gpu: &Gpu, texture: &Texture) -> Result<Image> {
    let Texture { width, height, has_holes, ref texels } = *texture;
    gpu.allow_sides(&format!("a texture of {width}x{height}"), width, height)?;
    let image = gpu.texture(
        width,
        height,
        COLOUR_FORMAT,
        wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
    );
    gpu.fill(&image, bytemuck::cast_slice(texels));
    let resource = wgpu::BindingResource::TextureView(&image.create_view(&Default::default()));
    let binding = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &gpu.pipelines.image_layout,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource }],
    });
    Ok(Image { binding, has_holes })
}
