//! Finds the balls within waking reach of something, and wakes them.

use crate::engine::step::Absorbed;
use crate::engine::store::{Block, Extent, Store};
use crate::engine::threads::Threads;
use crate::geometry::{Circle, Rect, Seams};
use crate::model::{Ball, Calm, DiscIndex};
use crate::physics::{Rules, WAKE_REACH};

/// Discs that disturb the balls near them.
#[derive(Debug)]
pub(crate) struct WakeDiscs {
    discs: Vec<Circle>,
    /// Around them all, once they are [`grown`].
    bounds: Rect,
}

impl WakeDiscs {
    pub fn of(discs: impl IntoIterator<Item = Circle>) -> Self {
        let mut wakers = Self { discs: Vec::new(), bounds: Rect::NOWHERE };
        discs.into_iter().for_each(|disc| wakers.add(disc));
        wakers
    }

    pub fn add(&mut self, disc: Circle) {
        self.discs.push(disc);
        self.bounds = self.bounds.union(&Rect::around(disc.center, WAKE_REACH * disc.radius));
    }
}

/// The places of those balls of `block` that are `wanted`, and within reach of any of `wakers`.
pub(super) fn within_reach(
    block: &Block,
    wakers: &[WakeDiscs],
    seams: &Seams,
    wanted: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let around = |extent: &Extent| extent.centers.grown(1.001 * WAKE_REACH * extent.radius);
    let (mut places, columns) = (Vec::new(), block.columns());
    block.for_each_chunk(
        |extent| wakers.iter().any(|wakers| seams.overlap(&wakers.bounds, &around(extent))),
        |chunk| places.extend(chunk.filter(|&place| wanted(place))),
    );
    let centers = Rect::bounding(places.iter().map(|&place| columns.disc(place).center));
    let area = around(&Extent { centers, ..*block.extent() });
    let near = wakers.iter().filter(|wakers| seams.overlap(&wakers.bounds, &area)).flat_map(|wakers| &wakers.discs);
    let near: Vec<Ball> = near
        .map(|&disc| grown(disc))
        .filter(|disc| seams.overlap(&Rect::around(disc.position, disc.radius), &area))
        .collect();
    if near.is_empty() {
        return Vec::new();
    }
    let index = DiscIndex::of(&near).across(*seams);
    places.retain(|&place| {
        let ball = grown(columns.disc(place));
        index.any_near(&ball, |disc| touch(&ball, &near[disc], seams))
    });
    places
}

/// Wakes the balls of `block` that are near any of `wakers`.
pub(crate) fn wake_near(block: &mut Block, wakers: &[WakeDiscs], seams: &Seams) {
    let columns = block.columns();
    let is_calm = |place| columns.calms.get(place).is_some_and(|calm| calm.duration > Calm::WOKEN);
    for place in within_reach(block, wakers, seams, is_calm) {
        block.change_rest(place, Rules::wake);
    }
}

/// Wakes what may have lain on balls that are gone.
pub(crate) fn wake_near_absorbed(store: &mut Store, absorbed: &[Absorbed], seams: &Seams) {
    if !absorbed.is_empty() {
        let at_anchors = absorbed.iter().filter_map(|gone| Some(Circle::new(gone.anchor?, gone.disc.radius)));
        let wakers = [WakeDiscs::of(absorbed.iter().map(|gone| gone.disc).chain(at_anchors))];
        store.blocks_mut().iter_mut().for_each(|block| wake_near(block, &wakers, seams));
    }
}

/// Wakes every ball of a world that settles, as if it had just stirred.
pub(crate) fn stir_all(store: &mut Store, threads: &Threads) {
    threads.map(store.blocks_mut(), |block| {
        for place in 0..block.len() {
            let center = block.columns().disc(place).center;
            block.change_rest(place, |contacts, calm| Rules::stir(center, contacts, calm));
        }
    });
}

/// Wakes each sleeper that `is_disturbed` within its reach, and all that lie against those, however far that leads.
pub(crate) fn wake_heaps(store: &mut Store, seams: &Seams, is_disturbed: impl Fn(&Ball) -> bool) {
    let places: Vec<(usize, usize)> = (store.blocks().iter().enumerate())
        .flat_map(|(index, block)| block.columns().sleepers().map(move |place| (index, place)))
        .collect();
    let sleepers: Vec<Ball> =
        places.iter().map(|&(block, place)| grown(store.blocks()[block].columns().disc(place))).collect();
    let mut is_woken: Vec<bool> = sleepers.iter().map(is_disturbed).collect();
    let mut due: Vec<usize> = (0..sleepers.len()).filter(|&sleeper| is_woken[sleeper]).collect();
    let index = DiscIndex::of(&sleepers).across(*seams);
    while let Some(sleeper) = due.pop() {
        store.blocks_mut()[places[sleeper].0].change_rest(places[sleeper].1, Rules::wake);
        index.for_each_near(&sleepers[sleeper], |other| {
            if !is_woken[other] && touch(&sleepers[sleeper], &sleepers[other], seams) {
                is_woken[other] = true;
                due.push(other);
            }
        });
    }
}

/// Two discs are within waking reach if these touch.
pub(crate) fn grown(disc: Circle) -> Ball {
    Ball::new(disc.center, WAKE_REACH * disc.radius)
}

fn touch(a: &Ball, b: &Ball, seams: &Seams) -> bool {
    let (offset, reach) = (seams.shortest(a.position - b.position), a.radius + b.radius);
    offset.dot(offset) <= reach * reach
}
