//! What the `[[rect]]`, `[[segment]]` and `[[peg]]` tables of a scene file ask for.

use std::path::Path;

use super::file::{PegTable, RectTable, SegmentTable};
use super::values::{Finite, Two, Whole};
use crate::geometry::{Obstacle, Rect, Segment, Vec2};

/// Some obstacles, all of one kind.
pub(super) enum ObstacleList<'a> {
    /// Those that the keys give, and a copy of them at each point of a lattice.
    Written(Vec<Obstacle>, Repeat),
    /// The rows of a table, moved by `offset`. A segment has this `radius` if the table gives none.
    File { path: &'a Path, offset: Option<Two<Finite>>, radius: f64 },
}

impl RectTable {
    pub fn list(&self) -> Result<ObstacleList<'_>, &'static str> {
        let repeat = Repeat::new(self.repeat, self.spacing)?;
        let edges = [self.left, self.top, self.right, self.bottom].map(|edge| edge.map(|edge| edge.0));
        let sized = [self.x.map(|x| x.0), self.y.map(|y| y.0), self.width.map(|w| w.0), self.height.map(|h| h.0)];
        const ABSENT: [Option<f64>; 4] = [None; 4];
        let rect = match (edges, sized, &self.file) {
            (.., None) if self.offset.is_some() => return Err("`offset` is for rects from a `file`"),
            ([Some(left), Some(top), Some(right), Some(bottom)], ABSENT, None) => Rect::new(left, top, right, bottom),
            (ABSENT, [Some(x), Some(y), Some(width), Some(height)], None) => Rect::new(x, y, x + width, y + height),
            (ABSENT, ABSENT, Some(path)) if self.repeat.is_none() => {
                return Ok(ObstacleList::File { path, offset: self.offset, radius: 0.0 });
            }
            _ => {
                return Err(
                    "a rect needs all of left, top, right and bottom; or all of x, y, width and height; or only a file",
                );
            }
        };
        Ok(ObstacleList::Written(vec![Obstacle::Rect(rect)], repeat))
    }
}

impl SegmentTable {
    pub fn list(&self) -> Result<ObstacleList<'_>, &'static str> {
        let (repeat, radius) = (Repeat::new(self.repeat, self.spacing)?, self.radius.map_or(0.0, |radius| radius.0));
        let chain = |points: &[Two<Finite>]| {
            let link =
                |ends: &[Two<Finite>]| Obstacle::Segment(Segment::new(ends[0].vector(), ends[1].vector(), radius));
            ObstacleList::Written(points.windows(2).map(link).collect(), repeat)
        };
        match (self.from, self.to, &self.points, &self.file) {
            (.., None) if self.offset.is_some() => Err("`offset` is for segments from a `file`"),
            (Some(from), Some(to), None, None) => Ok(chain(&[from, to])),
            (None, None, Some(points), None) if points.len() < 2 => {
                Err("a chain of `points` needs at least two; for a disc at one point, use a [[peg]]")
            }
            (None, None, Some(points), None) => Ok(chain(points)),
            (None, None, None, Some(_)) if self.repeat.is_some() => Err("`repeat` is not for segments from a `file`"),
            (None, None, None, Some(path)) => Ok(ObstacleList::File { path, offset: self.offset, radius }),
            _ => Err("a segment needs both `from` and `to`; or a chain of `points`; or a `file`"),
        }
    }
}

impl PegTable {
    pub fn list(&self) -> Result<ObstacleList<'_>, &'static str> {
        let peg = Segment::peg(Vec2::new(self.x.0, self.y.0), self.radius.0);
        Ok(ObstacleList::Written(vec![Obstacle::Segment(peg)], Repeat::new(self.repeat, self.spacing)?))
    }
}

/// The `repeat` and `spacing` keys.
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
