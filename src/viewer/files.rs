//! The user's files: where each is read from, and those that the panel lists.

use std::path::{Path, PathBuf};

use super::platform::Folder;

/// A scene file, a snapshot or a table.
#[derive(Clone, Debug)]
pub struct UserFile {
    pub path: PathBuf,
    /// Where it and the tables that it names are.
    pub folder: Folder,
}

impl UserFile {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), folder: Folder::default() }
    }
}

#[derive(Default)]
pub(super) struct RecentFiles {
    /// Those that have been opened or saved.
    pub listed: Vec<UserFile>,
    /// The last one that was asked for, until a world has been entered.
    pub unopened: Option<UserFile>,
    /// Whether the next has its balls pushed apart.
    pub separates: bool,
}

impl RecentFiles {
    /// It takes the place of any with the same path.
    pub fn list(&mut self, file: &UserFile) {
        let whole = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
        match self.listed.iter_mut().find(|known| whole(&known.path) == whole(&file.path)) {
            Some(known) => *known = file.clone(),
            None => self.listed.push(file.clone()),
        }
    }
}
