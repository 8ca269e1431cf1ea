//! The window's end of the simulation: what it has asked for, and the latest frame that came back.

use std::io;

use super::protocol::{Request, WorldFrame};
use super::runner::Simulation;
use super::worker::Worker;
use crate::engine::Options;
use crate::model::Settings;
use crate::viewer::message::{MessageSender, ViewerMessage};

pub struct SimulationClient {
    pub simulation: Simulation,
    pub frame: WorldFrame,
    /// What the panel shows. They run ahead of the frame while requests are under way.
    pub options: Options,
    pub physics: Settings,
    /// Why the simulation has died, if it has.
    pub breakdown: Option<String>,
}

impl SimulationClient {
    pub fn start(mut worker: Worker, sender: MessageSender) -> io::Result<Self> {
        let frame = worker.frame();
        let simulation = Simulation::start(worker, move || sender(ViewerMessage::Wake))?;
        Ok(Self { simulation, options: frame.options, physics: frame.world_view.settings, frame, breakdown: None })
    }

    pub fn send(&mut self, request: Request) {
        self.simulation.send(request);
    }

    /// How many requests the frame does not answer yet.
    pub fn backlog(&self) -> u64 {
        self.simulation.requests_sent() - self.frame.requests_done
    }

    /// Returns the frame before it.
    pub fn replace_frame(&mut self, frame: WorldFrame) -> WorldFrame {
        let before = std::mem::replace(&mut self.frame, frame);
        if self.backlog() == 0 {
            (self.options, self.physics) = (self.frame.options, self.frame.world_view.settings);
        }
        before
    }
}
