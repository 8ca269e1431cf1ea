//! Balls in columns, so that a pass reads only what it needs.

use std::ops::Range;

use crate::engine::prefetch::prefetch;
use crate::geometry::{Rect, Vec2};
use crate::model::{Ball, Calm, Rest};
use crate::physics::Body;

/// A ball, with what the next step needs to know about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StoredBall {
    pub ball: Ball,
    pub id: u32,
    /// Its collisions in the last whole step.
    pub recent_hits: u32,
    /// Only in a world that settles.
    pub rest: Option<Rest>,
}

impl StoredBall {
    #[inline(always)]
    pub fn calm(&self) -> Calm {
        self.rest.unwrap_or_default().calm
    }

    #[inline(always)]
    pub fn is_asleep(&self) -> bool {
        self.calm() == Calm::ASLEEP
    }
}

/// What changes in every step: one vector of four numbers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Motion {
    pub position: Vec2,
    pub velocity: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Size {
    pub radius: f64,
    pub mass: f64,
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

#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    pub motions: Vec<Motion>,
    /// One for each ball, or a single one that they all share.
    pub sizes: Vec<Size>,
    pub tags: Vec<Tag>,
    /// One for each ball in the middle of a step; empty between steps.
    pub progress: Vec<Progress>,
    /// One for each ball in a world that settles, and otherwise empty.
    pub rests: Vec<Rest>,
}

