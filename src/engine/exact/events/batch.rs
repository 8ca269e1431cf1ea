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
use crate::engine::exact::index::{ActiveIndex, ByPlace, EventIndex, MOST_PLACES, Place, Slot, set_bits};
use crate::engine::exact::local_balls::{ActiveBall, LocalBalls};
use crate::engine::exact::stage::stage;
use crate::engine::exact::window::{Interval, WindowJob};
use crate::engine::step::Outcome;
use crate::geometry::{Rect, Vec2, larger, smaller};
use crate::physics::{CollisionCounts, Event, Wedge};

const _: () = assert!(2 * MOST_TAKEN <= MOST_PLACES, "both balls of every event need a place");

/// A tile in the middle of a span: all that its batches work on.
pub(crate) struct SpanState<'a, 'b> {
    pub job: &'a WindowJob<'a>,
    pub span: Interval,
    /// Collisions whose point of contact lies here go into `outcome`.
    pub region: Rect,
    pub local: &'a mut LocalBalls<'b>,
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
    pub candidates: Vec<[ActiveIndex; 2]>,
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
    before: ByPlace<ActiveBall>,
    members: ByPlace<Member>,
    movers: Movers,
    /// What passed the filter against each of them.
    survivors: Vec<(Place, Slot)>,
    /// In the tile's frame, the edges of the [interior](WindowJob::interior) and of a box around all obstacles.
    walls_and_obstacles: [[f32; 4]; 2],
    /// How many events to take. Rollbacks shrink it and successes grow it, until about one batch in twelve is undone.
    wanted: f32,
}

/// A ball of the batch, and the event that it is in.
#[derive(Clone, Copy, Debug, Default)]
struct Member {
    active: ActiveIndex,
    /// The slot of the ball that it hit, or its own.
    partner: Slot,
    event_index: EventIndex,
}

/// Why a batch must be undone, with the first event that must not be in it.
enum Rollback {
    Conflict(Event),
    Wedge(Event, Wedge),
}

impl Batch {
    pub fn begin_span(&mut self, state: &SpanState) {
        self.walls_and_obstacles =
            [state.job.interior, state.job.context.obstacles.bounds()].map(|rect| state.grid.frame.edges(&rect));
        self.wanted = MOST_WANTED as f32;
    }

    /// Resolves the next few events, and returns the time of the last. `None` if the span has no more.
    #[inline(always)]
    pub fn resolve_next<S: Simd>(
        &mut self,
        simd: S,
        state: &mut SpanState,
        predictor: &mut Predictor,
    ) -> Result<Option<f64>, Wedge> {
        self.event_count =
            stage!(simd, state.queue.take(self.wanted as usize, &mut self.events, state.local.active_balls));
        if self.event_count == 0 {
            return Ok(None);
        }
        self.wanted = (self.wanted + (0.025 * self.wanted).min(0.3)).min(MOST_WANTED as f32);
        let (counts, logged, crossed) = (state.outcome.counts, state.outcome.log.len(), state.outcome.crossings.len());
        while let Err(rollback) = self.attempt(simd, state, predictor) {
            self.undo(simd, state);
            state.outcome.counts = counts;
            state.outcome.log.truncate(logged);
            state.outcome.crossings.truncate(crossed);
            match rollback {
                Rollback::Wedge(_, wedge) if self.event_count == 1 => return Err(wedge),
                Rollback::Wedge(limit, _) | Rollback::Conflict(limit) => self.cut_before(limit, state.queue),
            }
            self.wanted = (0.75 * self.wanted).max(1.0);
            state.outcome.profile.undone_batches += 1;
        }
        debug_assert!(
            predictor.found.iter().all(|effect| self.events().iter().all(|cause| cause.event < effect.event))
        );
        state.outcome.profile.hits += predictor.found.len() as u64;
        predictor.found.iter().for_each(|&effect| state.queue.push(effect));
        Ok(Some(self.times.end))
    }

    #[inline(always)]
    fn events(&self) -> &[Pending] {
        &self.events[..self.event_count]
    }

    #[inline(always)]
    fn event_at(&self, place: Place) -> Event {
        self.events[self.members[place].event_index.0 as usize % MOST_TAKEN].event
    }

