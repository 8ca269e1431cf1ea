//! The kinds of index within a tile. A ball's id, which holds across the world, stays a plain number.

use std::ops::{Index, IndexMut};

pub(super) use crate::engine::store::set_bits;

/// A ball's index among its tile's local balls. It holds for a whole window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry(pub u32);

/// A ball's index among the active ones, which have reached an exact test. It holds for the rest of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ActiveIndex(pub u32);

impl ActiveIndex {
    pub const NONE: Self = Self(u32::MAX);
    /// A ball that is about to be made active.
    pub const WANTED: Self = Self(u32::MAX - 1);
}

/// A ball's place in the order of its tile's grid. It holds until the balls are binned again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(pub u32);

/// A ball's place among the balls of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(pub u32);

/// An event's place among the events of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EventIndex(pub u32);

/// Lets an index of one kind, and no other, be used on a list of some item.
macro_rules! indexes {
    ($index:ty, $item:ty) => {
        impl std::ops::Index<$index> for [$item] {
            type Output = $item;
            #[inline(always)]
            fn index(&self, index: $index) -> &$item {
                &self[index.0 as usize]
            }
        }

        impl std::ops::IndexMut<$index> for [$item] {
            #[inline(always)]
            fn index_mut(&mut self, index: $index) -> &mut $item {
                &mut self[index.0 as usize]
            }
        }
    };
}
pub(super) use indexes;

indexes!(Entry, ActiveIndex);
indexes!(Entry, Slot);
indexes!(Slot, Entry);

/// The most balls in a batch. A set of them must fit in the bits of one word.
pub const MOST_PLACES: usize = 64;
const _: () = assert!(MOST_PLACES <= u64::BITS as usize && MOST_PLACES.is_power_of_two());

/// An item for each ball of a batch. Indexing wraps, which changes no valid place but spares a bounds check.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct ByPlace<T>(pub [T; MOST_PLACES]);

impl<T: Copy + Default> Default for ByPlace<T> {
    fn default() -> Self {
        Self([T::default(); MOST_PLACES])
    }
}

impl<T> Index<Place> for ByPlace<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, place: Place) -> &T {
        debug_assert!((place.0 as usize) < MOST_PLACES);
        &self.0[place.0 as usize % MOST_PLACES]
    }
}

impl<T> IndexMut<Place> for ByPlace<T> {
    #[inline(always)]
    fn index_mut(&mut self, place: Place) -> &mut T {
        debug_assert!((place.0 as usize) < MOST_PLACES);
        &mut self.0[place.0 as usize % MOST_PLACES]
    }
}
