//! A tile's uniform grid: its balls counting-sorted by cell, row by row, so that a row of cells is one run of slots.
//!
//! A ball is binned where it would be in the middle of the span, and stays in that cell. Each search is instead widened
//! by the grid's margin: the furthest that any ball's disc gets from where it was binned. Any cell size is then correct.
//!
//! One huge or very fast ball would widen every search, so such balls go to coarser levels with margins of their own.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::layout::Layout;
use super::track::{LocalFrame, MAX_LANES, Track, Tracks, counting_from, with_slack};
use crate::engine::exact::index::{ActiveIndex, Entry, Slot};
use crate::engine::exact::local_balls::{GridPosition, LocalBalls};
use crate::physics::Motion;

const LEVELS: usize = 4;
/// The finest level takes balls that reach up to this many frame units, the unit being a typical ball's reach.
const FINEST_REACH: f32 = 2.5;
/// It also takes any that reach no more than this share of a cell, since those hardly widen a search.
const HARMLESS_REACH: f32 = 0.3;
/// Each level has cells this many times as wide as the one before, for balls that reach this many times as far.
const LEVEL_RATIO: f32 = 4.0;
/// A level with no more balls than this is searched whole.
const FEW_BALLS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Level {
    columns_per_unit: f32,
    rows_per_unit: f32,
    pub columns: usize,
    last_column: f32,
    last_row: f32,
    /// Its cells' place in [`Grid::starts`].
    pub cells: Range<usize>,
    pub slots: Range<u32>,
    /// No disc of this level gets further than this from where it was binned, along either axis.
    pub margin: f32,
}

/// The cells of one level that a search covers.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    /// As an index into [`Grid::starts`].
    pub first_cell: u32,
    pub columns: u32,
    pub rows: u32,
    pub row_stride: u32,
}

/// `N` patches of one level, as a structure of arrays.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Patches<const N: usize> {
    first_cells: [i32; N],
    columns: [i32; N],
    rows: [i32; N],
    pub row_stride: u32,
}

impl<const N: usize> Default for Patches<N> {
    fn default() -> Self {
        Self { first_cells: [0; N], columns: [0; N], rows: [0; N], row_stride: 0 }
    }
}

impl<const N: usize> Patches<N> {
    /// Sets a vector's worth of them, from `first` on.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, first: usize, first_cells: S::i32s, columns: S::i32s, rows: S::i32s) {
        let lanes = first..first + S::i32s::LEN;
        first_cells.store_slice(&mut self.first_cells[lanes.clone()]);
        columns.store_slice(&mut self.columns[lanes.clone()]);
        rows.store_slice(&mut self.rows[lanes]);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Patch {
        let [first_cell, columns, rows] = [&self.first_cells, &self.columns, &self.rows].map(|list| list[index] as u32);
        Patch { first_cell, columns, rows, row_stride: self.row_stride }
    }
}

impl Level {
    fn new(layout: &Layout, frame: &LocalFrame, first_cell: usize) -> Self {
        let ([columns, rows], cell) = (layout.counts(), layout.cell());
        let per_unit = |side: f64| ((1.0 / (side * frame.scale)) as f32).min(f32::MAX);
        Self {
            columns_per_unit: per_unit(cell.x),
            rows_per_unit: per_unit(cell.y),
            columns: columns as usize,
            last_column: columns as f32 - 1.0,
            last_row: rows as f32 - 1.0,
            cells: first_cell..first_cell + (columns * rows) as usize,
            slots: 0..0,
            margin: 0.0,
        }
    }

    /// Binning and searching both go through here and [`row_of`](Self::row_of), so they round alike.
    #[inline(always)]
    pub fn column_of<S: Simd>(&self, x: S::f32s) -> S::i32s {
        (x * self.columns_per_unit).max(0.0).min(self.last_column).to_int()
    }

    #[inline(always)]
    pub fn row_of<S: Simd>(&self, y: S::f32s) -> S::i32s {
        (y * self.rows_per_unit).max(0.0).min(self.last_row).to_int()
    }

    /// As an index into [`Grid::starts`].
    #[inline(always)]
    pub fn cell_at<S: Simd>(&self, column: S::i32s, row: S::i32s) -> S::i32s {
        row * self.columns as i32 + column + self.cells.start as i32
    }

