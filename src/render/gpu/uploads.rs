//! A scene's meshes and textures on the adapter, uploaded once.

use bytemuck::Zeroable;
use glam::Vec3;
use wgpu::{BufferUsages, TextureUsages};

use super::device::Gpu;
use super::pipelines::{COLOUR_FORMAT, Vertex};
use crate::base::error::Result;
use crate::base::ids::{MeshId, TextureId, TiVec};
use crate::draw::{Assets, Mesh, Texture, UV_NUDGE, Wrap};

/// The meshes and textures have the same ids as in their [`Assets`].
pub struct Uploads {
    pub(super) gpu: &'static Gpu,
    /// `None` for a mesh with no triangles.
    pub(super) meshes: TiVec<MeshId, Option<UploadedMesh>>,
    pub(super) textures: TiVec<TextureId, UploadedTexture>,
    /// Bound for a draw that has no texture.
    white: UploadedTexture,
    pub(super) lights_vertices: bool,
}

pub(super) struct UploadedMesh {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub double_sided: bool,
    pub wrap: [Wrap; 2],
    /// The number of the mesh's vertices before they were split, which is how many morphed positions a draw has.
    pub vertex_count: usize,
}

pub(super) struct UploadedTexture {
    pub bind_group: wgpu::BindGroup,
    pub has_holes: bool,
}

impl Uploads {
    /// Fails if there is no adapter, or if anything is beyond its limits.
    pub fn new(assets: &Assets) -> Result<Self> {
        let gpu = Gpu::shared()?;
        let meshes = assets
            .meshes
            .iter()
            .map(|mesh| upload_mesh(gpu, mesh, assets.lights_vertices))
            .collect::<Result<_>>()?;
        let textures =
            assets.textures.iter().map(|texture| upload_texture(gpu, texture)).collect::<Result<_>>()?;
        let white =
            upload_texture(gpu, &Texture { width: 1, height: 1, texels: vec![u32::MAX], has_holes: false })?;
        gpu.check()?;
        Ok(Self { gpu, meshes, textures, white, lights_vertices: assets.lights_vertices })
    }

    pub(super) fn texture(&self, id: Option<TextureId>) -> &UploadedTexture {
        id.map_or(&self.white, |id| &self.textures[id])
    }

    pub fn adapter_name(&self) -> String {
        self.gpu.name.clone()
    }
}

/// The mesh's vertices, split so that each has one UV and one colour, and three indices into those for each triangle.
fn gpu_vertices(mesh: &Mesh) -> (Vec<Vertex>, Vec<u32>) {
    let mut unsplit = Vec::with_capacity(mesh.vertex_count());
    for (position, influences) in mesh.skinned_vertices(mesh.rest_positions()) {
        let mut vertex = Vertex { position: position.into(), ..Vertex::zeroed() };
        for (slot, (bone, weight)) in influences.enumerate() {
            vertex.bones[slot] = bone as u16;
            vertex.weights[slot] = weight;
        }
        unsplit.push(vertex);
    }
    let (split, indices) = mesh.split_vertices();
    let vertices = split.into_iter().map(|copy| Vertex {
        uv: (copy.uv + UV_NUDGE).into(),
        colour: copy.colour.into(),
        mesh_vertex: copy.vertex as u32,
        normal: mesh.normals.get(copy.vertex).copied().unwrap_or_default().into(),
        ..unsplit[copy.vertex]
    });
    (vertices.collect(), indices)
}

/// The same, with three vertices for each triangle, which have its normal.
fn with_face_normals(vertices: &[Vertex], indices: &[u32]) -> (Vec<Vertex>, Vec<u32>) {
    let corners = indices.as_chunks::<3>().0.iter().flat_map(|triangle| {
        let corners = triangle.map(|index| vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
        corners
            .map(|corner| Vertex { face_normal: (b - a).cross(c - a).normalize_or_zero().into(), ..corner })
    });
    (corners.collect(), (0..indices.len() as u32).collect())
}

fn upload_mesh(gpu: &Gpu, mesh: &Mesh, needs_face_normals: bool) -> Result<Option<UploadedMesh>> {
    if mesh.triangles.is_empty() {
        return Ok(None);
    }
    let upload = |bytes: &[u8], usage| {
        let name = format!("a model of {} triangles", mesh.triangles.len());
        let buffer = gpu.create_buffer(&name, bytes.len(), usage)?;
        gpu.queue.write_buffer(&buffer, 0, bytes);
        Ok(buffer)
    };
    let (mut vertices, mut indices) = gpu_vertices(mesh);
    if needs_face_normals {
        (vertices, indices) = with_face_normals(&vertices, &indices);
    }
    Ok(Some(UploadedMesh {
        vertices: upload(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX)?,
        indices: upload(bytemuck::cast_slice(&indices), BufferUsages::INDEX)?,
        index_count: indices.len() as u32,
        double_sided: mesh.double_sided,
        wrap: mesh.wrap,
        vertex_count: mesh.vertex_count(),
    }))
}

fn upload_texture(gpu: &Gpu, texture: &Texture) -> Result<UploadedTexture> {
    let Texture { width, height, has_holes, ref texels } = *texture;
    gpu.check_texture_size(&format!("a texture of {width}x{height}"), width, height)?;
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let uploaded = gpu.create_texture(width, height, COLOUR_FORMAT, usage);
    gpu.write_texture(&uploaded, bytemuck::cast_slice(texels));
    let bind_group = gpu.pipelines.bind_texture(&uploaded.create_view(&Default::default()));
    Ok(UploadedTexture { bind_group, has_holes })
}
