//! Finds the sleepers near a box. It holds for as long as no ball changes its place in the store.

use crate::engine::rest::wake::grown;
use crate::engine::store::{Store, StoredBall};
use crate::geometry::{Circle, Rect, Seams};
use crate::model::{Ball, DiscIndex};
use crate::physics::WAKE_REACH;

/// A ball's block, and its place there.
pub(crate) type StorePlace = [u32; 2];

/// A ball in the index. It may since have woken and left its disc, but every sleeper is where its disc says.
#[derive(Clone, Copy)]
pub(super) struct IndexedBall {
    pub disc: Circle,
    pub id: u32,
    pub place: StorePlace,
}

pub(super) struct SleeperIndex {
    /// In the order of the store, which keeps neighbours close in memory.
    balls: Vec<IndexedBall>,
    /// By id, the place in that list.
    number_of: Vec<u32>,
    index: DiscIndex,
    seams: Seams,
}

impl SleeperIndex {
    pub fn of(store: &Store, seams: Seams) -> Self {
        let (mut balls, mut number_of) = (Vec::with_capacity(store.len()), vec![0; store.len()]);
        for (index, block) in (0..).zip(store.blocks()) {
            for (place, tag) in (0..).zip(&block.columns().tags) {
                number_of[tag.id as usize] = balls.len() as u32;
                balls.push(IndexedBall {
                    disc: block.columns().disc(place as usize),
                    id: tag.id,
                    place: [index, place],
                });
            }
        }
        let discs: Vec<Ball> = balls.iter().map(|ball| grown(ball.disc)).collect();
        Self { balls, number_of, index: DiscIndex::of(&discs).across(seams), seams }
    }

    /// Takes in a ball that was added with the highest id. If this returns false, the index must be made anew.
    pub fn try_push(&mut self, place: StorePlace, disc: Circle) -> bool {
        let (has_room, id) = (self.index.try_grow(grown(disc).radius), self.balls.len() as u32);
        if has_room {
            self.index.insert(id as usize, &grown(disc));
            self.number_of.push(id);
            self.balls.push(IndexedBall { disc, id, place });
        }
        has_room
    }

    /// Takes in that a ball sleeps where it now is.
    pub fn note_asleep(&mut self, stored: &StoredBall) {
        let number = self.number_of[stored.id as usize] as usize;
        self.index.remove(number, &grown(std::mem::replace(&mut self.balls[number].disc, stored.disc())));
        self.index.insert(number, &grown(stored.disc()));
    }

    /// Visits each ball whose disc touches `area` once it is grown to its waking reach, some maybe twice.
    #[inline(always)]
    pub fn for_each_near(&self, area: &Rect, mut visit: impl FnMut(&IndexedBall)) {
        self.index.for_each_near(&Ball::new(area.center(), 0.501 * area.size().max_abs()), |number| {
            let ball = &self.balls[number];
            if self.seams.overlap(&Rect::around(ball.disc.center, WAKE_REACH * ball.disc.radius), area) {
                visit(ball);
            }
        });
    }
}
