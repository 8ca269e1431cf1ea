//! Chooses where a tile's grid lies and how large its cells are.
//!
//! The outermost cells of a grid reach to infinity, so any choice is correct.

use crate::engine::exact::index::Entry;
use crate::engine::exact::local_balls::LocalBalls;
use crate::engine::options::cell_limit;
use crate::geometry::{Rect, Vec2};

/// A row of a search covers two or three cells, and should seldom need a second vector.
const CELL_BALLS_PER_LANE: f64 = 0.22;
/// Each row of a search costs a test, but its columns cost nothing, so automatic cells are tall and narrow.
const AUTOMATIC_STRETCH: f64 = 1.6;
/// An automatic grid has at most this many cells for each ball.
const AUTOMATIC_CELLS_PER_BALL: f64 = 8.0;
/// A grid of the user's cells is sparse if it has more than this many for each ball. Nearly all of it may then lie
/// between clumps, as when some balls of a vast world have crossed a seam.
pub(crate) const SPARSE_CELLS_PER_BALL: f64 = 64.0;
/// It never has more than this many for each ball.
const MOST_CELLS_PER_BALL: f64 = 4096.0;
/// `f32` must be able to count the cells along a side.
const MAX_CELLS_ALONG_A_SIDE: f64 = (1 << 22) as f64;
const SAMPLES: usize = 64;

/// The area that a tile's grid covers, and the side of its cells, in world units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub area: Rect,
    /// The side of a square with the area of a cell.
    pub cell_size: f64,
    /// A cell is this many times as tall as that square, and as many times narrower.
    stretch: f64,
}

impl Layout {
    /// Cells of the user's size. If they cannot cover all of `bounds`, they cover less.
    pub fn with_given_cells(cell_size: f64, bounds: Rect, local: &LocalBalls) -> Self {
        let balls = local.len() as f64;
        let limit = cell_limit(local.len()).min(MOST_CELLS_PER_BALL * balls);
        let mut layout =
            Self { area: bounds, cell_size, stretch: 1.0 }.trimmed_if_over(SPARSE_CELLS_PER_BALL * balls, local);
        // The area closes in on the median ball. Its own middle may lie between clumps, where no ball is.
        let mut median = None;
        while layout.is_over(limit) {
            let median: Vec2 =
                *median.get_or_insert_with(|| sorted_samples(local).map(|values| values[SAMPLES / 2]).into());
            let (first, last) = (layout.area.top_left(), layout.area.top_left() + layout.area.size());
            layout.area = Rect::spanning((first + median) * 0.5, (last + median) * 0.5);
        }
        layout
    }

    /// Whether cells of the user's size over `area` would far outnumber the balls.
    pub fn is_sparse(cell_size: f64, area: Rect, balls: usize) -> bool {
        Self { area, cell_size, stretch: 1.0 }.is_over(SPARSE_CELLS_PER_BALL * balls as f64)
    }

    /// Cells at which a row of a search about fills a vector of `lanes` balls, where the balls have this `density` and
    /// this mean `reach`. If there would be too many cells, they are made larger.
    pub fn for_vectors(lanes: usize, density: f64, reach: f64, bounds: Rect, local: &LocalBalls) -> Self {
        let cell_size = (CELL_BALLS_PER_LANE * lanes as f64 / density).sqrt().max(2.0 * reach);
        let limit = AUTOMATIC_CELLS_PER_BALL * local.len() as f64 + 16.0;
        let mut layout = Self { area: bounds, cell_size, stretch: AUTOMATIC_STRETCH }.trimmed_if_over(limit, local);
        while layout.is_over(limit) {
            layout.cell_size *= 1.5;
        }
        layout
    }

    /// The cell size below which an automatic grid over `area` would have too many cells for `balls`.
    pub fn least_automatic_cell_size(area: &Rect, balls: f64) -> f64 {
        let cells = AUTOMATIC_CELLS_PER_BALL * balls;
        (area.area() / cells).sqrt().max(area.size().max_abs() / cells)
    }

    /// Columns and rows.
    pub fn counts(&self) -> [f64; 2] {
        [self.area.width() / self.cell().x, self.area.height() / self.cell().y].map(|cells| cells.floor() + 1.0)
    }

    /// The width and height of a cell.
    pub fn cell(&self) -> Vec2 {
        Vec2::new(self.cell_size / self.stretch, self.cell_size * self.stretch)
    }

    fn is_over(&self, limit: f64) -> bool {
        let [columns, rows] = self.counts();
        columns * rows > limit || columns.max(rows) > MAX_CELLS_ALONG_A_SIDE
    }

    /// Leaves out stragglers, so that a few far balls do not spread the grid thin.
    fn trimmed_if_over(self, limit: f64, local: &LocalBalls) -> Self {
        if !self.is_over(limit) {
            return self;
        }
        const DROPPED: usize = 3;
        let [(left, right), (top, bottom)] = sorted_samples(local).map(|values| {
            let (low, high) = (values[DROPPED], values[SAMPLES - 1 - DROPPED]);
            (low - 0.25 * (high - low), high + 0.25 * (high - low))
        });
        Self { area: Rect::new(left, top, right, bottom).clamped_to(&self.area), ..self }
    }
}

/// The x and the y of some of the balls, each in rising order.
fn sorted_samples(local: &LocalBalls) -> [[f64; SAMPLES]; 2] {
    let places: [Vec2; SAMPLES] = std::array::from_fn(|i| {
        local.nearest_image.of(local.current(Entry((i * local.len() / SAMPLES) as u32)).0.position)
    });
    [places.map(|place| place.x), places.map(|place| place.y)].map(|mut values| {
        values.sort_unstable_by(f64::total_cmp);
        values
    })
}
