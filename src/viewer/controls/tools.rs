//! What each tool does, and the panel's choice of them. Places are in world units.

use egui::{Button, Ui};

use super::fields::NumberField;
use super::panel::row;
use crate::geometry::{Circle, Obstacle, Rect, Segment, Vec2};
use crate::model::Ball;
use crate::render::Sketch;
use crate::viewer::hand::{Hand, Press, ProbeShape, TOOLS, Tool};
use crate::viewer::session::Session;
use crate::viewer::simulation::{Edit, Pull, Request};

/// A click this many points from something still picks it, and a segment's end this near another's joins it.
const PICK_POINTS: f64 = 8.0;
/// An obstacle that is dragged out to fewer points than this could not be seen.
const LEAST_POINTS: f64 = 3.0;
/// A launched ball covers the line that was dragged this many times a second.
const LAUNCH_RATE: f64 = 3.0;
/// Attract and Repel reach this many times as far as the other brushes.
const PULL_REACH: f64 = 2.0;
/// Places that are tried for new balls in each frame.
const POUR_TRIES: usize = 12;

impl Session {
    pub(super) fn tool_controls(&mut self, ui: &mut Ui) {
        for tools in TOOLS.chunks(4) {
            row(ui, 4, |ui, size| {
                for &(tool, key, name, hint) in tools {
                    let choice = ui.add_sized(size, Button::new(name).selected(self.hand.tool == tool));
                    if choice.on_hover_text(format!("{hint} ({})", key.name())).clicked() {
                        self.hand.tool = tool;
                    }
                }
            });
        }
        let tool = self.hand.tool;
        ui.weak(TOOLS[tool as usize].3);
        // Every tool takes the same two rows, so that choosing one moves nothing below.
        let has_ring = matches!(tool, Tool::Probe | Tool::Attract | Tool::Repel | Tool::Pour | Tool::Erase);
        ui.add_enabled_ui(has_ring, |ui| {
            let meaning = "The size of the ring on the screen (Shift and the wheel)";
            let field = NumberField { name: "ring size", meaning, span: Hand::SIZES, limits: Hand::SIZES };
            self.hand.size = self.slide(ui, &field, self.hand.size).unwrap_or(self.hand.size);
        });
        if tool == Tool::Probe {
            ui.horizontal(|ui| {
                for (shape, name) in ProbeShape::ALL {
                    ui.radio_value(&mut self.hand.probe, shape, name)
                        .on_hover_text("The shape that is tested for overlap (Q)");
                }
            });
        } else {
            ui.add_enabled_ui(matches!(tool, Tool::Pour | Tool::Launch | Tool::Peg), |ui| {
                let side = self.frame.world_view.settings.width.min(self.frame.world_view.settings.height);
                let (name, meaning) = ("radius", "The radius of new balls and pegs, in world units");
                let field =
                    NumberField { name, meaning, span: side / 500.0..=side / 8.0, limits: side * 1e-9..=side / 2.0 };
                self.hand.radius = self.slide(ui, &field, self.hand.radius).unwrap_or(self.hand.radius);
            });
        }
    }

    /// A circle whose radius is given in points of the screen.
    fn ring(&self, center: Vec2, points: f64) -> Circle {
        Circle::new(center, points * self.pixels_per_point / self.view.camera.scale)
    }

    /// The tool's work in each frame. `at` is the pointer, if it is over the world.
    pub(super) fn hold_tool(&mut self, at: Option<Vec2>) {
        self.hand.sketch = at.and_then(|at| self.sketch(at));
        let held_at = at.filter(|_| self.hand.press.is_some_and(|press| press.waits_until.is_none()));
        // One order at a time, so that a slow world does not collect a backlog.
        if let Some(at) = held_at.filter(|_| self.simulation.requests_sent() <= self.frame.requests_done + 1) {
            self.use_brush(at);
        }
        // The strength is fixed as the button goes down, or the heat that it adds would feed it.
        let top_speed = self.hand.pull.map_or(self.scale.top_speed, |pull| pull.top_speed);
        let pull = held_at.filter(|_| matches!(self.hand.tool, Tool::Attract | Tool::Repel)).map(|at| Pull {
            reach: self.ring(at, PULL_REACH * self.hand.size),
            top_speed,
            is_inward: self.hand.tool == Tool::Attract,
        });
        if std::mem::replace(&mut self.hand.pull, pull) != pull {
            self.edit(Edit::Pull(pull));
        }
    }

    /// The tool's work when the button comes up at `at`.
    pub(super) fn release_tool(&mut self, press: &Press, at: Vec2) {
        match (self.hand.tool, press.grip) {
            (Tool::Inspect, _) if !press.is_drag => self.select_ball_at(at),
            (Tool::Pour | Tool::Erase, _) => self.use_brush(at),
            (Tool::Launch, _) => {
                let ball = Ball::new(press.anchor, self.hand.radius);
                self.edit(Edit::Launch(ball.with_velocity((at - press.anchor) * LAUNCH_RATE)));
            }
            (Tool::Move, Some(obstacle)) if press.is_drag => self.edit(Edit::Move(obstacle, at - press.anchor)),
            (Tool::Delete, _) if !press.is_drag => {
                self.obstacle_at(at).into_iter().for_each(|obstacle| self.edit(Edit::Delete(obstacle)))
            }
            _ => self.drawing(press, at).into_iter().for_each(|obstacle| self.edit(Edit::Add(obstacle))),
        }
    }

