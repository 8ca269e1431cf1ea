//! Balls in columns, so that a pass reads only what it needs.

use std::ops::Range;

use super::optional_column::OptionalColumn;
use crate::engine::prefetch::prefetch;
use crate::geometry::{Circle, Rect, Vec2};
use crate::model::{Ball, Calm, Contacts};
use crate::physics::{Body, Motion, Rules};

/// A ball, with what the next step needs to know about it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct StoredBall {
    pub ball: Ball,
    /// The engine's own id, which is its row in the world's registry.
    pub id: u32,
    /// Its collisions in the last whole substep.
    pub recent_hits: u32,
    /// Only in a lossy world.
    pub contacts: Option<Contacts>,
    /// Only in a world that settles.
    pub calm: Option<Calm>,
}

impl StoredBall {
    /// A ball with no past.
    pub fn new(ball: Ball, id: u32, rules: &Rules) -> Self {
        let (contacts, calm) =
            (rules.is_lossy.then(Contacts::default), rules.settles.then(|| Calm::stirred_at(ball.position)));
        Self { ball, id, recent_hits: 0, contacts, calm }
    }

    #[inline(always)]
    pub fn is_asleep(&self) -> bool {
        self.contacts.is_some_and(|contacts| contacts.is_asleep())
    }

    #[inline(always)]
    pub fn disc(&self) -> Circle {
        Circle::new(self.ball.position, self.ball.radius)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Size {
    pub radius: f64,
    pub mass: f64,
}

impl Size {
    pub fn of(&Ball { radius, mass, .. }: &Ball) -> Self {
        Self { radius, mass }
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Tag {
    pub id: u32,
    pub recent_hits: u32,
}

/// How far a ball has come, between two windows of one step.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub(crate) struct Progress {
    /// The time at which it was as stored.
    pub time: f64,
    pub hits: u32,
}

/// The sizes of a block's balls.
#[derive(Clone, Copy)]
pub(crate) enum Sizes<'a> {
    Shared(Size),
    PerBall(&'a [Size]),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    pub motions: Vec<Motion>,
    pub tags: Vec<Tag>,
    /// Without this column, every ball has the `shared_size`.
    own_sizes: OptionalColumn<Size>,
    shared_size: Size,
    /// Present in the middle of a step.
    pub progress: OptionalColumn<Progress>,
    /// Present in a lossy world.
    pub contacts: OptionalColumn<Contacts>,
    /// Present in a world that settles.
    pub calms: OptionalColumn<Calm>,
}

impl Columns {
    pub const EMPTY: &Self = &Self {
        motions: Vec::new(),
        tags: Vec::new(),
        own_sizes: OptionalColumn::ABSENT,
        shared_size: Size { radius: 0.0, mass: 0.0 },
        progress: OptionalColumn::ABSENT,
        contacts: OptionalColumn::ABSENT,
        calms: OptionalColumn::ABSENT,
    };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.motions.len()
    }

    #[inline(always)]
    pub fn sizes(&self) -> Sizes<'_> {
        self.own_sizes.as_slice().map_or(Sizes::Shared(self.shared_size), Sizes::PerBall)
    }

    #[inline(always)]
    pub fn size(&self, place: usize) -> Size {
        self.own_sizes.get(place).unwrap_or(self.shared_size)
    }

    /// Every size that a ball has, perhaps more than once.
    #[inline(always)]
    pub fn sizes_in_use(&self) -> &[Size] {
        self.own_sizes.as_slice().unwrap_or(&std::slice::from_ref(&self.shared_size)[..self.len().min(1)])
    }

    /// Makes room for `count` balls, each of which must then be set. A steady step neither allocates nor wastes here.
    pub fn refit(&mut self, count: usize, shared_size: Option<Size>, is_mid_step: bool) {
        fn refit<T: Copy + Default>(column: &mut Vec<T>, count: usize) {
            if !(count..=2 * count + 64).contains(&column.capacity()) {
                *column = Vec::new();
                column.reserve_exact(count + count / 16 + 32);
            }
            column.resize(count, T::default());
        }
        refit(&mut self.motions, count);
        refit(&mut self.tags, count);
        self.shared_size = shared_size.unwrap_or_default();
        if shared_size.is_none() {
            refit(self.own_sizes.insert(), count)
        } else {
            self.own_sizes.make_absent()
        }
        if is_mid_step {
            refit(self.progress.insert(), count)
        } else {
            self.progress.make_absent()
        }
        self.contacts.make_absent();
        self.calms.make_absent();
    }

    /// Starts to fetch the balls at `places`.
    #[inline(always)]
    pub fn prefetch(&self, places: Range<usize>) {
        prefetch(&self.motions[places.clone()]);
        prefetch(&self.tags[places.clone()]);
        self.own_sizes.as_slice().inspect(|sizes| prefetch(&sizes[places.clone()]));
        self.progress.as_slice().inspect(|progress| prefetch(&progress[places]));
    }

    pub fn clear(&mut self) {
        self.motions.clear();
        self.tags.clear();
        self.own_sizes.make_absent();
        self.progress.make_absent();
        self.contacts.make_absent();
        self.calms.make_absent();
    }

    /// Adds the balls at `places` of `source`, each with a size of its own.
    #[inline(always)]
    pub fn copy(&mut self, source: &Self, places: impl Iterator<Item = usize>) {
        let sizes = self.own_sizes.insert();
        for place in places {
            self.motions.push(source.motions[place]);
            self.tags.push(source.tags[place]);
            sizes.push(source.size(place));
            self.progress.extend_from(&source.progress, [place]);
            self.contacts.extend_from(&source.contacts, [place]);
            self.calms.extend_from(&source.calms, [place]);
        }
    }

    /// Removes the balls at `places`, which must be in order. The others keep their order.
    pub fn remove(&mut self, places: impl Iterator<Item = usize> + Clone) {
        fn close_gaps<T: Copy>(column: Option<&mut Vec<T>>, places: impl Iterator<Item = usize> + Clone) {
            let (Some(column), mut gaps) = (column, 0) else { return };
            for (place, next) in places.clone().zip(places.skip(1).chain([column.len()])) {
                column.copy_within(place + 1..next, place - gaps);
                gaps += 1;
            }
            column.truncate(column.len() - gaps);
        }
        close_gaps(Some(&mut self.motions), places.clone());
        close_gaps(Some(&mut self.tags), places.clone());
        close_gaps(self.own_sizes.as_mut(), places.clone());
        close_gaps(self.progress.as_mut(), places.clone());
        close_gaps(self.contacts.as_mut(), places.clone());
        close_gaps(self.calms.as_mut(), places);
    }

    /// Becomes the balls at `places` of `source`.
    pub fn pick(&mut self, source: &Self, places: impl ExactSizeIterator<Item = usize> + Clone) {
        fn pick<T: Copy>(column: &mut [T], source: &[T], places: impl Iterator<Item = usize>) {
            column.iter_mut().zip(places).for_each(|(item, place)| *item = source[place]);
        }
        let (sizes, progress) = (source.own_sizes.as_slice(), source.progress.as_slice());
        self.refit(places.len(), sizes.is_none().then_some(source.shared_size), progress.is_some());
        sizes.inspect(|sizes| pick(self.own_sizes.insert(), sizes, places.clone()));
        progress.inspect(|progress| pick(self.progress.insert(), progress, places.clone()));
        self.contacts.extend_from(&source.contacts, places.clone());
        self.calms.extend_from(&source.calms, places.clone());
        pick(&mut self.motions, &source.motions, places.clone());
        pick(&mut self.tags, &source.tags, places);
    }

    /// From `first` on, sets `count` balls of `source` as they are after a window in which they do not collide. If that
    /// window ends the step, `end` is the step's length. `kick` is added to their velocities at each end of a step.
    #[inline(always)]
    pub fn set_undisturbed(&mut self, first: usize, source: &Self, count: usize, kick: Vec2, end: Option<f64>) {
        let places = first..first + count;
        match (self.own_sizes.as_mut(), source.sizes()) {
            (None, _) => {}
            (Some(sizes), Sizes::Shared(size)) => sizes[places.clone()].fill(size),
            (Some(sizes), Sizes::PerBall(own)) => sizes[places.clone()].copy_from_slice(&own[..count]),
        }
        let motions = self.motions[places.clone()].iter_mut().zip(&source.motions);
        let tags = self.tags[places.clone()].iter_mut().zip(&source.tags);
        match (source.progress.as_slice(), end) {
            // The whole step.
            (None, Some(end)) => {
                motions.for_each(|(new, old)| *new = old.kicked(kick).at_end_of_step(end, kick));
                tags.for_each(|(new, old)| *new = Tag { id: old.id, recent_hits: 0 });
            }
            // Its first window.
            (None, None) => {
                motions.for_each(|(new, old)| *new = old.kicked(kick));
                tags.for_each(|(new, &old)| *new = old);
                self.progress.insert()[places].fill(Progress::default());
            }
            // One in the middle.
            (Some(progress), None) => {
                motions.for_each(|(new, &old)| *new = old);
                tags.for_each(|(new, &old)| *new = old);
                self.progress.insert()[places].copy_from_slice(&progress[..count]);
            }
            // The last.
            (Some(progress), Some(end)) => {
                motions
                    .zip(progress)
                    .for_each(|((new, old), so_far)| *new = old.at_end_of_step(end - so_far.time, kick));
                tags.zip(progress).for_each(|((new, old), so_far)| *new = Tag { id: old.id, recent_hits: so_far.hits });
            }
        }
        if source.contacts.as_slice().is_some() {
            self.carry_rest(first, source, count, end);
        }
    }

    /// The part of [`set_undisturbed`](Self::set_undisturbed) that only a lossy world needs.
    fn carry_rest(&mut self, first: usize, source: &Self, count: usize, end: Option<f64>) {
        self.contacts.extend_from(&source.contacts, 0..count);
        self.calms.extend_from(&source.calms, 0..count);
        for (place, contacts) in self.contacts.insert()[first..].iter_mut().enumerate() {
            if contacts.is_asleep() {
                self.motions[first + place] = source.motions[place];
            } else if let Some(end) = end {
                self.tags[first + place].recent_hits += contacts.earlier_hits;
                *contacts = contacts.at_end_of_step(end - source.progress.get(place).unwrap_or_default().time);
            }
        }
    }

    /// The places of the balls that sleep, and so feel no gravity.
    #[inline(always)]
    pub fn sleepers(&self) -> impl Iterator<Item = usize> {
        let contacts = self.calms.as_slice().and(self.contacts.as_slice()).unwrap_or_default();
        contacts.iter().enumerate().filter(|(_, contacts)| contacts.is_asleep()).map(|(place, _)| place)
    }

    #[inline(always)]
    pub fn is_asleep(&self, place: usize) -> bool {
        self.contacts.get(place).is_some_and(|contacts| contacts.is_asleep())
    }

    pub fn is_all_asleep(&self) -> bool {
        (0..self.len()).all(|place| self.is_asleep(place))
    }

    /// A ball's disc between steps.
    #[inline(always)]
    pub fn disc(&self, place: usize) -> Circle {
        Circle::new(self.motions[place].position, self.size(place).radius)
    }

    /// A ball between steps.
    #[inline(always)]
    pub fn get(&self, place: usize) -> StoredBall {
        let (Motion { position, velocity }, Size { radius, mass }) = (self.motions[place], self.size(place));
        let Tag { id, recent_hits } = self.tags[place];
        StoredBall {
            ball: Ball { position, velocity, radius, mass },
            id,
            recent_hits,
            contacts: self.contacts.get(place),
            calm: self.calms.get(place),
        }
    }

    /// Replaces a ball between steps, or adds one if `place` is the length.
    pub fn set(&mut self, place: usize, StoredBall { ball, id, recent_hits, contacts, calm }: StoredBall) {
        fn set<T: Copy>(column: &mut Vec<T>, count: usize, filler: T, (place, item): (usize, T)) {
            column.resize(count, filler);
            column[place] = item;
        }
        let (count, size) = (self.len().max(place + 1), Size::of(&ball));
        set(&mut self.motions, count, Motion::default(), (place, Motion::of(&ball)));
        set(&mut self.tags, count, Tag::default(), (place, Tag { id, recent_hits }));
        contacts.inspect(|&contacts| set(self.contacts.insert(), count, contacts, (place, contacts)));
        calm.inspect(|&calm| set(self.calms.insert(), count, calm, (place, calm)));
        match self.sizes() {
            Sizes::Shared(shared) if shared == size || count == 1 => self.shared_size = size,
            _ => set(self.own_sizes.insert(), count, self.shared_size, (place, size)),
        }
    }

    /// A ball at the start of a window. If that is the start of a step, one that is awake is given `kick`.
    #[inline(always)]
    pub fn body(&self, place: usize, kick: Vec2) -> Body {
        let (motion, id) = (self.motions[place], self.tags[place].id);
        let Size { radius, mass } = self.size(place);
        let contacts = self.contacts.get(place).unwrap_or_default();
        let (Motion { position, velocity }, Progress { time, hits }) = match self.progress.get(place) {
            Some(progress) => (motion, progress),
            None if contacts.is_asleep() => (motion, Progress::default()),
            None => (motion.kicked(kick), Progress::default()),
        };
        Body::resume(id, &Ball { position, velocity, radius, mass }, contacts, time, hits)
    }

    /// Where a ball is at `now`, which is the start of a window.
    #[inline(always)]
    pub fn center(&self, place: usize, now: f64) -> Vec2 {
        let motion = self.motions[place];
        self.progress.get(place).map_or(motion.position, |progress| motion.position_after(now - progress.time))
    }

    /// For each area, a bit for each of up to 64 `places` whose centre it [owns](Rect::owns) at `now`.
    #[inline(always)]
    pub fn centers_within<const N: usize>(&self, places: Range<usize>, now: f64, areas: [Rect; N]) -> [u64; N] {
        let mut within = [0; N];
        let mut test = |index: usize, center: Vec2| {
            within.iter_mut().zip(&areas).for_each(|(bits, area)| *bits |= u64::from(area.owns(center)) << index);
        };
        match self.progress.as_slice() {
            None => self.motions[places].iter().enumerate().for_each(|(index, motion)| test(index, motion.position)),
            Some(_) => places.enumerate().for_each(|(index, place)| test(index, self.center(place, now))),
        }
        within
    }

    /// Visits each ball's place, its motion and time as in [`body`](Self::body), and its radius.
    ///
    /// The loops have no branches, so that the compiler vectorises them. Sleepers are put right afterwards, by a second
    /// visit without the `kick`.
    #[inline(always)]
    pub fn for_each_motion(&self, kick: Vec2, mut visit: impl FnMut(usize, Motion, f64, f64)) {
        let motions = self.motions.iter().enumerate();
        match (self.sizes(), self.progress.as_slice()) {
            (Sizes::Shared(size), None) => {
                for (place, motion) in motions {
                    visit(place, motion.kicked(kick), 0.0, size.radius);
                }
            }
            (Sizes::PerBall(sizes), None) => {
                for ((place, motion), size) in motions.zip(sizes) {
                    visit(place, motion.kicked(kick), 0.0, size.radius);
                }
            }
            (_, Some(progress)) => {
                for ((place, motion), progress) in motions.zip(progress) {
                    visit(place, *motion, progress.time, self.size(place).radius);
                }
            }
        }
        for place in self.sleepers() {
            visit(place, self.motions[place], 0.0, self.size(place).radius);
        }
    }
}
