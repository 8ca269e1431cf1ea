//! Reads a text file.

use std::io::Read;
use std::path::Path;

use super::{LoadError, Problem, input};

/// A pipe or a device may never end, and its need for memory cannot be checked beforehand.
pub(super) const MOST_PIPED_BYTES: u64 = 4 << 30;

/// The text of a file of at most `limit` bytes, without a byte-order mark and with every line ending in `\n`.
///
/// It is UTF-8 unless its mark says UTF-16. Other bytes become U+FFFD, which is harmless in a title or a comment.
pub(crate) fn read(path: &Path, limit: u64) -> Result<String, LoadError> {
    read_bytes(path, limit).and_then(decode).map_err(|problem| problem.in_file(path.display()))
}

/// The text of a file's first `bytes`.
pub(super) fn read_start(path: &Path, bytes: u64) -> Result<String, Problem> {
    let mut start = Vec::new();
    input::open(path).and_then(|(file, _)| file.take(bytes).read_to_end(&mut start)).map_err(Problem::unreadable)?;
    decode(start)
}

pub(super) fn decode(bytes: Vec<u8>) -> Result<String, Problem> {
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    drop(bytes);
    refuse_other_formats(normalise(text))
}

fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    match input::open(path).map_err(Problem::unreadable)? {
        (file, Some(length)) => read_up_to(file, length, limit),
        (pipe, None) => read_up_to(pipe, 0, limit.min(MOST_PIPED_BYTES)),
    }
}

/// `length` is what `source` is known to have at least.
pub(super) fn read_up_to(source: impl Read, length: u64, limit: u64) -> Result<Vec<u8>, Problem> {
    let too_large = || Problem::new(format!("it is too large, or not a text file: the limit is {} MiB", limit >> 20));
    if length > limit {
        return Err(too_large());
    }
    Problem::unless_room_for(2 * length, "reading it")?;
    let mut bytes = Vec::with_capacity(length as usize);
    source.take(limit + 1).read_to_end(&mut bytes).map_err(Problem::unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Names the formats that are often taken for a table.
fn refuse_other_formats(text: String) -> Result<String, Problem> {
    if text.starts_with("PK\x03\x04") {
        Err(Problem::new("this is a workbook or an archive, not text: export it as CSV"))
    } else if text.trim_start().starts_with("ITEM: ") {
        Err(Problem::new("this is a LAMMPS dump, which carom does not read: convert it to extended XYZ with OVITO"))
    } else {
        Ok(text)
    }
}

/// Drops a byte-order mark, and turns every kind of line end into `\n`.
pub(crate) fn normalise(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Users' text as it may stand in a message: quoted, escaped and not too long.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Whether a spreadsheet might run a cell that holds `text`.
pub(super) fn looks_like_formula(text: &str) -> bool {
    let is_risky = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    is_risky && text.parse::<i128>().is_err()
}

/// An id is text, but NumPy and spreadsheets write 7 as `7.0` or `7,00`. `7,000` may be thousands, and stays.
pub(super) fn plain_id(id: &str) -> &str {
    let is_whole =
        |&(whole, zeros): &(&str, &str)| whole.parse::<i128>().is_ok() && zeros.bytes().all(|digit| digit == b'0');
    id.split_once(['.', ',']).filter(is_whole).filter(|_| !id.ends_with(",000")).map_or(id, |(whole, _)| whole)
}

#[test]
fn an_id_loses_its_zero_decimals_but_not_its_thousands() {
    assert_eq!(["7.0", "7,00", "7.5", "1,000", "a.0"].map(plain_id), ["7", "7", "7.5", "1,000", "a.0"]);
}
