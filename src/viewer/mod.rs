//! The visualizer: a window, a panel, and a world that is stepped on a thread of its own.
//!
//! ```text
//! winit events → Screen (egui input) → Session (keys, tools, panel, clock) ── orders ──→ Simulation thread
//!                   ↑ draws                ↓ picture of the latest frame   ←─ reports ──┘
//! ```
//!
//! The window never waits long for a step, so it stays responsive however large the world is.

mod clock;
mod hand;
mod keys;
mod launch;
mod meters;
mod panel;
mod plots;
mod screen;
mod session;
mod simulation;
mod tools;
mod view;
mod visibility;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

pub use self::launch::Launch;
use self::screen::{Presented, Screen};
use self::session::Session;
use self::simulation::Simulation;
use crate::engine::World;
use crate::render::GpuError;
use crate::scene::Scene;

/// How often a window that cannot be drawn is tried again.
const RETRY: Duration = Duration::from_millis(250);

/// The viewer as it was closed.
#[derive(Serialize)]
pub struct Ending {
    scene: String,
    balls: usize,
    rects: usize,
    segments: usize,
    steps: u64,
    frames: u64,
    checksum: String,
    adapter: String,
    /// Pixels for each world unit, and the point of the world in the middle of the view.
    scale: f64,
    center: [f64; 2],
    /// Why the world had stopped, if it had.
    pub wedge: Option<String>,
    /// How the graphics device had failed, if it had.
    pub fault: Option<String>,
}

/// Runs until the window is closed, and gives its ending to `on_close`. Nothing that matters may wait for this to
/// return: on macOS, Cmd+Q and the Dock's Quit end the process straight after `on_close`.
pub fn run(
    scene: Scene,
    world: World,
    launch: Launch,
    on_close: impl FnOnce(Ending) + 'static,
) -> Result<(), GpuError> {
    let event_loop = EventLoop::<()>::with_user_event().build().map_err(|error| {
        // winit puts a place in its own source before the cause.
        let message = error.to_string();
        GpuError::NoDisplay(message.rsplit(": ").next().unwrap_or_default().trim_end_matches('.').into())
    })?;
    let proxy = event_loop.create_proxy();
    // Sending fails only once the window has gone, and then there is nobody to wake.
    let wake = Arc::new(move || proxy.send_event(()).unwrap_or_default());
    let (simulation, frame) =
        Simulation::start(world, launch.follow, wake).map_err(|error| GpuError::Fault(error.to_string()))?;
    let mut app = App {
        session: Session::new(scene, simulation, frame, &launch),
        launch,
        screen: None,
        frames: 0,
        failure: None,
        on_close: Some(Box::new(on_close)),
    };
    event_loop.run_app(&mut app).map_err(|error| GpuError::Fault(error.to_string()))?;
    app.failure.map_or(Ok(()), Err)
}

struct App {
    launch: Launch,
    session: Session,
    screen: Option<Screen>,
    frames: u64,
    failure: Option<GpuError>,
    on_close: Option<Box<dyn FnOnce(Ending)>>,
}

impl App {
    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), GpuError> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let is_counting_frames = self.launch.frames.is_some();
        let next = match screen.present(&mut self.session)? {
            Presented::Shown { repaint_after } => {
                self.frames += 1;
                if self.session.is_running() || is_counting_frames { Duration::ZERO } else { repaint_after }
            }
            Presented::Hidden => {
                self.session.clock.rest();
                RETRY
            }
        };
        if self.session.is_over(is_counting_frames) || self.launch.frames.is_some_and(|frames| self.frames >= frames) {
            event_loop.exit();
        } else if next.is_zero() {
            screen.window.request_redraw();
        }
        let wake_at = Instant::now().checked_add(next).filter(|_| !next.is_zero());
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }

    fn request_redraw(&self) {
        if let Some(screen) = &self.screen {
            screen.window.request_redraw();
        }
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<(), GpuError>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            event_loop.exit();
        }
    }

    fn finish(&mut self) {
        let Self { session, screen, frames, failure, on_close, .. } = self;
        let (sight, camera) = (&session.frame.sight, session.view.camera);
        let ending = Ending {
            scene: session.scene.name().into(),
            balls: sight.balls.len(),
            rects: sight.obstacles.all().rects.len(),
            segments: sight.obstacles.all().segments.len(),
            steps: sight.steps,
            frames: *frames,
            checksum: sight.balls.checksum().to_string(),
            adapter: screen.take().map(|screen| screen.gpu.describe()).unwrap_or_default(),
            scale: camera.scale,
            center: [camera.center.x, camera.center.y],
            wedge: session.wedge.take(),
            // Any other failure means that there never was a window, and so there is no ending.
            fault: failure.take_if(|failure| matches!(failure, GpuError::Fault(_))).map(|fault| fault.to_string()),
        };
        session.simulation.stop();
        if let Some(on_close) = on_close.take().filter(|_| failure.is_none()) {
            on_close(ending);
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let opened = Screen::open(event_loop, &self.launch).map(|screen| self.screen = Some(screen));
            self.stop_on_error(event_loop, opened);
        }
        self.request_redraw();
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if matches!(cause, StartCause::ResumeTimeReached { .. }) {
            event_loop.set_control_flow(ControlFlow::Wait);
            self.request_redraw();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.finish();
    }

    /// The simulation has something to report.
    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match &event {
            _ if event_loop.exiting() => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw(event_loop);
                self.stop_on_error(event_loop, drawn);
            }
            WindowEvent::DroppedFile(path) => self.session.open(path),
            _ => self.screen.iter_mut().for_each(|screen| screen.take_event(&event)),
        }
    }
}
