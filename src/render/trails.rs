//! Trails: a texture that keeps the balls of earlier frames, and fades to nothing. Each frame copies it to a second
//! one, fainter and moved as the camera has moved, draws the balls' new paths there, and swaps the two.

use std::ops::Deref;

use super::coloring::BallColors;
use super::instance_buffer::InstanceBuffer;
use super::light::{Light, LightPipelines};
use super::pace::steps_per_tick;
use super::pipelines::{Pipelines, Program, TargetPart, cover_target, shader, texture_binding};
use super::shapes::{ShapePainter, ShapePipeline};
use super::streaks::Streaks;
use super::{Camera, Gpu, Picture};
use crate::geometry::Vec2;
use crate::gpu::size_of_texture;

/// The share of a trail that outlasts one tick.
const KEPT_PER_TICK: f64 = 0.93;
/// Trails fade up to this many times as fast where the balls are fast, or they would cover the floor.
const MOST_FADE_SPEEDUP: f64 = 4.0;

pub(super) struct Trails {
    pipelines: Pipelines,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    reproject_pipeline: wgpu::RenderPipeline,
    show_pipeline: wgpu::RenderPipeline,
    streak_pipeline: ShapePipeline,
    light_pipelines: LightPipelines,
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
    pub fn new(gpu: &Gpu, shown_on: &Pipelines, light: &Light) -> Self {
        let pipelines = Pipelines::new(gpu, wgpu::TextureFormat::Rgba8Unorm);
        Light::set_ground(gpu, &pipelines, [0, 0, 0, u8::MAX]);
        let sampling = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout = gpu.bind_group_layout(
            wgpu::ShaderStages::FRAGMENT,
            &[texture_binding(wgpu::TextureSampleType::Float { filterable: true }), sampling],
        );
        let program = |fragment| Program { fragment, bindings: Some(&layout), ..Program::of(shader!("trails")) };
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        let sampler = wgpu::SamplerDescriptor { mag_filter, min_filter, ..Default::default() };
        Self {
            sampler: gpu.device.create_sampler(&sampler),
            reproject_pipeline: pipelines.build(gpu, program("reproject")),
            show_pipeline: shown_on.build(gpu, program("show")),
            streak_pipeline: ShapePipeline::new(gpu, &pipelines),
            light_pipelines: light.pipelines_for(gpu, &pipelines),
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
    pub fn upload<'a>(
        &mut self,
        gpu: &Gpu,
        painter: &mut ShapePainter,
        colors: &impl Deref<Target = BallColors<'a>>,
    ) -> u64 {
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

    /// Records the fading and the moving of the trails, and adds to them. Without streaks, it adds the balls' `light`.
    pub fn advance(
        &mut self,
        (gpu, encoder): (&Gpu, &mut wgpu::CommandEncoder),
        picture: &Picture,
        size: [u32; 2],
        light: &Light,
    ) {
        let kept = self.textures.take().filter(|[current, _]| size_of_texture(&current.texture) == size);
        let earlier = self.earlier.filter(|_| kept.is_some());
        if earlier.is_some() && earlier == self.latest {
            return self.textures = kept;
        }
        let [old, new] = kept.unwrap_or_else(|| [(); 2].map(|()| self.texture(gpu, size)));
        let mut pass = self.pipelines.begin(gpu, encoder, &new.texture, [0; 4]);
        if let Some(earlier) = earlier {
            self.pipelines.set(gpu, TargetPart::Reprojection, reprojection(&earlier, picture));
            cover_target(&mut pass, &self.reproject_pipeline, &old.bind_group);
        }
        if picture.turns.is_some() {
            self.streak_pipeline.draw(&mut pass, &self.instances);
        } else if earlier.is_none_or(|earlier| earlier.time < picture.time()) {
            light.show(&mut pass, &self.light_pipelines, size);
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
            cover_target(pass, &self.show_pipeline, &current.bind_group);
        }
    }
}

fn kept_per_step(&Picture { scale, world_view, .. }: &Picture) -> f64 {
    let steps = steps_per_tick(world_view.settings.dt);
    let diameters_in_a_tick = scale.top_speed * steps * world_view.settings.dt / (2.0 * scale.radii[0]);
    KEPT_PER_TICK.powf(diameters_in_a_tick.clamp(1.0, MOST_FADE_SPEEDUP) / steps)
}

/// The `Reprojection` that turns the trails of `earlier` into those of `picture`.
fn reprojection(earlier: &TrailFrame, picture: &Picture) -> [f32; 4] {
    let origin = earlier.camera.pixel_of(picture.camera.point_at(Vec2::ZERO));
    let kept = kept_per_step(picture).powf(picture.time() - earlier.time);
    [origin.x, origin.y, earlier.camera.scale / picture.camera.scale, kept].map(|value| value as f32)
}
