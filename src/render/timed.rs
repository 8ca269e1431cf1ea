//! Whole frames off screen, timed for `--render`.

use std::time::{Duration, Instant};

use super::{AdapterChoice, Camera, Canvas, ColorScale, Gpu, GpuError, Look, Picture, Renderer};
use crate::engine::World;
use crate::measure::{AdapterRecord, FrameCost, FrameTimer};

pub struct TimedFrames {
    gpu: Gpu,
    canvas: Canvas,
    renderer: Renderer,
    clock: Option<GpuClock>,
    scale: Option<ColorScale>,
}

/// A timestamp before a frame's passes, and one after them.
struct GpuClock {
    queries: wgpu::QuerySet,
    pixel: wgpu::Texture,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

impl GpuClock {
    const BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

    fn new(gpu: &Gpu) -> Option<Self> {
        use wgpu::BufferUsages as Usage;
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            pixel: gpu.target_texture([1, 1], Canvas::FORMATS[0], wgpu::TextureUsages::empty()),
            resolved: gpu.buffer("timestamps", Self::BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            readable: gpu.buffer("timestamps to read", Self::BYTES, Usage::MAP_READ | Usage::COPY_DST),
        })
    }

    /// Not every device can write a timestamp between passes, so this one is written by a pass that does nothing else.
    fn stamp(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let view = &self.pixel.create_view(&Default::default());
        let attachment =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let writes = wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            timestamp_writes: Some(writes),
            ..Default::default()
        });
    }

    /// The time between the two stamps, unless the driver gave none that makes sense.
    fn elapsed(&self, gpu: &Gpu) -> Result<Option<Duration>, GpuError> {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, Self::BYTES);
        gpu.queue.submit([encoder.finish()]);
        let [start, end]: [u64; 2] = gpu.read(&self.readable, bytemuck::pod_read_unaligned)?;
        let nanoseconds = end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period());
        Ok((end > start).then(|| Duration::from_nanos(nanoseconds as u64)))
    }
}

impl TimedFrames {
    pub fn new(choice: &AdapterChoice, size: [u32; 2]) -> Result<Self, GpuError> {
        let gpu = Gpu::headless(choice)?;
        let canvas = Canvas::new(&gpu, size, Canvas::FORMATS[0])?;
        let renderer = Renderer::new(&gpu, canvas.texture.format());
        Ok(Self { clock: GpuClock::new(&gpu), gpu, canvas, renderer, scale: None })
    }

    fn time(&mut self, world: &World) -> Result<FrameCost, GpuError> {
        let Self { gpu, canvas, renderer, clock, scale } = self;
        let start = Instant::now();
        let world_view = world.world_view();
        let camera = Camera::fitting_target(&world_view.settings.bounds(), canvas.size());
        let scale = *scale.get_or_insert_with(|| ColorScale::of(&world_view));
        let picture = Picture::new(&world_view, camera, Look::default(), scale);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let bytes = renderer.draw(gpu, &mut encoder, &picture, &canvas.texture).bytes;
        clock.iter().for_each(|clock| clock.stamp(&mut encoder, 1));
        let commands = encoder.finish();
        let upload = start.elapsed();

        if let Some(clock) = clock {
            // In one submission, a driver may put off the stamp's pass until after the compute passes.
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            clock.stamp(&mut encoder, 0);
            gpu.queue.submit([encoder.finish()]);
        }
        gpu.queue.submit([commands]);
        gpu.wait()?;
        let draw = start.elapsed() - upload;
        Ok(FrameCost { upload, draw, gpu: clock.as_ref().map_or(Ok(None), |clock| clock.elapsed(gpu))?, bytes })
    }
}

impl FrameTimer for TimedFrames {
    fn target(&self) -> AdapterRecord {
        let info = self.gpu.adapter.get_info();
        AdapterRecord {
            backend: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            adapter: info.name,
            software: self.gpu.is_software(),
            size: self.canvas.size(),
        }
    }

    fn draw(&mut self, world: &World) -> Result<FrameCost, String> {
        self.time(world).map_err(|error| error.to_string())
    }
}
