//! Where the balls live between steps: in blocks of near neighbours, not in id order.

use super::threads::Threads;
use crate::geometry::{Circle, Rect, Shape, Vec2, larger};
use crate::model::{Ball, Checksum};

/// Consecutive balls of a block that share one [`Extent`].
const CHUNK_BALLS: usize = 16;
/// The usual size of a block, and so of a tile, whose working memory then fits in a core's second-level cache.
pub(super) const BLOCK_BALLS: usize = 7000;

/// A ball, with what the next step needs to know about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stored {
    pub ball: Ball,
    pub id: u32,
    /// Its collisions in the last whole step.
    pub recent_hits: u32,
}

/// How far a ball has come, between two windows of one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    /// The time at which it was as stored.
    pub time: f64,
    pub hits: u32,
}

/// Bounds on a group of balls, which let a search skip the group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub centers: Rect,
    pub radius: f64,
    /// The greatest component of any velocity.
    pub speed: f64,
}

impl Extent {
    const EMPTY: Self = Self { centers: Rect::NOWHERE, radius: 0.0, speed: 0.0 };

    /// Of some balls, each with the centre that it has now.
    #[inline(always)]
    fn of<'a>(balls: impl Iterator<Item = (Vec2, &'a Ball)>) -> Self {
        // As maxima only, this compiles to one vector instruction for each ball.
        let (mut most, mut radius) = ([f64::NEG_INFINITY; 6], 0.0);
        for (center, ball) in balls {
            let values = [-center.x, -center.y, center.x, center.y, ball.velocity.x.abs(), ball.velocity.y.abs()];
            most = std::array::from_fn(|index| larger(most[index], values[index]));
            radius = larger(radius, ball.radius);
        }
        Self { centers: Rect::new(-most[0], -most[1], most[2], most[3]), radius, speed: larger(most[4], most[5]) }
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self {
            centers: self.centers.union(&other.centers),
            radius: larger(self.radius, other.radius),
            speed: larger(self.speed, other.speed),
        }
    }

    /// Whether any of the balls may touch `area` now.
    pub fn may_touch(&self, area: &Rect) -> bool {
        self.centers.grown(self.radius * 1.001).overlaps(area)
    }

    /// How far past `centers` any of the balls reaches in `duration`, if none collides.
    #[inline(always)]
    pub fn reach(&self, duration: f64) -> f64 {
        self.radius + self.speed * duration
    }
}

/// The balls that one tile wrote. Its alignment keeps two threads' blocks off one cache line.
#[derive(Clone, Debug)]
#[repr(align(128))]
pub(crate) struct Block {
    pub balls: Vec<Stored>,
    /// One for each ball in the middle of a step; empty between steps.
    pub(super) progress: Vec<Progress>,
    chunks: Vec<Extent>,
    pub extent: Extent,
}

/// A run of near neighbours within a [`Block`].
pub(crate) struct Chunk<'a> {
    pub extent: &'a Extent,
    pub balls: &'a [Stored],
    pub(super) progress: &'a [Progress],
}

impl Default for Block {
    fn default() -> Self {
        Self { balls: Vec::new(), progress: Vec::new(), chunks: Vec::new(), extent: Extent::EMPTY }
    }
}

impl Block {
    /// A block of balls between steps.
    pub fn new(balls: Vec<Stored>) -> Self {
        let mut block = Self { balls, ..Self::default() };
        block.summarise(0.0);
        block
    }

    /// Empties the block and leaves room for about `count` balls, so that a steady step neither allocates nor wastes.
    pub(super) fn reset(&mut self, count: usize, mid_step: bool) {
        fn refit<T>(items: &mut Vec<T>, count: usize) {
            items.clear();
            if !(count..=2 * count + 64).contains(&items.capacity()) {
                *items = Vec::with_capacity(count + count / 16 + 32);
            }
        }
        refit(&mut self.balls, count);
        refit(&mut self.chunks, count.div_ceil(CHUNK_BALLS));
        self.progress.clear();
        if mid_step {
            refit(&mut self.progress, count);
        }
        self.extent = Extent::EMPTY;
    }

    /// Recomputes the extents after the balls have changed. In the middle of a step they hold at `time`.
    #[inline(always)]
    pub(super) fn summarise(&mut self, time: f64) {
        self.chunks.clear();
        let runs = self.balls.chunks(CHUNK_BALLS);
        if self.progress.is_empty() {
            for run in runs {
                self.chunks.push(Extent::of(run.iter().map(|Stored { ball, .. }| (ball.position, ball))));
            }
        } else {
            for (run, progress) in runs.zip(self.progress.chunks(CHUNK_BALLS)) {
                let balls = run.iter().zip(progress).map(|(Stored { ball, .. }, progress)| {
                    (ball.position + ball.velocity * (time - progress.time), ball)
                });
                self.chunks.push(Extent::of(balls));
            }
        }
        self.extent = self.chunks.iter().copied().fold(Extent::EMPTY, Extent::union);
    }

    /// Replaces a ball between steps.
    pub(super) fn replace(&mut self, index: usize, ball: Ball) {
        self.balls[index].ball = ball;
        self.chunks.resize(self.balls.len().div_ceil(CHUNK_BALLS), Extent::EMPTY);
        for extent in [&mut self.chunks[index / CHUNK_BALLS], &mut self.extent] {
            *extent = extent.union(Extent::of([(ball.position, &ball)].into_iter()));
        }
    }

    pub fn checksum(&self) -> Checksum {
        Checksum::of(self.balls.iter().map(|stored| (stored.id as usize, &stored.ball)))
    }

