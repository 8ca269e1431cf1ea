//! The window and its surface.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod host;
#[cfg_attr(not(target_os = "linux"), path = "no_x11.rs")]
mod x11;

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;
use wgpu::CurrentSurfaceTexture as Acquired;
use winit::event::WindowEvent;
use winit::window::Window;

use self::x11::X11Watch;
use super::controls::{self, DeviceInfo};
use super::input_queue::InputQueue;
use super::platform;
use super::session::Session;
use super::simulation::Request;
use crate::gpu::quiet_panic;
use crate::render::{Canvas, Gpu, GpuError, Renderer, TextPainter};

/// A window manager redraws its title bar for each change, so a running world's title changes no faster than this.
const TITLE_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct ViewerWindow {
    window: Arc<Window>,
    host: host::WindowHost,
    x11: Option<X11Watch>,
    is_occluded: bool,
    gpu: Gpu,
    device: DeviceInfo,
    instance: wgpu::Instance,
    /// `None` after it was lost.
    surface: Option<wgpu::Surface<'static>>,
    format: wgpu::TextureFormat,

    /// The size that the surface is configured for.
    configured: Option<[u32; 2]>,
    renderer: Renderer,
    text: TextPainter,
    input: egui_winit::State,
    queue: InputQueue,
    opened: Instant,
    /// With when it was last brought up to date. `None` until the first frame has been drawn.
    title: Option<(String, Instant)>,
}

impl ViewerWindow {
    pub fn new(
        window: Arc<Window>,
        instance: wgpu::Instance,
        surface: wgpu::Surface<'static>,
        gpu: Gpu,
    ) -> Result<Self, GpuError> {
        let format = pick_format(&surface.get_capabilities(&gpu.adapter).formats);
        let format =
            format.ok_or_else(|| GpuError::no_adapter(format!("{} cannot draw in this window", gpu.name())))?;
        let text = TextPainter::new(&gpu, format)?;
        text.context.set_os(platform::operating_system());
        let (scale, side) = (Some(window.scale_factor() as f32), Some(gpu.max_side() as usize));
        Ok(Self {
            input: egui_winit::State::new(text.context.clone(), egui::ViewportId::ROOT, &window, scale, None, side),
            renderer: Renderer::new(&gpu, format),
            device: DeviceInfo::of(&gpu),
            text,
            host: host::WindowHost::of(&window),
            x11: X11Watch::of(&window),
            is_occluded: false,
            queue: InputQueue::default(),
            opened: Instant::now(),
            window,
            gpu,
            instance,
            surface: Some(surface),
            format,
            configured: None,
            title: None,
        })
    }

