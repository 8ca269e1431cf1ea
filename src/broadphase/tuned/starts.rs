//! Where in a sorted strip a query begins.

/// A bin has about this many boxes.
const BOXES_PER_BIN: usize = 2;
/// A query may begin this many boxes too early. In a fuller bin it searches for its place.
const MOST_SLACK: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct QueryStarts {
    /// The greatest right edge up to each place.
    pub greatest_right: Vec<f32>,
    /// For each bin over those edges, and one more, how many places lie in the bins before it.
    pub earlier: Vec<u32>,
    low: f32,
    bins_per_unit: f32,
}

impl QueryStarts {
    /// Takes the right edges of a strip's boxes, in its order.
    #[inline(always)]
    pub fn fill(&mut self, rights: &[f32]) {
        let mut greatest = f32::NEG_INFINITY;
        self.greatest_right.clear();
        self.greatest_right.extend(rights.iter().map(|&right| {
            greatest = if right > greatest { right } else { greatest };
            greatest
        }));
        let bins = rights.len() / BOXES_PER_BIN + 1;
        self.low = rights.first().copied().unwrap_or_default();
        self.bins_per_unit = (bins as f32 / (greatest - self.low)).clamp(0.0, f32::MAX);
        self.earlier.clear();
        self.earlier.resize(bins + 1, 0);
        // The edges rise, so the last place of a bin is written last.
        for place in 0..rights.len() {
            let bin = self.bin_of(self.greatest_right[place]);
            self.earlier[bin + 1] = place as u32 + 1;
        }
        let mut most = 0;
        for earlier in &mut self.earlier {
            most = most.max(*earlier);
            *earlier = most;
        }
    }

    /// No box before this place reaches as far right as `left`.
    #[inline(always)]
    pub fn before(&self, left: f32) -> usize {
        let bin = self.bin_of(left);
        let (first, end) = (self.earlier[bin] as usize, self.earlier[bin + 1] as usize);
        if end - first <= MOST_SLACK {
            first
        } else {
            first + self.greatest_right[first..end].partition_point(|&right| right < left)
        }
    }

    /// A greater `x` never gets a lesser bin.
    #[inline(always)]
    fn bin_of(&self, x: f32) -> usize {
        (((x - self.low) * self.bins_per_unit) as u32 as usize).min(self.earlier.len() - 2)
    }
}
