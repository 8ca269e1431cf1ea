//! The native part of the Python package. It only carries values to and from the library: `lib/carom` has the interface
//! that users see, and turns what they pass into the plain arrays that are taken here.

mod arrays;
mod engine;
mod errors;
mod obstacles;
mod picture;
mod stepping;
mod tables;
mod threads;

use carom::broadphase::overlapping_discs;
use carom::{Circle, Vec2};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

/// The pairs of discs that overlap, in order.
#[pyfunction]
fn overlapping_pairs<'py>(
    py: Python<'py>,
    positions: PyReadonlyArray2<f64>,
    radii: PyReadonlyArray1<f64>,
    threads: Option<usize>,
) -> PyResult<Bound<'py, numpy::PyArray2<i64>>> {
    let (positions, radii) = (positions.as_array(), radii.as_array());
    if positions.dim() != (radii.len(), 2) {
        return Err(errors::invalid("there must be an x, a y and a radius for each disc"));
    }
    let disc = |row| Circle::new(Vec2::new(positions[[row, 0]], positions[[row, 1]]), radii[row]);
    let pairs = threads::run(py, threads, || overlapping_discs(radii.len(), disc))?;
    let pairs = pairs.map_err(|error| errors::of_pairs(py, &error))?;
    Ok(arrays::of_pairs(py, pairs.into_iter().map(|pair| pair.map(i64::from)).collect()))
}

/// Fails unless so many bytes can be had for `what`.
#[pyfunction]
fn check_memory(py: Python, size: f64, what: &str) -> PyResult<()> {
    carom::ensure_room(size as u64, what).map_err(|cause| errors::too_large(py, cause))
}

#[pyfunction]
fn scene_names() -> Vec<&'static str> {
    carom::Scene::built_in_names().collect()
}

#[pymodule(gil_used = true)]
mod _carom {
    #[pymodule_export]
    use super::{check_memory, engine::Engine, obstacles::Handle, overlapping_pairs, scene_names};
}
