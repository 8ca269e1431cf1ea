//! Where an output's name really leads. This is found before anything is opened, so that clashes can be refused.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
pub(super) const STANDARD_OUTPUT: i32 = 1;
const STANDARD_ERROR: i32 = 2;

#[derive(Debug)]
pub(crate) enum Destination {
    /// A plain file, which need not exist yet. No part of its path is a link.
    File(PathBuf),
    /// A named pipe or a device.
    Special(PathBuf),
    /// A copy of a descriptor that the program was started with. Both share one place in the file.
    Stream { number: i32, file: File },
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        if let Some(number) = descriptor_named(&target) {
            return Self::stream(number);
        }
        let Ok(metadata) = fs::metadata(&target) else { return Ok(Self::File(target)) };
        if !metadata.is_file() {
            return Ok(Self::Special(target));
        }
        // Replacing the file that the shell sends our output to would lose whatever is printed.
        let file = Self::File(target);
        let standard = [STANDARD_OUTPUT, STANDARD_ERROR].into_iter().flat_map(Self::stream);
        let same = standard.into_iter().find(|stream| stream.clashes_with(&file));
        Ok(same.unwrap_or(file))
    }

    pub(super) fn stream(number: i32) -> io::Result<Self> {
        Ok(Self::Stream { number, file: copy_descriptor(number)? })
    }

    /// Whether writing to both would overwrite one, or jumble the two.
    pub fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(ours), Self::File(theirs)) if is_same_name(ours, theirs) => true,
            (Self::Stream { number: ours, .. }, Self::Stream { number: theirs, .. }) if ours == theirs => true,
            _ => self.identity().is_some_and(|ours| Some(ours) == other.identity()),
        }
    }

    /// What tells this file or pipe from all others. A terminal or `/dev/null` stores nothing, so it has none.
    #[cfg(unix)]
    fn identity(&self) -> Option<(u64, u64)> {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        let metadata = match self {
            Self::File(path) | Self::Special(path) => fs::metadata(path),
            Self::Stream { file, .. } => file.metadata(),
        };
        metadata.ok().filter(|found| !found.file_type().is_char_device()).map(|found| (found.dev(), found.ino()))
    }

    /// What tells this file from all others. It takes opening, which a named pipe would notice.
    #[cfg(not(unix))]
    fn identity(&self) -> Option<same_file::Handle> {
        match self {
            Self::File(path) => same_file::Handle::from_path(path).ok(),
            Self::Stream { file, .. } => file.try_clone().and_then(same_file::Handle::from_file).ok(),
            Self::Special(_) => None,
        }
    }
}

/// A file that does not exist yet has no identity. On Windows and macOS, letter case usually makes no difference.
fn is_same_name(a: &Path, b: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    a == b || (cfg!(any(windows, target_os = "macos")) && !a.exists() && !b.exists() && folded(a) == folded(b))
}

/// Like [`fs::canonicalize`], but the last link may dangle, and a descriptor is not followed to its file.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| !is_folder) else {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "it names no file"));
        };
        let folder = fs::canonicalize(folder)?;
        let here = folder.join(name);
        match fs::read_link(&here) {
            Ok(next) if descriptor_named(&here).is_none() => path = folder.join(next),
            _ => return Ok(here),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// The `N` of a path whose folder is `/dev/fd` under any of its names.
fn descriptor_named(path: &Path) -> Option<i32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let is_here = |folder: &str| fs::canonicalize(folder).is_ok_and(|folder| Some(&*folder) == path.parent());
    ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"].into_iter().any(is_here).then_some(number)
}

/// Opening `/dev/fd/N` by name would give it a place of its own, and the shell would then write over the output.
#[cfg(unix)]
#[expect(unsafe_code, reason = "the standard library cannot copy a descriptor by its number")]
fn copy_descriptor(number: i32) -> io::Result<File> {
    // SAFETY: these two requests only read a descriptor's flags, and give -1 if it is not open.
    let (flags, status) = unsafe { (libc::fcntl(number, libc::F_GETFD), libc::fcntl(number, libc::F_GETFL)) };
    // One that is closed on `exec` cannot have been inherited, so it is this program's own.
    if flags < 0 || flags & libc::FD_CLOEXEC != 0 || status & libc::O_ACCMODE == libc::O_RDONLY {
        return Err(io::Error::other(format!("descriptor {number} is not open for writing")));
    }
    // SAFETY: it is open, and nothing in this program closes a descriptor that it inherited.
    Ok(unsafe { std::os::fd::BorrowedFd::borrow_raw(number) }.try_clone_to_owned()?.into())
}

#[cfg(windows)]
fn copy_descriptor(number: i32) -> io::Result<File> {
    use std::os::windows::io::AsHandle;
    let (output, error) = (io::stdout(), io::stderr());
    let handle = if number == STANDARD_OUTPUT { output.as_handle() } else { error.as_handle() };
    Ok(handle.try_clone_to_owned()?.into())
}

#[cfg(not(any(unix, windows)))]
fn copy_descriptor(_: i32) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}
