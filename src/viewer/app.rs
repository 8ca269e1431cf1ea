//! The event loop: when a frame is drawn, and when the viewer ends.

use std::time::Duration;

use serde::Serialize;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::message::{MessageSender, ViewerMessage};
use super::platform::{IS_BROWSER, Shared};
use super::session::Session;
use super::simulation::Reply;
use super::user_file::UserFile;
use super::window::ViewerWindow;
use crate::formats::StateFormat;
use crate::render::GpuError;

/// How often a window that cannot be drawn is tried again.
const RETRY: Duration = Duration::from_millis(250);

/// The viewer as it was closed.
#[derive(Serialize)]
pub struct ExitSummary {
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
    /// How the graphics device, the display or the simulation had failed, if one had.
    pub fault: Option<String>,
}

type Opener = Box<dyn FnOnce(&ActiveEventLoop) -> Result<ViewerWindow, GpuError>>;
type OnClose = Box<dyn FnOnce(ExitSummary)>;

pub(super) struct App {
    session: Session,
    open: Option<Opener>,
    window: Option<ViewerWindow>,
    frames: u64,
    most_frames: Option<u64>,
    pub failure: Option<GpuError>,
    on_close: Option<OnClose>,
}

pub(super) fn sender_to(event_loop: &EventLoop<ViewerMessage>) -> MessageSender {
    let proxy = event_loop.create_proxy();
    // Sending fails only once the window has gone, and then there is nobody to tell.
    Shared::new(move |message| proxy.send_event(message).unwrap_or_default())
}

impl App {
    /// It ends by itself after `most_frames`.
    pub fn new(session: Session, most_frames: Option<u64>, open: Opener, on_close: OnClose) -> Self {
        let (open, on_close) = (Some(open), Some(on_close));
        Self { session, open, window: None, frames: 0, most_frames, failure: None, on_close }
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) -> Result<(), GpuError> {
        let Some(window) = &mut self.window else { return Ok(()) };
        let is_counting_frames = self.most_frames.is_some();
        let next = match window.present(&mut self.session)? {
            Some(repaint_after) => {
                self.frames += 1;
                if is_counting_frames { Duration::ZERO } else { repaint_after }
            }
            None => {
                self.session.playback.clock.stop();
                RETRY
            }
        };
        if self.session.is_over(is_counting_frames) || self.most_frames.is_some_and(|frames| self.frames >= frames) {
            event_loop.exit();
        } else if next.is_zero() {
            window.request_redraw();
        }
        let wake_at = Instant::now().checked_add(next).filter(|_| !next.is_zero());
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        Ok(())
    }

    fn request_redraw(&self) {
        if let Some(window) = &self.window {
            window.request_redraw();
        }
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<(), GpuError>) {
        if let Err(error) = result {
            self.failure.get_or_insert(error);
            event_loop.exit();
        }
    }

    fn finish(&mut self) {
        let Self { session, window, frames, failure, on_close, .. } = self;
        let (world_view, camera) = (&session.client.frame.world_view, session.display.camera.current);
        // Any other failure means that there never was a window, and so there is no ending.
        let fault = failure.take_if(|failure| matches!(failure, GpuError::Fault(_)));
        let mut ending = ExitSummary {
            scene: session.client.frame.scene.name().into(),
            balls: world_view.balls.len(),
            rects: world_view.obstacles.all().rects.len(),
            segments: world_view.obstacles.all().segments.len(),
            steps: world_view.steps,
            frames: *frames,
            checksum: session.client.frame.checksum().to_string(),
            adapter: window.take().map(ViewerWindow::close).unwrap_or_default(),
            scale: camera.scale,
            center: [camera.center.x, camera.center.y],
            wedge: session.playback.wedge.take(),
            fault: fault.map(|fault| fault.to_string()).or(session.client.breakdown.take()),
        };
        // Nobody could be asked about the edits. A page has its draft.
        let rescued = ending.fault.as_mut().filter(|_| session.client.frame.unsaved.is_some() && !IS_BROWSER);
        if rescued.is_some() {
            session.save(StateFormat::Snapshot);
        }
        let saved = session.client.simulation.stop().into_iter().rev().find_map(|reply| match reply {
            Reply::Saved(path) => Some(path),
            _ => None,
        });
        if let Some((fault, path)) = rescued.zip(saved) {
            *fault += &format!(". Your edits are saved in {}", path.display());
        }
        if let Some(on_close) = on_close.take().filter(|_| failure.is_none()) {
            on_close(ending);
        }
    }
}

impl ApplicationHandler<ViewerMessage> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(open) = self.open.take() {
            let opened = open(event_loop).map(|window| self.window = Some(window));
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

    fn user_event(&mut self, _: &ActiveEventLoop, message: ViewerMessage) {
        self.session.take_message(message);
        self.request_redraw();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            _ if event_loop.exiting() => {}
            WindowEvent::CloseRequested => {
                self.session.ask_to_quit();
                if self.session.is_over(false) { event_loop.exit() } else { self.request_redraw() }
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = self.redraw(event_loop);
                self.stop_on_error(event_loop, drawn);
            }
            WindowEvent::DroppedFile(path) => self.session.take_message(ViewerMessage::Open(UserFile::at(path))),
            _ => self.window.iter_mut().for_each(|window| window.take_event(&event)),
        }
    }
}
