//! What the pointer does over the world.

use egui::{PointerButton, Ui};

use super::hand::{Hand, Tool};
use super::session::Session;
use super::simulation::Order;
use crate::geometry::{Circle, Rect, Vec2};
use crate::model::Ball;
use crate::render::Sketch;

/// A click this many points from something still picks it.
const PICK_POINTS: f64 = 5.0;
/// Zoom and size change by a factor of e for this many points of scrolling.
const SCROLL_POINTS: f64 = 300.0;
/// A launched ball covers the line that was dragged this many times a second.
const LAUNCH_RATE: f64 = 3.0;
/// At the brush's rim, stirring adds this many top speeds a second.
const STIR_RATE: f64 = 6.0;
/// Places that are tried for new balls in each frame.
const SCATTER_TRIES: usize = 12;

/// The pointer in one frame, in world units.
struct Pointer {
    at: Vec2,
    /// World units for each point of the screen.
    per_point: f64,
    is_down: bool,
    was_clicked: bool,
    /// Where a drag began, while it lasts and in the frame that it ends.
    anchor: Option<Vec2>,
}

impl Session {
    pub(super) fn use_pointer(&mut self, ui: &mut Ui, area: egui::Rect) {
        let response = ui.allocate_rect(area, egui::Sense::CLICK | egui::Sense::DRAG);
        let scale = f64::from(ui.pixels_per_point());
        let pixels = |points: egui::Vec2| Vec2::new(points.x.into(), points.y.into()) * scale;
        let position =
            response.interact_pointer_pos().or(response.hover_pos()).map(|position| pixels(position.to_vec2()));

        let pans_with_left = matches!(self.hand.tool, Tool::Inspect | Tool::Probe);
        if response.dragged() && (pans_with_left || !response.dragged_by(PointerButton::Primary)) {
            self.view.pan(pixels(response.drag_delta()));
        }
        if let Some(position) = position {
            self.use_wheel(ui, position);
        }

        let camera = self.view.camera;
        let is_down = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        let pressed_at =
            ui.input(|input| input.pointer.press_origin()).map(|origin| camera.point_at(pixels(origin.to_vec2())));
        let anchor = if is_down { self.hand.anchor.or(pressed_at) } else { self.hand.anchor };
        self.hand.anchor = anchor.filter(|_| is_down);
        let pointer = position.map(|position| Pointer {
            at: camera.point_at(position),
            per_point: scale / camera.scale,
            is_down,
            was_clicked: response.clicked_by(PointerButton::Primary),
            anchor,
        });
        self.hand.sketch = pointer.as_ref().and_then(|pointer| self.use_tool(pointer));
        self.keep_stirring(is_down);
    }

    fn use_wheel(&mut self, ui: &Ui, pixel: Vec2) {
        // With shift held, egui turns the wheel sideways.
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        let factor = |points: f32| (f64::from(points) / SCROLL_POINTS).exp();
        self.hand.size = (self.hand.size * factor(scroll.x)).clamp(*Hand::SIZES.start(), *Hand::SIZES.end());
        let zoom = factor(scroll.y) * f64::from(pinch);
        if zoom != 1.0 {
            let pixel = if self.view.is_following { self.view.camera.viewport.center() } else { pixel };
            self.view.zoom(pixel, zoom, &self.frame.sight.settings.bounds(), &self.scale);
        }
    }

