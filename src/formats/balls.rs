//! One frame of a table or an XYZ file, as the balls of a start.

use std::io::{self, Write};
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::columns::Purpose;
use super::number::parse_fortran;
use super::rows::{BallRows, ColorCell};
use super::text::{self, quote};
use super::xyz::Cell;
use super::{FrameChoice, Listed, LoadError, Problem};
use crate::model::{Ball, Color, Groups, State, limits};

/// What a frame holds. A list by ball is empty if the file has no such column.
pub(crate) struct BallFile {
    pub balls: Listed<Ball>,
    pub cell: Cell,
    pub images: Vec<[i64; 2]>,
    pub colors: Vec<Option<Color>>,
    pub groups: Groups,
}

/// `radius` is for a file that has none.
pub(crate) fn read(path: &Path, frame: FrameChoice, radius: Option<f64>) -> Result<BallFile, LoadError> {
    let text = text::read(path, limits::TABLE_BYTES)?;
    let file = BallRows::of(path, &text, Purpose::Balls, radius).and_then(|rows| read_frame(&rows, frame));
    file.map_err(|problem| problem.in_file(path.display()))
}

fn read_frame(rows: &BallRows, choice: FrameChoice) -> Result<BallFile, Problem> {
    let numbers = rows.frame_numbers()?;
    let place = choice.place_in(&numbers)?;
    let (mut balls, mut images, mut ids) =
        (Listed::with_room_for(rows.most_rows(Some(place)))?, Vec::new(), Vec::new());
    let (mut colors, mut groups) = (Optional::new("color", Vec::new()), Optional::new("group", Groups::default()));
    balls.notes = rows.for_each(&|number| number == numbers[place], |row| {
        let id = balls.items.len();
        balls.push(row.ball, row.line);
        images.extend(row.image);
        ids.extend(row.id.filter(|id| row.frame.is_none() && !id.is_empty()).map(|id| (fingerprint(id), row.line)));
        colors.take(row.color, row.line, |colors, cell| cell.color().map(|color| colors.push(color)));
        groups.take(row.group.filter(|name| !["", "-"].contains(name)), row.line, |groups, name| {
            groups.assign(id..id + 1, name)
        });
        Ok(())
    })?;
    refuse_unmarked_frames(ids)?;
    if choice == FrameChoice::Last && numbers.len() > 1 {
        balls.notes.push(format!("took the last of its {} frames, which is frame {}", numbers.len(), numbers[place]));
    }
    let (colors, groups) = (colors.finish(&mut balls.notes), groups.finish(&mut balls.notes));
    Ok(BallFile { balls, cell: rows.cell(place)?, images, colors, groups })
}

/// Whole numbers keep their order, so that the usual rising ids take no time to sort.
fn fingerprint(id: &str) -> u64 {
    id.parse().unwrap_or_else(|_| xxh3_64(id.as_bytes()))
}

/// With no column `frame`, an id that comes again shows that the rows are of several instants. An id that all rows
/// share shows nothing.
fn refuse_unmarked_frames(mut ids: Vec<(u64, usize)>) -> Result<(), Problem> {
    ids.sort_unstable();
    let differ = ids.first().zip(ids.last()).is_some_and(|(first, last)| first.0 != last.0);
    let repeats = ids.windows(2).filter(|pair| differ && pair[0].0 == pair[1].0).map(|pair| (pair[1].1, pair[0].1));
    repeats.min().map_or(Ok(()), |(line, earlier)| {
        let cause = format!("this row has the `id` of line {earlier}, as if from another frame");
        Err(Problem::at(line, cause)
            .with_hint("tell frames apart by a column `frame`, or if there is just one, rename `id`"))
    })
}

/// A column that has no bearing on the physics. Other programs use its name for other things, so one that cannot be
/// read is left out whole, with a note.
struct Optional<T> {
    name: &'static str,
    read: Result<T, String>,
}

impl<T: Default> Optional<T> {
    fn new(name: &'static str, empty: T) -> Self {
        Self { name, read: Ok(empty) }
    }

    fn take<C>(&mut self, cell: Option<C>, line: usize, add: impl FnOnce(&mut T, C) -> Result<(), String>) {
        if let (Ok(read), Some(cell)) = (&mut self.read, cell)
            && let Err(cause) = add(read, cell)
        {
            self.read = Err(format!("ignored the column \"{}\", because of line {line}: {cause}", self.name));
        }
    }

    fn finish(self, notes: &mut Vec<String>) -> T {
        self.read.map_err(|note| notes.push(note)).unwrap_or_default()
    }
}

impl ColorCell<'_> {
    fn color(self) -> Result<Option<Color>, String> {
        match self {
            Self::Text("" | "-") => Ok(None),
            // CSS would take a code such as 120 for three hexadecimal digits.
            Self::Text(code) if code.len() != 6 && code.parse::<u32>().is_ok() => {
                Err(format!("{} is a number", quote(code)))
            }
            Self::Text(text) => text.parse().map(Some),
            Self::Shares(texts) => match texts.map(parse_fortran) {
                [Ok(-1.0), Ok(-1.0), Ok(-1.0)] => Ok(None),
                [Ok(red @ 0.0..=1.0), Ok(green @ 0.0..=1.0), Ok(blue @ 0.0..=1.0)] => {
                    Ok(Some(Color { rgb: [red, green, blue].map(|share| (255.0 * share).round() as u8) }))
                }
                _ => Err("red, green and blue must be from 0 to 1".into()),
            },
        }
    }
}

pub(super) fn write_table(state: &State, out: &mut impl Write) -> io::Result<()> {
    let (has_colors, has_groups) = (state.has_colors(), state.groups.exist());
    let (color, group) = (if has_colors { ",color" } else { "" }, if has_groups { ",group" } else { "" });
    writeln!(out, "id,x,y,vx,vy,radius,mass{color}{group}")?;
    for (id, Ball { position, velocity, radius, mass }) in state.balls().iter().enumerate() {
        // `{:?}` gives the shortest digits that read back exactly.
        write!(out, "{},{:?},{:?},", state.serial(id), position.x, position.y)?;
        write!(out, "{:?},{:?},{radius:?},{mass:?}", velocity.x, velocity.y)?;
        if has_colors {
            write!(out, ",{}", state.color(id).map(Color::hex).unwrap_or_default())?;
        }
        if has_groups {
            write!(out, ",{}", state.group(id).unwrap_or_default())?;
        }
        writeln!(out)?;
    }
    Ok(())
}
