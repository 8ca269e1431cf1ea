//! What a table or an XYZ file holds.

use super::Problem;

/// Items read from a file, each with the line that it stood on.
#[derive(Debug)]
pub(crate) struct Listed<T> {
    pub items: Vec<T>,
    pub lines: Vec<u32>,
    /// What was left out, for the user to know.
    pub notes: Vec<String>,
}

impl<T> Listed<T> {
    pub(super) fn with_room_for(rows: usize) -> Result<Self, Problem> {
        Problem::unless_room_for((rows * (size_of::<T>() + 4)) as u64, format_args!("{rows} rows"))?;
        Ok(Self { items: Vec::with_capacity(rows), lines: Vec::with_capacity(rows), notes: Vec::new() })
    }

    pub(super) fn push(&mut self, item: T, line: usize) {
        self.items.push(item);
        self.lines.push(line as u32);
    }
}
