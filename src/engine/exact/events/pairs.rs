//! Exact predictions for pairs of balls, many at a time.
//!
//! The balls are copied into columns, in which the compiler runs the engines' shared scalar code a vector at a time.

use super::queue::Pending;
use crate::engine::exact::index::{ActorIndex, set_bits};
use crate::engine::exact::roster::Actor;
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
        pairs: &[[ActorIndex; 2]],
        actors: &[Actor],
        rules: &Rules,
        end: f64,
        mut found: impl FnMut(Pending),
    ) {
        let [first, second] = &mut self.sides;
        for pairs in pairs.chunks(ROOM) {
            for (pair, &[a, b]) in pairs.iter().enumerate() {
                first.set(pair, &actors[a].body);
                second.set(pair, &actors[b].body);
            }
            let mut colliding = 0;
            for pair in 0..pairs.len().next_multiple_of(LANES).min(ROOM) {
                let time = rules.time_of_pair(&first.get(pair), &second.get(pair)).unwrap_or(f64::INFINITY);
                self.times[pair] = time;
                colliding |= u64::from(time < end) << pair;
            }
            for pair in set_bits(colliding & u64::MAX >> (ROOM - pairs.len())) {
                let [a, b] = pairs[pair as usize];
                let (first, second) = (&actors[a].body, &actors[b].body);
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
