//! Snapshots: a whole state in binary, from which a run goes on with the same bits. docs/formats.md has the layout.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use super::text::unreadable;
use super::{LoadError, Problem};
use crate::geometry::{Rect, Segment, Vec2};
use crate::memory::BYTES_PER_BALL;
use crate::model::{Ball, Calm, Color, Obstacles, Rest, Settings, State, StateError};

const MAGIC: [u8; 8] = *b"CAROMSNP";
const NEWEST_VERSION: u32 = 2;
/// By version.
const HEADER_BYTES: [u64; 2] = [88, 104];
const RECT_BYTES: u64 = 32;
const SEGMENT_BYTES: u64 = 40;
const BALL_BYTES: u64 = 56;
const IMAGE_BYTES: u64 = 16;
const REST_BYTES: u64 = 20;
const HASH_BYTES: u64 = 8;

/// A stream, and the hash of all that has passed through it.
struct Hashed<T> {
    stream: T,
    hash: Xxh3,
}

impl<W: Write> Hashed<W> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hash.update(bytes);
        self.stream.write_all(bytes)
    }

    fn put_floats<const N: usize>(&mut self, numbers: [f64; N]) -> io::Result<()> {
        self.put(numbers.map(f64::to_le_bytes).as_flattened())
    }
}

impl<R: Read> Hashed<R> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), Problem> {
        self.stream.read_exact(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Problem::new("the snapshot is cut short (truncated)"),
            _ => unreadable(error),
        })?;
        self.hash.update(bytes);
        Ok(())
    }

    fn take<const N: usize>(&mut self) -> Result<[u8; N], Problem> {
        let mut bytes = [0; N];
        self.fill(&mut bytes)?;
        Ok(bytes)
    }

    fn take_floats<const N: usize>(&mut self) -> Result<[f64; N], Problem> {
        let mut bytes = [[0; 8]; N];
        self.fill(bytes.as_flattened_mut())?;
        Ok(bytes.map(f64::from_le_bytes))
    }
}

/// Writes the oldest version that holds `state`, so that older releases can open what they could run.
pub(super) fn write(state: &State, out: &mut impl Write) -> io::Result<()> {
    let mut out = Hashed { stream: out, hash: Xxh3::new() };
    let Settings { width, height, dt, gravity, restitution, collapse_guard, periodic, settle } = state.settings;
    out.put(&MAGIC)?;
    let names = state.groups.names().join("\n");
    let version: u32 =
        if state.segments().is_empty() && periodic == [false; 2] && !settle && names.is_empty() { 1 } else { 2 };
    out.put(&version.to_le_bytes())?;
    out.put(&collapse_guard.to_le_bytes())?;
    out.put_floats([width, height, dt, gravity.x, gravity.y, restitution])?;
    out.put([state.steps, state.rects().len() as u64, state.balls.len() as u64].map(u64::to_le_bytes).as_flattened())?;
    if version > 1 {
        out.put(&(state.segments().len() as u64).to_le_bytes())?;
        out.put(&[periodic[0].into(), periodic[1].into(), settle.into(), 0])?;
        out.put(&(names.len() as u32).to_le_bytes())?;
    }
    for &Rect { left, top, right, bottom } in state.rects() {
        out.put_floats([left, top, right, bottom])?;
    }
    for &Segment { from, to, radius } in state.segments() {
        out.put_floats([from.x, from.y, to.x, to.y, radius])?;
    }
    for (id, &Ball { position, velocity, radius, mass }) in state.balls.iter().enumerate() {
        out.put_floats([position.x, position.y, velocity.x, velocity.y, radius, mass])?;
        out.put(&state.recent_hits[id].to_le_bytes())?;
        out.put(&state.color(id).map_or([0; 4], |Color { rgb: [red, green, blue] }| [red, green, blue, 1]))?;
    }
    state.images.iter().try_for_each(|image| out.put(image.map(i64::to_le_bytes).as_flattened()))?;
    for Rest { anchor, calm } in &state.rests {
        out.put_floats([anchor.x, anchor.y])?;
        out.put(&calm.0.to_le_bytes())?;
    }
    if state.groups.exist() {
        out.put(names.as_bytes())?;
        (0..state.balls.len()).try_for_each(|id| out.put(&[state.groups.numbers.get(id).copied().unwrap_or(0)]))?;
    }
    out.stream.write_all(&out.hash.digest().to_le_bytes())
}

/// Whether the file is a snapshot, by its name or by its first bytes.
pub(crate) fn is_snapshot(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    let was_read = super::is_plain_file(path)
        && super::input::open(path).and_then(|(mut file, _)| file.read_exact(&mut start)).is_ok();
    super::StateFormat::of(path) == Some(super::StateFormat::Snapshot) || (was_read && start == MAGIC)
}

