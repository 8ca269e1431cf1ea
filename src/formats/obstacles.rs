//! Tables of rects and of segments.

use std::path::Path;

use super::columns::Purpose;
use super::table::Table;
use super::{Listed, LoadError, Problem, text};
use crate::geometry::{Obstacle, Rect, Segment, Vec2};
use crate::model::limits;

/// Reads a table of rects, given by their edges or by a corner and a size.
pub(crate) fn read_rects(path: &Path) -> Result<Listed<Obstacle>, LoadError> {
    const EDGES: [&str; 4] = ["left", "top", "right", "bottom"];
    const SIZES: [&str; 4] = ["x", "y", "width", "height"];
    let text = text::read(path, limits::TABLE_BYTES)?;
    let rects = match (Table::find(&text, &EDGES), Table::find(&text, &SIZES)) {
        (Ok(edges), Err(_)) => edges.read(Purpose::Rects, EDGES, |values| {
            let [left, top, right, bottom] = values.map(Option::unwrap_or_default);
            Obstacle::Rect(Rect::new(left, top, right, bottom))
        }),
        (Err(_), Ok(sizes)) => sizes.read(Purpose::Rects, SIZES, |values| {
            let [x, y, width, height] = values.map(Option::unwrap_or_default);
            Obstacle::Rect(Rect::new(x, y, x + width, y + height))
        }),
        (Ok(_), Ok(_)) => {
            Err(Problem::new("it has both left, top, right, bottom and x, y, width, height: keep one set"))
        }
        (Err(problem), Err(_)) => Err(problem.with_hint("x, y, width, height would also do")),
    };
    rects.map_err(|problem| problem.in_file(path.display()))
}

/// Reads a table of segments. Without a column for it, each has this `radius`.
pub(crate) fn read_segments(path: &Path, radius: f64) -> Result<Listed<Obstacle>, LoadError> {
    let text = text::read(path, limits::TABLE_BYTES)?;
    let segments = Table::find(&text, &["x1", "y1", "x2", "y2"]).and_then(|table| {
        table.read(Purpose::Segments, ["x1", "y1", "x2", "y2", "radius"], |[x1, y1, x2, y2, own_radius]| {
            let [x1, y1, x2, y2] = [x1, y1, x2, y2].map(Option::unwrap_or_default);
            Obstacle::Segment(Segment::new(Vec2::new(x1, y1), Vec2::new(x2, y2), own_radius.unwrap_or(radius)))
        })
    });
    segments.map_err(|problem| problem.in_file(path.display()))
}
