//! The parts of a screen that only a desktop has. `browser.rs` offers the same.

use std::io;

use super::ViewerWindow;
use crate::render::{Canvas, GpuError, Renderer, write_png};
use crate::viewer::platform;
use crate::viewer::session::Session;

impl ViewerWindow {
    /// In pixels. Asking the window would cost a round trip under X11.
    pub(super) fn size(&self) -> [u32; 2] {
        self.reported_size
    }

    pub(super) fn update_page(&mut self, _: &mut Session) {}

    pub(super) fn show_address(&mut self, _: &Session) {}

    /// Saves the picture without the panel or any text.
    pub(super) fn screenshot(&mut self, session: &mut Session) -> Result<(), GpuError> {
        let saved = platform::save(&session.file_stem(), "png", |file| {
            let (size, pixels) = self.read_world(session).map_err(io::Error::other)?;
            write_png(file, size, &pixels)
        });
        match saved {
            Ok(file) => session.announce(format!("Saved {}", file.path.display())),
            Err(cause) => session.complain(cause),
        }
        self.gpu.check()
    }

    fn read_world(&mut self, session: &Session) -> Result<([u32; 2], Vec<u8>), GpuError> {
        let mut picture = session.picture();
        let view = picture.camera.viewport;
        let size = self.configured.unwrap_or([view.right as u32, view.bottom as u32]);
        // The window's own renderer has the trails, but its format may be one that cannot be read back.
        let is_readable = Canvas::FORMATS.contains(&self.format);
        let format = if is_readable { self.format } else { Canvas::FORMATS[0] };
        let mut spare = (!is_readable).then(|| Renderer::new(&self.gpu, format));
        let renderer = spare.as_mut().unwrap_or(&mut self.renderer);
        let canvas = Canvas::new(&self.gpu, size, format)?;
        (picture.ball_budget, picture.sketch) = (usize::MAX, None);
        renderer.draw_alone(&self.gpu, &picture, &canvas.texture);

        let pixels = canvas.read(&self.gpu)?;
        let within = |low: f64, high: f64, side: u32| {
            (low as usize).min(side as usize - 1)..(high as usize).clamp(1, side as usize)
        };
        let (columns, rows) = (within(view.left, view.right, size[0]), within(view.top, view.bottom, size[1]));
        let kept = pixels.chunks(4 * size[0] as usize).take(rows.end).skip(rows.start);
        let kept: Vec<&[u8]> = kept.map(|row| &row[4 * columns.start..4 * columns.end]).collect();
        Ok(([columns.len() as u32, rows.len() as u32], kept.concat()))
    }
}
