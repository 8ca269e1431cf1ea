//! Why a command failed, and the exit code that says so.

use std::path::Path;

use super::signals::INTERRUPTED;
use crate::engine::OptionsError;
use crate::formats::{LoadError, Remedy};
use crate::measure::{DifferentWork, MeasureError};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    CheckFailed(String),
    #[error("{0}")]
    BadInput(String),
    /// The work had to stop: a ball was wedged, memory ran out, or a write failed.
    #[error("{0}")]
    CannotGoOn(String),
    /// No display, no adapter, or a build without graphics.
    #[error("{0}")]
    NoGraphics(String),
    #[error("interrupted")]
    Interrupted,
}

impl Failure {
    pub fn writing(path: &Path, error: impl std::fmt::Display) -> Self {
        Self::CannotGoOn(format!("cannot write {}: {error}", path.display()))
    }

    /// Joins the outcomes of several endings. Every message is kept, since each may say where a finished file is.
    pub fn of_all(outcomes: impl IntoIterator<Item = Result<(), Self>>) -> Result<(), Self> {
        let joined = outcomes.into_iter().filter_map(Result::err).reduce(|first, next| match (first, next) {
            (Self::Interrupted, only) | (only, Self::Interrupted) => only,
            (first, next) => Self::CannotGoOn(format!("{first}\n{}", next.message())),
        });
        joined.map_or(Ok(()), Err)
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::CheckFailed(_) => 1,
            Self::BadInput(_) => 2,
            Self::CannotGoOn(_) | Self::NoGraphics(_) => 3,
            Self::Interrupted => INTERRUPTED,
        }
    }

    pub fn message(self) -> String {
        if matches!(self, Self::Interrupted) { self.to_string() } else { format!("error: {self}") }
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let message = error.advising(|remedy| match remedy {
            Remedy::Separation => "--separate",
            Remedy::Radius => "--radius",
        });
        if error.is_out_of_memory() { Self::CannotGoOn(message) } else { Self::BadInput(message) }
    }
}

impl From<OptionsError> for Failure {
    fn from(error: OptionsError) -> Self {
        match error {
            OptionsError::Threads(_) => Self::CannotGoOn(error.to_string()),
            _ => Self::BadInput(error.to_string()),
        }
    }
}

impl From<DifferentWork> for Failure {
    fn from(error: DifferentWork) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<MeasureError> for Failure {
    fn from(error: MeasureError) -> Self {
        match error {
            MeasureError::Load(error) => error.into(),
            MeasureError::Options(error) => error.into(),
            MeasureError::Check(message) => Self::CheckFailed(message),
            MeasureError::OtherProgram { .. } => Self::BadInput(format!("--against {error}")),
            MeasureError::Baseline(_) => Self::BadInput(format!("--baseline: {error}")),
            MeasureError::Interrupted => Self::Interrupted,
            MeasureError::Wedge { .. } | MeasureError::TooManyPairs { .. } | MeasureError::CannotGoOn(_) => {
                Self::CannotGoOn(error.to_string())
            }
        }
    }
}
