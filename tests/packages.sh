#!/usr/bin/env bash
# On Debian and Ubuntu, installs those of the named system packages that are missing.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. The tests need this system's equivalents of: $*" >&2
    exit
fi
missing=()
for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
done
if ((${#missing[@]} > 0)); then
    echo "Missing system packages: ${missing[*]}. Installing them." >&2
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
fi
