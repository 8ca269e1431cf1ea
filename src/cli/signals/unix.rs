//! Signals on Linux and macOS.

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

pub fn listen(on_ctrl_c: fn(), on_terminate: fn()) {
    let wanted = [SIGINT, SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
    let (is_ready, ready) = std::sync::mpsc::channel::<()>();
    // The thread registers them itself, so that none is swallowed if it cannot start.
    drop(std::thread::Builder::new().name("carom-signals".into()).spawn(move || {
        let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
        drop(is_ready);
        signals.forever().for_each(|signal| if signal == SIGINT { on_ctrl_c() } else { on_terminate() });
    }));
    let _ = ready.recv();
}

/// Whether the program was started with `signal` ignored, as `nohup` does for SIGHUP.
#[expect(unsafe_code, reason = "neither the standard library nor signal-hook can ask this")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only writes the present one there.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}
