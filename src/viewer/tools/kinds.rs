//! The tools that the user can choose.

use egui::Key;

use crate::geometry::{Circle, Rect, Shape, Vec2};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Inspect,
    Probe,
    Attract,
    Repel,
    Pour,
    Launch,
    Erase,
    Emitter,
    Drain,
    Move,
    Rect,
    Segment,
    Peg,
    Delete,
}

/// Each with its key, its name and how it is used, in the order of [`Tool`].
pub const TOOLS: [(Tool, Key, &str, &str); 14] = [
    (Tool::Inspect, Key::Num1, "Inspect", "Click a ball to list its collisions. Drag to pan."),
    (Tool::Probe, Key::Num2, "Probe", "Whatever it overlaps lights up, and is counted."),
    (Tool::Attract, Key::Num3, "Attract", "Hold to gather the balls in the ring."),
    (Tool::Repel, Key::Num4, "Repel", "Hold to drive the balls out of the ring."),
    (Tool::Pour, Key::Num5, "Pour", "Hold to add balls wherever the ring has room."),
    (Tool::Launch, Key::Num6, "Launch", "Drag from a free spot to aim a new ball."),
    (Tool::Erase, Key::X, "Erase", "Hold to remove the balls that touch the ring."),
    (Tool::Emitter, Key::I, "Emitter", "Drag to aim a stream of new balls."),
    (Tool::Drain, Key::D, "Drain", "Drag out a line that absorbs what hits it."),
    (Tool::Move, Key::M, "Move", "Drag an obstacle. While the world runs, it pushes."),
    (Tool::Rect, Key::Num7, "Rect", "Drag out a rect where there are no balls."),
    (Tool::Segment, Key::Num9, "Segment", "Drag out a line. It snaps to the ends of others."),
    (Tool::Peg, Key::Num0, "Peg", "Click to set a round peg, or drag out its radius."),
    (Tool::Delete, Key::Num8, "Delete", "Click an obstacle or an emitter, or drag over many."),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProbeShape {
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
