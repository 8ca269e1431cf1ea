//! What a tile has learnt about its part of the world. It comes from counts and never from clocks.

use crate::geometry::Rect;

/// A grid serves a region badly if the average ball shares its cell with more than this many.
pub(crate) const MOST_CELLMATES: f64 = 16.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TileStats {
    /// Balls per unit area around the average ball; 0 until it is known.
    density: f64,
    /// Events queued for each ball in a second, once that is known.
    hit_rate: Option<f64>,
    /// The longest span, in seconds, whose searches have not been found too dear.
    pub longest_span: f64,
}

impl TileStats {
    pub const INITIAL: Self = Self { density: 0.0, hit_rate: None, longest_span: f64::INFINITY };

    /// Balls per unit area around the average one of `balls`, which lie in `area`.
    pub fn density(&self, area: &Rect, balls: usize) -> f64 {
        self.density.max(balls as f64 / area.area())
    }

    /// Takes in how many others shared the average ball's cell.
    pub fn note_crowding(&mut self, cell_size: f64, crowding: f64) {
        self.density = crowding / (cell_size * cell_size);
    }

    /// How many events `balls` are likely to queue in `duration`.
    pub fn expected_hits(&self, balls: usize, duration: f64) -> usize {
        let per_ball = self.hit_rate.map_or(0.5, |rate| (rate * duration).min(8.0));
        (per_ball * balls as f64) as usize
    }

    pub fn note_hits(&mut self, hits: u64, balls: usize, duration: f64) {
        self.hit_rate = Some(hits as f64 / balls as f64 / duration);
    }
}
