//! `gpu`: `grid` in compute shaders. Boxes go up, and pairs come back to the host.

mod grid;
mod kernels;
#[cfg(test)]
mod tests;

pub(crate) use kernels::Kernels;
