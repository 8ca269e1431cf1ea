//! Resolves a tile's events a batch at a time.
//!
//! One event is a long chain of arithmetic in which each link waits for the last. But the next few events nearly always
//! lie far apart, so each stage is done for all of them before the next begins, which overlaps the chains and fills
//! vectors.
//!
//! That gives the same result as taking them in order, provided that no two share a ball, and that none leads to an
//! event which comes before another of them. Both are checked. If either fails, the batch is undone and cut short.

use fearless_simd::Simd;

use super::filter::set_bits;
use super::flight::Flight;
use super::halo::Trace;
use super::movers::{MOST_MOVERS, Mover, Movers};
use super::partition::owns;
use super::queue::{MOST_TAKEN, MOST_WANTED, Pending};
use super::stage::stage;
use super::surfaces;
use super::tile::Job;
use crate::engine::Profile;
use crate::engine::world::Outcome;
use crate::geometry::{Rect, larger, smaller};
use crate::physics::{Body, Event, Wedge};

/// In [`Batch::place_of_body`], a ball that is not in the batch.
const ABSENT: u8 = u8::MAX;

#[derive(Debug)]
pub(super) struct Batch {
    /// The first `event_count` are the earliest events, in any order.
    events: [Pending; MOST_TAKEN],
    event_count: usize,
    /// Their balls as they were, and as they are now. `movers.count` holds for both.
    before: [Before; MOST_MOVERS],
    movers: Movers,
    place_of_body: Vec<u8>,
    /// The events that they lead to.
    effects: Vec<Pending>,
    /// In the tile's frame, the edges of the world and of a box around all rects.
    walls_and_rects: [[f32; 4]; 2],
}

impl Default for Batch {
    fn default() -> Self {
        let (events, event_count, movers, place_of_body, effects, walls_and_rects) = Default::default();
        let before = [Before::default(); MOST_MOVERS];
        Self { events, event_count, before, movers, place_of_body, effects, walls_and_rects }
    }
}

impl Batch {
    /// The first effect that comes before one of the events, the last of which is at the time `latest`.
    #[inline(always)]
    fn first_early_effect(&self, latest: f64) -> Option<Event> {
        let events = &self.events[..self.event_count];
        let is_early = |effect: &Event| effect.time() <= latest && events.iter().any(|pending| *effect < pending.event);
        self.effects.iter().map(|effect| effect.event).filter(is_early).min()
    }
}

/// A ball as it was before its event.
#[derive(Clone, Copy, Debug, Default)]
struct Before {
    body: Body,
    trace: Trace,
    index: u32,
    /// Its event's place in the batch.
    turn: u32,
}

/// Why a batch cannot stand, with the first event that must not be in it.
enum Setback {
    Conflict(Event),
    Wedge(Event, Wedge),
}

