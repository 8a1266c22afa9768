//! The shader's inputs, as Rust sees them, and a pipeline for each way of culling and of blending.
//!
//! Each struct matches the one that the shaders have, which says what its fields mean.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, ColorWrites};

pub const COLOUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    pub centre: [f32; 2],
    pub focal: [f32; 2],
    pub sun: [f32; 3],
    pub ambient: f32,
    pub fog_colour: [f32; 3],
    pub fog_density: f32,
    pub fog_end: f32,
    pub near: f32,
    pub vertex_snap: u32,
    pub bilinear: u32,
    pub up: [f32; 3],
    pub far: f32,
    pub affine: u32,
    pub lights_vertices: u32,
    pub first_lamp: u32,
    pub first_shadow: u32,
    pub first_map: u32,
    pub end_of_maps: u32,
    pub padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub bones: [u16; 4],
    pub weights: [f32; 4],
    pub uv: [f32; 2],
    pub colour: [f32; 3],
    pub mesh_vertex: u32,
    pub normal: [f32; 3],
    pub face_normal: [f32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub first_matrix: u32,
    pub first_position: u32,
    pub material: u32,
    pub shadow_map: u32,
    pub wrap: [u32; 2],
    pub uv_offset: [f32; 2],
    pub tint: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ParticleInstance {
    pub bounds: [f32; 4],
    pub centre: [f32; 4],
    pub axes: [f32; 4],
    pub colour: [f32; 4],
    pub uv_scale: [f32; 2],
}

/// What a draw writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Opaque,
    /// Solid, but for the holes in its texture.
    Holes,
    /// With one opacity, and perhaps with holes too.
    Translucent,
    /// Colours that are blended by a weight for each pixel.
    Weighted,
    /// The alpha codes that go with those.
    Coverage,
    DepthOnly,
    ShadowMap,
}

const STAGE_COUNT: usize = Stage::ShadowMap as usize + 1;

#[derive(Clone, Copy)]
pub enum Culling {
    None,
    Back,
    Front,
}

const GREATER: BlendComponent = BlendComponent {
    src_factor: BlendFactor::One,
    dst_factor: BlendFactor::One,
    operation: BlendOperation::Max,
};
/// The shader's alpha is a code, so the opacity comes as the blend constant.
const BY_CONSTANT: BlendComponent = BlendComponent {
    src_factor: BlendFactor::Constant,
    dst_factor: BlendFactor::OneMinusConstant,
    operation: BlendOperation::Add,
};

const SOURCE: &str = concat!(
    include_str!("../../../shaders/scene.wgsl"),
    include_str!("../../../shaders/shadow.wgsl"),
    include_str!("../../../shaders/particles.wgsl"),
);

/// Each pipeline is made when it is first used, since most films need few of them.
pub struct Pipelines {
    pub frame_layout: wgpu::BindGroupLayout,
    /// For a draw's texture, and for the shadow maps.
    texture_layout: wgpu::BindGroupLayout,
    device: wgpu::Device,
    shader: wgpu::ShaderModule,
    /// By stage, and then by culling.
    for_meshes: [[OnceLock<wgpu::RenderPipeline>; 3]; STAGE_COUNT],
    for_particles: [OnceLock<wgpu::RenderPipeline>; STAGE_COUNT],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let entry =
            |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let group = |entries: &[_]| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let frame_layout = group(&[
            entry(0, wgpu::ShaderStages::VERTEX_FRAGMENT, uniform),
            entry(1, wgpu::ShaderStages::VERTEX_FRAGMENT, texture),
        ]);
        let texture_layout = group(&[entry(0, wgpu::ShaderStages::FRAGMENT, texture)]);
        let source = wgpu::ShaderSource::Wgsl(SOURCE.into());
        Self {
            frame_layout,
            texture_layout,
            device: device.clone(),
            shader: device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            for_meshes: Default::default(),
            for_particles: Default::default(),
        }
    }

    pub fn for_meshes(&self, stage: Stage, culling: Culling) -> &wgpu::RenderPipeline {
        self.for_meshes[stage as usize][culling as usize].get_or_init(|| {
            let vertices = wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x3, 1 => Uint16x4, 2 => Float32x4, 3 => Float32x2, 4 => Float32x3, 5 => Uint32,
                    6 => Float32x3, 7 => Float32x3
                ],
            };
            let instances = wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    8 => Uint32, 9 => Uint32, 10 => Uint32, 11 => Uint32, 12 => Uint32x2, 13 => Float32x2, 14 => Float32x4
                ],
            };
            let entry_points = match stage {
                Stage::Opaque => ["vertex_main", "fragment_opaque"],
                Stage::Holes | Stage::Translucent | Stage::DepthOnly => ["vertex_main", "fragment_with_holes"],
                Stage::Weighted => ["vertex_main", "fragment_weighted"],
                Stage::Coverage => ["vertex_main", "fragment_coverage"],
                Stage::ShadowMap => ["vertex_caster", "fragment_caster"],
            };
            let cull_mode = [None, Some(wgpu::Face::Back), Some(wgpu::Face::Front)][culling as usize];
            let primitive = wgpu::PrimitiveState { cull_mode, ..Default::default() };
            self.create(stage, entry_points, &[Some(vertices), Some(instances)], primitive)
        })
    }

    /// The stage is `Weighted` or `Coverage`.
    pub fn for_particles(&self, stage: Stage) -> &wgpu::RenderPipeline {
        self.for_particles[stage as usize].get_or_init(|| {
            let instances = wgpu::VertexBufferLayout {
                array_stride: size_of::<ParticleInstance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x2],
            };
            let fragment = if stage == Stage::Coverage { "particle_coverage" } else { "particle_weighted" };
            let primitive = wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() };
            self.create(stage, ["vertex_particle", fragment], &[Some(instances)], primitive)
        })
    }

    fn create(
        &self,
        stage: Stage,
        [vertex_entry, fragment_entry]: [&str; 2],
        buffers: &[Option<wgpu::VertexBufferLayout>],
        primitive: wgpu::PrimitiveState,
    ) -> wgpu::RenderPipeline {
        let (blend, write_mask) = match stage {
            Stage::Opaque | Stage::Holes => (None, ColorWrites::ALL),
            Stage::Translucent => (Some(BlendState { color: BY_CONSTANT, alpha: GREATER }), ColorWrites::ALL),
            Stage::Weighted => (Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ColorWrites::COLOR),
            Stage::Coverage => (Some(BlendState { color: GREATER, alpha: GREATER }), ColorWrites::ALPHA),
            Stage::DepthOnly | Stage::ShadowMap => (None, ColorWrites::empty()),
        };
        let targets = [Some(wgpu::ColorTargetState { format: COLOUR_FORMAT, blend, write_mask })];
        let groups = [Some(&self.frame_layout), Some(&self.texture_layout), Some(&self.texture_layout)];
        // A shadow map has no colours, and cannot read the texture that it is drawn into.
        let (targets, groups) =
            if stage == Stage::ShadowMap { (&[][..], &groups[..2]) } else { (&targets[..], &groups[..]) };
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: groups,
            ..Default::default()
        });
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment_entry),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &self.shader,
                entry_point: Some(vertex_entry),
                compilation_options: Default::default(),
                buffers,
            },
            primitive,
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(blend.is_none()),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.shader,
                entry_point: Some(fragment_entry),
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Binds a draw's texture, or the shadow maps.
    pub fn bind_texture(&self, view: &wgpu::TextureView) -> wgpu::BindGroup {
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.texture_layout,
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(view),
            }],
        })
    }
}
