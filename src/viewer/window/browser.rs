//! The parts of a window that only a page has. `desktop.rs` offers the same.

use winit::event::{ElementState, WindowEvent};
use winit::window::Window;

use super::ViewerWindow;
use crate::render::{GpuError, Picture};
use crate::viewer::autosave::{Autosave, DraftAction};
use crate::viewer::controls::input::is_dragging;
use crate::viewer::controls::scene::OPEN_MEANING;
use crate::viewer::link::Link;
use crate::viewer::platform::{claim_name, page};
use crate::viewer::session::Session;

/// The page around the canvas.
pub struct WindowHost(Autosave);

impl WindowHost {
    pub fn of(_: &Window) -> Self {
        Self(Autosave::default())
    }

    /// Returns an event that egui must see first. A browser on a Mac reports no release of a key that went with Cmd, so
    /// its next press would seem a repeat.
    pub fn take_event(&mut self, event: &WindowEvent) -> Option<WindowEvent> {
        let mut release = event.clone();
        let WindowEvent::KeyboardInput { event: key, .. } = &mut release else { return None };
        let is_new_press = std::mem::replace(&mut key.state, ElementState::Released).is_pressed() && !key.repeat;
        is_new_press.then_some(release)
    }

    /// In pixels. The size that winit reports ignores a pixel ratio that the browser only emulates.
    pub fn size(&self) -> [u32; 2] {
        let (canvas, ratio) = (page::canvas(), page::pixel_ratio());
        [canvas.client_width(), canvas.client_height()].map(|side| (f64::from(side) * ratio).round() as u32)
    }

    /// Brings the page up to date with the frame that was just drawn.
    pub fn end_frame(&mut self, context: &egui::Context, Session { client, display, notices, .. }: &mut Session) {
        place_open_button(context);
        let frame = &client.frame;
        match self.0.due(frame, is_dragging(context)) {
            Some(DraftAction::Store) => match client.simulation.snapshot(frame.presentation(&display.look)) {
                Ok(contents) => page::store_draft(frame.scene.name(), &(frame.file_stem() + ".snap"), contents),
                Err(error) => notices.error(format!("Your edits cannot be kept in the browser: {error}")),
            },
            Some(DraftAction::Remove) => page::remove_draft(),
            None => {}
        }
    }

    pub fn show_address(&self, Session { client, display, playback, .. }: &Session) {
        let query = Link::query_of(&client.frame, &display.look, playback.clock.speed);
        page::show_scene(client.frame.scene.name(), &query, client.frame.unsaved.is_some());
    }
}

/// Has the page lay its own Open button over the one that the last frame drew, unless something covers that.
fn place_open_button(context: &egui::Context) {
    let id = egui::Id::unique(OPEN_MEANING);
    let place = context.data(|data| data.get_temp::<egui::Rect>(id));
    context.data_mut(|data| data.remove::<egui::Rect>(id));
    let is_bare = |place: &egui::Rect| {
        let layer = context.layer_id_at(place.center());
        !egui::Popup::is_any_open(context) && layer.is_none_or(|layer| layer.order == egui::Order::Background)
    };
    let place = place.filter(|place| place.is_positive() && is_bare(place));
    let sides = place.map(|place| [place.left(), place.top(), place.width(), place.height()]);
    page::place_open_button(sides.as_ref().map_or(&[], |sides| sides), OPEN_MEANING);
}

/// Draws the world alone, and has the page copy it. The next frame replaces it before the browser shows it.
pub fn screenshot(window: &mut ViewerWindow, session: &mut Session) -> Result<(), GpuError> {
    let Some(frame) = window.acquire()? else { return Ok(()) };
    let picture = Picture { sketch: None, ..session.picture() };
    window.renderer.draw_alone(&window.gpu, &picture, &frame.texture);
    window.gpu.queue.present(frame);
    let (name, view) = (claim_name(&session.client.frame.file_stem(), "png"), picture.camera.viewport);
    page::download_canvas(&name, view.left, view.top, view.width(), view.height());
    session.notices.saved(name);
    Ok(())
}
