//! Runs the worker on the page's only thread, whenever a reply is asked for.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use web_time::Instant;

use super::protocol::{Reply, Request};
use super::worker::Worker;
use crate::formats::StateFormat;
use crate::model::Presentation;

/// A batch of steps ends early after this long. A frame has up to two.
const BATCH_TIME: Duration = Duration::from_millis(12);
/// No request can arrive to end a step, so one that freezes the tab for this long is given up.
const LONGEST_STEP: Duration = Duration::from_secs(4);

pub struct Simulation {
    worker: Worker,
    requests: Vec<Request>,
    replies: VecDeque<Reply>,
    wake: Box<dyn Fn()>,
}

impl Simulation {
    /// `wake` is called whenever there will be new replies.
    pub fn start(worker: Worker, wake: impl Fn() + 'static) -> io::Result<Self> {
        Ok(Self { worker, requests: Vec::new(), replies: VecDeque::new(), wake: Box::new(wake) })
    }

    pub fn send(&mut self, request: Request) {
        self.requests.push(request);
        (self.wake)();
    }

    pub fn requests_sent(&self) -> u64 {
        self.worker.requests_done + self.requests.len() as u64
    }

    pub fn receive(&mut self, _timeout: Duration) -> Option<Reply> {
        if !self.requests.is_empty() {
            for request in self.requests.drain(..) {
                let (started, can_stall) =
                    (Instant::now(), matches!(request, Request::Advance { .. } | Request::ContinueBenchmark));
                let is_late = || started.elapsed() > LONGEST_STEP;
                self.replies.extend(self.worker.handle(request, BATCH_TIME, &is_late));
                if can_stall && is_late() {
                    let seconds = LONGEST_STEP.as_secs();
                    let cause = format!("A step took over {seconds} seconds: try fewer balls or a shorter time step.");
                    self.replies.push_back(Reply::Aborted { cause, is_fatal: false });
                }
            }
            self.replies.push_back(Reply::Frame(Box::new(self.worker.frame())));
        }
        self.replies.pop_front()
    }

    /// The world as the last frame has it, as the contents of a snapshot.
    pub fn snapshot(&self, presentation: Presentation) -> io::Result<Vec<u8>> {
        let mut contents = Vec::new();
        self.worker.live.write(StateFormat::Snapshot, presentation, &mut contents).map(|()| contents)
    }

    /// Requests that are still waiting are dropped.
    pub fn stop(&mut self) -> Vec<Reply> {
        self.replies.drain(..).collect()
    }
}
