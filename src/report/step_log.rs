//! The collision log and the per-step series of a run, as CSV. Both need a world that records its collisions.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use crate::engine::{Engine, World};
use crate::geometry::Vec2;
use crate::measure::laws::{virial_pressure, wall_pressure};
use crate::model::{Ball, Groups, Obstacles, Party, State};
use crate::physics::{Collision, CollisionCounts};

pub fn begin_collisions(groups: &Groups, out: &mut impl Write) -> io::Result<()> {
    let more = if groups.exist() { ",group,other_group" } else { "" };
    writeln!(out, "step,time,ball,kind,other,feature,x,y,nx,ny,impulse,guarded{more}")
}

/// Adds the collisions of the step that `world` has just taken, if the serial number of either ball is chosen.
pub fn add_collisions(world: &World, is_chosen: impl Fn(u64) -> bool, out: &mut impl Write) -> io::Result<()> {
    let step = world.steps();
    let step_start = world.time_at(step - 1);
    for collision @ &Collision { time, other, feature, point, normal, impulse, guarded, .. } in world.collisions() {
        let (ball, other_ball) = collision.serials();
        if !is_chosen(ball) && !other_ball.is_some_and(&is_chosen) {
            continue;
        }
        write!(out, "{step},{:?},{ball},", step_start + time)?;
        match other {
            Party::Ball(_) => write!(out, "ball,{},", collision.serials[1]),
            Party::Rect(index) => write!(out, "rect,{index},"),
            Party::Segment(index) => write!(out, "segment,{index},"),
            Party::Wall(side) => write!(out, "wall,,{side}"),
        }?;
        feature.map_or(Ok(()), |feature| write!(out, "{feature}"))?;
        write!(out, ",{:?},{:?},{:?},{:?},{impulse:?},{guarded}", point.x, point.y, normal.x + 0.0, normal.y + 0.0)?;
        for serial in [Some(ball), other_ball].into_iter().filter(|_| world.groups().exist()) {
            let group = serial.and_then(|serial| world.group_of_serial(serial));
            write!(out, ",{}", group.map_or("", |group| &world.groups().names()[group]))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

pub fn begin_series(State { groups, obstacles, .. }: &State, out: &mut impl Write) -> io::Result<()> {
    write!(
        out,
        "step,time,energy,ball_collisions,rect_collisions,wall_collisions,guarded,squeezed,wall_pressure,\
         segment_collisions,pinned,asleep,pressure"
    )?;
    groups.names().iter().try_for_each(|name| write!(out, ",kinetic_energy_{name},collisions_{name}"))?;
    write!(out, ",balls,momentum_x,momentum_y")?;
    obstacles.names().iter().try_for_each(|name| write!(out, ",impulse_{name}"))?;
    writeln!(out)
}

/// Adds the step that `world` has just taken.
pub fn add_to_series(world: &World, counts: &CollisionCounts, out: &mut impl Write) -> io::Result<()> {
    let CollisionCounts { ball, rect, segment, wall, guarded, squeezed, pinned, .. } = counts;
    let state = world.state();
    let (step, time, energy) = (world.steps(), world.time(), state.energy());
    write!(out, "{step},{time:?},{energy:?},{ball},{rect},{wall},{guarded},{squeezed},")?;
    // The naive engine logs no impulses, so its pressures are not known.
    let is_logged = world.options().engine != Engine::Naive;
    let on_walls = wall_pressure(world.collisions(), world.settings()).filter(|_| is_logged);
    on_walls.map_or(Ok(()), |pressure| write!(out, "{pressure:?}"))?;
    write!(out, ",{segment},{pinned},{},", world.asleep_count())?;
    let kinetic_energy = state.balls().iter().map(Ball::kinetic_energy).sum();
    if is_logged {
        write!(out, "{:?}", virial_pressure(world, kinetic_energy))?;
    }
    for (energy, collisions) in by_group(&state, world) {
        if is_logged { write!(out, ",{energy:?},{collisions}") } else { write!(out, ",{energy:?},") }?;
    }
    let momentum = state.balls().iter().fold(Vec2::ZERO, |sum, ball| sum + ball.velocity * ball.mass);
    write!(out, ",{},{:?},{:?}", state.balls().len(), momentum.x, momentum.y)?;
    for impulse in impulses_by_name(&state.obstacles, world.collisions()) {
        if is_logged { write!(out, ",{impulse:?}") } else { write!(out, ",") }?;
    }
    writeln!(out)
}

/// Each group's kinetic energy, and how often its balls collided.
fn by_group(State { groups, balls, .. }: &State, world: &World) -> Vec<(f64, u64)> {
    let mut sums = vec![(0.0, 0); groups.names().len()];
    for (id, ball) in balls.iter().enumerate() {
        groups.index_of(id).into_iter().for_each(|group| sums[group].0 += ball.kinetic_energy());
    }
    let colliding = world.collisions().iter().map(Collision::serials).flat_map(|(ball, other)| [Some(ball), other]);
    colliding.filter_map(|serial| world.group_of_serial(serial?)).for_each(|group| sums[group].1 += 1);
    sums
}

/// In the order of the obstacles' names.
fn impulses_by_name(obstacles: &Obstacles, collisions: &[Collision]) -> Vec<f64> {
    let mut sums = FxHashMap::<&str, f64>::default();
    for (collision, (kind, number)) in collisions.iter().filter_map(|own| Some((own, own.other.as_obstacle()?))) {
        if let Some(name) = obstacles.behavior_of(obstacles.index_of(kind, number)).and_then(|own| own.name.as_ref()) {
            *sums.entry(name).or_default() += collision.impulse;
        }
    }
    obstacles.names().iter().map(|name| sums.get(name).copied().unwrap_or_default()).collect()
}
