//! The fast engine. It gives the reference engine's bits, using a grid, a vector filter and parallel tiles.
//!
//! A step is cut into windows of time, and the world into tiles. Each window goes:
//!
//! ```text
//!               ┌ tile 0: gather → grid → scan → events → write back ┐
//! source store ─┼ tile 1: ...                                        ┼─ halo check ─→ target store
//!               └ tile n: ...          ↑                             ┘      │ a tile fails
//!                                      └──── redo it with a wider halo ─────┘
//! ```
//!
//! Tiles only read the source store, and each writes one block of the target, so they need no locks.

mod batch;
mod filter;
mod flight;
mod grid;
mod halo;
mod layout;
mod movers;
mod pairs;
mod partition;
mod queue;
mod search;
mod stage;
mod surfaces;
mod survivors;
mod tile;
mod track;
mod tuner;

use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::time::Instant;

use fearless_simd::Level;
use rayon::prelude::*;

use self::flight::Flight;
use self::tile::{Job, Tile, Window};
use self::tuner::{Plan, Tuner};
use super::store::{Block, Store};
use super::threads::Threads;
use super::world::{Arena, Outcome};
use super::{Options, Phase, Profile};
use crate::geometry::Rect;
use crate::physics::Wedge;

/// Below this many tiles, waking the threads costs more than checking the halos on one.
const TILES_FOR_PARALLEL_CHECK: usize = 48;

pub(super) struct ExactEngine {
    options: Options,
    pub simd: Level,
    tuner: Tuner,
    tiles: Vec<Tile>,
    /// One for each thread that can run at once, so that a tile's working memory is already in its cache.
    flights: Vec<Flight>,
    /// Windows write to these in turn. The world's own store is untouched until the step has succeeded.
    scratch: [Store; 2],
    /// The regions that failed the latest halo check.
    failed: Vec<Rect>,
}

impl ExactEngine {
    pub fn new(options: Options, threads: usize) -> Self {
        // More tiles in flight than cores would only add halos and evict each other's caches.
        let workers = threads.min(std::thread::available_parallelism().map_or(threads, usize::from));
        Self {
            options,
            simd: options.simd_level(),
            tuner: Tuner::new(options, workers),
            tiles: Vec::new(),
            flights: std::iter::repeat_with(Flight::default).take(workers).collect(),
            scratch: Default::default(),
            failed: Vec::new(),
        }
    }

    pub fn step(
        &mut self,
        store: &mut Store,
        arena: &Arena,
        threads: &Threads,
        outcome: &mut Outcome,
    ) -> Result<(), Wedge> {
        let mut clock = Instant::now();
        let plan = self.tuner.plan(store, &arena.rules, &mut self.tiles);
        outcome.profile.serial_lap(Phase::Grid, &mut clock);

        let is_parallel = self.tiles.len() > 1 && self.flights.len() > 1;
        let mut run = || self.run_windows(store, arena, &plan, outcome);
        if is_parallel { threads.enter(run) } else { run() }?;
        std::mem::swap(store, &mut self.scratch[0]);
        self.tuner.learn(outcome);
        Ok(())
    }

    /// Each tile's region and halo in the last window.
    #[cfg(feature = "graphics")]
    pub fn tile_outlines(&self) -> impl Iterator<Item = (Rect, f64)> {
        self.tiles.iter().map(|tile| (tile.region, tile.halo))
    }

    /// Leaves the end of the step in `scratch[0]`.
    fn run_windows(&mut self, start: &Store, arena: &Arena, plan: &Plan, outcome: &mut Outcome) -> Result<(), Wedge> {
        let [latest, spare] = &mut self.scratch;
        for index in 0..plan.windows {
            if index > 0 {
                std::mem::swap(latest, spare);
            }
            let job = Job {
                source: if index == 0 { start } else { spare },
                arena,
                window: Window::new(index, plan.windows, arena.rules.dt),
                options: &self.options,
                simd: self.simd,
                reach: plan.reach,
                position_slack: 1e-13 * arena.rules.walls.size().sum_abs(),
            };
            latest.blocks.resize_with(self.tiles.len(), Block::default);
            WindowRun {
                job,
                tiles: &mut self.tiles,
                blocks: &mut latest.blocks,
                flights: &mut self.flights,
                failed: &mut self.failed,
            }
            .run(outcome)?;
        }
        Ok(())
    }
}

/// One window of time over all tiles.
struct WindowRun<'a> {
    job: Job<'a>,
    tiles: &'a mut [Tile],
    /// One for each tile.
    blocks: &'a mut [Block],
    flights: &'a mut [Flight],
    failed: &'a mut Vec<Rect>,
}

