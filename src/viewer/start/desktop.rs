//! Opening the viewer in a window.

use std::sync::Arc;

use winit::dpi::LogicalSize;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::Window;

use super::app::{App, Ending};
use super::launch::Launch;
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
    on_close: impl FnOnce(Ending) + 'static,
) -> Result<(), GpuError> {
    let event_loop = EventLoop::with_user_event().build().map_err(|error| {
        // winit puts a place in its own source before the cause.
        let message = error.to_string();
        GpuError::NoDisplay(message.rsplit(": ").next().unwrap_or_default().trim_end_matches('.').into())
    })?;
    let open = move |event_loop: &ActiveEventLoop| open_window(event_loop, size, &adapter);
    let mut app =
        App::new(&event_loop, Worker::new(scene, world).with_start_heights(start_heights), launch, open, on_close)?;
    event_loop.run_app(&mut app).map_err(|error| GpuError::Fault(error.to_string()))?;
    app.failure.map_or(Ok(()), Err)
}

fn open_window(
    event_loop: &ActiveEventLoop,
    [width, height]: [u32; 2],
    adapter: &AdapterChoice,
) -> Result<ViewerWindow, GpuError> {
    let attributes = Window::default_attributes().with_title("carom").with_inner_size(LogicalSize::new(width, height));
    let window =
        Arc::new(event_loop.create_window(attributes).map_err(|error| GpuError::NoDisplay(error.to_string()))?);
    // Without the display's handle, GL finds no adapter for the window.
    let display = Box::new(event_loop.owned_display_handle());
    let instance = adapter.instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
    let surface = instance.create_surface(Arc::clone(&window)).map_err(|_| adapter.missing_driver())?;
    let gpu = Gpu::open(&instance, Some(&surface), adapter)?;
    ViewerWindow::new(window, instance, surface, gpu)
}
