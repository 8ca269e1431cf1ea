//! Tables of numbers, as people and spreadsheets really save them.
//!
//! The header is the first line that names all the required columns, and it decides the delimiter. Whatever stands
//! above it is a title. Anything that could be read in two ways is refused.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::columns::{Columns, positions_of};
use super::heading::Heading;
use super::number::NumberReader;
use super::text::quote;
use super::totals::{Label, Sums};
use super::{Listed, Problem};
use crate::counting::counted;

/// A space stands for any run of white space.
const DELIMITERS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];
const MAX_TITLE_LINES: usize = 100;
const MAX_HEADER_BYTES: usize = 1 << 20;

/// A table whose header has been found.
pub(super) struct Table<'a> {
    /// Up to the last that has a name.
    headings: Vec<Heading>,
    delimiter: u8,
    header_line: usize,
    body: &'a str,
}

impl<'a> Table<'a> {
    pub fn find(text: &'a str, required: &[&str]) -> Result<Self, Problem> {
        let mut nearest = (0, 1, Vec::new());
        let mut body = text;
        for (line, content) in (1..).zip(text.split_inclusive('\n')).take(MAX_TITLE_LINES) {
            body = &body[content.len()..];
            for delimiter in DELIMITERS.into_iter().filter(|_| content.len() <= MAX_HEADER_BYTES) {
                let mut headings = split_headings(content, delimiter);
                let found = required.iter().filter(|name| has_column(&headings, name)).count();
                // A title may mention the columns too, so a header must not be followed by another.
                if found == required.len() && !starts_with_header(body, required) {
                    while headings.pop_if(|heading| heading.text.is_empty()).is_some() {}
                    return Ok(Self { headings, delimiter, header_line: line, body });
                }
                if found > nearest.0 {
                    nearest = (found, line, headings);
                }
            }
        }
        let (found, line, headings) = nearest;
        Err(match required.iter().find(|name| !has_column(&headings, name)) {
            Some(missing) if found > 0 => {
                let hint = headings.iter().find(|heading| heading.resembles(missing));
                let hint = hint.map(|heading| format!(" (is {} meant to be it?)", quote(&heading.text)));
                let (hint, needed) = (hint.unwrap_or_default(), required.join(", "));
                Problem::at(line, format!("the header has no column `{missing}`{hint}; it needs {needed}"))
            }
            _ => Problem::at(1, format!("no header found: a line must name the columns {}", required.join(", "))),
        })
    }

