//! Stirring, waking and falling asleep. These read only the end of a step, so one pass serves every engine.

use super::store::{Block, Extent, Store};
use super::threads::Threads;
use crate::geometry::{Circle, Rect, Seams};
use crate::model::{Ball, Calm, DiscIndex};
use crate::physics::{Rules, WAKE_REACH};

/// Discs that wake the balls near them.
#[derive(Debug)]
pub(super) struct WakeDiscs {
    /// Each is grown by [`WAKE_REACH`].
    discs: Vec<Ball>,
    bounds: Rect,
}

impl WakeDiscs {
    pub fn of(discs: impl IntoIterator<Item = Circle>) -> Self {
        let mut wakers = Self { discs: Vec::new(), bounds: Rect::NOWHERE };
        discs.into_iter().for_each(|disc| wakers.add(disc));
        wakers
    }

    fn add(&mut self, Circle { center, radius }: Circle) {
        self.discs.push(Ball::new(center, WAKE_REACH * radius));
        self.bounds = self.bounds.union(&Rect::around(center, WAKE_REACH * radius));
    }
}

pub(super) fn end_step(store: &mut Store, rules: &Rules, threads: &Threads) {
    let mut blocks = store.blocks.iter_mut().filter(|block| !block.columns().is_all_asleep()).peekable();
    if blocks.peek().is_none() {
        return;
    }
    let wakers = threads.map(blocks, |block| {
        let mut wakers = WakeDiscs::of([]);
        block.update_awake(|disc, rest| {
            // A fast ball is already too far away to wake what rested on it, so it also wakes around its old place.
            if let Some(old_anchor) = rules.count_calm(disc.center, disc.radius, rest) {
                wakers.add(disc);
                wakers.add(Circle::new(old_anchor, disc.radius));
            }
        });
        wakers
    });
    threads.map(&mut store.blocks, |block| {
        wake(block, &wakers, &rules.seams);
        block.update_awake(|disc, rest| {
            if rules.is_due_to_sleep(disc.radius, rest.calm) {
                rest.calm = Calm::ASLEEP;
            }
        });
    });
}

/// Wakes the balls of `block` that are near any of `wakers`.
pub(super) fn wake(block: &mut Block, wakers: &[WakeDiscs], seams: &Seams) {
    let around = |extent: &Extent| extent.centers.grown(1.001 * WAKE_REACH * extent.radius);
    let mut calm_places = Vec::new();
    block.for_each_chunk(
        |extent| wakers.iter().any(|wakers| seams.overlap(&wakers.bounds, &around(extent))),
        |places| calm_places.extend(places.filter(|&place| block.get(place).calm() > Calm::WOKEN)),
    );
    let centers = Rect::bounding(calm_places.iter().map(|&place| block.get(place).ball.position));
    let area = around(&Extent { centers, ..*block.extent() });
    let near = wakers.iter().filter(|wakers| seams.overlap(&wakers.bounds, &area)).flat_map(|wakers| &wakers.discs);
    let near: Vec<Ball> =
        near.filter(|disc| seams.overlap(&Rect::around(disc.position, disc.radius), &area)).copied().collect();
    if near.is_empty() {
        return;
    }
    let index = DiscIndex::of(&near).across(*seams);
    for place in calm_places {
        let ball = grown(&block.get(place).ball);
        if index.any_near(&ball, |disc| touch(&ball, &near[disc], seams)) {
            block.wake(place);
        }
    }
}

/// Wakes each sleeper that `is_disturbed` within its reach, and all that lie against those, however far that leads.
pub(super) fn wake_heaps(store: &mut Store, seams: &Seams, is_disturbed: impl Fn(&Ball) -> bool) {
    let places: Vec<(usize, usize)> = (store.blocks.iter().enumerate())
        .flat_map(|(index, block)| block.columns().sleepers().map(move |place| (index, place)))
        .collect();
    let sleepers: Vec<Ball> =
        places.iter().map(|&(block, place)| grown(&store.blocks[block].get(place).ball)).collect();
    let mut is_woken: Vec<bool> = sleepers.iter().map(is_disturbed).collect();
    let mut due: Vec<usize> = (0..sleepers.len()).filter(|&sleeper| is_woken[sleeper]).collect();
    let index = DiscIndex::of(&sleepers).across(*seams);
    while let Some(sleeper) = due.pop() {
        store.blocks[places[sleeper].0].wake(places[sleeper].1);
        index.for_each_near(&sleepers[sleeper], |other| {
            if !is_woken[other] && touch(&sleepers[sleeper], &sleepers[other], seams) {
                is_woken[other] = true;
                due.push(other);
            }
        });
    }
}

fn grown(ball: &Ball) -> Ball {
    Ball::new(ball.position, WAKE_REACH * ball.radius)
}

fn touch(a: &Ball, b: &Ball, seams: &Seams) -> bool {
    let (offset, reach) = (seams.shortest(a.position - b.position), a.radius + b.radius);
    offset.dot(offset) <= reach * reach
}
