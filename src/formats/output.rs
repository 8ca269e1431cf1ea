//! An output file that appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Writes beside its target and takes the target's place in [`finish`](Self::finish). Dropped before that, it leaves
/// the target as it was. Creating one is also the test that the target can be written, so do that before long work.
#[derive(Debug)]
pub(crate) struct OutputFile {
    writer: BufWriter<File>,
    /// The temporary file and the one that it will replace. A pipe or a device is written directly instead.
    pending: Option<(TempPath, PathBuf)>,
}

impl OutputFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.is_some() {
            // This fails for a folder or a read-only file, which a rename would not respect.
            let file = OpenOptions::new().write(true).open(path)?;
            if !file.metadata()?.is_file() {
                return Ok(Self { writer: BufWriter::new(file), pending: None });
            }
        } else if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it names no file"));
        }
        // Following a link keeps the link, and replaces what it points to.
        let absolute = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = fs::canonicalize(absolute.parent().unwrap_or(&absolute))?;
        let target = folder.join(absolute.file_name().unwrap_or_default());
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let (file, temporary) = tempfile::Builder::new().prefix(".carom-").make_in(folder, create)?.into_parts();
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self { writer: BufWriter::with_capacity(1 << 16, file), pending: Some((temporary, target)) })
    }

    /// Whether one of the two would overwrite the other.
    pub fn has_same_target(&self, other: &Self) -> bool {
        self.pending.as_ref().zip(other.pending.as_ref()).is_some_and(|((_, ours), (_, theirs))| ours == theirs)
    }

    /// The temporary file, for another program to write to. `None` for a pipe or a device.
    #[cfg(feature = "graphics")]
    pub fn temporary_path(&self) -> Option<&Path> {
        self.pending.as_ref().map(|(temporary, _)| &**temporary)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()?;
        if let Some((temporary, target)) = self.pending {
            self.writer.get_ref().sync_all()?;
            temporary.persist(target)?;
        }
        Ok(())
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
