#!/usr/bin/env bash
# Runs every test, the graphics and window ones included. On Debian and Ubuntu it first installs what they need.
# Any arguments go to the Rust tests and leave out Python's, so `tests/run.sh window` runs only the window tests.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
    libvulkan1 mesa-vulkan-drivers            # software Vulkan
    libegl1 libegl-mesa0 libgl1-mesa-dri      # software GL
    xvfb xauth xdotool xclip                  # a display, hands for it, and another program's clipboard
    libxkbcommon-x11-0 libxcursor1 libxi6     # what winit loads to open a window there
    ffmpeg                                    # MP4
)

bash tests/packages.sh "${packages[@]}"
bash tests/python.sh
cargo test --locked --no-fail-fast -- --include-ignored "$@"
if (($# == 0)); then
    bash python/tests/run.sh
fi
