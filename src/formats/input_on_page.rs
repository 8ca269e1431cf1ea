//! Opening a file on a web page. That has no disk, so the files are those that the user has handed over.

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
