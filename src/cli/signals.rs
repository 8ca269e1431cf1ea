//! Ctrl-C, SIGTERM and SIGHUP. The first asks the work to stop and keep what it has; a second ends the program.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::formats::OutputFile;

/// What shells report for Ctrl-C.
pub const INTERRUPTED: u8 = 130;
/// `timeout` signals its child and then the whole group, so a Ctrl-C this soon after the first is only an echo.
const CTRL_C_ECHO: Duration = Duration::from_millis(50);

static HAS_WORK_TO_KEEP: AtomicBool = AtomicBool::new(false);
static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();

/// From now on, the first signal only makes [`is_interrupted`] true. Until now it ended the program.
pub fn keep_work() {
    HAS_WORK_TO_KEEP.store(true, Ordering::Relaxed);
}

pub fn is_interrupted() -> bool {
    FIRST_SIGNAL.get().is_some()
}

/// Takes a signal, which counts as a second one if it comes at least `echo` after the first.
fn take(echo: Duration) {
    if FIRST_SIGNAL.get_or_init(Instant::now).elapsed() >= echo || !HAS_WORK_TO_KEEP.load(Ordering::Relaxed) {
        OutputFile::discard_all_then(|| std::process::exit(INTERRUPTED.into()));
    }
}

/// Starts to take signals. If that fails they still end the program, only less gently.
#[cfg(unix)]
pub fn listen() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    /// A supervisor may send SIGTERM and SIGHUP to several processes of one job, and then waits for the save.
    const SUPERVISOR_ECHO: Duration = Duration::from_secs(10);

    let wanted = [SIGINT, SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
    let (is_ready, ready) = std::sync::mpsc::channel::<()>();
    // The thread registers them itself, so that none is swallowed if it cannot start.
    drop(std::thread::Builder::new().name("carom-signals".into()).spawn(move || {
        let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
        drop(is_ready);
        signals.forever().for_each(|signal| take(if signal == SIGINT { CTRL_C_ECHO } else { SUPERVISOR_ECHO }));
    }));
    let _ = ready.recv();
}

#[cfg(not(unix))]
pub fn listen() {
    drop(ctrlc::set_handler(|| take(CTRL_C_ECHO)));
}

/// Whether the program was started with `signal` ignored, as `nohup` does for SIGHUP.
#[cfg(unix)]
#[expect(unsafe_code, reason = "neither the standard library nor signal-hook can ask this")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes the present one there.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}
