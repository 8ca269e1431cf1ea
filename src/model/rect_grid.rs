//! A static grid over the rects, built once.

use std::ops::Range;

use crate::geometry::{Rect, Shape, Vec2};

/// Finds the rects that touch a box. Each rect is listed in every cell that it covers.
#[derive(Clone, Debug)]
pub(crate) struct RectGrid {
    /// The union of the rects.
    bounds: Rect,
    cells: Cells,
    /// Cell `i` lists `entries[starts[i]..starts[i + 1]]`, so a row of cells is one slice.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    rect: Rect,
    index: u32,
    column: u16,
    /// Whether this is the rect's first column, and its first row. They let a query report each rect once.
    starts_column: bool,
    starts_row: bool,
}

#[derive(Clone, Copy, Debug)]
struct Cells {
    origin: Vec2,
    per_unit: f64,
    columns: u16,
    rows: u16,
}

impl Cells {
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
    fn under(&self, area: &Rect) -> (Range<usize>, Range<usize>) {
        let index = |offset: f64, count: u16| usize::from(((offset * self.per_unit) as u16).min(count - 1));
        let local = area.moved(-self.origin);
        (
            index(local.left, self.columns)..index(local.right, self.columns) + 1,
            index(local.top, self.rows)..index(local.bottom, self.rows) + 1,
        )
    }

    fn entries_for(&self, rects: &[Rect]) -> usize {
        rects.iter().map(|rect| self.under(rect)).map(|(columns, rows)| columns.len() * rows.len()).sum()
    }

    /// Visits each cell of each rect, as its index and its entry.
    fn for_each_entry(&self, rects: &[Rect], mut visit: impl FnMut(usize, Entry)) {
        for (index, &rect) in (0..).zip(rects) {
            let (columns, rows) = self.under(&rect);
            for row in rows.clone() {
                for column in columns.clone() {
                    let (starts_column, starts_row) = (column == columns.start, row == rows.start);
                    let entry = Entry { rect, index, column: column as u16, starts_column, starts_row };
                    visit(row * usize::from(self.columns) + column, entry);
                }
            }
        }
    }
}

impl RectGrid {
    pub fn new(rects: &[Rect], world: &Rect) -> Self {
        let bounds = rects.iter().fold(Rect::NOWHERE, |bounds, rect| bounds.union(rect));
        let covered = bounds.clamped_to(world);
        let wanted_cells = if rects.is_empty() { 1.0 } else { (4 * rects.len() + 4096) as f64 };
        let mut cell_size =
            (covered.area() / wanted_cells).sqrt().max(covered.size().max_abs() / wanted_cells.min(6e4));
        cell_size = cell_size.max(world.size().max_abs() * 1e-12);
        // Long rects fill many cells, so coarsen the grid until its memory is linear in their number.
        while Cells::covering(&covered, cell_size).entries_for(rects) > 8 * rects.len() + 16_384 {
            cell_size *= 2.0;
        }
        let cells = Cells::covering(&covered, cell_size);

        let mut listed = Vec::new();
        cells.for_each_entry(rects, |cell, entry| listed.push((cell, entry)));
        listed.sort_by_key(|&(cell, _)| cell);
        let mut starts = vec![0; usize::from(cells.columns) * usize::from(cells.rows) + 1];
        for &(cell, _) in &listed {
            starts[cell + 1] += 1;
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        Self { bounds, cells, starts, entries: listed.into_iter().map(|(_, entry)| entry).collect() }
    }

    /// A box around all the rects.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Whether any rect could touch `area`.
    #[inline]
    fn is_near(&self, area: &Rect) -> bool {
        self.bounds.overlaps(area)
    }

    /// How many rows and entries a search of `area` would go through.
    pub fn cost_of_search(&self, area: &Rect) -> usize {
        let (columns, rows) = self.cells.under(area);
        let row_cost = |row: usize| 1 + self.row(row, &columns).len();
        if self.is_near(area) { rows.map(row_cost).sum() } else { 0 }
    }

    #[inline]
    fn row(&self, row: usize, columns: &Range<usize>) -> &[Entry] {
        let starts = &self.starts[row * usize::from(self.cells.columns)..];
        // A box that is inside out has no entries.
        self.entries.get(starts[columns.start] as usize..starts[columns.end] as usize).unwrap_or_default()
    }

    /// The indices of the rects that share a point with `shape`, in order.
    pub fn overlapping(&self, shape: &Shape) -> Vec<usize> {
        let mut found = Vec::new();
        self.for_each_touching(&shape.search_box(), |index, &rect| {
            found.extend(shape.overlaps(&rect.into()).then_some(index as usize));
        });
        found.sort_unstable();
        found
    }

    /// Visits each rect that touches `area` once, with its index.
    #[inline]
    pub fn for_each_touching(&self, area: &Rect, mut visit: impl FnMut(u32, &Rect)) {
        if !self.is_near(area) {
            return;
        }
        let (columns, rows) = self.cells.under(area);

        for row in rows.clone() {
            for entry in self.row(row, &columns) {
                let is_first_shared_cell = (entry.starts_column | (usize::from(entry.column) == columns.start))
                    & (entry.starts_row | (row == rows.start));
                if is_first_shared_cell & entry.rect.overlaps(area) {
                    visit(entry.index, &entry.rect);
                }
            }
        }
    }
}
