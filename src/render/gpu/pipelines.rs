//! The shader's inputs, as Rust sees them, and a pipeline for each way of culling and of treating holes.

use bytemuck::{Pod, Zeroable};

pub const COLOUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Each of these matches the struct of the same name in `scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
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
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub position: [f32; 3],
    pub bones: [u16; 4],
    pub weights: [f32; 4],
    pub uv: [f32; 2],
    pub colour: [f32; 3],
    pub vertex: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub first_matrix: u32,
    pub wrap: [u32; 2],
    pub first_position: u32,
}

const CULLING: [Option<wgpu::Face>; 3] = [None, Some(wgpu::Face::Back), Some(wgpu::Face::Front)];

pub struct Pipelines {
    pub frame_layout: wgpu::BindGroupLayout,
    pub image_layout: wgpu::BindGroupLayout,
    /// For each of `CULLING`: solid, and with holes.
    variants: [[wgpu::RenderPipeline; 2]; 3],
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
            entry(1, wgpu::ShaderStages::VERTEX, texture),
        ]);
        let image_layout = group(&[entry(0, wgpu::ShaderStages::FRAGMENT, texture)]);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&frame_layout), Some(&image_layout)],
            ..Default::default()
        });
        let shader = device.create_shader_module(wgpu::include_wgsl!("../../../shaders/scene.wgsl"));
        let variants = CULLING.map(|culled| {
            ["solid", "with_holes"].map(|name| pipeline(device, &layout, &shader, culled, name))
        });
        Self { frame_layout, image_layout, variants }
    }

    pub fn choose(&self, double_sided: bool, mirrored: bool, has_holes: bool) -> &wgpu::RenderPipeline {
        let culling = if double_sided { 0 } else { 1 + usize::from(mirrored) };
        &self.variants[culling][usize::from(has_holes)]
    }
}

fn pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    cull_mode: Option<wgpu::Face>,
    fragment: &str,
) -> wgpu::RenderPipeline {
    let corners = wgpu::VertexBufferLayout {
        array_stride: size_of::<Corner>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint16x4, 2 => Float32x4, 3 => Float32x2, 4 => Float32x3, 5 => Uint32],
    };
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![6 => Uint32, 7 => Uint32x2, 8 => Uint32],
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("skin"),
            compilation_options: Default::default(),
            buffers: &[Some(corners), Some(instances)],
        },
        primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(COLOUR_FORMAT.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
