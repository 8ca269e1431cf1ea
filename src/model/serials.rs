//! Serial numbers: names that outlive the removal of other things, and are never used again.

use std::sync::Arc;

/// The serial number at each place of a list. They rise along it, and go on past its end for what is added there.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Serials {
    /// From the first place on. It ends where the rest count up one by one, so it is empty until something is removed.
    listed: Arc<Vec<u64>>,
    first_unlisted: u64,
}

impl Serials {
    /// `listed` must rise, and stay below `next`.
    pub fn new(mut listed: Vec<u64>, mut next: u64) -> Self {
        while listed.pop_if(|last| *last + 1 == next).is_some() {
            next -= 1;
        }
        Self { listed: listed.into(), first_unlisted: next }
    }

    /// Whether each is its place.
    pub fn are_places(&self) -> bool {
        self.first_unlisted == 0
    }

    #[inline(always)]
    pub fn at(&self, place: usize) -> u64 {
        self.listed.get(place).copied().unwrap_or_else(|| self.first_unlisted + (place - self.listed.len()) as u64)
    }

    /// `None` if it has been removed. One that has yet to be given lies past the end of the list.
    #[inline(always)]
    pub fn place_of(&self, serial: u64) -> Option<usize> {
        match serial.checked_sub(self.first_unlisted) {
            Some(later) => usize::try_from(later).ok()?.checked_add(self.listed.len()),
            None => self.listed.binary_search(&serial).ok(),
        }
    }

    /// These serials for a list of `count` things that keeps only some of its places.
    pub fn keeping(&self, count: usize, is_kept: impl Fn(usize) -> bool) -> Self {
        Self::new((0..count).filter(|&place| is_kept(place)).map(|place| self.at(place)).collect(), self.at(count))
    }
}

/// A value for each ball of one moment, which can still be found after balls have come and gone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BySerial<T> {
    serials: Serials,
    values: Arc<Vec<T>>,
}

impl<T: Copy> BySerial<T> {
    pub fn new(serials: Serials, values: Vec<T>) -> Self {
        Self { serials, values: values.into() }
    }

    #[inline(always)]
    pub fn get(&self, serial: u64) -> Option<T> {
        self.values.get(self.serials.place_of(serial)?).copied()
    }
}

/// What makes a world's handles valid in its clones, and in a world that is made from its state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lineage {
    /// `None` in a state that no world has given.
    pub world: Option<u64>,
    /// By kind.
    pub obstacles: [Serials; 2],
}

/// It has no bearing on how a world goes on.
impl PartialEq for Lineage {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[test]
fn a_serial_keeps_its_meaning_and_is_not_given_again() {
    let serials = Serials::default().keeping(6, |place| ![1, 5].contains(&place));
    assert_eq!([0, 1, 2, 3, 4].map(|place| serials.at(place)), [0, 2, 3, 4, 6]);
    assert_eq!([0, 1, 4, 5, 6].map(|serial| serials.place_of(serial)), [Some(0), None, Some(3), None, Some(4)]);
    assert_eq!(Serials::default().keeping(6, |_| true), Serials::default());
}
