//! The balls that have passed through an obstacle, and the engine that let them.

use std::collections::BTreeSet;

use crate::choice::Choice;
use crate::engine::Engine;

/// Their ids, by [`Engine`].
#[derive(Clone, Default)]
pub struct Tunnelled([BTreeSet<u32>; Engine::ALL.len()]);

impl Tunnelled {
    pub fn add(&mut self, engine: Engine, ids: BTreeSet<u32>) {
        self.0[engine as usize].extend(ids);
    }

    /// Follows the ids of a world that has lost the balls `removed`, which is in order.
    pub fn forget(&mut self, removed: &[usize]) {
        let new_id = |&id: &u32| removed.binary_search(&(id as usize)).err().map(|before| id - before as u32);
        self.0.iter_mut().for_each(|ids| *ids = ids.iter().filter_map(new_id).collect());
    }

    /// Under any engine, in order.
    pub fn ids(&self) -> Vec<u32> {
        self.0.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// By [`Engine`].
    pub fn counts(&self) -> [usize; Engine::ALL.len()] {
        self.0.each_ref().map(BTreeSet::len)
    }
}
