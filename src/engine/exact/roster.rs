//! The balls that a tile simulates in a window: its own, and copies of those in its halo.
//!
//! Most stay where they are in the store, and are only read. A ball becomes an [`Actor`], which can change, once it
//! reaches an exact test.

use std::ops::Range;

use super::chart::Chart;
use super::index::{ActorIndex, Entry, Slot, indexes, set_bits};
use super::trace::Trace;
use super::window::Job;
use crate::engine::store::{Block, Columns, Motion, Progress, Size};
use crate::geometry::{Rect, Vec2};
use crate::physics::Body;

/// A ball that may collide, with all that its collision needs, in two cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Actor {
    pub body: Body,
    pub trace: Trace,
    pub spot: Spot,
    pub entry: Entry,
}

/// Where the grid of this span has a ball.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Spot {
    pub slot: Slot,
    pub binned_at: [f32; 2],
}

impl Actor {
    /// For a ball that has not collided since the window's `start`.
    #[inline(always)]
    fn new(body: Body, entry: Entry, spot: Spot, start: f64) -> Self {
        Self { body, trace: Trace::starting_at(body.position_at(start)), spot, entry }
    }
}

const _: () = assert!(size_of::<Actor>() == 128);

indexes!(ActorIndex, Actor);

/// A chunk of another block that reaches into a tile's zone.
#[derive(Debug)]
struct Nearby {
    block: usize,
    places: Range<usize>,
    /// A bit for each of its balls that is in the tile's region, and for each that is only in the halo.
    arrivals: u64,
    copies: u64,
}

/// What a roster keeps from one tile to the next, so that it need not allocate.
#[derive(Debug, Default)]
pub(crate) struct RosterMemory {
    /// The tile's zone, and its images that reach into the world.
    zones: Vec<Rect>,
    nearby: Vec<Nearby>,
    guests: Columns,
    /// The residents that have left the region, and so are only copies.
    departed: Vec<Entry>,
    actor_of: Vec<ActorIndex>,
    actors: Vec<Actor>,
}

/// Its entries are the residents, then the guests that the tile owns, and then the other guests.
pub(crate) struct Roster<'a> {
    /// The block that this tile wrote last time. It is read in place.
    residents: &'a Columns,
    /// Copied from other blocks.
    guests: &'a Columns,
    departed: &'a [Entry],
    /// The entries from this one on are copies.
    first_copy: usize,
    /// Of the tile's own balls, if they are known to share one.
    common_size: Option<Size>,
    /// By entry.
    actor_of: &'a mut [ActorIndex],
    pub actors: &'a mut Vec<Actor>,
    pub chart: Chart,
    /// Around all the centres at the start of the span, as the chart has them.
    pub bounds: Rect,
    kick: Vec2,
    start: f64,
}

