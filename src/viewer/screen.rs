//! The window and its surface.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wgpu::CurrentSurfaceTexture;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::Launch;
use super::session::Session;
use super::visibility::Visibility;
use crate::formats::OutputFile;
use crate::render::{Canvas, Gpu, GpuError, Renderer, TextPainter, write_png};

/// A window manager redraws its title bar for each change, so a running world's title changes no faster than this.
const TITLE_INTERVAL: Duration = Duration::from_millis(250);

pub(super) struct Screen {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    /// `None` after it was lost.
    surface: Option<wgpu::Surface<'static>>,
    format: wgpu::TextureFormat,
    /// The size that the surface is configured for.
    configured: Option<[u32; 2]>,
    visibility: Visibility,
    renderer: Renderer,
    text: TextPainter,
    input: egui_winit::State,
    title: (String, Instant),
}

pub(super) enum Presented {
    Shown {
        repaint_after: Duration,
    },
    /// The window is minimised, covered or between surfaces.
    Hidden,
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, launch: &Launch) -> Result<Self, GpuError> {
        let size = LogicalSize::new(launch.size[0], launch.size[1]);
        let window = event_loop.create_window(Window::default_attributes().with_title("carom").with_inner_size(size));
        let window = Arc::new(window.map_err(|error| GpuError::NoDisplay(error.to_string()))?);
        // Without the display's handle, GL finds no adapter for the window.
        let display = Box::new(event_loop.owned_display_handle());
        let instance = launch.adapter.instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let surface = instance.create_surface(Arc::clone(&window)).map_err(|_| launch.adapter.missing_driver())?;
        let gpu = Gpu::open(&instance, Some(&surface), &launch.adapter)?;

        let offered = surface.get_capabilities(&gpu.adapter).formats;
        let format = Canvas::FORMATS.into_iter().find(|format| offered.contains(format)).or(offered.first().copied());
        let format = format.ok_or_else(|| launch.adapter.missing_driver())?;
        let text = TextPainter::new(&gpu, format)?;
        let (scale, side) = (Some(window.scale_factor() as f32), Some(gpu.max_side() as usize));
        Ok(Self {
            input: egui_winit::State::new(text.context.clone(), egui::ViewportId::ROOT, &window, scale, None, side),
            renderer: Renderer::new(&gpu, format),
            text,
            visibility: Visibility::of(&window),
            window,
            gpu,
            instance,
            surface: Some(surface),
            format,
            configured: None,
            title: (String::new(), Instant::now()),
        })
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        self.visibility.take_event(event);
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    /// Runs one frame of the session, and shows it.
    pub fn present(&mut self, session: &mut Session) -> Result<Presented, GpuError> {
        let start = Instant::now();
        let Some(frame) = self.acquire()? else { return Ok(Presented::Hidden) };
        let target = &frame.texture;
        let waited = start.elapsed();
        session.advance();

        let start = Instant::now();
        let mut input = self.input.take_egui_input(&self.window);
        let points = egui::vec2(target.width() as f32, target.height() as f32)
            / egui_winit::pixels_per_point(&self.text.context, &self.window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        let mut output = self.text.context.run_ui(input, |ui| session.interact(ui, &self.gpu));
        self.input.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));

        let picture = session.picture();
        let drawn = self.renderer.upload(&self.gpu, &picture);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.renderer.draw(&self.gpu, &mut encoder, &picture, target, None);
        self.text.paint(&self.gpu, &mut encoder, target, &mut output)?;
        self.gpu.queue.submit([encoder.finish()]);
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        self.gpu.check()?;

        // The captions show what the last frame drew, so a change in that needs one more frame.
        let is_stale = std::mem::replace(&mut session.drawn, drawn) != drawn;
        // The first frame compiles the shaders, which says nothing about the rest.
        if !self.title.0.is_empty() {
            session.meters.note_frame(start.elapsed(), waited);
        }
        if std::mem::take(&mut session.wants_screenshot) {
            let path = session.unused_file_name("png");
            session.announce_file(&path, self.screenshot(session, &path));
            self.window.request_redraw();
        }
        let delay =
            output.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        self.update_title(session);
        Ok(Presented::Shown { repaint_after: if is_stale { Duration::ZERO } else { delay } })
    }

    /// The next texture to draw into, if the window can be seen.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        // A window larger than a texture can be is drawn as far as the texture reaches.
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(self.gpu.max_side()));
        if size.contains(&0) || self.visibility.is_hidden(&self.window) {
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
        let (texture, remedy) = triage(self.gpu.guard(|| surface.get_current_texture())?);
        if remedy != Remedy::None {
            // A lost device can look like a surface that needs a remedy, until it is polled.
            self.gpu.wait()?;
            self.configured = None;
            self.window.request_redraw();
        }
        if remedy == Remedy::NewSurface {
            self.surface = None;
        }
        Ok(texture)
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

    /// Saves the picture without the panel or any text.
    fn screenshot(&mut self, session: &Session, path: &std::path::Path) -> io::Result<()> {
        let mut picture = session.picture();
        let view = picture.camera.viewport;
        let size = self.configured.unwrap_or([view.right as u32, view.bottom as u32]);
        // The window's own renderer has the trails, but its format may be one that cannot be read back.
        let is_readable = Canvas::FORMATS.contains(&self.format);
        let format = if is_readable { self.format } else { Canvas::FORMATS[0] };
        let mut spare = (!is_readable).then(|| Renderer::new(&self.gpu, format));
        let renderer = spare.as_mut().unwrap_or(&mut self.renderer);
        let canvas = Canvas::new(&self.gpu, size, format).map_err(io::Error::other)?;
        picture.ball_budget = usize::MAX;
        renderer.upload(&self.gpu, &picture);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        renderer.draw(&self.gpu, &mut encoder, &picture, &canvas.texture, None);
        self.gpu.queue.submit([encoder.finish()]);

        let pixels = canvas.read(&self.gpu).map_err(io::Error::other)?;
        let panel = (view.left as u32).min(size[0] - 1);
        let rows: Vec<&[u8]> = pixels.chunks(4 * size[0] as usize).map(|row| &row[4 * panel as usize..]).collect();
        let mut file = OutputFile::create(path)?;
        write_png(&mut file, [size[0] - panel, size[1]], &rows.concat())?;
        file.finish()
    }

    fn update_title(&mut self, session: &Session) {
        let title = session.title();
        if title != self.title.0 && (!session.is_running() || self.title.1.elapsed() >= TITLE_INTERVAL) {
            self.window.set_title(&title);
            self.title = (title, Instant::now());
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A lost device cannot give back the frame that it holds, and Vulkan's surface panics if dropped without it.
        if self.gpu.wait().is_err() {
            std::mem::forget(self.surface.take());
        }
    }
}

/// What the surface needs before the next frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Remedy {
    None,
    Configure,
    NewSurface,
}

fn triage(acquired: CurrentSurfaceTexture) -> (Option<wgpu::SurfaceTexture>, Remedy) {
    match acquired {
        // A change of size is noticed anyway, and some drivers call every frame suboptimal.
        CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => {
            (Some(texture), Remedy::None)
        }
        CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, Remedy::None),
        CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, Remedy::Configure),
        CurrentSurfaceTexture::Lost => (None, Remedy::NewSurface),
    }
}
