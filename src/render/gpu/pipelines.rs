//! The shader's inputs, as Rust sees them, and a pipeline for each way of culling and of using alpha.
//!
//! Each struct matches the one of the same name in `scene.wgsl`, which says what its fields mean.

use bytemuck::{Pod, Zeroable};
use wgpu::{BlendComponent, BlendFactor, BlendOperation};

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
    pub first_lamp: u32,
    pub first_shadow: u32,
    pub end_of_shadows: u32,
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
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub first_matrix: u32,
    pub wrap: [u32; 2],
    pub first_position: u32,
    pub material: u32,
}

/// How much of what is behind a draw shows.
#[derive(Clone, Copy, PartialEq)]
pub enum AlphaMode {
    Opaque,
    /// Solid, but for the holes in its texture.
    Holes,
    /// Translucent, and perhaps with holes too.
    Blended,
}

const ALPHA_MODES: [AlphaMode; 3] = [AlphaMode::Opaque, AlphaMode::Holes, AlphaMode::Blended];
/// For a double-sided draw, an ordinary one, and a mirrored one.
const CULL_MODES: [Option<wgpu::Face>; 3] = [None, Some(wgpu::Face::Back), Some(wgpu::Face::Front)];

/// The shader's alpha is a code, so the opacity comes as the blend constant.
const BLENDING: wgpu::BlendState = wgpu::BlendState {
    color: BlendComponent {
        src_factor: BlendFactor::Constant,
        dst_factor: BlendFactor::OneMinusConstant,
        operation: BlendOperation::Add,
    },
    alpha: BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Max,
    },
};

pub struct Pipelines {
    pub frame_layout: wgpu::BindGroupLayout,
    pub texture_layout: wgpu::BindGroupLayout,
    /// For each of [`CULL_MODES`], a pipeline for each of [`ALPHA_MODES`].
    variants: [[wgpu::RenderPipeline; 3]; 3],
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
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&frame_layout), Some(&texture_layout)],
            ..Default::default()
        });
        let shader = device.create_shader_module(wgpu::include_wgsl!("../../../shaders/scene.wgsl"));
        let variants = CULL_MODES.map(|cull_mode| {
            ALPHA_MODES.map(|alpha_mode| create_pipeline(device, &layout, &shader, cull_mode, alpha_mode))
        });
        Self { frame_layout, texture_layout, variants }
    }

    pub fn get(&self, double_sided: bool, mirrored: bool, alpha_mode: AlphaMode) -> &wgpu::RenderPipeline {
        let cull_mode = if double_sided { 0 } else { 1 + usize::from(mirrored) };
        &self.variants[cull_mode][alpha_mode as usize]
    }
}

fn create_pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    cull_mode: Option<wgpu::Face>,
    alpha_mode: AlphaMode,
) -> wgpu::RenderPipeline {
    let fragment_entry =
        if alpha_mode == AlphaMode::Opaque { "fragment_opaque" } else { "fragment_with_holes" };
    let blend = (alpha_mode == AlphaMode::Blended).then_some(BLENDING);
    let vertices = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Uint16x4, 2 => Float32x4, 3 => Float32x2, 4 => Float32x3, 5 => Uint32, 6 => Float32x3
        ],
    };
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![7 => Uint32, 8 => Uint32x2, 9 => Uint32, 10 => Uint32],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment_entry),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("vertex_main"),
            compilation_options: Default::default(),
            buffers: &[Some(vertices), Some(instances)],
        },
        primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(blend.is_none()),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment_entry),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..COLOUR_FORMAT.into() })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
