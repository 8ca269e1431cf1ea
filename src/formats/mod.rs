//! Files, to and from the model: tables, extended XYZ, snapshots, and the writing of scene files.

pub(crate) mod balls;
mod columns;
mod destination;
mod error;
mod frame_choice;
pub(crate) mod frames;
mod header;
mod heading;
#[cfg_attr(target_family = "wasm", path = "input_on_page.rs")]
mod input;
mod kind;
mod listed;
mod number;
mod obstacles;
mod output;
#[cfg(feature = "tools")]
pub(crate) mod pairs;
mod rows;
#[cfg(feature = "tools")]
pub(crate) mod safe_output;
pub(crate) mod scene_text;
pub(crate) mod snapshot;
mod table;
pub(crate) mod text;
mod totals;
pub(crate) mod xyz;

use std::io::{self, Write};
use std::path::Path;

pub(crate) use destination::Destination;
pub use error::{LoadError, Remedy};
pub(crate) use error::{Problem, closest_name};
pub(crate) use frame_choice::FrameChoice;
pub(crate) use input::is_plain_file;
#[cfg(target_family = "wasm")]
pub(crate) use input::{Files, mount};
pub(crate) use kind::FileKind;
pub(crate) use listed::Listed;
pub(crate) use obstacles::{read_rects, read_segments};
pub(crate) use output::OutputFile;

use crate::model::{Appearance, State};

/// The kinds of file that a state can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StateFormat {
    Csv,
    Xyz,
    Snapshot,
    Scene,
}

impl StateFormat {
    pub const UNKNOWN: &str = "the name must end in .toml, .csv, .xyz or .snap";

    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Option<Self> {
        match lowercase_extension(path).as_str() {
            "csv" => Some(Self::Csv),
            "xyz" | "extxyz" => Some(Self::Xyz),
            "snap" => Some(Self::Snapshot),
            "toml" => Some(Self::Scene),
            _ => None,
        }
    }

    /// A snapshot keeps all of the `appearance`. A scene file is a new start, and keeps only its `[view]`.
    pub fn write(self, state: &State, appearance: &Appearance, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Csv => balls::write_table(state, out),
            Self::Xyz => xyz::write_frame(state, |_| true, out),
            Self::Snapshot => snapshot::write(state, appearance, out),
            Self::Scene => scene_text::write(state, &appearance.presentation, out),
        }
    }
}

impl State {
    /// Saves the state as a scene file (`.toml`), a table (`.csv`), extended XYZ (`.xyz`) or a snapshot (`.snap`).
    ///
    /// Only a snapshot holds everything; [`Scene::open`](crate::Scene::open) reads it back. An existing file is
    /// replaced only once the new one is complete.
    ///
    /// # Errors
    /// If the extension is none of those, or the file cannot be written. A scene file holds up to 250,000 balls and
    /// obstacles.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let unknown = || io::Error::new(io::ErrorKind::InvalidInput, StateFormat::UNKNOWN);
        let format = StateFormat::of(path.as_ref()).ok_or_else(unknown)?;
        let mut file = OutputFile::create(path.as_ref())?;
        format.write(self, &Appearance::default(), &mut file)?;
        file.finish()
    }

    /// The bytes that [`save`](Self::save) writes to a `.snap` file. [`from_snapshot`](Self::from_snapshot) reads them.
    pub fn to_snapshot(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        snapshot::write(self, &Appearance::default(), &mut bytes).expect("writing to memory cannot fail");
        bytes
    }
}

pub(crate) fn lowercase_extension(path: &Path) -> String {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).unwrap_or_default()
}