impl WindowRun<'_> {
    fn run(mut self, outcome: &mut Outcome) -> Result<(), Wedge> {
        outcome.profile.windows += 1;
        self.tiles.iter_mut().for_each(|tile| tile.begin_window(&self.job));
        self.simulate_due_tiles();
        for tile in self.tiles.iter() {
            outcome.profile += &tile.outcome.profile;
        }
        if let [only] = &self.tiles {
            only.wedge.map_or(Ok(()), Err)?;
        } else if !self.redo_until_halos_hold(outcome) {
            return self.run_merged(outcome);
        }
        for tile in self.tiles {
            tile.end_window(outcome);
        }
        Ok(())
    }

    fn simulate_due_tiles(&mut self) {
        let workers = self.flights.len().min(self.tiles.iter().filter(|tile| tile.is_due).count());
        let due = Mutex::new(self.tiles.iter_mut().zip(self.blocks.iter_mut()).filter(|(tile, _)| tile.is_due));
        let take = || due.lock().expect("no thread panics while it holds the lock").next();
        let work = |flight: &mut Flight| {
            while let Some((tile, block)) = take() {
                tile.simulate(&self.job, flight, block);
            }
        };
        match &mut self.flights[..workers] {
            [flight] => work(flight),
            flights => flights.par_iter_mut().with_max_len(1).for_each(work),
        }
    }

    /// Redoes tiles with ever wider halos until all pass the check together. Returns false if one tile for the whole
    /// world is needed, or would be cheaper.
    fn redo_until_halos_hold(&mut self, outcome: &mut Outcome) -> bool {
        let mut budget = 3 * self.job.source.len() as u64;
        for round in 0.. {
            // A wedge inside a tile may be an artefact of its halo, so only a merged run may report one.
            if self.tiles.iter().any(|tile| tile.wedge.is_some()) {
                return false;
            }
            self.check_halos(&mut outcome.profile);
            if self.failed.is_empty() {
                break;
            }
            // The wrong version of a ball is nearly always the copy, so its owner is not redone at first.
            let is_concerned =
                |tile: &Tile, region: &Rect| tile.region == *region || (round > 0 && tile.border.reaches(region));
            for tile in self.tiles.iter_mut() {
                if self.failed.iter().any(|region| is_concerned(tile, region)) {
                    tile.widen_for_redo(&self.job);
                    let Some(left) = budget.checked_sub(1 + tile.population()) else { return false };
                    budget = left;
                }
            }
            self.redo_due_tiles(outcome);
        }
        true
    }

    fn redo_due_tiles(&mut self, outcome: &mut Outcome) {
        self.simulate_due_tiles();
        for tile in self.tiles.iter().filter(|tile| tile.is_due) {
            outcome.profile += &tile.outcome.profile.as_redo();
        }
    }

    /// Lists the regions of the tiles that fail the halo check in `self.failed`. Afterwards no tile is due.
    fn check_halos(&mut self, profile: &mut Profile) {
        let tiles = &*self.tiles;
        let check = |(index, tile): (usize, &Tile)| {
            let others = tiles[..index].iter().chain(&tiles[index + 1..]).map(|other| &other.border);
            tile.has_failed.store(!halo::holds(&tile.region, tile.visitors, others), Ordering::Relaxed);
        };
        let mut clock = Instant::now();
        if tiles.len() < TILES_FOR_PARALLEL_CHECK || self.flights.len() == 1 {
            tiles.iter().enumerate().for_each(check);
        } else {
            tiles.par_iter().enumerate().for_each(check);
            profile.lap(Phase::Halo, &mut clock);
        }
        self.failed.clear();
        for tile in self.tiles.iter_mut() {
            tile.is_due = false;
            self.failed.extend(tile.has_failed.get_mut().then_some(tile.region));
        }
        profile.serial_lap(Phase::Halo, &mut clock);
    }

    /// Runs the window as a single tile, which is always right.
    fn run_merged(self, outcome: &mut Outcome) -> Result<(), Wedge> {
        let mut whole = Tile::new(Rect::EVERYWHERE, self.tiles[0].habits);
        self.blocks.iter_mut().for_each(|block| block.reset(0, false));
        whole.simulate(&self.job, &mut self.flights[0], &mut self.blocks[0]);
        outcome.profile += &whole.outcome.profile.as_redo();
        outcome.profile.serial += whole.outcome.profile.thread_time();
        outcome.profile.merged_windows += 1;
        whole.wedge.map_or(Ok(()), Err)?;
        whole.end_window(outcome);
        Ok(())
    }
}
