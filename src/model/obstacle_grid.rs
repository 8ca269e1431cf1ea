//! A static grid over the obstacles, built once.

use std::ops::Range;

use super::{Obstacles, Settings};
use crate::geometry::{Obstacle, Rect, Seams, Shape, Vec2};

/// Finds the obstacles near a box. Each is listed in the cells that it covers, which for a slope are few of those in
/// its bounds.
#[derive(Clone, Debug)]
pub(crate) struct ObstacleGrid {
    all: Obstacles,
    seams: Seams,
    /// Around all the obstacles.
    bounds: Rect,
    cells: Cells,
    /// Cell `i` lists `entries[starts[i]..starts[i + 1]]`, so a row of cells is one slice.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    bounds: Rect,
    index: u32,
    column: u16,
    /// Whether this is the obstacle's first column in this row, and its columns in the row above. They let a query
    /// report each obstacle once.
    starts_row: bool,
    above: Range<u16>,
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

    fn entries_for(&self, obstacles: &Obstacles) -> usize {
        obstacles.iter().flat_map(|(_, obstacle)| self.covered_by(obstacle)).map(|(_, columns)| columns.len()).sum()
    }

    /// Visits each cell of each obstacle, as its index and its entry.
    fn for_each_entry(&self, obstacles: &Obstacles, mut visit: impl FnMut(usize, Entry)) {
        for (index, obstacle) in obstacles.iter() {
            let (bounds, mut above) = (obstacle.bounds(), 0..0);
            for (row, columns) in self.covered_by(obstacle) {
                for column in columns.clone() {
                    let entry =
                        Entry { bounds, index, column, starts_row: column == columns.start, above: above.clone() };
                    visit(usize::from(row) * usize::from(self.columns) + usize::from(column), entry);
                }
                above = columns;
            }
        }
    }
}

impl ObstacleGrid {
    pub fn new(all: Obstacles, settings: &Settings) -> Self {
        let bounds = all.iter().fold(Rect::NOWHERE, |bounds, (_, obstacle)| bounds.union(&obstacle.bounds()));
        let covered = bounds.clamped_to(&settings.bounds());
        let wanted_cells = if all.is_empty() { 1.0 } else { (4 * all.len() + 4096) as f64 };
        let mut cell_size =
            (covered.area() / wanted_cells).sqrt().max(covered.size().max_abs() / wanted_cells.min(6e4));
        cell_size = cell_size.max(settings.longer_side() * 1e-12);
        // Long obstacles fill many cells, so coarsen the grid until its memory is linear in their number.
        while Cells::covering(&covered, cell_size).entries_for(&all) > 8 * all.len() + 16_384 {
            cell_size *= 2.0;
        }
        let cells = Cells::covering(&covered, cell_size);

        let mut listed = Vec::new();
        cells.for_each_entry(&all, |cell, entry| listed.push((cell, entry)));
        listed.sort_by_key(|&(cell, _)| cell);
        let mut starts = vec![0; usize::from(cells.columns) * usize::from(cells.rows) + 1];
        for &(cell, _) in &listed {
            starts[cell + 1] += 1;
        }
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }
        Self {
            all,
            seams: settings.seams(),
            bounds,
            cells,
            starts,
            entries: listed.into_iter().map(|(_, entry)| entry).collect(),
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &Obstacles {
        &self.all
    }

    pub fn seams(&self) -> &Seams {
        &self.seams
    }

    /// A box around all the obstacles.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Whether any obstacle could touch `area`.
    #[inline]
    fn is_near(&self, area: &Rect) -> bool {
        self.bounds.overlaps(area)
    }

    /// How many rows and entries a search of `area` would go through.
    pub fn cost_of_search(&self, area: &Rect) -> usize {
        let (columns, rows) = self.cells.under(area);
        let row_cost = |row: u16| 1 + self.row(row, &columns).len();
        if self.is_near(area) { rows.map(row_cost).sum() } else { 0 }
    }

    #[inline]
    fn row(&self, row: u16, columns: &Range<u16>) -> &[Entry] {
        let starts = &self.starts[usize::from(row) * usize::from(self.cells.columns)..];
        let [first, end] = [columns.start, columns.end].map(|column| starts[usize::from(column)] as usize);
        // A box that is inside out has no entries.
        self.entries.get(first..end).unwrap_or_default()
    }

    /// The indices of the obstacles that share a point with `shape`, in order.
    pub fn overlapping(&self, shape: &Shape) -> Vec<u32> {
        let mut found = Vec::new();
        for image in self.seams.images_of(*shape, 0.0) {
            self.for_each_index(&image.search_box(), |index| {
                found.extend(image.overlaps(&self.all.get(index).shape()).then_some(index));
            });
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Visits at least the obstacles that touch `area`, each with its index. One that does so across a seam is given
    /// as its image there.
    #[inline]
    pub fn for_each_near(&self, area: &Rect, mut visit: impl FnMut(u32, Obstacle)) {
        if !self.seams.exist() {
            return self.for_each_index(area, |index| visit(index, self.all.get(index)));
        }
        for shift in self.seams.shifts_of(area, 0.0) {
            self.for_each_index(&area.moved(shift), |index| visit(index, self.all.get(index).moved(-shift)));
        }
    }

    /// Visits at least the indices of the obstacles that touch `area` itself, each once.
    #[inline]
    pub fn for_each_index(&self, area: &Rect, mut visit: impl FnMut(u32)) {
        if !self.is_near(area) {
            return;
        }
        let (columns, rows) = self.cells.under(area);
        for row in rows.clone() {
            for entry in self.row(row, &columns).iter().filter(|entry| entry.bounds.overlaps(area)) {
                // An obstacle is convex, so the rows in which it meets these columns follow each other.
                let was_above =
                    (row > rows.start) & (entry.above.start < columns.end) & (columns.start < entry.above.end);
                if (entry.starts_row | (entry.column == columns.start)) & !was_above {
                    visit(entry.index);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::Segment;

    #[test]
    fn long_slopes_are_found_once_and_only_along_their_length() {
        let random = &mut rand_pcg::Pcg64Mcg::seed_from_u64(1);
        let mut point = || Vec2::new(random.random_range(-100.0..1100.0), random.random_range(-100.0..1100.0));
        let segments = (0..40).map(|index| Segment::new(point(), point(), f64::from(index % 3))).collect();
        let grid = ObstacleGrid::new(Obstacles { rects: Vec::new(), segments }, &Settings::new(1000.0, 1000.0));
        let (mut offered, mut within_bounds) = (0, 0);
        for size in (0..3000).map(|index| if index % 10 == 0 { 200.0 } else { 3.0 }) {
            let (area, mut found) = (Rect::around(point(), size), Vec::new());
            grid.for_each_index(&area, |index| found.push(index));
            for (index, obstacle) in grid.all().iter() {
                let times = found.iter().filter(|&&other| other == index).count();
                assert!(
                    times == 1 || (times == 0 && !obstacle.shape().overlaps(&area.into())),
                    "{obstacle:?}, {area:?}"
                );
                if size < 10.0 {
                    (offered, within_bounds) =
                        (offered + times, within_bounds + usize::from(obstacle.bounds().overlaps(&area)));
                }
            }
        }
        assert!(5 * offered < within_bounds, "{offered} of {within_bounds}");
    }
}
