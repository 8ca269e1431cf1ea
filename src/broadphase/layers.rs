//! Which boxes of a game's frame may pair, and the boxes that never move.

use std::sync::Arc;

use super::aabb::{Aabb, InvalidBox};

const LAYER_COUNT: usize = 256;

/// What all the frames of a game share: which layers pair with which, and its *statics*, which never move. A clone is
/// cheap, and a method that has indexed the statics of one knows them again in the other.
///
/// In a pair, static `i` has the index `frame.boxes().len() + i`.
#[derive(Clone, Debug)]
pub struct Layers {
    pub(super) table: Arc<PairTable>,
    pub(super) statics: Arc<[Aabb]>,
    /// For each static that is a copy at a seam, the place of its original. The copies come last.
    #[cfg_attr(not(feature = "tools"), expect(dead_code))]
    pub(super) static_originals: Arc<[u32]>,
}

#[derive(Debug)]
pub(super) struct PairTable {
    /// For each layer, a bit for each that it pairs with.
    rows: [[u64; LAYER_COUNT / 64]; LAYER_COUNT],
    /// Layers that pair with just the same ones form a *group*, which needs only one structure.
    pub group_of: [u8; LAYER_COUNT],
    /// A layer of each group.
    pub members: Vec<u8>,
}

impl Layers {
    /// The layer of the statics. It never pairs with itself.
    pub const STATIC: u8 = u8::MAX;

    /// Every box pairs with every other, and with the statics.
    pub fn all() -> Self {
        Self::of_rows([[u64::MAX; _]; _])
    }

    /// Only boxes of these `pairs` of layers do.
    pub fn only(pairs: impl IntoIterator<Item = [u8; 2]>) -> Self {
        let mut rows = [[0; _]; LAYER_COUNT];
        for [a, b] in pairs.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]) {
            rows[usize::from(a)][usize::from(b / 64)] |= 1 << (b % 64);
        }
        Self::of_rows(rows)
    }

    /// These layers with other statics.
    ///
    /// # Errors
    /// If a box is inside out, or has an edge that is not a number or lies beyond 1e18.
    pub fn with_statics(self, boxes: impl IntoIterator<Item = Aabb>) -> Result<Self, InvalidBox> {
        let statics: Arc<[Aabb]> = boxes.into_iter().collect();
        match statics.iter().position(|aabb| !aabb.is_valid()) {
            Some(index) => Err(InvalidBox { index }),
            None => Ok(Self { statics, static_originals: Arc::default(), ..self }),
        }
    }

    /// The boxes that never move.
    pub fn statics(&self) -> &[Aabb] {
        &self.statics
    }

    /// Whether two overlapping boxes of these layers are a pair.
    #[inline]
    pub fn pair(&self, a: u8, b: u8) -> bool {
        self.table.rows[usize::from(a)][usize::from(b / 64)] >> (b % 64) & 1 == 1
    }

    fn of_rows(mut rows: [[u64; LAYER_COUNT / 64]; LAYER_COUNT]) -> Self {
        rows[usize::from(Self::STATIC)][usize::from(Self::STATIC / 64)] &= !(1 << (Self::STATIC % 64));
        let mut members: Vec<u8> = Vec::new();
        let group_of = std::array::from_fn(|layer| {
            let known = members.iter().position(|&member| rows[usize::from(member)] == rows[layer]);
            members.extend(known.is_none().then_some(layer as u8));
            known.unwrap_or(members.len() - 1) as u8
        });
        Self {
            table: PairTable { rows, group_of, members }.into(),
            statics: Arc::default(),
            static_originals: Arc::default(),
        }
    }
}