    #[inline(always)]
    fn cells_of<S: Simd>(&self, tracks: &Track<S::f32s>) -> S::i32s {
        self.cell_at::<S>(self.column_of::<S>(tracks.x), self.row_of::<S>(tracks.y))
    }

    /// Finds the cells that hold every ball which can touch each box, and stores them in `patches` from `first` on.
    #[inline(always)]
    pub fn find_patches<S: Simd, const N: usize>(
        &self,
        [left, top, right, bottom]: [S::f32s; 4],
        first: usize,
        patches: &mut Patches<N>,
    ) {
        patches.row_stride = self.columns as u32;
        if self.slots.len() <= FEW_BALLS {
            let zero = S::i32s::splat(left.token(), 0);
            return patches.store::<S>(first, zero + self.cells.start as i32, zero + self.cells.len() as i32, zero + 1);
        }
        let (left, right) = (self.column_of::<S>(left - self.margin), self.column_of::<S>(right + self.margin));
        let (top, bottom) = (self.row_of::<S>(top - self.margin), self.row_of::<S>(bottom + self.margin));
        patches.store::<S>(first, self.cell_at::<S>(left, top), right - left + 1, bottom - top + 1);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Grid {
    pub frame: LocalFrame,
    all_levels: [Level; LEVELS],
    /// Levels from this one on are empty.
    levels_used: usize,
    /// Cell `i` holds slots `starts[i]..starts[i + 1]`.
    pub starts: Vec<u32>,
    /// By slot, as they are now.
    pub tracks: Tracks,
    pub entry_in_slot: Vec<Entry>,
    pub slot_of_entry: Vec<Slot>,
    /// By entry, as they were binned.
    pub binned: Tracks,
    cell_of_entry: Vec<i32>,
    /// How many other balls share the average ball's cell.
    pub crowding: f64,
    /// The root mean square of the balls' travel in the span along either axis, in world units.
    pub travel: f64,
    /// The finest level's margin if nothing moved.
    margin_at_rest: f32,
}

impl Grid {
    /// Gives each ball its track and its cell. Of the results, only [`travel`](Self::travel) holds until [`sort`](Self::sort).
    #[inline(always)]
    pub fn bin<S: Simd>(&mut self, simd: S, local: &LocalBalls, frame: LocalFrame, layout: &Layout) {
        let count = local.len();
        self.frame = frame;
        self.lay_out_levels(layout, count);
        self.binned.resize(count);
        let mut binned = self.binned.arrays_mut();
        let nearest_image = local.nearest_image;
        let shifted = |motion: Motion, time: f64| Motion {
            position: motion.position + nearest_image.shift_of(motion.position_after(frame.start - time)),
            ..motion
        };
        if nearest_image.shifts_any() && !local.is_as_gathered(frame.start) {
            local.for_each_motion(
                #[inline(always)]
                |entry, motion, time, radius| binned.set(entry, frame.bare_track(shifted(motion, time), time, radius)),
            );
        } else {
            local.for_each_motion(
                #[inline(always)]
                |entry, motion, time, radius| binned.set(entry, frame.bare_track(motion, time, radius)),
            );
            // A ball that began in the tile's region is its own nearest image.
            if nearest_image.shifts_any() {
                local.for_each_outsider(
                    #[inline(always)]
                    |entry, motion, time, radius| {
                        binned.set(entry, frame.bare_track(shifted(motion, time), time, radius))
                    },
                );
            }
        }
        // The padding must not count towards a margin.
        (count..count + MAX_LANES).for_each(|index| binned.set(index, Track::default()));
        self.find_cells(simd, count);
    }

    /// Makes the ball in `slot` active, if it is not yet.
    #[inline(always)]
    pub fn activate_slot(&self, slot: Slot, local: &mut LocalBalls) -> ActiveIndex {
        // Until a ball is active, its track is the one that was binned.
        local.activate(
            self.entry_in_slot[..][slot],
            #[inline(always)]
            |_| GridPosition { slot, binned_at: self.tracks.middle(slot) },
        )
    }

    /// Says where the grid has each entry.
    #[inline(always)]
    pub fn positions(&self) -> impl Fn(Entry) -> GridPosition {
        let (slots, binned) = (&self.slot_of_entry[..], self.binned.arrays());
        let (x, y) = (&binned.x[..slots.len()], &binned.y[..slots.len()]);
        move |entry| GridPosition { slot: slots[entry], binned_at: [x[entry.0 as usize], y[entry.0 as usize]] }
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
    }

    /// Gives each track its slack, a level and a cell there, and each level its margin.
    #[inline(always)]
    fn find_cells<S: Simd>(&mut self, simd: S, count: usize) {
        let (mut binned, width, zero) = (self.binned.arrays_mut(), S::f32s::LEN, S::f32s::splat(simd, 0.0));
        let finest = self.all_levels[0].clone();
        let finest_reach = FINEST_REACH.max(HARMLESS_REACH / finest.columns_per_unit);
        let (mut margin, mut margin_at_rest, mut squares) = (zero, zero, zero);
        self.cell_of_entry.resize(count.next_multiple_of(width), 0);
        for (index, out) in self.cell_of_entry.chunks_exact_mut(width).enumerate() {
            let bare = binned.shared().load(simd, index * width);
            let tracks = with_slack::<S>(bare);
            binned.store::<S>(index * width, &tracks);
            let travel = bare.dx.abs().max(bare.dy.abs()).min(1e9);
            let reach = tracks.radius + tracks.dx.abs().max(tracks.dy.abs());
            let (mut cells, is_fine) = (finest.cells_of::<S>(&tracks), reach.simd_le(finest_reach));
            squares = travel.mul_add(travel, squares);
            margin = margin.max(is_fine.select(reach, zero));
            margin_at_rest = margin_at_rest.max(is_fine.select(tracks.radius, zero));

            let (mut is_unplaced, mut limit) = (!is_fine, finest_reach);
            for (depth, level) in self.all_levels.iter_mut().enumerate().skip(1) {
                if is_unplaced.all_false() {
                    break;
                }
                limit = if depth + 1 < LEVELS { limit * LEVEL_RATIO } else { f32::INFINITY };
                let fits = is_unplaced & reach.simd_le(limit);
                cells = fits.select(level.cells_of::<S>(&tracks), cells);
                level.margin = fits.select(reach, zero).max(level.margin).reduce_max();
                is_unplaced &= !fits;
            }
            cells.store_slice(out);
        }
        self.cell_of_entry.truncate(count);
        (self.all_levels[0].margin, self.margin_at_rest) = (margin.reduce_max(), margin_at_rest.reduce_max());
        self.travel = 2.0 * (f64::from(squares.reduce_sum()) / count as f64).sqrt() / self.frame.scale;
    }

    /// Sorts the binned tracks into their slots.
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, local: &mut LocalBalls) {
        self.count_cells();
        self.fill_slots(simd);
        let in_grid = self.positions();
        for (active, &entry) in local.active_balls.iter_mut().zip(local.active_entries.iter()) {
            active.in_grid = in_grid(entry);
        }
        debug_assert!(self.starts.is_sorted() && self.starts.last() == Some(&(self.entry_in_slot.len() as u32)));
        debug_assert!((0..).zip(&self.entry_in_slot).all(|(slot, &entry)| self.slot_of_entry[..][entry] == Slot(slot)));
    }

    /// Fills in `starts`, and leaves each ball's rank within its cell in `slot_of_entry`.
    #[inline(always)]
    fn count_cells(&mut self) {
        self.levels_used = self.all_levels.iter().rposition(|level| level.margin > 0.0).map_or(1, |last| last + 1);
        self.starts.clear();
        self.starts.resize(self.all_levels[self.levels_used - 1].cells.end + 1, 0);
        let starts = &mut self.starts[..];
        self.slot_of_entry.resize(self.cell_of_entry.len(), Slot(0));
        for (&cell, rank) in self.cell_of_entry.iter().zip(&mut self.slot_of_entry) {
            let count = &mut starts[cell as usize];
            *rank = Slot(std::mem::replace(count, *count + 1));
        }
        let cellmates: u64 = self.slot_of_entry.iter().map(|rank| u64::from(rank.0)).sum();
        self.crowding = 2.0 * cellmates as f64 / self.cell_of_entry.len() as f64;

        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        for level in &mut self.all_levels[..self.levels_used] {
            level.slots = starts[level.cells.start]..starts[level.cells.end];
        }
    }

    #[inline(always)]
    fn fill_slots<S: Simd>(&mut self, simd: S) {
        let (count, width) = (self.cell_of_entry.len(), S::f32s::LEN);
        // The slots past the last ball take the track of the padding.
        self.entry_in_slot.resize(count.next_multiple_of(width), Entry(0));
        self.entry_in_slot[count..].fill(Entry(count as u32));
        let (starts, entry_in_slot) = (&self.starts[..], &mut self.entry_in_slot[..]);
        for (entry, (&cell, rank)) in self.cell_of_entry.iter().zip(&mut self.slot_of_entry).enumerate() {
            *rank = Slot(rank.0 + starts[cell as u32 as usize]);
            entry_in_slot[*rank] = Entry(entry as u32);
        }
        self.tracks.resize(count);
        let (binned, mut sorted) = (self.binned.arrays(), self.tracks.arrays_mut());
        for (vector, entries) in entry_in_slot.chunks_exact(width).enumerate() {
            sorted.store::<S>(vector * width, &binned.gather(simd, entries));
        }
        self.entry_in_slot.truncate(count);
    }

    /// From the finest to the coarsest that holds a ball.
    #[inline(always)]
    pub fn levels(&self) -> &[Level] {
        &self.all_levels[..self.levels_used]
    }

    /// Every slot once: the rows of a strip of width `rim` down the left side, of the middle, and of such a strip down
    /// the right side; and then the coarser levels.
    pub fn strips(&self, rim: f64) -> impl Iterator<Item = Range<usize>> {
        let finest = &self.all_levels[0];
        let rim =
            ((rim * self.frame.scale * f64::from(finest.columns_per_unit)).ceil() as usize).min(finest.columns / 3);
        let strips = [0..rim, rim..finest.columns - rim, finest.columns - rim..finest.columns];
        let rows = strips.into_iter().flat_map(move |columns| {
            let row = move |first: usize| {
                self.starts[first + columns.start] as usize..self.starts[first + columns.end] as usize
            };
            finest.cells.clone().step_by(finest.columns).map(row)
        });
        rows.chain(std::iter::once(finest.slots.end as usize..self.entry_in_slot.len()))
    }

    /// Cells in the finest level, which has the chosen cell size.
    pub fn cell_count(&self) -> usize {
        self.all_levels[0].cells.len()
    }

    /// The furthest that any disc of `level` has got from where it was binned, in world units.
    pub fn reach_of(&self, level: &Level) -> f64 {
        f64::from(level.margin) / self.frame.scale
    }

    /// The share of a search's area that it covers only because the balls move, and that a shorter span would save.
    #[inline(always)]
    pub fn share_due_to_motion(&self) -> f32 {
        let finest = &self.all_levels[0];
        let side_at_rest = 1.0 / finest.rows_per_unit + 4.0 * self.margin_at_rest;
        let side = side_at_rest + 2.0 * (finest.margin - self.margin_at_rest);
        // A cell too large for `f32` makes this NaN, and then motion adds nothing.
        (1.0 - (side_at_rest / side).powi(2)).max(0.0)
    }

    /// Takes in that the discs in `slots` get up to `reaches` from where they were binned. Only the first `lanes` count.
    #[inline(always)]
    pub fn widen_margins<S: Simd>(&mut self, lanes: u32, slots: S::u32s, reaches: S::f32s) {
        let simd = slots.token();
        for level in &mut self.all_levels[..self.levels_used] {
            let is_wider = counting_from(simd, 0).simd_lt(lanes) & reaches.simd_gt(level.margin);
            let is_wider = is_wider & slots.simd_ge(level.slots.start) & slots.simd_lt(level.slots.end);
            if is_wider.any_true() {
                level.margin = is_wider.select(reaches, S::f32s::splat(simd, 0.0)).reduce_max();
            }
        }
    }
}
