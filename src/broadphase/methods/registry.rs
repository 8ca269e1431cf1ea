//! The names of the built-in methods, and how to make each.

use std::rc::Rc;

use super::broccoli::Broccoli;
use super::bvh::Bvh;
use super::grid::DenseGrid;
use super::grid_3x3::Grid3x3;
use super::hash::HashGrid;
use super::levels::MultiGrid;
use super::quadtree::Quadtree;
use super::sap::Sap;
use crate::broadphase::stats::{AdapterName, Instrumented};
use crate::broadphase::{Layered, Tuned};
use crate::choice::choices;
use crate::engine::Threads;

/// From the simplest to write or to take on, which is the order of advice among ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Grid,
    Grid3x3,
    Hash,
    Levels,
    Sap,
    Quadtree,
    Bvh,
    Broccoli,
    Tuned,
    Gpu,
}

choices!(Method {
    Grid = "grid": "A dense grid; each box goes in every cell that it touches",
    Grid3x3 = "grid-3x3": "Each ball goes in its centre's cell, and nine are searched. Small cells miss pairs",
    Hash = "hash": "`grid` in a hash map, for worlds with no bounds",
    Levels = "levels": "A grid with a level for each size",
    Sap = "sap": "Sweep and prune",
    Quadtree = "quadtree": "A quadtree",
    Bvh = "bvh": "A packed Hilbert tree, from the static_aabb2d_index crate",
    Broccoli = "broccoli": "The broccoli crate",
    Tuned = "tuned": "carom's best, with vectors and threads",
    Gpu = "gpu": "A grid in compute shaders",
});

/// A graphics device that can run the `gpu` method.
pub(crate) trait GpuDevice {
    fn start(self: Rc<Self>, cell_size: f64) -> Box<dyn Instrumented>;
    fn adapter(&self) -> AdapterName;
    /// Fails if the device was lost or reported an error.
    fn check(&self) -> Result<(), String>;
}

impl Method {
    pub fn has_cells(self) -> bool {
        matches!(self, Self::Grid | Self::Grid3x3 | Self::Hash | Self::Levels | Self::Gpu)
    }

    /// `None` for `gpu`, which needs a [`GpuDevice`]. Only `tuned` uses `threads`.
    pub fn start(self, cell_size: f64, threads: &Threads) -> Option<Box<dyn Instrumented>> {
        Some(match self {
            Self::Grid => Box::new(Layered::new(DenseGrid::new(cell_size))),
            // A wall is far larger than a cell, so it cannot go in one by its centre.
            Self::Grid3x3 => Box::new(Layered::with_statics_in(Grid3x3::new(cell_size), DenseGrid::new(cell_size))),
            Self::Hash => Box::new(Layered::new(HashGrid::new(cell_size))),
            Self::Levels => Box::new(Layered::new(MultiGrid::new(cell_size))),
            Self::Sap => Box::new(Layered::new(Sap::default())),
            Self::Quadtree => Box::new(Layered::new(Quadtree::default())),
            Self::Bvh => Box::new(Layered::new(Bvh::default())),
            Self::Broccoli => Box::new(Layered::new(Broccoli::default())),
            Self::Tuned => Box::new(Tuned::on(threads.clone())),
            Self::Gpu => return None,
        })
    }
}
