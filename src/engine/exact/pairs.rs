//! Exact predictions for pairs of balls, many at a time.
//!
//! The balls are copied into columns, in which the compiler runs the engines' shared scalar code a vector at a time.

use super::filter::set_bits;
use super::queue::Pending;
use super::tile::Job;
use crate::geometry::Vec2;
use crate::physics::{Body, Event};

const ROOM: usize = 64;
/// Predictions are made in whole vectors of this many.
const LANES: usize = 8;

/// Pairs that wait for their prediction.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Pairs {
    sides: [Side; 2],
    times: [f64; ROOM],
    indices: [[u32; 2]; ROOM],
    count: usize,
    tested: u64,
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
    fn set(&mut self, place: usize, body: &Body) {
        (self.position[place], self.velocity[place]) = (body.position, body.velocity);
        (self.time_and_radius[place], self.hits[place]) = ([body.time, body.radius], body.hits);
    }

    #[inline(always)]
    fn get(&self, place: usize) -> Body {
        let (position, velocity, [time, radius]) =
            (self.position[place], self.velocity[place], self.time_and_radius[place]);
        Body { position, velocity, time, radius, hits: self.hits[place], ..Body::default() }
    }
}

impl Default for Pairs {
    fn default() -> Self {
        let zeros = [Vec2::ZERO; ROOM];
        let side = Side { position: zeros, velocity: zeros, time_and_radius: [[0.0; 2]; ROOM], hits: [0; ROOM] };
        Self { sides: [side.clone(), side], times: [0.0; ROOM], indices: [[0; 2]; ROOM], count: 0, tested: 0 }
    }
}

impl Pairs {
    /// Adds a pair of indices into `bodies`. If it collides within the window, its event goes to `found`, at the latest
    /// in [`finish`](Self::finish).
    #[inline(always)]
    pub fn push(&mut self, pair: [u32; 2], bodies: &[Body], job: &Job, found: impl FnMut(Pending)) {
        self.indices[self.count] = pair;
        self.count += 1;
        if self.count == ROOM {
            self.predict(bodies, job, found);
        }
    }

    /// Predicts for the pairs that still wait. Returns how many were pushed since the last call.
    #[inline(always)]
    pub fn finish(&mut self, bodies: &[Body], job: &Job, found: impl FnMut(Pending)) -> u64 {
        self.predict(bodies, job, found);
        std::mem::take(&mut self.tested)
    }

    #[inline(always)]
    fn predict(&mut self, bodies: &[Body], job: &Job, mut found: impl FnMut(Pending)) {
        let (count, rules, end) = (std::mem::take(&mut self.count).min(ROOM), job.arena.rules, job.window.end);
        let [first, second] = &mut self.sides;
        for (place, &[a, b]) in self.indices[..count].iter().enumerate() {
            first.set(place, &bodies[a as usize]);
            second.set(place, &bodies[b as usize]);
        }
        let mut colliding = 0;
        for place in 0..count.next_multiple_of(LANES) {
            let time = rules.time_of_pair(&first.get(place), &second.get(place)).unwrap_or(f64::INFINITY);
            self.times[place] = time;
            colliding |= u64::from((time < end) & (place < count)) << place;
        }
        for place in set_bits(colliding).map(|place| place % ROOM) {
            let [a, b] = self.indices[place];
            let (first, second) = (&bodies[a as usize], &bodies[b as usize]);
            let indices = std::hint::select_unpredictable(first.id < second.id, [a, b], [b, a]);
            found(Pending::new(Event::of_pair(self.times[place], first, second), indices, [first, second]));
        }
        self.tested += count as u64;
    }
}
