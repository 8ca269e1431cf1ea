//! The balls of a batch on their new tracks, and the search for what lies along those.

use fearless_simd::prelude::*;

use super::filter::coming_within_reach;
use super::grid::{Grid, Level};
use super::queue::MOST_TAKEN;
use super::search::FEW_BALLS;
use super::survivors::Survivors;
use super::track::{BOUNDLESS, Track};

pub(super) const MOST_MOVERS: usize = 2 * MOST_TAKEN;
/// Covers the rounding of where a ball began, which the slack of its new track knows nothing about.
const STRAY_SLACK: f32 = 1.0001;

type Column<T> = [T; MOST_MOVERS];

/// A ball that has just collided, in its tile's frame.
pub(super) struct Mover {
    /// Still without its slack.
    pub track: Track,
    /// Where it began the window.
    pub home: [f32; 2],
    /// The share of the window that had passed at the collision.
    pub elapsed: f32,
    pub slot: u32,
    /// The slot of the ball that it hit, or its own.
    pub partner: u32,
}

/// Up to [`MOST_MOVERS`] of them, as a structure of arrays.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Movers {
    tracks: Track<Column<f32>>,
    homes: [Column<f32>; 2],
    elapsed: Column<f32>,
    slots: Column<u32>,
    partners: Column<u32>,
    pub count: usize,
}

impl Default for Movers {
    fn default() -> Self {
        let (zeros, slots) = ([0.0; MOST_MOVERS], [0; MOST_MOVERS]);
        let tracks = Track { x: zeros, y: zeros, dx: zeros, dy: zeros, radius: zeros };
        Self { tracks, homes: [zeros; 2], elapsed: zeros, slots, partners: slots, count: 0 }
    }
}

impl Movers {
    #[inline(always)]
    pub fn set(&mut self, place: usize, mover: Mover) {
        self.tracks.arrays_mut(0..MOST_MOVERS).set(place, mover.track);
        [self.homes[0][place], self.homes[1][place]] = mover.home;
        (self.elapsed[place], self.slots[place], self.partners[place]) = (mover.elapsed, mover.slot, mover.partner);
    }

    /// Puts the balls on their new tracks in the grid.
    #[inline(always)]
    pub fn redirect<S: Simd>(&mut self, simd: S, grid: &mut Grid) {
        for first in (0..self.count).step_by(S::f32s::LEN) {
            self.tracks.arrays_mut(first..first + S::f32s::LEN).add_slack();
            let Track { x, y, dx, dy, radius } = self.tracks.arrays().load(simd, first);
            let (home_x, home_y) = (floats(simd, &self.homes[0], first), floats(simd, &self.homes[1], first));
            let stray = (x + dx - home_x).abs().max((y + dy - home_y).abs());
            let slots = S::u32s::from_slice(simd, &self.slots[first..first + S::u32s::LEN]);
            grid.widen_margins::<S>(self.lanes_from(simd, first), slots, stray * STRAY_SLACK + radius);
        }
        let (new, mut all) = (self.tracks.arrays(), grid.tracks.arrays_mut());
        for (place, &slot) in self.slots[..self.count].iter().enumerate() {
            all.set(slot as usize, new.get(place));
        }
    }

    /// A bit for each ball that may leave the box `walls` or touch the box `rects`.
    #[inline(always)]
    pub fn near_surfaces<S: Simd>(&self, simd: S, walls: [f32; 4], rects: [f32; 4]) -> u64 {
        let mut near = 0;
        for first in (0..self.count).step_by(S::f32s::LEN) {
            let [left, top, right, bottom] = self.swept_boxes(simd, first);
            let leaves =
                left.simd_le(walls[0]) | top.simd_le(walls[1]) | right.simd_ge(walls[2]) | bottom.simd_ge(walls[3]);
            let touches =
                right.simd_ge(rects[0]) & bottom.simd_ge(rects[1]) & left.simd_le(rects[2]) & top.simd_le(rects[3]);
            near |= ((leaves | touches) & self.lanes_from(simd, first)).to_bitmask() << first;
        }
        near
    }

