//! Stores that others still read, kept so that their memory can be used again.

use super::Store;

/// A viewer shows one store and may have another on its way, and a step keeps one to undo itself.
const MOST_SPARES: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct Spares(Vec<Store>);

impl Spares {
    /// Makes `store` one that can be overwritten without being copied first. Its balls are then of no use.
    pub fn unshare(&mut self, store: &mut Store) {
        if !store.is_shared() {
            return;
        }
        let free = self.0.iter().position(|spare| !spare.is_shared()).map(|place| self.0.remove(place));
        self.0.truncate(MOST_SPARES - 1);
        self.0.insert(0, std::mem::replace(store, free.unwrap_or_default()));
    }
}

#[test]
fn a_store_that_is_read_is_set_aside_until_it_is_free() {
    let (mut spares, mut store) = (Spares::default(), Store::default());
    store.blocks_mut().resize_with(3, Default::default);
    let first_reader = store.clone();
    spares.unshare(&mut store);
    assert_eq!([store.blocks().len(), first_reader.blocks().len()], [0, 3]);

    drop(first_reader);
    let _second_reader = store.clone();
    spares.unshare(&mut store);
    assert!(store.blocks().len() == 3 && !store.is_shared());
}
