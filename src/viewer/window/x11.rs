//! X11 window managers hide the windows of other workspaces by unmapping them, which winit does not report.

use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, ChangeWindowAttributesAux, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;

/// Listens for the events that can hide or show a window, and asks the server only after one of them.
pub struct X11Watch {
    connection: RustConnection,
    window: xproto::Window,
    /// The property that says whether it is minimised.
    state: xproto::Atom,
    is_hidden: bool,
}

impl X11Watch {
    /// `None` under Wayland.
    pub fn of(window: &Window) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
        let (connection, id) = (RustConnection::connect(None).ok()?.0, handle.window as xproto::Window);
        let events = EventMask::STRUCTURE_NOTIFY | EventMask::VISIBILITY_CHANGE | EventMask::PROPERTY_CHANGE;
        connection.change_window_attributes(id, &ChangeWindowAttributesAux::new().event_mask(events)).ok()?;
        let state = connection.intern_atom(false, b"_NET_WM_STATE").ok()?.reply().ok()?.atom;
        let mut watch = Self { connection, window: id, state, is_hidden: false };
        watch.ask(window);
        Some(watch)
    }

    pub fn is_hidden(&mut self, window: &Window) -> bool {
        let events = std::iter::from_fn(|| self.connection.poll_for_event().ok()?);
        let is_telling = |event: &Event| !matches!(event, Event::PropertyNotify(change) if change.atom != self.state);
        if events.filter(is_telling).count() > 0 {
            self.ask(window);
        }
        self.is_hidden
    }

    fn ask(&mut self, window: &Window) {
        let is_unmapped = self.map_state().is_some_and(|state| state != xproto::MapState::VIEWABLE);
        self.is_hidden = is_unmapped || window.is_minimized() == Some(true);
    }

    fn map_state(&self) -> Option<xproto::MapState> {
        Some(self.connection.get_window_attributes(self.window).ok()?.reply().ok()?.map_state)
    }

    /// Whether the X server has gone. This waits for its answer, so ask only after a failure.
    pub fn is_cut_off(&self) -> bool {
        self.map_state().is_none()
    }
}
