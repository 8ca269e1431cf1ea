//! The shaders, and the pipelines that run them for one format of target.

use super::Gpu;
use super::balls::BallInstance;
use super::shapes::ShapeInstance;

macro_rules! shader {
    ($name:literal) => {
        concat!(include_str!("../../shaders/common.wgsl"), include_str!(concat!("../../shaders/", $name, ".wgsl")))
    };
}

const OVER: wgpu::BlendState = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;

/// A format of target, and the uniform that tells the shaders about the target.
pub(super) struct TargetKind {
    pub format: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    uniform: wgpu::Buffer,
    pub bind_group: wgpu::BindGroup,
}

struct Program<'a> {
    source: &'a str,
    fragment: &'a str,
    instances: Option<(usize, &'a [wgpu::VertexAttribute])>,
    texture: Option<&'a wgpu::BindGroupLayout>,
    blend: wgpu::BlendState,
}

pub(super) fn single_binding_layout(gpu: &Gpu, ty: wgpu::BindingType) -> wgpu::BindGroupLayout {
    let entry =
        wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX_FRAGMENT, ty, count: None };
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] })
}

pub(super) fn single_binding(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resource: wgpu::BindingResource,
) -> wgpu::BindGroup {
    let entries = [wgpu::BindGroupEntry { binding: 0, resource }];
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        timestamp_writes,
        ..Default::default()
    })
}

impl TargetKind {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let layout = single_binding_layout(gpu, ty);
        let uniform = gpu.buffer("target", 16, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        Self { format, bind_group: single_binding(gpu, &layout, uniform.as_entire_binding()), layout, uniform }
    }

    /// Whether the shaders must write linear light, which the hardware or the display then encodes.
    pub fn is_linear(&self) -> bool {
        self.format.is_srgb() || self.format == wgpu::TextureFormat::Rgba16Float
    }

    pub fn set_size(&self, gpu: &Gpu, [width, height]: [u32; 2]) {
        let values = [width as f32, height as f32, u8::from(self.is_linear()).into(), 0.0];
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&values));
    }

    pub fn balls(&self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let instances = Some((size_of::<BallInstance>(), BallInstance::ATTRIBUTES));
        self.pipeline(
            gpu,
            &Program { source: shader!("balls"), fragment: "fragment", instances, texture: None, blend: OVER },
        )
    }

    pub fn shapes(&self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let instances = Some((size_of::<ShapeInstance>(), ShapeInstance::ATTRIBUTES));
        self.pipeline(
            gpu,
            &Program { source: shader!("shapes"), fragment: "fragment", instances, texture: None, blend: OVER },
        )
    }

    pub fn show_trails(&self, gpu: &Gpu, texture: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
        self.pipeline(
            gpu,
            &Program {
                source: shader!("trails"),
                fragment: "show",
                instances: None,
                texture: Some(texture),
                blend: OVER,
            },
        )
    }

    /// Scales the target by the blend constant, and subtracts what the shader writes.
    pub fn fade_trails(&self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let component = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::One,
            dst_factor: wgpu::BlendFactor::Constant,
            operation: wgpu::BlendOperation::ReverseSubtract,
        };
        let blend = wgpu::BlendState { color: component, alpha: component };
        self.pipeline(
            gpu,
            &Program { source: shader!("trails"), fragment: "fade", instances: None, texture: None, blend },
        )
    }

    fn pipeline(&self, gpu: &Gpu, program: &Program) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(program.source.into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let groups: Vec<_> = [&self.layout].into_iter().chain(program.texture).map(Some).collect();
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        });
        let buffer = program.instances.map(|(stride, attributes)| {
            Some(wgpu::VertexBufferLayout {
                array_stride: stride as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes,
            })
        });
        let target = wgpu::ColorTargetState {
            format: self.format,
            blend: Some(program.blend),
            write_mask: wgpu::ColorWrites::ALL,
        };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: buffer.as_slice(),
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(program.fragment),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
