//! Steps only the balls that are awake and the sleepers around them, so that the other sleepers cost nothing.
//!
//! The island's *members* are copied out of the store, stepped by the exact engine, and copied back. Which sleepers
//! they can reach is a guess, so it is checked afterwards: if a ball touched one that was left out, the substep is
//! taken again with more. A sleeper that nothing touches does not change, so the result is that of the whole store.

mod members;
mod sleeper_index;

use web_time::Instant;

use self::members::{Members, waking_box};
use self::sleeper_index::SleeperIndex;
pub(super) use self::sleeper_index::StorePlace;
use super::exact::ExactEngine;
use super::profile::Phase;
use super::rest::sleep::OtherSleepers;
use super::step::{Absorbed, Outcome, StepError, StepInput};
use super::store::{BLOCK_BALLS, Block, Store, StoredBall};

/// An island is begun when at most one ball in this many is awake, and kept until twice as many are.
const BALLS_PER_AWAKE: usize = 8;
/// Balls that move keep their places in the store, which spoils its order. So once the island has stepped this many
/// times as many balls as the store holds, the whole store takes one substep, which sorts it.
const WORK_BETWEEN_SORTS: usize = 256;
/// When a ball has touched a sleeper that was left out, the second try takes in this many of its radii around it. Each
/// further try doubles that.
const RADII_AFTER_A_MISS: f64 = 4.0;

#[derive(Default)]
pub(super) struct Island {
    sleepers: Option<SleeperIndex>,
    members: Members,
    /// The members, as the engine has left them.
    store: Store,
    /// The place of each member in the whole store, and its id.
    order: Vec<(StorePlace, u32)>,
    /// The balls that it has stepped since its index was made.
    work: usize,
}

impl Island {
    /// Whether the next substep of `store`, in a world that settles, is cheaper on an island.
    pub fn suits(&self, store: &Store) -> bool {
        let balls_per_awake = if self.sleepers.is_some() { BALLS_PER_AWAKE / 2 } else { BALLS_PER_AWAKE };
        store.count_awake() * balls_per_awake <= store.len() && self.work <= WORK_BETWEEN_SORTS * store.len()
    }

    /// Must be called when a ball changes its id or its place in the store, or falls asleep off the island.
    pub fn forget(&mut self) {
        (self.sleepers, self.work) = (None, 0);
    }

    /// Takes in a ball that was added with the highest id.
    pub fn push(&mut self, (block, place): (usize, usize), stored: &StoredBall) {
        self.sleepers.take_if(|sleepers| !sleepers.try_push([block as u32, place as u32], stored));
    }

    pub fn is_in_use(&self) -> bool {
        self.sleepers.is_some()
    }

    /// Takes the members through the collisions of a substep. Returns false if the whole store must take it instead.
    pub fn collide(
        &mut self,
        whole: &Store,
        engine: &mut ExactEngine,
        input: StepInput,
        outcome: &mut Outcome,
    ) -> Result<bool, StepError> {
        let (mut clock, seams) = (Instant::now(), &input.context.rules.seams);
        let sleepers = self.sleepers.take().unwrap_or_else(|| SleeperIndex::of(whole, input.context.next_id, *seams));
        self.members.begin((whole, &sleepers), input.context);
        let mut radii = RADII_AFTER_A_MISS;
        loop {
            self.load();
            let (stepped, mut earlier) = (self.members.list.len(), outcome.profile);
            earlier.serial_lap(Phase::Grid, &mut clock);
            outcome.clear();
            match engine.step(&mut self.store, StepInput { lists_footprints: true, ..input }, outcome) {
                // A sleeper that was left out might have kept the ball from its wedge.
                Err(StepError::Wedged(_)) => {
                    outcome.clear();
                    return Ok(false);
                }
                other => other?,
            }
            clock = Instant::now();
            if self.members.cover(&outcome.footprints, radii, (whole, &sleepers), seams) {
                // The rules of sleep may still wake those that came in last.
                for member in &self.members.list[stepped..] {
                    self.store.push(member.start);
                }
                outcome.profile += &earlier;
                outcome.profile.serial_lap(Phase::Halo, &mut clock);
                (self.sleepers, self.work) = (Some(sleepers), self.work + stepped);
                return Ok(true);
            }
            outcome.profile = outcome.profile.as_redo();
            outcome.profile += &earlier;
            radii *= 2.0;
        }
    }

    /// Fills the island's store with the members, in the order of the whole store, which keeps neighbours together.
    fn load(&mut self) {
        let Self { members, store, order, .. } = self;
        order.clear();
        order.extend(members.list.iter().map(|member| (member.place, member.start.id)));
        order.sort_unstable_by_key(|&([block, place], _)| u64::from(block) << 32 | u64::from(place));
        store.blocks_mut().resize_with(order.len().div_ceil(BLOCK_BALLS), Block::default);
        for (block, order) in store.blocks_mut().iter_mut().zip(order.chunks(BLOCK_BALLS)) {
            block.refill(order.iter().map(|&(_, id)| members.get(id).start));
        }
    }

    /// Lends the island's store to `work`, with a search for the sleepers that it leaves out.
    pub fn with_others(&mut self, work: impl FnOnce(&mut Store, OtherSleepers)) {
        let (sleepers, members) = (self.sleepers.as_ref().expect("the island has collided"), &self.members);
        work(&mut self.store, &|disc, visit| {
            sleepers.for_each_near(&waking_box(disc), |other| {
                if members.lacks(other.id) {
                    visit(other.disc);
                }
            });
        });
    }

    /// Copies the members that have changed back into `whole`. It gives `replaced` each of them as it was. Then it
    /// removes the `absorbed`.
    pub fn write_back(
        &mut self,
        whole: &mut Store,
        absorbed: &[Absorbed],
        mut replaced: impl FnMut(StorePlace, StoredBall),
    ) {
        let sleepers = self.sleepers.as_mut().expect("the island has collided");
        for (stored, member) in self.store.iter().map(|stored| (stored, self.members.get(stored.id))) {
            if stored != member.start {
                replaced(member.place, member.start);
                whole.blocks_mut()[member.place[0] as usize].set(member.place[1] as usize, stored);
                if stored.is_asleep() {
                    sleepers.note_asleep(&stored);
                }
            }
        }
        absorbed.iter().for_each(|gone| sleepers.remove(gone.id, whole));
    }
}
