//! The balls that a tile simulates in a window: its own, and copies of those in its halo.
//!
//! Most stay where they are in the store, and are only read. A ball becomes an [`ActiveBall`], which can change, once it
//! reaches an exact test.

use std::ops::Range;

use super::history::BallHistory;
use super::index::{ActiveIndex, Entry, Slot, indexes, set_bits};
use super::nearest_image::NearestImage;
use super::window::WindowJob;
use crate::engine::step::Absorbed;
use crate::engine::store::{Block, Columns, Progress, Size};
use crate::geometry::{Rect, Vec2};
use crate::physics::{Body, Motion, Rules};

/// A ball that may collide, with all that its collision needs, in two cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct ActiveBall {
    pub body: Body,
    pub history: BallHistory,
    pub in_grid: GridPosition,
}

/// Where the grid of this span has a ball.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct GridPosition {
    pub slot: Slot,
    pub binned_at: [f32; 2],
}

impl ActiveBall {
    /// For a ball that has not collided since the window's `start`.
    #[inline(always)]
    fn new(body: Body, in_grid: GridPosition, start: f64) -> Self {
        Self { body, history: BallHistory::starting_at(body.position_at(start)), in_grid }
    }
}

const _: () = assert!(size_of::<ActiveBall>() == 128);

indexes!(ActiveIndex, ActiveBall);

/// A chunk of another block that reaches into a tile's zone.
#[derive(Debug)]
struct Nearby {
    block: usize,
    places: Range<usize>,
    /// A bit for each of its balls that is in the tile's region, and for each that is only in the halo.
    arrivals: u64,
    copies: u64,
}

/// Kept from one tile to the next, so that gathering need not allocate.
#[derive(Debug, Default)]
pub(crate) struct GatherBuffers {
    /// The tile's zone, and its images that reach into the world.
    zones: Vec<Rect>,
    nearby: Vec<Nearby>,
    copied: Columns,
    /// The balls of the tile's own block that have left its region, and so count as halo copies.
    departed: Vec<Entry>,
    active_of: Vec<ActiveIndex>,
    active_balls: Vec<ActiveBall>,
    active_entries: Vec<Entry>,
}

/// In the order of their entries: the tile's own block, the balls that have come into its region, and its halo.
pub(crate) struct LocalBalls<'a> {
    /// The block that this tile wrote last time. It is read in place.
    in_place: &'a Columns,
    /// Copied from other blocks.
    copied: &'a Columns,
    /// In order. When the events are resolved, the tile's own balls that were absorbed join them.
    departed: &'a mut Vec<Entry>,
    /// The entries from this one on are copies.
    first_copy: usize,
    /// The size of the tile's own balls, if they are known to share one.
    shared_size: Option<Size>,
    /// By entry.
    active_of: &'a mut [ActiveIndex],
    pub active_balls: &'a mut Vec<ActiveBall>,
    /// The entry of each of those.
    pub active_entries: &'a mut Vec<Entry>,
    pub nearest_image: NearestImage,
    /// Around all the centres at the start of the span, each at its nearest image.
    pub bounds: Rect,
    kick: Vec2,
    start: f64,
}

