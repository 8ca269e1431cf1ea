//! Shapes, overlap tests and sweeps: pure functions that need no [`World`](crate::World).
//!
//! The origin is the top-left corner, x grows right and y grows down.
//!
//! # Overlaps
//! Shapes include their outlines, so **touching counts**. [`Shape::overlaps`] tests any two of a point, a [`Circle`],
//! a [`Rect`] and a [`Segment`], and [`Shape::penetration`] says how deep they overlap.
//!
//! ```
//! use carom::geometry::{Circle, Rect, Vec2};
//!
//! let block = Rect::new(0.0, 0.0, 4.0, 4.0);
//! assert!(block.contains(Vec2::new(4.0, 2.0)));
//! assert!(Circle::new(Vec2::new(5.0, 2.0), 1.0).overlaps_rect(&block));
//! // Beside the corner, where the circle's bounding box overlaps the rect and the circle does not.
//! assert!(!Circle::new(Vec2::new(4.8, 4.8), 1.0).overlaps_rect(&block));
//! ```
//!
//! # Sweeps
//! A sweep follows the engine's rule: it finds the first instant at which two shapes touch or overlap **and are
//! closing**.
//!
//! | The shapes | Result |
//! |---|---|
//! | meet at the very end of the move | a [`Hit`] at fraction 1 |
//! | start in touch or overlapping, and move deeper | a hit at fraction 0 |
//! | start in touch or overlapping, and part or keep their depth | no hit, so a shape is never stuck |
//! | slide along an edge, or graze without cutting in | no hit |
//! | do not move relative to each other | no hit; use an overlap test |
//! | cross a rect or a segment with no thickness, or start on it and leave it | a hit |
//!
//! A number that is NaN or infinite, a negative radius, or a rect with its edges out of order gives no hit.

mod circle;
pub(crate) mod contact;
mod gap;
mod obstacle;
mod penetration;
mod rect;
mod seams;
mod segment;
mod shape;
mod sweep;
mod vec2;

pub use circle::Circle;
pub(crate) use obstacle::{Obstacle, ObstacleKind};
pub use penetration::Penetration;
pub use rect::{Feature, Rect};
pub(crate) use seams::{Image, Seams};
pub use segment::Segment;
pub use shape::Shape;
pub(crate) use sweep::sweep_circle_walls;
pub use sweep::{Hit, sweep_circle_circle, sweep_circle_rect, sweep_circle_segment, sweep_point_rect, sweep_rect_rect};
pub use vec2::Vec2;
pub(crate) use vec2::{larger, smaller};