    /// Deletes what a drag has passed over.
    pub(super) fn delete_along(&mut self, from: Vec2, to: Vec2) {
        self.edit(Edit::DeleteAlong(Segment::new(from, to, self.ring(to, PICK_POINTS / 2.0).radius)));
    }

    /// What to draw at the pointer.
    fn sketch(&self, at: Vec2) -> Option<Sketch> {
        let (Hand { press, size, radius, .. }, brush) = (&self.hand, self.ring(at, self.hand.size));
        match (self.hand.tool, press) {
            (Tool::Inspect, _) | (Tool::Rect, None) => None,
            (Tool::Probe, _) => Some(Sketch::Probe(self.hand.probe.at(brush))),
            (Tool::Attract | Tool::Repel, _) => Some(Sketch::Brush(self.ring(at, PULL_REACH * size))),
            (Tool::Pour | Tool::Erase, _) => Some(Sketch::Brush(brush)),
            (Tool::Launch, _) => Some(Sketch::Launch(Circle::new(press.map_or(at, |press| press.anchor), *radius), at)),
            (Tool::Segment, None) => Some(Sketch::Brush(self.ring(self.snapped(at), 3.0))),
            (Tool::Peg, None) => Some(Sketch::Obstacle(Obstacle::Segment(Segment::peg(at, *radius)))),
            (Tool::Rect | Tool::Segment | Tool::Peg, Some(press)) => self.drawing(press, at).map(Sketch::Obstacle),
            (Tool::Move, None) => self.obstacle_at(at).map(Sketch::Obstacle),
            (Tool::Move, Some(press)) => press.grip.map(|obstacle| Sketch::Obstacle(obstacle.moved(at - press.anchor))),
            (Tool::Delete, _) => self.obstacle_at(at).map(Sketch::Doomed),
        }
    }

    /// The obstacle that a press has drawn so far, if the tool draws any.
    fn drawing(&self, &Press { anchor, is_drag, .. }: &Press, at: Vec2) -> Option<Obstacle> {
        // A drag may come back to its start, or have both ends snap to one joint.
        let is_tiny = |from, to| !is_drag || self.ring(from, LEAST_POINTS).contains(to);
        match self.hand.tool {
            Tool::Rect if !is_tiny(anchor, at) => Some(Obstacle::Rect(Rect::spanning(anchor, at))),
            Tool::Segment => {
                let [from, to] = [anchor, at].map(|end| self.snapped(end));
                (!is_tiny(from, to)).then_some(Obstacle::Segment(Segment::new(from, to, 0.0)))
            }
            Tool::Peg => {
                let radius = if is_tiny(anchor, at) { self.hand.radius } else { (at - anchor).length() };
                Some(Obstacle::Segment(Segment::peg(anchor, radius)))
            }
            _ => None,
        }
    }

    /// Each as it is stored, and as it lies at `at`, which may be across a seam.
    fn obstacles_near(&self, at: Vec2) -> Vec<[Obstacle; 2]> {
        let (obstacles, reach, mut near) =
            (&self.frame.world_view.obstacles, self.ring(at, PICK_POINTS).radius, Vec::new());
        obstacles.for_each_near(&Rect::around(at, reach), |index, image| {
            near.extend((image.signed_distance(at) <= reach).then(|| [obstacles.all().get(index), image]));
        });
        near
    }

    /// The one whose outline is nearest, among those that `at` is in or near.
    pub(super) fn obstacle_at(&self, at: Vec2) -> Option<Obstacle> {
        let distance = |[_, image]: &[Obstacle; 2]| image.signed_distance(at).abs();
        self.obstacles_near(at).into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|[stored, _]| stored)
    }

    /// The end of a segment that is near `at`, or else `at`. A joint that only nearly closes would catch balls.
    fn snapped(&self, at: Vec2) -> Vec2 {
        let ends = self.obstacles_near(at).into_iter().flat_map(|[_, image]| match image {
            Obstacle::Segment(segment) => vec![segment.from, segment.to],
            Obstacle::Rect(_) => Vec::new(),
        });
        let near = ends.filter(|&end| self.ring(at, PICK_POINTS).contains(end));
        near.min_by(|&a, &b| (a - at).length().total_cmp(&(b - at).length())).unwrap_or(at)
    }

    fn select_ball_at(&mut self, at: Vec2) {
        let mut nearest = None;
        self.picture().for_each_ball_under(&self.ring(at, PICK_POINTS).into(), |stored, circle| {
            let gap = (circle.center - at).length() - circle.radius;
            if nearest.is_none_or(|(_, least)| gap < least) {
                nearest = Some((*stored, gap));
            }
        });
        self.view.follow();
        self.frame.selected = nearest.map(|(stored, _)| stored);
        self.simulation.send(Request::Select(nearest.map(|(stored, _)| stored.id as usize)));
    }

    fn use_brush(&mut self, at: Vec2) {
        let (brush, radius) = (self.ring(at, self.hand.size), self.hand.radius);
        let ball = |index: usize| {
            // Two irrational strides spread the places evenly over the brush.
            let (turn, depth) = (index as f64 * 2.399_963, (index as f64 * 0.754_877_7).fract().sqrt());
            Ball::new(brush.center + Vec2::new(turn.cos(), turn.sin()) * (depth * brush.radius), radius)
        };
        match self.hand.tool {
            Tool::Pour => {
                self.edit(Edit::Pour((self.hand.poured..).take(POUR_TRIES).map(ball).collect()));
                self.hand.poured += POUR_TRIES;
            }
            Tool::Erase => self.edit(Edit::Erase(brush)),
            _ => {}
        }
    }
}