impl Columns {
    pub const EMPTY: &Self =
        &Self { motions: Vec::new(), sizes: Vec::new(), tags: Vec::new(), progress: Vec::new(), rests: Vec::new() };

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.motions.len()
    }

    /// Makes room for `count` balls, each of which must then be set. A steady step neither allocates nor wastes here.
    pub fn refit(&mut self, count: usize, common_size: Option<Size>, is_mid_step: bool) {
        fn refit<T: Copy + Default>(column: &mut Vec<T>, count: usize) {
            if !(count..=2 * count + 64).contains(&column.capacity()) {
                *column = Vec::new();
                column.reserve_exact(count + count / 16 + 32);
            }
            column.resize(count, T::default());
        }
        refit(&mut self.motions, count);
        refit(&mut self.tags, count);
        refit(&mut self.sizes, if common_size.is_some() { count.min(1) } else { count });
        self.rests.clear();
        common_size.into_iter().for_each(|size| self.sizes.fill(size));
        if is_mid_step { refit(&mut self.progress, count) } else { self.progress.clear() }
    }

    /// Starts to fetch the balls at `places`.
    #[inline(always)]
    pub fn prefetch(&self, places: Range<usize>) {
        prefetch(&self.motions[places.clone()]);
        prefetch(&self.tags[places.clone()]);
        prefetch(self.sizes.get(places.clone()).unwrap_or_default());
        prefetch(self.progress.get(places).unwrap_or_default());
    }

    pub fn clear(&mut self) {
        self.motions.clear();
        self.sizes.clear();
        self.tags.clear();
        self.progress.clear();
        self.rests.clear();
    }

    /// Adds the balls at `places` of `source`, each with a size of its own.
    #[inline(always)]
    pub fn copy(&mut self, source: &Self, places: impl Iterator<Item = usize>) {
        for place in places {
            self.motions.push(source.motions[place]);
            self.sizes.push(source.size(place));
            self.tags.push(source.tags[place]);
            if let Some(&progress) = source.progress.get(place) {
                self.progress.push(progress);
            }
            if let Some(&rest) = source.rests.get(place) {
                self.rests.push(rest);
            }
        }
    }

    /// Removes the balls at `places`, which must be in order. The others keep theirs.
    pub fn remove(&mut self, places: impl Iterator<Item = usize> + Clone) {
        fn close_gaps<T: Copy>(column: &mut Vec<T>, places: impl Iterator<Item = usize> + Clone) {
            let mut gaps = 0;
            for (place, next) in places.clone().zip(places.skip(1).chain([column.len()])) {
                column.copy_within(place + 1..next, place - gaps);
                gaps += 1;
            }
            column.truncate(column.len() - gaps);
        }
        if self.sizes.len() == self.len() {
            close_gaps(&mut self.sizes, places.clone());
        }
        if !self.progress.is_empty() {
            close_gaps(&mut self.progress, places.clone());
        }
        if !self.rests.is_empty() {
            close_gaps(&mut self.rests, places.clone());
        }
        close_gaps(&mut self.motions, places.clone());
        close_gaps(&mut self.tags, places);
        self.sizes.truncate(self.len());
    }

    /// Becomes the balls at `places` of `source`.
    pub fn pick(&mut self, source: &Self, places: impl ExactSizeIterator<Item = usize> + Clone) {
        fn pick<T: Copy>(column: &mut [T], source: &[T], places: impl Iterator<Item = usize>) {
            column.iter_mut().zip(places).for_each(|(item, place)| *item = source[place]);
        }
        self.refit(places.len(), source.common_size(), !source.progress.is_empty());
        if source.common_size().is_none() {
            pick(&mut self.sizes, &source.sizes, places.clone());
        }
        if !source.rests.is_empty() {
            self.rests.extend(places.clone().map(|place| source.rests[place]));
        }
        pick(&mut self.progress, &source.progress, places.clone());
        pick(&mut self.motions, &source.motions, places.clone());
        pick(&mut self.tags, &source.tags, places);
    }

    /// From `first` on, sets `count` balls of `source` as they are after a window in which they do not collide. If that
    /// window ends the step, `end` is its length. `kick` is added to their velocities at each end of a step.
    #[inline(always)]
    pub fn set_undisturbed(&mut self, first: usize, source: &Self, count: usize, kick: Vec2, end: Option<f64>) {
        let places = first..first + count;
        match source.common_size() {
            _ if self.common_size().is_some() && self.len() > 1 => {}
            Some(size) => self.sizes[places.clone()].fill(size),
            None => self.sizes[places.clone()].copy_from_slice(&source.sizes[..count]),
        }
        let motions = self.motions[places.clone()].iter_mut().zip(&source.motions);
        let tags = self.tags[places.clone()].iter_mut().zip(&source.tags);
        let kicked = |motion: Motion| Motion { velocity: motion.velocity + kick, ..motion };
        let flown =
            |motion: Motion, time: f64| kicked(Motion { position: motion.position + motion.velocity * time, ..motion });
        match (source.progress.is_empty(), end) {
            (true, Some(end)) => {
                motions.for_each(|(new, &old)| *new = flown(kicked(old), end));
                tags.for_each(|(new, old)| *new = Tag { id: old.id, recent_hits: 0 });
            }
            (false, Some(end)) => {
                motions
                    .zip(&source.progress)
                    .for_each(|((new, &old), progress)| *new = flown(old, end - progress.time));
                tags.zip(&source.progress)
                    .for_each(|((new, old), progress)| *new = Tag { id: old.id, recent_hits: progress.hits });
            }
            (true, None) => {
                motions.for_each(|(new, &old)| *new = kicked(old));
                tags.for_each(|(new, &old)| *new = old);
                self.progress[places].fill(Progress::default());
            }
            (false, None) => {
                motions.for_each(|(new, &old)| *new = old);
                tags.for_each(|(new, &old)| *new = old);
                self.progress[places].copy_from_slice(&source.progress[..count]);
            }
        }
        self.rests.extend(source.rests.iter().take(count));
        for place in source.sleepers().take_while(|&place| place < count) {
            self.motions[first + place] = source.motions[place];
        }
    }

    /// The places of the balls that sleep, and so feel no gravity.
    #[inline(always)]
    pub fn sleepers(&self) -> impl Iterator<Item = usize> {
        self.rests.iter().enumerate().filter(|(_, rest)| rest.is_asleep()).map(|(place, _)| place)
    }

    pub fn is_all_asleep(&self) -> bool {
        self.rests.len() == self.len() && self.rests.iter().all(Rest::is_asleep)
    }

    /// The size of every ball, if they are known to share one.
    #[inline(always)]
    pub fn common_size(&self) -> Option<Size> {
        self.sizes.first().copied().filter(|_| self.sizes.len() == 1)
    }

    #[inline(always)]
    pub fn size(&self, place: usize) -> Size {
        self.sizes[place.min(self.sizes.len() - 1)]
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
            rest: self.rests.get(place).copied(),
        }
    }

    /// Replaces a ball between steps, or adds one if `place` is the length.
    pub fn set(&mut self, place: usize, StoredBall { ball, id, recent_hits, rest }: StoredBall) {
        let (count, size) = (self.len().max(place + 1), Size { radius: ball.radius, mass: ball.mass });
        self.motions.resize(count, Motion::default());
        self.tags.resize(count, Tag::default());
        self.motions[place] = Motion { position: ball.position, velocity: ball.velocity };
        self.tags[place] = Tag { id, recent_hits };
        if let Some(rest) = rest {
            self.rests.resize(count, rest);
            self.rests[place] = rest;
        }
        match self.sizes[..] {
            [] => self.sizes.push(size),
            [common] if common == size => {}
            [first, ..] => {
                self.sizes.resize(count, first);
                self.sizes[place] = size;
            }
        }
    }

    #[inline(always)]
    pub fn slices(&self) -> Slices<'_> {
        Slices {
            motions: &self.motions,
            sizes: &self.sizes,
            tags: &self.tags[..self.len()],
            progress: &self.progress,
            rests: &self.rests,
        }
    }

    /// Where a ball is at `now`, which is the start of a window.
    #[inline(always)]
    pub fn center(&self, place: usize, now: f64) -> Vec2 {
        let Motion { position, velocity } = self.motions[place];
        self.progress.get(place).map_or(position, |progress| position + velocity * (now - progress.time))
    }

    /// For each area, a bit for each of up to 64 `places` whose centre it [owns](Rect::owns) at `now`.
    #[inline(always)]
    pub fn centers_within<const N: usize>(&self, places: Range<usize>, now: f64, areas: [Rect; N]) -> [u64; N] {
        let mut within = [0; N];
        let mut test = |index: usize, center: Vec2| {
            within.iter_mut().zip(&areas).for_each(|(bits, area)| *bits |= u64::from(area.owns(center)) << index);
        };
        match self.progress.is_empty() {
            true => self.motions[places].iter().enumerate().for_each(|(index, motion)| test(index, motion.position)),
            false => places.enumerate().for_each(|(index, place)| test(index, self.center(place, now))),
        }
        within
    }

    /// Visits each ball's place, its motion and time as in [`Slices::body`], and its radius. Each of the loops is
    /// plain enough for the compiler to vectorise, so a sleeper is first given `kick`, and then visited again without.
    #[inline(always)]
    pub fn for_each_motion(&self, kick: Vec2, mut visit: impl FnMut(usize, Motion, f64, f64)) {
        let kicked = |motion: &Motion| Motion { velocity: motion.velocity + kick, ..*motion };
        let motions = self.motions.iter().enumerate();
        match (self.common_size(), self.progress.is_empty()) {
            (Some(size), true) => {
                for (place, motion) in motions {
                    visit(place, kicked(motion), 0.0, size.radius);
                }
            }
            (None, true) => {
                for ((place, motion), size) in motions.zip(&self.sizes) {
                    visit(place, kicked(motion), 0.0, size.radius);
                }
            }
            (_, false) => {
                for ((place, motion), progress) in motions.zip(&self.progress) {
                    visit(place, *motion, progress.time, self.size(place).radius);
                }
            }
        }
        for place in self.sleepers() {
            visit(place, self.motions[place], 0.0, self.size(place).radius);
        }
    }
}

/// [`Columns`] by value, so that a loop can keep them in registers.
#[derive(Clone, Copy)]
pub(crate) struct Slices<'a> {
    motions: &'a [Motion],
    sizes: &'a [Size],
    tags: &'a [Tag],
    progress: &'a [Progress],
    rests: &'a [Rest],
}

impl Slices<'_> {
    /// A ball at the start of a window. If that is the start of a step, one that is awake is given `kick`.
    #[inline(always)]
    pub fn body(&self, place: usize, kick: Vec2) -> Body {
        let (Motion { position, velocity }, Tag { id, recent_hits }) = (self.motions[place], self.tags[place]);
        let Size { radius, mass } = self.sizes[place.min(self.sizes.len().wrapping_sub(1))];
        let calm = self.rests.get(place).map_or(Calm::STIRRED, |rest| rest.calm);
        let (velocity, Progress { time, hits }) = match self.progress.get(place) {
            Some(&progress) => (velocity, progress),
            None if calm == Calm::ASLEEP => (velocity, Progress::default()),
            None => (velocity + kick, Progress::default()),
        };
        Body::resume(id, &Ball { position, velocity, radius, mass }, recent_hits, calm, time, hits)
    }
}
