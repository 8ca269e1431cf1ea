//! The names of the built-in methods, and how to make each.

use super::broccoli::Broccoli;
use super::bvh::Bvh;
use super::grid::Grid;
use super::grid_3x3::Grid3x3;
use super::hash::Hash;
use super::levels::Levels;
use super::quadtree::Quadtree;
use super::sap::Sap;
use crate::broadphase::{Inspect, Tuned};
use crate::engine::Threads;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Kind {
    /// A dense grid; each box goes in every cell that it touches
    Grid,
    /// Each ball goes in its centre's cell, and nine are searched. Small cells miss pairs
    #[value(name = "grid-3x3")]
    Grid3x3,
    /// `grid` in a hash map, for worlds with no bounds
    Hash,
    /// A grid with a level for each size
    Levels,
    /// Sweep and prune
    Sap,
    /// A quadtree
    Quadtree,
    /// A packed Hilbert tree, from the static_aabb2d_index crate
    Bvh,
    /// The broccoli crate
    Broccoli,
    /// carom's best, with vectors and threads
    Tuned,
    /// A grid in compute shaders
    Gpu,
}

impl Kind {
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map(|value| value.get_name().into()).unwrap_or_default()
    }

    pub fn has_cells(self) -> bool {
        matches!(self, Self::Grid | Self::Grid3x3 | Self::Hash | Self::Levels | Self::Gpu)
    }

    /// `None` for `gpu`, which needs a device. Only `tuned` uses `threads`.
    pub fn start(self, cell_size: f64, threads: &Threads) -> Option<Box<dyn Inspect>> {
        Some(match self {
            Self::Grid => Box::new(Grid::new(cell_size)),
            Self::Grid3x3 => Box::new(Grid3x3::new(cell_size)),
            Self::Hash => Box::new(Hash::new(cell_size)),
            Self::Levels => Box::new(Levels::new(cell_size)),
            Self::Sap => Box::<Sap>::default(),
            Self::Quadtree => Box::<Quadtree>::default(),
            Self::Bvh => Box::<Bvh>::default(),
            Self::Broccoli => Box::<Broccoli>::default(),
            Self::Tuned => Box::new(Tuned::on(threads.clone())),
            Self::Gpu => return None,
        })
    }
}
