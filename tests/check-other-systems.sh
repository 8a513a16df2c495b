#!/usr/bin/env bash
# Type-checks and lints the code for Windows and macOS, on Linux. It compiles no C, and links nothing.
#
# Needs a Rust that has these targets, from rustup or from conda-forge (rust, and rust-std-TARGET).
set -euo pipefail
cd "$(dirname "$0")/.."

# Build scripts run even for a check, so they get a compiler and an archiver that make empty files.
stub=$(realpath -m "${CARGO_TARGET_DIR:-target}/empty-cc")
mkdir -p "$(dirname "$stub")"
cat >"$stub" <<'SCRIPT'
#!/bin/sh
for word; do
    case $word in *.o | *.a | *.lib) touch "$(echo "$word" | sed 's/^-\(Fo\|out:\)//')" ;; esac
done
SCRIPT
chmod +x "$stub"

export TARGET_CC=$stub TARGET_CXX=$stub TARGET_AR=$stub TICKPIT_BUILD_VIEWER=0 PYO3_NO_PYTHON=1
for target in x86_64-pc-windows-msvc aarch64-apple-darwin x86_64-apple-darwin; do
    cargo clippy --locked --workspace --target "$target" -- -D warnings
done
