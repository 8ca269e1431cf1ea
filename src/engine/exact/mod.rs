//! The fast engine. It gives the reference engine's bits, using a grid, a vector filter and parallel tiles.
//!
//! A step is cut into windows of time, and the world into tiles. Each window goes:
//!
//! ```text
//!               ┌ tile 0: gather → (grid → scan → events)+ → write back ┐
//! source store ─┼ tile 1: ...                                           ┼─ halo check ─→ target store
//!               └ tile n: ...          ↑                                ┘      │ a tile fails
//!                                      └────── redo it with a wider halo ──────┘
//! ```
//!
//! Tiles only read the source store, and each writes one block of the target, so they need no locks.

mod broad;
mod chart;
mod events;
mod flight;
mod habits;
mod index;
mod roster;
mod stage;
mod surface_scan;
mod tiles;
mod trace;
mod window;

use fearless_simd::Level;
use web_time::Instant;

use self::tiles::round::Round;
use self::tiles::tile::{Tile, Workbench};
use self::tiles::tuner::Tuner;
use self::window::Job;
use super::options::Options;
use super::profile::Phase;
use super::step::{Arena, CancelCheck, Outcome, StepError};
use super::store::{Block, Store};
use super::threads::Threads;
use crate::geometry::Rect;

pub(super) struct ExactEngine {
    options: Options,
    pub simd: Level,
    /// More tiles in flight than there are cores would only add halos and evict each other's caches.
    pub cores: usize,
    tuner: Tuner,
    tiles: Vec<Tile>,
    /// One for each thread that can run at once, so that a tile's working memory is already in its cache.
    workbenches: Vec<Workbench>,
    /// Windows write to these in turn. The world's own store is untouched until the step has succeeded.
    scratch: [Store; 2],
    failed: Vec<Rect>,
}

impl ExactEngine {
    pub fn new(options: Options) -> Self {
        let (tiles, workbenches, scratch, failed) = Default::default();
        let cores = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
        Self {
            options,
            simd: options.simd_level(),
            cores,
            tuner: Tuner::new(options),
            tiles,
            workbenches,
            scratch,
            failed,
        }
    }

    pub fn step(
        &mut self,
        store: &mut Store,
        arena: &Arena,
        threads: &Threads,
        is_cancelled: CancelCheck,
        outcome: &mut Outcome,
    ) -> Result<(), StepError> {
        if arena.rules.settles && store.blocks.iter().all(|block| block.columns().is_all_asleep()) {
            return StepError::if_cancelled(is_cancelled);
        }
        let (mut clock, workers) = (Instant::now(), threads.count().min(self.cores));
        self.tuner.begin_step(store, &arena.rules, workers, &mut self.tiles);
        self.workbenches.resize_with(workers.min(self.tiles.len()), Workbench::default);
        outcome.profile.serial_lap(Phase::Grid, &mut clock);

        let is_parallel = self.workbenches.len() > 1;
        let mut run = || self.run_windows(store, arena, is_cancelled, outcome);
        if is_parallel { threads.enter(run) } else { run() }?;
        debug_assert_eq!(store.len(), self.scratch[0].len(), "each ball has just one owner");
        std::mem::swap(store, &mut self.scratch[0]);
        self.tuner.end_step(outcome.counts.total());
        Ok(())
    }

    /// Each tile's region and halo in the last window.
    pub fn tile_outlines(&self) -> impl Iterator<Item = (Rect, f64)> {
        self.tiles.iter().map(|tile| (tile.region, tile.halo))
    }

    /// Leaves the end of the step in `scratch[0]`.
    fn run_windows(
        &mut self,
        start: &Store,
        arena: &Arena,
        is_cancelled: CancelCheck,
        outcome: &mut Outcome,
    ) -> Result<(), StepError> {
        let Self { options, simd, tuner, tiles, workbenches, scratch: [latest, spare], failed, .. } = self;
        let mut now = 0.0;
        while now < arena.rules.dt {
            if now > 0.0 {
                std::mem::swap(latest, spare);
            }
            let source = if now == 0.0 { start } else { &*spare };
            let window = tuner.begin_window(now, source, &arena.rules, tiles);
            let (reach, inland) = (tuner.reach(window.duration()), arena.obstacles.inland());
            let job = Job { source, arena, options, simd: *simd, is_cancelled, window, reach, inland };
            latest.blocks.resize_with(tiles.len(), Block::default);

            let (earlier_profile, earlier_collisions) = (std::mem::take(&mut outcome.profile), outcome.counts.total());
            Round { job, tiles, blocks: &mut latest.blocks, workbenches, failed }.run(outcome)?;
            let (travel, collisions) =
                (source.extent().speed * window.duration(), outcome.counts.total() - earlier_collisions);
            tuner.end_window(travel, &outcome.profile, collisions, workbenches.len(), tiles);
            outcome.profile += &earlier_profile;
            now = window.end;
        }
        Ok(())
    }
}
