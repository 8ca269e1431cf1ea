//! The shaders, and the pipelines that run them for one format of target.

use super::Gpu;
use super::balls::BallInstance;
use super::shapes::ShapeInstance;

macro_rules! shader {
    ($name:literal) => {
        concat!(include_str!("../../shaders/common.wgsl"), include_str!(concat!("../../shaders/", $name, ".wgsl")))
    };
}

/// The layout of `Target` in shaders/common.wgsl, in bytes.
const TARGET_SIZE: u64 = 32;
const REPROJECTION_OFFSET: u64 = 16;

/// A format of target, and the uniform that tells the shaders about the target.
pub(super) struct TargetFormat {
    pub texture: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    uniform: wgpu::Buffer,
    pub bind_group: wgpu::BindGroup,
}

struct Program<'a> {
    source: &'a str,
    fragment: &'a str,
    instances: Option<(usize, &'a [wgpu::VertexAttribute])>,
    /// Any besides the target's.
    bindings: Option<&'a wgpu::BindGroupLayout>,
}

/// The bindings are numbered from 0.
pub(super) fn bind_group_layout<const N: usize>(gpu: &Gpu, types: [wgpu::BindingType; N]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub(super) fn bind_group<const N: usize>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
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

impl TargetFormat {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let binding = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let layout = bind_group_layout(gpu, [binding]);
        let uniform = gpu.buffer("target", TARGET_SIZE, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        Self { texture: format, bind_group: bind_group(gpu, &layout, [uniform.as_entire_binding()]), layout, uniform }
    }

    /// Whether the shaders must write linear light, which the hardware or the display then encodes.
    pub fn is_linear(&self) -> bool {
        self.texture.is_srgb() || self.texture == wgpu::TextureFormat::Rgba16Float
    }

    pub fn set_size(&self, gpu: &Gpu, [width, height]: [u32; 2]) {
        let values = [width as f32, height as f32, u8::from(self.is_linear()).into()];
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&values));
    }

    pub fn set_reprojection(&self, gpu: &Gpu, reprojection: [f32; 4]) {
        gpu.queue.write_buffer(&self.uniform, REPROJECTION_OFFSET, bytemuck::bytes_of(&reprojection));
    }

    pub fn balls(&self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let instances = Some((size_of::<BallInstance>(), BallInstance::ATTRIBUTES));
        self.pipeline(gpu, &Program { source: shader!("balls"), fragment: "fragment", instances, bindings: None })
    }

    pub fn shapes(&self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let instances = Some((size_of::<ShapeInstance>(), ShapeInstance::ATTRIBUTES));
        self.pipeline(gpu, &Program { source: shader!("shapes"), fragment: "fragment", instances, bindings: None })
    }

    pub fn trails(&self, gpu: &Gpu, fragment: &str, bindings: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
        self.pipeline(gpu, &Program { source: shader!("trails"), fragment, instances: None, bindings: Some(bindings) })
    }

    fn pipeline(&self, gpu: &Gpu, program: &Program) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(program.source.into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let groups: Vec<_> = [&self.layout].into_iter().chain(program.bindings).map(Some).collect();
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
            format: self.texture,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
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

#[cfg(test)]
mod tests {
    #[test]
    fn no_shader_has_a_flat_varying() {
        for source in [shader!("balls"), shader!("shapes"), shader!("trails")] {
            assert!(!source.contains("@interpolate(flat"));
        }
    }
}
