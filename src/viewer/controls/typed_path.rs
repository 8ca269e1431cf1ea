//! A desktop's field for the path of a file. A page has `copy_link.rs` in its place.

use crate::viewer::input_queue::path_field;
use crate::viewer::session::Session;
use crate::viewer::user_file::UserFile;

pub fn show(ui: &mut egui::Ui, Session { files, client, .. }: &mut Session) {
    let mut path: String = ui.data(|data| data.get_temp(path_field())).unwrap_or_default();
    let field = egui::TextEdit::singleline(&mut path).id(path_field()).hint_text("or type a file's path");
    let field = ui.add(field.desired_width(f32::INFINITY));
    let field = field.on_hover_text("Press Enter to open it. A path may start from the current folder");
    if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) && !path.trim().is_empty() {
        files.open(UserFile::at(path.trim()), client);
    }
    ui.data_mut(|data| data.insert_temp(path_field(), path));
}
