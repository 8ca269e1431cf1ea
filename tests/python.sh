#!/usr/bin/env bash
# Makes a Python environment in target/python, with what the examples and their linters need.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! python3 -c 'import ensurepip' 2>/dev/null && command -v apt-get >/dev/null; then
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --yes --no-install-recommends python3-venv >/dev/null
fi
[[ -x target/python/bin/pip ]] || python3 -m venv target/python
target/python/bin/pip install --quiet --disable-pip-version-check --requirement tests/requirements.txt
