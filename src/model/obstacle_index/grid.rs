//! A uniform grid over some obstacles.

use std::ops::Range;

use super::key::ObstacleKey;
use crate::geometry::{Obstacle, Rect, Vec2};
use crate::model::Obstacles;

/// A grid is crowded if the average entry shares its cell with more than this many, or any with more than the next.
const MOST_MEAN_ENTRIES: usize = 6;
const MOST_ENTRIES: u32 = 32;
const CELLS_PER_OBSTACLE: usize = 4;
/// Long obstacles fill many cells. This keeps the memory linear in their number.
const ENTRIES_PER_OBSTACLE: usize = 8;
const ENTRIES_PER_SPARE_CELL: usize = 4;
/// A `u16` must count them.
const MOST_CELLS_ALONG_A_SIDE: f64 = 6e4;

/// Each obstacle is listed in the cells that it covers, which for a slope are few of those in its bounds.
#[derive(Clone, Debug)]
pub(super) struct ObstacleGrid {
    cells: CellLayout,
    /// Cell `i` lists `entries[starts[i]..starts[i + 1]]`, so a row of cells is one slice.
    starts: Vec<u32>,
    entries: Vec<CellEntry>,
}

#[derive(Clone, Debug)]
struct CellEntry {
    bounds: Rect,
    key: ObstacleKey,
    column: u16,
    /// Whether this is the obstacle's first column in this row, and its columns in the row above. They let a query
    /// report each obstacle once.
    starts_row: bool,
    above: Range<u16>,
}

#[derive(Clone, Copy, Debug)]
struct CellLayout {
    origin: Vec2,
    per_unit: f64,
    columns: u16,
    rows: u16,
}

impl CellLayout {
    fn covering(area: &Rect, cell_size: f64) -> Self {
        let per_unit = 1.0 / cell_size;
        let count = |length: f64| (length * per_unit + 1.0) as u16;
        Self {
            origin: area.top_left(),
            per_unit,
            columns: count(area.width()).max(1),
            rows: count(area.height()).max(1),
        }
    }

    /// The columns and rows under `area`. The outermost cells reach to infinity.
    #[inline]
    fn under(&self, area: &Rect) -> (Range<u16>, Range<u16>) {
        let index = |offset: f64, count: u16| ((offset * self.per_unit) as u16).min(count - 1);
        let local = area.moved(-self.origin);
        (
            index(local.left, self.columns)..index(local.right, self.columns) + 1,
            index(local.top, self.rows)..index(local.bottom, self.rows) + 1,
        )
    }

    /// Each row that `obstacle` covers, with its columns there.
    fn covered_by(&self, obstacle: Obstacle) -> impl Iterator<Item = (u16, Range<u16>)> {
        let (columns, rows) = self.under(&obstacle.bounds());
        rows.map(move |row| {
            let Obstacle::Segment(segment) = obstacle else { return (row, columns.clone()) };
            let rounding = 1e-14 * (segment.from.sum_abs() + segment.to.sum_abs() + self.origin.sum_abs());
            let (reach, edge) = (segment.radius + rounding, |row: u16| self.origin.y + f64::from(row) / self.per_unit);
            let top = if row == 0 { f64::NEG_INFINITY } else { edge(row) - reach };
            let bottom = if row == self.rows - 1 { f64::INFINITY } else { edge(row + 1) + reach };
            let (left, right) = segment.reach_between(top, bottom);
            (row, self.under(&Rect::new(left - reach, 0.0, right + reach, 0.0)).0)
        })
    }

    fn count(&self) -> usize {
        usize::from(self.columns) * usize::from(self.rows)
    }

    /// Whether the obstacles cover no more than `limit` cells between them.
    fn hold_within(&self, keys: &[ObstacleKey], all: &Obstacles, limit: usize) -> bool {
        let mut rows = keys.iter().flat_map(|key| self.covered_by(key.obstacle_in(all)));
        rows.try_fold(limit, |left, (_, columns)| left.checked_sub(columns.len())).is_some()
    }

