//! Extended XYZ, which ASE and OVITO read: a count line, a line of `key=value` pairs, and a row for each ball.

use std::io::{self, Write};

use super::columns::Columns;
use super::heading::Heading;
use super::number::parse_finite;
use super::text::quote;
use super::{Listed, Problem};
use crate::counting::counted;
use crate::geometry::{Rect, Vec2};
use crate::model::{Ball, State};

/// OVITO takes `velo` and `mass`, while ASE derives velocities from `momenta` and `masses`, so both are written.
const PROPERTIES: &str = "species:S:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1:id:I:1:momenta:R:3:masses:R:1";
/// A periodic world adds this.
const IMAGE_PROPERTY: &str = ":image:I:3";
/// And a scene that names any balls adds this.
const GROUP_PROPERTY: &str = ":group:S:1";
const MOST_FIELDS: usize = 1 << 16;
/// ASE writes eight decimals.
const ASE_ROUNDING: f64 = 1e-8;

/// Writes one frame, with the balls whose ids are chosen. A trajectory is frames one after another.
pub(crate) fn write_frame(state: &State, is_chosen: impl Fn(usize) -> bool, out: &mut impl Write) -> io::Result<()> {
    let settings = state.settings();
    let thickness = 2.0 * state.balls().iter().map(|ball| ball.radius).reduce(f64::max).unwrap_or(0.5);
    let is_periodic = settings.seams().exist();
    let (image, [x, y]) =
        (if is_periodic { IMAGE_PROPERTY } else { "" }, settings.periodic.map(|is| if is { 'T' } else { 'F' }));
    let group = if state.groups.exist() { GROUP_PROPERTY } else { "" };
    let chosen = || state.balls().iter().enumerate().filter(|&(id, _)| is_chosen(id));
    writeln!(out, "{}", chosen().count())?;
    writeln!(
        out,
        "Lattice=\"{:?} 0.0 0.0 0.0 {:?} 0.0 0.0 0.0 {thickness:?}\" Properties={PROPERTIES}{image}{group} pbc=\"{x} {y} F\" Step={} Time={:?}",
        settings.width,
        settings.height,
        state.steps(),
        state.steps() as f64 * settings.dt,
    )?;
    for (id, &Ball { position: Vec2 { x, y }, velocity, radius, mass }) in chosen() {
        let (Vec2 { x: vx, y: vy }, Vec2 { x: px, y: py }) = (velocity, velocity * mass);
        write!(out, "X {x:?} {y:?} 0.0 {vx:?} {vy:?} 0.0 {radius:?} {mass:?} {id} {px:?} {py:?} 0.0 {mass:?}")?;
        let [across, down] = state.image(id);
        if is_periodic {
            write!(out, " {across} {down} 0")?;
        }
        if state.groups.exist() { writeln!(out, " {}", state.group(id).unwrap_or("-")) } else { writeln!(out) }?;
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

/// Which frame of a file to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Which {
    /// There must be just one.
    Only,
    /// The last, with a note if there are others.
    Latest,
    /// It counts back from the end if it is negative.
    Index(i64),
}

/// What a frame says about the world around its balls.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell {
    /// From `Lattice` and `Origin`, if those are upright.
    pub bounds: Option<Rect>,
    /// From `pbc`.
    pub periodic: Option<[bool; 2]>,
}

/// The balls, their cell, and the image of each if the file has those.
pub(crate) type Contents = (Listed<Ball>, Cell, Vec<[i64; 2]>);

