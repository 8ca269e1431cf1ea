//! The fast engine. It gives the reference engine's bits, using a grid, a vector filter and parallel tiles.
//!
//! A substep is cut into windows of time, and the world into tiles. Each window goes:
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
mod events;
mod history;
mod index;
mod local_balls;
mod nearest_image;
mod solver;
mod stage;
mod surface_scan;
mod tile_stats;
mod tiles;
mod window;

use fearless_simd::Level;
use web_time::Instant;

use self::tiles::pass::WindowPass;
use self::tiles::tile::{Tile, Workspace};
use self::tiles::tuner::Tuner;
use self::window::WindowJob;
use super::options::Options;
use super::profile::Phase;
use super::step::{Outcome, StepError, StepInput};
use super::store::{Block, Spares, Store};
use crate::geometry::Rect;

const MOST_SURPLUS_BLOCKS: usize = 16;

pub(super) struct ExactEngine {
    pub simd: Level,
    /// More tiles at once than there are cores would only add halos and evict each other's caches.
    pub cores: usize,
    tuner: Tuner,
    pub tiles: Vec<Tile>,
    /// One for each thread that can run at once, so that a tile's working memory is already in its cache.
    workspaces: Vec<Workspace>,
    /// Windows write to these in turn. The world's own store is untouched until the step has succeeded.
    scratch: [Store; 2],
    spares: Spares,
    failed: Vec<Rect>,
}

impl ExactEngine {
    pub fn new(options: Options) -> Self {
        let (tiles, workspaces, scratch, spares, failed) = Default::default();
        let cores = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
        Self {
            simd: options.simd_level(),
            cores,
            tuner: Tuner::new(options),
            tiles,
            workspaces,
            scratch,
            spares,
            failed,
        }
    }

    pub fn step(&mut self, store: &mut Store, input: StepInput, outcome: &mut Outcome) -> Result<(), StepError> {
        let StepInput { context, threads, .. } = input;
        let (mut clock, workers) = (Instant::now(), threads.count().min(self.cores));
        self.tuner.begin_step(store, &context.rules, workers, &mut self.tiles);
        self.spares.unshare(&mut self.scratch[0]);
        // A large world is loaded in smaller blocks than its tiles write, and their memory would lie unused.
        if self.scratch[0].blocks().len() > self.tiles.len() + MOST_SURPLUS_BLOCKS {
            self.scratch[0] = Store::default();
            crate::memory::release_freed();
        }
        self.workspaces.resize_with(workers.min(self.tiles.len()), Workspace::default);
        outcome.profile.serial_lap(Phase::Grid, &mut clock);

        let is_parallel = self.workspaces.len() > 1;
        let mut run = || self.run_windows(store, input, outcome);
        if is_parallel { threads.enter(run) } else { run() }?;
        debug_assert_eq!(store.len(), self.scratch[0].len() + outcome.absorbed.len(), "each ball has just one owner");
        std::mem::swap(store, &mut self.scratch[0]);
        self.tuner.end_step(outcome.counts.total());
        Ok(())
    }

    /// Leaves the end of the step in `scratch[0]`.
    fn run_windows(&mut self, start: &Store, input: StepInput, outcome: &mut Outcome) -> Result<(), StepError> {
        let StepInput { context, options, is_cancelled, lists_footprints, .. } = input;
        let Self { simd, tuner, tiles, workspaces, scratch: [latest, spare], failed, .. } = self;
        let mut now = 0.0;
        while now < context.rules.dt {
            if now > 0.0 {
                std::mem::swap(latest, spare);
            }
            let source = if now == 0.0 { start } else { &*spare };
            let window = tuner.begin_window(now, source, &context.rules, tiles);
            let (reach, interior) = (tuner.reach(window.duration()), context.obstacles.interior());
            let job = WindowJob {
                source,
                context,
                options,
                simd: *simd,
                is_cancelled,
                lists_footprints,
                window,
                reach,
                interior,
            };
            latest.blocks_mut().resize_with(tiles.len(), Block::default);

            let (earlier_profile, earlier_collisions) = (std::mem::take(&mut outcome.profile), outcome.counts.total());
            WindowPass { job, tiles, blocks: latest.blocks_mut(), workspaces, failed }.run(outcome)?;
            let (travel, collisions) =
                (source.extent().speed * window.duration(), outcome.counts.total() - earlier_collisions);
            tuner.end_window(travel, &outcome.profile, collisions, workspaces.len(), tiles);
            outcome.profile += &earlier_profile;
            now = window.end;
        }
        Ok(())
    }
}
