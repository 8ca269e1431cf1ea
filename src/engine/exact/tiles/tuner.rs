//! Chooses windows, tiles and halos as the scene changes.
//!
//! Every choice comes from counts and never from clocks, so that a run repeats exactly, down to its candidate pairs.
//! No choice affects the result. The constants come from sweeps of the built-in scenes.

use super::partition::{Partition, Sample};
use super::tile::Tile;
use crate::engine::exact::broad::layout::{Layout, SPARSE_CELLS_PER_BALL};
use crate::engine::exact::nearest_image::NearestImage;
use crate::engine::exact::solver::{BALLS_FOR_BINNING, TRAVEL_PER_SPAN};
use crate::engine::exact::tile_stats::{MOST_CELLMATES, TileStats};
use crate::engine::exact::window::Interval;
use crate::engine::options::{MAX_WINDOWS, Options};
use crate::engine::profile::Profile;
use crate::engine::store::{BLOCK_BALLS, Store};
use crate::geometry::Rect;
use crate::physics::Rules;

/// Work is counted in the time that a ball takes in a window if it does not collide. An event costs this much.
const WORK_PER_EVENT: f64 = 6.0;
/// The work of an empty cell, in the same unit.
const WORK_PER_CELL: f64 = 0.02;
/// A thread is not worth waking for less work than this.
const LEAST_TILE_WORK: f64 = 800.0;
/// Larger tiles have less halo. Beyond this many balls they gain little, and each thread needs megabytes more.
const MOST_TILE_BALLS: f64 = 15_000.0;
/// They grow only while each thread still has this many, so that a slow one holds up the others little.
const ROUNDS: f64 = 2.0;
/// Cutting the tiles anew costs about this much for each sample.
const WORK_PER_SAMPLE: f64 = 4.0;
/// Balls with this many cellmates are eight times as crowded as an even spread, so most of their region is empty. The
/// user's cells cannot grow to cover that cheaply, so such a region is cut.
const CELLMATES_WITH_GAPS: f64 = 1.0;
/// More collisions for each ball in a window carry errors further into a halo, and queue more stale events.
const COLLISIONS_PER_WINDOW: f64 = 0.65;
/// How far the fastest ball may travel in a window until more is known, in spacings between balls.
const FIRST_MAX_TRAVEL: f64 = 4.0;

/// The halo in a world of which nothing is known, in multiples of a typical ball's reach.
const FIRST_HALO: f64 = 7.0;
/// All halos grow by this after a window with a redo, and shrink by the next after any other. They settle where about
/// one window in sixty has a redo, however many tiles there are.
const HALO_GROWTH: f64 = 1.06;
const HALO_DECAY: f64 = 0.999;
/// A tile that fails grows its own halo faster and forgets more slowly, so a hot spot does not widen the others'.
const OWN_HALO_GROWTH: f64 = 1.12;
const OWN_HALO_DECAY: f64 = 0.9995;

#[derive(Default)]
pub(crate) struct Tuner {
    options: Options,
    /// Collisions of all kinds in the last step.
    collisions: u64,
    typical: Typical,
    /// In multiples of a typical ball's reach.
    halo: f64,
    /// How far the fastest ball may travel in a window, in spacings between balls.
    max_travel: f64,
    /// The number of tiles that the last cut aimed for.
    tiles_wanted: usize,
    /// The work that better tiles might have saved since that cut.
    wasted_work: f64,
    /// The tiles are cut anew once the wasted work is this many times the cost of a cut. It grows while cuts do not help.
    recut_backoff: f64,
    steps_since_cut: u32,
    /// Whether far-apart clumps get tiles of their own. A user's cells need that only if their grid would be sparse.
    parts_clumps: bool,
    samples: Vec<Sample>,
}

/// What a sample of the balls showed at the start of the step.
#[derive(Clone, Copy, Default)]
struct Typical {
    /// The upper quartiles, which a few outliers do not move.
    radius: f64,
    speed: f64,
    /// The side of the square that the average ball has to itself.
    spacing: f64,
    /// How many windows a step would have if all balls were like these.
    windows: u32,
}

impl Tuner {
    pub fn new(options: Options) -> Self {
        Self { options, halo: FIRST_HALO, max_travel: FIRST_MAX_TRAVEL, recut_backoff: 1.0, ..Self::default() }
    }