/// Reads a snapshot. The caller has still to check its numbers and overlaps.
pub(crate) fn read(path: &Path) -> Result<State, LoadError> {
    let opened = super::input::open(path).map_err(unreadable);
    let state = opened.and_then(|(file, length)| parse(BufReader::with_capacity(1 << 16, file), length.unwrap_or(0)));
    state.map_err(|problem| problem.in_file(path.display()))
}

fn parse(stream: impl Read, length: u64) -> Result<State, Problem> {
    let mut input = Hashed { stream, hash: Xxh3::new() };
    if input.take()? != MAGIC {
        return Err(Problem::new("this is not a carom snapshot, or its start is damaged"));
    }
    let version = u32::from_le_bytes(input.take()?);
    if !(1..=NEWEST_VERSION).contains(&version) {
        return Err(Problem::new(format!(
            "the snapshot has format version {version}, and this carom reads up to {NEWEST_VERSION}: \
             it is from a newer carom, or damaged"
        )));
    }
    let collapse_guard = u32::from_le_bytes(input.take()?);
    let [width, height, dt, gravity_x, gravity_y, restitution] = input.take_floats()?;
    let [steps, rect_count, ball_count] = [input.take()?, input.take()?, input.take()?].map(u64::from_le_bytes);
    let segment_count = if version > 1 { u64::from_le_bytes(input.take()?) } else { 0 };
    let [wraps_x, wraps_y, settle, ..] =
        if version > 1 { input.take::<4>()? } else { [0; 4] }.map(|switch| switch != 0);
    let name_bytes = if version > 1 { u32::from_le_bytes(input.take()?) } else { 0 };
    let number_count = if name_bytes > 0 { ball_count } else { 0 };
    let (gravity, periodic) = (Vec2::new(gravity_x, gravity_y), [wraps_x, wraps_y]);
    let settings = Settings { width, height, dt, gravity, restitution, collapse_guard, periodic, settle };
    let rest_count = if settings.is_settling() { ball_count } else { 0 };
    let image_count = if settings.seams().exist() { ball_count } else { 0 };

    // The counts must match the file before any memory is given to them.
    let expected = u128::from(rect_count) * u128::from(RECT_BYTES)
        + u128::from(ball_count) * u128::from(BALL_BYTES)
        + u128::from(segment_count) * u128::from(SEGMENT_BYTES)
        + u128::from(image_count) * u128::from(IMAGE_BYTES)
        + u128::from(rest_count) * u128::from(REST_BYTES)
        + u128::from(name_bytes)
        + u128::from(number_count)
        + u128::from(HEADER_BYTES[version as usize - 1] + HASH_BYTES);
    if expected != u128::from(length) {
        let fault = if expected > u128::from(length) { "cut short (truncated) or damaged" } else { "damaged" };
        return Err(Problem::new(format!(
            "the snapshot is {fault}: it has {length} bytes, and its header says {expected}"
        )));
    }
    StateError::check_counts(ball_count as usize, rect_count as usize, segment_count as usize).map_err(Problem::new)?;
    Problem::unless_room_for(
        (ball_count + rect_count + segment_count) * BYTES_PER_BALL,
        format_args!("{ball_count} balls"),
    )?;

    let mut state =
        State { steps, ..State::unchecked(settings, Obstacles::default(), Vec::with_capacity(ball_count as usize)) };
    for _ in 0..rect_count {
        let [left, top, right, bottom] = input.take_floats()?;
        state.obstacles.rects.push(Rect::new(left, top, right, bottom));
    }
    for _ in 0..segment_count {
        let [x1, y1, x2, y2, radius] = input.take_floats()?;
        state.obstacles.segments.push(Segment::new(Vec2::new(x1, y1), Vec2::new(x2, y2), radius));
    }
    for id in 0..ball_count as usize {
        let [x, y, vx, vy, radius, mass] = input.take_floats()?;
        state.balls.push(Ball { position: Vec2::new(x, y), velocity: Vec2::new(vx, vy), radius, mass });
        state.recent_hits.push(u32::from_le_bytes(input.take()?));
        if let [red, green, blue, 1] = input.take()? {
            state.paint(id..id + 1, Color { rgb: [red, green, blue] });
        }
    }
    for _ in 0..image_count {
        state.images.push([input.take()?, input.take()?].map(i64::from_le_bytes));
    }
    for _ in 0..rest_count {
        state.rests.push(Rest { anchor: input.take_floats()?.into(), calm: Calm(u32::from_le_bytes(input.take()?)) });
    }
    let (mut names, mut numbers) = (vec![0; name_bytes as usize], vec![0; number_count as usize]);
    input.fill(&mut names).and_then(|()| input.fill(&mut numbers))?;
    let computed = input.hash.digest();
    if u64::from_le_bytes(input.take()?) != computed {
        return Err(Problem::new("the snapshot is damaged: its integrity check fails"));
    }
    String::from_utf8_lossy(&names)
        .lines()
        .try_for_each(|name| state.groups.assign(0..0, name))
        .map_err(Problem::new)?;
    state.groups.numbers = numbers;
    Ok(state)
}
