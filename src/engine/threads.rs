//! The threads that a world runs on.

use std::sync::Arc;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::options::OptionsError;

/// All of a world's parallel work goes through this, since any other use of rayon could start the global pool.
#[derive(Clone, Debug)]
pub(crate) enum Threads {
    /// The rayon pool that the caller is on, or else the global one.
    Callers,
    /// Only the calling thread.
    One,
    Own(Arc<ThreadPool>),
}

impl Threads {
    pub fn start(count: Option<usize>) -> Result<Self, OptionsError> {
        match count {
            None => Ok(Self::Callers),
            Some(1) => Ok(Self::One),
            Some(count) => {
                let pool = ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("carom-{index}"));
                let pool = pool.build().map_err(|error| OptionsError::Threads(error.to_string()))?;
                Ok(Self::Own(pool.into()))
            }
        }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Callers => rayon::current_num_threads(),
            Self::One => 1,
            Self::Own(pool) => pool.current_num_threads(),
        }
    }

    /// Runs `work` on one of the threads, so that the parallel work within it need not wake that one.
    pub fn enter<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self {
            Self::Callers if rayon::current_thread_index().is_none() => rayon::scope(|_| work()),
            Self::Callers | Self::One => work(),
            Self::Own(pool) => pool.install(work),
        }
    }

    pub fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        if matches!(self, Self::One) { (a(), b()) } else { self.enter(|| rayon::join(a, b)) }
    }

    /// The results of `work` for each of `tasks`, in order. Each task should be worth waking a thread for.
    pub fn map<T: Send, R: Send>(&self, tasks: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        let tasks: Vec<T> = tasks.into_iter().collect();
        if tasks.len() < 2 || matches!(self, Self::One) {
            return tasks.into_iter().map(work).collect();
        }
        self.enter(|| tasks.into_par_iter().map(&work).collect())
    }

    pub fn sort<T: Ord + Send>(&self, items: &mut [T]) {
        if matches!(self, Self::One) { items.sort_unstable() } else { self.enter(|| items.par_sort_unstable()) }
    }
}