impl<'a> LocalBalls<'a> {
    /// Lists the balls in `zone`. The tile owns those whose centres begin the window in `region`.
    #[inline(always)]
    pub fn gather(
        region: Rect,
        zone: Rect,
        own_block: Option<&'a Block>,
        job: &WindowJob,
        memory: &'a mut GatherBuffers,
    ) -> Self {
        let GatherBuffers { zones, nearby, copied, departed, active_of, active_balls, active_entries } = memory;
        let start = job.window.start;
        let (seams, world) = (&job.context.rules.seams, &job.context.rules.bounds);
        let nearest_image = NearestImage::new(&NearestImage::outline(&region, seams), seams);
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
        // The tile's own block is read in place, unless some of its balls have left the zone.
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
        let in_place = own_block.map_or(Columns::EMPTY, Block::columns);
        nearby.clear();
        let is_other = |block: &Block| own_block.is_none_or(|own| !std::ptr::eq(own, block));
        for (index, block) in job.source.blocks().iter().enumerate().filter(|(_, block)| is_other(block)) {
            block.for_each_chunk(
                |extent| zones.iter().any(|zone| extent.centers.overlaps(zone)),
                |places| {
                    block.columns().prefetch(places.clone());
                    nearby.push(Nearby { block: index, places, arrivals: 0, copies: 0 });
                },
            );
        }

        for chunk in nearby.iter_mut() {
            let columns = job.source.blocks()[chunk.block].columns();
            let [in_region, in_zone] = columns.centers_within(chunk.places.clone(), start, [region, home_zone]);
            let in_zone = in_zone | in_zones(columns, chunk.places.clone(), &zones[1..]);
            (chunk.arrivals, chunk.copies) = (in_region, in_zone & !in_region);
        }
        copied.clear();
        let copy_nearby = |copied: &mut Columns, wanted: fn(&Nearby) -> u64| {
            for chunk in nearby.iter().filter(|chunk| wanted(chunk) != 0) {
                copied.copy(
                    job.source.blocks()[chunk.block].columns(),
                    set_bits(wanted(chunk)).map(|index| chunk.places.start + index as usize),
                );
            }
        };
        copy_nearby(copied, |chunk| chunk.arrivals);
        let first_copy = in_place.len() + copied.len();
        let mut own_sizes = in_place.sizes_in_use().iter().chain(copied.sizes_in_use());
        let shared_size = own_sizes.next().copied().filter(|first| own_sizes.all(|size| size == first));
        copy_nearby(copied, |chunk| chunk.copies);

        departed.clear();
        if let Some(block) = own_block {
            block.for_each_chunk(
                |extent| !region.surrounds(&extent.centers),
                |places| {
                    let [staying] = in_place.centers_within(places.clone(), start, [region]);
                    let leaving = !staying & !(u64::MAX << places.len());
                    departed.extend(set_bits(leaving).map(|index| Entry(places.start as u32 + index)));
                },
            );
        }

        active_balls.clear();
        active_entries.clear();
        active_of.clear();
        active_of.resize(in_place.len() + copied.len(), ActiveIndex::NONE);
        let staying = own_block.map_or(Rect::NOWHERE, |block| block.extent().centers.clamped_to(&region));
        let leaving = departed.iter().map(|entry| in_place.center(entry.0 as usize, start));
        let others = leaving.chain((0..copied.len()).map(|place| copied.center(place, start)));
        let bounds = others.fold(staying, |bounds, center| bounds.including(nearest_image.of(center)));
        Self {
            in_place,
            copied,
            departed,
            first_copy,
            shared_size,
            active_of,
            active_balls,
            active_entries,
            nearest_image,
            bounds,
            kick: job.context.rules.half_kick(),
            start,
        }
    }

    pub fn len(&self) -> usize {
        self.active_of.len()
    }

    /// The share of the balls that did not come from this tile's own block, or are leaving it.
    pub fn turnover(&self) -> f64 {
        (self.first_copy - self.in_place.len() + self.departed.len()) as f64 / self.len() as f64
    }

    pub fn owned(&self) -> usize {
        self.first_copy - self.departed.len()
    }

    /// The first copy, and the departed. The tile owns every entry before that copy, except the departed.
    pub fn ownership(&self) -> (Entry, &[Entry]) {
        (Entry(self.first_copy as u32), self.departed)
    }

    /// The columns that hold an entry, and its place there.
    #[inline(always)]
    fn locate(&self, Entry(entry): Entry) -> (&'a Columns, usize) {
        match (entry as usize).checked_sub(self.in_place.len()) {
            None => (self.in_place, entry as usize),
            Some(place) => (self.copied, place),
        }
    }

    /// A ball as it began the window.
    #[inline(always)]
    fn first_body(&self, entry: Entry) -> Body {
        let (columns, place) = self.locate(entry);
        columns.body(place, self.kick)
    }

    pub fn is_all_asleep(&self) -> bool {
        self.in_place.is_all_asleep() && self.copied.is_all_asleep()
    }

    /// Whether a ball began the window asleep, and has been in no exact test since.
    #[inline(always)]
    pub fn sleeps_undisturbed(&self, entry: Entry) -> bool {
        let (columns, place) = self.locate(entry);
        columns.is_asleep(place) && self.active_of(entry).is_none()
    }

    /// Where a ball began the window.
    #[inline(always)]
    pub fn first_center(&self, entry: Entry) -> Vec2 {
        let (columns, place) = self.locate(entry);
        columns.center(place, self.start)
    }

