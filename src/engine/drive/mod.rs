//! Moves the obstacles through a substep, and stalls those that would crush a ball.
//!
//! An engine reports a crush as a wedge, and changes nothing. The substep is then taken again with that obstacle still.
//! Each try is dear, so a stalled obstacle waits ever longer between them, unless there is a sign of room.

mod jam;

use std::sync::Arc;

use super::step::{CancelCheck, StepContext, StepError};
use super::store::Store;
use crate::geometry::Vec2;
use crate::model::Clock;
use crate::physics::{Body, Event, Other, Response, Wedge};

/// An obstacle stalls if it pushes a ball that is in a jam, and has had one in this many of the collisions that
/// would wedge it. That is 2,000 in a substep.
const JAM_PER_WEDGE: u32 = 500;
/// The same for a ball that is in no jam, which is 250,000.
const CRUSH_PER_WEDGE: u32 = 4;
/// A try costs more the more balls are in the jam, so the first wait has a substep for each this many of them...
const BALLS_PER_WAITED_SUBSTEP: f64 = 8.0;
/// ...and lasts up to this many seconds.
const LONGEST_FIRST_WAIT: f64 = 2.0;
/// Each further wait is this many times as long, up to this many seconds.
const WAIT_GROWTH: f64 = 4.0;
const LONGEST_WAIT: f64 = 256.0;
/// The longest wait while something may be making room.
const SHORT_WAIT: f64 = 0.25;
/// A waiting obstacle looks whether its jam is still there: after each short wait, or this often in a long one.
const LOOKS_PER_WAIT: f64 = 512.0;

/// Fails if the obstacle of `event`, which has just been resolved, seems to be crushing `body`.
#[inline(always)]
pub(super) fn check_crush(event: &Event, body: &Body, response: &Response, context: &StepContext) -> Result<(), Wedge> {
    if response.is_pushed
        && body.all_hits() >= context.rules.wedge_limit / JAM_PER_WEDGE
        && let Other::Obstacle(index, ..) = event.other()
        && let Some(group) = context.obstacles.all().group_of(index)
        && (body.all_hits() >= context.rules.wedge_limit / CRUSH_PER_WEDGE
            || !context.cleared.contains(&(group as u32)))
    {
        return Err(Wedge::of_crush(body, group));
    }
    Ok(())
}

/// The groups of obstacles that stand still in one substep, though their movements go on.
#[derive(Debug, Default)]
pub(super) struct Stalls(Vec<usize>);

impl Stalls {
    /// Gives each obstacle its velocity for the coming substep.
    pub fn begin(store: &Store, context: &mut StepContext, is_cancelled: CancelCheck) -> Result<Self, StepError> {
        if !context.obstacles.all().has_ongoing_movement() && !context.obstacles.is_moving() {
            return Ok(Self::default());
        }
        let (duration, groups) = (context.rules.dt, &context.obstacles.all().groups);
        let wanted = groups.iter().map(|group| {
            group.ongoing().map_or(Vec2::ZERO, |movement| movement.mean_velocity(group.clock.time, duration))
        });
        let wanted: Vec<Vec2> = wanted.collect();
        let stalled: Vec<usize> = (0..groups.len()).filter(|&group| groups[group].clock.wait > 0.0).collect();
        let mut velocities = wanted.clone();
        stalled.iter().for_each(|&group| velocities[group] = Vec2::ZERO);
        context.cleared.clear();
        // This comes first: a jam depends on how the others move, and a snapshot keeps no earlier velocities.
        set_velocities(context, velocities);
        for &group in &stalled {
            let Clock { wait, next_wait, .. } = context.obstacles.all().groups[group].clock;
            let (left, period) = ((wait - duration).max(0.0), SHORT_WAIT.max(next_wait / LOOKS_PER_WAIT));
            let is_time_to_look = left > 0.0 && (left / period).floor() < (wait / period).floor();
            let has_room = is_time_to_look && jam::size(group, wanted[group], store, context, is_cancelled)? == 0;
            Arc::make_mut(&mut context.obstacles).clock_mut(group).wait = if has_room { 0.0 } else { left };
        }
        Ok(Self(stalled))
    }

    /// Readies another try at a substep that has failed with `wedge` while something moved.
    pub fn give_way(
        &mut self,
        wedge: &Wedge,
        store: &Store,
        context: &mut StepContext,
        is_cancelled: CancelCheck,
    ) -> Result<(), StepError> {
        let mut velocities = context.obstacles.velocities().to_vec();
        let (duration, mut jammed) = (context.rules.dt, 0);
        if let Some(group) = wedge.crusher.filter(|group| !context.cleared.contains(group)) {
            jammed = jam::size(group as usize, velocities[group as usize], store, context, is_cancelled)?;
            if jammed == 0 {
                context.cleared.push(group);
                return Ok(());
            }
        }
        let first_wait = (duration * (jammed as f64 / BALLS_PER_WAITED_SUBSTEP).floor()).min(LONGEST_FIRST_WAIT);
        for (group, velocity) in velocities.iter_mut().enumerate() {
            // Any of them may be the cause of a plain wedge.
            if *velocity != Vec2::ZERO && wedge.crusher.is_none_or(|crusher| crusher as usize == group) {
                let clock = Arc::make_mut(&mut context.obstacles).clock_mut(group);
                clock.wait = if clock.next_wait > 0.0 { clock.next_wait } else { first_wait };
                clock.next_wait = (WAIT_GROWTH * clock.wait).max(duration).min(LONGEST_WAIT);
                *velocity = Vec2::ZERO;
                self.0.push(group);
            }
        }
        set_velocities(context, velocities);
        Ok(())
    }

    /// Moves the obstacles to the end of the substep. Returns how many stalled.
    pub fn end(self, context: &mut StepContext, has_absorbed: bool) -> u64 {
        if !context.obstacles.all().has_ongoing_movement() {
            return 0;
        }
        let (obstacles, duration) = (Arc::make_mut(&mut context.obstacles), context.rules.dt);
        let may_have_room = has_absorbed || context.rules.is_driven;
        for group in 0..obstacles.all().groups.len() {
            let Some(&movement) = obstacles.all().groups[group].ongoing() else { continue };
            let clock = obstacles.clock_mut(group);
            if !self.0.contains(&group) {
                clock.time = movement.cut_off(clock.time + duration);
                clock.next_wait = Some(clock.next_wait / 2.0).filter(|&wait| wait >= duration).unwrap_or_default();
            } else if may_have_room {
                clock.hasten();
            }
        }
        if context.rules.is_driven {
            obstacles.follow_clocks();
        }
        self.0.len() as u64
    }
}

impl Clock {
    /// Makes a stalled obstacle try again soon.
    pub(super) fn hasten(&mut self) {
        (self.wait, self.next_wait) = (self.wait.min(SHORT_WAIT), self.next_wait.min(SHORT_WAIT));
    }
}

fn set_velocities(context: &mut StepContext, velocities: Vec<Vec2>) {
    if context.obstacles.is_moving() || velocities.iter().any(|&velocity| velocity != Vec2::ZERO) {
        Arc::make_mut(&mut context.obstacles).set_velocities(velocities, context.rules.dt);
    }
    context.rules.set_driven(context.obstacles.is_moving());
}
