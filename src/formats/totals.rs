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
/// These cannot be checked, and count only beside a total or an average.
const STATISTIC_WORDS: [&str; 9] = ["sd", "std", "stdev", "variance", "min", "max", "median", "count", "n"];
/// As a share of the numbers that are added.
const ROUNDING: f64 = 1e-9;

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
        has_any(&SUM_WORDS).then_some(Self::Sum).or_else(|| has_any(&MEAN_WORDS).then_some(Self::Mean))
    }
}

/// Follows the rows of a table whose `N` columns of numbers are at `positions`.
pub(super) struct Totals<'a, const N: usize> {
    positions: [Option<usize>; N],
    /// The columns that are read as text. A group may be called `total`.
    texts: &'a [Option<usize>],
    /// Of all the data so far, and of that since the last row of totals.
    sums: [Sums<N>; 2],
    left_out: Vec<usize>,
    /// The line of an average that was left out. Data after it would cast doubt on that.
    mean_line: Option<usize>,
    /// Whether a word like `average` has turned out to be a kind of ball.
    has_mean_as_data: bool,
    /// The number in the first cell of the latest row of data.
    last_serial: Option<f64>,
    /// That row's line, if it is the sum of all above it.
    unlabelled_sum: Option<usize>,
}

impl<'a, const N: usize> Totals<'a, N> {
    pub fn new(positions: [Option<usize>; N], texts: &'a [Option<usize>]) -> Self {
        let (left_out, mean_line, has_mean_as_data, last_serial, unlabelled_sum) = Default::default();
        Self {
            positions,
            texts,
            sums: [Sums::ZERO; 2],
            left_out,
            mean_line,
            has_mean_as_data,
            last_serial,
            unlabelled_sum,
        }
    }

    /// Takes a row that calls itself a total or an average, if its numbers bear that out to their last digit.
    pub fn take_labelled(&mut self, record: &StringRecord, line: usize) -> Result<bool, String> {
        let field = |position| unquote(record.get(position).unwrap_or_default());
        let may_label = |&position: &usize| position == 0 || !self.texts.contains(&Some(position));
        let label = (0..record.len()).filter(may_label).map(field).find_map(Label::of);
        let is_statistic = STATISTIC_WORDS.iter().any(|word| field(0).eq_ignore_ascii_case(word));
        if N == 0 || (label.is_none() && !is_statistic) {
            return Ok(false);
        }
        let cells = self.positions.map(|position| {
            let text = field(position?);
            NumberReader::default().parse(text, line).ok().map(|value| (value, last_digit_of(text)))
        });
        let is_summary = match label {
            Some(Label::Sum) => self.sums.iter().any(|sums| sums.are_summarised_by(&cells)),
            Some(Label::Mean) => {
                !self.has_mean_as_data && self.sums.iter().any(|sums| sums.rows > 1 && sums.are_summarised_by(&cells))
            }
            None => !self.left_out.is_empty() && self.sums[1].rows == 0,
        };
        if is_summary {
            self.sums[1] = Sums::ZERO;
            self.left_out.push(line);
            self.mean_line = self.mean_line.or((label == Some(Label::Mean)).then_some(line));
            return Ok(true);
        }
        // Among numbered rows, any such word stands out.
        let first = Label::of(field(0));
        if first == Some(Label::Sum) || (self.last_serial.is_some() && (first.is_some() || is_statistic)) {
            let label = quote(field(0));
            return Err(format!("{label} looks like a row of totals, but not of the rows above: remove or rename it"));
        }
        self.has_mean_as_data |= label.is_some();
        Ok(false)
    }

    /// Adds a row of data.
    pub fn add(&mut self, values: &[Option<f64>; N], first_field: &str, line: usize) -> Result<(), String> {
        if let Some(mean) = self.mean_line {
            return Err(format!("line {mean} may be an average, or data like this row: remove or rename it"));
        }
        let serial = first_field.parse::<f64>().ok();
        let has_next_id =
            self.texts.contains(&Some(0)) && serial.is_some() && serial == self.last_serial.map(|last| last + 1.0);
        self.unlabelled_sum = (self.sums[0].are_summed_by(values) && !has_next_id).then_some(line);
        self.last_serial = serial;
        self.sums.iter_mut().for_each(|sums| sums.add(values));
        Ok(())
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

/// What one unit of a number's last digit is worth.
fn last_digit_of(number: &str) -> f64 {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let decimals = digits.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    10_f64.powf(exponent.parse::<f64>().unwrap_or_default() - decimals as f64)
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

    /// Whether every number in `row` is exactly the sum of its column.
    fn are_summed_by(&self, row: &[Option<f64>; N]) -> bool {
        let is_sum =
            |column: usize, value: f64| (value - self.sums[column]).abs() <= ROUNDING * self.magnitudes[column];
        self.rows > 1
            && self.sums != [0.0; N]
            && (0..N).all(|column| row[column].is_none_or(|value| is_sum(column, value)))
    }

    /// Whether every number is the sum or the mean of its column. Each comes with the worth of its last digit: a
    /// spreadsheet shows every cell rounded to that, but adds up the full values.
    fn are_summarised_by(&self, row: &[Option<(f64, f64)>; N]) -> bool {
        let rows = self.rows as f64;
        let matches = |column: usize, (value, digit): (f64, f64)| {
            let (sum, rounding) = (self.sums[column], ROUNDING * self.magnitudes[column]);
            (value - sum).abs() <= digit * rows / 2.0 + rounding || (value - sum / rows).abs() < digit + rounding / rows
        };
        self.rows > 0 && (0..N).all(|column| row[column].is_none_or(|cell| matches(column, cell)))
    }
}
