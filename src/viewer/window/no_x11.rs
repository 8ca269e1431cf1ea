//! Stands for `x11.rs` on systems that have no X server.

use winit::window::Window;

pub enum X11Watch {}

impl X11Watch {
    pub fn of(_: &Window) -> Option<Self> {
        None
    }

    pub fn is_hidden(&mut self, _: &Window) -> bool {
        match *self {}
    }

    pub fn is_cut_off(&self) -> bool {
        match *self {}
    }
}
