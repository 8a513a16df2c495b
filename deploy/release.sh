#!/usr/bin/env bash
# Makes this system's wheel and archive in OUT, by default target/dist, each with its checksum. It
# tries both as a user would, and prints the archive's path.
# It needs Rust, a C compiler, Node, git and Python 3.11. On Windows, run it in Git Bash.
# If TICKPIT names a binary that was built for this system, it only packs that into an archive.
#
# Usage: deploy/release.sh [OUT]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:-$root/target/dist}"
out=$(cd "${1:-$root/target/dist}" && pwd)
python=python3 scripts=bin
if [[ ${OS:-} == Windows_NT ]]; then
    python=python scripts=Scripts
fi
if [[ -n ${TICKPIT:-} ]]; then
    exec "$python" "$root/deploy/pack.py" "$out" --binary "$TICKPIT"
fi

cd "$root"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The tools stay in one place, since cargo builds everything again if their path changes.
tools=$root/target/release-tools
"$python" -m venv "$tools"
"$tools/$scripts/python" -m pip install --quiet --requirement deploy/release-requirements.txt >&2

build() {
    local flags=(--locked --release --strip)
    if [[ $(uname) == Linux ]]; then
        # glibc 2.17, of 2012. Maturin fails if the result needs a newer one.
        flags+=(--zig --compatibility manylinux2014)
    fi
    TICKPIT_BUILD_VIEWER=1 PATH="$tools/$scripts:$PATH" maturin build "${flags[@]}" "$@" >&2
}
build --manifest-path crates/python/Cargo.toml --out "$work/package"
if [[ ${OS:-} == Windows_NT ]]; then
    # Python brings the C runtime along, and a lone binary must hold its own.
    export RUSTFLAGS="${RUSTFLAGS:-} -C target-feature=+crt-static"
fi
# Maturin builds the binary too, for the same check of what it needs. That wheel is only unpacked.
build --bindings bin --out "$work/binary"
"$python" -m zipfile --extract "$work"/binary/*.whl "$work/binary"
binary=$(echo "$work"/binary/*.data/scripts/tickpit*)
chmod +x "$binary"

"$python" -m venv "$work/user"
"$work/user/$scripts/python" -m pip install --quiet "$work"/package/*.whl pytest pytest-timeout >&2
for command in "$work/user/$scripts/tickpit" "$binary"; do
    TICKPIT=$command "$work/user/$scripts/python" -m pytest --quiet --timeout 300 tests/test_release.py >&2
done

"$python" deploy/pack.py "$out" --binary "$binary" --wheel "$work"/package/*.whl
