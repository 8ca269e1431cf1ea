//! The shaders, and the pipelines that run them for one format of target.

use super::Gpu;
use super::balls::BallInstance;
use super::instance_buffer::InstanceBuffer;
use super::palette::Rgba;
use super::shapes::ShapeInstance;

macro_rules! shader {
    ($name:literal) => {
        concat!(include_str!("../../shaders/common.wgsl"), include_str!(concat!("../../shaders/", $name, ".wgsl")))
    };
}

/// The layout of `Target` in shaders/common.wgsl, in bytes.
const TARGET_SIZE: u64 = 32;
const REPROJECTION_OFFSET: u64 = 16;

/// What draws into targets of one format, with the uniform that tells the shaders about the target.
pub(super) struct Pipelines {
    pub format: wgpu::TextureFormat,
    layout: wgpu::BindGroupLayout,
    uniform: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    balls: wgpu::RenderPipeline,
    shapes: wgpu::RenderPipeline,
}

pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::Texture,
    load: wgpu::LoadOp<wgpu::Color>,
    timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
) -> wgpu::RenderPass<'a> {
    let view = &target.create_view(&Default::default());
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        timestamp_writes,
        ..Default::default()
    })
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let binding = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let layout = gpu.bind_group_layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &[binding]);
        let uniform = gpu.buffer("target", TARGET_SIZE, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let instanced =
            |source, instances| pipeline(gpu, format, source, "fragment", &[Some(instances)], &[Some(&layout)]);
        let balls = instanced(shader!("balls"), BallInstance::LAYOUT);
        let shapes = instanced(shader!("shapes"), ShapeInstance::LAYOUT);
        let bind_group = gpu.bind_group(&layout, &[uniform.as_entire_binding()]);
        Self { format, layout, uniform, bind_group, balls, shapes }
    }

    /// Begins a pass that clears `target` to an sRGB colour.
    pub fn begin<'a>(
        &self,
        gpu: &Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        color: Rgba,
        timestamps: Option<wgpu::RenderPassTimestampWrites>,
    ) -> wgpu::RenderPass<'a> {
        // Such a target takes linear light, which the hardware or the display then encodes.
        let is_linear = self.format.is_srgb() || self.format == wgpu::TextureFormat::Rgba16Float;
        let values = [target.width() as f32, target.height() as f32, u8::from(is_linear).into()];
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&values));
        let to_linear = egui::ecolor::linear_f32_from_gamma_u8;
        let [r, g, b, a] =
            color.map(|value| if is_linear { to_linear(value).into() } else { f64::from(value) / 255.0 });
        let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), timestamps);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass
    }

    pub fn set_reprojection(&self, gpu: &Gpu, reprojection: [f32; 4]) {
        gpu.queue.write_buffer(&self.uniform, REPROJECTION_OFFSET, bytemuck::bytes_of(&reprojection));
    }

    pub fn draw_balls(&self, pass: &mut wgpu::RenderPass, balls: &InstanceBuffer) {
        balls.draw(pass, &self.balls, 0..3);
    }

    pub fn draw_shapes(&self, pass: &mut wgpu::RenderPass, shapes: &InstanceBuffer) {
        shapes.draw(pass, &self.shapes, 0..4);
    }

    /// A pipeline for one of the fragment shaders in shaders/trails.wgsl.
    pub fn trails(&self, gpu: &Gpu, fragment: &str, bindings: &wgpu::BindGroupLayout) -> wgpu::RenderPipeline {
        pipeline(gpu, self.format, shader!("trails"), fragment, &[], &[Some(&self.layout), Some(bindings)])
    }
}

fn pipeline(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    source: &str,
    fragment: &str,
    buffers: &[Option<wgpu::VertexBufferLayout>],
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&gpu.device.create_pipeline_layout(&layout)),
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
            targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        multiview_mask: None,
        cache: None,
    })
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
