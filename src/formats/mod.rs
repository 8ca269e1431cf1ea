//! Files, to and from the model: tables, extended XYZ, snapshots, and the writing of scene files.

mod columns;
mod destination;
mod error;
pub(crate) mod frames;
mod heading;
mod input;
mod listed;
mod number;
mod output;
pub(crate) mod scene_text;
pub(crate) mod snapshot;
mod table;
pub(crate) mod text;
mod totals;
pub(crate) mod xyz;

use std::io::{self, Write};
use std::path::Path;

pub(crate) use destination::Destination;
pub use error::LoadError;
pub(crate) use error::{Problem, closest_name};
pub(crate) use input::is_plain_file;
#[cfg(target_family = "wasm")]
pub(crate) use input::keep_file;
pub(crate) use listed::Listed;
pub(crate) use output::OutputFile;

use self::table::Table;
use self::xyz::{Cell, Contents, Which};
use crate::geometry::{Rect, Segment, Vec2};
use crate::model::{Ball, Presentation, State, limits};

/// The kinds of file that a state can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StateFormat {
    Csv,
    Xyz,
    Snapshot,
    Scene,
}

impl StateFormat {
    pub const UNKNOWN: &str = "the name must end in .toml, .csv, .xyz or .snap";

    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Option<Self> {
        match lowercase_extension(path).as_str() {
            "csv" => Some(Self::Csv),
            "xyz" | "extxyz" => Some(Self::Xyz),
            "snap" => Some(Self::Snapshot),
            "toml" => Some(Self::Scene),
            _ => None,
        }
    }

    /// Only a scene file keeps the `presentation`.
    pub fn write(self, state: &State, presentation: &Presentation, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Csv => write_csv(state, out),
            Self::Xyz => xyz::write_frame(state, |_| true, out),
            Self::Snapshot => snapshot::write(state, out),
            Self::Scene => scene_text::write(state, presentation, out),
        }
    }
}

impl State {
    /// Saves the state as a scene file (`.toml`), a table (`.csv`), extended XYZ (`.xyz`) or a snapshot (`.snap`).
    ///
    /// Only a snapshot holds everything; [`Scene::open`](crate::Scene::open) reads it back. An existing file is
    /// replaced only once the new one is complete.
    ///
    /// # Errors
    /// If the extension is none of those, or the file cannot be written. A scene file holds up to 250,000 balls and
    /// obstacles.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let unknown = || io::Error::new(io::ErrorKind::InvalidInput, StateFormat::UNKNOWN);
        let format = StateFormat::of(path.as_ref()).ok_or_else(unknown)?;
        let mut file = OutputFile::create(path.as_ref())?;
        format.write(self, &Presentation::default(), &mut file)?;
        file.finish()
    }
}

pub(crate) fn lowercase_extension(path: &Path) -> String {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).unwrap_or_default()
}

fn write_csv(state: &State, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "id,x,y,vx,vy,radius,mass{}", if state.groups.exist() { ",group" } else { "" })?;
    for (id, Ball { position, velocity, radius, mass }) in state.balls().iter().enumerate() {
        // `{:?}` gives the shortest digits that read back exactly.
        write!(out, "{id},{:?},{:?},{:?},{:?},{radius:?},{mass:?}", position.x, position.y, velocity.x, velocity.y)?;
        if state.groups.exist() { writeln!(out, ",{}", state.group(id).unwrap_or_default()) } else { writeln!(out) }?;
    }
    Ok(())
}

/// The columns that a table of balls must have.
const BALL_COLUMNS: [&str; 3] = ["x", "y", "radius"];

/// Whether `text` has the header of a table of balls.
pub(crate) fn is_ball_table(text: &str) -> bool {
    Table::find(text, &BALL_COLUMNS).is_ok()
}

/// Whether `path` is an XYZ file of several frames.
pub(crate) fn is_trajectory(path: &Path) -> bool {
    let is_xyz = StateFormat::of(path) == Some(StateFormat::Xyz) && path.is_file();
    is_xyz && text::read(path, limits::TABLE_BYTES).is_ok_and(|text| xyz::is_trajectory(&text))
}

/// Reads a table of balls, or one frame of an extended XYZ file.
pub(crate) fn read_balls(path: &Path, frame: Which) -> Result<Contents, LoadError> {
    let text = text::read(path, limits::TABLE_BYTES)?;
    let balls = match frame {
        _ if StateFormat::of(path) == Some(StateFormat::Xyz) => xyz::read_frame(&text, frame),
        Which::Index(_) => Err(Problem::new("`frame` applies only to an .xyz file")),
        Which::Only | Which::Latest => parse_ball_table(&text).map(|balls| (balls, Cell::default(), Vec::new())),
    };
    balls.map_err(|problem| problem.in_file(path.display()))
}

fn parse_ball_table(text: &str) -> Result<Listed<Ball>, Problem> {
    Table::find(text, &BALL_COLUMNS)?.read(["x", "y", "radius", "vx", "vy", "mass"], |[x, y, radius, vx, vy, mass]| {
        let [x, y, radius, vx, vy] = [x, y, radius, vx, vy].map(Option::unwrap_or_default);
        let ball = Ball::new(Vec2::new(x, y), radius).with_velocity(Vec2::new(vx, vy));
        ball.with_mass(mass.unwrap_or(ball.mass))
    })
}

/// Reads a table of rects, given by their edges or by a corner and a size.
pub(crate) fn read_rects(path: &Path) -> Result<Listed<Rect>, LoadError> {
    const EDGES: [&str; 4] = ["left", "top", "right", "bottom"];
    const SIZES: [&str; 4] = ["x", "y", "width", "height"];
    let text = text::read(path, limits::TABLE_BYTES)?;
    let rects = match (Table::find(&text, &EDGES), Table::find(&text, &SIZES)) {
        (Ok(edges), Err(_)) => edges.read(EDGES, |values| {
            let [left, top, right, bottom] = values.map(Option::unwrap_or_default);
            Rect::new(left, top, right, bottom)
        }),
        (Err(_), Ok(sizes)) => sizes.read(SIZES, |values| {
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

/// Reads a table of segments. Without a column for it, each has this `radius`.
pub(crate) fn read_segments(path: &Path, radius: f64) -> Result<Listed<Segment>, LoadError> {
    let text = text::read(path, limits::TABLE_BYTES)?;
    let segments = Table::find(&text, &["x1", "y1", "x2", "y2"]).and_then(|table| {
        table.read(["x1", "y1", "x2", "y2", "radius"], |[x1, y1, x2, y2, own_radius]| {
            let [x1, y1, x2, y2] = [x1, y1, x2, y2].map(Option::unwrap_or_default);
            Segment::new(Vec2::new(x1, y1), Vec2::new(x2, y2), own_radius.unwrap_or(radius))
        })
    });
    segments.map_err(|problem| problem.in_file(path.display()))
}
