//! The engines, and the [`World`] that drives one of them.

mod drive;
mod emit;
mod exact;
mod island;
mod naive;
mod options;
mod prefetch;
mod profile;
mod reference;
mod rest;
mod step;
mod stepper;
mod store;
#[cfg(test)]
pub(crate) mod tests;
mod threads;
mod world;

pub use options::{Engine, Options, OptionsError};
pub use step::StepError;
#[cfg(feature = "render")]
pub(crate) use store::Extent;
pub(crate) use threads::Threads;
pub use world::{BallHandle, ObstacleHandle, World};
#[cfg(feature = "tools")]
pub(crate) use {profile::Phase, profile::Profile, step::CancelCheck, store::StoredBall, world::inspect::*};
