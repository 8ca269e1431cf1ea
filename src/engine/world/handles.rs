//! Names for balls that outlive the removal of other balls.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::model::Party;

/// Names one ball of one [`World`](crate::World) for as long as it is there, while its id changes as others are removed.
///
/// [`World::handle`](crate::World::handle) makes one, and [`World::id_of`](crate::World::id_of) gives its present id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BallHandle {
    world: u64,
    serial: u64,
}

/// Each ball's serial number, which no other ball of its world ever gets. Removals keep their order.
#[derive(Debug)]
pub(super) struct Serials {
    world: u64,
    /// By id. Until a ball is removed, each serial is the id, and this is not needed.
    listed: Option<Vec<u64>>,
    next: u64,
}

impl Serials {
    pub fn new(balls: usize) -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        Self { world: WORLDS.fetch_add(1, Ordering::Relaxed), listed: None, next: balls as u64 }
    }

    pub fn handle(&self, id: usize) -> Option<BallHandle> {
        let serial = match &self.listed {
            Some(listed) => *listed.get(id)?,
            None => Some(id as u64).filter(|&id| id < self.next)?,
        };
        Some(BallHandle { world: self.world, serial })
    }

    pub fn id_of(&self, handle: BallHandle) -> Option<usize> {
        let id = self.listed.as_ref().map_or(Ok(handle.serial as usize), |listed| listed.binary_search(&handle.serial));
        id.ok().filter(|_| handle.world == self.world)
    }

    pub fn add(&mut self) {
        self.listed.iter_mut().for_each(|listed| listed.push(self.next));
        self.next += 1;
    }

    pub fn remove(&mut self, removal: &Removal) {
        removal.apply(self.listed.get_or_insert_with(|| (0..self.next).collect()));
    }
}

/// Some ids that go, and what becomes of the others.
pub(super) struct Removal(Vec<usize>);

impl Removal {
    pub fn of(ids: &[usize]) -> Self {
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        ids.dedup();
        Self(ids)
    }

    /// The id that `id` moves down to, unless it goes.
    #[inline]
    pub fn new_id(&self, id: usize) -> Option<usize> {
        self.0.binary_search(&id).err().map(|gone_before| id - gone_before)
    }

    /// Keeps an id in the list of collisions true.
    pub fn follow(&self, id: &mut usize) {
        *id = self.new_id(*id).filter(|_| *id != Party::REMOVED).unwrap_or(Party::REMOVED);
    }

    /// Removes from a list by id.
    pub fn apply<T>(&self, items: &mut Vec<T>) {
        let (mut ids, mut doomed) = (0.., self.0.iter().copied().peekable());
        items.retain(|_| ids.next().and_then(|id| doomed.next_if_eq(&id)).is_none());
    }
}
