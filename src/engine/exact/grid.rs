//! A tile's uniform grid: its balls counting-sorted by cell, row by row, so that a row of cells is one run of slots.
//!
//! A ball stays in the cell where it began the window. Each search is instead widened by the grid's margin: the
//! furthest that any ball's disc gets from where it began. Any cell size is then correct.
//!
//! One huge or very fast ball would widen every search, so such balls go to coarser levels with margins of their own.

use std::ops::Range;

use fearless_simd::{Simd, f32x4, i32x4, prelude::*};

use super::filter::{Frame, Probe, Survivors, Track, Tracks};
use super::layout::Layout;
use crate::geometry::{larger, smaller};
use crate::physics::Body;

const LEVELS: usize = 4;
/// The finest level takes balls that reach up to this many frame units, the unit being the tile's mean reach.
const FINEST_REACH: f32 = 2.5;
/// Each level has cells this many times as wide as the one before, for balls that reach this many times as far.
const LEVEL_RATIO: f32 = 4.0;
/// A level with no more balls than this is scanned whole.
const FEW_BALLS: usize = 16;

#[derive(Clone, Debug, Default)]
struct Level {
    cells_per_unit: f32,
    columns: usize,
    /// The last column and row, twice, in the order of a box's edges.
    last: [f32; 4],
    /// Its cells' place in [`Grid::starts`].
    cells: Range<usize>,
    slots: Range<usize>,
    /// No disc of this level gets further than this from where it began, along either axis.
    margin: f32,
}

/// A rectangle of cells, with both ends included.
struct Span {
    left: usize,
    top: usize,
    right: usize,
    bottom: usize,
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

    /// The cells under a box. Binning and searching both go through here, so they round alike.
    #[inline(always)]
    fn span<S: Simd>(&self, simd: S, edges: f32x4<S>) -> Span {
        let clamped = (edges * self.cells_per_unit).max(0.0).min(f32x4::load_array(simd, self.last));
        let [left, top, right, bottom] = clamped.to_int::<i32x4<S>>().to_array().map(|index| index as u32 as usize);
        Span { left, top, right, bottom }
    }

    /// The cells where a ball of this level began, if it can touch the box `swept`.
    #[inline(always)]
    fn span_near<S: Simd>(&self, simd: S, swept: f32x4<S>) -> Span {
        self.span(simd, swept + f32x4::load_array(simd, [-1.0, -1.0, 1.0, 1.0]) * self.margin)
    }
}

/// The box that a disc sweeps from `elapsed` to the end of the window: left, top, right and bottom.
#[inline(always)]
fn swept_box<S: Simd>(simd: S, track: &Track, elapsed: f32) -> f32x4<S> {
    let (from_x, from_y) = (track.x + track.dx * elapsed, track.y + track.dy * elapsed);
    let (to_x, to_y) = (track.x + track.dx, track.y + track.dy);
    let edges = [smaller(from_x, to_x), smaller(from_y, to_y), larger(from_x, to_x), larger(from_y, to_y)];
    f32x4::load_array(simd, edges) + f32x4::load_array(simd, [-1.0, -1.0, 1.0, 1.0]) * track.radius
}

/// A ball on its way to its slot.
#[derive(Clone, Copy, Debug)]
struct Binned {
    track: Track,
    cell: u32,
    /// How many balls came to that cell before it.
    rank: u32,
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    pub frame: Frame,
    levels: [Level; LEVELS],
    /// Levels from this one on are empty.
    levels_used: usize,
    /// Cell `i` holds slots `starts[i]..starts[i + 1]`.
    starts: Vec<u32>,
    tracks: Tracks,
    binned: Vec<Binned>,
    pub body_in_slot: Vec<u32>,
    pub slot_of_body: Vec<u32>,
    /// How many other balls share the average ball's cell.
    pub crowding: f64,
}

impl Grid {
    #[inline(always)]
    pub fn build<S: Simd>(&mut self, simd: S, bodies: &[Body], frame: Frame, layout: &Layout) {
        self.frame = frame;
        self.lay_out_levels(layout, bodies.len());
        self.count_cells(simd, bodies);
        let mut total = 0;
        for start in &mut self.starts {
            total += std::mem::replace(start, total);
        }
        for level in &mut self.levels {
            level.slots = self.starts[level.cells.start] as usize..self.starts[level.cells.end] as usize;
        }
        self.levels_used = self.levels.iter().rposition(|level| !level.slots.is_empty()).map_or(0, |last| last + 1);
        self.fill_slots();
    }

    fn lay_out_levels(&mut self, finest: &Layout, balls: usize) {
        let mut layout = *finest;
        let mut cells = 0;
        for level in &mut self.levels {
            *level = Level::new(&layout, &self.frame, cells);
            cells = level.cells.end;
            // The coarse levels hold few balls, so they gain nothing from following a tiny cell size.
            let spacing = (layout.area.area() / balls as f64).sqrt();
            layout.cell_size = layout.cell_size.max(spacing) * f64::from(LEVEL_RATIO);
        }
        self.starts.clear();
        self.starts.resize(cells + 1, 0);
    }