    /// Makes an item from each row. `make` gets the columns `names` in order, with `None` for one that is absent.
    pub fn read<T, const N: usize>(
        self,
        names: [&'static str; N],
        make: impl Fn([Option<f64>; N]) -> T,
    ) -> Result<Listed<T>, Problem> {
        self.read_labelled(names, [], |values, []| Ok(make(values)))
    }

    /// As [`read`](Self::read), but `make` also gets the text of the columns `labels`, and may refuse the row.
    pub fn read_labelled<T, const N: usize, const L: usize>(
        self,
        names: [&'static str; N],
        labels: [&'static str; L],
        mut make: impl FnMut([Option<f64>; N], [Option<&str>; L]) -> Result<T, String>,
    ) -> Result<Listed<T>, Problem> {
        let (width, in_header) = (self.headings.len(), |cause| Problem::at(self.header_line, cause));
        let label_positions = positions_of(&self.headings, labels).map_err(in_header)?;
        let mut columns = Columns::new(&self.headings, names).map_err(in_header)?;
        columns.forget(label_positions.iter().flatten().map(|&position| &self.headings[position]));
        let line_ends = self.body.bytes().filter(|&byte| byte == b'\n').count();
        let mut listed = Listed::with_room_for(line_ends.min(self.body.len() / width) + 1)?;
        let mut rows = Rows::new(columns, width, self.delimiter);

        let (body, delimiter) = with_single_delimiter(self.body, self.delimiter);
        let mut reader = csv_reader(&body, delimiter);
        let mut record = StringRecord::new();
        loop {
            let before = reader.position().clone();
            let has_row = reader.read_record(&mut record);
            let source = &body[before.byte() as usize..reader.position().byte() as usize];
            let row = source.trim_start_matches('\n');
            let line = self.header_line + before.line() as usize + (source.len() - row.len());
            if !has_row.map_err(|error| Problem::at(line, error))? {
                break;
            }
            if row.trim_end().contains('\n') && row.matches('"').count() % 2 == 1 {
                return Err(Problem::at(line, "a quotation mark opens here and is never closed"));
            }
            let is_comment = row.trim_start().starts_with('#') && record.len() < width;
            if !is_comment
                && record.iter().any(|field| !unquote(field).is_empty())
                && let Some(values) = rows.read(&record, line).map_err(|cause| Problem::at(line, cause))?
            {
                let texts = label_positions.map(|position| Some(unquote(&record[position?])));
                let item = match texts.iter().position(|&text| text == Some("")) {
                    Some(empty) => Err(format!("column `{}` is empty", labels[empty])),
                    None => make(values, texts),
                };
                listed.push(item.map_err(|cause| Problem::at(line, cause))?, line);
            }
        }
        rows.finish(listed)
    }
}

/// Reads the rows of a table one by one, and leaves out those that sum up the others.
struct Rows<const N: usize> {
    columns: Columns<N>,
    width: usize,
    delimiter: u8,
    numbers: NumberReader,
    /// Of all the data so far, and of that since the last row of totals.
    sums: [Sums<N>; 2],
    /// Whether a word like `average` has turned out to be a kind of ball.
    has_mean_as_data: bool,
    /// If the latest row has no label but is the sum of all above it, whether that is too much for chance.
    unlabelled_sum: Option<bool>,
    lines_of_totals: Vec<usize>,
}

impl<const N: usize> Rows<N> {
    fn new(columns: Columns<N>, width: usize, delimiter: u8) -> Self {
        let (numbers, has_mean_as_data, unlabelled_sum, lines_of_totals) = Default::default();
        Self {
            columns,
            width,
            delimiter,
            numbers,
            sums: [Sums::ZERO; 2],
            has_mean_as_data,
            unlabelled_sum,
            lines_of_totals,
        }
    }

    /// `None` for a row of totals.
    fn read(&mut self, record: &StringRecord, line: usize) -> Result<Option<[Option<f64>; N]>, String> {
        let field = |position| unquote(record.get(position).unwrap_or_default());
        if let Some(label) = (0..record.len()).map(field).find_map(Label::of) {
            let number = |position| NumberReader::default().parse(field(position?), line).ok();
            let values = self.columns.positions.map(number);
            let is_summary = self.sums.iter().any(|sums| sums.are_summarised_by(&values));
            if is_summary && (label == Label::Sum || !self.has_mean_as_data) {
                self.sums[1] = Sums::ZERO;
                self.lines_of_totals.push(line);
                return Ok(None);
            }
            if label == Label::Sum && Label::of(field(0)) == Some(label) {
                let label = quote(field(0));
                return Err(format!(
                    "{label} looks like a row of totals, but not of the rows above: remove or rename it"
                ));
            }
            self.has_mean_as_data = true;
        }
        let has_surplus = (self.width..record.len()).any(|position| !field(position).is_empty());
        if record.len() < self.width || has_surplus {
            let may_be_decimals = has_surplus && self.delimiter == b',';
            let hint = if may_be_decimals { "; decimal commas need semicolons between fields" } else { "" };
            let fields = counted(record.len(), "field");
            return Err(format!("the row has {fields}, but the header names {}{hint}", self.width));
        }
        let values = self.columns.read(field, |text| self.numbers.parse(text, line))?;
        let above = &self.sums[0];
        self.unlabelled_sum = (above.rows > 1 && above.are_summed_by(&values)).then(|| {
            // A row with a name or an id of its own takes more to doubt than one whose first cell is blank.
            let has_name = !self.columns.positions.contains(&Some(0)) && !field(0).is_empty();
            field(0).is_empty() || above.rows >= if has_name { 8 } else { 3 }
        });
        self.sums.iter_mut().for_each(|sums| sums.add(&values));
        Ok(Some(values))
    }

    fn finish<T>(mut self, mut listed: Listed<T>) -> Result<Listed<T>, Problem> {
        self.numbers.finish(self.delimiter)?;
        listed.notes.extend(self.columns.note(&["id"]));
        match (self.unlabelled_sum, listed.lines.last()) {
            (Some(true), Some(&line)) => {
                self.lines_of_totals.push(line as usize);
                listed.items.pop();
                listed.lines.pop();
            }
            (Some(false), Some(line)) => {
                listed.notes.push(format!("line {line} is the sum of the rows above; remove it if it is their total"));
            }
            _ => {}
        }
        listed.notes.extend(match self.lines_of_totals[..] {
            [] => None,
            [line] => Some(format!("left out line {line}, which is a row of totals")),
            [first, ..] => {
                Some(format!("left out {} rows of totals, from line {first} on", self.lines_of_totals.len()))
            }
        });
        Ok(listed)
    }
}

fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// Turns runs of white space into tabs, if they are the delimiter.
fn with_single_delimiter(text: &str, delimiter: u8) -> (Cow<'_, str>, u8) {
    if delimiter != b' ' {
        return (text.into(), delimiter);
    }
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join("\t") + "\n");
    (lines.collect::<String>().into(), b'\t')
}

fn split_headings(line: &str, delimiter: u8) -> Vec<Heading> {
    // numpy and gnuplot write the header as a comment.
    let (line, delimiter) = with_single_delimiter(line.strip_prefix("# ").unwrap_or(line), delimiter);
    let record = csv_reader(&line, delimiter).into_records().next().and_then(Result::ok).unwrap_or_default();
    Heading::all(record.iter().map(|field| unquote(field).to_owned()))
}

fn has_column(headings: &[Heading], name: &str) -> bool {
    headings.iter().any(|heading| heading.spells(name))
}

/// Whether the first line of `text` that is not blank names all of `required`.
fn starts_with_header(text: &str, required: &[&str]) -> bool {
    let line = text.trim_start().lines().next().filter(|line| line.len() <= MAX_HEADER_BYTES).unwrap_or_default();
    DELIMITERS.into_iter().any(|delimiter| {
        let headings = split_headings(line, delimiter);
        required.iter().all(|name| has_column(&headings, name))
    })
}

/// Trims a field, and removes quotes that the CSV reader kept because a space came before them.
fn unquote(field: &str) -> &str {
    let field = field.trim();
    let inner = ['"', '\''].into_iter().find_map(|mark| field.strip_prefix(mark)?.strip_suffix(mark));
    inner.map_or(field, str::trim)
}
