#!/usr/bin/env bash
# Makes a Python environment in target/python, with what the package, the examples and their linters need.
set -euo pipefail
cd "$(dirname "$0")/.."

python3 -c 'import ensurepip' 2>/dev/null || bash tests/packages.sh python3-venv
[[ -x target/python/bin/pip ]] || python3 -m venv target/python
target/python/bin/pip install --quiet --disable-pip-version-check --requirement tests/requirements.txt