    /// Looks at the balls, and cuts `tiles` anew if they no longer suit.
    pub fn begin_step(&mut self, store: &Store, rules: &Rules, workers: usize, tiles: &mut Vec<Tile>) {
        let balls = store.len();
        let (radius, speed) = typical_radius_and_speed(store);
        let spacing = spacing(store).max(2.0 * radius);
        let windows = self.options.windows.unwrap_or_else(|| self.windows(balls, speed * rules.dt / spacing));
        self.typical = Typical { radius, speed, spacing, windows };

        let is_sparse = |cell_size| Layout::is_sparse(cell_size, store.extent().centers, balls);
        let parts_clumps = self.options.tile_balls.is_none() && self.options.cell_size.is_none_or(is_sparse);
        let has_spread = parts_clumps && !self.parts_clumps;
        self.parts_clumps = parts_clumps;

        let wanted = self.tile_count(balls, workers, self.halo * self.reach(rules.dt / f64::from(windows)) / spacing);
        let samples = (128 * wanted).max(2048).min(balls);
        self.steps_since_cut += 1;
        let is_far_off = wanted.abs_diff(self.tiles_wanted) * 4 > self.tiles_wanted && self.steps_since_cut > 1;
        if tiles.is_empty()
            || is_far_off
            || has_spread
            || self.wasted_work > self.recut_backoff * WORK_PER_SAMPLE * samples as f64
        {
            self.recut_backoff = if self.steps_since_cut < 32 { (2.0 * self.recut_backoff).min(32.0) } else { 2.0 };
            self.cut_tiles(store, wanted, samples, tiles);
        }
    }

    pub fn end_step(&mut self, collisions: u64) {
        self.collisions = collisions;
    }

    /// A typical ball's radius plus its travel in `duration`.
    pub fn reach(&self, duration: f64) -> f64 {
        self.typical.radius + self.typical.speed * duration
    }

    /// Chooses the window that begins at `start` with the balls of `source`, and gives each tile its halo for it.
    pub fn begin_window(&mut self, start: f64, source: &Store, rules: &Rules, tiles: &mut [Tile]) -> Interval {
        let mut length = rules.dt / f64::from(self.typical.windows);
        // Halos must hold whatever the fastest balls stir up. A single tile has none.
        if self.options.windows.is_none() && tiles.len() > 1 {
            let longest = self.max_travel * self.typical.spacing / source.extent().speed;
            length = length.min(longest).max(rules.dt / f64::from(MAX_WINDOWS));
        }
        let window = Interval { start, end: rules.dt }.first_part(length);
        let reach = self.reach(window.duration());
        // A halo that covers the world gains nothing from growing, and would take long to shrink again.
        let widest = (rules.bounds.size().max_abs() / reach).max(2.0);
        self.halo = self.halo.clamp(2.0, widest);
        for tile in tiles {
            tile.halo_factor = tile.halo_factor.min(widest / self.halo).max(1.0);
            tile.halo = self.options.halo.unwrap_or(self.halo * tile.halo_factor * reach);
            tile.outline = NearestImage::outline(&tile.region, &rules.seams);
            (tile.is_due, tile.core) = (true, tile.outline);
        }
        window
    }

    /// Learns from a window whose fastest ball could travel `travel`. `profile` is the window's own.
    pub fn end_window(&mut self, travel: f64, profile: &Profile, collisions: u64, workers: usize, tiles: &mut [Tile]) {
        self.halo *= if profile.redone_tiles > 0 { HALO_GROWTH } else { HALO_DECAY };
        for tile in tiles.iter_mut() {
            tile.halo_factor *= if tile.was_redone { OWN_HALO_GROWTH } else { OWN_HALO_DECAY };
            tile.was_redone = false;
        }

        // Each window passes over every ball, and longer ones do more work twice. The sum is least when the two match.
        let passes = profile.owned as f64 + LEAST_TILE_WORK;
        let repeated = profile.halo_copies as f64 + WORK_PER_EVENT * profile.resolved.saturating_sub(collisions) as f64;
        let suited = travel / self.typical.spacing * (passes / repeated.max(1.0)).sqrt().clamp(0.5, 2.0);
        self.max_travel = if repeated > passes { suited.max(1.0) } else { self.max_travel.max(suited) };

        let work = |tile: &Tile| {
            tile.outcome.profile.population() as f64 + WORK_PER_EVENT * tile.outcome.profile.resolved as f64
        };
        let (total, most) =
            tiles.iter().map(work).fold((0.0, 0.0), |(total, most), work| (total + work, f64::max(most, work)));
        // Threads take tiles from one queue, so the more there are for each, the less their sizes matter.
        let allowed = if self.tiles_wanted <= workers { 1.03 } else { 1.7 };
        self.wasted_work += (most - allowed * total / self.tiles_wanted.min(tiles.len()) as f64).max(0.0);
        if self.parts_clumps {
            let waste = |tile: &Tile| {
                let profile = &tile.outcome.profile;
                let spare_cells = profile.cells as f64 - SPARSE_CELLS_PER_BALL * profile.population() as f64;
                work(tile) * (tile.crowding / MOST_CELLMATES - 1.0).max(0.0) + WORK_PER_CELL * spare_cells.max(0.0)
            };
            self.wasted_work += tiles.iter().map(waste).sum::<f64>();
        }
    }

