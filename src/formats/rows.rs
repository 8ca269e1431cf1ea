//! The rows of balls in a table or an XYZ file, which differ only in how they are written.

use std::path::Path;

use super::columns::{Purpose, Wanted};
use super::heading::key_of;
use super::table::Table;
use super::text::{plain_id, quote};
use super::xyz::{self, Cell};
use super::{Problem, StateFormat};
use crate::geometry::{Rect, Vec2};
use crate::model::Ball;

const GREATEST_FRAME: f64 = 9e15;
pub(super) const EDGES: [&str; 4] = ["left", "top", "right", "bottom"];

/// One ball in one frame. A text is `None` if the file has no such column.
pub(super) struct Row<'a> {
    pub line: usize,
    /// An XYZ file's frames count from 0.
    pub frame: Option<f64>,
    pub ball: Ball,
    /// In a table of boxes. The ball then has only its velocity.
    pub edges: Option<Rect>,
    /// Whether it is an earlier row's box again, on the other side of a seam.
    pub is_seam_copy: bool,
    pub id: Option<&'a str>,
    pub layer: Option<&'a str>,
    pub group: Option<&'a str>,
    pub color: Option<ColorCell<'a>>,
    pub image: Option<[i64; 2]>,
}

#[derive(Clone, Copy)]
pub(super) enum ColorCell<'a> {
    Text(&'a str),
    /// Red, green and blue, from 0 to 1.
    Shares([&'a str; 3]),
}

pub(super) struct BallRows<'a> {
    source: RowSource<'a>,
    purpose: Purpose,
    /// For a file that has none.
    radius: Option<f64>,
    /// The key of the column that holds the layers.
    layer_key: Option<String>,
}

enum RowSource<'a> {
    Table(Table<'a>),
    Boxes(Table<'a>),
    Xyz(Vec<xyz::XyzFrame<'a>>),
}

impl<'a> BallRows<'a> {
    pub fn of(path: &Path, text: &'a str, purpose: Purpose, radius: Option<f64>) -> Result<Self, Problem> {
        let source = match StateFormat::of(path) == Some(StateFormat::Xyz) || xyz::is_at_start_of(text) {
            true => RowSource::Xyz(xyz::split_frames(text)?),
            false => match (find_table(text, radius), Table::find(text, &EDGES)) {
                (Ok(table), _) => RowSource::Table(table),
                (Err(_), Ok(table)) if purpose == Purpose::Boxes => RowSource::Boxes(table),
                (Err(_), Err(problem)) if purpose == Purpose::Boxes && Table::find(text, &EDGES[..1]).is_ok() => {
                    return Err(problem);
                }
                (Err(problem), _) if purpose == Purpose::Boxes => {
                    return Err(problem.with_hint("boxes need the columns left, top, right and bottom"));
                }
                (Err(problem), _) => return Err(problem),
            },
        };
        Ok(Self { source, purpose, radius, layer_key: None })
    }

    /// Reads each row's layer from the column with this name, if there is one.
    pub fn with_layers_in(self, column: &str) -> Self {
        Self { layer_key: Some(key_of(column)), ..self }
    }

    /// Whether the rows of a frame that is not wanted are passed over unread.
    pub fn can_skip_frames(&self) -> bool {
        matches!(self.source, RowSource::Xyz(_))
    }

    /// No frame has more rows than this, nor with `None` all of them together.
    pub fn most_rows(&self, frame: Option<usize>) -> usize {
        match (&self.source, frame) {
            (RowSource::Table(table) | RowSource::Boxes(table), _) => table.most_rows(),
            (RowSource::Xyz(frames), Some(place)) => frames[place].count,
            (RowSource::Xyz(frames), None) => frames.iter().map(|frame| frame.count).sum(),
        }
    }

    /// Of the frames, each once and in rising order. A table with no column for them is frame 0.
    pub fn frame_numbers(&self) -> Result<Vec<f64>, Problem> {
        let mut numbers = Vec::new();
        match &self.source {
            RowSource::Xyz(frames) => return Ok((0..frames.len()).map(|place| place as f64).collect()),
            RowSource::Table(table) | RowSource::Boxes(table) if table.has_column("frame") => {
                _ = self.for_each(&|_| true, |row| {
                    numbers.extend(row.frame.filter(|frame| numbers.last() != Some(frame)));
                    Ok(())
                })?
            }
            RowSource::Table(_) | RowSource::Boxes(_) => {}
        }
        numbers.sort_unstable_by(f64::total_cmp);
        numbers.dedup();
        Ok(if numbers.is_empty() { vec![0.0] } else { numbers })
    }

    /// What the frame at `place` says about its world. A table says nothing.
    pub fn cell(&self, place: usize) -> Result<Cell, Problem> {
        match &self.source {
            RowSource::Table(_) | RowSource::Boxes(_) => Ok(Cell::default()),
            RowSource::Xyz(frames) => frames[place].cell(),
        }
    }

    /// Visits the rows of the frames whose numbers are wanted, in the file's order. Returns the notes for the user.
    pub fn for_each(
        &self,
        is_wanted: &dyn Fn(f64) -> bool,
        mut visit: impl FnMut(Row) -> Result<(), String>,
    ) -> Result<Vec<String>, Problem> {
        let wanted = Wanted { purpose: self.purpose, has_default_radius: self.radius.is_some() };
        // Where no layers are read, the id is read twice in their place, and not used.
        let layer_key = self.layer_key.as_deref().unwrap_or("id");
        let (mut notes, mut has_own_radius) = (Vec::new(), false);
        let mut ball = |[x, y, radius]: [Option<f64>; 3]| {
            has_own_radius |= radius.is_some();
            let [x, y, radius] = [x, y, radius.or(self.radius)].map(Option::unwrap_or_default);
            Ball::new(Vec2::new(x, y), radius)
        };
        match &self.source {
            RowSource::Xyz(frames) => {
                for (number, frame) in (0..).map(f64::from).zip(frames).filter(|&(number, _)| is_wanted(number)) {
                    let note = frame.for_each_row(wanted, self.layer_key.as_deref(), &mut ball, |row| {
                        visit(Row { frame: Some(number), ..row })
                    })?;
                    notes.extend(note.filter(|note| !notes.contains(note)));
                }
            }
            RowSource::Table(table) => {
                let names = ["x", "y", "radius", "vx", "vy", "frame", "mass"];
                let labels = ["id", "group", "color", layer_key];
                notes = table.for_each_row(wanted, names, labels, |line, numbers, [id, group, color, layer]| {
                    let [x, y, radius, vx, vy, frame, mass] = numbers;
                    let frame = checked_frame(frame)?;
                    if !is_wanted(frame.unwrap_or_default()) {
                        return Ok(());
                    }
                    let ball = ball([x, y, radius]).with_velocity([vx, vy].map(Option::unwrap_or_default).into());
                    let (ball, color) = (ball.with_mass(mass.unwrap_or(ball.mass)), color.map(ColorCell::Text));
                    visit(Row {
                        line,
                        frame,
                        ball,
                        edges: None,
                        is_seam_copy: false,
                        id,
                        layer,
                        group,
                        color,
                        image: None,
                    })
                })?;
            }
            RowSource::Boxes(table) => {
                let names = ["left", "top", "right", "bottom", "vx", "vy", "frame"];
                let labels = ["id", layer_key, "seamcopy"];
                notes = table.for_each_row(wanted, names, labels, |line, numbers, [id, layer, copy]| {
                    let ([left, top, right, bottom, vx, vy, _], frame) =
                        (numbers.map(Option::unwrap_or_default), checked_frame(numbers[6])?);
                    if !is_wanted(frame.unwrap_or_default()) {
                        return Ok(());
                    }
                    let (ball, edges) = (
                        Ball::new(Vec2::ZERO, 0.0).with_velocity(Vec2::new(vx, vy)),
                        Some(Rect::new(left, top, right, bottom)),
                    );
                    let is_seam_copy = match copy.map(plain_id) {
                        None | Some("" | "0") => false,
                        Some("1") => true,
                        Some(other) => return Err(format!("column `seam_copy` must be 0 or 1, not {}", quote(other))),
                    };
                    visit(Row {
                        line,
                        frame,
                        ball,
                        edges,
                        is_seam_copy,
                        id,
                        layer,
                        group: None,
                        color: None,
                        image: None,
                    })
                })?;
                notes.extend(self.radius.map(|radius| format!("it has boxes, so the radius {radius} is not used")));
            }
        }
        let unused = self.radius.filter(|_| has_own_radius);
        notes.extend(unused.map(|radius| format!("it has a column `radius`, so the radius {radius} is not used")));
        Ok(notes)
    }
}

fn checked_frame(frame: Option<f64>) -> Result<Option<f64>, String> {
    if frame.is_some_and(|frame| frame.abs() > GREATEST_FRAME) {
        return Err(format!("a `frame` beyond {GREATEST_FRAME:e} cannot be told from the next: count from 0"));
    }
    // Adding zero makes -0 and 0 one frame.
    Ok(frame.map(|frame| frame + 0.0))
}

fn find_table(text: &str, radius: Option<f64>) -> Result<Table<'_>, Problem> {
    Table::find(text, &["x", "y", "radius"]).or_else(|problem| match Table::find(text, &["x", "y"]) {
        Ok(table) if radius.is_some() => Ok(table),
        Ok(_) => Err(problem.advising(super::Remedy::Radius)),
        Err(problem_without_radius) => Err(if radius.is_some() { problem_without_radius } else { problem }),
    })
}
