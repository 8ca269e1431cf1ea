//! Where a step's time went, and how much work each stage did.

use std::ops::AddAssign;
use std::time::Duration;

use web_time::Instant;

/// A stage of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Planning the step, gathering each tile's balls and sorting them into its grid.
    Grid,
    /// The first pass of the vector filter over the grid.
    Scan,
    /// Exact predictions for the survivors of that pass, and against walls and obstacles.
    Predict,
    /// Resolving collisions, and predicting again for the balls in them.
    Events,
    /// Storing the results.
    WriteBack,
    /// Checking the halos, and all the work of tiles that had to be redone.
    Halo,
}

impl Phase {
    pub const ALL: [Self; 6] = [Self::Grid, Self::Scan, Self::Predict, Self::Events, Self::WriteBack, Self::Halo];
}

/// Times and counts, which add up over tiles, windows and steps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Profile {
    /// Thread time, by [`Phase`].
    pub phases: [Duration; Phase::ALL.len()],
    /// The part of that time during which only one thread could work.
    pub serial: Duration,
    /// Pairs that the grid offered, before any filter.
    pub candidates: u64,
    /// Pairs that reached the exact prediction.
    pub exact_tests: u64,
    /// Predictions that fell inside their window and were queued.
    pub hits: u64,
    /// Batches of events that turned out to depend on each other.
    pub undone_batches: u64,
    /// Events that were resolved, including those of copies and those that were then undone.
    pub resolved: u64,
    /// Grids that were built.
    pub spans: u64,
    pub cells: u64,
    pub windows: u64,
    /// Tiles in all windows, not counting redone ones.
    pub tiles: u64,
    /// Balls that those tiles owned.
    pub owned: u64,
    /// Other tiles' balls that were simulated alongside.
    pub halo_copies: u64,
    pub redone_tiles: u64,
    /// Windows that had to be redone as one tile.
    pub merged_windows: u64,
    /// The cell size of each tile, times the balls that it owned.
    pub cell_size_sum: f64,
    /// The halo of each tile, times the balls that it owned.
    pub halo_sum: f64,
}

impl Profile {
    /// Adds the time since `clock` to `phase`, and restarts `clock`.
    pub fn lap(&mut self, phase: Phase, clock: &mut Instant) -> Duration {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(clock, now);
        self.phases[phase as usize] += elapsed;
        elapsed
    }

    /// [`lap`](Self::lap), for work that only one thread could do.
    pub fn serial_lap(&mut self, phase: Phase, clock: &mut Instant) {
        let elapsed = self.lap(phase, clock);
        self.serial += elapsed;
    }

    /// How many balls were simulated, copies included.
    pub fn population(&self) -> u64 {
        self.owned + self.halo_copies
    }

    pub fn thread_time(&self) -> Duration {
        self.phases.iter().sum()
    }

    /// This profile as the cost of a redo: all of its time is the halo's, and its balls are not owned twice.
    pub fn as_redo(&self) -> Self {
        let mut redo = Self {
            candidates: self.candidates,
            exact_tests: self.exact_tests,
            hits: self.hits,
            resolved: self.resolved,
            redone_tiles: self.tiles,
            ..Self::default()
        };
        redo.phases[Phase::Halo as usize] = self.thread_time();
        redo
    }
}

impl AddAssign<&Self> for Profile {
    fn add_assign(&mut self, other: &Self) {
        for (sum, time) in self.phases.iter_mut().zip(other.phases) {
            *sum += time;
        }
        self.serial += other.serial;
        self.candidates += other.candidates;
        self.exact_tests += other.exact_tests;
        self.hits += other.hits;
        self.undone_batches += other.undone_batches;
        self.resolved += other.resolved;
        self.spans += other.spans;
        self.cells += other.cells;
        self.windows += other.windows;
        self.tiles += other.tiles;
        self.owned += other.owned;
        self.halo_copies += other.halo_copies;
        self.redone_tiles += other.redone_tiles;
        self.merged_windows += other.merged_windows;
        self.cell_size_sum += other.cell_size_sum;
        self.halo_sum += other.halo_sum;
    }
}
