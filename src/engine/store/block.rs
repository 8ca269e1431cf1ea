//! The balls that one tile wrote, with bounds on runs of them.

use std::ops::Range;

use fearless_simd::{Fallback, f64x4, prelude::*};

use super::bits::Bits;
use super::columns::{Columns, Size, Sizes, StoredBall};
use super::extent::Extent;
use crate::engine::prefetch::prefetch;
use crate::geometry::{Circle, Rect, Vec2, larger};
use crate::model::{Calm, Checksum, Contacts};

/// Consecutive balls that share one [`Extent`].
const CHUNK_BALLS: usize = 16;
/// Consecutive chunks that share another.
const GROUP_CHUNKS: usize = 16;

/// Its alignment keeps two threads' blocks off one cache line.
#[derive(Clone, Debug)]
#[repr(align(128))]
pub(crate) struct Block {
    columns: Columns,
    chunks: Vec<Extent>,
    groups: Vec<Extent>,
    extent: Extent,
    /// The places of the balls that are awake. Only in a world that settles.
    awake: Bits,
}

impl Default for Block {
    fn default() -> Self {
        let (columns, chunks, groups, awake) = Default::default();
        Self { columns, chunks, groups, extent: Extent::EMPTY, awake }
    }
}

impl Block {
    /// A block of balls between steps.
    pub fn new(balls: impl ExactSizeIterator<Item = StoredBall>) -> Self {
        let mut block = Self::default();
        block.refill(balls);
        block
    }

    /// Replaces all the balls between steps.
    pub fn refill(&mut self, balls: impl ExactSizeIterator<Item = StoredBall>) {
        let mut balls = balls.peekable();
        let first_size = balls.peek().map(|first| Size::of(&first.ball));
        self.rewrite(Fallback::new(), 0.0, |columns| {
            columns.refit(balls.len(), Some(first_size.unwrap_or_default()), false);
            balls.enumerate().for_each(|(place, stored)| columns.set(place, stored));
        });
    }

    /// Lets `write` change the balls. In the middle of a step, the new extents hold at `now`.
    #[inline(always)]
    pub fn rewrite<S: Simd>(&mut self, simd: S, now: f64, write: impl FnOnce(&mut Columns)) {
        write(&mut self.columns);
        self.chunks.clear();
        for first in (0..self.len()).step_by(CHUNK_BALLS) {
            self.chunks.push(extent_of(simd, &self.columns, first..self.len().min(first + CHUNK_BALLS), now));
        }
        self.groups.clear();
        self.groups.extend(self.chunks.chunks(GROUP_CHUNKS).map(Extent::around));
        self.extent = Extent::around(&self.groups);
        let contacts = self.columns.calms.as_slice().and(self.columns.contacts.as_slice()).unwrap_or_default();
        self.awake.refill(contacts, |contacts| !contacts.is_asleep());
    }

