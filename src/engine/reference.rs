//! The reference engine: test every pair, resolve the earliest event, and repeat.
//!
//! The exact engine calls the same `Rules::predict_*` and `collide_*`, and each ball meets its events in the same order.
//! It only leaves out predictions that its filter shows to be misses. Compare `resolve` here with `Batch::collide`.

use web_time::Instant;

use super::drive;
use super::profile::{Phase, Profile};
use super::step::{Absorbed, Outcome, StepContext, StepError, StepInput};
use super::store::{Block, Store, StoredBall};
use crate::physics::{Body, Event, Other, Wedge};

pub(super) fn step(store: &mut Store, input: StepInput, outcome: &mut Outcome) -> Result<(), StepError> {
    let StepInput { context, is_cancelled, .. } = input;
    let mut clock = Instant::now();
    let rules = &context.rules;
    let mut starts: Vec<StoredBall> = store.iter().collect();
    starts.sort_unstable_by_key(|start| start.id);
    let mut bodies: Vec<Body> = starts
        .iter()
        .map(|start| rules.begin_step(start.id, &start.ball, start.contacts.unwrap_or_default()))
        .collect();
    let predict = |body| {
        StepError::if_cancelled(is_cancelled).map(|()| first_event(body, &bodies, context, &mut outcome.profile))
    };
    let mut next = bodies.iter().map(predict).collect::<Result<Vec<_>, _>>()?;
    outcome.profile.serial_lap(Phase::Predict, &mut clock);

    while let Some(event) = next.iter().flatten().min().copied() {
        StepError::if_cancelled(is_cancelled)?;
        resolve(&event, &mut bodies, context, outcome)?;
        if let Some(wedge) = balls_in(&event).find_map(|id| rules.wedge(&bodies[place_of(id, &bodies)])) {
            return Err(wedge.into());
        }

        // Predict again for the balls that collided, and for any that was due to meet one of them. No other ball needs
        // it: if one of the two now heads for it, that one's own prediction finds the event.
        let has_collided = |id| balls_in(&event).any(|own| own == id);
        for (body, next) in bodies.iter().zip(&mut next) {
            if has_collided(body.id) || next.is_some_and(|next| balls_in(&next).any(has_collided)) {
                *next = first_event(body, &bodies, context, &mut outcome.profile);
            }
        }
    }

    let (gone, left): (Vec<_>, Vec<_>) = bodies.iter().zip(starts).partition(|(body, _)| rules.is_absorbed(body));
    outcome.absorbed.extend(gone.into_iter().map(|(body, start)| Absorbed::new(body, start.calm)));
    let ended = left.into_iter().map(|(body, start)| StoredBall {
        ball: rules.end_step(body),
        id: body.id,
        recent_hits: body.all_hits(),
        contacts: start.contacts.map(|_| body.contacts.at_end_of_step(rules.dt - body.time)),
        calm: start.calm,
    });
    *store.blocks_mut() = vec![Block::new(ended)];
    outcome.profile.serial_lap(Phase::Events, &mut clock);
    Ok(())
}

fn resolve(event: &Event, bodies: &mut [Body], context: &StepContext, outcome: &mut Outcome) -> Result<(), Wedge> {
    let place = place_of(event.ball, bodies);
    let (lower, higher) = bodies.split_at_mut(place + 1);
    let (rules, body) = (&context.rules, &mut lower[place]);
    match event.other() {
        Other::Ball(id) => {
            let other = &mut higher[place_of(id, higher)];
            let response = rules.collide_pair(event, body, other);
            outcome.note(event, [body, other], &response, context);
        }
        Other::Seam(side) => outcome.crossings.push(rules.cross(event, side, body)?),
        Other::Wall(_) | Other::Obstacle(..) => {
            let response = rules.collide_surface(event, body, &context.obstacles);
            drive::check_crush(event, body, &response, context)?;
            outcome.note(event, [body; 2], &response, context);
        }
    }
    Ok(())
}

/// The earliest event of `body` in this step, against everything.
fn first_event(body: &Body, bodies: &[Body], context: &StepContext, profile: &mut Profile) -> Option<Event> {
    let rules = &context.rules;
    profile.candidates += bodies.len() as u64 - 1;
    profile.exact_tests += bodies.len() as u64 - 1;
    let balls = bodies.iter().filter(|other| other.id != body.id).filter_map(|other| rules.predict_pair(body, other));
    let all = &*context.obstacles;
    let obstacles = (rules.seams.images()).flat_map(|image| {
        all.all().iter().filter_map(move |(index, _)| rules.predict_obstacle(body, index, image, all))
    });
    balls.chain(obstacles).chain(rules.predict_edges(body)).min().filter(|event| event.time() < rules.dt)
}

fn place_of(id: u32, bodies: &[Body]) -> usize {
    bodies.partition_point(|body| body.id < id)
}

fn balls_in(event: &Event) -> impl Iterator<Item = u32> {
    let second = if let Other::Ball(id) = event.other() { Some(id) } else { None };
    [event.ball].into_iter().chain(second)
}
