//! A file of the user's, and where it is read from.

use std::path::PathBuf;

use super::platform::Folder;

/// A scene file, a snapshot or a table.
#[derive(Clone, Debug)]
pub struct UserFile {
    pub path: PathBuf,
    /// Where it and the tables that it names are.
    pub folder: Folder,
    /// Whether it is unsaved work that the browser has kept, and so no file that the user has.
    pub is_draft: bool,
}

impl UserFile {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), folder: Folder::default(), is_draft: false }
    }
}

/// `stem.extension`, or if that is taken, the first that is not of `stem-2.extension` and so on.
pub(super) fn free_name(stem: &str, extension: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut copy) = (format!("{stem}.{extension}"), 1_u64);
    while is_taken(&name) {
        copy += 1;
        name = format!("{stem}-{copy}.{extension}");
    }
    name
}
