//! One tile's balls flying through one window: predict, resolve the earliest event, and predict again.

use fearless_simd::Simd;

use super::filter::Survivors;
use super::grid::Grid;
use super::halo::Trace;
use super::partition::owns;
use super::queue::{Pending, Queue};
use super::tile::Job;
use crate::engine::Profile;
use crate::engine::world::Outcome;
use crate::geometry::{Rect, larger};
use crate::physics::{Body, Event, Other, Wedge};

/// A thread's working memory, used for one tile after another. Its alignment keeps threads off each other's lines.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Flight {
    /// The tile's own balls and its halo, in the order of gathering.
    pub bodies: Vec<Body>,
    /// One for each body.
    pub traces: Vec<Trace>,
    pub grid: Grid,
    pub survivors: Survivors,
    pub queue: Queue,
}

impl Flight {
    /// Queues the first events: the survivors of the first scan, and every ball against the surfaces.
    #[inline(always)]
    pub fn predict_all(&mut self, job: &Job, profile: &mut Profile) {
        self.predict_survivors(job, profile);
        for index in 0..self.bodies.len() {
            self.predict_surfaces(index as u32, job.window.start, job, profile);
        }
    }

    /// Resolves every event of the window in order. Those of the balls that `region` owns go into `outcome`.
    #[inline(always)]
    pub fn resolve_all<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        region: &Rect,
        outcome: &mut Outcome,
    ) -> Result<(), Wedge> {
        let rules = &job.arena.rules;
        while let Some(Pending { event, bodies: [low, high], stamp }) = self.queue.pop() {
            if self.stamp(low, high) != stamp {
                continue;
            }
            let time = event.time();
            let response = if let Other::Ball(_) = event.other() {
                self.trace_flight(low, time, job);
                self.trace_flight(high, time, job);
                let [a, b] = self.bodies.get_disjoint_mut([low as usize, high as usize]).expect("a pair is two balls");
                let response = rules.collide_pair(&event, a, b)?;
                self.go_on(simd, &event, [low, high], job, &mut outcome.profile);
                // The filter leaves the pair out, since it would always pass it.
                self.predict_pair(low, high, job, &mut outcome.profile);
                response
            } else {
                self.trace_flight(low, time, job);
                let response = rules.collide_surface(&event, &mut self.bodies[low as usize], &job.arena.rects)?;
                self.go_on(simd, &event, [low], job, &mut outcome.profile);
                response
            };
            self.predict_survivors(job, &mut outcome.profile);
            if owns(region, self.traces[low as usize].home) {
                outcome.record(&event, &self.bodies[low as usize], &response, job.arena.keeps_log);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn trace_flight(&mut self, index: u32, until: f64, job: &Job) {
        let body = &self.bodies[index as usize];
        self.traces[index as usize].fly_to(body.position_at(until), job.blur(body));
    }

    /// Puts the balls that have just been in `event` on their new tracks, and looks for what lies along them.
    #[inline(always)]
    fn go_on<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        event: &Event,
        balls: [u32; N],
        job: &Job,
        profile: &mut Profile,
    ) {
        let elapsed = job.window.elapsed_at(event.time());
        let slots = balls.map(|index| self.grid.slot_of_body[index as usize]);
        let tracks = balls.map(|index| self.grid.frame.track(&self.bodies[index as usize]));
        // Scan before writing the tracks: a vector load stalls on a scalar store that is still under way.
        for which in 0..N {
            self.grid.scan_from(simd, slots[which], &tracks[which], elapsed, slots[N - 1 - which], &mut self.survivors);
        }
        for which in 0..N {
            let index = balls[which];
            let (body, trace) = (&self.bodies[index as usize], &mut self.traces[index as usize]);
            trace.note(event, body);
            let (from, to) = (body.position - trace.home, body.position_at(job.window.end) - trace.home);
            self.grid.redirect(slots[which], &tracks[which], larger(from.max_abs(), to.max_abs()));
            self.predict_surfaces(index, event.time(), job, profile);
        }
    }

    #[inline(always)]
    fn predict_survivors(&mut self, job: &Job, profile: &mut Profile) {
        while let Some((a, b)) = self.survivors.pop() {
            self.predict_pair(self.grid.body_in_slot[a], self.grid.body_in_slot[b], job, profile);
        }
    }

    #[inline(always)]
    fn predict_pair(&mut self, a: u32, b: u32, job: &Job, profile: &mut Profile) {
        profile.exact_tests += 1;
        let (first, second) = (&self.bodies[a as usize], &self.bodies[b as usize]);
        if let Some(event) = job.arena.rules.predict_pair(first, second) {
            let bodies = std::hint::select_unpredictable(first.id < second.id, [a, b], [b, a]);
            self.enqueue(event, bodies, job, profile);
        }
    }

    /// Queues a ball's first meeting with a wall or a rect after `now`.
    #[inline(always)]
    fn predict_surfaces(&mut self, index: u32, now: f64, job: &Job, profile: &mut Profile) {
        let body = &self.bodies[index as usize];
        let path = Rect::spanning(body.position_at(now), body.position_at(job.window.end));
        let swept = path.grown(body.radius + job.position_slack() + job.blur(body));
        if job.arena.rules.walls.surrounds(&swept) && !job.arena.rect_grid.is_near(&swept) {
            return;
        }
        if let Some(event) = first_surface_event(body, &swept, job) {
            self.enqueue(event, [index, index], job, profile);
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, event: Event, bodies: [u32; 2], job: &Job, profile: &mut Profile) {
        if event.time() < job.window.end {
            profile.hits += 1;
            self.queue.push(Pending { event, bodies, stamp: self.stamp(bodies[0], bodies[1]) });
        }
    }

    #[inline(always)]
    fn stamp(&self, a: u32, b: u32) -> u32 {
        self.bodies[a as usize].hits + self.bodies[b as usize].hits
    }
}

/// The first meeting of `body` with a surface that touches `swept`.
#[inline(never)]
fn first_surface_event(body: &Body, swept: &Rect, job: &Job) -> Option<Event> {
    let rules = &job.arena.rules;
    let mut first = if rules.walls.surrounds(swept) { None } else { rules.predict_walls(body) };
    job.arena.rect_grid.for_each_touching(swept, |index, rect| {
        first = first.into_iter().chain(rules.predict_rect(body, index, rect)).min();
    });
    first
}
