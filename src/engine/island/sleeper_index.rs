//! Finds the sleepers near a box. It must be told of each ball that changes its place in the store.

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
    /// By that place, whether `index` has it. New balls join only when they fall asleep, since many begin at one spot.
    is_indexed: Vec<bool>,
    index: DiscIndex,
    seams: Seams,
}

impl SleeperIndex {
    /// Every id is below `next_id`.
    pub fn of(store: &Store, next_id: u32, seams: Seams) -> Self {
        let (mut balls, mut number_of) = (Vec::with_capacity(store.len()), vec![0; next_id as usize]);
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
        Self {
            is_indexed: vec![true; balls.len()],
            balls,
            number_of,
            index: DiscIndex::of(&discs).across(seams),
            seams,
        }
    }

    /// Takes in a ball that was added with the highest id. If this returns false, the index must be made anew.
    pub fn try_push(&mut self, place: StorePlace, stored: &StoredBall) -> bool {
        debug_assert_eq!(self.number_of.len(), stored.id as usize);
        self.number_of.push(self.balls.len() as u32);
        self.is_indexed.push(false);
        self.balls.push(IndexedBall { disc: stored.disc(), id: stored.id, place });
        self.index.try_grow(grown(stored.disc()).radius)
    }

    /// Takes in that a ball sleeps where it now is.
    pub fn note_asleep(&mut self, stored: &StoredBall) {
        let number = self.take_out(stored.id);
        (self.balls[number].disc, self.is_indexed[number]) = (stored.disc(), true);
        self.index.insert(number, &grown(stored.disc()));
    }

    /// Removes a ball from the index and from `store`.
    pub fn remove(&mut self, id: u32, store: &mut Store) {
        let number = self.take_out(id);
        let [block, place] = self.balls[number].place;
        let contents = &mut store.blocks_mut()[block as usize];
        let last = contents.get(contents.len() - 1).id;
        contents.swap_remove(place as usize);
        self.balls[self.number_of[last as usize] as usize].place = [block, place];
    }

    /// Returns the ball's place in the list.
    fn take_out(&mut self, id: u32) -> usize {
        let number = self.number_of[id as usize] as usize;
        if std::mem::take(&mut self.is_indexed[number]) {
            self.index.remove(number, &grown(self.balls[number].disc));
        }
        number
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
