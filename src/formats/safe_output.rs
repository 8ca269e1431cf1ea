//! Keeps the command's outputs from harming its inputs, each other, or the spreadsheet that opens them.

use std::path::Path;
use std::{fs, io};

use super::columns::Purpose;
use super::destination::{Destination, STANDARD_OUTPUT};
use super::output::{OutputFile, drafts};
use super::rows::BallRows;
use super::text;
use crate::model::limits;

impl Destination {
    pub fn standard_output() -> io::Result<Self> {
        Self::stream(STANDARD_OUTPUT)
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self, Self::Stream { number: STANDARD_OUTPUT, .. })
    }

    /// Whether writing here would change what is read from `input`.
    pub fn is(&self, input: &Path) -> bool {
        let is_plain_file = fs::metadata(input).is_ok_and(|metadata| metadata.is_file());
        is_plain_file && fs::canonicalize(input).is_ok_and(|input| self.clashes_with(&Self::File(input)))
    }
}

impl OutputFile {
    /// Removes every unfinished output, and then calls `exit` before another can be begun.
    pub fn discard_all_then(exit: impl FnOnce()) {
        let drafts = drafts();
        drafts.iter().for_each(|path| drop(fs::remove_file(path)));
        exit();
    }
}

/// Whether `path` is a table or an XYZ file of several frames.
pub(crate) fn is_trajectory(path: &Path) -> bool {
    let frames = |text: String| BallRows::of(path, &text, Purpose::Balls, Some(1.0))?.frame_numbers();
    let text = path.is_file().then(|| text::read(path, limits::TABLE_BYTES).ok()).flatten();
    text.is_some_and(|text| frames(text).is_ok_and(|numbers| numbers.len() > 1))
}

/// Users' text as it may stand in a table, where a spreadsheet must not run it as a formula.
pub(crate) fn as_cell(text: &str) -> String {
    format!("{}{text}", if text::looks_like_formula(text) { "'" } else { "" })
}
