//! A tile's uniform grid: its balls counting-sorted by cell, row by row, so that a row of cells is one run of slots.
//!
//! A ball stays in the cell where it began the window. Each search is instead widened by the grid's margin: the
//! furthest that any ball's disc gets from where it began. Any cell size is then correct.
//!
//! One huge or very fast ball would widen every search, so such balls go to coarser levels with margins of their own.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::layout::Layout;
use super::track::{Frame, MAX_LANES, Track, Tracks};
use crate::physics::Body;

const LEVELS: usize = 4;
/// The finest level takes balls that reach up to this many frame units, the unit being a typical ball's reach.
const FINEST_REACH: f32 = 2.5;
/// It also takes any that reach no more than this share of a cell, since those hardly widen a search.
const HARMLESS_REACH: f32 = 0.3;
/// Each level has cells this many times as wide as the one before, for balls that reach this many times as far.
const LEVEL_RATIO: f32 = 4.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Level {
    cells_per_unit: f32,
    pub columns: usize,
    /// The last column and row, twice, in the order of a box's edges.
    pub last: [f32; 4],
    /// Its cells' place in [`Grid::starts`].
    pub cells: Range<usize>,
    pub slots: Range<u32>,
    /// No disc of this level gets further than this from where it began, along either axis.
    pub margin: f32,
}

impl Level {
    fn new(layout: &Layout, frame: &Frame, first_cell: usize) -> Self {
        let [columns, rows] = layout.counts();
        Self {
            cells_per_unit: ((1.0 / (layout.cell_size * frame.scale)) as f32).min(f32::MAX),
            columns: columns as usize,
            last: [columns, rows, columns, rows].map(|count| count as f32 - 1.0),
            cells: first_cell..first_cell + (columns * rows) as usize,
            slots: 0..0,
            margin: 0.0,
        }
    }

    pub fn rows(&self) -> usize {
        self.last[1] as usize + 1
    }

    /// The column or row of each coordinate, before it is cut to a whole number. Binning and searching both go through
    /// here, so they round alike.
    #[inline(always)]
    pub fn place<S: Simd, V: SimdFloat<S, Element = f32>>(&self, coordinates: V, last: impl SimdInto<V, S>) -> V {
        (coordinates * self.cells_per_unit).max(0.0).min(last)
    }

    /// The cells where a ball began if it can touch each box: the first, as an index into [`Grid::starts`], and how many
    /// columns and rows they cover.
    #[inline(always)]
    pub fn cells_near<S: Simd>(&self, [left, top, right, bottom]: [S::f32s; 4]) -> (S::i32s, S::i32s, S::i32s) {
        let left = self.place(left - self.margin, self.last[0]).to_int::<S::i32s>();
        let top = self.place(top - self.margin, self.last[1]).to_int::<S::i32s>();
        let right = self.place(right + self.margin, self.last[0]).to_int::<S::i32s>();
        let bottom = self.place(bottom + self.margin, self.last[1]).to_int::<S::i32s>();
        (top * self.columns as i32 + left + self.cells.start as i32, right - left + 1, bottom - top + 1)
    }

    /// The cell of each track, as an index into [`Grid::starts`].
    #[inline(always)]
    fn cells_of<S: Simd>(&self, tracks: &Track<S::f32s>) -> S::i32s {
        let column = self.place(tracks.x, self.last[0]).to_int::<S::i32s>();
        let row = self.place(tracks.y, self.last[1]).to_int::<S::i32s>();
        row * self.columns as i32 + column + self.cells.start as i32
    }
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    pub frame: Frame,
    all_levels: [Level; LEVELS],
    /// Levels from this one on are empty.
    levels_used: usize,
    /// Of all levels together.
    pub rows_in_all: usize,
    /// Cell `i` holds slots `starts[i]..starts[i + 1]`.
    pub starts: Vec<u32>,
    /// By slot.
    pub tracks: Tracks,
    pub body_in_slot: Vec<u32>,
    pub slot_of_body: Vec<u32>,
    /// By body.
    unsorted: Tracks,
    cell_of_body: Vec<i32>,
    /// How many other balls share the average ball's cell.
    pub crowding: f64,
}

