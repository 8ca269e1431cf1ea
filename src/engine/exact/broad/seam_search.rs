//! Finds the balls that a track meets across the seams of a periodic world.
//!
//! The grid holds one image of each ball, and the other searches find what meets there. This one moves a track by whole
//! laps, to wherever it would touch the grid's balls again. A tile that is much smaller than the world has no such place.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;

use super::filter::{coming_within_reach, leaving_box, swept_boxes};
use super::grid::{Grid, Level, Patches};
use super::survivors::Survivors;
use super::track::{BOUNDLESS, FIRST_PHASE, MAX_LANES, SLACK, Track};
use crate::engine::exact::index::{Slot, set_bits};

/// Along an axis on which a track needs more laps than this, it is offered every ball.
const MOST_LAPS: i64 = 4;
/// The same goes for balls that stray this share of a lap, since their tracks may have changed from image to image.
const MOST_MARGIN: f64 = 0.25;

#[derive(Debug, Default)]
pub(crate) struct SeamSearch {
    axes: [PeriodicAxis; 2],
    patches: Patches<MAX_LANES>,
    found: Vec<Slot>,
}

/// In the tile's frame.
#[derive(Clone, Copy, Debug, Default)]
struct PeriodicAxis {
    /// It is 0 if the axis has walls.
    period: f64,
    /// The range in which the balls were binned.
    low: f64,
    high: f64,
}

impl PeriodicAxis {
    fn is_blurred_by(&self, margin: f32) -> bool {
        self.period > 0.0 && f64::from(margin) > MOST_MARGIN * self.period
    }

    /// The range that discs with this margin stay in.
    fn occupied(&self, margin: f32) -> (f64, f64) {
        let margin = f64::from(margin) + 1e-5 * (self.period + self.low.abs() + self.high.abs());
        (self.low - margin, self.high + margin)
    }

    /// The range that no other image of such a disc reaches.
    fn interior(&self, margin: f32) -> (f32, f32) {
        let (low, high) = self.occupied(margin);
        match self.period {
            0.0 => (f32::NEG_INFINITY, f32::INFINITY),
            _ if self.is_blurred_by(margin) => (f32::INFINITY, f32::NEG_INFINITY),
            period => ((high - period) as f32, (low + period) as f32),
        }
    }

    /// The laps that bring the range from `start` to `end` among such discs. `None` if they are too many to try.
    fn laps(&self, start: f32, end: f32, margin: f32) -> Option<RangeInclusive<i64>> {
        if self.period == 0.0 {
            return Some(0..=0);
        }
        let (low, high) = self.occupied(margin);
        let first = ((low - f64::from(end)) / self.period).ceil() as i64;
        let last = ((high - f64::from(start)) / self.period).floor() as i64;
        (last.saturating_sub(first) < MOST_LAPS && !self.is_blurred_by(margin)).then_some(first..=last)
    }
}

impl SeamSearch {
    /// Looks at a grid that has just been sorted.
    #[inline(always)]
    pub fn begin_span<S: Simd>(&mut self, simd: S, grid: &Grid) {
        let (tracks, count, period) = (grid.tracks.arrays(), grid.entry_in_slot.len(), grid.frame.period());
        for ((axis, places), period) in self.axes.iter_mut().zip([tracks.x, tracks.y]).zip([period.x, period.y]) {
            let (mut low, mut high) = (S::f32s::splat(simd, places[0]), S::f32s::splat(simd, places[0]));
            let vectors = places[..count].chunks_exact(S::f32s::LEN);
            for &place in vectors.remainder() {
                (low, high) = (low.min(place), high.max(place));
            }
            for places in vectors {
                let places = S::f32s::from_slice(simd, places);
                (low, high) = (low.min(places), high.max(places));
            }
            *axis = PeriodicAxis { period, low: low.reduce_min().into(), high: high.reduce_max().into() };
        }
    }

    /// The edges of a box in which a track meets nothing across a seam.
    #[inline(always)]
    pub fn interior(&self, grid: &Grid) -> [f32; 4] {
        let [(left, right), (top, bottom)] = self.axes.map(|axis| axis.interior(widest_margin(grid)));
        [left, top, right, bottom]
    }

    /// Whether every track that the grid now has stays in that box.
    pub fn is_all_interior(&self, grid: &Grid) -> bool {
        self.axes.iter().all(|axis| {
            let ((low, high), (first, last)) = (axis.occupied(widest_margin(grid)), axis.interior(widest_margin(grid)));
            f64::from(first) < low && high < f64::from(last)
        })
    }

