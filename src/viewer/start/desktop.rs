//! Opening the viewer in a window.

use std::sync::Arc;

use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::Window;

pub use super::app::ExitSummary;
use super::app::{App, sender_to};
pub use super::launch::{FIRST_SCREEN, Launch};
use super::session::Session;
use super::simulation::Worker;
use super::window::ViewerWindow;
use crate::engine::World;
use crate::model::StartHeights;
use crate::render::{AdapterChoice, Gpu, GpuError};
use crate::scene::Scene;

/// Runs until the window is closed, and gives its ending to `on_close`. Nothing that matters may wait for this to
/// return: on macOS, Cmd+Q and the Dock's Quit end the process straight after `on_close`. `size` is in points.
pub fn run(
    (scene, world, start_heights): (Scene, World, StartHeights),
    launch: &Launch,
    size: [u32; 2],
    adapter: AdapterChoice,
    on_close: impl FnOnce(ExitSummary) + 'static,
) -> Result<(), GpuError> {
    let event_loop = EventLoop::with_user_event().build().map_err(|error| no_display(describe(&error)))?;
    let open = move |event_loop: &ActiveEventLoop| open_window(event_loop, size, &adapter);
    let mut worker = Worker::new(scene, world);
    worker.live.start_heights = start_heights;
    let session =
        Session::start(worker, launch, sender_to(&event_loop)).map_err(|error| GpuError::Fault(error.to_string()))?;
    let mut app = App::new(session, launch.frames, Box::new(open), Box::new(on_close));
    event_loop.run_app(&mut app).map_err(|error| GpuError::Fault(error.to_string()))?;
    app.failure.map_or(Ok(()), Err)
}

fn no_display(cause: String) -> GpuError {
    let advice = "Run carom on a desktop or under `xvfb-run`, or use `carom render` to draw to a file and `carom bench` to measure";
    GpuError::Missing { what: "display", cause: format!("{cause}. {advice}") }
}

/// Only X11 and Wayland give an `Os` error here. It hides its cause, and its text begins with a path in winit's source.
fn describe(error: &EventLoopError) -> String {
    let EventLoopError::Os(_) = error else { return error.to_string() };
    let is_set = |name: &&str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    match ["WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY"].into_iter().find(is_set) {
        Some(name) => format!("the server that {name} names cannot be reached, or its client libraries are missing"),
        None => "neither WAYLAND_DISPLAY nor WAYLAND_SOCKET nor DISPLAY is set".into(),
    }
}

fn open_window(
    event_loop: &ActiveEventLoop,
    [width, height]: [u32; 2],
    adapter: &AdapterChoice,
) -> Result<ViewerWindow, GpuError> {
    let attributes = Window::default_attributes().with_title("carom").with_inner_size(LogicalSize::new(width, height));
    let window = Arc::new(event_loop.create_window(attributes).map_err(|error| no_display(error.to_string()))?);
    // Without the display's handle, GL finds no adapter for the window.
    let display = Box::new(event_loop.owned_display_handle());
    let instance = adapter.instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
    let surface = instance.create_surface(Arc::clone(&window)).map_err(|_| adapter.missing_driver())?;
    let gpu = Gpu::open(&instance, Some(&surface), adapter)?;
    ViewerWindow::new(window, instance, surface, gpu)
}
