//! An exact, parallel many-body collision benchmark.

mod engine;
mod formats;
pub mod geometry;
mod memory;
mod model;
mod physics;
mod scene;

pub use engine::{Engine, Options, OptionsError, World};
pub use formats::LoadError;
pub use geometry::{Rect, Vec2};
pub use model::{Audit, Ball, Checksum, Color, Party, Settings, State, StateError};
pub use physics::{Collision, CollisionCounts, Wedge};
pub use scene::{Scene, Separation};