    /// Filters each ball, made wider by `extra`, against all but itself and its partner. Its survivors are labelled with
    /// its place here. Returns how many pairs the grid offered.
    #[inline(always)]
    pub fn search<S: Simd>(&mut self, simd: S, grid: &Grid, extra: f32, survivors: &mut Survivors) -> u64 {
        let mut candidates = 0;
        for first in (0..self.count).step_by(S::f32s::LEN) {
            let radii = floats(simd, &self.tracks.radius, first) + extra.min(4.0 * BOUNDLESS);
            radii.store_slice(&mut self.tracks.radius[first..first + S::f32s::LEN]);
            for level in grid.levels() {
                candidates += self.offer(simd, first, level, &grid.starts, survivors);
            }
        }

        let (own, others) = (self.tracks.arrays(), grid.tracks.arrays());
        survivors.narrow(
            #[inline(always)]
            |label, first| {
                let (place, slots) = (label as usize % MOST_MOVERS, counting_from(simd, first));
                let is_other = slots.simd_ne(self.slots[place]) & slots.simd_ne(self.partners[place]);
                let (own, elapsed) = (own.get(place).splat(simd), S::f32s::splat(simd, self.elapsed[place]));
                let passing = coming_within_reach::<S>(&own, &others.load(simd, first as usize), elapsed);
                (is_other & passing).to_bitmask() as u32
            },
        );
        candidates
    }

    /// Lists the slots of `level` that a vector's worth of the balls can reach, and returns how many those are.
    #[inline(always)]
    fn offer<S: Simd>(&self, simd: S, first: usize, level: &Level, starts: &[u32], survivors: &mut Survivors) -> u64 {
        let (labels, mut is_searching) = (counting_from(simd, first as u32), self.lanes_from(simd, first));
        if level.slots.len() <= FEW_BALLS {
            let from = S::u32s::splat(simd, level.slots.start);
            survivors.offer::<S>(labels, from, is_searching.select(S::u32s::splat(simd, level.slots.end), from));
            return u64::from(is_searching.to_bitmask().count_ones()) * level.slots.len() as u64;
        }
        let (mut cells, columns, mut rows) = level.cells_near::<S>(self.swept_boxes(simd, first));
        let mut candidates = 0;
        while is_searching.any_true() {
            let (mut from, mut to) = (S::u32s::splat(simd, 0), S::u32s::splat(simd, 0));
            let firsts = is_searching.select(cells, S::i32s::splat(simd, 0));
            let ends = is_searching.select(cells + columns, firsts);
            for lane in 0..S::u32s::LEN {
                (from[lane], to[lane]) = (starts[firsts[lane] as usize], starts[ends[lane] as usize]);
            }
            survivors.offer::<S>(labels, from, to);
            candidates += u64::from((to - from).reduce_sum());
            (cells, rows) = (cells + level.columns as i32, rows - 1);
            is_searching &= rows.simd_gt(0);
        }
        candidates
    }

    /// The left, top, right and bottom of what a vector's worth of the balls sweep in the rest of the window.
    #[inline(always)]
    fn swept_boxes<S: Simd>(&self, simd: S, first: usize) -> [S::f32s; 4] {
        let Track { x, y, dx, dy, radius } = self.tracks.arrays().load(simd, first);
        let elapsed = floats(simd, &self.elapsed, first);
        let (now_x, now_y, end_x, end_y) = (x + dx * elapsed, y + dy * elapsed, x + dx, y + dy);
        [now_x.min(end_x) - radius, now_y.min(end_y) - radius, now_x.max(end_x) + radius, now_y.max(end_y) + radius]
    }

    /// The lanes that hold a ball, in the vector from `first` on.
    #[inline(always)]
    fn lanes_from<S: Simd>(&self, simd: S, first: usize) -> S::mask32s {
        counting_from(simd, first as u32).simd_lt(self.count as u32)
    }
}

#[inline(always)]
fn floats<S: Simd>(simd: S, column: &Column<f32>, first: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[first..first + S::f32s::LEN])
}

#[inline(always)]
fn counting_from<S: Simd>(simd: S, first: u32) -> S::u32s {
    S::u32s::from_fn(simd, |lane| lane as u32) + first
}