    /// `travel` is that of a typical ball in a step, over the spacing between balls.
    fn windows(&self, balls: usize, travel: f64) -> u32 {
        if balls <= BALLS_FOR_BINNING {
            return 1;
        }
        let for_collisions = self.collisions as f64 / balls as f64 / COLLISIONS_PER_WINDOW;
        ((travel / TRAVEL_PER_SPAN).max(for_collisions).round() as u32).clamp(1, MAX_WINDOWS)
    }

    /// `halo` is over the spacing between balls.
    fn tile_count(&self, balls: usize, workers: usize, halo: f64) -> usize {
        if let Some(tile_balls) = self.options.tile_balls {
            return balls.div_ceil(tile_balls).max(1);
        }
        let work = balls as f64 + WORK_PER_EVENT * self.collisions as f64 / f64::from(self.typical.windows);
        let workers = workers.min((work / LEAST_TILE_WORK) as usize).max(1);
        // A tile is at least 12 halos wide, or its copies would cost more than the cache saves.
        let tile_balls = (balls as f64 / workers as f64 / ROUNDS)
            .clamp(BLOCK_BALLS as f64, MOST_TILE_BALLS)
            .max((12.0 * halo).powi(2));
        let rounds = (balls as f64 / tile_balls / workers as f64).round() as usize;
        workers * rounds.max(1)
    }

    fn cut_tiles(&mut self, store: &Store, count: usize, samples: usize, tiles: &mut Vec<Tile>) {
        // One rattling ball is not a busy neighbourhood.
        const MOST_HITS: u32 = 256;
        let work_per_hit = WORK_PER_EVENT / 2.0 / f64::from(self.typical.windows);
        self.samples.clear();
        self.samples.extend(store.sample(samples.max(1)).map(|stored| Sample {
            position: stored.ball.position,
            work: 1.0 + work_per_hit * f64::from(stored.recent_hits.min(MOST_HITS)),
        }));
        let mut regions = Vec::new();
        let (balls_per_sample, emit) =
            (store.len() as f64 / self.samples.len() as f64, &mut |region| regions.push(region));
        let most_cellmates = self.options.cell_size.map_or(MOST_CELLMATES, |_| CELLMATES_WITH_GAPS);
        Partition { balls_per_sample, most_cellmates: self.parts_clumps.then_some(most_cellmates), emit }.cut(
            Rect::EVERYWHERE,
            &mut self.samples,
            count,
        );
        // As many regions as before lie about where those did, so they keep what their tiles have learnt.
        if regions.len() != tiles.len() {
            tiles.clear();
            tiles.resize_with(regions.len(), || Tile::new(Rect::NOWHERE, TileStats::INITIAL));
        }
        tiles.iter_mut().zip(regions).for_each(|(tile, region)| tile.region = region);
        (self.tiles_wanted, self.wasted_work, self.steps_since_cut) = (count, 0.0, 0);
    }
}

fn typical_radius_and_speed(store: &Store) -> (f64, f64) {
    const SAMPLES: usize = 64;
    let (mut radii, mut speeds, mut count) = ([1.0; SAMPLES], [0.0; SAMPLES], 0);
    for stored in store.sample(SAMPLES) {
        (radii[count], speeds[count]) = (stored.ball.radius, stored.ball.velocity.max_abs());
        count += 1;
    }
    let quartile = |values: &mut [f64]| *values[..count.max(1)].select_nth_unstable_by(count * 3 / 4, f64::total_cmp).1;
    (quartile(&mut radii), quartile(&mut speeds))
}

fn spacing(store: &Store) -> f64 {
    let blocks = store.blocks().iter().filter(|block| block.len() > 0);
    let density_sum: f64 = blocks
        .map(|block| (block.len() as f64).powi(2) / block.extent().centers.grown(block.extent().radius).area())
        .sum();
    (store.len() as f64 / density_sum).sqrt()
}
