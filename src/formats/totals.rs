//! Tells a spreadsheet's rows of totals and averages from its data. Only a row that says so itself is left out.

use csv::StringRecord;

use super::Problem;
use super::header::unquote;
use super::number::NumberReader;
use super::text::quote;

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
/// Only for the rounding of the sum itself.
const UNLABELLED_TOLERANCE: f64 = 1e-9;

/// What a row calls itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Label {
    Sum,
    Mean,
}

impl Label {
    fn of(field: &str) -> Option<Self> {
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

/// Follows the rows of a table whose `N` columns of numbers are at `positions`.
pub(super) struct Totals<'a, const N: usize> {
    positions: [Option<usize>; N],
    /// The columns that are read as text. A group may be called `total`.
    texts: &'a [Option<usize>],
    /// Of all the data so far, and of that since the last row of totals.
    sums: [Sums<N>; 2],
    /// Whether a word like `average` has turned out to be a kind of ball.
    has_mean_as_data: bool,
    left_out: Vec<usize>,
    /// The sum and the latest of the numbers in a first column that is not read, such as `id`.
    serials: [f64; 2],
    /// The latest line, if it has no label but is the sum of all above it.
    unlabelled_sum: Option<usize>,
}

impl<'a, const N: usize> Totals<'a, N> {
    pub fn new(positions: [Option<usize>; N], texts: &'a [Option<usize>]) -> Self {
        let (has_mean_as_data, left_out, serials, unlabelled_sum) = Default::default();
        Self { positions, texts, sums: [Sums::ZERO; 2], has_mean_as_data, left_out, serials, unlabelled_sum }
    }

    /// Takes a row that calls itself a total or an average, and whose numbers bear that out.
    pub fn take_labelled(&mut self, record: &StringRecord, line: usize) -> Result<bool, String> {
        let field = |position| unquote(record.get(position).unwrap_or_default());
        let may_label = |&position: &usize| position == 0 || !self.texts.contains(&Some(position));
        let Some(label) = (0..record.len()).filter(may_label).map(field).find_map(Label::of) else { return Ok(false) };
        let values = self.positions.map(|position| NumberReader::default().parse(field(position?), line).ok());
        let is_summary = self.sums.iter().any(|sums| sums.all_match(&values, LABELLED_TOLERANCE, true));
        if is_summary && (label == Label::Sum || !self.has_mean_as_data) {
            self.sums[1] = Sums::ZERO;
            self.left_out.push(line);
            return Ok(true);
        }
        if label == Label::Sum && Label::of(field(0)) == Some(label) {
            let label = quote(field(0));
            return Err(format!("{label} looks like a row of totals, but not of the rows above: remove or rename it"));
        }
        self.has_mean_as_data = true;
        Ok(false)
    }

    /// Adds a row of data.
    pub fn add(&mut self, values: &[Option<f64>; N], first_field: &str, line: usize) {
        let (above, [serial_sum, last_serial]) = (&self.sums[0], self.serials);
        let name = Some(first_field).filter(|name| !name.is_empty() && !self.positions.contains(&Some(0)));
        let serial = name.and_then(|name| name.parse::<f64>().ok());
        // A row with a name or an id of its own is data, but a spreadsheet may have added up the ids as well.
        let is_named =
            name.is_some() && serial.is_none_or(|serial| serial != serial_sum || serial == last_serial + 1.0);
        let is_sum = above.rows > 1 && above.sums != [0.0; N] && above.all_match(values, UNLABELLED_TOLERANCE, false);
        self.unlabelled_sum = (is_sum && !is_named).then_some(line);
        self.serials = serial.map_or(self.serials, |serial| [serial_sum + serial, serial]);
        self.sums.iter_mut().for_each(|sums| sums.add(values));
    }

    /// Returns the note on what was left out.
    pub fn finish(self) -> Result<Option<String>, Problem> {
        if let Some(line) = self.unlabelled_sum {
            let cause =
                "this last row is the sum of the rows above: remove it if it is their total, or else move it up";
            return Err(Problem::at(line, cause));
        }
        Ok(match self.left_out[..] {
            [] => None,
            [line] => Some(format!("left out line {line}, which is a row of totals")),
            [first, ..] => Some(format!("left out {} rows of totals, from line {first} on", self.left_out.len())),
        })
    }
}

/// The sums of some rows, for each of `N` columns.
#[derive(Clone, Copy, Debug)]
struct Sums<const N: usize> {
    rows: usize,
    sums: [f64; N],
    magnitudes: [f64; N],
}

impl<const N: usize> Sums<N> {
    const ZERO: Self = Self { rows: 0, sums: [0.0; N], magnitudes: [0.0; N] };

    fn add(&mut self, row: &[Option<f64>; N]) {
        self.rows += 1;
        for (column, value) in row.iter().map(|value| value.unwrap_or_default()).enumerate() {
            self.sums[column] += value;
            self.magnitudes[column] += value.abs();
        }
    }

    /// Whether every number in `row` is the sum of its column, or perhaps its mean.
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
