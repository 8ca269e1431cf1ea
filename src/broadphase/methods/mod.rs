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
#[cfg(test)]
mod tests;

#[cfg(feature = "render")]
pub(crate) use gpu::Kernels;
pub(crate) use registry::{GpuDevice, Method};
