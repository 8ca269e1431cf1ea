//! What each tool does.

use egui::{Event, PointerButton, Pos2, TouchPhase};

use super::kinds::{ProbeShape, Tool};
use super::picker::{PICK_POINTS, Picked, Picker};
use super::pointer::{Pointer, Press};
use crate::engine::{ObstacleHandle, StoredBall};
use crate::geometry::{Circle, Obstacle, Rect, Segment, Vec2};
use crate::model::{Ball, Emitter};
use crate::render::ToolPreview;
use crate::viewer::simulation::{Edit, Fixture, Gesture, Pull};

/// An obstacle that is dragged out to fewer points than this could not be seen.
const LEAST_POINTS: f64 = 3.0;
/// A launched ball covers the line that was dragged this many times a second.
const LAUNCH_RATE: f64 = 3.0;
/// Attract and Repel reach this many times as far as the other brushes.
const PULL_REACH: f64 = 2.0;
/// An emitter is this many radii wide. It makes a ball for each this many radii that one travels, and at least this many
/// in a second.
const EMITTER_WIDTH: f64 = 6.0;
const EMITTER_SPACING: f64 = 2.5;
const LEAST_EMITTER_RATE: f64 = 5.0;
/// Places that are tried for new balls in each frame.
const POUR_TRIES: usize = 12;

#[derive(Debug)]
pub enum ToolAction {
    Edit(Edit, Gesture),
    Cancel(Gesture),
    /// In points.
    Pan(egui::Vec2),
    Select(Option<StoredBall>),
}

/// The tool in use, and what it is in the middle of.
#[derive(Default)]
pub struct Toolbox {
    pub tool: Tool,
    pub probe: ProbeShape,
    /// The radius of the probe and the brushes, in points.
    pub size: f64,
    /// Of new balls and pegs, in world units.
    pub radius: f64,
    pub pointer: Pointer,
    /// What to draw at the pointer.
    pub sketch: Option<ToolPreview>,
    /// Whether the world is being stepped, so that a dragged obstacle can push.
    pub is_running: bool,
    pull: Option<Pull>,
    /// The obstacle that is being pushed, and where to.
    drag: Option<(ObstacleHandle, Vec2)>,
    /// How many places have been tried for pouring.
    poured: usize,
}

impl Toolbox {
    pub const SIZES: std::ops::RangeInclusive<f64> = 4.0..=600.0;

    pub fn new(radius: f64) -> Self {
        Self { size: 60.0, radius, ..Self::default() }
    }

    pub fn next_probe(&mut self) {
        let next = self.probe as usize + usize::from(self.tool == Tool::Probe);
        (self.probe, self.tool) = (ProbeShape::ALL[next % ProbeShape::ALL.len()].0, Tool::Probe);
    }

