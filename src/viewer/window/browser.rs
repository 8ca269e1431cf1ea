//! The parts of a screen that only a page has. `desktop.rs` offers the same.

use super::ViewerWindow;
use crate::render::{GpuError, Picture};
use crate::viewer::autosave::DraftAction;
use crate::viewer::controls::{is_dragging, place_open_button};
use crate::viewer::link::Link;
use crate::viewer::platform::{claim_name, page};
use crate::viewer::session::Session;

impl ViewerWindow {
    /// In pixels. The size that winit reports ignores a pixel ratio that the browser only emulates.
    pub(super) fn size(&self) -> [u32; 2] {
        let (canvas, ratio) = (page::canvas(), page::pixel_ratio());
        [canvas.client_width(), canvas.client_height()].map(|side| (f64::from(side) * ratio).round() as u32)
    }

    /// Brings the page around the canvas up to date with the frame that was just drawn.
    pub(super) fn update_page(&mut self, session: &mut Session) {
        place_open_button(&self.text.context);
        match self.autosave.due(&session.frame, is_dragging(&self.text.context)) {
            Some(DraftAction::Store) => match session.simulation.snapshot(&session.presentation()) {
                Ok(contents) => {
                    page::store_draft(session.frame.scene.name(), &(session.file_stem() + ".snap"), contents)
                }
                Err(error) => session.complain(format!("Your edits cannot be kept in the browser: {error}")),
            },
            Some(DraftAction::Remove) => page::remove_draft(),
            None => {}
        }
    }

    pub(super) fn show_address(&mut self, session: &Session) {
        let Session { frame, look, clock, .. } = session;
        page::show_scene(frame.scene.name(), &Link::query_of(frame, look, clock.speed), frame.is_unsaved);
    }

    /// Draws the world alone, and has the page copy it. The next frame replaces it before the browser shows it.
    pub(super) fn screenshot(&mut self, session: &mut Session) -> Result<(), GpuError> {
        let Some(frame) = self.acquire()? else { return Ok(()) };
        let picture = Picture { ball_budget: usize::MAX, sketch: None, ..session.picture() };
        self.renderer.draw_alone(&self.gpu, &picture, &frame.texture);
        self.gpu.queue.present(frame);
        let (name, view) = (claim_name(&session.file_stem(), "png"), picture.camera.viewport);
        page::download_canvas(&name, view.left, view.top, view.width(), view.height());
        session.announce(format!("Saved {name}"));
        Ok(())
    }
}
