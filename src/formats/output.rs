//! An output file that appears whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::Destination;

const BUFFER_BYTES: usize = 1 << 16;

/// The path of every [`Draft`], so that a program that must end at once can still remove them.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Writes beside its target and takes the target's place in [`finish`](Self::finish). Dropped before that, it leaves
/// the target as it was. Creating one is also the test that the target can be written, so do that before long work.
#[derive(Debug)]
pub(crate) struct OutputFile {
    writer: BufWriter<File>,
    /// A stream, a pipe or a device is written directly, and has none.
    draft: Option<Draft>,
}

/// A temporary file that will replace `target`. It is removed when dropped, unless it was published.
#[derive(Debug)]
struct Draft {
    path: PathBuf,
    target: PathBuf,
}

impl OutputFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        Self::open(Destination::of(path)?)
    }

    pub fn open(destination: Destination) -> io::Result<Self> {
        let (file, draft) = match destination {
            Destination::File(target) => Draft::create(target).map(|(file, draft)| (file, Some(draft)))?,
            Destination::Special(path) => (OpenOptions::new().write(true).open(path)?, None),
            Destination::Stream { mut file, .. } => {
                if file.metadata().is_ok_and(|metadata| metadata.is_file()) {
                    file.seek(io::SeekFrom::End(0))?;
                }
                (file, None)
            }
        };
        Ok(Self { writer: BufWriter::with_capacity(BUFFER_BYTES, file), draft })
    }

    /// The temporary file, which another program may write to. `None` for a stream, a pipe or a device.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.draft.as_ref().map(|draft| &*draft.path)
    }

    /// If only the last rename fails, the finished file is kept, and the error says where.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()?;
        if self.temporary_path().is_some() {
            self.writer.get_ref().sync_all()?;
        }
        self.draft.map_or(Ok(()), Draft::publish)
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

impl Draft {
    fn create(target: PathBuf) -> io::Result<(File, Self)> {
        // Opening the target fails if it is read-only, which a rename would not respect.
        let permissions = match OpenOptions::new().write(true).open(&target) {
            Ok(existing) => Some(existing.metadata()?.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let mut drafts = drafts();
        let folder = target.parent().unwrap_or(&target);
        let (file, path) = tempfile::Builder::new().prefix(".carom-").make_in(folder, create)?.keep()?;
        drafts.push(path.clone());
        drop(drafts);
        let draft = Self { path, target };
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        Ok((file, draft))
    }

    fn publish(self) -> io::Result<()> {
        let mut drafts = drafts();
        drafts.retain(|path| *path != self.path);
        let renamed = fs::rename(&self.path, &self.target);
        drop(drafts);
        renamed.map_err(|error| match self.path.exists() {
            true => {
                io::Error::new(error.kind(), format!("{error}; the finished file is kept as {}", self.path.display()))
            }
            false => error,
        })
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = drafts();
        if let Some(index) = drafts.iter().position(|path| *path == self.path) {
            drop(fs::remove_file(drafts.swap_remove(index)));
        }
    }
}

pub(super) fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}