    pub fn len(&self) -> usize {
        self.columns.len()
    }

    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    pub fn extent(&self) -> &Extent {
        &self.extent
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> StoredBall {
        self.columns.get(place)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = StoredBall> {
        (0..self.len()).map(|place| self.get(place))
    }

    /// `id_of` gives each ball's id among all that there are.
    pub fn checksum(&self, id_of: impl Fn(u32) -> usize) -> Checksum {
        Checksum::of(self.iter().map(|stored| (id_of(stored.id), stored.ball)))
    }

    /// Replaces a ball between steps, or adds one if `place` is the length.
    pub fn set(&mut self, place: usize, stored: StoredBall) {
        self.columns.set(place, stored);
        if stored.calm.is_some() {
            self.awake.set(place, !stored.is_asleep());
        }
        self.chunks.resize(self.len().div_ceil(CHUNK_BALLS), Extent::EMPTY);
        self.groups.resize(self.chunks.len().div_ceil(GROUP_CHUNKS), Extent::EMPTY);
        let (own, chunk) = (extent_of(Fallback::new(), &self.columns, place..place + 1, 0.0), place / CHUNK_BALLS);
        for extent in [&mut self.chunks[chunk], &mut self.groups[chunk / GROUP_CHUNKS], &mut self.extent] {
            *extent = extent.union(own);
        }
    }

    /// Removes a ball between steps. The last takes its place.
    pub fn swap_remove(&mut self, place: usize) {
        let last = self.len() - 1;
        self.set(place, self.get(last));
        self.awake.set(last, false);
        self.columns.remove(std::iter::once(last));
        self.chunks.truncate(last.div_ceil(CHUNK_BALLS));
        self.groups.truncate(self.chunks.len().div_ceil(GROUP_CHUNKS));
    }

    /// Gives each ball a new id between steps, and moves those that get none to `removed`.
    pub fn renumber(&mut self, new_id: impl Fn(u32) -> Option<u32>, removed: &mut Vec<StoredBall>) {
        if self.columns.tags.iter().all(|tag| new_id(tag.id).is_some()) {
            return self.columns.tags.iter_mut().for_each(|tag| tag.id = new_id(tag.id).unwrap_or(tag.id));
        }
        removed.extend(self.iter().filter(|stored| new_id(stored.id).is_none()));
        let kept: Vec<_> =
            self.iter().filter_map(|stored| Some(StoredBall { id: new_id(stored.id)?, ..stored })).collect();
        self.refill(kept.into_iter());
    }

    /// The places of the balls that are awake, in a world that settles.
    pub fn awake(&self) -> &Bits {
        &self.awake
    }

    /// Lets `visit` change the rest of each ball that is awake in a world that settles. It must put none to sleep.
    #[inline(always)]
    pub fn update_awake(&mut self, mut visit: impl FnMut(Circle, &mut Contacts, &mut Calm)) {
        for place in self.awake.iter() {
            let disc = self.columns.disc(place);
            visit(disc, &mut self.columns.contacts.insert()[place], &mut self.columns.calms.insert()[place]);
        }
    }

    /// Changes the rest of a ball in a world that settles. If that puts it to sleep, it is stopped.
    #[inline(always)]
    pub fn change_rest(&mut self, place: usize, change: impl FnOnce(&mut Contacts, &mut Calm)) {
        let columns = &mut self.columns;
        change(&mut columns.contacts.insert()[place], &mut columns.calms.insert()[place]);
        self.awake.set(place, !columns.is_asleep(place));
        if columns.is_asleep(place) {
            (columns.motions[place].velocity, columns.tags[place].recent_hits) = (Vec2::ZERO, 0);
        }
    }

    /// Visits the places of each chunk whose extent is `wanted`. It skips a run of chunks if the extent around them all
    /// is not wanted.
    #[inline(always)]
    pub fn for_each_chunk(&self, wanted: impl Fn(&Extent) -> bool, mut visit: impl FnMut(Range<usize>)) {
        if !wanted(&self.extent) {
            return;
        }
        let groups = self.chunks.chunks(GROUP_CHUNKS).enumerate().filter(|&(group, _)| wanted(&self.groups[group]));
        groups.clone().for_each(|(_, chunks)| prefetch(chunks));
        for (group, chunks) in groups {
            for (chunk, _) in (group * GROUP_CHUNKS..).zip(chunks).filter(|(_, extent)| wanted(extent)) {
                visit(chunk * CHUNK_BALLS..self.len().min((chunk + 1) * CHUNK_BALLS));
            }
        }
    }
}

/// Of x, y, vx and vy.
struct Extremes<S: Simd> {
    least: f64x4<S>,
    most: f64x4<S>,
}

impl<S: Simd> Extremes<S> {
    #[inline(always)]
    fn include(&mut self, center: Vec2, velocity: Vec2) {
        let numbers = f64x4::load_array(self.least.token(), [center.x, center.y, velocity.x, velocity.y]);
        (self.least, self.most) = (self.least.min(numbers), self.most.max(numbers));
    }
}

#[inline(always)]
fn extent_of<S: Simd>(simd: S, columns: &Columns, places: Range<usize>, now: f64) -> Extent {
    let mut extremes =
        Extremes { least: f64x4::splat(simd, f64::INFINITY), most: f64x4::splat(simd, f64::NEG_INFINITY) };
    let motions = &columns.motions[places.clone()];
    match (columns.progress.as_slice(), motions.first_chunk::<CHUNK_BALLS>()) {
        (Some(progress), _) => {
            for (motion, progress) in motions.iter().zip(&progress[places.clone()]) {
                extremes.include(motion.position_after(now - progress.time), motion.velocity);
            }
        }
        // A known length lets the compiler unroll the loop.
        (None, Some(whole_chunk)) => {
            for motion in whole_chunk {
                extremes.include(motion.position, motion.velocity);
            }
        }
        (None, None) => {
            for motion in motions {
                extremes.include(motion.position, motion.velocity);
            }
        }
    }
    let radius = match columns.sizes() {
        Sizes::Shared(size) => size.radius,
        Sizes::PerBall(sizes) => sizes[places].iter().map(|size| size.radius).fold(0.0, larger),
    };
    let Extremes { least, most } = extremes;
    let speeds = most.max(-least);
    Extent {
        centers: Rect::new(least[0], least[1], most[0], most[1]),
        radius,
        speed: larger(speeds[2], speeds[3]).abs(),
    }
}
