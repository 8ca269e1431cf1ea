//! What kind of file a path holds, by its name or else by how it begins.

use std::path::Path;

use super::rows::EDGES;
use super::table::Table;
use super::{StateFormat, is_plain_file, lowercase_extension, snapshot, text, xyz};

/// Enough for a title and the longest header.
const TELLING_BYTES: u64 = 2 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Snapshot,
    /// A table or an XYZ file.
    Balls,
    Scene,
}

impl FileKind {
    /// `None` if it is of no known kind, or is a pipe, which cannot be read twice.
    pub fn of(path: &Path) -> Option<Self> {
        match StateFormat::of(path) {
            _ if snapshot::is_snapshot(path) => Some(Self::Snapshot),
            Some(StateFormat::Scene) => Some(Self::Scene),
            Some(_) => Some(Self::Balls),
            None if lowercase_extension(path) == "tsv" => Some(Self::Balls),
            None if is_plain_file(path) => Self::of_text(&text::read_start(path, TELLING_BYTES).ok()?),
            None => None,
        }
    }

    pub fn of_text(text: &str) -> Option<Self> {
        if text.lines().any(opens_scene_table) {
            Some(Self::Scene)
        } else {
            let is_table = Table::find(text, &["x", "y"]).is_ok() || Table::find(text, &EDGES).is_ok();
            (xyz::is_at_start_of(text) || is_table).then_some(Self::Balls)
        }
    }
}

/// Whether a line is like `[world]`, `[[ball]]` or `ball = [`.
fn opens_scene_table(line: &str) -> bool {
    let line = line.trim_start_matches(['[', ' ', '\t']);
    let rest = ["world", "ball", "swarm", "rect", "segment", "peg"].into_iter().find_map(|key| line.strip_prefix(key));
    rest.is_some_and(|rest| rest.trim_start().starts_with([']', '=']))
}
