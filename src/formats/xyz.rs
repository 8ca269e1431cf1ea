//! Extended XYZ, which ASE and OVITO read: a count line, a line of `key=value` pairs, and a row for each ball.

use std::io::{self, Write};

use super::number::parse_finite;
use super::text::quote;
use super::{Listed, Problem};
use crate::geometry::Vec2;
use crate::model::{Ball, State};

/// OVITO takes `velo` and `mass`, while ASE derives velocities from `momenta` and `masses`, so both are written.
const PROPERTIES: &str = "species:S:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1:id:I:1:momenta:R:3:masses:R:1";
/// ASE writes eight decimals.
const ASE_ROUNDING: f64 = 1e-8;

/// Writes one frame. A trajectory is frames one after another.
pub(crate) fn write_frame(state: &State, out: &mut impl Write) -> io::Result<()> {
    let settings = state.settings();
    let thickness = 2.0 * state.balls().iter().map(|ball| ball.radius).reduce(f64::max).unwrap_or(0.5);
    writeln!(out, "{}", state.balls().len())?;
    writeln!(
        out,
        "Lattice=\"{:?} 0.0 0.0 0.0 {:?} 0.0 0.0 0.0 {thickness:?}\" Properties={PROPERTIES} pbc=\"F F F\" Step={} Time={:?}",
        settings.width,
        settings.height,
        state.steps(),
        state.steps() as f64 * settings.dt,
    )?;
    for (id, &Ball { position: Vec2 { x, y }, velocity, radius, mass }) in state.balls().iter().enumerate() {
        let (Vec2 { x: vx, y: vy }, Vec2 { x: px, y: py }) = (velocity, velocity * mass);
        writeln!(out, "X {x:?} {y:?} 0.0 {vx:?} {vy:?} 0.0 {radius:?} {mass:?} {id} {px:?} {py:?} 0.0 {mass:?}")?;
    }
    Ok(())
}

/// The text of one frame, after its count line.
#[derive(Clone, Copy)]
struct Frame<'a> {
    count_line: usize,
    count: usize,
    text: &'a str,
}

/// Reads the frame with index `wanted`, which counts back from the end if it is negative. It may be left out only if
/// there is one frame.
pub(super) fn read_frame(text: &str, wanted: Option<i64>) -> Result<Listed<Ball>, Problem> {
    let frames = split_frames(text)?;
    let index = match (wanted, frames.len()) {
        (_, 0) => return Err(Problem::at(1, "the file has no frame")),
        (None, 1) => 0,
        (None, count) => {
            let cause =
                format!("the file has {count} frames: give the swarm `frame = 0` for the first or -1 for the last");
            return Err(Problem::at(frames[1].count_line, cause));
        }
        (Some(index), count) => {
            if index < 0 {
                index + count as i64
            } else {
                index
            }
        }
    };
    let frame = usize::try_from(index).ok().and_then(|index| frames.get(index));
    parse_frame(*frame.ok_or_else(|| Problem::new(format!("there is no such `frame`: the file has {}", frames.len())))?)
}

fn split_frames(mut text: &str) -> Result<Vec<Frame<'_>>, Problem> {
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
                let cause = format!("the frame is cut short: it announces {count} balls and has {}", lines.max(1) - 1);
                return Err(Problem::at(count_line, cause));
            }
            frames.push(Frame { count_line, count, text: &text[..length] });
            text = &text[length..];
            count_line += lines;
        }
        count_line += 1;
    }
    Ok(frames)
}

fn parse_frame(frame: Frame) -> Result<Listed<Ball>, Problem> {
    Problem::unless_room_for((frame.count * (size_of::<Ball>() + 4)) as u64, format_args!("{} balls", frame.count))?;
    let mut lines = frame.text.lines();
    let layout =
        RowLayout::parse(lines.next().unwrap_or_default()).map_err(|cause| Problem::at(frame.count_line + 1, cause))?;
    let mut listed = Listed { items: Vec::with_capacity(frame.count), lines: Vec::with_capacity(frame.count) };
    let (mut fields, mut plane) = (Vec::new(), None);
    for (line, row) in (frame.count_line + 2..).zip(lines) {
        fields.clear();
        fields.extend(row.split_whitespace());
        listed.items.push(layout.ball(&fields, &mut plane).map_err(|cause| Problem::at(line, cause))?);
        listed.lines.push(line as u32);
    }
    Ok(listed)
}

