//! Finds out whether other work ever leaves the cores alone. If it never does, all steps are slowed alike, and their
//! times cannot show it.

use std::thread;
use std::time::{Duration, Instant};

const MOST_WAIT: Duration = Duration::from_secs(2);
/// Between two readings of the clock, a longer time was taken by something else.
const LEAST_GAP: Duration = Duration::from_micros(50);

/// Waits until `threads` threads have all had their cores for the length of a frame. Returns whether they did.
pub(super) fn wait_for_quiet(threads: usize, frame_ms: f64) -> bool {
    let threads = threads.min(thread::available_parallelism().map_or(1, usize::from));
    let (length, start) = (Duration::from_secs_f64(frame_ms.clamp(10.0, 50.0) / 1000.0), Instant::now());
    let is_quiet = || {
        let begin = Instant::now();
        let had_core = move || time_lost(begin, length) < length / 10;
        thread::scope(|scope| {
            let others: Vec<_> =
                (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, had_core)).collect();
            had_core() && others.into_iter().all(|other| other.join().unwrap_or(false))
        })
    };
    std::iter::repeat_with(is_quiet).take_while(|_| start.elapsed() < MOST_WAIT).any(|is_quiet| is_quiet)
}

/// Spins until `length` after `begin`, and returns for how much of that it was not running.
fn time_lost(begin: Instant, length: Duration) -> Duration {
    let (mut last, mut lost) = (begin, Duration::ZERO);
    while last - begin < length {
        let now = Instant::now();
        lost += Some(now - last).filter(|&gap| gap > LEAST_GAP).unwrap_or_default();
        last = now;
    }
    lost
}
