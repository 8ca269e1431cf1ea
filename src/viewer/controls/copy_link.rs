//! A page's button that copies its link. A desktop has `typed_path.rs` in its place.

use crate::viewer::link::Link;
use crate::viewer::platform::page;
use crate::viewer::session::Session;

pub fn show(ui: &mut egui::Ui, Session { client, display, playback, .. }: &mut Session) {
    let meaning = "Copy the page's address. It holds the scene and its settings, but not your drawing";
    let link = ui.add_enabled(client.frame.file.is_none(), egui::Button::new("Copy link"));
    if link.on_hover_text(meaning).on_disabled_hover_text("A link cannot hold a file: share the file").clicked() {
        page::copy_link(&Link::query_of(&client.frame, &display.look, playback.clock.speed));
    }
}