pub(super) fn read_frame(text: &str, which: Which) -> Result<Contents, Problem> {
    let frames = split_frames(text)?;
    let count = frames.len() as i64;
    let index = match which {
        _ if count == 0 => return Err(Problem::at(1, "the file has no frame")),
        Which::Only if count > 1 => {
            let cause =
                format!("the file has {count} frames: give the swarm `frame = 0` for the first or -1 for the last");
            return Err(Problem::at(frames[1].count_line, cause));
        }
        Which::Only | Which::Latest => count - 1,
        Which::Index(index @ ..0) => index + count,
        Which::Index(index) => index,
    };
    let frame = usize::try_from(index).ok().and_then(|index| frames.get(index));
    let frame = *frame.ok_or_else(|| Problem::new(format!("there is no such `frame`: the file has {count}")))?;
    let (mut listed, mut images) = (Listed::with_room_for(frame.count)?, Vec::new());
    parse_frame(frame, &mut listed, |ball, image, _| {
        images.extend(image);
        Ok(ball)
    })?;
    listed.notes.extend((which == Which::Latest && count > 1).then(|| format!("took the last of its {count} frames")));
    let comment = frame.text.lines().next().unwrap_or_default();
    Ok((listed, Cell { bounds: bounds(comment), periodic: periodic(comment) }, images))
}

/// Makes an item from each row of each frame, and counts the frames. `make` gets the frame's place, a ball and its id.
pub(super) fn read_all<T>(
    text: &str,
    mut make: impl FnMut(usize, Ball, Option<&str>) -> Result<T, String>,
) -> Result<(Listed<T>, usize), Problem> {
    let frames = split_frames(text)?;
    let mut listed = Listed::with_room_for(frames.iter().map(|frame| frame.count).sum())?;
    for (place, &frame) in frames.iter().enumerate() {
        parse_frame(frame, &mut listed, |ball, _, id| make(place, ball, id))?;
        listed.notes.dedup();
    }
    if frames.is_empty() { Err(Problem::at(1, "the file has no frame")) } else { Ok((listed, frames.len())) }
}

/// Whether `text` goes on after its first frame.
pub(super) fn is_trajectory(text: &str) -> bool {
    split_frames(text).is_ok_and(|frames| frames.len() > 1)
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
                let cause = format!(
                    "the frame is cut short: it announces {} and has {}",
                    counted(count, "ball"),
                    lines.max(1) - 1
                );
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

/// Adds an item to `listed` for each row. `make` gets its ball, its image and its id.
fn parse_frame<T>(
    frame: Frame,
    listed: &mut Listed<T>,
    mut make: impl FnMut(Ball, Option<[i64; 2]>, Option<&str>) -> Result<T, String>,
) -> Result<(), Problem> {
    let mut lines = frame.text.lines();
    let in_comment = |cause| Problem::at(frame.count_line + 1, cause);
    let headings = headings(lines.next().unwrap_or_default()).map_err(in_comment)?;
    let mut columns = columns(&headings).map_err(in_comment)?;
    let (mut fields, id) = (Vec::new(), headings.iter().position(|heading| heading.key == "id"));
    for (line, row) in (frame.count_line + 2..).zip(lines) {
        fields.clear();
        fields.extend(row.split_whitespace());
        if fields.len() != headings.len() {
            let cause =
                format!("the row has {}, but `Properties` names {}", counted(fields.len(), "field"), headings.len());
            return Err(Problem::at(line, cause));
        }
        let in_row = |cause| Problem::at(line, cause);
        let [numbers @ .., across, down] = columns.read(|position| fields[position], parse_number).map_err(in_row)?;
        let (ball, image) = (ball(numbers).map_err(in_row)?, across.zip(down).map(image).transpose().map_err(in_row)?);
        listed.push(make(ball, image, id.map(|position| fields[position])).map_err(in_row)?, line);
    }
    listed.notes.extend(columns.note(&["species", "id", "image:2"]));
    Ok(())
}

fn image((across, down): (f64, f64)) -> Result<[i64; 2], String> {
    match [across, down].into_iter().find(|laps| laps.fract() != 0.0) {
        Some(laps) => Err(format!("`image` counts whole crossings of a seam, so it cannot be {laps}")),
        None => Ok([across as i64, down as i64]),
    }
}

/// The specification allows Fortran's exponents, as in `1.0d0`.
fn parse_number(text: &str) -> Result<f64, String> {
    parse_finite(text).or_else(|error| parse_finite(&text.replace(['d', 'D'], "e")).map_err(|_| error))
}

/// The value of `key` in a frame's second line, without its quotes or brackets.
fn value_of<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    let value = comment.to_ascii_lowercase().match_indices(key).find_map(|(start, _)| {
        let is_whole_key = start == 0 || comment[..start].ends_with(char::is_whitespace);
        comment[start + key.len()..].trim_start().strip_prefix('=').filter(|_| is_whole_key)
    })?;
    match value.trim_start().strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None if value.trim_start().starts_with('[') => value.trim_start()[1..].split(']').next(),
        None => value.split_whitespace().next(),
    }
}

