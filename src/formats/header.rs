//! Finds a table's header, which decides the delimiter.
//!
//! The header is the first line that names all the required columns. Whatever stands above it is a title. Below it may
//! come more rows of headings and of units.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::Problem;
use super::heading::Heading;
use super::text::quote;

/// A space stands for any run of white space.
const DELIMITERS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];
const MAX_TITLE_LINES: usize = 100;
const MAX_HEADER_BYTES: usize = 1 << 20;

/// These stand in a row of data, where its numbers should be.
const MISSING_VALUES: [&str; 5] = ["na", "n/a", "#n/a", "null", "none"];

/// Each row has the spellings of one unit.
const LENGTH_UNITS: [&[&str]; 9] = [
    &["px", "pixel", "pixels"],
    &["nm"],
    &["um", "µm", "μm", "micron", "microns"],
    &["mm"],
    &["cm"],
    &["m"],
    &["km"],
    &["in", "inch"],
    &["ft"],
];

pub(super) struct Header {
    /// Up to the last that has a name.
    pub headings: Vec<Heading>,
    pub delimiter: u8,
    pub line: usize,
}

impl Header {
    /// Returns the text after it too.
    pub fn find<'a>(text: &'a str, required: &[&str]) -> Result<(Self, &'a str), Problem> {
        let mut nearest = (0, 1, Vec::new());
        let mut body = text;
        for (line, content) in (1..).zip(text.split_inclusive('\n')).take(MAX_TITLE_LINES) {
            body = &body[content.len()..];
            for header in Self::readings_of(content, line) {
                let found = required.iter().filter(|name| header.position_of(name).is_some()).count();
                if found == required.len() && !header.is_title_of(body, required) {
                    return Ok((header, body));
                }
                let is_near = |name: &str| header.headings.iter().any(|heading| may_mean(heading, name));
                let near = required.iter().filter(|name| is_near(name)).count();
                if near > nearest.0 {
                    nearest = (near, line, header.headings);
                }
            }
        }
        let (found, line, headings) = nearest;
        Err(match required.iter().find(|name| !headings.iter().any(|heading| heading.spells(name))) {
            Some(missing) if found > 0 => {
                let hint = headings.iter().find(|heading| may_mean(heading, missing));
                let hint = hint.map(|heading| format!(" (if {} is meant to be it, name it so)", quote(&heading.text)));
                let (hint, needed) = (hint.unwrap_or_default(), required.join(", "));
                Problem::at(line, format!("the header has no column `{missing}`{hint}; it needs {needed}"))
            }
            _ => Problem::at(1, format!("no header found: a line must name the columns {}", required.join(", "))),
        })
    }

    /// A line as a header, with each delimiter in turn.
    fn readings_of(content: &str, line: usize) -> impl Iterator<Item = Self> {
        // numpy and gnuplot write the header as a comment.
        let content = content.strip_prefix("# ").unwrap_or(content);
        DELIMITERS.into_iter().filter(|_| content.len() <= MAX_HEADER_BYTES).map(move |delimiter| {
            let (content, single) = with_single_delimiter(content, delimiter);
            let record = csv_reader(&content, single).into_records().next().and_then(Result::ok).unwrap_or_default();
            let mut headings = Heading::all(record.iter().map(|field| unquote(field).to_owned()));
            while headings.pop_if(|heading| heading.text.is_empty()).is_some() {}
            Self { headings, delimiter, line }
        })
    }

    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.headings.iter().position(|heading| heading.spells(name))
    }

    /// A title may mention the columns too. It is one if the next line names them as well, but is laid out otherwise.
    fn is_title_of(&self, body: &str, required: &[&str]) -> bool {
        let layout = |header: &Self| {
            let positions: Option<Vec<_>> = required.iter().map(|name| header.position_of(name)).collect();
            Some((header.delimiter, header.headings.len(), positions?))
        };
        let next =
            Self::readings_of(body.trim_start().lines().next().unwrap_or_default(), 0).find_map(|next| layout(&next));
        next.is_some() && next != layout(self)
    }
}

fn may_mean(heading: &Heading, name: &str) -> bool {
    heading.spells(name) || heading.resembles(name) || heading.starts_with_word(name)
}

/// Whether a row under the header only says more about the columns, as names or units do. Such a row holds no number.
/// Of its `cells`, which are those to be read as numbers, some have a word and none even begins like a number.
pub(super) fn describes_columns<'a>(record: &StringRecord, cells: impl Iterator<Item = &'a str>) -> bool {
    let first_letter = |cell: &str| cell.chars().find(|letter| letter.is_alphanumeric());
    let is_word = |cell: &&str| first_letter(cell).is_some() && !MISSING_VALUES.contains(&cell.to_lowercase().as_str());
    let words: Vec<&str> = cells.filter(is_word).collect();
    !words.is_empty()
        && !words.into_iter().filter_map(first_letter).any(char::is_numeric)
        && !record.iter().any(|field| unquote(field).parse::<f64>().is_ok())
}

/// Refuses a row of units that gives two columns different units of length. Each cell comes with its column's name.
pub(super) fn check_units<'a>(cells: impl Iterator<Item = (&'a str, &'a str)>) -> Result<(), String> {
    let mut units = cells.filter(|(name, _)| !["mass", "frame"].contains(name)).filter_map(|(name, cell)| {
        let word = cell.split(|letter: char| !letter.is_alphabetic()).find(|word| !word.is_empty())?;
        Some((name, word, LENGTH_UNITS.iter().position(|spellings| spellings.contains(&word))?))
    });
    let Some((first_name, first_word, first_unit)) = units.next() else { return Ok(()) };
    units.find(|&(.., unit)| unit != first_unit).map_or(Ok(()), |(name, word, _)| {
        Err(format!("`{first_name}` is in {first_word} and `{name}` in {word}, and carom converts no units: use one"))
    })
}

pub(super) fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// Turns runs of white space into tabs, if they are the delimiter.
pub(super) fn with_single_delimiter(text: &str, delimiter: u8) -> (Cow<'_, str>, u8) {
    if delimiter != b' ' {
        return (text.into(), delimiter);
    }
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join("\t") + "\n");
    (lines.collect::<String>().into(), b'\t')
}

/// Trims a field, and removes quotes that the CSV reader kept because a space came before them.
pub(super) fn unquote(field: &str) -> &str {
    let field = field.trim();
    let inner = ['"', '\''].into_iter().find_map(|mark| field.strip_prefix(mark)?.strip_suffix(mark));
    inner.map_or(field, str::trim)
}
