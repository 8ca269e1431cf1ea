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
        let layout = gpu.bind_group_layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[binding]);
        let uniform = gpu.buffer("target", TARGET_SIZE, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        Self { texture: format, bind_group: gpu.bind_group(&layout, &[uniform.as_entire_binding()]), layout, uniform }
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
        self.pipeline(gpu, shader!("balls"), "fragment", &[Some(BallInstance::LAYOUT)], None)
    }

    pub fn shapes(&self, gpu: &Gpu) -> wgpu::RenderPipeline {
        self.pipeline(gpu, shader!("shapes"), "fragment", &[Some(ShapeInstance::LAYOUT)], None)
    }

    pub fn trails(&self, gpu: &Gpu, fragment: &str, bindings: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
        self.pipeline(gpu, shader!("trails"), fragment, &[], Some(bindings))
    }

    /// `bindings` are any besides the target's.
    fn pipeline(
        &self,
        gpu: &Gpu,
        source: &str,
        fragment: &str,
        buffers: &[Option<wgpu::VertexBufferLayout>],
        bindings: Option<&wgpu::BindGroupLayout>,
    ) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let groups: Vec<_> = [&self.layout].into_iter().chain(bindings).map(Some).collect();
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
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
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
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