impl<'a> Roster<'a> {
    /// Lists the balls in `zone`. The tile owns those whose centres begin the window in `region`.
    #[inline(always)]
    pub fn gather(
        region: Rect,
        zone: Rect,
        own_block: Option<&'a Block>,
        job: &Job,
        memory: &'a mut RosterMemory,
    ) -> Self {
        let RosterMemory { zones, nearby, guests, departed, actor_of, actors } = memory;
        let start = job.window.start;
        let (seams, world) = (&job.arena.rules.seams, &job.arena.rules.bounds);
        let chart = Chart::new(&Chart::outline(&region, seams), seams);
        // Rounding can leave a centre just past a seam, where the region goes on and its outline does not.
        let home_zone = zone.union(&region);
        zones.clear();
        zones.push(home_zone);
        for image in seams.images().skip(1).map(|image| zone.moved(seams.shift_to(image))) {
            if image != zone && image.overlaps(world) && !zones.contains(&image) {
                zones.push(image);
            }
        }
        let in_zones = |columns: &Columns, places: Range<usize>, zones: &[Rect]| {
            zones.iter().fold(0, |bits, &zone| bits | columns.centers_within(places.clone(), start, [zone])[0])
        };
        let own_block = own_block.filter(|block| {
            let mut is_in_zone = block.len() > 0;
            block.for_each_chunk(
                |extent| !home_zone.surrounds(&extent.centers),
                |places| {
                    is_in_zone = is_in_zone
                        && in_zones(block.columns(), places.clone(), zones).count_ones() as usize == places.len();
                },
            );
            is_in_zone
        });
        let residents = own_block.map_or(Columns::EMPTY, Block::columns);
        nearby.clear();
        for (index, block) in job
            .source
            .blocks
            .iter()
            .enumerate()
            .filter(|&(_, block)| own_block.is_none_or(|own| !std::ptr::eq(own, block)))
        {
            block.for_each_chunk(
                |extent| zones.iter().any(|zone| extent.centers.overlaps(zone)),
                |places| {
                    block.columns().prefetch(places.clone());
                    nearby.push(Nearby { block: index, places, arrivals: 0, copies: 0 });
                },
            );
        }

        for chunk in nearby.iter_mut() {
            let columns = job.source.blocks[chunk.block].columns();
            let [in_region, in_zone] = columns.centers_within(chunk.places.clone(), start, [region, home_zone]);
            let in_zone = in_zone | in_zones(columns, chunk.places.clone(), &zones[1..]);
            (chunk.arrivals, chunk.copies) = (in_region, in_zone & !in_region);
        }
        guests.clear();
        let invite = |guests: &mut Columns, wanted: fn(&Nearby) -> u64| {
            for chunk in nearby.iter().filter(|chunk| wanted(chunk) != 0) {
                guests.copy(
                    job.source.blocks[chunk.block].columns(),
                    set_bits(wanted(chunk)).map(|index| chunk.places.start + index as usize),
                );
            }
        };
        invite(guests, |chunk| chunk.arrivals);
        let first_copy = residents.len() + guests.len();
        let mut own_sizes = residents.sizes.iter().chain(&guests.sizes);
        let common_size = own_sizes.next().copied().filter(|first| own_sizes.all(|size| size == first));
        invite(guests, |chunk| chunk.copies);

        departed.clear();
        if let Some(block) = own_block {
            block.for_each_chunk(
                |extent| !region.surrounds(&extent.centers),
                |places| {
                    let [staying] = residents.centers_within(places.clone(), start, [region]);
                    let leaving = !staying & !(u64::MAX << places.len());
                    departed.extend(set_bits(leaving).map(|index| Entry(places.start as u32 + index)));
                },
            );
        }

        actors.clear();
        actor_of.clear();
        actor_of.resize(residents.len() + guests.len(), ActorIndex::NONE);
        let staying = own_block.map_or(Rect::NOWHERE, |block| block.extent().centers.clamped_to(&region));
        let leaving = departed.iter().map(|entry| residents.center(entry.0 as usize, start));
        let others = leaving.chain((0..guests.len()).map(|place| guests.center(place, start)));
        let bounds = others.fold(staying, |bounds, center| bounds.including(chart.lift(center)));
        Self {
            residents,
            guests,
            departed,
            first_copy,
            common_size,
            actor_of,
            actors,
            chart,
            bounds,
            kick: job.arena.rules.half_kick(),
            start,
        }
    }

    pub fn len(&self) -> usize {
        self.actor_of.len()
    }

    /// The share of the balls that did not come from this tile's own block, or are leaving it.
    pub fn turnover(&self) -> f64 {
        (self.first_copy - self.residents.len() + self.departed.len()) as f64 / self.len() as f64
    }

    pub fn owned(&self) -> usize {
        self.first_copy - self.departed.len()
    }

    /// The tile owns the entries before the first of these two, apart from those listed in the second.
    pub fn ownership(&self) -> (Entry, &[Entry]) {
        (Entry(self.first_copy as u32), self.departed)
    }

    /// The columns that hold an entry, and its place there.
    #[inline(always)]
    fn locate(&self, Entry(entry): Entry) -> (&'a Columns, usize) {
        match (entry as usize).checked_sub(self.residents.len()) {
            None => (self.residents, entry as usize),
            Some(place) => (self.guests, place),
        }
    }

    /// A ball as it began the window.
    #[inline(always)]
    fn first_body(&self, entry: Entry) -> Body {
        let (columns, place) = self.locate(entry);
        columns.slices().body(place, self.kick)
    }

    pub fn is_all_asleep(&self) -> bool {
        self.residents.is_all_asleep() && self.guests.is_all_asleep()
    }

    /// Whether a ball began the window asleep, and has been in no exact test since.
    #[inline(always)]
    pub fn sleeps_undisturbed(&self, entry: Entry) -> bool {
        let (columns, place) = self.locate(entry);
        columns.rests[place].is_asleep() && self.actor_of(entry).is_none()
    }

    /// Where a ball began the window.
    #[inline(always)]
    pub fn first_center(&self, entry: Entry) -> Vec2 {
        let (columns, place) = self.locate(entry);
        columns.center(place, self.start)
    }

    /// A ball as it is now, and its trace so far.
    #[inline(always)]
    pub fn current(&self, entry: Entry) -> (Body, Trace) {
        match self.actor_of[entry] {
            ActorIndex::NONE => {
                let body = self.first_body(entry);
                (body, Trace::starting_at(body.position_at(self.start)))
            }
            index => (self.actors[..][index].body, self.actors[..][index].trace),
        }
    }

    /// `count` balls or fewer, spread evenly.
    pub fn sample(&self, count: usize) -> impl ExactSizeIterator<Item = Body> {
        (0..self.len() as u32).step_by(self.len().div_ceil(count)).map(|entry| self.current(Entry(entry)).0)
    }

