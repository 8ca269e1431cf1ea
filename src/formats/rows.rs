//! The rows of balls in a table or an XYZ file, which differ only in how they are written.

use std::path::Path;

use super::columns::{Purpose, Wanted};
use super::table::Table;
use super::xyz::{self, Cell};
use super::{Problem, StateFormat};
use crate::geometry::Vec2;
use crate::model::Ball;

const GREATEST_FRAME: f64 = 9e15;

/// One ball in one frame. A text is `None` if the file has no such column.
pub(super) struct Row<'a> {
    pub line: usize,
    /// An XYZ file's frames count from 0.
    pub frame: Option<f64>,
    pub ball: Ball,
    pub id: Option<&'a str>,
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
}

enum RowSource<'a> {
    Table(Table<'a>),
    Xyz(Vec<xyz::XyzFrame<'a>>),
}

impl<'a> BallRows<'a> {
    pub fn of(path: &Path, text: &'a str, purpose: Purpose, radius: Option<f64>) -> Result<Self, Problem> {
        let source = match StateFormat::of(path) == Some(StateFormat::Xyz) || xyz::is_at_start_of(text) {
            true => RowSource::Xyz(xyz::split_frames(text)?),
            false => RowSource::Table(find_table(text, radius)?),
        };
        Ok(Self { source, purpose, radius })
    }

    /// No frame has more rows than this, nor with `None` all of them together.
    pub fn most_rows(&self, frame: Option<usize>) -> usize {
        match (&self.source, frame) {
            (RowSource::Table(table), _) => table.most_rows(),
            (RowSource::Xyz(frames), Some(place)) => frames[place].count,
            (RowSource::Xyz(frames), None) => frames.iter().map(|frame| frame.count).sum(),
        }
    }

    /// Of the frames, each once and in rising order. A table with no column for them is frame 0.
    pub fn frame_numbers(&self) -> Result<Vec<f64>, Problem> {
        let mut numbers = Vec::new();
        match &self.source {
            RowSource::Xyz(frames) => return Ok((0..frames.len()).map(|place| place as f64).collect()),
            RowSource::Table(table) if table.has_column("frame") => {
                _ = self.for_each(&|_| true, |row| {
                    numbers.extend(row.frame.filter(|frame| numbers.last() != Some(frame)));
                    Ok(())
                })?
            }
            RowSource::Table(_) => {}
        }
        numbers.sort_unstable_by(f64::total_cmp);
        numbers.dedup();
        Ok(if numbers.is_empty() { vec![0.0] } else { numbers })
    }

    /// What the frame at `place` says about its world. A table says nothing.
    pub fn cell(&self, place: usize) -> Result<Cell, Problem> {
        match &self.source {
            RowSource::Table(_) => Ok(Cell::default()),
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
        let (mut notes, mut has_own_radius) = (Vec::new(), false);
        let mut ball = |[x, y, radius]: [Option<f64>; 3]| {
            has_own_radius |= radius.is_some();
            let [x, y, radius] = [x, y, radius.or(self.radius)].map(Option::unwrap_or_default);
            Ball::new(Vec2::new(x, y), radius)
        };
        match &self.source {
            RowSource::Xyz(frames) => {
                for (number, frame) in (0..).map(f64::from).zip(frames).filter(|&(number, _)| is_wanted(number)) {
                    let note =
                        frame.for_each_row(wanted, &mut ball, |row| visit(Row { frame: Some(number), ..row }))?;
                    notes.extend(note.filter(|note| !notes.contains(note)));
                }
            }
            RowSource::Table(table) => {
                let names = ["x", "y", "radius", "vx", "vy", "frame", "mass"];
                let labels = ["id", "group", "color"];
                notes = table.for_each_row(wanted, names, labels, |line, numbers, [id, group, color]| {
                    let [x, y, radius, vx, vy, frame, mass] = numbers;
                    if frame.is_some_and(|frame| frame.abs() > GREATEST_FRAME) {
                        return Err(format!(
                            "a `frame` beyond {GREATEST_FRAME:e} cannot be told from the next: count from 0"
                        ));
                    } else if !is_wanted(frame.unwrap_or_default()) {
                        return Ok(());
                    }
                    let ball = ball([x, y, radius]).with_velocity([vx, vy].map(Option::unwrap_or_default).into());
                    let (ball, color) = (ball.with_mass(mass.unwrap_or(ball.mass)), color.map(ColorCell::Text));
                    // Adding zero makes -0 and 0 one frame.
                    visit(Row { line, frame: frame.map(|frame| frame + 0.0), ball, id, group, color, image: None })
                })?;
            }
        }
        let unused = self.radius.filter(|_| has_own_radius);
        notes.extend(unused.map(|radius| format!("it has a column `radius`, so the radius {radius} is not used")));
        Ok(notes)
    }
}

fn find_table(text: &str, radius: Option<f64>) -> Result<Table<'_>, Problem> {
    Table::find(text, &["x", "y", "radius"]).or_else(|problem| match Table::find(text, &["x", "y"]) {
        Ok(table) if radius.is_some() => Ok(table),
        Ok(_) => Err(problem.advising(super::Remedy::Radius)),
        Err(problem_without_radius) => Err(if radius.is_some() { problem_without_radius } else { problem }),
    })
}
