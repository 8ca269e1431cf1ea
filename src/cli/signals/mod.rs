//! Ctrl-C, SIGTERM and SIGHUP. The first asks the work to stop and keep what it has; a second ends the program.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(any(unix, windows)), path = "none.rs")]
mod system;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::formats::OutputFile;

/// What shells report for Ctrl-C.
pub const INTERRUPTED: u8 = 130;
/// `timeout` signals its child and then the whole group, so a Ctrl-C this soon after the first is only an echo.
const CTRL_C_ECHO: Duration = Duration::from_millis(50);
/// A supervisor may send SIGTERM and SIGHUP to several processes of one job, and then waits for the save.
const SUPERVISOR_ECHO: Duration = Duration::from_secs(10);

static HAS_WORK_TO_KEEP: AtomicBool = AtomicBool::new(false);
static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();

/// From now on, the first signal only makes [`is_interrupted`] true. Until now it ended the program.
pub fn keep_work() {
    HAS_WORK_TO_KEEP.store(true, Ordering::Relaxed);
}

pub fn is_interrupted() -> bool {
    FIRST_SIGNAL.get().is_some()
}

/// Handles a signal. One that comes within `echo` of the first is ignored.
fn handle(echo: Duration) {
    if FIRST_SIGNAL.get_or_init(Instant::now).elapsed() >= echo || !HAS_WORK_TO_KEEP.load(Ordering::Relaxed) {
        OutputFile::discard_all_then(|| std::process::exit(INTERRUPTED.into()));
    }
}

/// Starts to handle signals. If that fails they still end the program, only less gently.
pub fn listen() {
    system::listen(|| handle(CTRL_C_ECHO), || handle(SUPERVISOR_ECHO));
}
