//! Trails: a texture that keeps the balls of earlier frames, and fades to nothing.

use super::instance_buffer::InstanceBuffer;
use super::pipelines::{TargetKind, begin_pass, single_binding, single_binding_layout};
use super::{Camera, Gpu, Picture};

/// The share of a trail that outlasts one step.
const KEPT_PER_STEP: f64 = 0.93;

pub(super) struct Trails {
    kind: TargetKind,
    layout: wgpu::BindGroupLayout,
    fade: wgpu::RenderPipeline,
    stamp: wgpu::RenderPipeline,
    show: wgpu::RenderPipeline,
    sheet: Option<Sheet>,
}

/// The texture, and what it shows.
struct Sheet {
    view: wgpu::TextureView,
    bind_group: wgpu::BindGroup,
    size: [u32; 2],
    /// The camera and the time, in steps, of its last stamp.
    stamped: Option<(Camera, f64)>,
}

impl Trails {
    pub fn new(gpu: &Gpu, shown_on: &TargetKind) -> Self {
        let kind = TargetKind::new(gpu, wgpu::TextureFormat::Rgba8Unorm);
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let layout = single_binding_layout(gpu, texture);
        Self {
            fade: kind.fade_trails(gpu),
            stamp: kind.balls(gpu),
            show: shown_on.show_trails(gpu, &layout),
            kind,
            layout,
            sheet: None,
        }
    }

    /// Fades the trails by the time that has passed, and adds the balls of this frame.
    pub fn advance(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        picture: &Picture,
        size: [u32; 2],
        balls: &InstanceBuffer,
    ) {
        self.sheet.take_if(|sheet| sheet.size != size);
        let sheet = self.sheet.get_or_insert_with(|| {
            let view = gpu
                .target_texture(size, self.kind.format, wgpu::TextureUsages::TEXTURE_BINDING)
                .create_view(&Default::default());
            let bind_group = single_binding(gpu, &self.layout, wgpu::BindingResource::TextureView(&view));
            Sheet { view, bind_group, size, stamped: None }
        });
        let now = picture.sight.steps as f64 + picture.fraction;
        // Trails are pixels, so they cannot follow a camera that moves or a clock that goes back.
        let earlier = sheet
            .stamped
            .replace((picture.camera, now))
            .filter(|&(camera, then)| camera == picture.camera && then <= now);
        let elapsed = earlier.map(|(_, then)| now - then);
        if elapsed == Some(0.0) {
            return;
        }
        self.kind.set_size(gpu, size);
        let load = if elapsed.is_some() { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) };
        let mut pass = begin_pass(encoder, &sheet.view, load, None);
        pass.set_bind_group(0, &self.kind.bind_group, &[]);
        let kept = KEPT_PER_STEP.powf(elapsed.unwrap_or(0.0));
        pass.set_blend_constant(wgpu::Color { r: kept, g: kept, b: kept, a: kept });
        pass.set_pipeline(&self.fade);
        pass.draw(0..3, 0..1);
        balls.draw(&mut pass, &self.stamp, 0..3);
    }

    pub fn show(&self, pass: &mut wgpu::RenderPass) {
        if let Some(sheet) = &self.sheet {
            pass.set_pipeline(&self.show);
            pass.set_bind_group(1, &sheet.bind_group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