    pub fn request_redraw(&self) {
        self.window.request_redraw();
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        if let WindowEvent::Occluded(is_occluded) = *event {
            self.is_occluded = is_occluded;
        }
        if let Some(implied) = self.host.take_event(event) {
            _ = self.input.on_window_event(&self.window, &implied);
        }
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    /// Runs one frame of the session, and shows it. Returns how soon the next is due, or `None` if the window is
    /// minimised, covered or between surfaces.
    pub fn present(&mut self, session: &mut Session) -> Result<Option<Duration>, GpuError> {
        // Once the X server has gone, nearly any call of winit's may panic.
        match quiet_panic::catch(|| self.draw(session)) {
            Ok(Err(_)) | Err(_) if self.has_lost_display() => {
                Err(GpuError::Fault("the connection to the display was lost".into()))
            }
            outcome => outcome.unwrap_or_else(|message| panic!("a frame {message}")),
        }
    }

    /// Closes the window, and describes its adapter.
    pub fn close(self) -> String {
        let adapter = self.gpu.describe();
        // Dropping a window talks to the server too.
        if self.has_lost_display() {
            std::mem::forget(self);
        }
        adapter
    }

    fn has_lost_display(&self) -> bool {
        self.x11.as_ref().is_some_and(X11Watch::is_cut_off)
    }

    fn is_hidden(&mut self) -> bool {
        let watched = self.x11.as_mut().map(|watch| watch.is_hidden(&self.window));
        self.is_occluded || watched.unwrap_or_else(|| self.window.is_minimized() == Some(true))
    }

    /// What `take_egui_input` gives, without its asking the window for its size.
    fn take_input(&mut self, target: &wgpu::Texture) -> egui::RawInput {
        let pixels = egui::vec2(target.width() as f32, target.height() as f32);
        let points = pixels / egui_winit::pixels_per_point(&self.text.context, &self.window);
        let mut input = self.input.egui_input_mut().take();
        // In a browser, winit calls each finger a device of its own, and egui would then see no pinch.
        for event in &mut input.events {
            if let egui::Event::Touch { device_id, .. } = event {
                *device_id = egui::TouchDeviceId(0);
            }
        }
        self.queue.admit(&self.text.context, &mut input.events);
        // egui times a press by its frames, so after a slow one it would take a quick tap for a long press.
        let has_release =
            input.events.iter().any(|event| matches!(event, egui::Event::PointerButton { pressed: false, .. }));
        input.time = Some(if has_release {
            self.text.context.input(|last| last.time)
        } else {
            self.opened.elapsed().as_secs_f64()
        });
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(self.window.scale_factor() as f32);
        input
    }

    fn draw(&mut self, session: &mut Session) -> Result<Option<Duration>, GpuError> {
        if std::mem::take(&mut session.flags.wants_screenshot) {
            host::screenshot(self, session)?;
        }
        let Some(frame) = self.acquire()? else { return Ok(None) };
        let target = &frame.texture;
        session.advance();

        let start = Instant::now();
        let input = self.take_input(target);
        let mut output = self.text.context.run_ui(input, |ui| controls::run_frame(ui, session, &self.device));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let drawn = self.renderer.draw(&self.gpu, &mut encoder, &session.picture(), target);
        self.text.paint(&self.gpu, &mut encoder, target, &mut output)?;
        self.gpu.queue.submit([encoder.finish()]);
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        self.gpu.check()?;

        // The captions show what the last frame drew, so a change in that needs one more frame.
        let before = std::mem::replace(&mut session.display.drawn, drawn);
        let is_stale = (before.probed, before.notes) != (drawn.probed, drawn.notes);
        // The first frame compiles the shaders, which says nothing about the rest.
        if self.title.is_some() {
            session.stats.note_frame(start.elapsed());
        }
        if session.is_benchmark_due() {
            // A software adapter that is still drawing would spoil the timing.
            self.gpu.wait()?;
            session.client.send(Request::ContinueBenchmark);
        }
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        self.host.end_frame(&self.text.context, session);
        self.update_title(session);
        let is_due = is_stale || session.flags.wants_screenshot || session.is_running();
        Ok(Some(if is_due { Duration::ZERO } else { delay }))
    }

    /// The next texture to draw into, if the window can be seen.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        // A window larger than a texture can be is drawn as far as the texture reaches.
        let size = self.host.size().map(|side| side.min(self.gpu.max_side()));
        if size.contains(&0) || self.is_hidden() {
            return Ok(None);
        }
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self
                .instance
                .create_surface(Arc::clone(&self.window))
                .map_err(|error| GpuError::Fault(error.to_string()))?,
        };
        if self.configured.replace(size) != Some(size) {
            self.configure(&surface, size)?;
        }
        let surface = self.surface.insert(surface);
        match self.gpu.guard(|| surface.get_current_texture())? {
            // A change of size is noticed anyway, and some drivers call every frame suboptimal.
            Acquired::Success(texture) | Acquired::Suboptimal(texture) => return Ok(Some(texture)),
            Acquired::Timeout | Acquired::Occluded => {}
            stale @ (Acquired::Outdated | Acquired::Validation | Acquired::Lost) => {
                // A lost device can look like a stale surface, until it is polled.
                self.gpu.wait()?;
                self.configured = None;
                self.surface.take_if(|_| matches!(stale, Acquired::Lost));
                self.window.request_redraw();
            }
        }
        Ok(None)
    }

    fn configure(&self, surface: &wgpu::Surface, [width, height]: [u32; 2]) -> Result<(), GpuError> {
        let default = surface.get_default_config(&self.gpu.adapter, width, height);
        let default = default.ok_or_else(|| GpuError::Fault("the window can no longer be drawn to".into()))?;
        // Fifo is the one mode that every adapter has, and it keeps the viewer from outrunning the display.
        let config =
            wgpu::SurfaceConfiguration { format: self.format, present_mode: wgpu::PresentMode::Fifo, ..default };
        surface.configure(&self.gpu.device, &config);
        self.gpu.check()
    }

    fn update_title(&mut self, session: &Session) {
        if session.is_running() && self.title.as_ref().is_some_and(|(_, since)| since.elapsed() < TITLE_INTERVAL) {
            return;
        }
        self.host.show_address(session);
        let title = controls::status::title(session);
        if self.title.as_ref().is_none_or(|(old, _)| *old != title) {
            self.window.set_title(&title);
        }
        self.title = Some((title, Instant::now()));
    }
}

impl Drop for ViewerWindow {
    fn drop(&mut self) {
        // A lost device cannot give back the frame that it holds, and Vulkan's surface panics if dropped without it.
        if self.gpu.wait().is_err() {
            std::mem::forget(self.surface.take());
        }
    }
}

/// `offered` has the surface's favourite first. A browser copies each frame that comes in another format.
fn pick_format(offered: &[wgpu::TextureFormat]) -> Option<wgpu::TextureFormat> {
    // Text looks best where blending is done on sRGB values as they are.
    offered.iter().copied().min_by_key(|format| (!Canvas::FORMATS.contains(format), format.is_srgb()))
}

#[cfg(test)]
mod tests {
    use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba16Float};

    use super::*;

    #[test]
    fn the_surfaces_favourite_is_picked_among_the_formats_that_suit() {
        assert_eq!(pick_format(&[Bgra8Unorm, Rgba8Unorm, Rgba16Float]), Some(Bgra8Unorm));
        assert_eq!(pick_format(&[Rgba16Float, Bgra8UnormSrgb, Rgba8Unorm, Bgra8Unorm]), Some(Rgba8Unorm));
        assert_eq!(pick_format(&[Rgba16Float, Bgra8UnormSrgb]), Some(Bgra8UnormSrgb));
    }
}