/// Where each property starts in a row.
#[derive(Default)]
struct RowLayout {
    width: usize,
    position: usize,
    radius: usize,
    velocity: Option<usize>,
    momentum: Option<usize>,
    /// As OVITO and as ASE name it.
    mass: [Option<usize>; 2],
}

impl RowLayout {
    fn parse(comment: &str) -> Result<Self, String> {
        let lowercase = comment.to_lowercase();
        let value = lowercase.match_indices("properties").find_map(|(start, key)| {
            let is_whole_key = start == 0 || lowercase[..start].ends_with(char::is_whitespace);
            lowercase[start + key.len()..].trim_start().strip_prefix('=').filter(|_| is_whole_key)
        });
        let value = value.and_then(|value| value.split_whitespace().next());
        let value =
            value.ok_or("the line has no `Properties=`, so the rows have no radius: this must be extended XYZ")?;
        let parts: Vec<_> = value.trim_matches('"').split(':').collect();

        let (mut layout, mut position, mut radius) = (Self::default(), None, None);
        for property in parts.chunks(3) {
            let width = property.get(2).and_then(|width| width.parse::<u16>().ok()).map(usize::from);
            let width = width.ok_or("`Properties` must be a list of name:type:count")?;
            let mut ignored = None;
            let (start, expected) = match property[0] {
                "pos" | "positions" => (&mut position, 3),
                "velo" | "vel" | "velocities" => (&mut layout.velocity, 3),
                "momenta" => (&mut layout.momentum, 3),
                "radius" | "radii" => (&mut radius, 1),
                "mass" => (&mut layout.mass[0], 1),
                "masses" => (&mut layout.mass[1], 1),
                _ => (&mut ignored, width),
            };
            if start.replace(layout.width).is_some() || width != expected {
                return Err(format!("`Properties` must give `{}` once, with {expected} columns", property[0]));
            }
            layout.width += width;
        }
        if layout.momentum.is_some() && layout.mass == [None; 2] {
            return Err("`momenta` without `masses` do not give velocities: set the masses before saving".into());
        }
        let require = |start: Option<usize>, name| start.ok_or(format!("`Properties` has no `{name}`"));
        Ok(Self { position: require(position, "pos")?, radius: require(radius, "radius")?, ..layout })
    }

    /// `plane` is the z of the rows so far.
    fn ball(&self, fields: &[&str], plane: &mut Option<f64>) -> Result<Ball, String> {
        if fields.len() != self.width {
            return Err(format!("the row has {} fields, but `Properties` names {}", fields.len(), self.width));
        }
        let number = |at: usize| parse_finite(fields[at]);
        let flat = |at: usize, z: f64| match (number(at)?, number(at + 1)?, number(at + 2)?) {
            (x, y, found) if found == z => Ok(Vec2::new(x, y)),
            _ => Err("carom is two-dimensional: every ball must have the same z, and no speed along it".to_string()),
        };
        let z = *plane.get_or_insert(number(self.position + 2)?);
        let mut ball = Ball::new(flat(self.position, z)?, number(self.radius)?);

        let masses = (self.mass[0].map(number).transpose()?, self.mass[1].map(number).transpose()?);
        ball.mass = match masses {
            (Some(a), Some(b)) if (a - b).abs() > ASE_ROUNDING + 1e-6 * a => {
                return Err(disagreement("mass", "masses"));
            }
            (a, b) => a.or(b).unwrap_or(ball.mass),
        };
        let vector = |start: Option<usize>| start.map(|at| flat(at, 0.0)).transpose();
        ball.velocity = match (vector(self.velocity)?, vector(self.momentum)?) {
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
}

fn disagreement(ours: &str, ases: &str) -> String {
    format!("`{ours}` and `{ases}` disagree: remove the stale one (in ASE, `del atoms.arrays[\"{ours}\"]`)")
}