    /// Leaves each cell's count in `starts`.
    #[inline(always)]
    fn count_cells<S: Simd>(&mut self, simd: S, bodies: &[Body]) {
        let Self { frame, levels, starts, binned, .. } = self;
        let mut finest_margin = 0.0;
        let mut cellmates = 0;
        binned.clear();
        binned.reserve(bodies.len());
        for body in bodies {
            let track = frame.track(body);
            let reach = track.radius + larger(track.dx.abs(), track.dy.abs());
            let level = if reach <= FINEST_REACH {
                finest_margin = larger(finest_margin, reach);
                &levels[0]
            } else {
                let coarser = (1..LEVELS - 1).find(|&level| reach <= FINEST_REACH * LEVEL_RATIO.powi(level as i32));
                let level = &mut levels[coarser.unwrap_or(LEVELS - 1)];
                level.margin = larger(level.margin, reach);
                level
            };
            let Span { left, top, .. } = level.span(simd, f32x4::load_array(simd, [track.x, track.y, 0.0, 0.0]));
            let cell = level.cells.start + top * level.columns + left;
            let rank = starts[cell];
            starts[cell] += 1;
            cellmates += u64::from(rank);
            binned.push(Binned { track, cell: cell as u32, rank });
        }
        levels[0].margin = finest_margin;
        self.crowding = 2.0 * cellmates as f64 / bodies.len() as f64;
    }

    #[inline(always)]
    fn fill_slots(&mut self) {
        let count = self.binned.len();
        self.tracks.resize(count);
        self.body_in_slot.resize(count, 0);
        self.slot_of_body.resize(count, 0);
        for ((body, binned), slot) in (0..).zip(&self.binned).zip(&mut self.slot_of_body) {
            *slot = self.starts[binned.cell as usize] + binned.rank;
            self.tracks.set(*slot as usize, &binned.track);
            self.body_in_slot[*slot as usize] = body;
        }
    }

    /// Cells in the finest level, which has the chosen cell size.
    pub fn cell_count(&self) -> usize {
        self.levels[0].cells.len()
    }

    /// Filters every pair once, at the start of the window.
    #[inline(always)]
    pub fn scan_all<S: Simd>(&self, simd: S, survivors: &mut Survivors) {
        for (index, level) in self.levels[..self.levels_used].iter().enumerate() {
            let starts = &self.starts[level.cells.start..=level.cells.end];
            for row in 0..level.cells.len() / level.columns {
                let (this_row, next_row) = (row * level.columns, (row + 1) * level.columns);
                for slot in starts[this_row] as usize..starts[next_row] as usize {
                    let track = self.tracks.get(slot);
                    let probe = Probe::new(simd, &track, 0.0, slot as u32, slot as u32);
                    let swept = swept_box(simd, &track, 0.0);
                    // Of two balls in one level, the earlier slot finds the later; else the coarser finds the finer.
                    let span = level.span_near(simd, swept);
                    probe.scan(&self.tracks, slot + 1..starts[this_row + span.right + 1] as usize, survivors);
                    self.scan_rows(level, &Span { top: row + 1, ..span }, &probe, survivors);
                    for finer in &self.levels[..index] {
                        self.scan_level(simd, finer, swept, &probe, survivors);
                    }
                }
            }
        }
    }

    /// Filters the ball in `slot`, which has taken a new `track`, against all but itself and `partner`.
    #[inline(always)]
    pub fn scan_from<S: Simd>(
        &self,
        simd: S,
        slot: u32,
        track: &Track,
        elapsed: f32,
        partner: u32,
        survivors: &mut Survivors,
    ) {
        let probe = Probe::new(simd, track, elapsed, slot, partner);
        let swept = swept_box(simd, track, elapsed);
        for level in &self.levels[..self.levels_used] {
            self.scan_level(simd, level, swept, &probe, survivors);
        }
    }

    /// Gives a ball a new track, on which its centre gets up to `stray` world units from where it began.
    #[inline(always)]
    pub fn redirect(&mut self, slot: u32, track: &Track, stray: f64) {
        self.tracks.set(slot as usize, track);
        // The factor covers the rounding of where it began, which the new track's slack knows nothing about.
        let reach = (stray * self.frame.scale * 1.0001) as f32 + track.radius;
        for level in &mut self.levels {
            if (slot as usize) < level.slots.end {
                level.margin = larger(level.margin, reach);
                return;
            }
        }
    }

    #[inline(always)]
    fn scan_level<S: Simd>(
        &self,
        simd: S,
        level: &Level,
        swept: f32x4<S>,
        probe: &Probe<S>,
        survivors: &mut Survivors,
    ) {
        if level.slots.len() > FEW_BALLS {
            self.scan_rows(level, &level.span_near(simd, swept), probe, survivors);
        } else if !level.slots.is_empty() {
            probe.scan(&self.tracks, level.slots.clone(), survivors);
        }
    }

    #[inline(always)]
    fn scan_rows<S: Simd>(&self, level: &Level, span: &Span, probe: &Probe<S>, survivors: &mut Survivors) {
        for row in span.top..span.bottom + 1 {
            let first = level.cells.start + row * level.columns;
            let slots = self.starts[first + span.left] as usize..self.starts[first + span.right + 1] as usize;
            probe.scan(&self.tracks, slots, survivors);
        }
    }
}
