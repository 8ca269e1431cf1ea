//! Tells a spreadsheet's rows of totals and averages from its data.

const SUM_WORDS: [&str; 14] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "sums",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "totaal",
    "totale",
    "somme",
    "suma",
    "итого",
    "合计",
];
const MEAN_WORDS: [&str; 7] = ["average", "averages", "avg", "mean", "mittelwert", "moyenne", "promedio"];
/// Cells are shown rounded, but their totals are of the full values.
const LABELLED_TOLERANCE: f64 = 1e-2;
const UNLABELLED_TOLERANCE: f64 = 5e-3;

/// What a row calls itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Label {
    Sum,
    Mean,
}

impl Label {
    pub fn of(field: &str) -> Option<Self> {
        if !field.starts_with(char::is_alphabetic) || field.len() > 40 {
            return None;
        }
        let field = field.to_lowercase();
        let has_any = |known: &[&str]| field.split([' ', ':', '.']).any(|word| known.contains(&word));
        [(Self::Sum, &SUM_WORDS[..]), (Self::Mean, &MEAN_WORDS[..])]
            .into_iter()
            .find_map(|(label, words)| has_any(words).then_some(label))
    }
}

/// The sums of some rows, for each of `N` columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sums<const N: usize> {
    pub rows: usize,
    sums: [f64; N],
    magnitudes: [f64; N],
}

impl<const N: usize> Sums<N> {
    pub const ZERO: Self = Self { rows: 0, sums: [0.0; N], magnitudes: [0.0; N] };

    pub fn add(&mut self, row: &[Option<f64>; N]) {
        self.rows += 1;
        for (column, value) in row.iter().map(|value| value.unwrap_or_default()).enumerate() {
            self.sums[column] += value;
            self.magnitudes[column] += value.abs();
        }
    }

    /// Whether every number in `row` is the sum of its column.
    pub fn are_summed_by(&self, row: &[Option<f64>; N]) -> bool {
        self.all_match(row, UNLABELLED_TOLERANCE, false)
    }

    /// Whether every number in a labelled `row` is the sum or the mean of its column.
    pub fn are_summarised_by(&self, row: &[Option<f64>; N]) -> bool {
        self.all_match(row, LABELLED_TOLERANCE, true)
    }

    fn all_match(&self, row: &[Option<f64>; N], tolerance: f64, may_be_means: bool) -> bool {
        let matches = |column: usize, value: f64| {
            let (sum, allowed, rows) = (self.sums[column], tolerance * self.magnitudes[column], self.rows as f64);
            // A mean is often shown with no more digits than the cells above it.
            let rounding = if value.fract() == 0.0 { 0.5 } else { 0.05 };
            (value - sum).abs() <= allowed || (may_be_means && (value - sum / rows).abs() <= allowed / rows + rounding)
        };
        N > 0 && self.rows > 0 && (0..N).all(|column| row[column].is_none_or(|value| matches(column, value)))
    }
}
