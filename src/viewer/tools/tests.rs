//! The toolbox alone, over a picture in which a world unit is ten points.

use egui::{Event, TouchPhase, pos2};

use super::{Picker, Tool, ToolAction, Toolbox};
use crate::geometry::{Obstacle, Rect, Segment, Vec2};
use crate::render::{Camera, ColorScale, Look, Picture};
use crate::scene::Scene;
use crate::viewer::simulation::{Edit, Gesture};
use crate::viewer::tests::harness::{button, finger, worker_of};

/// Each event is a frame, a tenth of a second after the last.
fn actions(tool: Tool, events: impl IntoIterator<Item = Event>) -> Vec<ToolAction> {
    let view = worker_of(Scene::from_toml("world = { width = 40, height = 20 }").unwrap()).frame().world_view;
    let mut toolbox = Toolbox::new(0.5);
    let camera = Camera::fitting(&view.settings.bounds(), Rect::new(0.0, 0.0, 400.0, 200.0));
    let picker = Picker(Picture::new(&view, camera, Look::default(), ColorScale::of(&view)));
    toolbox.tool = tool;
    let frame = |(index, event)| {
        let now = index as f64 / 10.0;
        [toolbox.take_event(&event, &picker, now, |_| true), toolbox.update(None, &picker, now, false)]
    };
    events.into_iter().enumerate().flat_map(frame).flatten().collect()
}

#[test]
fn a_click_may_stray_a_little_and_each_press_is_a_gesture_of_its_own() {
    let press = |to| [button(pos2(100.0, 100.0), true), button(pos2(to, 100.0), false)];
    let pegs = actions(Tool::Peg, [press(105.0), press(130.0)].concat());
    let peg = |radius| Obstacle::Segment(Segment::peg(Vec2::new(10.0, 10.0), radius));
    let [ToolAction::Edit(Edit::Add(clicked), Gesture(1)), ToolAction::Edit(Edit::Add(dragged), Gesture(2))] = pegs[..]
    else {
        panic!("{pegs:?}")
    };
    assert_eq!([clicked, dragged], [peg(0.5), peg(3.0)]);
}

#[test]
fn a_brush_waits_for_a_second_finger_which_takes_its_stroke_back() {
    let pinch = |frames| {
        let land = |id, is_pointer| finger(id, TouchPhase::Start, pos2(100.0, 100.0), is_pointer);
        actions(Tool::Erase, [land(1, true), vec![Event::Copy; frames], land(2, false)].concat())
    };
    assert!(matches!(pinch(2)[..], [ToolAction::Cancel(Gesture(1))]));
    assert!(matches!(pinch(3)[..], [ToolAction::Edit(Edit::Erase(_), Gesture(1)), ToolAction::Cancel(Gesture(1))]));
}
