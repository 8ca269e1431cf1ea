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
bash tests/with_target.sh $target cargo clippy --locked --target $target --target-dir target/wasm -- -D warnings
bash tests/with_target.sh $target bash web/build.sh

npm test --prefix web
