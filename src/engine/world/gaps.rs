//! The rows of a list that are no longer in use, and the numbering of the rest.

const WORD: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default)]
pub(super) struct Gaps {
    /// A bit for each row that is a gap. Rows past its end are in use.
    words: Vec<u64>,
    /// For each word, the gaps in all before it.
    before: Vec<u32>,
    count: usize,
}

impl Gaps {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn extend(&mut self, rows: impl IntoIterator<Item = usize>) {
        for row in rows {
            self.words.resize(self.words.len().max(row / WORD + 1), 0);
            self.words[row / WORD] |= 1 << (row % WORD);
        }
        self.before.clear();
        self.count = 0;
        for word in &self.words {
            self.before.push(self.count as u32);
            self.count += word.count_ones() as usize;
        }
    }

    /// How many rows before this one are in use, unless it is a gap.
    #[inline(always)]
    pub fn rank_of(&self, row: usize) -> Option<usize> {
        let Some(&word) = self.words.get(row / WORD) else { return Some(row - self.count) };
        let (bit, before) = (1 << (row % WORD), self.before[row / WORD] as usize);
        (word & bit == 0).then(|| row - before - (word & (bit - 1)).count_ones() as usize)
    }

    /// The reverse of [`rank_of`](Self::rank_of).
    pub fn row_of(&self, rank: usize) -> usize {
        if rank >= self.words.len() * WORD - self.count {
            return rank + self.count;
        }
        let rank_at = |word: usize| word * WORD - self.before[word] as usize;
        // The last word that begins at or before this rank.
        let (mut word, mut end) = (0, self.words.len());
        while end - word > 1 {
            let middle = word.midpoint(end);
            (word, end) = if rank_at(middle) <= rank { (middle, end) } else { (word, middle) };
        }
        let in_use = (rank_at(word)..rank).fold(!self.words[word], |bits, _| bits & (bits - 1));
        word * WORD + in_use.trailing_zeros() as usize
    }

    /// Takes the gaps out of a list by row, which may end early.
    pub fn close<T>(&self, items: &mut Vec<T>) {
        let mut rows = 0..;
        items.retain(|_| rows.next().and_then(|row| self.rank_of(row)).is_some());
    }
}

#[test]
fn ranks_and_rows_are_each_others_reverse() {
    let is_gap = |row: &usize| row % 7 == 3 || (64..200).contains(row);
    let mut gaps = Gaps::default();
    gaps.extend((0..300).rev().filter(is_gap));
    let in_use: Vec<usize> = (0..400).filter(|row| *row >= 300 || !is_gap(row)).collect();
    assert!(in_use.iter().enumerate().all(|(rank, &row)| gaps.rank_of(row) == Some(rank) && gaps.row_of(rank) == row));
    assert!((0..300).filter(is_gap).all(|row| gaps.rank_of(row).is_none()));
}
