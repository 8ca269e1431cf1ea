//! Results as they are saved in JSON. docs/measuring.md explains each field.
//!
//! Saved results must open in every later release: add fields with a serde default, and never rename or drop one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CellVerdict, Comparison, Gate, Machine, StressVerdict};
use crate::choice::Choice;
use crate::engine::Engine;
use crate::physics::CollisionCounts;

/// The version of all of carom's JSON.
pub const JSON_FORMAT: u64 = 1;

/// The output of `bench`, `sweep` or `stress`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Results {
    pub format: u64,
    /// A shell command that repeats the run.
    pub command: String,
    pub machine: Machine,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    pub interrupted: bool,
    pub results: Vec<Measurement>,
    /// Of a sweep: the fastest of `results`, or the one that is advised among its ties.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<Measurement>,
    /// Of a sweep: the automatic cell size, for each ball count and thread count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub automatic: Vec<Measurement>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub verdicts: Vec<CellVerdict>,
    #[serde(default, flatten)]
    pub stress: Option<StressVerdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
}

/// One scene, timed with one set of options.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub scene: String,
    /// The mean over the timed steps.
    pub balls: usize,
    /// How many the scene began with, if balls may come or go.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_balls: Option<usize>,
    pub rects: usize,
    #[serde(default)]
    pub segments: usize,
    pub dt: f64,
    /// In each step.
    #[serde(default = "one_substep")]
    pub substeps: u32,
    pub mean_diameter: f64,
    pub engine: String,
    pub threads: usize,
    pub simd: String,
    /// `None` for the reference engine, which has no grid.
    pub cell_size: Option<f64>,
    pub cell_size_is_automatic: bool,
    pub warmup: u64,
    pub steps: u64,
    pub repeats: usize,
    pub checksum: String,
    pub step_ms: StepTimes,
    /// Of `stress`: the p99 of its frames without the machine's bursts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_p99_ms: Option<f64>,
    pub collisions: Collisions,
    pub squeezed: u64,
    #[serde(default)]
    pub pinned: u64,
    #[serde(flatten)]
    pub flow: Flow,
    pub collisions_per_second: f64,
    pub ball_steps_per_second: f64,
    pub real_time_multiple: f64,
    pub candidates_per_step: f64,
    pub phases_ms: BTreeMap<String, f64>,
    pub counts: Counts,
    pub occupancy: Option<Occupancy>,
    pub energy_drift: Option<f64>,
    pub max_overlap: f64,
    pub escaped: usize,
    pub tunnelled: Option<usize>,
    pub peak_memory_bytes: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub render: Option<RenderRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Against>,
    pub warnings: Vec<String>,
    /// Every timed step in milliseconds, by repeat. It is exported as CSV only.
    #[serde(skip)]
    pub samples: Vec<Vec<f64>>,
}

impl Measurement {
    /// The size that was asked for.
    pub fn scene_balls(&self) -> usize {
        self.start_balls.unwrap_or(self.balls)
    }
}

/// What emitters and obstacles did, as in [`CollisionCounts`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Flow {
    pub emitted: u64,
    pub absorbed: u64,
    pub blocked: u64,
    pub stalls: u64,
}

impl From<CollisionCounts> for Flow {
    fn from(CollisionCounts { emitted, absorbed, blocked, stalls, .. }: CollisionCounts) -> Self {
        Self { emitted, absorbed, blocked, stalls }
    }
}

fn one_substep() -> u32 {
    1
}

/// How another program did on the same work, in rounds that alternated with this one's repeats.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Against {
    pub program: String,
    /// This one's time over the other's: the trimmed geometric mean over the rounds.
    pub ratio: f64,
    /// Its 95% confidence interval, from two rounds or more.
    pub ci95: Option<[f64; 2]>,
    /// The other's counts.
    #[serde(default)]
    pub candidates_per_step: f64,
    #[serde(default)]
    pub exact_tests_per_step: f64,
    /// The other's mean step in each round, in milliseconds.
    pub repeat_means: Vec<f64>,
}

/// Wall times in milliseconds, over all steps of all repeats.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepTimes {
    pub mean: f64,
    pub median: f64,
    pub p99: f64,
    pub worst: f64,
    /// The mean and the greatest of the steps, each with its least time in any repeat.
    pub quiet_mean: Option<f64>,
    pub busiest: Option<f64>,
    /// The 95% confidence interval of the mean, from two repeats or more.
    pub ci95: Option<[f64; 2]>,
    pub repeat_means: Vec<f64>,
    pub repeat_medians: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Collisions {
    pub ball: u64,
    pub rect: u64,
    #[serde(default)]
    pub segment: u64,
    pub wall: u64,
    pub guarded: u64,
}

impl From<CollisionCounts> for Collisions {
    fn from(CollisionCounts { ball, rect, segment, wall, guarded, .. }: CollisionCounts) -> Self {
        Self { ball, rect, segment, wall, guarded }
    }
}

/// The work of the average step, and the engine's choices for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counts {
    pub cells: f64,
    pub exact_tests: f64,
    pub hits: f64,
    pub halo_copies: f64,
    pub redone_tiles: f64,
    pub merged_windows: f64,
    pub windows: f64,
    pub tiles: f64,
    pub tile_balls: f64,
    pub halo: f64,
    /// The share of thread time during which only one thread could work.
    pub serial_share: f64,
}

/// How the balls fill the cells of a grid over the world, at the end of the run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Occupancy {
    pub mean: f64,
    pub worst: usize,
    /// Pairs of a number of balls and how many cells hold that many.
    pub histogram: Vec<(usize, u64)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AdapterRecord {
    pub adapter: String,
    pub backend: String,
    pub driver: String,
    pub software: bool,
    pub size: [u32; 2],
}

/// The cost of drawing the average frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RenderRecord {
    #[serde(flatten)]
    pub target: AdapterRecord,
    pub upload_ms: f64,
    pub draw_ms: f64,
    pub gpu_ms: Option<f64>,
    pub bytes_uploaded: f64,
    /// The step, the upload and the draw together.
    pub frame_ms: StepTimes,
}

impl Measurement {
    pub fn ran_on(&self, engine: Engine) -> bool {
        self.engine == engine.name()
    }

    pub fn given_cell_size(&self) -> Option<f64> {
        self.cell_size.filter(|_| !self.cell_size_is_automatic)
    }

    /// The times that must fit a frame rate: of whole frames if they were drawn, and otherwise of steps.
    pub fn frame_times(&self) -> &StepTimes {
        self.render.as_ref().map_or(&self.step_ms, |render| &render.frame_ms)
    }

    /// What `stress` held to its budget.
    pub fn judged_p99(&self) -> f64 {
        self.own_p99_ms.unwrap_or(self.frame_times().p99)
    }
}

impl Results {
    pub fn new(command: String) -> Self {
        Self { format: JSON_FORMAT, command, machine: Machine::this_one(), ..Self::default() }
    }
}
