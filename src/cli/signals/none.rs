//! A browser has no signals.

pub fn listen(_on_ctrl_c: fn(), _on_terminate: fn()) {}