    #[inline(always)]
    fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.movers.count.min(MOST_PLACES) as u32).map(Place)
    }

    /// The place of a ball, if it is in the batch.
    #[cold]
    fn place_of(&self, active: ActiveIndex) -> Option<Place> {
        self.places().find(|&place| self.members[place].active == active)
    }

    #[inline(always)]
    fn attempt<S: Simd>(&mut self, simd: S, state: &mut SpanState, predictor: &mut Predictor) -> Result<(), Rollback> {
        let Predictor { survivors, seams, candidates, found, .. } = predictor;
        candidates.clear();
        found.clear();
        match (state.job.context.rules.is_lossy, state.job.context.rules.seams.exist()) {
            (false, false) => stage!(simd, self.collide::<false, false>(state, candidates)),
            (false, true) => stage!(simd, self.collide::<false, true>(state, candidates)),
            (true, _) => stage!(simd, self.collide::<true, true>(state, candidates)),
        }?;
        let velocity_change = stage!(simd, self.update_tracks(state))?;
        stage!(simd, self.movers.redirect(simd, state.grid));
        stage!(simd, self.predict_surfaces(simd, state, found));
        // The grid has only the new tracks, but a ball is on its old one until its own event. Widen the search by the
        // furthest that the two can be apart.
        let drift = velocity_change * (self.times.duration() + state.job.time_slack());
        let drift = (drift * state.grid.frame.scale * 1.0001) as f32;
        state.outcome.profile.candidates +=
            stage!(simd, self.movers.search(simd, state.grid, drift, survivors, &mut self.survivors));
        if state.job.context.rules.seams.exist() {
            state.outcome.profile.candidates +=
                stage!(simd, self.movers.search_across_seams(simd, state.grid, seams, survivors, &mut self.survivors));
        }
        let first_hit = stage!(simd, self.predict_pairs(state, predictor));
        let limit = first_hit.into_iter().chain(self.first_early_effect(&predictor.found)).min();
        limit.map_or(Ok(()), |limit| Err(Rollback::Conflict(limit)))
    }

    /// Resolves each event as the reference engine does, after saving its balls for an undo. Pairs that are still closing
    /// go to `candidates`. The events come in any order, and [`attempt`](Self::attempt) then checks that this was safe.
    ///
    /// It is compiled apart for worlds that cannot lose energy, and for those of them that have no seams.
    #[inline(always)]
    fn collide<const MAY_LOSE: bool, const MAY_WRAP: bool>(
        &mut self,
        state: &mut SpanState,
        candidates: &mut Vec<[ActiveIndex; 2]>,
    ) -> Result<(), Rollback> {
        let (active_balls, region) = (&mut state.local.active_balls[..], state.region);
        let (rules, keeps_log) = (&state.job.context.rules, state.job.context.keeps_log);
        let (mut places, mut counts, mut stale) = (0, CollisionCounts::default(), None);
        for (event_index, pending) in (0..).map(EventIndex).zip(&self.events[..self.event_count]) {
            let Pending { event, active_balls: [low, high], .. } = pending;
            if !pending.is_valid(active_balls) {
                stale = Some(*pending);
                break;
            }
            self.before[Place(places)] = active_balls[*low];
            self.members[Place(places)] =
                Member { active: *low, partner: active_balls[*high].in_grid.slot, event_index };
            places += 1;
            if pending.is_against_surface() {
                if let Err(wedge) =
                    resolve::at_surface(event, &mut active_balls[*low], &region, state.job.context, state.outcome)
                {
                    self.movers.count = places as usize;
                    return Err(Rollback::Wedge(*event, wedge));
                }
                continue;
            }
            self.before[Place(places)] = active_balls[*high];
            self.members[Place(places)] =
                Member { active: *high, partner: active_balls[*low].in_grid.slot, event_index };
            places += 1;
            let [first, second] =
                active_balls.get_disjoint_mut([low.0 as usize, high.0 as usize]).expect("they differ");
            let (first, second) = (&mut first.body, &mut second.body);
            let shortest = |offset: Vec2| if MAY_WRAP { rules.seams.shortest(offset) } else { offset };
            let response = match MAY_LOSE {
                true => rules.collide_pair(event, first, second),
                false => rules.collide_elastic_pair(event, first, second, shortest),
            };
            let offset = shortest(second.position - first.position);
            let contact = first.contact_with(second, offset);
            // Neighbouring tiles may resolve this event too. Only the one that holds the point of contact counts it.
            if region.owns(if MAY_WRAP { rules.seams.wrap(contact).0 } else { contact }) {
                counts.count_pair(&response);
                if keeps_log {
                    state.outcome.list(event, [first, second], &response, state.job.context);
                }
            }
            // The search leaves out a ball's partner. Only rounding, or a lap of the world, can bring the two together again.
            if first.is_closing_on(second, offset) || (MAY_WRAP && rules.may_lap(first, second, offset)) {
                candidates.push([*low, *high]);
            }
        }
        self.movers.count = places as usize;
        state.outcome.counts += counts;
        state.outcome.profile.resolved += self.event_count as u64;
        stale.map_or(Ok(()), |stale| Err(self.conflict_over_a_ball(&stale)))
    }

    /// Two events share a ball, so one went stale within the batch. The later of the two must wait.
    #[cold]
    fn conflict_over_a_ball(&self, stale: &Pending) -> Rollback {
        let rival = stale.active_balls.into_iter().find_map(|active| self.place_of(active));
        Rollback::Conflict(stale.event.max(self.event_at(rival.expect("the queue gives only valid events"))))
    }

    /// Works out each ball's history and its new track. Returns a bound on how much any velocity has changed.
    #[inline(always)]
    fn update_tracks(&mut self, state: &mut SpanState) -> Result<f64, Rollback> {
        let (active_balls, frame, time_slack) =
            (&mut state.local.active_balls[..], state.grid.frame, state.job.time_slack());
        let (mut most_change, mut times) = (Vec2::ZERO, Interval { start: f64::INFINITY, end: 0.0 });
        for place in self.places() {
            let (Member { active, partner, .. }, old_velocity) =
                (self.members[place], self.before[place].body.velocity);
            let ActiveBall { body, history, in_grid, .. } = &mut active_balls[active];
            if let Some(wedge) = state.job.context.rules.wedge(body) {
                return Err(Rollback::Wedge(self.event_at(place), wedge));
            }
            // An absorbed ball's own time is no longer that of its event.
            let (event, time) = (self.event_at(place), self.event_at(place).time());
            *history = history.extended_to(body.position, old_velocity, time_slack).with_event(&event, body);
            let change = (body.velocity - old_velocity).abs();
            most_change = Vec2::new(larger(most_change.x, change.x), larger(most_change.y, change.y));
            times = Interval { start: smaller(times.start, time), end: larger(times.end, time) };
            let (track, phase) = (frame.bare_track_of(body, in_grid.binned_at), frame.phase_at(time));
            self.movers.set(place, Mover { track, in_grid: *in_grid, phase, partner });
        }
        self.times = times;
        Ok(most_change.length())
    }

    #[inline(always)]
    fn predict_surfaces<S: Simd>(&self, simd: S, state: &SpanState, found: &mut Vec<Pending>) {
        let [walls, obstacles] = self.walls_and_obstacles;
        for active in
            set_bits(self.movers.near_surfaces(simd, walls, obstacles)).map(|place| self.members[Place(place)].active)
        {
            let body = &state.local.active_balls[..][active].body;
            let event = surfaces::first_collision(body, Interval { start: body.time, ..state.span }, state.job);
            found.extend(event.map(|event| Pending::new(event, [active; 2], [body; 2])));
        }
    }

    /// Predicts for the candidates and for the survivors of the search. Returns the first event in which a ball of the
    /// batch is hit while it is still on its old track.
    #[inline(always)]
    fn predict_pairs(&mut self, state: &mut SpanState, predictor: &mut Predictor) -> Option<Event> {
        let Predictor { candidates, pairs, found, .. } = predictor;
        let partners = candidates.len();
        let (entry_in_slot, local) = (&state.grid.entry_in_slot[..], &mut *state.local);
        candidates.extend(self.survivors.drain(..).map(
            #[inline(always)]
            |(place, slot)| [self.members[place].active, local.enrol(entry_in_slot[slot])],
        ));
        local.complete(state.grid.positions());
        let (active_balls, rules) = (&state.local.active_balls[..], &state.job.context.rules);
        pairs.predict(
            candidates,
            active_balls,
            rules,
            state.span.end,
            #[inline(always)]
            |effect| found.push(effect),
        );
        state.outcome.profile.exact_tests += candidates.len() as u64;

        let may_be_member = |&&[_, other]: &&[ActiveIndex; 2]| active_balls[other].body.time >= self.times.start;
        let early_hit = |&[own, other]: &[ActiveIndex; 2]| {
            let place = self.place_of(other)?;
            rules
                .predict_pair(&active_balls[own].body, &self.before[place].body)
                .filter(|hit| *hit < self.event_at(place))
        };
        // Hardly any batch has one, and asking all at once takes no branches.
        let others = &candidates[partners..];
        let has_member = others.iter().fold(false, |any, pair| any | may_be_member(&pair));
        if has_member { others.iter().filter(may_be_member).filter_map(early_hit).min() } else { None }
    }

    /// The first of `effects` that comes before one of the events.
    #[inline(always)]
    fn first_early_effect(&self, effects: &[Pending]) -> Option<Event> {
        let is_early = |effect: &Event| {
            effect.time() <= self.times.end && self.events().iter().any(|pending| *effect < pending.event)
        };
        let may_have_one = effects.iter().fold(false, |any, effect| any | (effect.event.time() <= self.times.end));
        if may_have_one { effects.iter().map(|effect| effect.event).filter(is_early).min() } else { None }
    }

    #[inline(always)]
    fn undo<S: Simd>(&mut self, simd: S, state: &mut SpanState) {
        for place in self.places() {
            let ActiveBall { ref body, in_grid, .. } = self.before[place];
            state.local.active_balls[..][self.members[place].active] = self.before[place];
            self.movers.set(
                place,
                Mover {
                    track: state.grid.frame.bare_track_of(body, in_grid.binned_at),
                    in_grid,
                    phase: 0.0,
                    partner: in_grid.slot,
                },
            );
        }
        stage!(simd, self.movers.redirect(simd, state.grid));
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
