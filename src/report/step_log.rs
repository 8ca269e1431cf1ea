//! The collision log and the per-step series of a run, as CSV. Both need a world that records its collisions.

use std::io::{self, Write};

use crate::engine::{Engine, World};
use crate::measure::laws::{virial_pressure, wall_pressure};
use crate::model::{Ball, Groups, Party, State};
use crate::physics::{Collision, CollisionCounts};

pub fn begin_collisions(groups: &Groups, out: &mut impl Write) -> io::Result<()> {
    let more = if groups.exist() { ",group,other_group" } else { "" };
    writeln!(out, "step,time,ball,kind,other,feature,x,y,nx,ny,impulse,guarded{more}")
}

/// Adds the collisions of the step that `world` has just taken, if either ball is chosen.
pub fn add_collisions(world: &World, is_chosen: impl Fn(usize) -> bool, out: &mut impl Write) -> io::Result<()> {
    let step = world.steps();
    let step_start = (step - 1) as f64 * world.settings().dt;
    for &Collision { time, ball, other, feature, point, normal, impulse, guarded, .. } in world.collisions() {
        let other_ball = ball_of(other);
        if !is_chosen(ball) && !other_ball.is_some_and(&is_chosen) {
            continue;
        }
        write!(out, "{step},{:?},{ball},", step_start + time)?;
        match other {
            Party::Ball(id) => write!(out, "ball,{id},"),
            Party::Rect(index) => write!(out, "rect,{index},"),
            Party::Segment(index) => write!(out, "segment,{index},"),
            Party::Wall(side) => write!(out, "wall,,{side}"),
        }?;
        feature.map_or(Ok(()), |feature| write!(out, "{feature}"))?;
        write!(out, ",{:?},{:?},{:?},{:?},{impulse:?},{guarded}", point.x, point.y, normal.x + 0.0, normal.y + 0.0)?;
        for id in [Some(ball), other_ball].into_iter().filter(|_| world.groups.exist()) {
            write!(out, ",{}", id.and_then(|id| world.group(id)).unwrap_or_default())?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn ball_of(party: Party) -> Option<usize> {
    if let Party::Ball(id) = party { Some(id) } else { None }
}

pub fn begin_series(groups: &Groups, out: &mut impl Write) -> io::Result<()> {
    write!(
        out,
        "step,time,energy,ball_collisions,rect_collisions,wall_collisions,guarded,squeezed,wall_pressure,\
         segment_collisions,pinned,asleep,pressure"
    )?;
    groups.names().iter().try_for_each(|name| write!(out, ",kinetic_energy_{name},collisions_{name}"))?;
    writeln!(out)
}

/// Adds the step that `world` has just taken.
pub fn add_to_series(world: &World, counts: &CollisionCounts, out: &mut impl Write) -> io::Result<()> {
    let CollisionCounts { ball, rect, segment, wall, guarded, squeezed, pinned, .. } = counts;
    let state = world.state();
    let (step, energy) = (world.steps(), state.energy());
    let time = step as f64 * world.settings().dt;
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
    for (energy, collisions) in by_group(&state, world.collisions()) {
        if is_logged { write!(out, ",{energy:?},{collisions}") } else { write!(out, ",{energy:?},") }?;
    }
    writeln!(out)
}

/// Each group's kinetic energy, and how often its balls collided.
fn by_group(State { groups, balls, .. }: &State, collisions: &[Collision]) -> Vec<(f64, u64)> {
    let mut sums = vec![(0.0, 0); groups.names().len()];
    for (id, ball) in balls.iter().enumerate() {
        groups.index_of(id).into_iter().for_each(|group| sums[group].0 += ball.kinetic_energy());
    }
    let colliding = collisions.iter().flat_map(|collision| [Some(collision.ball), ball_of(collision.other)]);
    colliding.filter_map(|id| groups.index_of(id?)).for_each(|group| sums[group].1 += 1);
    sums
}
