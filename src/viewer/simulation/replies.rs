//! What the world tells the viewer.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::cell_benchmark::CellCurve;
use super::machine_benchmark::Timings;
use super::requests::BenchmarkKind;
use crate::choice::Choice;
use crate::engine::{Engine, Options, PathCorner, Paths, Profile, StoredBall, WorldView};
use crate::model::{Checksum, Settings, StartHeights};
use crate::physics::{Collision, CollisionCounts};
use crate::render::RecordedStep;
use crate::scene::Scene;
use crate::viewer::user_file::UserFile;

pub enum Reply {
    Frame(Box<WorldFrame>),
    /// The next frame is of another world than the last. The text is for the user, and may be empty.
    Jumped(Jump, String),
    Saved(PathBuf),
    /// To be read together with the reply before it.
    Noted(String),
    Refused(String),
    Wedged(String),
    /// A step was given up because it took too long.
    #[cfg(target_family = "wasm")]
    Stalled(String),
    /// The simulation has died, and will answer no more.
    #[cfg(not(target_family = "wasm"))]
    Broken(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jump {
    /// To another moment or another start of the same scene.
    Within,
    ToAnotherScene,
}

/// The world after a round of requests.
pub struct WorldFrame {
    pub scene: Arc<Scene>,
    /// The one that the scene was opened from, or last saved as.
    pub file: Option<UserFile>,
    /// The settings that the scene itself has.
    pub scene_settings: Settings,
    pub world_view: WorldView<'static>,
    pub start_heights: StartHeights,
    pub options: Options,
    pub threads: usize,
    /// Of the last step, if it was recorded.
    pub paths: Option<Paths>,
    pub collisions: Vec<Collision>,
    /// The answer to a [`Request::PreviewStep`](super::Request::PreviewStep), which is `None` within if that step failed.
    pub coming: Option<Option<Arc<RecordedStep>>>,
    pub selected: Option<StoredBall>,
    /// The selected ball's latest collisions with their steps, the newest first.
    pub recent: VecDeque<(u64, Collision)>,
    /// As a share of the energy at the start, or at the last edit.
    pub energy_change: Option<f64>,
    /// The ids of the balls that have passed through an obstacle, in order, if there is reason to tell.
    pub tunnelled: Option<Vec<u32>>,
    /// How many of them did so under each [`Engine`].
    pub tunnelled_counts: [usize; Engine::ALL.len()],
    /// How many balls sleep, if the world settles.
    pub asleep: Option<usize>,
    /// What would be undone, and what would be redone.
    pub history: [Option<&'static str>; 2],
    /// Whether the user has done work that is in no scene file.
    pub is_unsaved: bool,
    /// It changes with each edit, and each jump to another world.
    #[cfg(any(test, target_family = "wasm"))]
    pub revision: u64,
    /// The benchmark that is under way, and the share of it that is done.
    pub benchmark: Option<(BenchmarkKind, f32)>,
    pub cell_curve: Option<CellCurve>,
    pub timings: Timings,
    /// The answer to a [`Request::Advance`](super::Request::Advance).
    pub batch: Option<StepBatch>,
    /// How many requests have been carried out in all.
    pub requests_done: u64,
    pub(super) checksum: OnceCell<Checksum>,
}

impl WorldFrame {
    pub fn checksum(&self) -> Checksum {
        *self.checksum.get_or_init(|| self.world_view.balls.checksum())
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
