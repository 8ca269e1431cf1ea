//! Remembers where each ball and obstacle of a scene came from, so that an error can point there.

use std::ops::Range;

/// Where a run of balls or obstacles came from.
pub(super) struct Origin {
    pub ids: Range<usize>,
    pub source: Source,
}

pub(super) enum Source {
    /// A table of the scene file.
    Table(Range<usize>),
    /// Another file, the offset that it was given, and each item's line in it.
    File { path: String, offset: crate::geometry::Vec2, lines: Vec<u32> },
}

/// The origins of all the balls, rects or segments.
#[derive(Default)]
pub(super) struct Origins(Vec<Origin>);

impl Origins {
    /// Adds `new` to `items`, notes where they came from, and returns their ids.
    pub fn append<T>(&mut self, items: &mut Vec<T>, new: impl IntoIterator<Item = T>, source: Source) -> Range<usize> {
        let start = items.len();
        items.extend(new);
        self.push(start..items.len(), source);
        start..items.len()
    }

    pub fn push(&mut self, ids: Range<usize>, source: Source) {
        self.0.push(Origin { ids, source });
    }

    pub fn of(&self, id: usize) -> Option<&Origin> {
        self.0.iter().find(|origin| origin.ids.contains(&id))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Origin> {
        self.0.iter()
    }
}
