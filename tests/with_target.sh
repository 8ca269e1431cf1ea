#!/usr/bin/env bash
# Runs a command with a Rust that has the standard library of another system: `with_target.sh TARGET COMMAND...`
set -euo pipefail
cd "$(dirname "$0")/.."

target=$1
if [[ ! -d $(rustc --print target-libdir --target "$target") ]] && ! rustup target add "$target" 2>/dev/null; then
    echo "rustup cannot add $target, so a Rust that has it is taken from conda-forge." >&2
    toolchain=$PWD/target/toolchains/$target
    # The package for Windows is otherwise offered only on Windows.
    [[ -x $toolchain/bin/rustc ]] ||
        CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge rust=1.96.0 "rust-std-$target=1.96.0"
    PATH=$toolchain/bin:$PATH
fi
exec "${@:2}"
