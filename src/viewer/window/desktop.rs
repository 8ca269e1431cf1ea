//! The parts of a window that only a desktop has. `browser.rs` offers the same.

use std::io;

use winit::event::WindowEvent;
use winit::window::Window;

use super::ViewerWindow;
use crate::render::{Canvas, GpuError, Picture, Renderer, write_png};
use crate::viewer::platform;
use crate::viewer::session::Session;

/// The size that the window system last reported. Asking for it would cost a round trip under X11.
pub struct WindowHost([u32; 2]);

impl WindowHost {
    pub fn of(window: &Window) -> Self {
        Self(window.inner_size().into())
    }

    pub fn take_event(&mut self, event: &WindowEvent) -> Option<WindowEvent> {
        if let WindowEvent::Resized(size) = *event {
            self.0 = size.into();
        }
        None
    }

    pub fn size(&self) -> [u32; 2] {
        self.0
    }

    pub fn end_frame(&mut self, _: &egui::Context, _: &mut Session) {}

    pub fn show_address(&self, _: &Session) {}
}

/// Saves the picture without the panel or any text.
pub fn screenshot(window: &mut ViewerWindow, session: &mut Session) -> Result<(), GpuError> {
    let saved = platform::save(&session.client.frame.file_stem(), "png", |file| {
        let (size, pixels) = read(window, &Picture { sketch: None, ..session.picture() }).map_err(io::Error::other)?;
        write_png(file, size, &pixels)
    });
    match saved {
        Ok(file) => session.notices.saved(file.path.display()),
        Err(cause) => session.notices.error(cause),
    }
    window.gpu.check()
}

/// The size and the pixels of the picture's viewport.
fn read(window: &mut ViewerWindow, picture: &Picture) -> Result<([u32; 2], Vec<u8>), GpuError> {
    let (gpu, view) = (&window.gpu, picture.camera.viewport);
    let size = window.configured.unwrap_or([view.right as u32, view.bottom as u32]);
    // The window's own renderer has the trails, but its format may be one that cannot be read back.
    let is_readable = Canvas::FORMATS.contains(&window.format);
    let format = if is_readable { window.format } else { Canvas::FORMATS[0] };
    let mut spare = (!is_readable).then(|| Renderer::new(gpu, format));
    let canvas = Canvas::new(gpu, size, format)?;
    spare.as_mut().unwrap_or(&mut window.renderer).draw_alone(gpu, picture, &canvas.texture);

    let pixels = canvas.read(gpu)?;
    let within =
        |low: f64, high: f64, side: u32| (low as usize).min(side as usize - 1)..(high as usize).clamp(1, side as usize);
    let (columns, rows) = (within(view.left, view.right, size[0]), within(view.top, view.bottom, size[1]));
    let kept = pixels.chunks(4 * size[0] as usize).take(rows.end).skip(rows.start);
    let kept: Vec<&[u8]> = kept.map(|row| &row[4 * columns.start..4 * columns.end]).collect();
    Ok(([columns.len() as u32, rows.len() as u32], kept.concat()))
}