    /// Visits the chunks whose extent passes `wanted`, which must pass any extent that holds one that it passes.
    #[inline(always)]
    pub fn for_each_chunk<'a>(&'a self, wanted: impl Fn(&Extent) -> bool, mut visit: impl FnMut(Chunk<'a>)) {
        if !wanted(&self.extent) {
            return;
        }
        for (index, extent) in self.chunks.iter().enumerate() {
            if wanted(extent) {
                let range = index * CHUNK_BALLS..self.balls.len().min((index + 1) * CHUNK_BALLS);
                let progress = self.progress.get(range.clone()).unwrap_or_default();
                visit(Chunk { extent, balls: &self.balls[range], progress });
            }
        }
    }
}

/// All the balls of a world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    pub blocks: Vec<Block>,
}

impl Store {
    /// Groups balls that are in id order into blocks of near neighbours.
    pub(super) fn load(balls: &[Ball], recent_hits: &[u32], threads: &Threads) -> Self {
        let key = |(id, ball): (usize, &Ball)| ([ball.position.x as f32, ball.position.y as f32], id as u32);
        let mut keys: Vec<_> = balls.iter().enumerate().map(key).collect();
        let stored = |&(_, id): &Key| Stored { ball: balls[id as usize], id, recent_hits: recent_hits[id as usize] };
        // Tiles write into these blocks later, so leave room for a larger one. Untouched room takes no memory.
        let block = |keys: &[Key]| {
            let mut balls = Vec::with_capacity(keys.len() * 3 / 2);
            balls.extend(keys.iter().map(stored));
            Block::new(balls)
        };
        let groups = group_by_place(&mut keys, balls.len().div_ceil(BLOCK_BALLS), threads);
        Self { blocks: threads.map(groups, block) }
    }

    pub fn len(&self) -> usize {
        self.blocks.iter().map(|block| block.balls.len()).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Stored> {
        self.blocks.iter().flat_map(|block| &block.balls)
    }

    /// Gives each ball a new id, and returns those that get none.
    pub(super) fn renumber(&mut self, new_id: impl Fn(u32) -> Option<u32>) -> Vec<Stored> {
        let mut removed = Vec::new();
        for block in &mut self.blocks {
            let earlier = removed.len();
            removed.extend(block.balls.extract_if(.., |stored| new_id(stored.id).map(|id| stored.id = id).is_none()));
            if removed.len() > earlier {
                block.summarise(0.0);
            }
        }
        removed
    }

    /// Adds a ball between steps. The next step sorts it in among its neighbours.
    pub(super) fn push(&mut self, stored: Stored) {
        if self.blocks.last().is_none_or(|last| last.balls.len() >= BLOCK_BALLS) {
            self.blocks.push(Block::default());
        }
        if let Some(last) = self.blocks.last_mut() {
            last.balls.push(stored);
            last.replace(last.balls.len() - 1, stored.ball);
        }
    }

    /// Visits the balls that share a point with `shape`.
    pub fn for_each_overlapping(&self, shape: &Shape, mut visit: impl FnMut(&Stored)) {
        let area = shape.search_box();
        self.for_each_within(
            |extent| extent.may_touch(&area),
            |stored| {
                if shape.overlaps(&Circle::new(stored.ball.position, stored.ball.radius).into()) {
                    visit(stored);
                }
            },
        );
    }

    /// Visits the balls of every chunk whose extent is `wanted`.
    pub fn for_each_within(&self, wanted: impl Fn(&Extent) -> bool, mut visit: impl FnMut(&Stored)) {
        for block in &self.blocks {
            block.for_each_chunk(&wanted, |chunk| chunk.balls.iter().for_each(&mut visit));
        }
    }

    /// Searches all the balls for one.
    #[cfg(feature = "graphics")]
    pub fn find(&self, id: usize) -> Option<Stored> {
        self.iter().find(|stored| stored.id as usize == id).copied()
    }

    #[cfg(feature = "graphics")]
    pub fn checksum(&self) -> Checksum {
        Checksum::joining(self.blocks.iter().map(Block::checksum))
    }

    /// Bounds on all the balls.
    pub fn extent(&self) -> Extent {
        self.blocks.iter().map(|block| block.extent).fold(Extent::EMPTY, Extent::union)
    }

    /// Up to `count` balls, spread evenly through the blocks.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = &Stored> {
        let stride = self.len().div_ceil(count).max(1);
        let mut skip = 0;
        self.blocks.iter().flat_map(move |block| {
            let first = skip.min(block.balls.len());
            skip = (skip + stride - block.balls.len() % stride) % stride;
            block.balls[first..].iter().step_by(stride)
        })
    }
}

/// A ball's rough position, and its id.
type Key = ([f32; 2], u32);

/// Cuts `keys` across their longer axis, again and again, into `count` equal groups.
fn group_by_place<'a>(keys: &'a mut [Key], count: usize, threads: &Threads) -> Vec<&'a [Key]> {
    if count <= 1 {
        return vec![keys];
    }
    let bounds = Rect::bounding(keys.iter().map(|&([x, y], _)| Vec2::new(x.into(), y.into())));
    let axis = usize::from(bounds.height() > bounds.width());
    let middle = keys.len() * (count / 2) / count;
    keys.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (first, second) = keys.split_at_mut(middle);
    let (mut groups, more) = threads
        .join(|| group_by_place(first, count / 2, threads), || group_by_place(second, count - count / 2, threads));
    groups.extend(more);
    groups
}
