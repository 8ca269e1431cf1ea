//! Shapes, overlap tests and sweeps: pure functions that need no [`World`](crate::World).
//!
//! The origin is the top-left corner, x grows right and y grows down.

pub(crate) mod contact;
mod shapes;
mod vec2;

pub use shapes::{Feature, Rect};
pub use vec2::Vec2;
pub(crate) use vec2::{larger, smaller};
