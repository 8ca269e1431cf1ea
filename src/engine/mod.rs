//! The engines, and the [`World`] that drives one of them.

mod exact;
mod options;
mod profile;
mod reference;
mod store;
#[cfg(test)]
mod tests;
mod world;

pub use options::{Engine, Options, OptionsError};
pub(crate) use profile::{Phase, Profile};
pub use world::World;