    /// Adds to `pairs` those that may meet across a seam and whose earlier slot is one of the vector's worth from
    /// `first` on. Returns how many pairs the grid offered.
    #[inline(always)]
    pub fn find_pairs<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        (first, interior): (usize, [f32; 4]),
        survivors: &mut Survivors,
        pairs: &mut Vec<[Slot; 2]>,
    ) -> u64 {
        let (tracks, mut candidates) = (grid.tracks.arrays(), 0);
        let boxes = swept_boxes::<S>(&tracks.load(simd, first), S::f32s::splat(simd, FIRST_PHASE));
        let outlying = set_bits(leaving_box::<S>(interior, boxes).to_bitmask()).map(|lane| first as u32 + lane);
        for own in outlying.filter(|&own| (own as usize) < grid.entry_in_slot.len()) {
            let (offered, met) = self.search(simd, grid, tracks.get(own as usize), FIRST_PHASE, survivors);
            pairs.extend(met.iter().filter(|other| other.0 > own).map(|&other| [Slot(own), other]));
            candidates += offered;
        }
        candidates
    }

    /// How many balls the grid offered, and those that `track` may meet across a seam from `phase` on, each once.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        track: Track,
        phase: f32,
        survivors: &mut Survivors,
    ) -> (u64, &[Slot]) {
        let phase = S::f32s::splat(simd, phase);
        let [left, top, right, bottom] = swept_boxes::<S>(&track.splat(simd), phase);
        let mut candidates = 0;
        self.found.clear();
        for level in grid.levels().iter().filter(|level| !level.slots.is_empty()) {
            let across = self.axes[0].laps(left[0], right[0], level.margin);
            let down = self.axes[1].laps(top[0], bottom[0], level.margin);
            let is_blurred = [across.is_none(), down.is_none()];
            for row in down.unwrap_or(0..=0) {
                for column in across.clone().unwrap_or(0..=0) {
                    if (column, row, is_blurred) != (0, 0, [false; 2]) {
                        let moved = self.moved(track, [column, row]).splat(simd);
                        candidates += self.test_level::<S>(grid, level, (&moved, phase), is_blurred, survivors);
                    }
                }
            }
        }
        self.found.sort_unstable();
        self.found.dedup();
        (candidates, &self.found)
    }

    #[inline(always)]
    fn moved(&self, track: Track, laps: [i64; 2]) -> Track {
        let [x, y] = [0, 1].map(|axis| (laps[axis] as f64 * self.axes[axis].period) as f32);
        Track { x: track.x + x, y: track.y + y, radius: track.radius + SLACK * (x.abs() + y.abs()), ..track }
    }

    /// Along an axis that `is_blurred` nothing is known, so only the other limits the search, and nothing is filtered.
    #[inline(always)]
    fn test_level<S: Simd>(
        &mut self,
        grid: &Grid,
        level: &Level,
        (track, phase): (&Track<S::f32s>, S::f32s),
        is_blurred: [bool; 2],
        survivors: &mut Survivors,
    ) -> u64 {
        let (simd, mut edges) = (phase.token(), swept_boxes::<S>(track, phase));
        for axis in (0..2).filter(|&axis| is_blurred[axis]) {
            edges[axis] = S::f32s::splat(simd, -16.0 * BOUNDLESS);
            edges[axis + 2] = S::f32s::splat(simd, 16.0 * BOUNDLESS);
        }
        level.find_patches::<S, _>(edges, 0, &mut self.patches);
        let radius = if is_blurred == [false; 2] { track.radius } else { S::f32s::splat(simd, 16.0 * BOUNDLESS) };
        let (track, others, patch) = (Track { radius, ..*track }, grid.tracks.arrays(), self.patches.get(0));
        survivors.filter_patches(
            #[inline(always)]
            |filter| {
                filter.test_patch::<S>(
                    0,
                    patch,
                    &grid.starts,
                    #[inline(always)]
                    |first| coming_within_reach::<S>(&track, &others.load(simd, first as usize), phase),
                );
            },
            &mut self.found,
            |_, slot| slot,
        )
    }
}

#[inline(always)]
fn widest_margin(grid: &Grid) -> f32 {
    grid.levels().iter().map(|level| level.margin).fold(0.0, f32::max)
}
