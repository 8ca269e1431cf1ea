//! The `carom` command, or in a browser the visualizer alone.

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    carom::cli::main()
}

#[cfg(target_family = "wasm")]
fn main() {
    #[cfg(feature = "viewer")]
    carom::show_page();
}
