//! `gpu`: `grid` in compute shaders. Boxes go up, and pairs come back to the host.

mod grid;
mod kernels;

pub(crate) use grid::GpuGrid;
pub(crate) use kernels::Kernels;