    /// A ball as it is now, and its history so far.
    #[inline(always)]
    pub fn current(&self, entry: Entry) -> (Body, BallHistory) {
        match self.active_of[entry] {
            ActiveIndex::NONE => {
                let body = self.first_body(entry);
                (body, BallHistory::starting_at(body.position_at(self.start)))
            }
            index => (self.active_balls[..][index].body, self.active_balls[..][index].history),
        }
    }

    /// The same once the window's events are resolved, with the history extended to the window's end.
    #[inline(always)]
    pub fn at_end(&self, entry: Entry, job: &WindowJob) -> (Body, BallHistory) {
        let (body, history) = self.current(entry);
        (body, history.extended_to(body.position_at(job.window.end), body.velocity, job.time_slack()))
    }

    /// `count` balls or fewer, spread evenly.
    pub fn sample(&self, count: usize) -> impl ExactSizeIterator<Item = Body> {
        (0..self.len() as u32).step_by(self.len().div_ceil(count)).map(|entry| self.current(Entry(entry)).0)
    }

    /// Visits each entry, with its motion, the time of that, and its radius. An active ball is visited again as it is now.
    #[inline(always)]
    #[expect(clippy::redundant_closure, reason = "only a closure can be marked as always inlined")]
    pub fn for_each_motion(&self, mut visit: impl FnMut(usize, Motion, f64, f64)) {
        self.in_place.for_each_motion(
            self.kick,
            #[inline(always)]
            |place, motion, time, radius| visit(place, motion, time, radius),
        );
        self.copied.for_each_motion(
            self.kick,
            #[inline(always)]
            |place, motion, time, radius| visit(self.in_place.len() + place, motion, time, radius),
        );
        for (ActiveBall { body, .. }, entry) in self.active_balls.iter().zip(self.active_entries.iter()) {
            visit(entry.0 as usize, body.motion(), body.time, body.radius);
        }
    }

    /// Whether `now` is the start of the window, and no ball has been changed.
    pub fn is_as_gathered(&self, now: f64) -> bool {
        now == self.start && self.active_balls.is_empty()
    }

    /// [`for_each_motion`](Self::for_each_motion) for at least the balls that began outside the region, as they began.
    #[inline(always)]
    pub fn for_each_outsider(&self, mut visit: impl FnMut(usize, Motion, f64, f64)) {
        self.copied.for_each_motion(
            self.kick,
            #[inline(always)]
            |place, motion, time, radius| visit(self.in_place.len() + place, motion, time, radius),
        );
        for &entry in self.departed.iter() {
            let body = self.first_body(entry);
            visit(entry.0 as usize, body.motion(), body.time, body.radius);
        }
    }

    /// Makes the bounds hold at `now`.
    #[inline(always)]
    pub fn update_bounds(&mut self, now: f64) {
        self.bounds = Rect::bounding(
            (0..self.len() as u32).map(|entry| self.nearest_image.of(self.current(Entry(entry)).0.position_at(now))),
        );
    }

    /// The index of a ball among the active ones, if it is active.
    #[inline(always)]
    pub fn active_of(&self, entry: Entry) -> Option<ActiveIndex> {
        Some(self.active_of[entry]).filter(|&active| active != ActiveIndex::NONE)
    }

    /// Makes a ball active, if it is not yet. `in_grid` says where the grid has an entry.
    #[inline(always)]
    pub fn activate(&mut self, entry: Entry, in_grid: impl FnOnce(Entry) -> GridPosition) -> ActiveIndex {
        if self.active_of[entry] == ActiveIndex::NONE {
            self.active_of[entry] = ActiveIndex(self.active_balls.len() as u32);
            self.active_balls.push(ActiveBall::new(self.first_body(entry), in_grid(entry), self.start));
            self.active_entries.push(entry);
        }
        self.active_of[entry]
    }

    /// Gives a ball an index among the active ones, if it has none. It must then be [completed](Self::complete).
    #[inline(always)]
    pub fn enrol(&mut self, entry: Entry) -> ActiveIndex {
        // Whether it is new would be mispredicted, so it is listed either way.
        let (active, next) = (&mut self.active_of[entry], self.active_entries.len());
        let is_new = *active == ActiveIndex::NONE;
        *active = (*active).min(ActiveIndex(next as u32));
        self.active_entries.push(entry);
        self.active_entries.truncate(next + usize::from(is_new));
        *active
    }

