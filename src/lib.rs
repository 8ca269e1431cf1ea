//! An exact, parallel engine for colliding balls, and the benchmark and visualizer around it.
//!
//! A [`Scene`] makes a [`State`], a [`World`] steps it, and every collision is resolved at its own instant. The result
//! has the same bits for every thread count and cell size.
//!
//! ```
//! use carom::{Options, Scene, World};
//!
//! let start = Scene::built_in("gas")?.with_balls(2_000).build()?;
//! let mut world = World::new(&start, Options::default())?;
//! let collisions = world.advance(60)?;
//!
//! assert!(collisions.ball > 10_000);
//! assert!((world.state().energy() / start.energy() - 1.0).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The overlap tests and sweeps in [`geometry`] need no world, nor do the pair finders in [`broadphase`].
//! The origin is the top-left corner, and y grows down.
//!
//! The features serve the `carom` program, and a game should turn them off with `default-features = false`. Of the
//! library, only `race` needs one, which is `tools`.

pub mod broadphase;
#[cfg(feature = "tools")]
mod choice;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod cli;
mod counting;
mod counting_sort;
mod engine;
mod formats;
pub mod geometry;
#[cfg(feature = "render")]
mod gpu;
#[cfg(feature = "tools")]
mod measure;
mod memory;
mod model;
mod physics;
mod random;
#[cfg(feature = "render")]
mod render;
#[cfg(feature = "tools")]
mod report;
mod scene;
#[cfg(feature = "viewer")]
mod viewer;

pub use engine::{BallHandle, Engine, ObstacleHandle, Options, OptionsError, StepError, World};
pub use formats::{LoadError, Remedy};
pub use geometry::{Circle, Rect, Segment, Shape, Vec2};
#[cfg(feature = "tools")]
pub use measure::race::{RaceError, RaceResults, race};
pub use memory::ensure_room;
pub use model::{
    Audit, Ball, Behavior, Checksum, Color, Emitter, Movement, Party, Settings, State, StateError, Surface,
};
pub use physics::{Collision, CollisionCounts, Wedge};
pub use scene::{Scene, Separation};
#[cfg(all(target_family = "wasm", feature = "viewer"))]
#[doc(hidden)]
pub use viewer::show_page;

#[cfg(doctest)]
#[doc = include_str!("../docs/guides/game-loop.md")]
struct GameLoopGuide;