    /// Acts, and returns what to draw at the pointer.
    fn use_tool(&mut self, pointer: &Pointer) -> Option<Sketch> {
        let brush = Circle::new(pointer.at, self.hand.size * pointer.per_point);
        let tip = Circle::new(pointer.at, PICK_POINTS * pointer.per_point);
        match self.hand.tool {
            Tool::Inspect => {
                if pointer.was_clicked {
                    self.select_ball_at(tip);
                }
                None
            }
            Tool::Probe => Some(Sketch::Probe(self.hand.probe.at(brush))),
            Tool::Attract | Tool::Repel => Some(Sketch::Brush(brush)),
            Tool::AddBalls => {
                if pointer.is_down || pointer.was_clicked {
                    self.scatter_balls(brush);
                }
                Some(Sketch::Brush(brush))
            }
            Tool::Launch => {
                let ball = Ball::new(pointer.anchor.unwrap_or(pointer.at), self.new_radius());
                if pointer.anchor.is_some() && !pointer.is_down {
                    self.edit(Order::AddBall(ball.with_velocity((pointer.at - ball.position) * LAUNCH_RATE)));
                }
                Some(Sketch::Launch(Circle::new(ball.position, ball.radius), pointer.at))
            }
            Tool::DrawRect => {
                let rect = Rect::spanning(pointer.anchor?, pointer.at);
                if !pointer.is_down && rect.size().max_abs() > tip.radius {
                    self.edit(Order::AddRect(rect));
                }
                Some(Sketch::Rect(rect))
            }
            Tool::Delete => {
                let sight = &self.frame.sight;
                let obstacle = sight.obstacles.all().get(*sight.obstacles.overlapping(&tip.into()).last()?);
                if pointer.was_clicked {
                    self.edit(Order::RemoveObstacle(obstacle));
                }
                Some(Sketch::Doomed(obstacle))
            }
        }
    }

    /// The world checks an edit at the end of its last step, so a paused display must show that moment too.
    fn edit(&mut self, order: Order) {
        if self.is_paused {
            self.clock.snap();
        }
        self.simulation.send(order);
    }

    fn keep_stirring(&mut self, is_down: bool) {
        let strength = STIR_RATE * self.scale.top_speed;
        let stir = match (self.hand.tool, self.hand.sketch) {
            (Tool::Attract, Some(Sketch::Brush(brush))) if is_down => Some((brush, strength)),
            (Tool::Repel, Some(Sketch::Brush(brush))) if is_down => Some((brush, -strength)),
            _ => None,
        };
        // The strength is fixed as the button goes down, or the heat that it adds would feed it.
        let stir = stir.map(|(brush, strength)| (brush, self.hand.stir.map_or(strength, |(_, first)| first)));
        if std::mem::replace(&mut self.hand.stir, stir) != stir {
            self.simulation.send(Order::Stir(stir));
        }
    }

    fn select_ball_at(&mut self, tip: Circle) {
        let mut nearest = None;
        self.picture().for_each_ball_under(&tip.into(), |stored, circle| {
            let gap = (circle.center - tip.center).length() - circle.radius;
            if nearest.is_none_or(|(_, least)| gap < least) {
                nearest = Some((*stored, gap));
            }
        });
        match nearest {
            Some((stored, _)) => self.view.follow(stored.ball.radius),
            None => self.view.is_following = false,
        }
        self.frame.selected = nearest.map(|(stored, _)| stored);
        self.simulation.send(Order::Select(nearest.map(|(stored, _)| stored.id as usize)));
    }

    /// As small as the smallest ball there is.
    fn new_radius(&self) -> f64 {
        let sight = &self.frame.sight;
        if sight.balls.len() > 0 { self.scale.radii[0] } else { sight.settings.width.min(sight.settings.height) / 50.0 }
    }

    fn scatter_balls(&mut self, brush: Circle) {
        // One order at a time, so that a slow world does not collect a backlog.
        if self.simulation.orders_sent() > self.frame.orders_done + 1 {
            return;
        }
        let radius = self.new_radius();
        let ball = |index: usize| {
            // Two irrational strides spread the places evenly over the brush.
            let (turn, depth) = (index as f64 * 2.399_963, (index as f64 * 0.754_877_7).fract().sqrt());
            Ball::new(brush.center + Vec2::new(turn.cos(), turn.sin()) * (depth * brush.radius), radius)
        };
        let balls = (self.hand.scattered..).take(SCATTER_TRIES).map(ball).collect();
        self.hand.scattered += SCATTER_TRIES;
        self.edit(Order::Scatter(balls));
    }
}
