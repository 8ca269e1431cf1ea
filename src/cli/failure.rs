//! Why a command failed, and the exit code that says so.

use std::path::Path;
use std::process::ExitCode;

use super::console;
use crate::engine::OptionsError;
use crate::formats::LoadError;
use crate::measure::MeasureError;

/// What shells report for Ctrl-C.
pub const INTERRUPTED: u8 = 130;

#[derive(Debug)]
pub enum Failure {
    CheckFailed(String),
    BadInput(String),
    /// A wedge, no memory, a failed write.
    CannotGoOn(String),
    /// No display or no adapter.
    #[cfg(feature = "graphics")]
    NoGraphics(String),
    Interrupted,
}

impl Failure {
    pub fn writing(path: &Path, error: impl std::fmt::Display) -> Self {
        Self::CannotGoOn(format!("cannot write {}: {error}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        let (code, message) = match self {
            Self::CheckFailed(message) => (1, message),
            Self::BadInput(message) => (2, message),
            Self::CannotGoOn(message) => (3, message),
            #[cfg(feature = "graphics")]
            Self::NoGraphics(message) => (3, message),
            Self::Interrupted => {
                console::note("interrupted");
                return INTERRUPTED.into();
            }
        };
        console::note(format_args!("error: {message}"));
        ExitCode::from(code)
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        if error.is_out_of_memory() { Self::CannotGoOn(error.to_string()) } else { Self::BadInput(error.to_string()) }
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

impl From<MeasureError> for Failure {
    fn from(error: MeasureError) -> Self {
        match error {
            MeasureError::Load(error) => error.into(),
            MeasureError::Options(error) => error.into(),
            MeasureError::Check(message) => Self::CheckFailed(message),
            MeasureError::Interrupted => Self::Interrupted,
            MeasureError::Wedge { .. } | MeasureError::Frame(_) => Self::CannotGoOn(error.to_string()),
        }
    }
}

#[cfg(feature = "graphics")]
impl From<crate::render::GpuError> for Failure {
    fn from(error: crate::render::GpuError) -> Self {
        use crate::render::GpuError;
        match error {
            GpuError::NoDisplay(_) | GpuError::NoAdapter(_) => Self::NoGraphics(error.to_string()),
            GpuError::TooLarge { .. } => Self::BadInput(error.to_string()),
            GpuError::Fault(_) => Self::CannotGoOn(error.to_string()),
        }
    }
}
