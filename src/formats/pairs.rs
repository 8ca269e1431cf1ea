//! The pairs that a user's program found in recorded frames, and the time that it took.

use std::io;

use super::columns::Purpose;
use super::number::parse_finite;
use super::table::{Table, filled};
use super::text::plain_id;
use super::text::{MOST_PIPED_BYTES, decode, read_up_to};
use super::{LoadError, Problem};

/// What messages call it.
pub(crate) const STANDARD_INPUT: &str = "standard input";

/// The text of standard input.
pub(crate) fn read_standard_input() -> Result<String, LoadError> {
    read_up_to(io::stdin().lock(), 0, MOST_PIPED_BYTES)
        .and_then(decode)
        .map_err(|problem| problem.in_file(STANDARD_INPUT))
}

/// Reads a table of `a`, `b` and perhaps `frame`. `visit` gets each row's line, its frame and its two ids.
pub(crate) fn for_each_pair(
    text: &str,
    mut visit: impl FnMut(usize, Option<f64>, [&str; 2]) -> Result<(), String>,
) -> Result<(), Problem> {
    let table = Table::find(text, &["a", "b"])?;
    let notes = table.for_each_row(Purpose::Pairs.into(), [], ["frame", "a", "b"], |line, [], [frame, a, b]| {
        let frame = filled("frame", frame)?.map(|text| parse_finite(&text.replace(',', "."))).transpose();
        let ids = [filled("a", a)?, filled("b", b)?].map(|id| plain_id(id.unwrap_or_default()));
        visit(line, frame.map_err(|cause| format!("column `frame`: {cause}"))?, ids)
    });
    notes.map(drop)
}

/// Reads a table of `ms` and perhaps `frame`. `visit` gets each row's frame and its milliseconds.
pub(crate) fn for_each_time(
    text: &str,
    mut visit: impl FnMut(Option<f64>, f64) -> Result<(), String>,
) -> Result<(), Problem> {
    const MILLISECONDS: std::ops::RangeInclusive<f64> = 0.0..=1e9;
    let notes =
        Table::find(text, &["ms"])?.for_each_row(Purpose::Pairs.into(), ["ms", "frame"], [], |_, [ms, frame], []| {
            match ms.unwrap_or_default() {
                ms if MILLISECONDS.contains(&ms) => visit(frame.map(|frame| frame + 0.0), ms),
                ms => Err(format!("column `ms` must be from 0 to {:e}, not {ms}", MILLISECONDS.end())),
            }
        });
    notes.map(drop)
}
