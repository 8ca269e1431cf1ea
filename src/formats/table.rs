//! Tables of numbers, as people and spreadsheets really save them. Anything that could be read in two ways is refused.

use csv::StringRecord;

use super::columns::{ColumnMap, Purpose, Wanted, positions_of};
use super::header::{self, Header, csv_reader, unquote, with_single_delimiter};
use super::number::NumberReader;
use super::totals::Totals;
use super::{Listed, Problem};
use crate::counting::counted;

/// So many more rows of headings and units may follow the header.
const MOST_HEADER_ROWS: usize = 8;

/// A table whose header has been found.
pub(super) struct Table<'a> {
    header: Header,
    body: &'a str,
}

impl<'a> Table<'a> {
    pub fn find(text: &'a str, required: &[&str]) -> Result<Self, Problem> {
        Header::find(text, required).map(|(header, body)| Self { header, body })
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.header.position_of(name).is_some()
    }

    pub fn most_rows(&self) -> usize {
        let line_ends = self.body.bytes().filter(|&byte| byte == b'\n').count();
        line_ends.min(self.body.len() / self.header.headings.len()) + 1
    }

    /// Makes an item from each row. `make` gets the columns `names` in order, with `None` for one that is absent.
    pub fn read<T, const N: usize>(
        &self,
        purpose: Purpose,
        names: [&'static str; N],
        make: impl Fn([Option<f64>; N]) -> T,
    ) -> Result<Listed<T>, Problem> {
        let mut listed = Listed::with_room_for(self.most_rows())?;
        listed.notes = self.for_each_row(purpose.into(), names, [], |line, values, []| {
            listed.push(make(values), line);
            Ok(())
        })?;
        Ok(listed)
    }

    /// Gives `visit` each row's line, the numbers in the columns `names`, and the text in the columns `labels`. Returns
    /// the notes for the user.
    pub fn for_each_row<const N: usize, const L: usize>(
        &self,
        wanted: Wanted,
        names: [&'static str; N],
        labels: [&str; L],
        mut visit: impl FnMut(usize, [Option<f64>; N], [Option<&str>; L]) -> Result<(), String>,
    ) -> Result<Vec<String>, Problem> {
        let (headings, in_header) = (&self.header.headings, |cause| Problem::at(self.header.line, cause));
        let label_positions = positions_of(headings, labels).map_err(in_header)?;
        let mut columns = ColumnMap::new(headings, names, wanted).map_err(in_header)?;
        columns.forget(label_positions.iter().flatten().map(|&position| &headings[position]));
        let (mut numbers, mut totals) = (NumberReader::default(), Totals::new(columns.positions, &label_positions));
        let (mut has_data, mut header_rows) = (false, Vec::new());

        self.for_each_record(|record, line| {
            let field = |position| unquote(record.get(position).unwrap_or_default());
            let cells = || {
                names.into_iter().zip(columns.positions).filter_map(|(name, position)| Some((name, field(position?))))
            };
            let may_be_header = N > 0 && !has_data && header_rows.len() < MOST_HEADER_ROWS;
            // Under a header of two levels, pandas gives the name of its index a row of its own.
            let is_lone_name = || field(0).starts_with(char::is_alphabetic) && record.iter().skip(1).all(str::is_empty);
            if may_be_header
                && (header::describes_columns(record, cells().map(|(_, cell)| cell))
                    || (!header_rows.is_empty() && record.len() > 1 && is_lone_name()))
            {
                header_rows.push(line);
                return header::check_units(cells());
            }
            has_data = true;
            if totals.take_labelled(record, line)? {
                return Ok(());
            }
            self.check_width(record)?;
            let values = columns.read(field, |text| numbers.parse(text, line))?;
            totals.add(&values, field(0), line)?;
            visit(line, values, label_positions.map(|position| position.map(field)))
        })?;

        numbers.finish(self.header.delimiter)?;
        let header_note = match header_rows[..] {
            [] => None,
            [line] => Some(format!("took line {line}, which has no number, as part of the header")),
            [first, .., last] => {
                Some(format!("took lines {first} to {last}, which have no number, as part of the header"))
            }
        };
        Ok([header_note, columns.note(&["id"]), totals.finish()?].into_iter().flatten().collect())
    }

    /// Visits each row that is neither blank nor a comment, with its line.
    fn for_each_record(
        &self,
        mut visit: impl FnMut(&StringRecord, usize) -> Result<(), String>,
    ) -> Result<(), Problem> {
        let (body, delimiter) = with_single_delimiter(self.body, self.header.delimiter);
        let (mut reader, mut record) = (csv_reader(&body, delimiter), StringRecord::new());
        loop {
            let before = reader.position().clone();
            let has_row = reader.read_record(&mut record);
            let source = &body[before.byte() as usize..reader.position().byte() as usize];
            let row = source.trim_start_matches('\n');
            let line = self.header.line + before.line() as usize + (source.len() - row.len());
            if !has_row.map_err(|error| Problem::at(line, error))? {
                return Ok(());
            }
            if row.trim_end().contains('\n') && row.matches('"').count() % 2 == 1 {
                return Err(Problem::at(line, "a quotation mark opens here and is never closed"));
            }
            // Between spaces, a `#` that stands alone is no field, so its row is a comment of any length.
            let is_comment = row.trim_start().starts_with('#')
                && (record.len() < self.header.headings.len() || (self.header.delimiter == b' ' && &record[0] == "#"));
            if !is_comment && record.iter().any(|field| !unquote(field).is_empty()) {
                visit(&record, line).map_err(|cause| Problem::at(line, cause))?;
            }
        }
    }

    fn check_width(&self, record: &StringRecord) -> Result<(), String> {
        let width = self.header.headings.len();
        let has_surplus = record.iter().skip(width).any(|field| !unquote(field).is_empty());
        if record.len() >= width && !has_surplus {
            return Ok(());
        }
        let may_be_decimals = has_surplus && self.header.delimiter == b',';
        let hint = if may_be_decimals { "; decimal commas need semicolons between fields" } else { "" };
        Err(format!("the row has {}, but the header names {width}{hint}", counted(record.len(), "field")))
    }
}

/// The text of a cell that may not be empty. `None` if the table has no such column.
pub(super) fn filled<'a>(name: &str, cell: Option<&'a str>) -> Result<Option<&'a str>, String> {
    if cell == Some("") { Err(format!("column `{name}` is empty")) } else { Ok(cell) }
}
