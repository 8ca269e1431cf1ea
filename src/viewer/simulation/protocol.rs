//! What the viewer can ask of the world, and what the world answers.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::cell_benchmark::{CellCurve, CellPoint};
use super::edits::Edit;
use super::machine_benchmark::Timings;
use crate::choice::Choice;
use crate::engine::{Engine, Options, PathCorner, Paths, Profile, StoredBall, WorldView};
use crate::formats::StateFormat;
use crate::model::{Checksum, Presentation, Settings, StartHeights};
use crate::physics::{Collision, CollisionCounts};
use crate::render::{Look, RecordedStep};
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
    /// By serial number.
    Select(Option<u64>),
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

pub enum Reply {
    Frame(Box<WorldFrame>),
    /// The next frame is of another world than the last. The note is for the user.
    Jumped(Option<String>),
    Saved(PathBuf),
    /// To be read together with the reply before it.
    Noted(String),
    Refused(String),
    Wedged(String),
    /// A step was given up because it took too long, or if it `is_fatal`, the simulation has died and answers no more.
    Aborted {
        cause: String,
        is_fatal: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jump {
    /// To another moment or another start of the same scene.
    Within,
    ToAnotherScene,
}

/// The answer to a [`Request::PreviewStep`]. It is `None` if that step failed.
pub type StepPreview = Option<Arc<RecordedStep>>;

/// The world after a round of requests.
pub struct WorldFrame {
    pub scene: Arc<Scene>,
    /// The one that the scene was opened from, or last saved as.
    pub file: Option<UserFile>,
    /// The settings that the scene itself has.
    pub scene_settings: Settings,
    pub world_view: WorldView,
    pub start_heights: StartHeights,
    pub options: Options,
    pub threads: usize,
    /// Of the last step, if it was recorded.
    pub paths: Option<Paths>,
    pub collisions: Vec<Collision>,
    pub preview: Option<StepPreview>,
    pub selected: Option<StoredBall>,
    /// The selected ball's latest collisions with their steps, the newest first.
    pub recent: VecDeque<(u64, Collision)>,
    /// As a share of the energy at the start, or at the last edit.
    pub energy_change: Option<f64>,
    /// The serial numbers of the balls that have passed through an obstacle, in order, if there is reason to tell.
    pub tunnelled: Option<Vec<u64>>,
    /// How many of them did so under each [`Engine`].
    pub tunnelled_counts: [usize; Engine::ALL.len()],
    /// How many balls sleep, if the world settles.
    pub asleep: Option<usize>,
    /// Whether its emitters rest, because it has all the balls that it may.
    pub is_full: bool,
    /// Whether an obstacle stalled in the last step.
    pub has_stall: bool,
    /// What would be undone, and what would be redone.
    pub history: [Option<&'static str>; 2],
    /// The revision of the work that is in no scene file, if there is any. Each edit and each jump gives a new one.
    pub unsaved: Option<u64>,
    /// How it differs from the last frame, if it is of another world.
    pub jump: Option<Jump>,
    /// The benchmark that is under way, and the share of it that is done.
    pub benchmark: Option<(BenchmarkKind, f32)>,
    pub cell_curve: Option<CellCurve>,
    pub timings: Timings,
    /// The answer to a [`Request::Advance`].
    pub batch: Option<StepBatch>,
    /// How many requests have been carried out in all.
    pub requests_done: u64,
    pub(super) checksum: OnceCell<Checksum>,
}

impl WorldFrame {
    pub fn checksum(&self) -> Checksum {
        *self.checksum.get_or_init(|| self.world_view.checksum())
    }

    /// None while the sizes are being timed, since the first rounds can be far off.
    pub fn best_cell(&self) -> Option<CellPoint> {
        let is_timing = matches!(self.benchmark, Some((BenchmarkKind::CellSizes, _)));
        self.cell_curve.as_ref().filter(|_| !is_timing)?.best().copied()
    }

    /// The look that goes into a file. A built-in caption would not suit what the user has made of its scene.
    pub fn presentation(&self, look: &Look) -> Presentation {
        let caption = self.scene.presentation().caption.filter(|_| self.file.is_some());
        Presentation { caption, color: Some(look.color_by), palette: Some(look.palette), trails: Some(look.trails) }
    }

    /// What a file that is saved now is called, without its extension.
    pub fn file_stem(&self) -> String {
        let scene = Path::new(self.scene.name()).file_stem().unwrap_or_default().to_string_lossy();
        // A file that was itself saved here loses its prefix and its numbers, or the name would grow with each save.
        let own =
            scene.strip_prefix("carom-").map(|rest| rest.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-'));
        format!("carom-{}-{}", own.unwrap_or(&scene), self.world_view.steps)
    }
}

#[derive(Default)]
pub struct StepBatch {
    pub steps: u64,
    pub time: Duration,
    pub counts: CollisionCounts,
    pub profile: Profile,
    /// Of all its steps, if they were asked for.
    pub turns: Vec<PathCorner>,
}
