//! Builds the pipelines that run the shaders for one format of target, and tells those about the target.

use super::Gpu;
use super::palette::Rgba;

/// The source of a file in `shaders`, with what all of them share.
macro_rules! shader {
    ($name:literal) => {
        concat!(include_str!("../../shaders/common.wgsl"), include_str!(concat!("../../shaders/", $name, ".wgsl")))
    };
}
pub(super) use shader;

/// The parts of `Target` in shaders/common.wgsl, each of four numbers.
#[derive(Clone, Copy)]
pub(super) enum TargetPart {
    Kind,
    Reprojection,
    BallView,
    Ground,
}

const PART_BYTES: u64 = 16;

pub(super) fn texture_binding(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

pub(super) struct Pipelines {
    pub format: wgpu::TextureFormat,
    blend: wgpu::BlendState,
    pub layout: wgpu::BindGroupLayout,
    uniform: wgpu::Buffer,
    pub bind_group: wgpu::BindGroup,
}

/// What one pipeline runs.
pub(super) struct Program<'a> {
    pub source: &'a str,
    pub fragment: &'a str,
    pub vertices: Option<wgpu::VertexBufferLayout<'a>>,
    pub topology: wgpu::PrimitiveTopology,
    /// Of group 1.
    pub bindings: Option<&'a wgpu::BindGroupLayout>,
}

impl<'a> Program<'a> {
    /// It draws a strip of triangles, and has no input but the target's uniform.
    pub fn of(source: &'a str) -> Self {
        Self {
            source,
            fragment: "fragment",
            vertices: None,
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            bindings: None,
        }
    }
}

pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::Texture,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let view = &target.create_view(&Default::default());
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
}

/// Runs a fragment shader for every pixel.
pub(super) fn cover_target(pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, bindings: &wgpu::BindGroup) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(1, bindings, &[]);
    pass.draw(0..3, 0..1);
}

impl Pipelines {
    /// They lay what they draw over what is there.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self::blending(gpu, format, wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)
    }

    /// They add it to what is there.
    pub fn adding(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        Self::blending(gpu, format, wgpu::BlendState { color: add, alpha: add })
    }

    fn blending(gpu: &Gpu, format: wgpu::TextureFormat, blend: wgpu::BlendState) -> Self {
        let can_compute =
            gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
        let mut stages = wgpu::ShaderStages::VERTEX_FRAGMENT;
        stages.set(wgpu::ShaderStages::COMPUTE, can_compute);
        let layout = gpu.bind_group_layout(stages, &[crate::gpu::buffer_binding(wgpu::BufferBindingType::Uniform)]);
        let bytes = PART_BYTES * (TargetPart::Ground as u64 + 1);
        let uniform = gpu.buffer("target", bytes, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let bind_group = gpu.bind_group(&layout, &[uniform.as_entire_binding()]);
        Self { format, blend, layout, uniform, bind_group }
    }

    /// It holds for all that the next submission draws.
    pub fn set(&self, gpu: &Gpu, part: TargetPart, values: [f32; 4]) {
        gpu.queue.write_buffer(&self.uniform, PART_BYTES * part as u64, bytemuck::bytes_of(&values));
    }

    /// Whether the target takes linear light, which the hardware or the display then encodes.
    fn is_linear(&self) -> bool {
        self.format.is_srgb() || self.format == wgpu::TextureFormat::Rgba16Float
    }

    pub fn describe_target(&self, gpu: &Gpu, [width, height]: [u32; 2]) {
        self.set(gpu, TargetPart::Kind, [width as f32, height as f32, u8::from(self.is_linear()).into(), 0.0]);
    }

    /// Begins a pass that clears `target` to an sRGB colour.
    pub fn begin<'a>(
        &self,
        gpu: &Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
        color: Rgba,
    ) -> wgpu::RenderPass<'a> {
        self.describe_target(gpu, crate::gpu::size_of_texture(target));
        let to_linear = egui::ecolor::linear_f32_from_gamma_u8;
        let [r, g, b, a] =
            color.map(|value| if self.is_linear() { to_linear(value).into() } else { f64::from(value) / 255.0 });
        let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass
    }

    pub fn build(
        &self,
        gpu: &Gpu,
        Program { source, fragment, vertices, topology, bindings }: Program,
    ) -> wgpu::RenderPipeline {
        let module = &gpu.shader(source);
        let bind_group_layouts: Vec<_> = [&self.layout].into_iter().chain(bindings).map(Some).collect();
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &bind_group_layouts, ..Default::default() };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &Vec::from_iter(vertices.map(Some)),
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: Some(self.blend), ..self.format.into() })],
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: wgpu::MultisampleState::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

#[test]
fn no_shader_has_a_flat_varying() {
    for source in [shader!("balls"), shader!("speck_points"), shader!("shapes"), shader!("light"), shader!("trails")] {
        assert!(!source.contains("@interpolate(flat"));
    }
}
