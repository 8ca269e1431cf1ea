//! Splits a file into frames, and reads their rows.

use super::comment::{self, Cell};
use crate::counting::counted;
use crate::formats::columns::{ColumnMap, Wanted};
use crate::formats::heading::Heading;
use crate::formats::number::parse_fortran;
use crate::formats::rows::{ColorCell, Row};
use crate::formats::text::quote;
use crate::formats::{Problem, Remedy};
use crate::geometry::Vec2;
use crate::model::Ball;

/// ASE writes eight decimals.
const ASE_ROUNDING: f64 = 1e-8;
/// These are read as text, or only repeat what is read.
const OWN_COLUMNS: [&str; 12] = [
    "species",
    "id",
    "group",
    "group_id",
    "color",
    "color:0",
    "color:1",
    "color:2",
    "image:2",
    "map_shift:0",
    "map_shift:1",
    "map_shift:2",
];

#[derive(Clone, Copy)]
pub(in crate::formats) struct XyzFrame<'a> {
    count_line: usize,
    pub count: usize,
    /// All after its count line.
    text: &'a str,
}

/// Whether `text` begins with a frame of extended XYZ.
pub(in crate::formats) fn is_at_start_of(text: &str) -> bool {
    let mut lines = text.trim_start().lines();
    lines.next().is_some_and(|count| count.trim().parse::<u32>().is_ok())
        && lines.next().is_some_and(|comment| comment::value_of(comment, "properties").is_some())
}

pub(in crate::formats) fn split_frames(mut text: &str) -> Result<Vec<XyzFrame<'_>>, Problem> {
    let mut frames = Vec::new();
    let mut count_line = 1;
    while !text.is_empty() {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        text = rest;
        if !first.trim().is_empty() {
            let count: u32 = first.trim().parse().map_err(|_| {
                Problem::at(count_line, format!("a frame must start with its number of balls, not {}", quote(first)))
            })?;
            let count = count as usize;
            let lengths = text.split_inclusive('\n').take(count + 1).map(str::len);
            let (lines, length) = lengths.fold((0, 0), |(lines, total), length| (lines + 1, total + length));
            if lines <= count {
                let (announced, found) = (counted(count, "ball"), lines.max(1) - 1);
                let cause = format!("the frame is cut short: it announces {announced} and has {found}");
                return Err(Problem::at(count_line, cause));
            }
            frames.push(XyzFrame { count_line, count, text: &text[..length] });
            text = &text[length..];
            count_line += lines;
        }
        count_line += 1;
    }
    Ok(frames)
}

impl XyzFrame<'_> {
    fn comment(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }

    fn in_comment(&self, cause: impl std::fmt::Display) -> Problem {
        Problem::at(self.count_line + 1, cause)
    }

    pub fn cell(&self) -> Result<Cell, Problem> {
        Cell::of(self.comment()).map_err(|cause| self.in_comment(cause))
    }

    /// `disc` makes a ball of the columns x, y and radius. Returns the note on the columns that are ignored.
    pub fn for_each_row(
        &self,
        wanted: Wanted,
        layer_key: Option<&str>,
        mut disc: impl FnMut([Option<f64>; 3]) -> Ball,
        mut visit: impl FnMut(Row) -> Result<(), String>,
    ) -> Result<Option<String>, Problem> {
        let headings = comment::headings(self.comment()).map_err(|cause| self.in_comment(cause))?;
        let mut columns = self.columns(&headings, wanted)?;
        let position = |key: &str| headings.iter().position(|heading| heading.key == key);
        let layer = layer_key.and_then(position);
        columns.forget(layer.iter().map(|&layer| &headings[layer]));
        let [id, group, color] = ["id", "group", "color"].map(position);
        let shares = position("color:0").filter(|_| position("color:2").is_some());
        let mut read_row = |fields: &[&str], line| {
            if fields.len() != headings.len() {
                let found = counted(fields.len(), "field");
                return Err(format!("the row has {found}, but `Properties` names {}", headings.len()));
            }
            let [x, y, radius, motion @ .., across, down] = columns.read(|position| fields[position], parse_fortran)?;
            let (ball, image) = (with_motion(disc([x, y, radius]), motion)?, across.zip(down).map(image).transpose()?);
            let [id, layer, group, color] = [id, layer, group, color].map(|position| Some(fields[position?]));
            let shares = shares.and_then(|first| fields[first..].first_chunk().copied());
            let color = color.map(ColorCell::Text).or(shares.map(ColorCell::Shares));
            visit(Row { line, frame: None, ball, edges: None, is_seam_copy: false, id, layer, group, color, image })
        };
        let mut fields = Vec::new();
        for (line, row) in (self.count_line + 2..).zip(self.text.lines().skip(1)) {
            fields.clear();
            fields.extend(row.split_whitespace());
            read_row(&fields, line).map_err(|cause| Problem::at(line, cause))?;
        }
        Ok(columns.note(&OWN_COLUMNS))
    }

    fn columns(&self, headings: &[Heading], wanted: Wanted) -> Result<ColumnMap<11>, Problem> {
        // The mass is as OVITO and as ASE name it.
        let names = ["x", "y", "radius", "vx", "vy", "momentax", "momentay", "mass", "masses", "image:0", "image:1"];
        let columns = ColumnMap::new(headings, names, wanted).map_err(|cause| self.in_comment(cause))?;
        match columns.positions {
            [None, ..] | [_, None, ..] => Err(self.in_comment("`Properties` has no `pos` with two or three columns")),
            [_, _, None, ..] if !wanted.has_default_radius => {
                Err(self.in_comment("no `Properties` names a `radius` with one column").advising(Remedy::Radius))
            }
            [.., Some(_), None, None, _, _] => {
                Err(self.in_comment("`momenta` without `masses` do not give velocities: set the masses before saving"))
            }
            _ => Ok(columns),
        }
    }
}

fn image((across, down): (f64, f64)) -> Result<[i64; 2], String> {
    match [across, down].into_iter().find(|laps| laps.fract() != 0.0) {
        Some(laps) => Err(format!("`image` counts whole crossings of a seam, so it cannot be {laps}")),
        None => Ok([across as i64, down as i64]),
    }
}

fn with_motion(mut ball: Ball, [vx, vy, px, py, mass, masses]: [Option<f64>; 6]) -> Result<Ball, String> {
    let vector =
        |x: Option<f64>, y: Option<f64>| x.or(y).map(|_| Vec2::new(x.unwrap_or_default(), y.unwrap_or_default()));
    ball.mass = match (mass, masses) {
        (Some(a), Some(b)) if (a - b).abs() > ASE_ROUNDING + 1e-6 * a => return Err(disagreement("mass", "masses")),
        (a, b) => a.or(b).unwrap_or(ball.mass),
    };
    ball.velocity = match (vector(vx, vy), vector(px, py)) {
        (Some(velocity), Some(momentum)) => {
            let allowed = ASE_ROUNDING * (1.0 + ball.mass + velocity.max_abs()) + 1e-6 * momentum.max_abs();
            if (velocity * ball.mass - momentum).max_abs() > allowed {
                return Err(disagreement("velo", "momenta"));
            }
            velocity
        }
        (None, Some(momentum)) => Vec2::new(momentum.x / ball.mass, momentum.y / ball.mass),
        (velocity, None) => velocity.unwrap_or_default(),
    };
    Ok(ball)
}

fn disagreement(ours: &str, ases: &str) -> String {
    format!("`{ours}` and `{ases}` disagree: remove the stale one (in ASE, `del atoms.arrays[\"{ours}\"]`)")
}