    /// Visits each entry, with its motion, the time of that, and its radius. An actor is visited again as it is now.
    #[inline(always)]
    #[expect(clippy::redundant_closure, reason = "only a closure can be marked as always inlined")]
    pub fn for_each_course(&self, mut visit: impl FnMut(usize, Motion, f64, f64)) {
        self.residents.for_each_course(
            self.kick,
            #[inline(always)]
            |place, motion, time, radius| visit(place, motion, time, radius),
        );
        self.guests.for_each_course(
            self.kick,
            #[inline(always)]
            |place, motion, time, radius| visit(self.residents.len() + place, motion, time, radius),
        );
        for &Actor { body: Body { position, velocity, time, radius, .. }, entry, .. } in self.actors.iter() {
            visit(entry.0 as usize, Motion { position, velocity }, time, radius);
        }
    }

    /// Makes the bounds hold at `now`.
    #[inline(always)]
    pub fn update_bounds(&mut self, now: f64) {
        self.bounds = Rect::bounding(
            (0..self.len() as u32).map(|entry| self.chart.lift(self.current(Entry(entry)).0.position_at(now))),
        );
    }

    /// The actor of an entry, if it has one.
    #[inline(always)]
    pub fn actor_of(&self, entry: Entry) -> Option<ActorIndex> {
        Some(self.actor_of[entry]).filter(|&actor| actor != ActorIndex::NONE)
    }

    /// The actor of an entry, which is made if there is none yet. `spot` says where the grid has an entry.
    #[inline(always)]
    pub fn cast(&mut self, entry: Entry, spot: impl FnOnce(Entry) -> Spot) -> ActorIndex {
        if self.actor_of[entry] == ActorIndex::NONE {
            self.actor_of[entry] = ActorIndex(self.actors.len() as u32);
            self.actors.push(Actor::new(self.first_body(entry), entry, spot(entry), self.start));
        }
        self.actor_of[entry]
    }

    /// Adds to `actors` those of both entries of each pair. The new ones are made in the order of the store, which is
    /// then read in one sweep.
    #[inline(always)]
    pub fn cast_all(&mut self, pairs: &[[Entry; 2]], spot: impl Fn(Entry) -> Spot, actors: &mut Vec<[ActorIndex; 2]>) {
        const WORD: usize = u64::BITS as usize;
        let (actor_of, kick, start) = (&mut *self.actor_of, self.kick, self.start);
        for &entry in pairs.as_flattened() {
            actor_of[entry] = actor_of[entry].min(ActorIndex::WANTED);
        }
        let (residents, guests) = actor_of.split_at_mut(self.residents.len());
        for (first_entry, columns, actor_of) in
            [(0, self.residents, residents), (self.residents.len(), self.guests, guests)]
        {
            let balls = columns.slices();
            for (word, actor_of) in actor_of.chunks_mut(WORD).enumerate() {
                let is_wanted = |(index, &actor): (usize, &ActorIndex)| u64::from(actor == ActorIndex::WANTED) << index;
                let wanted = actor_of.iter().enumerate().map(is_wanted).fold(0, |all, bit| all | bit);
                let first_actor = self.actors.len();
                let mut next = first_actor as u32..;
                self.actors.extend(set_bits(wanted).map(
                    #[inline(always)]
                    |index| {
                        let place = word * WORD + index as usize;
                        let entry = Entry((first_entry + place) as u32);
                        actor_of[index as usize] = ActorIndex(next.start);
                        next.start += 1;
                        Actor::new(balls.body(place, kick), entry, spot(entry), start)
                    },
                ));
            }
        }
        let actor_of = &self.actor_of[..];
        actors.extend(pairs.iter().map(|pair| pair.map(|entry| actor_of[entry])));
    }

    /// Writes the tile's own balls as they are at the end of the window, each at its entry. The departed are among them.
    #[inline(always)]
    pub fn write(&self, job: &Job, target: &mut Columns) {
        let (rules, is_last, residents) = (job.arena.rules, job.is_last_window(), self.residents.len());
        let end = is_last.then_some(rules.dt);
        // First every ball as if it had not collided, and then the actors again. A choice for each would be mispredicted.
        target.refit(self.first_copy, self.common_size, !is_last);
        target.set_undisturbed(0, self.residents, residents, self.kick, end);
        target.set_undisturbed(residents, self.guests, self.first_copy - residents, self.kick, end);
        let (motions, tags) = (&mut target.motions[..self.first_copy], &mut target.tags[..self.first_copy]);
        for Actor { body, entry, .. } in self.actors.iter() {
            let place = entry.0 as usize;
            if place < motions.len() {
                let ball = if is_last { rules.end_step(body) } else { body.as_stored() };
                motions[place] = Motion { position: ball.position, velocity: ball.velocity };
                match is_last {
                    true => tags[place].recent_hits = body.hits,
                    false => target.progress[place] = Progress { time: body.time, hits: body.hits },
                }
                if let Some(rest) = target.rests.get_mut(place) {
                    rest.calm = body.calm;
                }
            }
        }
    }
}
