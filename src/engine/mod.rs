//! The engines, and the [`World`] that drives one of them.

mod exact;
mod naive;
mod options;
mod prefetch;
mod profile;
mod reference;
mod sleep;
mod step;
mod store;
#[cfg(test)]
mod tests;
mod threads;
mod world;

pub use options::{Engine, Options, OptionsError};
pub(crate) use profile::{Phase, Profile};
pub(crate) use step::{CancelCheck, StepError};
pub(crate) use store::{BallRun, Extent, StoredBall};
pub(crate) use threads::Threads;
pub use world::{BallHandle, World};
pub(crate) use world::{PathCorner, Paths, TunnelCheck, WorldView};