    /// Visits each cell of each obstacle, as its index and its entry.
    fn for_each_entry(&self, keys: &[ObstacleKey], all: &Obstacles, mut visit: impl FnMut(usize, CellEntry)) {
        for &key in keys {
            let obstacle = key.obstacle_in(all);
            let (bounds, mut above) = (obstacle.bounds(), 0..0);
            for (row, columns) in self.covered_by(obstacle) {
                for column in columns.clone() {
                    let entry =
                        CellEntry { bounds, key, column, starts_row: column == columns.start, above: above.clone() };
                    visit(usize::from(row) * usize::from(self.columns) + usize::from(column), entry);
                }
                above = columns;
            }
        }
    }
}

impl ObstacleGrid {
    /// A grid over `area`, unless some of its cells would hold too many of the obstacles.
    pub fn unless_crowded(keys: &[ObstacleKey], all: &Obstacles, area: &Rect, spare_cells: usize) -> Option<Self> {
        let wanted = (CELLS_PER_OBSTACLE * keys.len() + spare_cells) as f64;
        let most_entries = ENTRIES_PER_OBSTACLE * keys.len() + ENTRIES_PER_SPARE_CELL * spare_cells;
        let finest = (area.area() / wanted).sqrt().max(area.size().max_abs() / wanted.min(MOST_CELLS_ALONG_A_SIDE));
        // Coarser cells take fewer entries, but any that are coarser than these would be crowded.
        let mut choices = [1.0, 2.0].into_iter().map(|times| CellLayout::covering(area, times * finest.max(1e-100)));
        let cells = choices.find(|cells| cells.hold_within(keys, all, most_entries))?;

        let mut starts = vec![0_u32; cells.count() + 1];
        cells.for_each_entry(keys, all, |cell, _| starts[cell + 1] += 1);
        let total: usize = starts.iter().map(|&count| count as usize).sum();
        let cellmates: usize = starts.iter().map(|&count| (count.min(MOST_ENTRIES) as usize).pow(2)).sum();
        if cellmates > MOST_MEAN_ENTRIES * total || starts.iter().any(|&count| count > MOST_ENTRIES) {
            return None;
        }

        // A counting sort. Each cell's start is kept one place ahead, where filling the cell turns it into the next's.
        starts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
        let unused =
            CellEntry { bounds: Rect::NOWHERE, key: ObstacleKey::default(), column: 0, starts_row: false, above: 0..0 };
        let mut entries = vec![unused; total];
        cells.for_each_entry(keys, all, |cell, entry| {
            entries[starts[cell + 1] as usize] = entry;
            starts[cell + 1] += 1;
        });
        Some(Self { cells, starts, entries })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Drops the entries of `removed`, and gives the others the keys that they have without it.
    pub fn remove(&mut self, removed: ObstacleKey) {
        let (mut place, mut dropped) = (0, Vec::new());
        self.entries.retain_mut(|entry| {
            let key = entry.key.after_removal_of(removed);
            dropped.extend(key.is_none().then_some(place));
            place += 1;
            key.map(|key| entry.key = key).is_some()
        });
        if !dropped.is_empty() {
            self.starts.iter_mut().for_each(|start| *start -= dropped.partition_point(|place| place < start) as u32);
        }
    }

    /// How many rows and entries a search of `area` would go through.
    pub fn cost_of_search(&self, area: &Rect) -> usize {
        let (columns, rows) = self.cells.under(area);
        rows.map(|row| 1 + self.row(row, &columns).len()).sum()
    }

    #[inline]
    fn row(&self, row: u16, columns: &Range<u16>) -> &[CellEntry] {
        let first_cell = usize::from(row) * usize::from(self.cells.columns);
        let [first, end] =
            [columns.start, columns.end].map(|column| self.starts[first_cell + usize::from(column)] as usize);
        // A box that is inside out has no entries.
        self.entries.get(first..end).unwrap_or_default()
    }

    /// Visits at least the obstacles that touch `area`, each once.
    #[inline(always)]
    pub fn for_each_near(&self, area: &Rect, visit: &mut impl FnMut(ObstacleKey)) {
        let (columns, rows) = self.cells.under(area);
        for row in rows.clone() {
            for entry in self.row(row, &columns).iter().filter(|entry| entry.bounds.overlaps(area)) {
                // An obstacle is convex, so the rows in which it meets these columns follow each other.
                let was_above =
                    (row > rows.start) & (entry.above.start < columns.end) & (columns.start < entry.above.end);
                if (entry.starts_row | (entry.column == columns.start)) & !was_above {
                    visit(entry.key);
                }
            }
        }
    }
}
