//! Files, to and from the model: tables, extended XYZ and snapshots.

mod error;
pub(crate) mod number;
mod output;
pub(crate) mod snapshot;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod xyz;

use std::io::{self, Write};
use std::path::Path;

pub use error::LoadError;
pub(crate) use error::{Problem, closest_name};
pub(crate) use output::OutputFile;

use crate::geometry::{Rect, Vec2};
use crate::model::{Ball, State, limits};

/// Items read from a file, each with the line that it stood on.
#[derive(Debug)]
pub(crate) struct Listed<T> {
    pub items: Vec<T>,
    pub lines: Vec<u32>,
}

/// The kinds of file that a state can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StateFormat {
    Csv,
    Xyz,
    Snapshot,
}

impl StateFormat {
    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Option<Self> {
        match lowercase_extension(path).as_str() {
            "csv" => Some(Self::Csv),
            "xyz" | "extxyz" => Some(Self::Xyz),
            "snap" => Some(Self::Snapshot),
            _ => None,
        }
    }

    pub fn write(self, state: &State, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Csv => write_csv(state, out),
            Self::Xyz => xyz::write_frame(state, out),
            Self::Snapshot => snapshot::write(state, out),
        }
    }
}

impl State {
    /// Saves the state as a table (`.csv`), as extended XYZ (`.xyz`) or as a snapshot (`.snap`).
    ///
    /// Only a snapshot holds everything; [`Scene::open`](crate::Scene::open) reads it back. An existing file is
    /// replaced only once the new one is complete.
    ///
    /// # Errors
    /// If the extension is none of those, or the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let unknown = || io::Error::new(io::ErrorKind::InvalidInput, "the name must end in .csv, .xyz or .snap");
        let format = StateFormat::of(path.as_ref()).ok_or_else(unknown)?;
        let mut file = OutputFile::create(path.as_ref())?;
        format.write(self, &mut file)?;
        file.finish()
    }
}

pub(crate) fn lowercase_extension(path: &Path) -> String {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).unwrap_or_default()
}

fn write_csv(state: &State, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "id,x,y,vx,vy,radius,mass")?;
    for (id, Ball { position, velocity, radius, mass }) in state.balls().iter().enumerate() {
        // `{:?}` gives the shortest digits that read back exactly.
        writeln!(out, "{id},{:?},{:?},{:?},{:?},{radius:?},{mass:?}", position.x, position.y, velocity.x, velocity.y)?;
    }
    Ok(())
}

/// Reads a table of balls, or one `frame` of an extended XYZ file.
pub(crate) fn read_balls(path: &Path, frame: Option<i64>) -> Result<Listed<Ball>, LoadError> {
    let text = text::read(path, limits::TABLE_BYTES)?;
    let balls = if StateFormat::of(path) == Some(StateFormat::Xyz) {
        xyz::read_frame(&text, frame)
    } else if frame.is_some() {
        Err(Problem::new("`frame` applies only to an .xyz file"))
    } else {
        parse_ball_table(&text)
    };
    balls.map_err(|problem| problem.in_file(path.display()))
}

fn parse_ball_table(text: &str) -> Result<Listed<Ball>, Problem> {
    let columns = table::Columns { names: ["x", "y", "radius", "vx", "vy", "mass"], required: 3 };
    table::Table::find(text, &columns)?.read(|[x, y, radius, vx, vy, mass]| {
        let [x, y, radius, vx, vy] = [x, y, radius, vx, vy].map(Option::unwrap_or_default);
        let ball = Ball::new(Vec2::new(x, y), radius).with_velocity(Vec2::new(vx, vy));
        ball.with_mass(mass.unwrap_or(ball.mass))
    })
}

/// Reads a table of rects, given by their edges or by a corner and a size.
pub(crate) fn read_rects(path: &Path) -> Result<Listed<Rect>, LoadError> {
    let text = text::read(path, limits::TABLE_BYTES)?;
    let find = |names| table::Table::find(&text, &table::Columns { names, required: 4 });
    let rects = match (find(["left", "top", "right", "bottom"]), find(["x", "y", "width", "height"])) {
        (Ok(edges), Err(_)) => edges.read(|values| {
            let [left, top, right, bottom] = values.map(Option::unwrap_or_default);
            Rect::new(left, top, right, bottom)
        }),
        (Err(_), Ok(sizes)) => sizes.read(|values| {
            let [x, y, width, height] = values.map(Option::unwrap_or_default);
            Rect::new(x, y, x + width, y + height)
        }),
        (Ok(_), Ok(_)) => {
            Err(Problem::new("it has both left, top, right, bottom and x, y, width, height: keep one set"))
        }
        (Err(problem), Err(_)) => Err(problem.with_hint("x, y, width, height would also do")),
    };
    rects.map_err(|problem| problem.in_file(path.display()))
}
