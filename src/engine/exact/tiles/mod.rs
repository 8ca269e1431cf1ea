//! Tiles: regions of the world that are stepped apart from each other, and then checked to agree.

mod halo;
mod partition;
pub(super) mod pass;
pub(super) mod tile;
pub(super) mod tuner;
mod zone;
