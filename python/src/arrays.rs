//! Between the library's lists and NumPy's arrays.

use carom::Vec2;
use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The rows of an array of two columns.
pub fn vectors(array: &PyReadonlyArray2<f64>) -> PyResult<Vec<Vec2>> {
    let array = array.as_array();
    if array.ncols() != 2 {
        return Err(PyValueError::new_err("an array of vectors needs two columns"));
    }
    Ok((0..array.nrows()).map(|row| Vec2::new(array[[row, 0]], array[[row, 1]])).collect())
}

/// An array of two columns. It takes over the memory.
pub fn of_pairs<T: Element>(py: Python<'_>, pairs: Vec<[T; 2]>) -> Bound<'_, PyArray2<T>> {
    Array2::from_shape_vec((pairs.len(), 2), pairs.into_flattened()).expect("each row has two").into_pyarray(py)
}

pub fn pair(Vec2 { x, y }: Vec2) -> [f64; 2] {
    [x, y]
}
