//! Whether a window can be seen, so that a hidden viewer can idle.

use winit::event::WindowEvent;
use winit::window::Window;

pub(super) struct Visibility {
    is_occluded: bool,
    /// X11 window managers hide the windows of other workspaces by unmapping them, which winit does not report.
    #[cfg(target_os = "linux")]
    x11: Option<x11::MapState>,
}

impl Visibility {
    pub fn of(#[cfg_attr(not(target_os = "linux"), expect(unused_variables))] window: &Window) -> Self {
        Self {
            is_occluded: false,
            #[cfg(target_os = "linux")]
            x11: x11::MapState::of(window),
        }
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        if let WindowEvent::Occluded(is_occluded) = event {
            self.is_occluded = *is_occluded;
        }
    }

    pub fn is_hidden(&self, window: &Window) -> bool {
        #[cfg(target_os = "linux")]
        if self.x11.as_ref().is_some_and(x11::MapState::is_unmapped) {
            return true;
        }
        self.is_occluded || window.is_minimized() == Some(true)
    }
}

#[cfg(target_os = "linux")]
mod x11 {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::protocol::xproto::{self, ConnectionExt};
    use x11rb::rust_connection::RustConnection;

    pub struct MapState {
        connection: RustConnection,
        window: xproto::Window,
    }

    impl MapState {
        /// `None` under Wayland.
        pub fn of(window: &winit::window::Window) -> Option<Self> {
            let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
            Some(Self { connection: RustConnection::connect(None).ok()?.0, window: handle.window as xproto::Window })
        }

        pub fn is_unmapped(&self) -> bool {
            let attributes =
                self.connection.get_window_attributes(self.window).ok().and_then(|request| request.reply().ok());
            attributes.is_some_and(|attributes| attributes.map_state != xproto::MapState::VIEWABLE)
        }
    }
}
