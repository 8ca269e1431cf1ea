//! A set of places, as one bit for each.

const WORD: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    words: Vec<u64>,
    count: usize,
}

impl Bits {
    /// Becomes the places of those `items` that are `wanted`.
    #[inline(always)]
    pub fn refill<T>(&mut self, items: &[T], wanted: impl Fn(&T) -> bool) {
        let word = |items: &[T]| items.iter().rev().fold(0, |word, item| word << 1 | u64::from(wanted(item)));
        self.words.clear();
        self.words.extend(items.chunks(WORD).map(word));
        self.count = self.words.iter().map(|word| word.count_ones() as usize).sum();
    }

    pub fn set(&mut self, place: usize, is_in: bool) {
        self.words.resize(self.words.len().max(place / WORD + 1), 0);
        let (word, bit) = (&mut self.words[place / WORD], 1 << (place % WORD));
        self.count = self.count + usize::from(is_in) - usize::from(*word & bit != 0);
        *word = if is_in { *word | bit } else { *word & !bit };
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = if self.count > 0 { &self.words[..] } else { &[] };
        words.iter().enumerate().flat_map(|(index, &word)| set_bits(word).map(move |bit| index * WORD + bit as usize))
    }
}

/// The places of the bits that are set, from the lowest. Its length is known, so a `Vec` can take it without checks.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    (0..bits.count_ones()).map(move |_| {
        let place = bits.trailing_zeros();
        bits &= bits - 1;
        place
    })
}