fn periodic(comment: &str) -> Option<[bool; 2]> {
    let mut axes = value_of(comment, "pbc")?.split([' ', ',']).filter(|word| !word.is_empty()).map(|word| {
        match word.to_ascii_lowercase().as_str() {
            "t" | "true" | "1" => Some(true),
            "f" | "false" | "0" => Some(false),
            _ => None,
        }
    });
    let x = axes.next()??;
    Some([x, axes.next().unwrap_or(Some(x))?])
}

fn bounds(comment: &str) -> Option<Rect> {
    let numbers = |key| {
        value_of(comment, key)?.split_whitespace().map(|text| parse_number(text).ok()).collect::<Option<Vec<_>>>()
    };
    let [width, 0.0, _, 0.0, height, ..] = numbers("lattice")?[..] else { return None };
    let origin = numbers("origin").and_then(|origin| origin.first_chunk().copied()).map_or(Vec2::ZERO, Vec2::from);
    Some(Rect::new(0.0, 0.0, width, height).moved(origin))
}

/// A heading for each field of a row. The parts of a vector are numbered, as in `pos:0`.
fn headings(comment: &str) -> Result<Vec<Heading>, String> {
    let value = value_of(comment, "properties")
        .ok_or("the line has no `Properties=`, so the rows have no radius: this must be extended XYZ")?;
    let mut names = Vec::new();
    for property in value.trim().split(':').collect::<Vec<_>>().chunks(3) {
        let width = property.get(2).and_then(|width| width.parse::<usize>().ok());
        match (property[0], width.ok_or("`Properties` must be a list of name:type:count")?) {
            (_, width) if width > MOST_FIELDS - names.len() => {
                return Err(format!("`Properties` names more than {MOST_FIELDS} fields, which is the limit"));
            }
            (name, 1) if name.eq_ignore_ascii_case("radii") => names.push("radius".into()),
            (name, 1) => names.push(name.into()),
            (name, width) => names.extend((0..width).map(|part| format!("{name}:{part}"))),
        }
    }
    Ok(Heading::all(names))
}

fn columns(headings: &[Heading]) -> Result<Columns<11>, String> {
    // The mass is as OVITO and as ASE name it.
    let columns = Columns::new(
        headings,
        ["x", "y", "radius", "vx", "vy", "momentax", "momentay", "mass", "masses", "image:0", "image:1"],
    )?;
    match columns.positions {
        [None, ..] | [_, None, ..] => Err("`Properties` has no `pos` with two or three columns".into()),
        [_, _, None, ..] => Err("`Properties` has no `radius` with one column".into()),
        [.., Some(_), None, None, _, _] => {
            Err("`momenta` without `masses` do not give velocities: set the masses before saving".into())
        }
        _ => Ok(columns),
    }
}

fn ball([x, y, radius, vx, vy, px, py, mass, masses]: [Option<f64>; 9]) -> Result<Ball, String> {
    let vector =
        |x: Option<f64>, y: Option<f64>| x.or(y).map(|_| Vec2::new(x.unwrap_or_default(), y.unwrap_or_default()));
    let mut ball = Ball::new(vector(x, y).unwrap_or_default(), radius.unwrap_or_default());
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