impl Flight {
    /// Resolves every event of the window. Those that happen in `region` go into `outcome`.
    #[inline(always)]
    pub fn resolve_all<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        region: &Rect,
        outcome: &mut Outcome,
    ) -> Result<(), Wedge> {
        self.batch.place_of_body.resize(self.bodies.len(), ABSENT);
        self.batch.walls_and_rects =
            [job.arena.rules.walls, job.arena.rect_grid.bounds()].map(|rect| self.grid.frame.edges(&rect));
        // Each setback shrinks the batches and each success grows them, until about one in eight is undone.
        let mut wanted = MOST_WANTED as f32;
        loop {
            self.batch.event_count =
                stage!(simd, self.queue.take(wanted as usize, &mut self.batch.events, &self.bodies));
            if self.batch.event_count == 0 {
                return Ok(());
            }
            wanted = (wanted + 0.25).min(MOST_WANTED as f32);
            let (counts, logged) = (outcome.counts, outcome.log.len());
            while let Err(setback) = self.attempt(simd, job, region, outcome) {
                self.undo();
                outcome.counts = counts;
                outcome.log.truncate(logged);
                match setback {
                    Setback::Wedge(_, wedge) if self.batch.event_count == 1 => return Err(wedge),
                    Setback::Wedge(limit, _) | Setback::Conflict(limit) => self.cut_before(limit),
                }
                wanted = (0.75 * wanted).max(1.0);
                outcome.profile.undone_batches += 1;
            }
            stage!(simd, self.commit(&mut outcome.profile));
        }
    }

    #[inline(always)]
    fn attempt<S: Simd>(&mut self, simd: S, job: &Job, region: &Rect, outcome: &mut Outcome) -> Result<(), Setback> {
        stage!(simd, self.claim_balls())?;
        let [earliest, latest] = stage!(simd, self.collide(job, region, outcome))?;
        let kick = stage!(simd, self.follow(job));
        stage!(simd, self.batch.movers.redirect(simd, &mut self.grid));
        self.batch.effects.clear();
        stage!(simd, self.predict_surfaces(simd, job));
        // The grid now has only the new tracks. Until its own event, a ball is no further than this from its new one.
        let drift = kick * (latest - earliest + job.time_slack());
        let drift = (drift * self.grid.frame.scale * 1.0001) as f32;
        outcome.profile.candidates +=
            stage!(simd, self.batch.movers.search(simd, &self.grid, drift, &mut self.survivors));
        let first_hit = stage!(simd, self.predict_pairs(simd, job, &mut outcome.profile));
        first_hit
            .into_iter()
            .chain(self.batch.first_early_effect(latest))
            .min()
            .map_or(Ok(()), |limit| Err(Setback::Conflict(limit)))
    }

    /// Lists the balls of the events, as they are now.
    #[inline(always)]
    fn claim_balls(&mut self) -> Result<(), Setback> {
        let Batch { events, event_count, before, movers, place_of_body, .. } = &mut self.batch;
        let mut count = 0;
        for (turn, &Pending { event, bodies: [low, high], .. }) in (0..).zip(&events[..*event_count]) {
            let claim = place_of_body[low as usize].min(place_of_body[high as usize]);
            if let Some(claimed) = before.get(usize::from(claim)) {
                movers.count = count;
                return Err(Setback::Conflict(event.max(events[claimed.turn as usize].event)));
            }
            for (place, index) in [(count, low), (count + usize::from(low != high), high)] {
                place_of_body[index as usize] = place as u8;
                let was = &mut before[place];
                was.body = self.bodies[index as usize];
                was.trace = self.traces.get(index);
                (was.index, was.turn, count) = (index, turn, place + 1);
            }
        }
        movers.count = count;
        Ok(())
    }

    /// Applies the events. Returns the earliest and the latest of their times.
    #[inline(always)]
    fn collide(&mut self, job: &Job, region: &Rect, outcome: &mut Outcome) -> Result<[f64; 2], Setback> {
        let (Batch { events, event_count, .. }, bodies) = (&mut self.batch, &mut self.bodies[..]);
        let (arena, mut earliest, mut latest) = (job.arena, f64::INFINITY, 0.0);
        for Pending { event, bodies: [low, high], .. } in &events[..*event_count] {
            let response = match bodies.get_disjoint_mut([*low as usize, *high as usize]) {
                Ok([low, high]) => arena.rules.collide_pair(event, low, high),
                Err(_) => arena.rules.collide_surface(event, &mut bodies[*low as usize], &arena.rects),
            };
            let response = response.map_err(|wedge| Setback::Wedge(*event, wedge))?;
            // The halo check vouches for every ball that touches the region, and just one region holds this point.
            if owns(region, bodies[*low as usize].position) {
                outcome.record(event, &bodies[*low as usize], &response, arena.keeps_log);
            }
            (earliest, latest) = (smaller(earliest, event.time()), larger(latest, event.time()));
        }
        Ok([earliest, latest])
    }

    /// Works out each ball's trace and its new track. Returns a bound on how much any velocity has changed.
    #[inline(always)]
    fn follow(&mut self, job: &Job) -> f64 {
        let Batch { events, before, movers, .. } = &mut self.batch;
        let (frame, slots, mut kick) = (self.grid.frame, &self.grid.slot_of_body[..], 0.0);
        for (place, was) in before[..movers.count].iter().enumerate() {
            let Pending { event, bodies: [low, high], .. } = &events[was.turn as usize];
            let body = &self.bodies[was.index as usize];
            let trace = was.trace.until(&was.body, body.position, job).noting(event, body);
            let mover = Mover {
                track: frame.bare_track(body),
                home: frame.point(trace.home),
                elapsed: job.window.elapsed_at(body.time),
                slot: slots[was.index as usize],
                partner: slots[(low ^ high ^ was.index) as usize],
            };
            kick = larger(kick, (body.velocity - was.body.velocity).sum_abs());
            movers.set(place, mover);
            self.traces.set(was.index, trace);
        }
        kick
    }

    #[inline(always)]
    fn predict_surfaces<S: Simd>(&mut self, simd: S, job: &Job) {
        let Batch { before, movers, effects, walls_and_rects: [walls, rects], .. } = &mut self.batch;
        for index in set_bits(movers.near_surfaces(simd, *walls, *rects)).map(|place| before[place].index) {
            let body = &self.bodies[index as usize];
            effects.extend(surfaces::first_meeting(body, index, body.time, job));
        }
    }

    /// Predicts for the pairs that survived the search. Returns the first event in which a ball of the batch is hit
    /// while it is still on its old track.
    #[inline(always)]
    fn predict_pairs<S: Simd>(&mut self, simd: S, job: &Job, profile: &mut Profile) -> Option<Event> {
        let Batch { events, event_count, before, place_of_body, effects, .. } = &mut self.batch;
        let (bodies, body_in_slot, place_of_body) = (&self.bodies[..], &self.grid.body_in_slot[..], &place_of_body[..]);
        let (mut found, mut first_hit) = (|effect| effects.push(effect), None);
        self.survivors.drain(
            simd,
            #[inline(always)]
            |place, slot| {
                let (own, other) = (before[place as usize].index, body_in_slot[slot as usize]);
                self.pairs.push([own, other], bodies, job, &mut found);
                if let Some(was) = before.get(usize::from(place_of_body[other as usize])) {
                    let hit = job.arena.rules.predict_pair(&bodies[own as usize], &was.body);
                    let hit = hit.filter(|hit| *hit < events[was.turn as usize].event);
                    first_hit = first_hit.into_iter().chain(hit).min();
                }
            },
        );
        // The search leaves out a ball's partner. Only rounding can leave the two still closing.
        for &Pending { bodies: [low, high], .. } in &events[..*event_count] {
            if bodies[low as usize].is_closing_on(&bodies[high as usize]) {
                self.pairs.push([low, high], bodies, job, &mut found);
            }
        }
        profile.exact_tests += self.pairs.finish(bodies, job, found);
        first_hit
    }

    #[inline(always)]
    fn commit(&mut self, profile: &mut Profile) {
        let Batch { before, movers, place_of_body, effects, .. } = &mut self.batch;
        for was in &before[..movers.count] {
            place_of_body[was.index as usize] = ABSENT;
        }
        profile.hits += effects.len() as u64;
        for &effect in &*effects {
            self.queue.push(effect);
        }
    }

    #[cold]
    fn undo(&mut self) {
        for &Before { body, trace, index, .. } in &self.batch.before[..self.batch.movers.count] {
            self.bodies[index as usize] = body;
            self.traces.set(index, trace);
            self.batch.place_of_body[index as usize] = ABSENT;
            let (slot, track) = (self.grid.slot_of_body[index as usize], self.grid.frame.track(&body));
            self.grid.tracks.arrays_mut().set(slot as usize, track);
        }
    }

    /// Returns the events from `limit` on to the queue, but keeps at least the first, which nothing can come before.
    #[cold]
    fn cut_before(&mut self, limit: Event) {
        let events = &mut self.batch.events[..self.batch.event_count];
        events.sort_unstable();
        self.batch.event_count = events.partition_point(|pending| pending.event < limit).max(1);
        events[self.batch.event_count..].iter().for_each(|&pending| self.queue.push(pending));
    }
}
