//! What the viewer asks to have drawn under the pointer.

use crate::geometry::{Circle, Obstacle, Shape, Vec2};

/// A preview of what the viewer's tool is about to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolPreview {
    /// Whatever it overlaps lights up.
    Probe(Shape),
    /// The reach of a tool.
    Brush(Circle),
    /// An obstacle that is being drawn or moved.
    Obstacle(Obstacle),
    /// An obstacle that is about to be deleted.
    Deletion(Obstacle),
    /// A ball that is being aimed at a point.
    Launch(Circle, Vec2),
}
