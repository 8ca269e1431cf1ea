//! Runs the worker on a thread of its own. `inline.rs` offers the same without one.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::protocol::{Reply, Request};
use super::worker::Worker;

/// A batch of steps ends early after this long, so that frames and edits keep coming.
const BATCH_TIME: Duration = Duration::from_millis(40);
/// A step is abandoned once a request has waited this long for it.
const CANCEL_DELAY: Duration = Duration::from_millis(400);

pub struct Simulation {
    requests: Sender<Request>,
    replies: Receiver<Reply>,
    /// The thread reads it to see whether requests are waiting.
    requests_sent: Arc<AtomicU64>,
}

impl Simulation {
    /// `wake` is called whenever there are new replies.
    pub fn start(mut worker: Worker, wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let ((requests, request_queue), (reply_queue, replies)) = (mpsc::channel(), mpsc::channel());
        let requests_sent = Arc::new(AtomicU64::new(0));
        let sent = Arc::clone(&requests_sent);
        // On the global pool, a long step would hold up the packing of frames.
        let pool = rayon::ThreadPoolBuilder::new().build().map_err(io::Error::other)?;
        let serve = move || {
            while let Ok(request) = request_queue.recv() {
                let round: Vec<Request> = [request].into_iter().chain(request_queue.try_iter()).collect();
                let answered = catch_unwind(AssertUnwindSafe(|| pool.install(|| answer(&mut worker, round, &sent))));
                let is_broken = answered.is_err();
                let answers =
                    answered.unwrap_or_else(|panic| vec![Reply::Aborted { cause: describe(&*panic), is_fatal: true }]);
                let is_heard = answers.into_iter().try_for_each(|reply| reply_queue.send(reply)).is_ok();
                wake();
                if is_broken || !is_heard {
                    return;
                }
            }
        };
        std::thread::Builder::new().name("carom-simulation".into()).spawn(serve)?;
        Ok(Self { requests, replies, requests_sent })
    }

    pub fn send(&mut self, request: Request) {
        self.requests_sent.fetch_add(self.requests.send(request).is_ok().into(), Ordering::Relaxed);
    }

    pub fn requests_sent(&self) -> u64 {
        self.requests_sent.load(Ordering::Relaxed)
    }

    /// The next reply, if one comes within `timeout`.
    pub fn receive(&mut self, timeout: Duration) -> Option<Reply> {
        self.replies.recv_timeout(timeout).ok()
    }

    /// Gives the thread a moment to finish, so that a state which is being saved is not lost. Returns its last replies.
    pub fn stop(&mut self) -> Vec<Reply> {
        self.send(Request::Interrupt);
        // The thread ends once its channel has no sender.
        self.requests = mpsc::channel().0;
        std::iter::from_fn(|| self.receive(Duration::from_secs(10))).collect()
    }
}

fn answer(worker: &mut Worker, round: Vec<Request>, sent: &AtomicU64) -> Vec<Reply> {
    let handle = |request| {
        let (done, noticed) = (worker.requests_done + 1, OnceLock::new());
        let is_cancelled =
            || sent.load(Ordering::Relaxed) > done && noticed.get_or_init(Instant::now).elapsed() > CANCEL_DELAY;
        worker.handle(request, BATCH_TIME, &is_cancelled)
    };
    let mut answers: Vec<Reply> = round.into_iter().flat_map(handle).collect();
    answers.push(Reply::Frame(Box::new(worker.frame())));
    answers
}

fn describe(panic: &(dyn std::any::Any + Send)) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("the simulation has stopped on a bug in carom: {}", message.unwrap_or("it gave no reason"))
}
