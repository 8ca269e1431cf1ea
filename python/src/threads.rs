//! The threads that all parallel work runs on.
//!
//! A forked child has its parent's pools but none of their threads, so work that is sent to one would hang. The pools are
//! therefore kept by process, and rayon's global one is never used.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const SIGNAL_CHECK_PERIOD: Duration = Duration::from_millis(50);

/// By process and number of threads. A pool is never dropped, since that would wait for threads that may not be there.
static POOLS: Mutex<BTreeMap<(u32, Option<usize>), &ThreadPool>> = Mutex::new(BTreeMap::new());

/// Python forks only while it holds its own lock, so holding that here keeps a child from finding the pools locked.
fn pool(_: Python, count: Option<usize>) -> PyResult<&'static ThreadPool> {
    let (mut pools, key) = (POOLS.lock().unwrap_or_else(PoisonError::into_inner), (std::process::id(), count));
    if let Some(pool) = pools.get(&key) {
        return Ok(pool);
    }
    let builder =
        ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).thread_name(|index| format!("carom-{index}"));
    let pool = builder.build().map_err(|error| PyOSError::new_err(format!("cannot start the threads: {error}")))?;
    Ok(pools.entry(key).or_insert(Box::leak(Box::new(pool))))
}

/// Runs `work` while other Python threads go on.
pub fn run<R: Send>(py: Python, count: Option<usize>, work: impl FnOnce() -> R + Send) -> PyResult<R> {
    let pool = pool(py, count)?;
    Ok(py.detach(|| pool.install(work)))
}

/// The same, but if a signal's handler raises, as that of Ctrl-C does, the flag that `work` is given tells it to stop.
pub fn run_interruptibly<R: Send>(
    py: Python,
    count: Option<usize>,
    work: impl FnOnce(&AtomicBool) -> R + Send,
) -> PyResult<R> {
    let (pool, stop) = (pool(py, count)?, &AtomicBool::new(false));
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(1);
            scope.spawn(move |_| drop(sender.send(work(stop))));
            await_result(&receiver).inspect_err(|_| stop.store(true, Ordering::Relaxed))
        })
    })
}

/// For work that cannot be told to stop. If a signal's handler raises, it ends in the background, and its result is dropped.
pub fn run_abandonably<R: Send + 'static>(
    py: Python,
    count: Option<usize>,
    work: impl FnOnce() -> R + Send + 'static,
) -> PyResult<R> {
    let (sender, receiver) = mpsc::sync_channel(1);
    // A panic that rayon sees here ends the process.
    pool(py, count)?.spawn(move || drop(panic::catch_unwind(AssertUnwindSafe(|| drop(sender.send(work()))))));
    py.detach(move || await_result(&receiver))
}

/// Lets Python handle signals meanwhile.
fn await_result<R>(receiver: &Receiver<R>) -> PyResult<R> {
    loop {
        match receiver.recv_timeout(SIGNAL_CHECK_PERIOD) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            Err(RecvTimeoutError::Disconnected) => return Err(PyOSError::new_err("a thread has died")),
        }
    }
}
