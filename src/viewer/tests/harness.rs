//! A session with no window, and input for it. The world is paused, and time passes only as frames are run.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use egui::epaint::ClippedShape;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Shape, TouchDeviceId, TouchId, TouchPhase};

use crate::engine::{Options, World};
use crate::render::{Look, TextPainter};
use crate::scene::Scene;
use crate::viewer::controls::{self, DeviceInfo};
use crate::viewer::input_queue::{InputQueue, stroke};
use crate::viewer::launch::Launch;
use crate::viewer::message::ViewerMessage;
use crate::viewer::session::Session;
use crate::viewer::simulation::{Worker, WorldFrame};

/// It only keeps a broken test from hanging.
const DEADLINE: Duration = Duration::from_secs(300);

pub struct TestViewer {
    pub session: Session,
    pub device: DeviceInfo,
    /// Of the window, in points.
    pub size: egui::Vec2,
    pub context: egui::Context,
    queue: InputQueue,
    messages: Receiver<ViewerMessage>,
    time: f64,
    shapes: Vec<ClippedShape>,
}

/// A text that the last frame drew.
pub struct DrawnText {
    pub text: String,
    pub rect: egui::Rect,
    /// Whether its end is missing, or a part lies to the side of where it may draw.
    pub is_cut_off: bool,
}

impl TestViewer {
    pub fn built_in(name: &str) -> Self {
        Self::of(Scene::built_in(name).unwrap())
    }

    pub fn of(scene: Scene) -> Self {
        let launch = Launch { paused: true, look: Look::of(&scene.presentation()), ..Launch::default() };
        let (sender, messages) = mpsc::channel();
        let sender = Arc::new(move |message| sender.send(message).unwrap_or_default());
        let mut viewer = Self {
            session: Session::start(worker_of(scene), &launch, sender).unwrap(),
            device: DeviceInfo::default(),
            size: egui::vec2(1280.0, 720.0),
            context: TextPainter::styled_context(),
            queue: InputQueue::default(),
            messages,
            time: 0.0,
            shapes: Vec::new(),
        };
        viewer.idle(3);
        viewer
    }

    pub fn world(&self) -> &WorldFrame {
        &self.session.client.frame
    }

    pub fn title(&self) -> String {
        controls::status::title(&self.session)
    }

    /// Runs one frame, and waits until the world has answered all that it asked.
    pub fn frame(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.time += 1.0 / 60.0;
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, self.size)),
            time: Some(self.time),
            events: events.into_iter().collect(),
            ..Default::default()
        };
        self.queue.admit(&self.context, &mut input.events);
        let mut output = self.context.run_ui(input, |ui| controls::run_frame(ui, &mut self.session, &self.device));
        output.textures_delta.clear();
        self.shapes = std::mem::take(&mut output.shapes);
        self.session.advance();
        while !self.session.is_up_to_date() {
            self.session.take_message(self.messages.recv_timeout(DEADLINE).unwrap());
            self.session.advance();
        }
        self
    }

    pub fn idle(&mut self, frames: usize) -> &mut Self {
        (0..frames).fold(self, |viewer, _| viewer.frame([]))
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.frame(stroke(key, Modifiers::NONE)).idle(2)
    }

    pub fn click(&mut self, at: Pos2) -> &mut Self {
        self.frame([Event::PointerMoved(at)]).frame([button(at, true)]).frame([button(at, false)]).idle(2)
    }

    #[track_caller]
    pub fn click_on(&mut self, text: &str) -> &mut Self {
        self.click(self.place_of(text))
    }

    /// From the list of scenes.
    pub fn choose(&mut self, scene: &str) -> &mut Self {
        let present = self.world().scene.name().to_owned();
        self.click_on(&present).click_on(scene)
    }

    /// Presses at the first of these places in the world, and moves through the rest. The button stays down.
    pub fn drag(&mut self, path: &[[f64; 2]]) -> &mut Self {
        let start = self.on_screen(path[0]);
        self.frame([Event::PointerMoved(start), button(start, true)]);
        path.iter().fold(self, |viewer, &place| viewer.frame([Event::PointerMoved(viewer.on_screen(place))]))
    }

    /// A whole [`drag`](Self::drag).
    pub fn draw(&mut self, path: &[[f64; 2]]) -> &mut Self {
        let end = self.on_screen(path[path.len() - 1]);
        self.drag(path).frame([button(end, false)]).idle(1)
    }

    pub fn on_screen(&self, place: [f64; 2]) -> Pos2 {
        let pixel = self.session.display.camera.current.pixel_of(place.into());
        Pos2::new(pixel.x as f32, pixel.y as f32)
    }

    /// In the order of drawing.
    pub fn labels(&self) -> Vec<DrawnText> {
        let label = |ClippedShape { clip_rect, shape, .. }: &ClippedShape| {
            let Shape::Text(text) = shape else { return None };
            let rect = text.galley.rect.translate(text.pos.to_vec2());
            let room = clip_rect.x_range().intersection(egui::Rangef::new(0.0, self.size.x));
            let is_cut_off = text.galley.elided || rect.left() < room.min - 0.5 || rect.right() > room.max + 0.5;
            Some(DrawnText { text: text.galley.text().into(), rect, is_cut_off })
        };
        self.shapes.iter().filter_map(label).collect()
    }

    pub fn shows(&self, part: &str) -> bool {
        self.labels().iter().any(|label| label.text.contains(part))
    }

    /// The middle of the topmost label that is just `text`.
    #[track_caller]
    pub fn place_of(&self, text: &str) -> Pos2 {
        let label = self.labels().into_iter().rfind(|label| label.text == text);
        label.unwrap_or_else(|| panic!("{text:?} is not shown")).rect.center()
    }
}

pub fn worker_of(scene: Scene) -> Worker {
    let world = World::new(&scene.build().unwrap(), Options::default()).unwrap();
    Worker::new(scene, world)
}

pub fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

/// As egui-winit reports it. A finger that lands while no other is the pointer becomes the pointer.
pub fn finger(id: u64, phase: TouchPhase, pos: Pos2, is_pointer: bool) -> Vec<Event> {
    let mut events = vec![Event::Touch { device_id: TouchDeviceId(0), id: TouchId(id), phase, pos, force: None }];
    match phase {
        _ if !is_pointer => {}
        TouchPhase::Start => events.extend([Event::PointerMoved(pos), button(pos, true)]),
        TouchPhase::Move => events.push(Event::PointerMoved(pos)),
        TouchPhase::End => events.extend([button(pos, false), Event::PointerGone]),
        TouchPhase::Cancel => events.push(Event::PointerGone),
    }
    events
}
