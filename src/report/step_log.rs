//! The collision log and the per-step series of a run, as CSV. Both need a world that records its collisions.

use std::io::{self, Write};

use crate::engine::{Engine, World};
use crate::measure::pressure::{virial_pressure, wall_pressure};
use crate::model::{Ball, Party};
use crate::physics::{Collision, CollisionCounts};

pub fn begin_collisions(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "step,time,ball,kind,other,feature,x,y,nx,ny,impulse,guarded")
}

/// Adds the collisions of the step that `world` has just taken.
pub fn add_collisions(world: &World, out: &mut impl Write) -> io::Result<()> {
    let step = world.steps();
    let step_start = (step - 1) as f64 * world.settings().dt;
    for &Collision { time, ball, other, feature, point, normal, impulse, guarded, .. } in world.collisions() {
        write!(out, "{step},{:?},{ball},", step_start + time)?;
        match other {
            Party::Ball(id) => write!(out, "ball,{id},"),
            Party::Rect(index) => write!(out, "rect,{index},"),
            Party::Segment(index) => write!(out, "segment,{index},"),
            Party::Wall(side) => write!(out, "wall,,{side}"),
        }?;
        feature.map_or(Ok(()), |feature| write!(out, "{feature}"))?;
        writeln!(out, ",{:?},{:?},{:?},{:?},{impulse:?},{guarded}", point.x, point.y, normal.x + 0.0, normal.y + 0.0)?;
    }
    Ok(())
}

pub fn begin_series(out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "step,time,energy,ball_collisions,rect_collisions,wall_collisions,guarded,squeezed,wall_pressure,\
         segment_collisions,pinned,asleep,pressure"
    )
}

/// Adds the step that `world` has just taken.
pub fn add_to_series(world: &World, counts: &CollisionCounts, out: &mut impl Write) -> io::Result<()> {
    let CollisionCounts { ball, rect, segment, wall, guarded, squeezed, pinned, .. } = counts;
    let state = world.state();
    let (step, energy) = (world.steps(), state.energy());
    write!(
        out,
        "{step},{:?},{energy:?},{ball},{rect},{wall},{guarded},{squeezed},",
        step as f64 * world.settings().dt
    )?;
    // The naive engine logs no impulses, so its pressures are not known.
    let is_logged = world.options().engine != Engine::Naive;
    let on_walls = wall_pressure(world.collisions(), world.settings()).filter(|_| is_logged);
    on_walls.map_or(Ok(()), |pressure| write!(out, "{pressure:?}"))?;
    write!(out, ",{segment},{pinned},{},", world.asleep_count())?;
    let kinetic_energy = state.balls().iter().map(Ball::kinetic_energy).sum();
    if is_logged { writeln!(out, "{:?}", virial_pressure(world, kinetic_energy)) } else { writeln!(out) }
}
