//! One tile in one window: gather its balls and its halo, resolve their events, and write back its own.

use std::sync::atomic::AtomicBool;

use fearless_simd::{dispatch, prelude::*};
use web_time::Instant;

use super::halo::{Border, HaloDigest};
use super::zone::with_wide_neighbours;
use crate::engine::exact::broad::filter::distances_from_outline;
use crate::engine::exact::broad::grid::Grid;
use crate::engine::exact::history::BallHistory;
use crate::engine::exact::index::{Entry, set_bits};
use crate::engine::exact::local_balls::{GatherBuffers, LocalBalls};
use crate::engine::exact::nearest_image::NearestImage;
use crate::engine::exact::solver::{Solver, TileWindow};
use crate::engine::exact::stage::stage;
use crate::engine::exact::tile_stats::TileStats;
use crate::engine::exact::window::WindowJob;
use crate::engine::profile::Phase;
use crate::engine::step::{Outcome, StepError};
use crate::engine::store::{Block, Columns};
use crate::geometry::Rect;
use crate::model::Surface;

/// A tile's balls keep their order until they have travelled this many spacings, or this share of them has changed.
const TRAVEL_BETWEEN_SORTS: f64 = 2.0;
const TURNOVER_BETWEEN_SORTS: f64 = 0.08;

/// A thread's working memory.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    solver: Solver,
    memory: GatherBuffers,
    /// For sorting a block: its balls, and their order in the grid.
    unsorted: Columns,
    order: Vec<Entry>,
}

/// A region of the world, and what happened there in the current window.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Tile {
    /// The regions of all tiles cover the plane.
    pub region: Rect,
    /// The region, cut off at any seam that parts it from another.
    pub outline: Rect,
    pub stats: TileStats,
    /// Its halo as a multiple of the usual one. Redos raise it.
    pub halo_factor: f64,
    pub halo: f64,
    /// Its outline, and whatever else a redo has found that it must cover. The halo lies around this.
    pub core: Rect,
    /// Whether it has still to be simulated, or was just now.
    pub is_due: bool,
    pub was_redone: bool,
    pub outcome: Outcome,
    pub error: Option<StepError>,
    /// How many other balls shared the average ball's cell.
    pub crowding: f64,
    /// How far its block has drifted from the order of the grid. At 1 it is sorted again.
    disorder: f64,
    /// The copies that touched the region.
    pub visitors: HaloDigest,
    pub border: Border,
    /// The result of the halo check, which reads all tiles while it writes this.
    pub has_failed: AtomicBool,
}

impl Tile {
    pub fn new(region: Rect, stats: TileStats) -> Self {
        let (outline, core) = (region, region);
        Self { region, outline, core, stats, halo_factor: 1.0, is_due: true, disorder: 1.0, ..Self::default() }
    }

    /// Adds this tile's collisions to the step's.
    pub fn end_window(&mut self, step: &mut Outcome) {
        step.counts += self.outcome.counts;
        step.log.append(&mut self.outcome.log);
        step.crossings.append(&mut self.outcome.crossings);
        step.absorbed.append(&mut self.outcome.absorbed);
        step.footprints.append(&mut self.outcome.footprints);
    }

    /// `own` is the block of the source that this tile wrote, and `target` the one that it now writes.
    pub fn simulate(&mut self, job: &WindowJob, own: Option<&Block>, workspace: &mut Workspace, target: &mut Block) {
        self.outcome.clear();
        self.outcome.profile.tiles = 1;
        self.visitors = HaloDigest::default();
        self.border.clear();
        self.error = dispatch!(job.simd, simd => self.simulate_with(simd, job, own, workspace, target)).err();
    }

    fn simulate_with<S: Simd>(
        &mut self,
        simd: S,
        job: &WindowJob,
        own_block: Option<&Block>,
        workspace: &mut Workspace,
        target: &mut Block,
    ) -> Result<(), StepError> {
        StepError::if_cancelled(job.is_cancelled)?;
        let (Workspace { solver, memory, unsorted, order }, clock) = (workspace, &mut Instant::now());
        let zone = with_wide_neighbours(self.outline, 0.5 * self.halo, job).union(&self.core).grown(self.halo);
        let local = &mut stage!(simd, LocalBalls::gather(self.region, zone, own_block, job, memory));
        let (profile, owned) = (&mut self.outcome.profile, local.owned());
        (profile.owned, profile.halo_copies) = (owned as u64, (local.len() - owned) as u64);
        profile.halo_sum = if self.region == Rect::EVERYWHERE { 0.0 } else { self.halo * owned as f64 };

        if local.len() == 0 {
            self.crowding = 0.0;
            target.refill(std::iter::empty());
            return Ok(());
        }
        let write_in_order = |columns: &mut Columns, local: &LocalBalls| {
            stage!(simd, local.write(job, columns));
            columns.remove(local.ownership().1.iter().map(|entry| entry.0 as usize));
        };
        if job.context.rules.settles && local.is_all_asleep() {
            self.crowding = 0.0;
            stage!(simd, self.examine_all(job, local));
            stage!(simd, target.rewrite(simd, job.window.end, |columns| write_in_order(columns, local)));
            self.outcome.profile.lap(Phase::WriteBack, clock);
            return Ok(());
        }
        let Self { region, stats, outcome, .. } = self;
        solver.solve_window(simd, &mut TileWindow { job, region: *region, local, stats, outcome, clock })?;
        self.crowding = solver.grid.crowding;
        stage!(simd, self.collect_border_balls(simd, job, local, &solver.grid));
        if job.lists_footprints {
            self.list_footprints(job, local);
        }
        if job.context.obstacles.all().has_surface(|surface| surface == Surface::Absorbing) {
            local.drop_absorbed(&job.context.rules, &mut self.outcome.absorbed);
        }

        let spacing = self.stats.density(&local.bounds.grown(job.reach), local.len()).sqrt().recip();
        self.disorder += solver.grid.travel * self.outcome.profile.spans as f64 / spacing / TRAVEL_BETWEEN_SORTS;
        self.disorder += local.turnover() / TURNOVER_BETWEEN_SORTS;
        let write = |columns: &mut Columns| {
            if self.disorder < 1.0 {
                return write_in_order(columns, local);
            }
            self.disorder = 0.0;
            stage!(simd, local.write(job, unsorted));
            // The grid covers the halo too, and the neighbours will copy about as much again.
            list_own(local, &mut solver.grid, 2.0 * self.halo, order);
            columns.pick(unsorted, order.iter().map(|entry| entry.0 as usize));
        };
        stage!(simd, target.rewrite(simd, job.window.end, write));
        self.outcome.profile.lap(Phase::WriteBack, clock);
        Ok(())
    }

