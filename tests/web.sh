#!/usr/bin/env bash
# Lints and builds the web page, and drives it in Chromium on WebGL2 and WebGPU. It first installs what that needs.
# CHROMIUM names the browser if it is not `chromium` on the PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

command -v "${CHROMIUM:-chromium}" >/dev/null || bash tests/packages.sh chromium
command -v npm >/dev/null || bash tests/packages.sh nodejs npm
npm ci --prefix web --no-audit --no-fund --loglevel error
npm run --prefix web lint

# The page is held to the checksums of the program. Built for a test, it shares all that tests/run.sh has compiled.
cargo test --locked --no-run --test host_threads

target=wasm32-unknown-unknown
if [[ ! -d $(rustc --print target-libdir --target $target) ]] && ! rustup target add $target 2>/dev/null; then
    echo "rustup cannot add $target, so a Rust that has it is taken from conda-forge." >&2
    toolchain=$PWD/target/web-tools/rust
    [[ -x $toolchain/bin/rustc ]] ||
        micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge rust=1.96.0 rust-std-$target=1.96.0
    PATH=$toolchain/bin:$PATH
fi
cargo clippy --locked --target $target --target-dir target/wasm -- -D warnings
bash web/build.sh

npm test --prefix web
