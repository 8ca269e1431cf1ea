//! Opening a file to read it. A web page has no disk, so there the files are those that the user has handed over.

#[cfg(not(target_family = "wasm"))]
pub(crate) use self::disk::*;
#[cfg(target_family = "wasm")]
pub(crate) use self::page::*;

#[cfg(not(target_family = "wasm"))]
mod disk {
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
}

#[cfg(target_family = "wasm")]
mod page {
    use std::cell::RefCell;
    use std::collections::BTreeMap;
    use std::ffi::OsString;
    use std::io::{self, Cursor, Read};
    use std::path::Path;
    use std::rc::Rc;

    /// By name alone, since a browser does not tell a file's folder.
    pub type Files = Rc<BTreeMap<OsString, Rc<[u8]>>>;

    thread_local! {
        static FILES: RefCell<Files> = RefCell::default();
    }

    /// From now on, these are all the files that there are.
    pub fn mount(files: Files) {
        FILES.set(files);
    }

    pub fn open(path: &Path) -> io::Result<(impl Read + use<>, Option<u64>)> {
        let contents = FILES.with_borrow(|files| files.get(path.file_name()?).cloned());
        let contents = contents.ok_or_else(|| io::Error::other("pick or drop it together with its scene file"))?;
        let length = contents.len() as u64;
        Ok((Cursor::new(contents), Some(length)))
    }

    pub fn is_plain_file(path: &Path) -> bool {
        open(path).is_ok()
    }
}
