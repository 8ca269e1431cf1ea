//! Windows has only Ctrl-C.

pub fn listen(on_ctrl_c: fn(), _on_terminate: fn()) {
    drop(ctrlc::set_handler(on_ctrl_c));
}
