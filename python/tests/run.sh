#!/usr/bin/env bash
# Builds the Python package, installs it in target/python, and tests it. Any arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../.."

bash tests/python.sh
# The package is held to the checksums of the program. Built for a test, that shares all that the other tests compile.
cargo test --locked --no-run --test host_threads

export CARGO_TARGET_DIR=$PWD/target/wheel PATH=$PWD/target/python/bin:$PATH
rm -rf "$CARGO_TARGET_DIR/dist"
maturin build --release --manifest-path python/Cargo.toml --out "$CARGO_TARGET_DIR/dist"
pip install --quiet --disable-pip-version-check --force-reinstall --no-deps "$CARGO_TARGET_DIR"/dist/*.whl
pytest python -p no:cacheprovider "$@"
