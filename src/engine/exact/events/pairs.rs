//! Exact predictions for pairs of balls, many at a time.
//!
//! The balls are copied into columns, in which the compiler runs the engines' shared scalar code a vector at a time.

use super::queue::Pending;
use crate::engine::exact::index::{ActiveIndex, set_bits};
use crate::engine::exact::local_balls::ActiveBall;
use crate::geometry::Vec2;
use crate::physics::{Body, Event, Rules};

/// As many as the bits of a word.
const ROOM: usize = u64::BITS as usize;
/// Predictions are made in whole vectors of this many.
const LANES: usize = 4;

/// Working memory for the predictions.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct Pairs {
    sides: [Side; 2],
    times: [f64; ROOM],
}

/// One ball of each pair, with only what its prediction needs.
#[derive(Clone, Debug)]
struct Side {
    position: [Vec2; ROOM],
    velocity: [Vec2; ROOM],
    time_and_radius: [[f64; 2]; ROOM],
    hits: [u32; ROOM],
}

impl Side {
    #[inline(always)]
    fn set(&mut self, pair: usize, body: &Body) {
        (self.position[pair], self.velocity[pair]) = (body.position, body.velocity);
        (self.time_and_radius[pair], self.hits[pair]) = ([body.time, body.radius], body.hits);
    }

    #[inline(always)]
    fn get(&self, pair: usize) -> Body {
        let (position, velocity, [time, radius]) =
            (self.position[pair], self.velocity[pair], self.time_and_radius[pair]);
        Body { position, velocity, time, radius, hits: self.hits[pair], ..Body::default() }
    }
}

impl Default for Pairs {
    fn default() -> Self {
        let zeros = [Vec2::ZERO; ROOM];
        let side = Side { position: zeros, velocity: zeros, time_and_radius: [[0.0; 2]; ROOM], hits: [0; ROOM] };
        Self { sides: [side.clone(), side], times: [0.0; ROOM] }
    }
}

impl Pairs {
    /// Gives `found` the event of each of `pairs` that collides before `end`.
    #[inline(always)]
    pub fn predict(
        &mut self,
        pairs: &[[ActiveIndex; 2]],
        active_balls: &[ActiveBall],
        rules: &Rules,
        end: f64,
        mut found: impl FnMut(Pending),
    ) {
        let [first, second] = &mut self.sides;
        for pairs in pairs.chunks(ROOM) {
            for (pair, &[a, b]) in pairs.iter().enumerate() {
                first.set(pair, &active_balls[a].body);
                second.set(pair, &active_balls[b].body);
            }
            let (lanes, in_use) = (pairs.len().next_multiple_of(LANES).min(ROOM), u64::MAX >> (ROOM - pairs.len()));
            let colliding = match rules.seams.exist() {
                true => times_across_seams([first, second], (lanes, in_use), rules, end, &mut self.times),
                false => times([first, second], lanes, rules, end, &mut self.times),
            };
            for pair in set_bits(colliding & in_use) {
                let [a, b] = pairs[pair as usize];
                let (first, second) = (&active_balls[a].body, &active_balls[b].body);
                let indices = std::hint::select_unpredictable(first.id < second.id, [a, b], [b, a]);
                found(Pending::new(
                    Event::of_pair(self.times[pair as usize % ROOM], first, second),
                    indices,
                    [first, second],
                ));
            }
        }
    }
}

/// Fills in the times of the first `lanes` pairs, and returns a bit for each that is before `end`.
#[inline(always)]
fn times([first, second]: [&Side; 2], lanes: usize, rules: &Rules, end: f64, times: &mut [f64; ROOM]) -> u64 {
    let mut colliding = 0;
    for (pair, time) in times[..lanes].iter_mut().enumerate() {
        *time = rules.time_of_pair(&first.get(pair), &second.get(pair)).unwrap_or(f64::INFINITY);
        colliding |= u64::from(*time < end) << pair;
    }
    colliding
}

/// [`times`] in a periodic world. The few pairs `in_use` that may reach a further image are then taken one by one.
#[inline(always)]
fn times_across_seams(
    [first, second]: [&Side; 2],
    (lanes, in_use): (usize, u64),
    rules: &Rules,
    end: f64,
    times: &mut [f64; ROOM],
) -> u64 {
    let (mut colliding, mut far_reaching) = (0, 0);
    for (pair, time) in times[..lanes].iter_mut().enumerate() {
        let (nearest, may_reach_further) = rules.time_to_nearest_image(&first.get(pair), &second.get(pair));
        *time = nearest.unwrap_or(f64::INFINITY);
        colliding |= u64::from(*time < end) << pair;
        far_reaching |= u64::from(may_reach_further) << pair;
    }
    for pair in set_bits(far_reaching & in_use).map(|pair| pair as usize) {
        times[pair] = rules.time_across_seams(&first.get(pair), &second.get(pair)).unwrap_or(f64::INFINITY);
        colliding = colliding & !(1 << pair) | u64::from(times[pair] < end) << pair;
    }
    colliding
}
