#!/usr/bin/env bash
# Builds the Python package into the active venv, as a debug build, and checks its types and its behaviour.
# The tests need the binary: TICKPIT, or by default target/debug/tickpit.
# With `build`, it stops once the wheel is made.
set -euo pipefail
cd "$(dirname "$0")/../.."

wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT

set -x
pip install --quiet --require-virtualenv --requirement crates/python/requirements-test.txt
# A release build of the whole server would take minutes more. deploy/release.sh makes and tries that.
maturin build --locked --auditwheel skip --manifest-path crates/python/Cargo.toml --out "$wheels"
if [[ ${1:-} == build ]]; then
    exit
fi
pip install --quiet --force-reinstall --no-deps "$wheels"/*.whl
mypy --strict crates/python/python/tickpit examples
pytest --quiet crates/python
TICKPIT=$(command -v tickpit) pytest --quiet tests/test_release.py
