//! The `repeat` and `spacing` keys, which make a lattice of copies of an obstacle.

use super::file::{Finite, Two, Whole};
use crate::geometry::Vec2;

#[derive(Clone, Copy)]
pub(super) struct Repeat {
    columns: usize,
    rows: usize,
    spacing: Vec2,
}

impl Repeat {
    pub fn new(repeat: Option<Two<Whole<u32>>>, spacing: Option<Two<Finite>>) -> Result<Self, &'static str> {
        match (repeat, spacing) {
            (None, None) => Ok(Self { columns: 1, rows: 1, spacing: Vec2::ZERO }),
            (Some(Two(columns, rows)), Some(spacing)) => {
                Ok(Self { columns: columns.0 as usize, rows: rows.0 as usize, spacing: spacing.vector() })
            }
            _ => Err("`repeat` and `spacing` go together"),
        }
    }

    pub fn count(self) -> usize {
        self.columns.saturating_mul(self.rows)
    }

    /// How far each copy lies from the first, row by row.
    pub fn offsets(self) -> impl Iterator<Item = Vec2> {
        let Self { columns, spacing, .. } = self;
        let offset = move |index| Vec2::new((index % columns) as f64 * spacing.x, (index / columns) as f64 * spacing.y);
        (0..self.count()).map(offset)
    }
}
