//! The part of a snapshot that holds what moves and flows: serial numbers, behaviours and emitters.

use std::io;

use super::stream::Hashed;
use crate::formats::Problem;
use crate::geometry::{ObstacleKind, Vec2};
use crate::model::{
    Behavior, Clock, Color, Emitter, Movement, ObstacleGroup, Output, Serials, Settings, State, Surface,
};

type Writer = Hashed<Vec<u8>>;
type Reader<'a> = Hashed<&'a [u8]>;

/// It is empty if the state has nothing that belongs here.
pub(super) fn section_of(state: &State) -> io::Result<Vec<u8>> {
    let (Settings { seed, max_balls, .. }, usual) = (state.settings, Settings::new(1.0, 1.0));
    let (groups, emitters, count) = (&state.obstacles.groups, &state.emitters, state.balls.len());
    let serial_count = if state.serials.are_places() { 0 } else { count };
    let has_usual_settings = (seed, max_balls) == (usual.seed, usual.max_balls);
    if has_usual_settings && state.serials.are_places() && groups.is_empty() && emitters.is_empty() {
        return Ok(Vec::new());
    }
    let mut out = Writer::new(Vec::new());
    out.put_counts([seed, max_balls as u64, state.serial(count)])?;
    out.put_counts([serial_count, groups.len(), emitters.len()].map(|count| count as u64))?;
    (0..serial_count).try_for_each(|id| out.put_counts([state.serial(id)]))?;
    groups.iter().try_for_each(|group| put_group(group, &mut out))?;
    emitters.iter().try_for_each(|emitter| put_emitter(emitter, &mut out))?;
    Ok(out.stream)
}

fn put_group(ObstacleGroup { kind, numbers, behavior, clock, .. }: &ObstacleGroup, out: &mut Writer) -> io::Result<()> {
    let (code, value) = match behavior.surface {
        Surface::Plain => (0, 0.0),
        Surface::Restitution(restitution) => (1, restitution),
        Surface::Thermal(temperature) => (2, temperature),
        Surface::Absorbing => (3, 0.0),
    };
    out.put(&[*kind as u8, code, behavior.movement.is_some().into()])?;
    out.put_counts([numbers.start as u64, numbers.end as u64])?;
    out.put_floats([value])?;
    if let Some(Movement { velocity, amplitude, frequency, phase, until }) = behavior.movement {
        out.put_floats([velocity.x, velocity.y, amplitude.x, amplitude.y, frequency, phase])?;
        out.put_floats([until.unwrap_or(f64::INFINITY), clock.time, clock.wait, clock.next_wait])?;
    }
    put_name(&behavior.name, out)
}

fn put_emitter(emitter: &Emitter, out: &mut Writer) -> io::Result<()> {
    let Emitter { from, to, rate, count, radius, mass, velocity, deviation, color, ref name, output } = *emitter;
    out.put_floats([from.x, from.y, to.x, to.y, rate, radius[0], radius[1], mass.unwrap_or(0.0)])?;
    out.put_floats([velocity.x, velocity.y, deviation, output.time])?;
    out.put_counts([count.unwrap_or(u64::MAX), output.made])?;
    out.put(&Color::to_bytes(color))?;
    put_name(name, out)
}

/// A name has at most 32 characters of 4 bytes.
fn put_name(name: &Option<String>, out: &mut Writer) -> io::Result<()> {
    let name = name.as_deref().unwrap_or_default();
    out.put(&[name.len() as u8])?;
    out.put(name.as_bytes())
}