impl Grid {
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, bodies: &[Body], frame: Frame, layout: &Layout) {
        self.frame = frame;
        self.lay_out_levels(layout, bodies.len());
        self.unsorted.resize(bodies.len());
        let mut unsorted = self.unsorted.arrays_mut();
        for (index, body) in bodies.iter().enumerate() {
            unsorted.set(index, frame.bare_track(body));
        }
        // The padding must not count towards a margin.
        (bodies.len()..bodies.len() + MAX_LANES).for_each(|index| unsorted.set(index, Track::default()));
        unsorted.add_slack();

        self.find_cells(simd, bodies.len());
        self.count_cells();
        self.fill_slots();
    }

    fn lay_out_levels(&mut self, finest: &Layout, balls: usize) {
        let mut layout = *finest;
        let mut cells = 0;
        for level in &mut self.all_levels {
            *level = Level::new(&layout, &self.frame, cells);
            cells = level.cells.end;
            // The coarse levels hold few balls, so they gain nothing from following a tiny cell size.
            let spacing = (layout.area.area() / balls as f64).sqrt();
            layout.cell_size = layout.cell_size.max(spacing) * f64::from(LEVEL_RATIO);
        }
        self.rows_in_all = self.all_levels.iter().map(Level::rows).sum();
        self.starts.clear();
        self.starts.resize(cells + 1, 0);
    }

    /// Gives each ball a level and a cell there, and each level its margin.
    #[inline(always)]
    fn find_cells<S: Simd>(&mut self, simd: S, count: usize) {
        let (unsorted, width) = (self.unsorted.arrays(), S::f32s::LEN);
        let finest_reach = FINEST_REACH.max(HARMLESS_REACH / self.all_levels[0].cells_per_unit);
        let mut margins = [S::f32s::splat(simd, 0.0); LEVELS];
        self.cell_of_body.resize(count.next_multiple_of(width), 0);
        for (index, out) in self.cell_of_body.chunks_exact_mut(width).enumerate() {
            let tracks = unsorted.load(simd, index * width);
            let reach = tracks.radius + tracks.dx.abs().max(tracks.dy.abs());
            let mut cells = S::i32s::splat(simd, 0);
            let (mut is_unplaced, mut limit) = (S::mask32s::splat(simd, true), finest_reach);
            for (depth, (level, margin)) in self.all_levels.iter().zip(&mut margins).enumerate() {
                let fits = is_unplaced & reach.simd_le(if depth + 1 < LEVELS { limit } else { f32::INFINITY });
                cells = fits.select(level.cells_of::<S>(&tracks), cells);
                *margin = fits.select(margin.max(reach), *margin);
                (is_unplaced, limit) = (is_unplaced & !fits, limit * LEVEL_RATIO);
                if is_unplaced.all_false() {
                    break;
                }
            }
            cells.store_slice(out);
        }
        self.cell_of_body.truncate(count);
        for (level, margin) in self.all_levels.iter_mut().zip(margins) {
            level.margin = margin.reduce_max();
        }
    }

    /// Fills in `starts`, and leaves each ball's rank within its cell in `slot_of_body`.
    #[inline(always)]
    fn count_cells(&mut self) {
        let starts = &mut self.starts[..];
        let mut cellmates = 0;
        self.slot_of_body.resize(self.cell_of_body.len(), 0);
        for (&cell, rank) in self.cell_of_body.iter().zip(&mut self.slot_of_body) {
            let count = &mut starts[cell as usize];
            *rank = std::mem::replace(count, *count + 1);
            cellmates += u64::from(*rank);
        }
        self.crowding = 2.0 * cellmates as f64 / self.cell_of_body.len() as f64;

        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        for level in &mut self.all_levels {
            level.slots = starts[level.cells.start]..starts[level.cells.end];
        }
        self.levels_used = self.all_levels.iter().rposition(|level| !level.slots.is_empty()).map_or(0, |last| last + 1);
    }

    #[inline(always)]
    fn fill_slots(&mut self) {
        let count = self.cell_of_body.len();
        self.tracks.resize(count);
        self.body_in_slot.resize(count, 0);
        let (unsorted, mut sorted) = (self.unsorted.arrays(), self.tracks.arrays_mut());
        let (starts, body_in_slot) = (&self.starts[..], &mut self.body_in_slot[..]);
        for (&cell, rank) in self.cell_of_body.iter().zip(&mut self.slot_of_body) {
            *rank += starts[cell as usize];
        }
        for (body, &slot) in self.slot_of_body.iter().enumerate() {
            let track = unsorted.get(body);
            sorted.set(slot as usize, track);
            body_in_slot[slot as usize] = body as u32;
        }
    }

    /// From the finest to the coarsest that holds a ball.
    #[inline(always)]
    pub fn levels(&self) -> &[Level] {
        &self.all_levels[..self.levels_used]
    }

    /// Cells in the finest level, which has the chosen cell size.
    pub fn cell_count(&self) -> usize {
        self.all_levels[0].cells.len()
    }

    /// The furthest that any disc of `level` has got from where it began, in world units.
    pub fn reach_of(&self, level: &Level) -> f64 {
        f64::from(level.margin) / self.frame.scale
    }

    /// Takes in that the discs in `slots` get up to `reaches` from where they began. Only the `lanes` count.
    #[inline(always)]
    pub fn widen_margins<S: Simd>(&mut self, lanes: S::mask32s, slots: S::u32s, reaches: S::f32s) {
        for level in &mut self.all_levels[..self.levels_used] {
            let is_here = lanes & slots.simd_ge(level.slots.start) & slots.simd_lt(level.slots.end);
            level.margin = is_here.select(reaches, S::f32s::splat(slots.token(), 0.0)).max(level.margin).reduce_max();
        }
    }
}
