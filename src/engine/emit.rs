//! Makes the balls that emitters owe, at the end of a substep. It reads only that end, so it serves every engine.

use super::step::{Emitted, Outcome, StepContext};
use super::store::{Extent, Store};
use super::threads::Threads;
use crate::geometry::{Circle, Rect, Seams, Segment};
use crate::model::{Ball, DiscIndex, Emitter};
use crate::random::Random;

/// In a substep, an emitter tries this many places for each ball that waits and might fit.
const TRIES_PER_BALL: u64 = 16;
/// An event has 31 bits for a ball's id. The world renumbers long before this, unless one step is vast.
const MOST_IDS: u32 = 1 << 30;
/// What a random stream is for.
const FOR_A_BALL: u64 = 0;
const FOR_PLACES: u64 = 1;

/// Returns the new balls, whose ids follow those that there were.
pub(super) fn emit(store: &Store, context: &mut StepContext, threads: &Threads, outcome: &mut Outcome) -> Vec<Ball> {
    let room = context.settings.ball_limit().saturating_sub(store.len()).min((MOST_IDS - context.next_id) as usize);
    let (duration, seams, mut owing) = (context.rules.dt, context.rules.seams, Vec::new());
    for (number, emitter) in context.emitters.iter_mut().enumerate().filter(|(_, own)| room > 0 && own.has_more()) {
        let due_before = emitter.due();
        emitter.output.time += duration;
        if emitter.due() > emitter.output.made {
            owing.push((number, emitter.due() - due_before));
        }
    }
    let place_among = |number: usize, earlier: &[Ball], context: &StepContext| {
        let mut near = balls_near(&context.emitters[number].reach(), store, &seams);
        near.extend(earlier);
        place(number, near, room, context)
    };
    // Each first goes on its own. The few that an earlier emitter's new balls have come near go again.
    let alone = threads.map(&owing, |&(number, _)| place_among(number, &[], context));
    let mut new: Vec<Ball> = Vec::new();
    for ((number, newly_due), mut own) in owing.into_iter().zip(alone) {
        let area = context.emitters[number].reach().bounds();
        let is_near = |ball: &Ball| seams.overlap(&Rect::around(ball.position, ball.radius), &area);
        let earlier: Vec<Ball> = new.iter().copied().filter(is_near).collect();
        if !earlier.is_empty() {
            own = place_among(number, &earlier, context);
        }
        own.truncate(room - new.len());
        for ball in own {
            outcome.emitted.push(Emitted {
                id: context.next_id,
                emitter: number as u32,
                disc: Circle::new(ball.position, ball.radius),
            });
            (context.next_id, context.emitters[number].output.made) =
                (context.next_id + 1, context.emitters[number].output.made + 1);
            new.push(ball);
        }
        if new.len() < room {
            let emitter = &context.emitters[number];
            outcome.counts.blocked += newly_due.min(emitter.due() - emitter.output.made);
        }
    }
    outcome.counts.emitted += new.len() as u64;
    new
}

/// At least the balls that touch `reach`, some maybe twice.
fn balls_near(reach: &Segment, store: &Store, seams: &Seams) -> Vec<Ball> {
    let (mut near, rounding) =
        (Vec::new(), 1e-12 * (reach.from.sum_abs() + reach.to.sum_abs() + seams.period().sum_abs()));
    for shift in seams.shifts_of(&reach.bounds().grown(store.extent().radius)) {
        let (line, area) = (reach.moved(shift), reach.bounds().moved(shift).grown(rounding));
        let is_near = |extent: &Extent| {
            extent.may_touch(&area)
                && line.part_within(&extent.centers.grown(1.001 * (extent.radius + line.radius) + rounding)).is_some()
        };
        store.for_each_within(is_near, |stored| {
            let Ball { position, radius, .. } = stored.ball;
            if Rect::around(position, 1.001 * radius).overlaps(&area) {
                near.push(stored.ball);
            }
        });
    }
    near
}

/// Finds free places for up to `most` of the balls that an emitter owes. A ball that finds none holds up those behind it,
/// and keeps its size and velocity, so that waiting favours no kind of ball.
fn place(number: usize, mut balls: Vec<Ball>, most: usize, context: &StepContext) -> Vec<Ball> {
    let (emitter, rules, first) = (&context.emitters[number], &context.rules, balls.len());
    let Emitter { from, to, output, .. } = *emitter;
    let side_by_side = 1 + ((to - from).length() / (2.0 * emitter.radius[0])) as u64;
    let waiting = (emitter.due() - output.made).min(side_by_side).min(most as u64);
    let draw = |made: u64| emitter.draw(&mut Random::keyed(rules.seed, [FOR_A_BALL, number as u64, made]));
    balls.extend((output.made..output.made + waiting).map(draw));

    let mut index = DiscIndex::with_room_for(&balls, &emitter.reach().bounds()).across(rules.seams);
    balls[..first].iter().enumerate().for_each(|(place, ball)| index.insert(place, ball));
    let (mut random, mut next) = (Random::keyed(rules.seed, [FOR_PLACES, number as u64, rules.tick]), first);
    for _ in 0..waiting * if from == to { 1 } else { TRIES_PER_BALL } {
        let Some(&ball) = balls.get(next) else { break };
        let ball = Ball { position: rules.seams.wrap(from + (to - from) * random.unit()).0, ..ball };
        let mut is_taken = index.any_near(&ball, |other| {
            let (offset, reach) =
                (rules.seams.shortest(balls[other].position - ball.position), balls[other].radius + ball.radius);
            offset.dot(offset) < reach * reach
        });
        if !is_taken {
            context
                .for_each_surface_near(Circle::new(ball.position, ball.radius), 0.0, |near| is_taken |= near.gap < 0.0);
        }
        if !is_taken {
            balls[next] = ball;
            index.insert(next, &ball);
            next += 1;
        }
    }
    balls[first..next].to_vec()
}
