//! What the viewer can ask of the world.

use super::edits::Edit;
use crate::engine::Options;
use crate::formats::StateFormat;
use crate::model::Presentation;
use crate::scene::Scene;
use crate::viewer::user_file::UserFile;

/// Counts the user's presses. All the edits of one press are undone together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gesture(pub u64);

/// Which steps of a batch have their paths kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRecording {
    None,
    Last,
    /// The last one's paths, and the turns of all.
    Every,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BenchmarkKind {
    CellSizes,
    Machine,
}

pub enum Request {
    Advance {
        steps: u64,
        recording: PathRecording,
    },
    /// Records the next step on a copy of the world.
    PreviewStep,
    Load(Box<Scene>),
    Open {
        file: UserFile,
        separate: bool,
    },
    /// Starts the scene again as its file is now, and keeps the physics that the user has set.
    Restart {
        balls: Option<usize>,
        seed: Option<u64>,
    },
    Edit(Edit, Gesture),
    /// Takes back the edits of a gesture that has not ended, and leaves no trace of them in the history.
    Cancel(Gesture),
    Undo,
    Redo,
    Configure(Options),
    Select(Option<usize>),
    Save {
        stem: String,
        /// A scene file or a snapshot.
        format: StateFormat,
        presentation: Presentation,
    },
    /// Begins a benchmark, or with `None` gives up the one that is under way.
    Benchmark(Option<BenchmarkKind>),
    /// Works on the benchmark for a moment.
    ContinueBenchmark,
    /// Does nothing, but like any request it ends a long step.
    Interrupt,
}

impl Request {
    /// With the same balls and seed.
    pub const RESTART: Self = Self::Restart { balls: None, seed: None };
}
