//! Catching a panic without its message being printed.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static MESSAGE: Cell<String> = const { Cell::new(String::new()) };
}

/// Runs `work`. If it panics, the error is the place and the message. Panics anywhere else are printed as ever.
pub(crate) fn catch<R>(work: impl FnOnce() -> R) -> Result<R, String> {
    // Where a panic cannot be caught, its message must not be kept back.
    if cfg!(panic = "abort") {
        return Ok(work());
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(
            move |info| if IS_CATCHING.get() { MESSAGE.set(info.to_string()) } else { print(info) },
        ));
    });
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|_| MESSAGE.take())
}
