//! Snapshots: a whole state in binary, from which a run goes on with the same bits. docs/formats.md has the layout.

mod flow;
mod stream;

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use self::stream::Hashed;
use super::{LoadError, Problem};
use crate::geometry::{Obstacle, ObstacleKind, Rect, Segment, Vec2};
use crate::memory::{BYTES_PER_BALL, bytes_for_losses};
use crate::model::{
    Activity, Appearance, Ball, BySerial, Calm, Color, Contacts, Epoch, Marks, Obstacles, Presentation, Settings,
    StartHeights, State, StateError,
};

const MAGIC: [u8; 8] = *b"CAROMSNP";
const NEWEST_VERSION: u32 = 6;
/// By version.
const HEADER_BYTES: [u64; 6] = [88, 104, 112, 112, 120, 136];
const RECT_BYTES: u64 = 32;
const SEGMENT_BYTES: u64 = 40;
const BALL_BYTES: u64 = 56;
const IMAGE_BYTES: u64 = 16;
const CONTACTS_BYTES: u64 = 12;
const CALM_BYTES: u64 = 24;
/// Versions 2 and 3 have an anchor and a count of calm steps in place of those two.
const CALM_STEPS_BYTES: u64 = 20;
const HASH_BYTES: u64 = 8;
/// By their codes. No ball is knocked between steps.
const ACTIVITIES: [Activity; 3] = [Activity::Awake, Activity::LightSleep, Activity::CagedSleep];

