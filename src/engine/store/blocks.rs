//! All the blocks of a world.

use std::sync::Arc;

use super::block::Block;
use super::columns::StoredBall;
use super::extent::Extent;
use crate::engine::threads::Threads;
use crate::geometry::{Circle, Rect, Seams, Shape, Vec2};
use crate::model::{Ball, State};
use crate::physics::Crossing;

/// The size of a block as it is loaded, and the least that a tile aims for.
pub(crate) const BLOCK_BALLS: usize = 7000;

/// Clones share their blocks until one of them is changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    blocks: Arc<Vec<Block>>,
}

impl Store {
    #[inline(always)]
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// It first copies them if they are shared.
    pub fn blocks_mut(&mut self) -> &mut Vec<Block> {
        Arc::make_mut(&mut self.blocks)
    }

    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.blocks) > 1
    }

    /// Groups balls that are in id order into blocks of near neighbours.
    pub fn load(State { balls, recent_hits, contacts, calms, .. }: &State, threads: &Threads) -> Self {
        let key = |(id, ball): (usize, &Ball)| ([ball.position.x as f32, ball.position.y as f32], id as u32);
        let mut keys: Vec<_> = balls.iter().enumerate().map(key).collect();
        let stored = |&id: &u32| StoredBall {
            ball: balls[id as usize],
            id,
            recent_hits: recent_hits[id as usize],
            contacts: contacts.as_ref().map(|contacts| contacts[id as usize]),
            calm: calms.as_ref().map(|calms| calms[id as usize]),
        };
        let groups = group_by_place(&mut keys, balls.len().div_ceil(BLOCK_BALLS), threads);
        // The keys go before the blocks come, since this is when a run needs the most memory.
        let groups: Vec<Vec<u32>> = groups.into_iter().map(|keys| keys.iter().map(|&(_, id)| id).collect()).collect();
        drop(keys);
        Self { blocks: threads.map(groups, |ids| Block::new(ids.iter().map(stored))).into() }
    }

    pub fn len(&self) -> usize {
        self.blocks().iter().map(Block::len).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = StoredBall> {
        self.blocks().iter().flat_map(Block::iter)
    }

    /// In a world that settles.
    pub fn count_awake(&self) -> usize {
        self.blocks().iter().map(|block| block.awake().count()).sum()
    }

    pub fn least_radius(&self) -> f64 {
        let sizes = self.blocks().iter().flat_map(|block| block.columns().sizes_in_use());
        sizes.map(|size| size.radius).fold(f64::INFINITY, f64::min)
    }

    /// Adds a ball between steps, and returns its block and its place there. The next step sorts it in.
    pub fn push(&mut self, stored: StoredBall) -> (usize, usize) {
        if self.blocks().last().is_none_or(|last| last.len() >= BLOCK_BALLS) {
            self.blocks_mut().push(Block::default());
        }
        let block = self.blocks().len() - 1;
        let place = self.blocks()[block].len();
        self.blocks_mut()[block].set(place, stored);
        (block, place)
    }

    /// The balls that share a point with `shape`, across `seams` too, in id order.
    pub fn overlapping(&self, shape: Shape, seams: &Seams) -> Vec<StoredBall> {
        let mut found = Vec::new();
        for image in seams.images_of(shape, self.extent().radius) {
            let area = image.search_box();
            let is_touched = |ball: &Ball| image.overlaps(&Circle::new(ball.position, ball.radius).into());
            let keep = |stored: StoredBall| found.extend(is_touched(&stored.ball).then_some(stored));
            self.for_each_within(|extent| extent.may_touch(&area), keep);
        }
        found.sort_unstable_by_key(|stored| stored.id);
        found.dedup_by_key(|stored| stored.id);
        found
    }

    /// Wraps the centres that have ended a step on or past a seam, and adds each to `crossings`.
    pub fn wrap(&mut self, seams: &Seams, crossings: &mut Vec<Crossing>) {
        let inside = seams.confined(&Rect::EVERYWHERE);
        for block in self.blocks_mut() {
            let mut strays = Vec::new();
            block.for_each_chunk(
                |extent| !inside.surrounds(&extent.centers),
                |places| strays.extend(places.filter(|&place| !inside.owns(block.get(place).ball.position))),
            );
            for place in strays {
                let stored = block.get(place);
                let (position, laps) = seams.wrap(stored.ball.position);
                block.set(place, StoredBall { ball: Ball { position, ..stored.ball }, ..stored });
                crossings.push(Crossing { ball: stored.id, event: None, laps, position });
            }
        }
    }

    /// Visits the balls of every chunk whose extent is `wanted`.
    pub fn for_each_within(&self, wanted: impl Fn(&Extent) -> bool, mut visit: impl FnMut(StoredBall)) {
        for block in self.blocks() {
            block.for_each_chunk(&wanted, |places| places.for_each(|place| visit(block.get(place))));
        }
    }

    /// Bounds on all the balls.
    pub fn extent(&self) -> Extent {
        self.blocks().iter().map(|block| *block.extent()).fold(Extent::EMPTY, Extent::union)
    }

    /// Up to `count` balls, spread evenly through the blocks.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = StoredBall> {
        let stride = self.len().div_ceil(count).max(1);
        let mut skip = 0;
        self.blocks().iter().flat_map(move |block| {
            let first = skip;
            skip = (skip + stride - block.len() % stride) % stride;
            (first..block.len()).step_by(stride).map(|place| block.get(place))
        })
    }
}

/// A ball's rough position, and its id.
type SortKey = ([f32; 2], u32);

/// Cuts `keys` across their longer axis, again and again, into `count` equal groups.
fn group_by_place<'a>(keys: &'a mut [SortKey], count: usize, threads: &Threads) -> Vec<&'a [SortKey]> {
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
