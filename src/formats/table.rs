//! Tables of numbers, as people and spreadsheets really save them.
//!
//! The header is the first line that names all the required columns, and it decides the delimiter. Whatever stands
//! above it is a title. Anything that could be read in two ways is refused.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::number::NumberReader;
use super::text::quote;
use super::{Listed, Problem};

/// A space stands for any run of white space.
const DELIMITERS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];
const MAX_TITLE_LINES: usize = 100;
const MAX_HEADER_BYTES: usize = 1 << 20;

/// The columns to read. The first `required` of them must be there.
pub(super) struct Columns<const N: usize> {
    pub names: [&'static str; N],
    pub required: usize,
}

/// A table whose header has been found.
pub(super) struct Table<'a, const N: usize> {
    names: [&'static str; N],
    /// Where each wanted column is among the fields of a row.
    positions: [Option<usize>; N],
    /// The header's fields, up to the last that has a name.
    width: usize,
    delimiter: u8,
    header_line: usize,
    body: &'a str,
}

impl<'a, const N: usize> Table<'a, N> {
    pub fn find(text: &'a str, columns: &Columns<N>) -> Result<Self, Problem> {
        let required = &columns.names[..columns.required];
        let mut nearest = (0, 1, Vec::new());
        let mut body = text;
        for (line, content) in (1..).zip(text.split_inclusive('\n')).take(MAX_TITLE_LINES) {
            body = &body[content.len()..];
            for delimiter in DELIMITERS.into_iter().filter(|_| content.len() <= MAX_HEADER_BYTES) {
                let headings = split_headings(content, delimiter);
                let found = required.iter().filter(|name| has_column(&headings, name)).count();
                // A title may mention the columns too, so a header must not be followed by another.
                if found == required.len() && !starts_with_header(body, required) {
                    return Self::new(columns, &headings, delimiter, line, body);
                }
                if found > nearest.0 {
                    nearest = (found, line, headings);
                }
            }
        }
        let (found, line, headings) = nearest;
        Err(match required.iter().find(|name| !has_column(&headings, name)) {
            Some(missing) if found > 0 => {
                let hint = headings.iter().find(|heading| resembles(heading, missing));
                let hint = hint.map(|heading| format!(" (is {} meant to be it?)", quote(heading))).unwrap_or_default();
                Problem::at(
                    line,
                    format!("the header has no column `{missing}`{hint}; it needs {}", required.join(", ")),
                )
            }
            _ => Problem::at(1, format!("no header found: a line must name the columns {}", required.join(", "))),
        })
    }

    fn new(
        columns: &Columns<N>,
        headings: &[String],
        delimiter: u8,
        header_line: usize,
        body: &'a str,
    ) -> Result<Self, Problem> {
        let mut positions = [None; N];
        for (position, name) in positions.iter_mut().zip(columns.names) {
            let mut matches = (0..headings.len()).filter(|&index| key(&headings[index]) == name);
            *position = matches.next();
            if matches.next().is_some() {
                return Err(Problem::at(header_line, format!("the header has two columns named `{name}`")));
            }
            // Passing over `mass (kg)` as an extra column would silently give every ball the default.
            if let (None, Some(heading)) = (*position, headings.iter().find(|heading| resembles(heading, name))) {
                let cause =
                    format!("is the column {} meant to be `{name}`? Name it so, or nothing like it", quote(heading));
                return Err(Problem::at(header_line, cause));
            }
        }
        let width = headings.iter().rposition(|heading| !heading.is_empty()).map_or(0, |last| last + 1);
        Ok(Self { names: columns.names, positions, width, delimiter, header_line, body })
    }

    /// Makes an item from each row. `make` gets the wanted columns in order, with `None` for one that is absent.
    pub fn read<T>(self, make: impl Fn([Option<f64>; N]) -> T) -> Result<Listed<T>, Problem> {
        let rows = self.body.bytes().filter(|&byte| byte == b'\n').count().min(self.body.len() / self.width) + 1;
        Problem::unless_room_for((rows * (size_of::<T>() + 4)) as u64, format_args!("{rows} rows"))?;
        let mut listed = Listed { items: Vec::with_capacity(rows), lines: Vec::with_capacity(rows) };

        let (body, delimiter) = with_single_delimiter(self.body, self.delimiter);
        let mut reader = csv_reader(&body, delimiter);
        let mut numbers = NumberReader::default();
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
            let is_comment = row.trim_start().starts_with('#') && record.len() < self.width;
            if !is_comment && record.iter().any(|field| !unquote(field).is_empty()) {
                listed
                    .items
                    .push(make(self.values(&record, line, &mut numbers).map_err(|cause| Problem::at(line, cause))?));
                listed.lines.push(line as u32);
            }
        }
        numbers.finish(self.delimiter)?;
        Ok(listed)
    }

    fn values(
        &self,
        record: &StringRecord,
        line: usize,
        numbers: &mut NumberReader,
    ) -> Result<[Option<f64>; N], String> {
        let has_surplus = record.iter().skip(self.width).any(|field| !unquote(field).is_empty());
        if record.len() < self.width || has_surplus {
            let hint = if has_surplus && self.delimiter == b',' {
                "; decimal commas need semicolons between fields"
            } else {
                ""
            };
            return Err(format!("the row has {} fields, but the header names {}{hint}", record.len(), self.width));
        }
        let mut values = [None; N];
        for ((value, position), name) in values.iter_mut().zip(self.positions).zip(self.names) {
            *value = match position.map(|position| unquote(&record[position])) {
                None => None,
                Some("") => return Err(format!("column `{name}` is empty")),
                Some(field) => Some(numbers.parse(field, line).map_err(|cause| format!("column `{name}`: {cause}"))?),
            };
        }
        Ok(values)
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

fn split_headings(line: &str, delimiter: u8) -> Vec<String> {
    // numpy and gnuplot write the header as a comment.
    let (line, delimiter) = with_single_delimiter(line.strip_prefix("# ").unwrap_or(line), delimiter);
    let record = csv_reader(&line, delimiter).into_records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|field| unquote(field).to_owned()).collect()
}

fn has_column(headings: &[String], name: &str) -> bool {
    headings.iter().any(|heading| key(heading) == name)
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

/// A heading without its letter case and word breaks, so that `V_x` is `vx`.
fn key(heading: &str) -> String {
    heading.trim_start_matches('#').to_lowercase().replace(['_', ' '], "")
}

/// Whether a heading that is not `name` probably means it.
fn resembles(heading: &str, name: &str) -> bool {
    let heading = heading.to_lowercase();
    let has_unit = heading.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with(['(', '[', '/']));
    // One letter dropped, doubled or swapped. A changed letter more often makes another word, such as `mask`.
    let is_misspelt = name.len() > 3
        && heading.len().abs_diff(name.len()) <= 1
        && heading.chars().all(|letter| name.contains(letter))
        && strsim::damerau_levenshtein(&heading, name) == 1;
    let synonyms: &[&str] = match name {
        "radius" => &["r", "radii", "diameter"],
        "vx" => &["velx", "velocityx", "xvel", "xvelocity", "speedx"],
        "vy" => &["vely", "velocityy", "yvel", "yvelocity", "speedy"],
        "mass" => &["masses", "masskg"],
        _ => &[],
    };
    has_unit || is_misspelt || synonyms.contains(&key(&heading).replace('.', "").as_str())
}
