#!/usr/bin/env bash
# Verifies the golden replays, which were recorded on x86-64, with an aarch64 build under qemu-user.
#
# Needs a Rust compiler that has the aarch64-unknown-linux-gnu target, from rustup or from conda-forge
# (rust and rust-std-aarch64-unknown-linux-gnu), and Debian's qemu-user, gcc-aarch64-linux-gnu and
# libc6-dev-arm64-cross. More replays to verify may be given as arguments.
set -euo pipefail
cd "$(dirname "$0")/.."
target=aarch64-unknown-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CC_aarch64_unknown_linux_gnu=aarch64-linux-gnu-gcc

cargo build --locked --release --target "$target"
binary="${CARGO_TARGET_DIR:-target}/$target/release/tickpit"
golden=$(printf '%s\n' tests/fixtures/rules-* | sort -V | tail -n 1)
qemu-aarch64 -L /usr/aarch64-linux-gnu "$binary" replay verify "$golden"/*.replay "$@"
