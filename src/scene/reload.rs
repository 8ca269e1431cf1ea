//! Reading a scene's file again, as the viewer does when it has changed.

use std::path::Path;

use super::Scene;
use crate::formats::{self, LoadError};

impl Scene {
    /// The file that it was opened from, unless that was a pipe, which cannot be read again.
    pub(crate) fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| formats::is_plain_file(path))
    }

    /// This scene as its file is now, with the same changes on top.
    pub(crate) fn reread(&self) -> Result<Self, LoadError> {
        self.file().map_or_else(|| Ok(self.clone()), |path| Ok(Self { overrides: self.overrides, ..Self::open(path)? }))
    }

    pub(crate) fn separates(&self) -> bool {
        self.overrides.separate
    }
}
