//! A column that a block may lack.

/// Like an `Option<Vec<T>>`, but it keeps its memory while it is absent, so that a steady step does not allocate.
#[derive(Clone, Debug, Default)]
pub(crate) struct OptionalColumn<T> {
    /// Empty while it is absent.
    items: Vec<T>,
    is_present: bool,
}

impl<T: Copy> OptionalColumn<T> {
    pub const ABSENT: Self = Self { items: Vec::new(), is_present: false };

    #[inline(always)]
    pub fn as_slice(&self) -> Option<&[T]> {
        self.is_present.then_some(&self.items)
    }

    #[inline(always)]
    pub fn as_mut(&mut self) -> Option<&mut Vec<T>> {
        self.is_present.then_some(&mut self.items)
    }

    /// A ball's item, or `None` if the column is absent.
    #[inline(always)]
    pub fn get(&self, place: usize) -> Option<T> {
        self.items.get(place).copied()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, place: usize) -> Option<&mut T> {
        self.items.get_mut(place)
    }

    /// Makes the column present, for the caller to fill.
    #[inline(always)]
    pub fn insert(&mut self) -> &mut Vec<T> {
        self.is_present = true;
        &mut self.items
    }

    /// Adds the items at `places` of `source`, if that is present.
    #[inline(always)]
    pub fn extend_from(&mut self, source: &Self, places: impl IntoIterator<Item = usize>) {
        if let Some(items) = source.as_slice() {
            self.insert().extend(places.into_iter().map(|place| items[place]));
        }
    }

    pub fn make_absent(&mut self) {
        self.items.clear();
        self.is_present = false;
    }
}
