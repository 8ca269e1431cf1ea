//! The tools, and the one in use.

use egui::Key;

use crate::geometry::{Circle, Rect, Shape, Vec2};
use crate::render::Sketch;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Inspect,
    Probe,
    Attract,
    Repel,
    AddBalls,
    Launch,
    DrawRect,
    Delete,
}

impl Tool {
    pub const ALL: [Self; 8] = [
        Self::Inspect,
        Self::Probe,
        Self::Attract,
        Self::Repel,
        Self::AddBalls,
        Self::Launch,
        Self::DrawRect,
        Self::Delete,
    ];

    pub fn name(self) -> &'static str {
        ["Inspect", "Probe", "Attract", "Repel", "Add balls", "Launch", "Draw rect", "Delete"][self as usize]
    }

    pub fn key(self) -> Key {
        [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8][self as usize]
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Inspect => "Click a ball to follow it. Drag to pan.",
            Self::Probe => "Whatever it touches lights up.",
            Self::Attract | Self::Repel | Self::AddBalls => "Hold the button down.",
            Self::Launch => "Drag from a free spot to aim a new ball.",
            Self::DrawRect => "Drag over a space that is free of balls.",
            Self::Delete => "Click a rect, a segment or a peg.",
        }
    }
}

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

/// The tool in use, and what it is in the middle of.
pub(super) struct Hand {
    pub tool: Tool,
    pub probe: ProbeShape,
    /// The radius of the probe and the brushes, in points.
    pub size: f64,
    pub sketch: Option<Sketch>,
    /// Whether a field of the panel had the keyboard in the last frame.
    pub was_typing: bool,
    /// Where in the world the button went down.
    pub anchor: Option<Vec2>,
    pub stir: Option<(Circle, f64)>,
    pub scattered: usize,
}

impl Default for Hand {
    fn default() -> Self {
        let (tool, probe) = Default::default();
        Self { tool, probe, size: 60.0, sketch: None, was_typing: false, anchor: None, stir: None, scattered: 0 }
    }
}

impl Hand {
    pub const SIZES: std::ops::RangeInclusive<f64> = 4.0..=600.0;

    pub fn next_probe(&mut self) {
        self.probe =
            ProbeShape::ALL[(self.probe as usize + usize::from(self.tool == Tool::Probe)) % ProbeShape::ALL.len()].0;
        self.tool = Tool::Probe;
    }
}
