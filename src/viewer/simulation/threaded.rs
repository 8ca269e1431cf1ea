//! Runs the worker on a thread of its own. `inline.rs` offers the same without one.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::orders::Order;
use super::reports::Report;
use super::worker::Worker;

/// A batch of steps ends early after this long, so that frames and edits keep coming.
const BATCH_TIME: Duration = Duration::from_millis(40);
/// A step is abandoned once an order has waited this long for it.
const ORDER_PATIENCE: Duration = Duration::from_millis(400);

pub struct Simulation {
    orders: Sender<Order>,
    reports: Receiver<Report>,
    /// The thread reads it to see whether orders are waiting.
    orders_sent: Arc<AtomicU64>,
}

impl Simulation {
    /// `wake` is called whenever there are new reports.
    pub fn start(mut worker: Worker, wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let ((orders, order_queue), (report_queue, reports)) = (mpsc::channel(), mpsc::channel());
        let orders_sent = Arc::new(AtomicU64::new(0));
        let sent = Arc::clone(&orders_sent);
        // On the global pool, a long step would hold up the packing of frames.
        let pool = rayon::ThreadPoolBuilder::new().build().map_err(io::Error::other)?;
        let serve = move || {
            while let Ok(order) = order_queue.recv() {
                let round: Vec<Order> = [order].into_iter().chain(order_queue.try_iter()).collect();
                let answered = catch_unwind(AssertUnwindSafe(|| pool.install(|| answer(&mut worker, round, &sent))));
                let is_broken = answered.is_err();
                let answers = answered.unwrap_or_else(|panic| vec![Report::Broken(describe(&*panic))]);
                let is_heard = answers.into_iter().try_for_each(|report| report_queue.send(report)).is_ok();
                wake();
                if is_broken || !is_heard {
                    return;
                }
            }
        };
        std::thread::Builder::new().name("carom-simulation".into()).spawn(serve)?;
        Ok(Self { orders, reports, orders_sent })
    }

    pub fn send(&mut self, order: Order) {
        self.orders_sent.fetch_add(self.orders.send(order).is_ok().into(), Ordering::Relaxed);
    }

    pub fn orders_sent(&self) -> u64 {
        self.orders_sent.load(Ordering::Relaxed)
    }

    /// The next report, if one comes within `patience`.
    pub fn receive(&mut self, patience: Duration) -> Option<Report> {
        self.reports.recv_timeout(patience).ok()
    }

    /// Gives the thread a moment to finish, so that a state which is being saved is not lost. Returns its last reports.
    pub fn stop(&mut self) -> Vec<Report> {
        self.send(Order::Rest);
        // The thread ends once its channel has no sender.
        self.orders = mpsc::channel().0;
        std::iter::from_fn(|| self.receive(Duration::from_secs(10))).collect()
    }
}

fn answer(worker: &mut Worker, round: Vec<Order>, sent: &AtomicU64) -> Vec<Report> {
    let obey = |order| {
        let (done, noticed) = (worker.orders_done + 1, OnceLock::new());
        let is_cancelled =
            || sent.load(Ordering::Relaxed) > done && noticed.get_or_init(Instant::now).elapsed() > ORDER_PATIENCE;
        worker.obey(order, BATCH_TIME, &is_cancelled)
    };
    let mut answers: Vec<Report> = round.into_iter().flat_map(obey).collect();
    answers.push(Report::Frame(Box::new(worker.frame())));
    answers
}

fn describe(panic: &(dyn std::any::Any + Send)) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("the simulation has stopped on a bug in carom: {}", message.unwrap_or("it gave no reason"))
}
