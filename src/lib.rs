//! An exact, parallel many-body collision benchmark.

#[doc(hidden)]
pub mod cli;
mod engine;
mod formats;
pub mod geometry;
mod measure;
mod memory;
mod model;
mod physics;
#[cfg(feature = "graphics")]
mod render;
mod report;
mod scene;
#[cfg(feature = "graphics")]
mod viewer;

pub use engine::{Engine, Options, OptionsError, World};
pub use formats::LoadError;
pub use geometry::{Circle, Rect, Shape, Vec2};
pub use model::{Audit, Ball, Checksum, Color, Party, Settings, State, StateError};
pub use physics::{Collision, CollisionCounts, Wedge};
pub use scene::{Scene, Separation};