/// Writes the oldest version that holds it all, so that older releases can open what they could run.
pub(super) fn write(state: &State, appearance: &Appearance, out: &mut impl Write) -> io::Result<()> {
    let mut out = Hashed::new(out);
    let Settings { width, height, dt, gravity, restitution, collapse_guard, periodic, settle, .. } = state.settings;
    out.put(&MAGIC)?;
    let names = state.groups.names().join("\n");
    let (view, heights) =
        (toml::to_string(&appearance.presentation).map_err(io::Error::other)?, &appearance.start_heights);
    let needs_second = !state.segments().is_empty() || periodic != [false; 2] || !settle || !names.is_empty();
    let mut version: u32 = if !view.is_empty() || heights.is_some() { 3 } else { 1 + u32::from(needs_second) };
    // An older release would run these by other rules: it has no streaks or substeps, and lets elastic balls sleep.
    if state.is_lossy() || state.substeps() > 1 || (version > 1 && settle && gravity != Vec2::ZERO) {
        version = 4;
    }
    let flow = flow::section_of(state)?;
    if !flow.is_empty() {
        version = 5;
    }
    if state.epoch != Epoch::default() {
        version = 6;
    }
    out.put(&version.to_le_bytes())?;
    out.put(&collapse_guard.to_le_bytes())?;
    out.put_floats([width, height, dt, gravity.x, gravity.y, restitution])?;
    out.put_counts([state.steps, state.rects().len() as u64, state.balls.len() as u64])?;
    if version > 1 {
        out.put(&(state.segments().len() as u64).to_le_bytes())?;
        out.put(&[periodic[0].into(), periodic[1].into(), settle.into(), 0])?;
        out.put(&(names.len() as u32).to_le_bytes())?;
    }
    if version > 2 {
        out.put(&(view.len() as u32).to_le_bytes())?;
        out.put(&[heights.is_some().into(), (version > 4 && state.is_lossy()).into(), 0, 0])?;
    }
    if version > 4 {
        out.put_counts([flow.len() as u64])?;
    }
    if version > 5 {
        out.put_counts([state.epoch.step])?;
        out.put_floats([state.epoch.time])?;
    }
    out.put(view.as_bytes())?;
    for (index, _) in state.obstacles.iter() {
        match state.obstacles.home_of(index) {
            Obstacle::Rect(Rect { left, top, right, bottom }) => out.put_floats([left, top, right, bottom])?,
            Obstacle::Segment(Segment { from, to, radius }) => out.put_floats([from.x, from.y, to.x, to.y, radius])?,
        }
    }
    for (id, &Ball { position, velocity, radius, mass }) in state.balls.iter().enumerate() {
        out.put_floats([position.x, position.y, velocity.x, velocity.y, radius, mass])?;
        out.put(&state.recent_hits[id].to_le_bytes())?;
        out.put(&Color::to_bytes(state.color(id)))?;
    }
    state.images.iter().flatten().try_for_each(|image| out.put(image.map(i64::to_le_bytes).as_flattened()))?;
    for &Contacts { streak, idle, activity, turns, side, marks, .. } in state.contacts.iter().flatten() {
        let code = ACTIVITIES.iter().position(|&known| known == activity).unwrap_or_default();
        out.put([streak.to_le_bytes(), idle.to_le_bytes()].as_flattened())?;
        out.put(&[code as u8, turns, side as u8, marks.0])?;
    }
    for &Calm { anchor, duration } in state.calms.iter().flatten() {
        out.put_floats([anchor.x, anchor.y, duration])?;
    }
    if state.groups.exist() {
        out.put(names.as_bytes())?;
        (0..state.balls.len()).try_for_each(|id| out.put(&[state.groups.numbers.get(id).copied().unwrap_or(0)]))?;
    }
    if let Some(heights) = heights {
        (0..state.balls.len()).try_for_each(|id| out.put(&[heights.of_ball(state.serial(id))]))?;
    }
    out.put(&flow)?;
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
pub(crate) fn read(path: &Path) -> Result<(State, Option<StartHeights>), LoadError> {
    open(path).and_then(|(header, input)| read_body(&header, input)).map_err(|problem| problem.in_file(path.display()))
}

/// [`read`], from memory.
pub(crate) fn read_bytes(bytes: &[u8]) -> Result<(State, Option<StartHeights>), Problem> {
    read_header(bytes, bytes.len() as u64).and_then(|(header, input)| read_body(&header, input))
}

/// Reads only a snapshot's `[view]`. If it is damaged, [`read`] will say so.
pub(crate) fn read_presentation(path: &Path) -> Presentation {
    open(path).ok().and_then(|(header, _)| toml::from_slice(&header.view).ok()).unwrap_or_default()
}

/// All that comes before the obstacles.
struct SnapshotHeader {
    version: u32,
    settings: Settings,
    steps: u64,
    epoch: Epoch,
    /// By kind.
    obstacle_counts: [u64; 2],
    ball_count: u64,
    name_bytes: u32,
    has_heights: bool,
    is_lossy: bool,
    flow_bytes: u64,
    view: Vec<u8>,
}

impl SnapshotHeader {
    /// How many items a list has that is either absent, or has one for each ball.
    fn balls_if(&self, is_present: bool) -> u64 {
        if is_present { self.ball_count } else { 0 }
    }

    /// How many balls have contacts, a calm, and a count of calm steps.
    fn rest_counts(&self) -> [u64; 3] {
        let settings = &self.settings;
        let has_calm_steps = (2..4).contains(&self.version) && settings.settle && settings.gravity != Vec2::ZERO;
        [self.version >= 4 && self.is_lossy, self.version >= 4 && settings.settles(self.is_lossy), has_calm_steps]
            .map(|is_present| self.balls_if(is_present))
    }

    fn body_bytes(&self) -> u128 {
        let [contacts, calms, calm_steps] = self.rest_counts();
        let lists = [
            (self.obstacle_counts[0], RECT_BYTES),
            (self.obstacle_counts[1], SEGMENT_BYTES),
            (self.ball_count, BALL_BYTES),
            (self.balls_if(self.settings.seams().exist()), IMAGE_BYTES),
            (contacts, CONTACTS_BYTES),
            (calms, CALM_BYTES),
            (calm_steps, CALM_STEPS_BYTES),
            (self.name_bytes.into(), 1),
            (self.balls_if(self.name_bytes > 0), 1),
            (self.balls_if(self.has_heights), 1),
            (self.flow_bytes, 1),
        ];
        lists.into_iter().map(|(count, bytes)| u128::from(count) * u128::from(bytes)).sum()
    }
}

fn open(path: &Path) -> Result<(SnapshotHeader, Hashed<impl Read + use<>>), Problem> {
    let (file, length) = super::input::open(path).map_err(Problem::unreadable)?;
    read_header(BufReader::with_capacity(1 << 16, file), length.unwrap_or(0))
}

/// Returns the rest of the `stream` too, whose `length` is what the header says.
fn read_header<R: Read>(stream: R, length: u64) -> Result<(SnapshotHeader, Hashed<R>), Problem> {
    let mut input = Hashed::new(stream);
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
    let [steps, rect_count, ball_count] = input.take_counts()?;
    let segment_count = u64::from_le_bytes(input.take_if(version > 1)?);
    let [wraps_x, wraps_y, settle, _] = input.take_if(version > 1)?.map(|switch| switch != 0);
    let name_bytes = u32::from_le_bytes(input.take_if(version > 1)?);
    let view_bytes = u32::from_le_bytes(input.take_if(version > 2)?);
    let [has_heights, is_lossy, _, _] = input.take_if(version > 2)?.map(|switch| switch != 0);
    let (flow_bytes, is_lossy) = (u64::from_le_bytes(input.take_if(version > 4)?), is_lossy || restitution < 1.0);
    let epoch = Epoch {
        step: u64::from_le_bytes(input.take_if(version > 5)?),
        time: f64::from_le_bytes(input.take_if(version > 5)?),
    };
    let (gravity, periodic) = (Vec2::new(gravity_x, gravity_y), [wraps_x, wraps_y]);
    let settle = settle || version == 1;
    let settings =
        Settings { dt, gravity, restitution, collapse_guard, periodic, settle, ..Settings::new(width, height) };
    let (obstacle_counts, view) = ([rect_count, segment_count], Vec::new());
    let mut header = SnapshotHeader {
        version,
        settings,
        steps,
        epoch,
        obstacle_counts,
        ball_count,
        name_bytes,
        has_heights,
        is_lossy,
        flow_bytes,
        view,
    };

    // The counts must match the file before any memory is given to them.
    let length = u128::from(length);
    let expected =
        u128::from(HEADER_BYTES[version as usize - 1] + u64::from(view_bytes) + HASH_BYTES) + header.body_bytes();
    if expected != length {
        let fault = if expected > length { "cut short (truncated) or damaged" } else { "damaged" };
        let cause = format!("the snapshot is {fault}: it has {length} bytes, and its header says {expected}");
        return Err(Problem::new(cause));
    }
    header.view = input.take_list(view_bytes.into())?;
    Ok((header, input))
}

fn read_body(header: &SnapshotHeader, mut input: Hashed<impl Read>) -> Result<(State, Option<StartHeights>), Problem> {
    let SnapshotHeader { settings, steps, epoch, obstacle_counts, ball_count, name_bytes, has_heights, .. } = *header;
    let (mut obstacles, counts) = (Obstacles::default(), ObstacleKind::ALL.into_iter().zip(obstacle_counts));
    StateError::check_ball_count(ball_count as usize).map_err(Problem::new)?;
    for (kind, count) in counts.clone() {
        obstacles.check_room_for(count as usize, kind).map_err(Problem::new)?;
    }
    let things = ball_count + obstacle_counts.iter().sum::<u64>();
    let bytes = things * BYTES_PER_BALL + ball_count * bytes_for_losses(header.is_lossy) + header.flow_bytes;
    Problem::unless_room_for(bytes, format_args!("{ball_count} balls"))?;
    for (kind, count) in counts {
        (0..count).try_for_each(|_| input.take_obstacle(kind).map(|obstacle| obstacles.push(obstacle)))?;
    }
    let mut state = State { steps, epoch, ..State::unchecked(settings, obstacles, Vec::new()) };
    state.balls.reserve_exact(ball_count as usize);
    for id in 0..ball_count as usize {
        let [x, y, vx, vy, radius, mass] = input.take_floats()?;
        state.balls.push(Ball { position: Vec2::new(x, y), velocity: Vec2::new(vx, vy), radius, mass });
        state.recent_hits.push(u32::from_le_bytes(input.take()?));
        if let Some(color) = Color::from_bytes(input.take()?) {
            state.paint(id..id + 1, color);
        }
    }
    for _ in 0..header.balls_if(settings.seams().exist()) {
        state.images.get_or_insert_default().push([input.take()?, input.take()?].map(i64::from_le_bytes));
    }
    read_rest(header, &mut input, &mut state)?;
    let (names, numbers) = (input.take_list(name_bytes.into())?, input.take_list(header.balls_if(name_bytes > 0))?);
    let heights = input.take_list(header.balls_if(has_heights))?;
    let flow = input.take_list(header.flow_bytes)?;
    let computed = input.hash.digest();
    if u64::from_le_bytes(input.take()?) != computed {
        return Err(Problem::new("the snapshot is damaged: its integrity check fails"));
    }
    if epoch.step > steps || !flow::is_time(epoch.time) {
        return Err(flow::damaged("times"));
    }
    for name in String::from_utf8_lossy(&names).lines() {
        state.groups.assign(0..0, name).map_err(Problem::new)?;
    }
    state.groups.numbers = numbers;
    if !flow.is_empty() {
        flow::read_into(&mut state, &flow)?;
    }
    let heights = has_heights.then(|| StartHeights(BySerial::new(state.serials.clone(), heights)));
    Ok((state, heights))
}

fn read_rest(header: &SnapshotHeader, input: &mut Hashed<impl Read>, state: &mut State) -> Result<(), Problem> {
    let ([contact_count, calm_count, calm_step_count], settings) = (header.rest_counts(), header.settings);
    let (contacts, calms) = (state.contacts.insert(Vec::new()), state.calms.insert(Vec::new()));
    for _ in 0..contact_count {
        let (streak, idle) = (u32::from_le_bytes(input.take()?), f32::from_le_bytes(input.take()?).max(0.0));
        let [code, turns, side, marks] = input.take()?;
        let activity = ACTIVITIES[usize::from(code) % ACTIVITIES.len()];
        let (side, marks) = ((side as i8).signum(), Marks(marks));
        contacts.push(Contacts { streak, idle, earlier_hits: 0, activity, turns, side, marks });
    }
    for _ in 0..calm_count {
        let [x, y, duration] = input.take_floats()?;
        calms.push(Calm { anchor: Vec2::new(x, y), duration });
    }
    for ball in &state.balls[..calm_step_count as usize] {
        let (anchor, steps) = (input.take_floats()?.into(), u32::from_le_bytes(input.take()?));
        let duration = f64::from(steps) * settings.dt * (settings.gravity.length() / ball.radius).sqrt();
        let (activity, duration) = match steps {
            u32::MAX => (Activity::CagedSleep, Calm::SLEEPY),
            _ => (Activity::Awake, duration),
        };
        contacts.push(Contacts { activity, ..Contacts::default() });
        calms.push(Calm { anchor, duration });
    }
    Ok(())
}
