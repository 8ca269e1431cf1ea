//! Runs the worker on the page's only thread, whenever a report is asked for.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use web_time::Instant;

use super::orders::Order;
use super::reports::Report;
use super::worker::Worker;
use crate::model::Presentation;

/// A batch of steps ends early after this long. A frame has up to two.
const BATCH_TIME: Duration = Duration::from_millis(12);
/// No order can arrive to end a step, so one that freezes the tab for this long is given up.
const LONGEST_STEP: Duration = Duration::from_secs(4);

pub struct Simulation {
    worker: Worker,
    orders: Vec<Order>,
    reports: VecDeque<Report>,
    wake: Box<dyn Fn()>,
}

impl Simulation {
    /// `wake` is called whenever there will be new reports.
    pub fn start(worker: Worker, wake: impl Fn() + 'static) -> io::Result<Self> {
        Ok(Self { worker, orders: Vec::new(), reports: VecDeque::new(), wake: Box::new(wake) })
    }

    pub fn send(&mut self, order: Order) {
        self.orders.push(order);
        (self.wake)();
    }

    pub fn orders_sent(&self) -> u64 {
        self.worker.orders_done + self.orders.len() as u64
    }

    pub fn receive(&mut self, _patience: Duration) -> Option<Report> {
        if !self.orders.is_empty() {
            for order in self.orders.drain(..) {
                let (started, can_stall) =
                    (Instant::now(), matches!(order, Order::Advance { .. } | Order::GoOnStudying));
                let is_late = || started.elapsed() > LONGEST_STEP;
                self.reports.extend(self.worker.obey(order, BATCH_TIME, &is_late));
                if can_stall && is_late() {
                    let seconds = LONGEST_STEP.as_secs();
                    let text = format!("A step took over {seconds} seconds: try fewer balls or a shorter time step.");
                    self.reports.push_back(Report::Stalled(text));
                }
            }
            self.reports.push_back(Report::Frame(Box::new(self.worker.frame())));
        }
        self.reports.pop_front()
    }

    /// The world as the last frame has it, as the contents of a snapshot.
    pub fn snapshot(&self, presentation: &Presentation) -> io::Result<Vec<u8>> {
        self.worker.snapshot(presentation)
    }

    /// Orders that are still waiting are dropped.
    pub fn stop(&mut self) -> Vec<Report> {
        self.reports.drain(..).collect()
    }
}
