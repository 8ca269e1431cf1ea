//! The panel's lists, fields and figures.

use egui::Key;

use super::rig::Rig;

#[test]
fn a_scene_is_chosen_from_the_list_and_stepped_with_a_key() {
    let mut rig = Rig::built_in("bounce");
    rig.choose("cradle").press(Key::N);
    assert!(rig.session.title().contains("cradle | 7 balls | 0 rects | step 1 | paused") && rig.shows("Two in"));
}
