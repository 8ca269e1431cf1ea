//! What the viewer needs of a desktop. `browser.rs` offers the same names.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
pub use std::sync::Arc as Shared;

use egui::os::OperatingSystem;

use crate::formats::OutputFile;
use crate::scene::Scene;
use crate::viewer::user_file::{UserFile, free_name};

pub const IS_BROWSER: bool = false;
/// The most balls that the viewer makes when asked for a number.
pub const MOST_BALLS: usize = 10_000_000;
/// The memory that undoing may take.
pub const HISTORY_BYTES: u64 = 1 << 30;

/// Other threads call it.
pub type Callback<T> = Shared<dyn Fn(T) + Send + Sync>;

/// Where a file is read from. A desktop has only its disk.
#[derive(Clone, Debug, Default)]
pub struct Folder {}

impl Folder {
    pub fn mount(&self) {}

    pub fn unused_by(&self, _: &Scene) -> Vec<String> {
        Vec::new()
    }
}

/// Writes a file in the current folder, under a name that overwrites nothing.
pub fn save(
    stem: &str,
    extension: &str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<UserFile, String> {
    let name = PathBuf::from(free_name(stem, extension, |name| Path::new(name).symlink_metadata().is_ok()));
    let path = std::path::absolute(&name).unwrap_or(name);
    let written = OutputFile::create(&path).and_then(|mut file| write(&mut file).and_then(|()| file.finish()));
    written.map_err(|error| format!("Cannot write {}: {error}", path.display())).map(|()| UserFile::at(path))
}

/// Shows the system's file dialog, and later calls `answer` with the file, or with why there is none.
pub fn pick_file(answer: impl FnOnce(Result<PathBuf, String>) + Send + 'static) {
    // macOS wants the dialog begun on the main thread.
    let picked = rfd::AsyncFileDialog::new().set_title("Open a scene").set_directory(Path::new(".")).pick_file();
    std::thread::spawn(move || {
        // A desktop with no dialog to show looks like a user who cancels.
        let none = "No file was chosen. If no dialog came up, type the file's path in the panel and press Enter.";
        answer(pollster::block_on(picked).map(|file| file.path().into()).ok_or(none.into()));
    });
}

/// Whether this is a page that is higher than it is wide.
pub fn is_upright_page() -> bool {
    false
}

/// Whether fingers are the main way of pointing.
pub fn is_touch_device() -> bool {
    false
}

/// The system whose shortcuts apply.
pub fn operating_system() -> OperatingSystem {
    OperatingSystem::from_target_os()
}
