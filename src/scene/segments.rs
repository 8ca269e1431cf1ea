//! Segments from `[[segment]]` and `[[peg]]` tables.

use super::file::{PegTable, SegmentTable, Two};
use super::repeat::Repeat;
use crate::geometry::{Segment, Vec2};

impl SegmentTable {
    /// The segments that the keys give before they are repeated, or `None` if they give a `file`.
    pub fn written(&self) -> Result<Option<Vec<Segment>>, &'static str> {
        let link = |from: Two<_>, to: Two<_>| Segment::new(from.vector(), to.vector(), self.radius_or_default());
        match (self.from, self.to, &self.points, &self.file) {
            (.., None) if self.offset.is_some() => Err("`offset` is for segments from a `file`"),
            (Some(from), Some(to), None, None) => Ok(Some(vec![link(from, to)])),
            (None, None, Some(points), None) if points.len() < 2 => {
                Err("a chain of `points` needs at least two; for a disc at one point, use a [[peg]]")
            }
            (None, None, Some(points), None) => {
                Ok(Some(points.windows(2).map(|ends| link(ends[0], ends[1])).collect()))
            }
            (None, None, None, Some(_)) if self.repeat.is_some() => Err("`repeat` is not for segments from a `file`"),
            (None, None, None, Some(_)) => Ok(None),
            _ => Err("a segment needs both `from` and `to`; or a chain of `points`; or a `file`"),
        }
    }

    pub fn radius_or_default(&self) -> f64 {
        self.radius.map_or(0.0, |radius| radius.0)
    }

    pub fn repeat(&self) -> Result<Repeat, &'static str> {
        Repeat::new(self.repeat, self.spacing)
    }
}

impl PegTable {
    pub fn first(&self) -> Segment {
        Segment::peg(Vec2::new(self.x.0, self.y.0), self.radius.0)
    }

    pub fn repeat(&self) -> Result<Repeat, &'static str> {
        Repeat::new(self.repeat, self.spacing)
    }
}