    /// Notes the balls that touched an edge of the region, for the halo check.
    #[inline(always)]
    fn collect_border_balls<S: Simd>(&mut self, simd: S, job: &WindowJob, local: &LocalBalls, grid: &Grid) {
        let reach = (1.0 + f64::from(BallHistory::FOOTPRINT_REACHES)) * grid.reach_of(&grid.levels()[0])
            + BallHistory::footprint_slack(job);
        if self.outline == Rect::EVERYWHERE {
            return;
        } else if self.outcome.profile.spans > 1
            || !NearestImage::sees_all_visits(&self.outline, &job.context.rules.seams, reach)
        {
            return self.examine_all(job, local);
        }
        // The grid's margin bounds every path, so only a ball that was binned near an edge can have touched one. Unless
        // it is active, its own track gives a tighter bound.
        let (binned, finest, edges) = (grid.binned.arrays(), &grid.levels()[0], grid.frame.edges(&self.outline));
        let rounding = (BallHistory::footprint_slack(job) * grid.frame.scale) as f32;
        for first in (0..local.len()).step_by(S::f32s::LEN) {
            let tracks = binned.load(simd, first);
            let distances = distances_from_outline::<S>(edges, &tracks) - rounding;
            let is_near = distances.simd_le(BallHistory::FOOTPRINT_REACHES * finest.margin).to_bitmask();
            if is_near == 0 {
                continue;
            }
            let own_reaches =
                tracks.dx.abs().max(tracks.dy.abs()).mul_add(BallHistory::FOOTPRINT_REACHES, tracks.radius * 1.1);
            let is_very_near = distances.simd_le(own_reaches).to_bitmask();
            let lanes = (local.len() - first).min(S::f32s::LEN) as u32;
            let is_active = (0..lanes)
                .fold(0, |bits, lane| bits | u64::from(local.active_of(Entry(first as u32 + lane)).is_some()) << lane);
            for entry in set_bits(is_near & (is_very_near | is_active) & !(u64::MAX << lanes))
                .map(|lane| Entry(first as u32 + lane))
            {
                if finest.slots.contains(&grid.slot_of_entry[..][entry].0) {
                    self.examine(entry, job, local);
                }
            }
        }
        for &entry in &grid.entry_in_slot[finest.slots.end as usize..] {
            self.examine(entry, job, local);
        }
    }

    /// Lists what each of the tile's own balls has touched, unless it slept throughout.
    fn list_footprints(&mut self, job: &WindowJob, local: &LocalBalls) {
        for entry in (0..local.ownership().0.0).map(Entry).filter(|&entry| !local.sleeps_undisturbed(entry)) {
            let (body, history) = local.at_end(entry, job);
            if !body.contacts.is_asleep() && self.region.owns(local.first_center(entry)) {
                self.outcome.footprints.push((body.id, history.footprint(&body)));
            }
        }
    }

    #[inline(always)]
    fn examine_all(&mut self, job: &WindowJob, local: &LocalBalls) {
        (0..local.len() as u32).for_each(|entry| self.examine(Entry(entry), job, local));
    }

    #[inline(always)]
    fn examine(&mut self, entry: Entry, job: &WindowJob, local: &LocalBalls) {
        let (body, history) = local.at_end(entry, job);
        let footprint = history.footprint(&body);
        if job.context.rules.seams.overlap(&footprint, &self.outline) & !self.outline.surrounds(&footprint) {
            match self.region.owns(local.first_center(entry)) {
                true => self.border.push(footprint, history.signature(&body)),
                false => self.visitors.add(history.signature(&body)),
            }
        }
    }
}

/// Lists the tile's own balls in the order of the grid, which this spoils. Those within `rim` of its left and right
/// sides are kept apart, so that a neighbour finds its halo in a few runs.
fn list_own(local: &LocalBalls, grid: &mut Grid, rim: f64, order: &mut Vec<Entry>) {
    let (first_copy, departed) = local.ownership();
    order.clear();
    for &entry in departed {
        grid.entry_in_slot[..][grid.slot_of_entry[..][entry]] = first_copy;
    }
    for slots in grid.strips(rim) {
        let entries = &grid.entry_in_slot[slots];
        match entries.iter().max() {
            Some(&last) if last >= first_copy => order.extend(entries.iter().filter(|&&entry| entry < first_copy)),
            _ => order.extend_from_slice(entries),
        }
    }
    debug_assert_eq!(order.len(), local.owned());
}
