//! Opening a file to read it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The contents, and their length unless they come from a pipe or a device.
pub fn open(path: &Path) -> io::Result<(impl Read + use<>, Option<u64>)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok((file, metadata.is_file().then_some(metadata.len())))
}

/// Only a plain file can be read twice.
pub fn is_plain_file(path: &Path) -> bool {
    path.is_file()
}
