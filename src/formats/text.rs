//! Reads a text file however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{LoadError, Problem};

/// The text of a file of at most `limit` bytes, without a byte-order mark and with every line ending in `\n`.
pub(crate) fn read(path: &Path, limit: u64) -> Result<String, LoadError> {
    read_bytes(path, limit).and_then(decode).map_err(|problem| problem.in_file(path.display()))
}

pub(super) fn unreadable(error: io::Error) -> Problem {
    Problem::new(format!("cannot be read: {error}"))
}

fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    let too_large = || Problem::new(format!("the file is too large: the limit is {} MiB", limit >> 20));
    let mut file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    if length > limit {
        return Err(too_large());
    }
    // Look at the start first, so that a large binary file or an endless device is refused at once.
    let mut bytes = Vec::new();
    file.by_ref().take(4096).read_to_end(&mut bytes).map_err(unreadable)?;
    encoding_of(&bytes)?;
    Problem::unless_room_for(2 * length, "reading it")?;
    bytes.reserve_exact(length as usize);
    file.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// The encoding that the start of a file shows, and the length of its byte-order mark.
fn encoding_of(bytes: &[u8]) -> Result<Option<(&'static Encoding, usize)>, Problem> {
    let start = &bytes[..bytes.len().min(4096)];
    let zeros_from = |offset: usize| start.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros_from(0), zeros_from(1));
    match Encoding::for_bom(start) {
        _ if start.starts_with(b"PK\x03\x04") => {
            Err(Problem::new("this is a workbook or an archive, not text: export it as CSV"))
        }
        _ if start.starts_with(b"\xff\xfe\0\0") => Err(Problem::new("UTF-32 is not supported: save it as UTF-8")),
        Some(marked) => Ok(Some(marked)),
        None if even + odd == 0 => Ok(None),
        // Without a mark, UTF-16 shows as a zero in nearly every other byte.
        None if odd > start.len() / 3 && even < odd / 8 => Ok(Some((UTF_16LE, 0))),
        None if even > start.len() / 3 && odd < even / 8 => Ok(Some((UTF_16BE, 0))),
        None => Err(Problem::new("this is not a text file")),
    }
}

fn decode(bytes: Vec<u8>) -> Result<String, Problem> {
    let text = match encoding_of(&bytes)? {
        Some((encoding, mark)) => encoding
            .decode_without_bom_handling_and_without_replacement(&bytes[mark..])
            .ok_or_else(|| {
                Problem::new(format!("the text is not valid {}: it is cut short or damaged", encoding.name()))
            })?
            .into_owned(),
        // Old spreadsheets write a Windows code page. Which one matters only in titles and comments.
        None => String::from_utf8(bytes).unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned()),
    };
    Ok(normalise(text))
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
