#!/usr/bin/env bash
# Builds the Python package into the active venv, and checks its types and its behaviour.
# The tests need the binary: TICKPIT, or by default target/debug/tickpit.
set -euo pipefail
cd "$(dirname "$0")/../.."

wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT

set -x
pip install --quiet --require-virtualenv --requirement crates/python/requirements-test.txt
# The dev profile shares what `cargo test` has built. Packing its symbols would take longer than
# the tests do.
maturin build --locked --profile "${PROFILE:-dev}" --strip --auditwheel skip \
    --manifest-path crates/python/Cargo.toml --out "$wheels"
pip install --quiet --force-reinstall --no-deps "$wheels"/*.whl
mypy --strict crates/python/python/tickpit examples
pytest --quiet crates/python