    /// Makes all the balls that have been enrolled active.
    #[inline(always)]
    pub fn complete(&mut self, in_grid: impl Fn(Entry) -> GridPosition) {
        for index in self.active_balls.len()..self.active_entries.len() {
            let entry = self.active_entries[index];
            self.active_balls.push(ActiveBall::new(self.first_body(entry), in_grid(entry), self.start));
        }
    }

    /// Makes both balls of each pair active, and adds their indices to `active_pairs`. It goes in the order of the store,
    /// which is then read in one sweep.
    #[inline(always)]
    pub fn activate_all(
        &mut self,
        pairs: &[[Entry; 2]],
        in_grid: impl Fn(Entry) -> GridPosition,
        active_pairs: &mut Vec<[ActiveIndex; 2]>,
    ) {
        const WORD: usize = u64::BITS as usize;
        let (active_of, kick, start) = (&mut *self.active_of, self.kick, self.start);
        for &entry in pairs.as_flattened() {
            active_of[entry] = active_of[entry].min(ActiveIndex::WANTED);
        }
        let (in_place, copied) = active_of.split_at_mut(self.in_place.len());
        for (first_entry, columns, active_of) in
            [(0, self.in_place, in_place), (self.in_place.len(), self.copied, copied)]
        {
            for (word, active_of) in active_of.chunks_mut(WORD).enumerate() {
                let is_wanted =
                    |(index, &active): (usize, &ActiveIndex)| u64::from(active == ActiveIndex::WANTED) << index;
                let wanted = active_of.iter().enumerate().map(is_wanted).fold(0, |all, bit| all | bit);
                let first_new = self.active_balls.len();
                let mut next = first_new as u32..;
                self.active_balls.extend(set_bits(wanted).map(
                    #[inline(always)]
                    |index| {
                        let place = word * WORD + index as usize;
                        let entry = Entry((first_entry + place) as u32);
                        active_of[index as usize] = ActiveIndex(next.start);
                        next.start += 1;
                        self.active_entries.push(entry);
                        ActiveBall::new(columns.body(place, kick), in_grid(entry), start)
                    },
                ));
            }
        }
        let active_of = &self.active_of[..];
        active_pairs.extend(pairs.iter().map(|pair| pair.map(|entry| active_of[entry])));
    }

    /// Gives up the tile's own balls that have been absorbed, and adds them to `absorbed`.
    pub fn drop_absorbed(&mut self, rules: &Rules, absorbed: &mut Vec<Absorbed>) {
        let earlier = self.departed.len();
        for (ActiveBall { body, .. }, &entry) in self.active_balls.iter().zip(self.active_entries.iter()) {
            let is_own =
                || (entry.0 as usize) < self.first_copy && self.departed[..earlier].binary_search(&entry).is_err();
            if rules.is_absorbed(body) && is_own() {
                let (columns, place) = self.locate(entry);
                absorbed.push(Absorbed::new(body, columns.calms.get(place)));
                self.departed.push(entry);
            }
        }
        self.departed.sort_unstable();
    }

    /// Writes the tile's own balls as they are at the end of the window, each at its entry. The departed are among them.
    #[inline(always)]
    pub fn write(&self, job: &WindowJob, target: &mut Columns) {
        let (rules, is_last, in_place) = (&job.context.rules, job.is_last_window(), self.in_place.len());
        let end = is_last.then_some(rules.dt);
        // First every ball as if it had not collided, and then the active ones again. A choice for each would be mispredicted.
        target.refit(self.first_copy, self.shared_size, !is_last);
        target.set_undisturbed(0, self.in_place, in_place, self.kick, end);
        target.set_undisturbed(in_place, self.copied, self.first_copy - in_place, self.kick, end);
        let (motions, tags) = (&mut target.motions[..self.first_copy], &mut target.tags[..self.first_copy]);
        for (ActiveBall { body, .. }, entry) in self.active_balls.iter().zip(self.active_entries.iter()) {
            let place = entry.0 as usize;
            if place < motions.len() {
                let ball = if is_last { rules.end_step(body) } else { body.as_stored() };
                motions[place] = Motion::of(&ball);
                match is_last {
                    true => tags[place].recent_hits = body.all_hits(),
                    false => target.progress.insert()[place] = Progress { time: body.time, hits: body.hits },
                }
                if let Some(contacts) = target.contacts.get_mut(place) {
                    *contacts =
                        if is_last { body.contacts.at_end_of_step(rules.dt - body.time) } else { body.contacts };
                }
            }
        }
    }
}
