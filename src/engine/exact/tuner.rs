//! Chooses windows, tiles, halos and cell sizes as the scene changes.
//!
//! Every choice comes from counts and never from clocks, so that a run repeats exactly, down to its candidate pairs.
//! No choice affects the result. The constants come from sweeps of the built-in scenes.

use super::partition::{self, Sample};
use super::tile::{Job, Tile};
use crate::engine::Options;
use crate::engine::options::MAX_WINDOWS;
use crate::engine::store::{BLOCK_BALLS, Store};
use crate::engine::world::Outcome;
use crate::geometry::Rect;
use crate::physics::Rules;

/// A thread is not worth waking for less work than this many quiet balls.
const LEAST_TILE_WORK: f64 = 600.0;
/// A collision costs each ball in it about as much as this many quiet balls.
const WORK_PER_HIT: f64 = 2.0;
/// A typical ball should travel about this share of the spacing between balls in a window.
const TRAVEL_PER_WINDOW: f64 = 0.4;
/// More collisions for each ball in a window carry errors further into a halo, and queue more stale events.
const COLLISIONS_PER_WINDOW: f64 = 1.2;
/// With no more balls than this, a search covers them all anyway, and windows gain nothing.
const BALLS_FOR_WINDOWS: usize = 32;
/// Tiles are cut anew for balance no more often than this.
const STEPS_BETWEEN_CUTS: u32 = 16;

/// The choices that hold for all tiles in a step.
pub(super) struct Plan {
    pub windows: u32,
    /// A typical ball's radius plus its travel in a window.
    pub reach: f64,
}

pub(super) struct Tuner {
    options: Options,
    workers: usize,
    /// Collisions of all kinds in the last step.
    collisions: u64,
    /// The number of tiles that the last cut aimed for.
    tiles_wanted: usize,
    steps_since_cut: u32,
    samples: Vec<Sample>,
}

impl Tuner {
    pub fn new(options: Options, workers: usize) -> Self {
        Self { options, workers, collisions: 0, tiles_wanted: 0, steps_since_cut: 0, samples: Vec::new() }
    }

    /// Plans a step, and cuts `tiles` anew if they no longer suit.
    pub fn plan(&mut self, store: &Store, rules: &Rules, tiles: &mut Vec<Tile>) -> Plan {
        let balls = store.len();
        let (radius, speed) = typical_radius_and_speed(store);
        // One extreme ball soon shares its energy among all.
        let travel = speed.max(store.extent().speed / (balls.max(1) as f64).sqrt()) * rules.dt;
        let spacing = spacing(store).max(2.0 * radius);
        let windows = self.options.windows.unwrap_or_else(|| self.windows(balls, travel / spacing));
        let reach = radius + travel / f64::from(windows);

        let habits = Habits::mean(tiles);
        let wanted = self.tile_count(balls, habits.halo_reaches * reach / spacing);
        self.steps_since_cut += 1;
        let may_cut = self.steps_since_cut >= STEPS_BETWEEN_CUTS;
        let is_far_off = wanted.abs_diff(self.tiles_wanted) * 4 > self.tiles_wanted;
        if tiles.is_empty() || (is_far_off && self.steps_since_cut > 1) || (may_cut && self.is_lopsided(tiles)) {
            self.cut_tiles(store, wanted, habits, tiles);
        }
        Plan { windows, reach }
    }

    pub fn learn(&mut self, step: &Outcome) {
        self.collisions = step.counts.total();
    }

    /// `travel` is that of a typical ball in a step, over the spacing between balls.
    fn windows(&self, balls: usize, travel: f64) -> u32 {
        if balls <= BALLS_FOR_WINDOWS {
            return 1;
        }
        let for_collisions = self.collisions as f64 / balls as f64 / COLLISIONS_PER_WINDOW;
        ((travel / TRAVEL_PER_WINDOW).max(for_collisions).round() as u32).clamp(1, MAX_WINDOWS)
    }

    /// `halo` is over the spacing between balls.
    fn tile_count(&self, balls: usize, halo: f64) -> usize {
        if let Some(tile_balls) = self.options.tile_balls {
            return balls.div_ceil(tile_balls).max(1);
        }
        let work = balls as f64 + 2.0 * WORK_PER_HIT * self.collisions as f64;
        let workers = self.workers.min((work / LEAST_TILE_WORK) as usize).max(1);
        // A tile is at least 12 halos wide, or its copies would cost more than the cache saves.
        let tile_balls = (BLOCK_BALLS as f64).max((12.0 * halo).powi(2));
        let rounds = (balls as f64 / tile_balls / workers as f64).round() as usize;
        workers * rounds.max(1)
    }

    fn is_lopsided(&self, tiles: &[Tile]) -> bool {
        let work =
            |tile: &Tile| tile.outcome.profile.owned as f64 + 2.0 * WORK_PER_HIT * tile.outcome.counts.total() as f64;
        let mean = tiles.iter().map(work).sum::<f64>() / tiles.len() as f64;
        // Threads take tiles from one queue, so the more there are for each, the less their sizes matter.
        let allowed = if tiles.len() <= self.workers { 1.1 } else { 1.7 };
        tiles.iter().any(|tile| work(tile) > allowed * mean)
    }

