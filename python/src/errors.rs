//! The library's errors, as Python's exceptions.

use std::io;
use std::path::Path;

use carom::broadphase::DiscsError;
use carom::{LoadError, Party, Remedy, StateError, Wedge, World};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub fn invalid(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// One of the package's own exceptions.
fn own(py: Python, class: &str, message: String) -> PyErr {
    let exception = py.import("carom._errors").and_then(|module| module.getattr(class)?.call1((message,)));
    exception.map_or_else(|error| error, PyErr::from_value)
}

pub fn too_large(py: Python, cause: String) -> PyErr {
    own(py, "TooLargeError", cause)
}

pub fn of_wedge(py: Python, wedge: &Wedge) -> PyErr {
    own(py, "WedgeError", wedge.to_string())
}

pub fn of_pairs(py: Python, error: &DiscsError) -> PyErr {
    match error {
        DiscsError::Invalid { index, .. } => invalid(format!("positions and radii, row {index}: {error}")),
        _ => too_large(py, error.to_string()),
    }
}

pub fn of_saving(path: &Path, error: &io::Error) -> PyErr {
    let message = format!("{}: {error}", path.display());
    if error.kind() == io::ErrorKind::InvalidInput {
        invalid(message)
    } else {
        io::Error::new(error.kind(), message).into()
    }
}

pub fn of_file(py: Python, error: &LoadError) -> PyErr {
    let message = error.advising(|remedy| match remedy {
        Remedy::Separation => "`separate=True`",
        Remedy::Radius => "`radius=`",
        _ => "another option",
    });
    of_load(py, error, message)
}

/// Of keyword arguments that were read as a scene's tables, whose lines mean nothing to the caller.
pub fn of_keys(py: Python, error: &LoadError) -> PyErr {
    if error.file() == carom::Scene::TEXT_NAME { of_load(py, error, error.cause().into()) } else { of_file(py, error) }
}

fn of_load(py: Python, error: &LoadError, message: String) -> PyErr {
    match error.io_kind() {
        Some(kind) => io::Error::new(kind, message).into(),
        None if error.is_out_of_memory() => too_large(py, message),
        None => invalid(message),
    }
}

/// Of an edit of `world` whose `argument` has a row for each ball from the id `first` on.
pub fn of_rows(error: &StateError, argument: &str, first: usize, world: &World) -> PyErr {
    let name_of = |party| match party {
        Party::Ball(id) if id >= first => format!("row {}", id - first),
        Party::Ball(id) => format!("the ball with id {}", world.serial(id).unwrap_or_default()),
        _ => party.to_string(),
    };
    invalid(match *error {
        StateError::Invalid { party, ref cause, .. } => format!("{argument}, {}: {cause}", name_of(party)),
        StateError::Overlap { ball, other, overlap, .. } => {
            let verb = if overlap > 1.0 && matches!(other, Party::Wall(_)) { "lies beyond" } else { "overlaps" };
            let argument = if argument == "add_balls" { "positions" } else { argument };
            format!("{argument}: {} {verb} {}", name_of(Party::Ball(ball)), name_of(other))
        }
        _ => format!("{argument}: {error}"),
    })
}
