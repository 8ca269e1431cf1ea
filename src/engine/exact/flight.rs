//! One tile's balls flying through one window: predict, resolve the earliest event, and predict again.

use fearless_simd::Simd;

use super::filter::{SurfaceProbe, Survivors};
use super::grid::Grid;
use super::halo::Traces;
use super::partition::owns;
use super::queue::{Pending, Queue};
use super::search::{self, Search};
use super::tile::Job;
use crate::engine::Profile;
use crate::engine::world::Outcome;
use crate::geometry::{Rect, larger};
use crate::physics::{Body, Event, Other, Wedge};

/// The label of a wall's survivors. A rect's is its index.
const WALL: u32 = u32::MAX;

/// A thread's working memory, used for one tile after another. Its alignment keeps threads off each other's lines.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Flight {
    /// The tile's own balls and its halo, in the order of gathering.
    pub bodies: Vec<Body>,
    pub traces: Traces,
    pub grid: Grid,
    pub queue: Queue,
    survivors: Survivors,
    surfaces: Vec<SurfaceProbe>,
}

impl Flight {
    /// Filters every pair of balls.
    #[inline(always)]
    pub fn scan_all<S: Simd>(&mut self, simd: S, profile: &mut Profile) {
        profile.candidates += search::all_pairs(simd, &self.grid, &mut self.survivors);
    }

    /// Queues the first events: those of the pairs that survived, and those against surfaces. The balls began in
    /// `bounds`.
    #[inline(always)]
    pub fn predict_all<S: Simd>(&mut self, simd: S, job: &Job, bounds: &Rect, profile: &mut Profile) {
        self.predict_survivors(job, profile);
        if !self.list_surfaces(job, bounds) {
            return (0..self.bodies.len() as u32)
                .for_each(|index| self.predict_surfaces(index, job.window.start, job, profile));
        }
        for surface in &self.surfaces {
            let mut search = Search::new(simd, &self.grid, &mut self.survivors, 1);
            search.around_surface(surface);
            search.finish();
        }
        let arena = job.arena;
        while let Some((label, slot)) = self.survivors.pop() {
            let index = self.grid.body_in_slot[slot as usize];
            let body = &self.bodies[index as usize];
            let event = match label {
                WALL => arena.rules.predict_walls(body),
                rect => arena.rules.predict_rect(body, rect, &arena.rects[rect as usize]),
            };
            if let Some(event) = event {
                self.enqueue(event, [index, index], job, profile);
            }
        }
    }

    /// Lists the walls and rects within the balls' reach. Returns false if they outnumber the balls, since it is then
    /// cheaper for each ball to look for them.
    fn list_surfaces(&mut self, job: &Job, bounds: &Rect) -> bool {
        let Self { grid, surfaces, bodies, .. } = self;
        let reach = grid.levels().iter().map(|level| grid.reach_of(level)).fold(0.0, f64::max);
        let (area, walls, far) = (bounds.grown(reach), job.arena.rules.walls, Rect::EVERYWHERE);
        if job.arena.rect_grid.cost_of_search(&area) > 2 * bodies.len() {
            return false;
        }
        let beyond_walls = [
            Rect { right: walls.left, ..far },
            Rect { left: walls.right, ..far },
            Rect { bottom: walls.top, ..far },
            Rect { top: walls.bottom, ..far },
        ];
        surfaces.clear();
        let mut list = |label, rect: &Rect| surfaces.push(SurfaceProbe { label, edges: grid.frame.edges(rect) });
        beyond_walls.iter().filter(|wall| wall.overlaps(&area)).for_each(|wall| list(WALL, wall));
        job.arena.rect_grid.for_each_touching(&area, list);
        true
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
        while let Some(Pending { event, bodies: [low, high], .. }) =
            self.queue.pop(|pending| stamp(&self.bodies, pending.bodies) == pending.stamp)
        {
            let home = self.traces.fly(low, &self.bodies[low as usize], event.time(), job).home;
            let response = if let Other::Ball(_) = event.other() {
                self.traces.fly(high, &self.bodies[high as usize], event.time(), job);
                let [a, b] = self.bodies.get_disjoint_mut([low as usize, high as usize]).expect("a pair is two balls");
                let response = rules.collide_pair(&event, a, b)?;
                self.go_on(simd, &event, [low, high], job, &mut outcome.profile);
                // The filter leaves the pair out, since it would always pass it.
                self.predict_pair(low, high, job, &mut outcome.profile);
                response
            } else {
                let response = rules.collide_surface(&event, &mut self.bodies[low as usize], &job.arena.rects)?;
                self.go_on(simd, &event, [low], job, &mut outcome.profile);
                response
            };
            if owns(region, home) {
                outcome.record(&event, &self.bodies[low as usize], &response, job.arena.keeps_log);
            }
            self.predict_survivors(job, &mut outcome.profile);
        }
        Ok(())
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
        let (mut slots, mut tracks) = ([0; N], [Default::default(); N]);
        for which in 0..N {
            slots[which] = self.grid.slot_of_body[balls[which] as usize];
            tracks[which] = self.grid.frame.track(&self.bodies[balls[which] as usize]);
        }
        // Scan before writing the tracks: a vector load stalls on a scalar store that is still under way.
        let mut search = Search::new(simd, &self.grid, &mut self.survivors, N);
        for which in 0..N {
            search.around_ball(slots[which], &tracks[which], elapsed, slots);
        }
        profile.candidates += search.finish();

        for which in 0..N {
            let body = &self.bodies[balls[which] as usize];
            let trace = self.traces.note(balls[which], event, body);
            let stray = larger(trace.stray, (body.position_at(job.window.end) - trace.home).max_abs());
            self.grid.redirect(slots[which], tracks[which], stray);
            self.predict_surfaces(balls[which], event.time(), job, profile);
        }
    }

    #[inline(always)]
    fn predict_survivors(&mut self, job: &Job, profile: &mut Profile) {
        while let Some((a, b)) = self.survivors.pop() {
            self.predict_pair(self.grid.body_in_slot[a as usize], self.grid.body_in_slot[b as usize], job, profile);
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
        let swept = path.grown(body.radius + job.position_slack + job.blur(body));
        if job.arena.rules.walls.surrounds(&swept) & !job.arena.rect_grid.is_near(&swept) {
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
            self.queue.push(Pending { event, bodies, stamp: stamp(&self.bodies, bodies) });
        }
    }
}

#[inline(always)]
fn stamp(bodies: &[Body], [a, b]: [u32; 2]) -> u32 {
    bodies[a as usize].hits + bodies[b as usize].hits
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