    fn cut_tiles(&mut self, store: &Store, count: usize, habits: Habits, tiles: &mut Vec<Tile>) {
        // One rattling ball is not a busy neighbourhood.
        const MOST_HITS: u32 = 256;
        self.samples.clear();
        self.samples.extend(store.sample(if count > 1 { (128 * count).max(4096) } else { 1 }).map(|stored| Sample {
            position: stored.ball.position,
            work: 1.0 + WORK_PER_HIT * f64::from(stored.recent_hits.min(MOST_HITS)),
        }));
        let mut made = 0;
        partition::cut(Rect::EVERYWHERE, &mut self.samples, count, &mut |region| {
            match tiles.get_mut(made) {
                Some(tile) => (tile.region, tile.habits) = (region, habits),
                None => tiles.push(Tile::new(region, habits)),
            }
            made += 1;
        });
        tiles.truncate(made);
        self.tiles_wanted = count;
        self.steps_since_cut = 0;
    }
}

/// The upper quartiles of a sample, which a few outliers do not move.
fn typical_radius_and_speed(store: &Store) -> (f64, f64) {
    const SAMPLES: usize = 96;
    let (mut radii, mut speeds, mut count) = ([1.0; SAMPLES], [0.0; SAMPLES], 0);
    for stored in store.sample(SAMPLES) {
        (radii[count], speeds[count]) = (stored.ball.radius, stored.ball.velocity.max_abs());
        count += 1;
    }
    let quartile = |values: &mut [f64]| *values[..count.max(1)].select_nth_unstable_by(count * 3 / 4, f64::total_cmp).1;
    (quartile(&mut radii), quartile(&mut speeds))
}

/// The side of the square that the average ball has to itself.
fn spacing(store: &Store) -> f64 {
    let blocks = store.blocks.iter().filter(|block| !block.balls.is_empty());
    let density_sum: f64 = blocks
        .map(|block| (block.balls.len() as f64).powi(2) / block.extent.centers.grown(block.extent.radius).area())
        .sum();
    (store.len() as f64 / density_sum).sqrt()
}

/// What a tile has learnt about its part of the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Habits {
    /// The halo, in multiples of a typical ball's reach.
    halo_reaches: f64,
    windows_since_miss: u32,
    /// Balls per unit area around the average ball; 0 until it is known.
    density: f64,
    /// Events queued for each ball in a window.
    hits_per_ball: f64,
}

impl Habits {
    const INITIAL: Self = Self { halo_reaches: 7.0, windows_since_miss: 0, density: 0.0, hits_per_ball: 0.5 };

    fn mean(tiles: &[Tile]) -> Self {
        if tiles.len() < 2 {
            return Self::INITIAL;
        }
        let mean =
            |field: fn(&Self) -> f64| tiles.iter().map(|tile| field(&tile.habits)).sum::<f64>() / tiles.len() as f64;
        Self {
            halo_reaches: mean(|habits| habits.halo_reaches),
            windows_since_miss: mean(|habits| habits.windows_since_miss.into()) as u32,
            density: mean(|habits| habits.density),
            hits_per_ball: mean(|habits| habits.hits_per_ball),
        }
    }

    /// The halo for this window, in world units.
    pub fn halo(&mut self, job: &Job) -> f64 {
        // A halo that covers the world gains nothing from growing, and would take long to shrink again.
        self.halo_reaches = self.halo_reaches.min(job.arena.rules.walls.size().max_abs() / job.reach).max(2.0);
        self.halo_reaches * job.reach
    }

    pub fn note_halo_miss(&mut self) {
        self.halo_reaches *= 1.15;
        self.windows_since_miss = 0;
    }

    /// The halo shrinks ever faster while it holds, which settles at about one miss in a hundred windows.
    pub fn note_window_done(&mut self) {
        self.windows_since_miss = (self.windows_since_miss + 1).min(1000);
        self.halo_reaches *= 1.0 - 2e-5 * f64::from(self.windows_since_miss);
    }

    /// A cell size at which a row of a search about fills a vector of `lanes` balls.
    pub fn cell_size(&self, bounds: &Rect, balls: usize, reach: f64, lanes: usize) -> f64 {
        let density = self.density.max(balls as f64 / bounds.grown(reach).area());
        let balls_per_cell = 0.25 * lanes as f64;
        (balls_per_cell / density).sqrt().max(2.0 * reach)
    }

    /// Takes in how many others shared the average ball's cell.
    pub fn note_crowding(&mut self, cell_size: f64, crowding: f64) {
        self.density = crowding / (cell_size * cell_size);
    }

    pub fn expected_hits(&self, balls: usize) -> usize {
        (self.hits_per_ball.min(8.0) * balls as f64) as usize
    }

    pub fn note_hits(&mut self, hits: u64, balls: usize) {
        self.hits_per_ball = hits as f64 / balls as f64;
    }
}
