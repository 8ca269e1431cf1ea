//! The engines, and the [`World`] that drives one of them.

mod cast;
mod edit;
mod exact;
mod handles;
mod naive;
mod options;
mod paths;
mod profile;
mod query;
mod reference;
#[cfg(feature = "graphics")]
mod sight;
mod store;
#[cfg(test)]
mod tests;
mod threads;
mod world;

pub use handles::BallHandle;
pub use options::{Engine, Options, OptionsError};
pub(crate) use paths::TunnelWatch;
pub(crate) use profile::{Phase, Profile};
pub use world::World;
#[cfg(feature = "graphics")]
pub(crate) use {
    paths::Paths,
    sight::Sight,
    store::{Extent, Stored},
};
