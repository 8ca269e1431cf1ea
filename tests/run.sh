#!/usr/bin/env bash
# Runs every test, the graphics and window ones included. On Debian and Ubuntu it first installs what they need.
# Any arguments go to the test programs, so `tests/run.sh window` runs only the window tests.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
    libvulkan1 mesa-vulkan-drivers            # software Vulkan
    libegl1 libegl-mesa0 libgl1-mesa-dri      # software GL
    xvfb xauth xdotool                        # a display, and hands for it
    libxkbcommon-x11-0 libxcursor1 libxi6     # what winit loads to open a window there
    ffmpeg                                    # MP4
)

if command -v dpkg-query >/dev/null; then
    missing=()
    for package in "${packages[@]}"; do
        [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    if ((${#missing[@]} > 0)); then
        echo "Missing system packages: ${missing[*]}. Installing them." >&2
        as_root=(env DEBIAN_FRONTEND=noninteractive)
        ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
    fi
else
    echo "This is not Debian or Ubuntu. The tests need this system's equivalents of: ${packages[*]}" >&2
fi

bash tests/python.sh
cargo test --locked --no-fail-fast -- --include-ignored "$@"
