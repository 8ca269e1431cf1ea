//! What the viewer needs of a browser. `desktop.rs` offers the same names, apart from [`page`].

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
pub use std::rc::Rc as Shared;

use egui::os::OperatingSystem;

pub use self::page::is_touch_device;
use crate::formats::{self, Files};
use crate::scene::Scene;
use crate::viewer::user_file::{UserFile, free_name};

pub const IS_BROWSER: bool = true;
/// The most balls that a tab holds.
pub const MOST_BALLS: usize = crate::model::limits::BALLS_IN_A_TAB;
/// The memory that undoing may take.
pub const HISTORY_BYTES: u64 = 128 << 20;

pub type Callback<T> = Shared<dyn Fn(T)>;

/// The functions of web/site/host.js, which says what each does.
pub mod page {
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "./host.js")]
    extern "C" {
        pub fn canvas() -> web_sys::HtmlCanvasElement;
        pub fn query() -> String;
        #[wasm_bindgen(js_name = userAgent)]
        pub fn user_agent() -> String;
        #[wasm_bindgen(js_name = pixelRatio)]
        pub fn pixel_ratio() -> f64;
        #[wasm_bindgen(js_name = hasCoarsePointer)]
        pub fn is_touch_device() -> bool;
        #[wasm_bindgen(js_name = showScene)]
        pub fn show_scene(name: &str, query: &str, is_unsaved: bool);
        #[wasm_bindgen(js_name = copyLink)]
        pub fn copy_link(query: &str);
        #[wasm_bindgen(js_name = replaceQuery)]
        pub fn replace_query(query: &str);
        #[wasm_bindgen(js_name = storeDraft)]
        pub fn store_draft(scene: &str, name: &str, contents: Vec<u8>);
        #[wasm_bindgen(js_name = removeDraft)]
        pub fn remove_draft();
        pub fn ready();
        pub fn fail(message: &str);
        pub fn download(name: &str, contents: &[u8]);
        #[wasm_bindgen(js_name = downloadCanvas)]
        pub fn download_canvas(name: &str, left: f64, top: f64, width: f64, height: f64);
        #[wasm_bindgen(js_name = pickFiles)]
        pub fn pick_files();
        #[wasm_bindgen(js_name = placeOpenButton)]
        pub fn place_open_button(place: &[f32], tooltip: &str);
        #[wasm_bindgen(js_name = listenForFiles)]
        pub fn listen_for_files(open: JsValue, announce: JsValue, complain: JsValue);
    }
}

thread_local! {
    /// Of every file that this tab has opened or saved.
    static NAMES: RefCell<HashSet<String>> = RefCell::default();
}

/// A name for a download that no other file of this tab has.
pub fn claim_name(stem: &str, extension: &str) -> String {
    NAMES.with_borrow_mut(|names| {
        let name = free_name(stem, extension, |name| names.contains(name));
        names.insert(name.clone());
        name
    })
}

/// Files that were picked or dropped together. A scene finds its tables among them, and nowhere else.
#[derive(Clone, Debug, Default)]
pub struct Folder(Files);

impl Folder {
    pub fn of(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let files =
            files.into_iter().inspect(|(name, _)| _ = NAMES.with_borrow_mut(|names| names.insert(name.clone())));
        Self(Files::new(files.map(|(name, contents)| (name.into(), contents.into())).collect()))
    }

    /// Makes it the one that files are read from.
    pub fn mount(&self) {
        formats::mount(self.0.clone());
    }

    /// The names of the files that are no part of `scene`.
    pub fn unused_by(&self, scene: &Scene) -> Vec<String> {
        let inputs = scene.inputs();
        let unused = self.0.keys().filter(|&name| inputs.iter().all(|input| input.path.file_name() != Some(name)));
        unused.map(|name| name.to_string_lossy().into()).collect()
    }
}

/// Offers a file as a download, and returns it as it can be opened again in this tab.
pub fn save(
    stem: &str,
    extension: &str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<UserFile, String> {
    let (name, mut contents) = (claim_name(stem, extension), Vec::new());
    write(&mut contents).map_err(|error| format!("Cannot write {name}: {error}"))?;
    page::download(&name, &contents);
    Ok(UserFile { folder: Folder::of([(name.clone(), contents)]), ..UserFile::at(name) })
}

/// Shows the browser's file picker. Its files arrive as dropped ones do, so there is no answer.
pub fn pick_file(_answer: impl FnOnce(Result<PathBuf, String>)) {
    page::pick_files();
}

/// Whether this is a page that is higher than it is wide.
pub fn is_upright_page() -> bool {
    page::canvas().client_height() > page::canvas().client_width()
}

/// The system whose shortcuts apply.
pub fn operating_system() -> OperatingSystem {
    OperatingSystem::from_user_agent(&page::user_agent())
}
