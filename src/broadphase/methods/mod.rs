//! The built-in methods, one to a file. The grids share `cells.rs` and `buckets.rs`.

mod broccoli;
mod buckets;
mod bvh;
mod cells;
#[cfg(feature = "render")]
mod gpu;
mod grid;
mod grid_3x3;
mod hash;
mod levels;
mod quadtree;
mod registry;
mod sap;

#[cfg(feature = "render")]
pub(crate) use gpu::{GpuGrid, Kernels};
pub(crate) use registry::Method;
