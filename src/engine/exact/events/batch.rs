//! Resolves a tile's events a batch at a time.
//!
//! One event is a long chain of arithmetic in which each link waits for the last. But the next few events nearly always
//! lie far apart, so each stage is done for all of them before the next begins, which overlaps the chains and fills
//! vectors.
//!
//! That gives the same result as taking them in order, provided that no two share a ball, and that none leads to an
//! event which comes before another of them. Both are checked. If either fails, the batch is undone and cut short.

use fearless_simd::Simd;

use super::pairs::Pairs;
use super::queue::{MOST_TAKEN, MOST_WANTED, Pending, Queue};
use super::{resolve, surfaces};
use crate::engine::exact::broad::grid::Grid;
use crate::engine::exact::broad::movers::{Mover, Movers};
use crate::engine::exact::broad::seam_search::SeamSearch;
use crate::engine::exact::broad::survivors::Survivors;
use crate::engine::exact::index::{ActorIndex, ByPlace, MOST_PLACES, Place, Slot, Turn, set_bits};
use crate::engine::exact::roster::{Actor, Roster};
use crate::engine::exact::stage::stage;
use crate::engine::exact::window::{Interval, Job};
use crate::engine::step::Outcome;
use crate::geometry::{Rect, Vec2, larger, smaller};
use crate::physics::{CollisionCounts, Event, Wedge};

const _: () = assert!(2 * MOST_TAKEN <= MOST_PLACES, "both balls of every event need a place");

/// A tile in the middle of a span: all that its batches work on.
pub(crate) struct Field<'a, 'b> {
    pub job: &'a Job<'a>,
    pub span: Interval,
    /// Collisions whose point of contact lies here go into `outcome`.
    pub region: Rect,
    pub roster: &'a mut Roster<'b>,
    pub grid: &'a mut Grid,
    pub queue: &'a mut Queue,
    pub outcome: &'a mut Outcome,
}

/// The working memory of a search for events.
#[derive(Debug, Default)]
pub(crate) struct Predictor {
    pub survivors: Survivors,
    pub seams: SeamSearch,
    /// The pairs to test exactly.
    pub candidates: Vec<[ActorIndex; 2]>,
    pub pairs: Pairs,
    /// The events that were found.
    pub found: Vec<Pending>,
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    /// The first `event_count` are the earliest events, in any order.
    events: [Pending; MOST_TAKEN],
    event_count: usize,
    /// From the earliest of their times to the latest.
    times: Interval,
    /// Their balls as they were, and as they are now. `movers.count` holds for all three.
    before: ByPlace<Actor>,
    claims: ByPlace<Claim>,
    movers: Movers,
    /// What passed the filter against each of them.
    survivors: Vec<(Place, Slot)>,
    /// In the tile's frame, the edges of the [inland](Job::inland) and of a box around all obstacles.
    walls_and_obstacles: [[f32; 4]; 2],
    /// How many events to take. Setbacks shrink it and successes grow it, until about one batch in twelve is undone.
    wanted: f32,
}

/// The event that a ball of the batch is in.
#[derive(Clone, Copy, Debug, Default)]
struct Claim {
    actor: ActorIndex,
    /// The slot of the ball that it hit, or its own.
    partner: Slot,
    turn: Turn,
}

/// Why a batch cannot stand, with the first event that must not be in it.
enum Setback {
    Conflict(Event),
    Wedge(Event, Wedge),
}

impl Batch {
    pub fn begin_span(&mut self, field: &Field) {
        self.walls_and_obstacles =
            [field.job.inland, field.job.arena.obstacles.bounds()].map(|rect| field.grid.frame.edges(&rect));
        self.wanted = MOST_WANTED as f32;
    }

    /// Resolves the next few events, and returns the time of the last. `None` if the span has no more.
    #[inline(always)]
    pub fn resolve_next<S: Simd>(
        &mut self,
        simd: S,
        field: &mut Field,
        predictor: &mut Predictor,
    ) -> Result<Option<f64>, Wedge> {
        self.event_count = stage!(simd, field.queue.take(self.wanted as usize, &mut self.events, field.roster.actors));
        if self.event_count == 0 {
            return Ok(None);
        }
        self.wanted = (self.wanted + 0.3).min(MOST_WANTED as f32);
        let (counts, logged, crossed) = (field.outcome.counts, field.outcome.log.len(), field.outcome.crossings.len());
        while let Err(setback) = self.attempt(simd, field, predictor) {
            self.undo(simd, field);
            field.outcome.counts = counts;
            field.outcome.log.truncate(logged);
            field.outcome.crossings.truncate(crossed);
            match setback {
                Setback::Wedge(_, wedge) if self.event_count == 1 => return Err(wedge),
                Setback::Wedge(limit, _) | Setback::Conflict(limit) => self.cut_before(limit, field.queue),
            }
            self.wanted = (0.75 * self.wanted).max(1.0);
            field.outcome.profile.undone_batches += 1;
        }
        debug_assert!(
            predictor.found.iter().all(|effect| self.events().iter().all(|cause| cause.event < effect.event))
        );
        field.outcome.profile.hits += predictor.found.len() as u64;
        predictor.found.iter().for_each(|&effect| field.queue.push(effect));
        Ok(Some(self.times.end))
    }

