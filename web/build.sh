#!/usr/bin/env bash
# Builds the visualizer as a static site in target/site. With --serve [PORT], it then serves that on this machine.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# > 2)) || [[ ${1:---serve} != --serve || ! ${2:-8000} =~ ^[0-9]+$ ]]; then
    echo "usage: web/build.sh [--serve [PORT]]" >&2
    exit 2
fi

target=wasm32-unknown-unknown
if [[ ! -d $(rustc --print target-libdir --target $target) ]]; then
    rustup target add $target
fi

# The tool that writes the JavaScript side must have the very version of the crate that the program uses.
version=$(cargo pkgid --locked wasm-bindgen)
version=${version##*@}
bindgen=target/web-tools/bin/wasm-bindgen
if [[ $("$bindgen" --version 2>/dev/null) != "wasm-bindgen $version" ]]; then
    cargo install wasm-bindgen-cli --version "=$version" --bin wasm-bindgen --debug --force --root target/web-tools
fi

cargo build --locked --profile web --target $target --target-dir target/wasm

rm -rf target/site
files=target/site/files
mkdir -p target/site
cp -R web/site $files
"$bindgen" --target web --no-typescript --remove-name-section --out-dir $files target/wasm/$target/web/carom.wasm
# With the usual .gz, some servers would label it as an encoding and have the browser unpack it a second time.
gzip -9 --no-name --stdout $files/carom_bg.wasm >$files/carom.wasm.gzipped
rm $files/carom_bg.wasm

# All but the index goes in a folder that is named for its contents, so that no cache can mix two builds.
hash=$(find $files -type f | LC_ALL=C sort | xargs cat | cksum | cut -d ' ' -f 1)
sed -E "s#(href|src)=\"#&$hash/#" $files/index.html >target/site/index.html
rm $files/index.html
mv $files "target/site/$hash"
echo "The site is in target/site."

if (($# > 0)); then
    python3 -m http.server --bind 127.0.0.1 --directory target/site "${2:-8000}"
fi
