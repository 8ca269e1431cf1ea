//! The tools, and the one in use.

use egui::Key;

use super::fingers::Fingers;
use super::simulation::{Gesture, Pull};
use crate::geometry::{Circle, Obstacle, Rect, Shape, Vec2};
use crate::render::Sketch;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Inspect,
    Probe,
    Attract,
    Repel,
    Pour,
    Launch,
    Erase,
    Rect,
    Segment,
    Peg,
    Move,
    Delete,
}

/// A tool with its key, its name, and how it is used.
pub(super) type ToolEntry = (Tool, Key, &'static str, &'static str);

/// In the order of [`Tool`].
pub(super) const TOOLS: [ToolEntry; 12] = [
    (Tool::Inspect, Key::Num1, "Inspect", "Click a ball to list its collisions. Drag to pan."),
    (Tool::Probe, Key::Num2, "Probe", "Whatever it overlaps lights up, and is counted."),
    (Tool::Attract, Key::Num3, "Attract", "Hold to gather the balls in the ring."),
    (Tool::Repel, Key::Num4, "Repel", "Hold to drive the balls out of the ring."),
    (Tool::Pour, Key::Num5, "Pour", "Hold to add balls wherever the ring has room."),
    (Tool::Launch, Key::Num6, "Launch", "Drag from a free spot to aim a new ball."),
    (Tool::Erase, Key::X, "Erase", "Hold to remove the balls that touch the ring."),
    (Tool::Rect, Key::Num7, "Rect", "Drag out a rect where there are no balls."),
    (Tool::Segment, Key::Num9, "Segment", "Drag out a line. It snaps to the ends of others."),
    (Tool::Peg, Key::Num0, "Peg", "Click to set a round peg, or drag out its radius."),
    (Tool::Move, Key::M, "Move", "Drag a rect, a segment or a peg."),
    (Tool::Delete, Key::Num8, "Delete", "Click an obstacle to remove it, or drag over many."),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum ProbeShape {
    #[default]
    Circle,
    Rect,
    Point,
}

impl ProbeShape {
    pub const ALL: [(Self, &str); 3] = [(Self::Circle, "circle"), (Self::Rect, "rect"), (Self::Point, "point")];

    pub fn at(self, Circle { center, radius }: Circle) -> Shape {
        let half = Vec2::new(radius, 0.625 * radius);
        match self {
            Self::Circle => Circle::new(center, radius).into(),
            Self::Rect => Rect::spanning(center - half, center + half).into(),
            Self::Point => center.into(),
        }
    }
}

/// A press on the world that has not ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Press {
    /// Where in the world it began.
    pub anchor: Vec2,
    /// Where on the screen it began and where it was last, in points.
    pub origin: egui::Pos2,
    pub latest: egui::Pos2,
    /// Whether it has strayed too far to be a click.
    pub is_drag: bool,
    /// The obstacle that it began on.
    pub grip: Option<Obstacle>,
    /// What its edits are undone or cancelled as.
    pub gesture: Gesture,
    /// Until this time of egui's, a finger that lies still may be the first of two, so no brush acts yet.
    pub waits_until: Option<f64>,
}

/// The tool in use, and what it is in the middle of.
pub(super) struct Hand {
    pub tool: Tool,
    pub probe: ProbeShape,
    /// The radius of the probe and the brushes, in points.
    pub size: f64,
    /// Of new balls and pegs, in world units.
    pub radius: f64,
    pub sketch: Option<Sketch>,
    /// Whether a field of the panel had the keyboard in the last frame.
    pub was_typing: bool,
    pub fingers: Fingers,
    pub press: Option<Press>,
    pub pull: Option<Pull>,
    /// How many places have been tried for pouring.
    pub poured: usize,
}

impl Hand {
    pub const SIZES: std::ops::RangeInclusive<f64> = 4.0..=600.0;

    pub fn new(radius: f64) -> Self {
        let (tool, probe, sketch, was_typing, fingers, press, pull, poured) = Default::default();
        Self { tool, probe, size: 60.0, radius, sketch, was_typing, fingers, press, pull, poured }
    }

    pub fn next_probe(&mut self) {
        self.probe =
            ProbeShape::ALL[(self.probe as usize + usize::from(self.tool == Tool::Probe)) % ProbeShape::ALL.len()].0;
        self.tool = Tool::Probe;
    }
}
