//! One window over all tiles: simulate each, check the halos, and redo those that fail.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rayon::prelude::*;
use web_time::Instant;

use super::halo;
use super::tile::{Tile, Workspace};
use crate::engine::exact::window::WindowJob;
use crate::engine::profile::{Phase, Profile};
use crate::engine::step::{Outcome, StepError};
use crate::engine::store::Block;
use crate::geometry::Rect;

/// Below this many tiles, waking the threads costs more than checking the halos on one.
const TILES_FOR_PARALLEL_CHECK: usize = 48;
/// A thread with no tile left stays awake this long for the others, since waking it again takes about as long.
const SPIN_WAIT: Duration = Duration::from_micros(150);

pub(crate) struct WindowPass<'a> {
    pub job: WindowJob<'a>,
    pub tiles: &'a mut [Tile],
    /// One for each tile.
    pub blocks: &'a mut [Block],
    /// One for each thread that may work.
    pub workspaces: &'a mut [Workspace],
    /// The outlines that failed the latest halo check.
    pub failed: &'a mut Vec<Rect>,
}

impl WindowPass<'_> {
    /// Every tile must be due, and have its halo.
    pub fn run(mut self, outcome: &mut Outcome) -> Result<(), StepError> {
        outcome.profile.windows += 1;
        self.simulate_due_tiles()?;
        for tile in self.tiles.iter() {
            outcome.profile += &tile.outcome.profile;
        }
        if let [only] = &self.tiles {
            only.error.map_or(Ok(()), Err)?;
        } else if !self.redo_until_halos_hold(&mut outcome.profile)? {
            return self.run_merged(outcome);
        }
        self.tiles.iter_mut().for_each(|tile| tile.end_window(outcome));
        Ok(())
    }

    /// Returns how many threads it had work for.
    fn simulate_due_tiles(&mut self) -> Result<usize, StepError> {
        let unfinished = AtomicUsize::new(self.tiles.iter().filter(|tile| tile.is_due).count());
        let workers = self.workspaces.len().min(unfinished.load(Ordering::Relaxed));
        let due = Mutex::new(
            self.tiles.iter_mut().zip(self.blocks.iter_mut()).enumerate().filter(|(_, (tile, _))| tile.is_due),
        );
        let take = || due.lock().expect("no thread panics while it holds the lock").next();
        let work = |workspace: &mut Workspace| {
            while let Some((index, (tile, block))) = take() {
                tile.simulate(&self.job, self.job.source.blocks().get(index), workspace, block);
                unfinished.fetch_sub(1, Ordering::Relaxed);
            }
            let idle_since = Instant::now();
            while unfinished.load(Ordering::Relaxed) > 0 && idle_since.elapsed() < SPIN_WAIT {
                std::thread::yield_now();
            }
        };
        match &mut self.workspaces[..workers] {
            [workspace] => work(workspace),
            workspaces => workspaces.par_iter_mut().with_max_len(1).for_each(work),
        }
        let is_cancelled = self.tiles.iter().any(|tile| tile.is_due && tile.error == Some(StepError::Cancelled));
        if is_cancelled { Err(StepError::Cancelled) } else { Ok(workers) }
    }

    /// Redoes tiles with ever wider halos until all pass the check together. Returns false if one tile for the whole
    /// world is needed, or would be cheaper.
    fn redo_until_halos_hold(&mut self, profile: &mut Profile) -> Result<bool, StepError> {
        let (mut budget, seams) = (3 * self.job.source.len() as u64, &self.job.context.rules.seams);
        for round in 0.. {
            // A wedge inside a tile may be an artefact of its halo, so only a merged run may report one. One that lies
            // outside the tile's region probably is, and gets a second try.
            let is_wedged_at_home =
                |tile: &Tile| matches!(tile.error, Some(StepError::Wedged(wedge)) if tile.region.owns(wedge.position));
            if self.tiles.iter().any(|tile| is_wedged_at_home(tile) || (round > 0 && tile.error.is_some())) {
                return Ok(false);
            }
            self.check_halos(profile);
            if self.failed.is_empty() {
                break;
            }
            for index in 0..self.tiles.len() {
                let Tile { outline, border, outcome, .. } = &self.tiles[index];
                // The wrong version of a ball is nearly always the copy, so its owner is not redone at first.
                let is_concerned = |failed: &Rect| outline == failed || (round > 0 && border.reaches(failed, seams));
                if self.failed.iter().any(is_concerned) {
                    let Some(left) = budget.checked_sub(1 + outcome.profile.population()) else { return Ok(false) };
                    budget = left;
                    self.widen_for_redo(index);
                }
            }
            let is_serial = self.simulate_due_tiles()? < self.workspaces.len().max(2);
            let redone = || self.tiles.iter().filter(|tile| tile.is_due).map(|tile| &tile.outcome.profile);
            redone().for_each(|redone| *profile += &redone.as_redo());
            // Every thread waits for the longest of them.
            profile.serial += redone().map(Profile::thread_time).max().filter(|_| is_serial).unwrap_or_default();
        }
        Ok(true)
    }

    /// Doubles a tile's halo, and lays it around the whole paths of the balls that came into its region.
    fn widen_for_redo(&mut self, index: usize) {
        let (region, seams) = (self.tiles[index].outline, &self.job.context.rules.seams);
        let senders = self.tiles.iter().filter(|other| other.outline != region && other.border.reaches(&region, seams));
        let visits = senders.fold(region, |visits, other| visits.union(&other.border.visits_to(&region, seams)));
        let tile = &mut self.tiles[index];
        (tile.is_due, tile.was_redone) = (true, true);
        (tile.core, tile.halo) = (tile.core.union(&visits), 2.0 * tile.halo.max(self.job.reach));
    }

    /// Lists the outlines of the tiles that wedged, or else of those that fail the halo check. Afterwards no tile is due.
    fn check_halos(&mut self, profile: &mut Profile) {
        let (tiles, seams) = (&*self.tiles, &self.job.context.rules.seams);
        let has_wedge = tiles.iter().any(|tile| tile.error.is_some());
        let check = |(index, tile): (usize, &Tile)| {
            let others = tiles[..index].iter().chain(&tiles[index + 1..]).map(|other| &other.border);
            let has_failed = if has_wedge {
                tile.error.is_some()
            } else {
                !halo::holds(&tile.outline, seams, tile.visitors, others)
            };
            tile.has_failed.store(has_failed, Ordering::Relaxed);
        };
        let mut clock = Instant::now();
        if tiles.len() < TILES_FOR_PARALLEL_CHECK || self.workspaces.len() == 1 {
            tiles.iter().enumerate().for_each(check);
        } else {
            tiles.par_iter().enumerate().for_each(check);
            profile.lap(Phase::Halo, &mut clock);
        }
        self.failed.clear();
        for tile in self.tiles.iter_mut() {
            tile.is_due = false;
            self.failed.extend(tile.has_failed.get_mut().then_some(tile.outline));
        }
        profile.serial_lap(Phase::Halo, &mut clock);
    }

    /// Runs the window as a single tile, which is always right.
    fn run_merged(self, outcome: &mut Outcome) -> Result<(), StepError> {
        let mut whole = Tile::new(Rect::EVERYWHERE, self.tiles[0].stats);
        self.blocks.iter_mut().for_each(|block| block.refill(std::iter::empty()));
        whole.simulate(&self.job, None, &mut self.workspaces[0], &mut self.blocks[0]);
        outcome.profile += &whole.outcome.profile.as_redo();
        outcome.profile.serial += whole.outcome.profile.thread_time();
        outcome.profile.merged_windows += 1;
        whole.error.map_or(Ok(()), Err)?;
        whole.end_window(outcome);
        Ok(())
    }
}