/// The caller has still to check the numbers that a user could have given too.
pub(super) fn read_into(state: &mut State, section: &[u8]) -> Result<(), Problem> {
    let input = &mut Reader::new(section);
    let [seed, max_balls, next_serial, serial_count, group_count, emitter_count] = input.take_counts()?;
    (state.settings.seed, state.settings.max_balls) = (seed, usize::try_from(max_balls).unwrap_or(usize::MAX));
    let serials = (0..serial_count).map(|_| Ok(input.take_counts::<1>()?[0])).collect::<Result<Vec<_>, Problem>>()?;
    let (count, do_rise) = (state.balls.len() as u64, serials.iter().chain([&next_serial]).is_sorted_by(|a, b| a < b));
    if serial_count == count && do_rise && next_serial < 1 << 63 {
        state.serials = Serials::new(serials, next_serial);
    } else if (serial_count, next_serial) != (0, count) {
        return Err(damaged("serial numbers"));
    }
    (0..group_count).try_for_each(|_| take_group(input, state))?;
    state.obstacles.place_all(&state.settings.seams());
    for _ in 0..emitter_count {
        let emitter = take_emitter(input)?;
        emitter.name.as_ref().map(|name| state.groups.number_for(name)).transpose().map_err(Problem::new)?;
        state.emitters.push(emitter);
    }
    if input.stream.is_empty() { Ok(()) } else { Err(damaged("counts")) }
}

pub(super) fn damaged(part: &str) -> Problem {
    Problem::new(format!("the snapshot is damaged: its {part} make no sense"))
}

pub(super) fn is_time(seconds: f64) -> bool {
    (0.0..f64::INFINITY).contains(&seconds)
}

fn take_group(input: &mut Reader, State { obstacles, settings, .. }: &mut State) -> Result<(), Problem> {
    let ([kind, code, has_movement], [start, end], [value]) =
        (input.take()?, input.take_counts()?, input.take_floats()?);
    let surfaces = [Surface::Plain, Surface::Restitution(value), Surface::Thermal(value), Surface::Absorbing];
    let (mut movement, mut clock) = (None, Clock::default());
    if has_movement != 0 {
        let [vx, vy, ax, ay, frequency, phase, until, time, wait, next_wait] = input.take_floats()?;
        let (velocity, amplitude) = (Vec2::new(vx, vy), Vec2::new(ax, ay));
        let until = Some(until).filter(|&until| until != f64::INFINITY);
        (movement, clock) =
            (Some(Movement { velocity, amplitude, frequency, phase, until }), Clock { time, wait, next_wait });
    }
    let (Some(&kind), Some(&surface)) = (ObstacleKind::ALL.get(usize::from(kind)), surfaces.get(usize::from(code)))
    else {
        return Err(damaged("obstacles"));
    };
    let behavior = Behavior { name: take_name(input)?, movement, surface };
    let follows_the_last =
        obstacles.groups.last().is_none_or(|last| (last.kind, last.numbers.end as u64) <= (kind, start));
    let is_in_range = start < end && end <= obstacles.count(kind) as u64;
    let has_times = [clock.time, clock.wait, clock.next_wait].into_iter().all(is_time);
    if !(follows_the_last && is_in_range && has_times) || behavior == Behavior::default() {
        return Err(damaged("obstacles"));
    }
    obstacles.set_behavior(kind, start as usize..end as usize, behavior, &settings.seams());
    obstacles.groups.last_mut().expect("it has just been added").clock = clock;
    Ok(())
}

fn take_emitter(input: &mut Reader) -> Result<Emitter, Problem> {
    let [x1, y1, x2, y2, rate, least, greatest, mass, vx, vy, deviation, time] = input.take_floats()?;
    let [count, made] = input.take_counts()?;
    let emitter = Emitter {
        count: Some(count).filter(|&count| count != u64::MAX),
        radius: [least, greatest],
        mass: Some(mass).filter(|&mass| mass != 0.0),
        velocity: Vec2::new(vx, vy),
        deviation,
        color: Color::from_bytes(input.take()?),
        name: take_name(input)?,
        output: Output { time, made },
        ..Emitter::new(Vec2::new(x1, y1), Vec2::new(x2, y2), rate)
    };
    if is_time(time) && made <= emitter.due() { Ok(emitter) } else { Err(damaged("emitters")) }
}

fn take_name(input: &mut Reader) -> Result<Option<String>, Problem> {
    let [length] = input.take()?;
    Ok(Some(String::from_utf8_lossy(&input.take_list(length.into())?).into_owned()).filter(|name| !name.is_empty()))
}
