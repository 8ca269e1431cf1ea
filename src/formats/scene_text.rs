//! A state as a scene file, with a table for each ball and obstacle, so that it can be edited.

use std::io::{self, Write};

use crate::geometry::{Obstacle, Rect, Segment, Vec2};
use crate::model::{
    Ball, Behavior, Color, Emitter, Movement, Obstacles, Presentation, Settings, State, Surface, limits,
};

/// The longest table, a ball's, has 262 bytes, so this many balls and obstacles always fit in a scene file.
const MOST_TABLES: usize = 250_000;
const _: () = assert!(MOST_TABLES as u64 * 265 < limits::SCENE_BYTES);

/// Fails if the file would be too large to be read back.
pub(crate) fn check_size(state: &State) -> io::Result<()> {
    // The keys of a behaviour or of an emitter can take as much as two more tables.
    match state.balls.len() + state.obstacles.len() + 2 * (state.obstacles.groups.len() + state.emitters.len()) {
        ..=MOST_TABLES => Ok(()),
        count => Err(io::Error::other(format!(
            "a scene file holds up to {MOST_TABLES} balls and obstacles, and there are {count}: save a .snap or a .csv"
        ))),
    }
}

/// Numbers are written with `{:?}`, whose digits are the fewest that read back exactly.
pub(crate) fn write(state: &State, presentation: &Presentation, out: &mut impl Write) -> io::Result<()> {
    check_size(state)?;
    write_world(&state.settings, out)?;
    // The naive engine leaves overlaps that a start may not have.
    if state.check_overlaps().is_err() {
        writeln!(out, "separate = true")?;
    }
    if *presentation != Presentation::default() {
        write!(out, "\n[view]\n{}", toml::to_string(presentation).map_err(io::Error::other)?)?;
    }
    write_obstacles(&state.obstacles, out)?;
    state.emitters.iter().try_for_each(|emitter| write_emitter(emitter, out))?;
    (0..state.balls.len()).try_for_each(|id| write_ball(state, id, out))
}

fn pair(Vec2 { x, y }: Vec2) -> String {
    format!("[{x:?}, {y:?}]")
}

fn write_world(settings: &Settings, out: &mut impl Write) -> io::Result<()> {
    let Settings { width, height, dt, gravity, restitution, collapse_guard, periodic, settle, seed, max_balls } =
        *settings;
    writeln!(out, "[world]\nwidth = {width:?}\nheight = {height:?}\ndt = {dt:?}\ngravity = {}", pair(gravity))?;
    writeln!(out, "restitution = {restitution:?}\ncollapse_guard = {collapse_guard}")?;
    writeln!(out, "periodic = {periodic:?}\nsettle = {settle}")?;
    let usual = Settings::new(width, height);
    // TOML has no greater integers.
    write_if("seed", (seed != usual.seed).then_some(seed & i64::MAX as u64), out)?;
    write_if("max_balls", (max_balls != usual.max_balls).then_some(max_balls), out)
}

/// A name has nothing in it that needs escaping, and Rust would escape an accent in a way that TOML does not know.
fn write_marks(color: Option<Color>, name: Option<&str>, out: &mut impl Write) -> io::Result<()> {
    write_if("color", color.map(Color::hex), out)?;
    name.map_or(Ok(()), |name| writeln!(out, "name = \"{name}\""))
}

fn write_if(key: &str, value: Option<impl std::fmt::Debug>, out: &mut impl Write) -> io::Result<()> {
    value.map_or(Ok(()), |value| writeln!(out, "{key} = {value:?}"))
}

/// Pegs are numbered after all segments, so one that comes earlier keeps its index as a segment of no length.
fn write_obstacles(all: &Obstacles, out: &mut impl Write) -> io::Result<()> {
    let first_peg = all
        .iter()
        .rfind(|(_, obstacle)| !obstacle.is_peg())
        .map_or(0, |(last, _)| all.group_of(last).map_or(last + 1, |group| all.indices_of(&all.groups[group]).end));
    for (index, obstacle) in all.iter() {
        match obstacle {
            Obstacle::Rect(Rect { left, top, right, bottom }) => {
                writeln!(out, "\n[[rect]]\nleft = {left:?}\ntop = {top:?}\nright = {right:?}\nbottom = {bottom:?}")
            }
            Obstacle::Segment(Segment { from, to, radius }) if index < first_peg => {
                writeln!(out, "\n[[segment]]\nfrom = {}\nto = {}\nradius = {radius:?}", pair(from), pair(to))
            }
            Obstacle::Segment(Segment { from: Vec2 { x, y }, radius, .. }) => {
                writeln!(out, "\n[[peg]]\nx = {x:?}\ny = {y:?}\nradius = {radius:?}")
            }
        }?;
        match all.group_of(index).map(|group| &all.groups[group]) {
            Some(group) if all.indices_of(group).start == index => write_behavior(&group.behavior_now(), out)?,
            Some(_) => writeln!(out, "attached = true")?,
            None => {}
        }
    }
    Ok(())
}

fn write_behavior(Behavior { name, movement, surface }: &Behavior, out: &mut impl Write) -> io::Result<()> {
    write_marks(None, name.as_deref(), out)?;
    if let &Some(Movement { velocity, amplitude, frequency, phase, until }) = movement {
        writeln!(out, "velocity = {}", pair(velocity))?;
        if amplitude != Vec2::ZERO {
            let amplitude = pair(amplitude);
            writeln!(out, "oscillate = {{ amplitude = {amplitude}, frequency = {frequency:?}, phase = {phase:?} }}")?;
        }
        write_if("until", until, out)?;
    }
    match surface {
        Surface::Plain => Ok(()),
        Surface::Restitution(restitution) => writeln!(out, "restitution = {restitution:?}"),
        Surface::Thermal(temperature) => writeln!(out, "temperature = {temperature:?}"),
        Surface::Absorbing => writeln!(out, "absorb = true"),
    }
}

fn write_emitter(emitter: &Emitter, out: &mut impl Write) -> io::Result<()> {
    let Emitter { from, to, rate, count, radius, mass, velocity, deviation, color, ref name, output } = *emitter;
    writeln!(out, "\n[[emitter]]\nfrom = {}\nto = {}\nrate = {rate:?}", pair(from), pair(to))?;
    write_if("count", count.map(|count| count.saturating_sub(output.made).min(i64::MAX as u64)), out)?;
    writeln!(out, "radius = {radius:?}\nvelocity = {}\ndeviation = {deviation:?}", pair(velocity))?;
    write_if("mass", mass, out)?;
    write_marks(color, name.as_deref(), out)
}

fn write_ball(state: &State, id: usize, out: &mut impl Write) -> io::Result<()> {
    let Ball { position: Vec2 { x, y }, velocity: Vec2 { x: vx, y: vy }, radius, mass } = state.balls[id];
    writeln!(out, "\n[[ball]]\nx = {x:?}\ny = {y:?}\nvx = {vx:?}\nvy = {vy:?}\nradius = {radius:?}")?;
    // Left out, the mass follows an edit of the radius.
    write_if("mass", (mass != radius * radius).then_some(mass), out)?;
    write_marks(state.color(id), state.group(id), out)
}
