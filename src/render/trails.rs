//! Trails: a texture that keeps the balls of earlier frames, and fades to nothing. Each frame copies it to a second
//! one, fainter and moved as the camera has moved, draws the balls' new paths there, and swaps the two.

use super::coloring::BallColors;
use super::instance_buffer::InstanceBuffer;
use super::pipelines::Pipelines;
use super::shapes::ShapePainter;
use super::streaks::Streaks;
use super::{Camera, Gpu, Picture};
use crate::geometry::Vec2;

/// The share of a trail that outlasts one step.
const KEPT_PER_STEP: f64 = 0.93;
/// Trails fade up to this many times as fast where the balls are fast, or they would cover the floor.
const MOST_FADE_SPEEDUP: f64 = 4.0;

pub(super) struct Trails {
    pipelines: Pipelines,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    reproject_pipeline: wgpu::RenderPipeline,
    show_pipeline: wgpu::RenderPipeline,
    streaks: Streaks,
    instances: InstanceBuffer,
    /// The first has the trails, and the next frame draws into the second.
    textures: Option<[TrailTexture; 2]>,
    /// The frame that the textures show, and the one before it.
    latest: Option<TrailFrame>,
    earlier: Option<TrailFrame>,
}

struct TrailTexture {
    texture: wgpu::Texture,
    bind_group: wgpu::BindGroup,
}

#[derive(Clone, Copy, PartialEq)]
struct TrailFrame {
    camera: Camera,
    time: f64,
    generation: u64,
}

impl Trails {
    pub fn new(gpu: &Gpu, shown_on: &Pipelines) -> Self {
        let pipelines = Pipelines::new(gpu, wgpu::TextureFormat::Rgba8Unorm);
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampling = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout = gpu.bind_group_layout(wgpu::ShaderStages::FRAGMENT, &[texture, sampling]);
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler = wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() };
        Self {
            sampler: gpu.device.create_sampler(&sampler),
            reproject_pipeline: pipelines.trails(gpu, "reproject", &layout),
            show_pipeline: shown_on.trails(gpu, "show", &layout),
            pipelines,
            layout,
            streaks: Streaks::default(),
            instances: InstanceBuffer::default(),
            textures: None,
            latest: None,
            earlier: None,
        }
    }

    /// Packs and uploads what this frame adds, and returns how many bytes that sent.
    pub fn upload(&mut self, gpu: &Gpu, painter: &mut ShapePainter, colors: &BallColors) -> u64 {
        let picture = painter.picture;
        let now = TrailFrame { camera: picture.camera, time: picture.time(), generation: picture.generation };
        self.earlier =
            self.latest.replace(now).filter(|then| then.generation == now.generation && then.time <= now.time);
        if self.earlier.is_none() || picture.turns.is_none() {
            self.streaks.clear();
        }
        let since = self.earlier.map_or(f64::NEG_INFINITY, |then| then.time);
        if picture.turns.is_some() && since < now.time {
            self.streaks.draw(painter, colors, since, kept_per_step(picture));
        }
        painter.flush(gpu, &mut self.instances)
    }

    /// Records the fading and the moving of the trails, and adds to them. Without streaks, it adds the `balls`.
    pub fn advance(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        picture: &Picture,
        size: [u32; 2],
        balls: &InstanceBuffer,
    ) {
        let kept =
            self.textures.take().filter(|[current, _]| [current.texture.width(), current.texture.height()] == size);
        let earlier = self.earlier.filter(|_| kept.is_some());
        if earlier.is_some() && earlier == self.latest {
            return self.textures = kept;
        }
        let [old, new] = kept.unwrap_or_else(|| [(); 2].map(|()| self.texture(gpu, size)));
        let mut pass = self.pipelines.begin(gpu, encoder, &new.texture, [0; 4], None);
        if let Some(earlier) = earlier {
            self.pipelines.set_reprojection(gpu, reprojection(&earlier, picture));
            pass.set_bind_group(1, &old.bind_group, &[]);
            pass.set_pipeline(&self.reproject_pipeline);
            pass.draw(0..3, 0..1);
        }
        if picture.turns.is_some() {
            self.pipelines.draw_shapes(&mut pass, &self.instances);
        } else if earlier.is_none_or(|earlier| earlier.time < picture.time()) {
            self.pipelines.draw_balls(&mut pass, balls);
        }
        self.textures = Some([new, old]);
    }

    fn texture(&self, gpu: &Gpu, size: [u32; 2]) -> TrailTexture {
        use wgpu::BindingResource::{Sampler, TextureView};
        let texture = gpu.target_texture(size, self.pipelines.format, wgpu::TextureUsages::TEXTURE_BINDING);
        let view = texture.create_view(&Default::default());
        let resources = [TextureView(&view), Sampler(&self.sampler)];
        TrailTexture { bind_group: gpu.bind_group(&self.layout, &resources), texture }
    }

    pub fn show(&self, pass: &mut wgpu::RenderPass) {
        if let Some([current, _]) = &self.textures {
            pass.set_pipeline(&self.show_pipeline);
            pass.set_bind_group(1, &current.bind_group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}

fn kept_per_step(picture: &Picture) -> f64 {
    let diameters_in_a_step = picture.scale.top_speed * picture.world_view.settings.dt / (2.0 * picture.scale.radii[0]);
    KEPT_PER_STEP.powf(diameters_in_a_step.clamp(1.0, MOST_FADE_SPEEDUP))
}

/// The `Reprojection` that turns the trails of `earlier` into those of `picture`.
fn reprojection(earlier: &TrailFrame, picture: &Picture) -> [f32; 4] {
    let origin = earlier.camera.pixel_of(picture.camera.point_at(Vec2::ZERO));
    let kept = kept_per_step(picture).powf(picture.time() - earlier.time);
    [origin.x, origin.y, earlier.camera.scale / picture.camera.scale, kept].map(|value| value as f32)
}