    /// `now` is in seconds. `is_on_world` is asked where the primary button goes down.
    pub fn take_event(
        &mut self,
        event: &Event,
        picker: &Picker,
        now: f64,
        is_on_world: impl FnOnce(Pos2) -> bool,
    ) -> Vec<ToolAction> {
        self.pointer.count_fingers(event);
        let mut actions = Vec::new();
        match *event {
            _ if self.pointer.is_multi_touch || matches!(event, Event::Touch { phase: TouchPhase::Cancel, .. }) => {
                actions.extend(self.pointer.press.take().map(|press| ToolAction::Cancel(press.gesture)));
            }
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. } => {
                actions.extend(self.drag_to(pos, picker));
                actions.extend(self.release(picker));
            }
            Event::PointerButton { pos, button: PointerButton::Primary, .. } => match is_on_world(pos) {
                true => self.pointer.begin_press(pos, picker, now),
                false => self.pointer.press = None,
            },
            Event::PointerMoved(position) => actions.extend(self.drag_to(position, picker)),
            Event::WindowFocused(false) => self.pointer.press = None,
            _ => {}
        }
        actions
    }

    /// The tool's work in each frame. `hover` is the pointer, if it is over the world. A brush rests while the world
    /// `is_busy`, or a slow one would collect a backlog.
    pub fn update(&mut self, hover: Option<Pos2>, picker: &Picker, now: f64, is_busy: bool) -> Vec<ToolAction> {
        if let Some(press) = &mut self.pointer.press {
            press.waits_until.take_if(|until| press.is_drag || *until <= now);
        }
        let position = self.pointer.press.map(|press| press.latest).or(hover);
        let at = position.filter(|_| !self.pointer.is_multi_touch).map(|position| picker.point_under(position));
        self.sketch = at.and_then(|at| self.sketch_at(at, picker));
        let held_at = at.filter(|_| self.pointer.press.is_some_and(|press| press.waits_until.is_none()));
        let stroke = held_at.filter(|_| !is_busy).and_then(|at| self.use_brush(at, picker));
        // The strength is fixed as the button goes down, or the heat that it adds would feed it.
        let top_speed = self.pull.map_or(picker.0.scale.top_speed, |pull| pull.top_speed);
        let pull = held_at.filter(|_| matches!(self.tool, Tool::Attract | Tool::Repel)).map(|at| Pull {
            reach: picker.ring(at, PULL_REACH * self.size),
            top_speed,
            is_inward: self.tool == Tool::Attract,
        });
        let change = (std::mem::replace(&mut self.pull, pull) != pull).then_some(Edit::Pull(pull));
        let drag = self.pointer.press.zip(at).and_then(|(press, at)| self.pushing(&press, at));
        let steering = (std::mem::replace(&mut self.drag, drag) != drag).then_some(Edit::Drag(drag));
        stroke
            .into_iter()
            .chain(change)
            .chain(steering)
            .map(|edit| ToolAction::Edit(edit, self.pointer.gesture()))
            .collect()
    }

    /// The obstacle that a press pushes, and where its middle is to go. Once begun, that lasts through a pause.
    fn pushing(&self, press: &Press, at: Vec2) -> Option<(ObstacleHandle, Vec2)> {
        let Picked { fixture: Fixture::Obstacle(handle), shape } = press.picked? else { return None };
        let is_pushed = self.tool == Tool::Move && press.is_drag && (self.is_running || self.drag.is_some());
        is_pushed.then(|| (handle, shape.bounds().center() + (at - press.anchor)))
    }

    /// A stream that begins across the line from `anchor` to `at`, and goes along it.
    fn emitter(&self, anchor: Vec2, at: Vec2) -> Emitter {
        let velocity = (at - anchor) * LAUNCH_RATE;
        let across =
            Some(velocity.normalized().turned()).filter(|across| across.is_finite()).unwrap_or(Vec2::new(1.0, 0.0));
        let half = across * (0.5 * EMITTER_WIDTH * self.radius);
        let rate = (velocity.length() / (EMITTER_SPACING * self.radius)).max(LEAST_EMITTER_RATE);
        let deviation = (0.02 * velocity.length()).max(self.radius);
        Emitter { radius: [self.radius; 2], velocity, deviation, ..Emitter::new(anchor - half, anchor + half, rate) }
    }

    fn drag_to(&mut self, to: Pos2, picker: &Picker) -> Option<ToolAction> {
        let from = self.pointer.press.as_mut()?.move_to(to)?;
        match self.tool {
            Tool::Inspect => Some(ToolAction::Pan(to - from)),
            Tool::Delete => {
                let [from, to] = [from, to].map(|end| picker.point_under(end));
                let stroke = Segment::new(from, to, picker.ring(to, PICK_POINTS / 2.0).radius);
                Some(ToolAction::Edit(Edit::DeleteAlong(stroke), self.pointer.gesture()))
            }
            _ => None,
        }
    }

    fn release(&mut self, picker: &Picker) -> Option<ToolAction> {
        let press = self.pointer.press.take()?;
        let at = picker.point_under(press.latest);
        let dragged = at - press.anchor;
        let edit = match self.tool {
            Tool::Inspect if !press.is_drag => return Some(ToolAction::Select(picker.ball_at(at))),
            Tool::Pour | Tool::Erase => self.use_brush(at, picker)?,
            Tool::Launch => Edit::Launch(Ball::new(press.anchor, self.radius).with_velocity(dragged * LAUNCH_RATE)),
            Tool::Emitter => Edit::AddEmitter(self.emitter(press.anchor, at)),
            Tool::Drain => Edit::AddDrain(self.drawing(&press, at, picker)?),
            // The next update lets go of it.
            Tool::Move if let Some(drag) = self.pushing(&press, at) => Edit::Drag(Some(*self.drag.insert(drag))),
            Tool::Move if press.is_drag => Edit::Move(press.picked?.fixture, dragged),
            Tool::Delete if !press.is_drag => Edit::Delete(picker.fixture_at(at)?.fixture),
            _ => Edit::Add(self.drawing(&press, at, picker)?),
        };
        Some(ToolAction::Edit(edit, press.gesture))
    }

    fn sketch_at(&self, at: Vec2, picker: &Picker) -> Option<ToolPreview> {
        let brush = picker.ring(at, self.size);
        Some(match (self.tool, &self.pointer.press) {
            (Tool::Inspect, _) | (Tool::Rect, None) => return None,
            (Tool::Probe, _) => ToolPreview::Probe(self.probe.at(brush)),
            (Tool::Attract | Tool::Repel, _) => ToolPreview::Brush(picker.ring(at, PULL_REACH * self.size)),
            (Tool::Pour | Tool::Erase, _) => ToolPreview::Brush(brush),
            (Tool::Launch | Tool::Emitter, press) => {
                ToolPreview::Launch(Circle::new(press.map_or(at, |press| press.anchor), self.radius), at)
            }
            (Tool::Segment | Tool::Drain, None) => ToolPreview::Brush(picker.ring(picker.snapped(at), 3.0)),
            (Tool::Peg, None) => ToolPreview::Obstacle(Obstacle::Segment(Segment::peg(at, self.radius))),
            (Tool::Rect | Tool::Segment | Tool::Drain | Tool::Peg, Some(press)) => {
                ToolPreview::Obstacle(self.drawing(press, at, picker)?)
            }
            (Tool::Move, None) => ToolPreview::Obstacle(picker.fixture_at(at)?.shape),
            (Tool::Move, Some(press)) => ToolPreview::Obstacle(press.picked?.shape.moved(at - press.anchor)),
            (Tool::Delete, _) => ToolPreview::Deletion(picker.fixture_at(at)?.shape),
        })
    }

    /// The obstacle that a press has drawn so far, if the tool draws any.
    fn drawing(&self, &Press { anchor, is_drag, .. }: &Press, at: Vec2, picker: &Picker) -> Option<Obstacle> {
        // A drag may come back to its start, or have both ends snap to one joint.
        let is_tiny = |from, to| !is_drag || picker.ring(from, LEAST_POINTS).contains(to);
        match self.tool {
            Tool::Rect if !is_tiny(anchor, at) => Some(Obstacle::Rect(Rect::spanning(anchor, at))),
            Tool::Segment | Tool::Drain => {
                let [from, to] = [anchor, at].map(|end| picker.snapped(end));
                (!is_tiny(from, to)).then_some(Obstacle::Segment(Segment::new(from, to, 0.0)))
            }
            Tool::Peg => {
                let radius = if is_tiny(anchor, at) { self.radius } else { (at - anchor).length() };
                Some(Obstacle::Segment(Segment::peg(anchor, radius)))
            }
            _ => None,
        }
    }

    fn use_brush(&mut self, at: Vec2, picker: &Picker) -> Option<Edit> {
        let brush = picker.ring(at, self.size);
        let ball = |index: usize| {
            // Two irrational strides spread the places evenly over the brush.
            let (turn, depth) = (index as f64 * 2.399_963, (index as f64 * 0.754_877_7).fract().sqrt());
            Ball::new(brush.center + Vec2::new(turn.cos(), turn.sin()) * (depth * brush.radius), self.radius)
        };
        match self.tool {
            Tool::Pour => {
                self.poured += POUR_TRIES;
                Some(Edit::Pour((self.poured - POUR_TRIES..self.poured).map(ball).collect()))
            }
            Tool::Erase => Some(Edit::Erase(brush)),
            _ => None,
        }
    }
}
