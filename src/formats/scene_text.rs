//! A state as a scene file, with a table for each ball and obstacle, so that it can be edited.

use std::io::{self, Write};

use crate::geometry::{Obstacle, Rect, Segment, Vec2};
use crate::model::{Ball, Obstacles, Presentation, Settings, State, limits};

/// The longest table, a ball's, has 262 bytes, so this many balls and obstacles always fit in a scene file.
const MOST_TABLES: usize = 250_000;
const _: () = assert!(MOST_TABLES as u64 * 265 < limits::SCENE_BYTES);

/// Fails if the file would be too large to be read back.
pub(crate) fn check_size(state: &State) -> io::Result<()> {
    match state.balls.len() + state.obstacles.len() {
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
    (0..state.balls.len()).try_for_each(|id| write_ball(state, id, out))
}

fn pair(Vec2 { x, y }: Vec2) -> String {
    format!("[{x:?}, {y:?}]")
}

fn write_world(settings: &Settings, out: &mut impl Write) -> io::Result<()> {
    let Settings { width, height, dt, gravity, restitution, collapse_guard, periodic, settle } = *settings;
    writeln!(out, "[world]\nwidth = {width:?}\nheight = {height:?}\ndt = {dt:?}\ngravity = {}", pair(gravity))?;
    writeln!(out, "restitution = {restitution:?}\ncollapse_guard = {collapse_guard}")?;
    writeln!(out, "periodic = {periodic:?}\nsettle = {settle}")
}

/// Pegs are numbered after all segments, so one that comes earlier keeps its index as a segment of no length.
fn write_obstacles(all: &Obstacles, out: &mut impl Write) -> io::Result<()> {
    let is_peg = |obstacle: &Obstacle| matches!(obstacle, Obstacle::Segment(segment) if segment.from == segment.to);
    let first_peg = all.iter().rfind(|(_, obstacle)| !is_peg(obstacle)).map_or(0, |(last, _)| last + 1);
    all.iter().try_for_each(|(index, obstacle)| match obstacle {
        Obstacle::Rect(Rect { left, top, right, bottom }) => {
            writeln!(out, "\n[[rect]]\nleft = {left:?}\ntop = {top:?}\nright = {right:?}\nbottom = {bottom:?}")
        }
        Obstacle::Segment(Segment { from, to, radius }) if index < first_peg => {
            writeln!(out, "\n[[segment]]\nfrom = {}\nto = {}\nradius = {radius:?}", pair(from), pair(to))
        }
        Obstacle::Segment(Segment { from: Vec2 { x, y }, radius, .. }) => {
            writeln!(out, "\n[[peg]]\nx = {x:?}\ny = {y:?}\nradius = {radius:?}")
        }
    })
}

fn write_ball(state: &State, id: usize, out: &mut impl Write) -> io::Result<()> {
    let Ball { position: Vec2 { x, y }, velocity: Vec2 { x: vx, y: vy }, radius, mass } = state.balls[id];
    writeln!(out, "\n[[ball]]\nx = {x:?}\ny = {y:?}\nvx = {vx:?}\nvy = {vy:?}\nradius = {radius:?}")?;
    // Left out, the mass follows an edit of the radius.
    if mass != radius * radius {
        writeln!(out, "mass = {mass:?}")?;
    }
    if let Some(color) = state.color(id) {
        writeln!(out, "color = \"{}\"", color.hex())?;
    }
    // A group's name has nothing in it that needs escaping.
    state.group(id).map_or(Ok(()), |name| writeln!(out, "name = \"{name}\""))
}