    #[inline(always)]
    fn events(&self) -> &[Pending] {
        &self.events[..self.event_count]
    }

    #[inline(always)]
    fn event_at(&self, place: Place) -> Event {
        self.events[self.claims[place].turn.0 as usize % MOST_TAKEN].event
    }

    #[inline(always)]
    fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.movers.count.min(MOST_PLACES) as u32).map(Place)
    }

    /// The place of an actor, if it is in the batch.
    #[cold]
    fn place_of(&self, actor: ActorIndex) -> Option<Place> {
        self.places().find(|&place| self.claims[place].actor == actor)
    }

    #[inline(always)]
    fn attempt<S: Simd>(&mut self, simd: S, field: &mut Field, predictor: &mut Predictor) -> Result<(), Setback> {
        let Predictor { survivors, seams, candidates, found, .. } = predictor;
        candidates.clear();
        found.clear();
        match field.job.arena.rules.are_plain() {
            true => stage!(simd, self.collide::<true>(field, candidates)),
            false => stage!(simd, self.collide::<false>(field, candidates)),
        }?;
        let kick = stage!(simd, self.follow(field))?;
        stage!(simd, self.movers.redirect(simd, field.grid));
        stage!(simd, self.predict_surfaces(simd, field, found));
        // The grid now has only the new tracks. Until its own event, a ball is no further than this from its new one.
        let drift = kick * (self.times.duration() + field.job.time_slack());
        let drift = (drift * field.grid.frame.scale * 1.0001) as f32;
        field.outcome.profile.candidates +=
            stage!(simd, self.movers.search(simd, field.grid, drift, survivors, &mut self.survivors));
        if field.job.arena.rules.seams.exist() {
            field.outcome.profile.candidates +=
                stage!(simd, self.movers.search_across_seams(simd, field.grid, seams, survivors, &mut self.survivors));
        }
        let first_hit = stage!(simd, self.predict_pairs(field, predictor));
        let limit = first_hit.into_iter().chain(self.first_early_effect(&predictor.found)).min();
        limit.map_or(Ok(()), |limit| Err(Setback::Conflict(limit)))
    }

    /// Applies the events, after noting how their balls were. Pairs that are still closing go to `candidates`.
    #[inline(always)]
    fn collide<const ARE_RULES_PLAIN: bool>(
        &mut self,
        field: &mut Field,
        candidates: &mut Vec<[ActorIndex; 2]>,
    ) -> Result<(), Setback> {
        let (actors, region) = (&mut field.roster.actors[..], field.region);
        let (rules, keeps_log) = (&field.job.arena.rules, field.job.arena.keeps_log);
        let (mut places, mut counts, mut stale) = (0, CollisionCounts::default(), None);
        for (turn, pending) in (0..).map(Turn).zip(&self.events[..self.event_count]) {
            let Pending { event, actors: [low, high], .. } = pending;
            if !pending.is_valid(actors) {
                stale = Some(*pending);
                break;
            }
            self.before[Place(places)] = actors[*low];
            self.claims[Place(places)] = Claim { actor: *low, partner: actors[*high].spot.slot, turn };
            places += 1;
            if pending.is_against_surface() {
                if let Err(wedge) =
                    resolve::at_surface(event, &mut actors[*low], &region, field.job.arena, field.outcome)
                {
                    self.movers.count = places as usize;
                    return Err(Setback::Wedge(*event, wedge));
                }
                continue;
            }
            self.before[Place(places)] = actors[*high];
            self.claims[Place(places)] = Claim { actor: *high, partner: actors[*low].spot.slot, turn };
            places += 1;
            let [first, second] = actors.get_disjoint_mut([low.0 as usize, high.0 as usize]).expect("they differ");
            let (first, second) = (&mut first.body, &mut second.body);
            let response = match ARE_RULES_PLAIN {
                true => rules.collide_plain_pair(event, first, second),
                false => rules.collide_pair(event, first, second),
            };
            let direct = second.position - first.position;
            let offset = if ARE_RULES_PLAIN { direct } else { rules.seams.shortest(direct) };
            let contact = first.contact_with(second, offset);
            // Just one region holds this point, and the halo check vouches there for both balls, since both touch it.
            if region.owns(if ARE_RULES_PLAIN { contact } else { rules.seams.wrap(contact).0 }) {
                counts.count_pair(&response);
                if keeps_log {
                    field.outcome.list(event, [first, second], &response, field.job.arena);
                }
            }
            // The search leaves out a ball's partner. Only rounding, or a lap of the world, can bring the two together again.
            if first.is_closing_on(second, offset) || (!ARE_RULES_PLAIN && rules.may_lap(first, second, offset)) {
                candidates.push([*low, *high]);
            }
        }
        self.movers.count = places as usize;
        field.outcome.counts += counts;
        field.outcome.profile.resolved += self.event_count as u64;
        stale.map_or(Ok(()), |stale| Err(self.sharing_a_ball(&stale)))
    }

    /// The setback of an event that went stale within the batch. Of it and the one that made it so, the later must go.
    #[cold]
    fn sharing_a_ball(&self, stale: &Pending) -> Setback {
        let rival = stale.actors.into_iter().find_map(|actor| self.place_of(actor));
        Setback::Conflict(stale.event.max(self.event_at(rival.expect("the queue gives only valid events"))))
    }

    /// Works out each ball's trace and its new track. Returns a bound on how much any velocity has changed.
    #[inline(always)]
    fn follow(&mut self, field: &mut Field) -> Result<f64, Setback> {
        let (actors, frame, time_slack) = (&mut field.roster.actors[..], field.grid.frame, field.job.time_slack());
        let (mut kick, mut times) = (Vec2::ZERO, Interval { start: f64::INFINITY, end: 0.0 });
        for place in self.places() {
            let (Claim { actor, partner, .. }, old_velocity) = (self.claims[place], self.before[place].body.velocity);
            let Actor { body, trace, spot, .. } = &mut actors[actor];
            if let Some(wedge) = field.job.arena.rules.wedge(body) {
                return Err(Setback::Wedge(self.event_at(place), wedge));
            }
            *trace = trace.until(body.position, old_velocity, time_slack).noting(&self.event_at(place), body);
            let change = (body.velocity - old_velocity).abs();
            kick = Vec2::new(larger(kick.x, change.x), larger(kick.y, change.y));
            times = Interval { start: smaller(times.start, body.time), end: larger(times.end, body.time) };
            let (track, phase) = (frame.bare_track_of(body, spot.binned_at), frame.phase_at(body.time));
            self.movers.set(place, Mover { track, spot: *spot, phase, partner });
        }
        self.times = times;
        Ok(kick.length())
    }

    #[inline(always)]
    fn predict_surfaces<S: Simd>(&self, simd: S, field: &Field, found: &mut Vec<Pending>) {
        let [walls, obstacles] = self.walls_and_obstacles;
        for actor in
            set_bits(self.movers.near_surfaces(simd, walls, obstacles)).map(|place| self.claims[Place(place)].actor)
        {
            let body = &field.roster.actors[..][actor].body;
            let event = surfaces::first_meeting(body, Interval { start: body.time, ..field.span }, field.job);
            found.extend(event.map(|event| Pending::new(event, [actor; 2], [body; 2])));
        }
    }

    /// Predicts for the candidates and for the survivors of the search. Returns the first event in which a ball of the
    /// batch is hit while it is still on its old track.
    #[inline(always)]
    fn predict_pairs(&mut self, field: &mut Field, predictor: &mut Predictor) -> Option<Event> {
        let Predictor { candidates, pairs, found, .. } = predictor;
        let partners = candidates.len();
        for (place, slot) in self.survivors.drain(..) {
            candidates.push([self.claims[place].actor, field.grid.actor_in(slot, field.roster)]);
        }
        let (actors, rules) = (&field.roster.actors[..], &field.job.arena.rules);
        pairs.predict(
            candidates,
            actors,
            rules,
            field.span.end,
            #[inline(always)]
            |effect| found.push(effect),
        );
        field.outcome.profile.exact_tests += candidates.len() as u64;

        let may_be_claimed = |&&[_, other]: &&[ActorIndex; 2]| actors[other].body.time >= self.times.start;
        let early_hit = |&[own, other]: &[ActorIndex; 2]| {
            let place = self.place_of(other)?;
            rules.predict_pair(&actors[own].body, &self.before[place].body).filter(|hit| *hit < self.event_at(place))
        };
        candidates[partners..].iter().filter(may_be_claimed).filter_map(early_hit).min()
    }

    /// The first of `effects` that comes before one of the events.
    #[inline(always)]
    fn first_early_effect(&self, effects: &[Pending]) -> Option<Event> {
        let is_early = |effect: &Event| {
            effect.time() <= self.times.end && self.events().iter().any(|pending| *effect < pending.event)
        };
        effects.iter().map(|effect| effect.event).filter(is_early).min()
    }

    #[inline(always)]
    fn undo<S: Simd>(&mut self, simd: S, field: &mut Field) {
        for place in self.places() {
            let Actor { ref body, spot, .. } = self.before[place];
            field.roster.actors[..][self.claims[place].actor] = self.before[place];
            self.movers.set(
                place,
                Mover {
                    track: field.grid.frame.bare_track_of(body, spot.binned_at),
                    spot,
                    phase: 0.0,
                    partner: spot.slot,
                },
            );
        }
        stage!(simd, self.movers.redirect(simd, field.grid));
    }

    /// Returns the events from `limit` on to the queue, but keeps at least the first, which nothing can come before.
    #[cold]
    fn cut_before(&mut self, limit: Event, queue: &mut Queue) {
        let events = &mut self.events[..self.event_count];
        events.sort_unstable();
        self.event_count = events.partition_point(|pending| pending.event < limit).max(1);
        events[self.event_count..].iter().for_each(|&pending| queue.push(pending));
    }
}
