#!/usr/bin/env bash
# Fuzzes each reader for a while. Needs cargo-fuzz, a C++ compiler, zstd and jq.
# Usage: fuzz/run.sh [SECONDS] [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-180}
targets=("${@:2}")
((${#targets[@]})) || targets=(arena command replay)

# The first inputs: the bundled arenas, and the golden replays' commands and first few steps.
mkdir -p fuzz/corpus/{arena,command,replay}
cp arenas/*.toml fuzz/corpus/arena/
cp tests/fixtures/data-*/replays/* fuzz/corpus/replay/
for journal in tests/fixtures/data-*/journals/*; do
    head -c 6000 "$journal" >"fuzz/corpus/replay/$(basename "$journal")"
done
for replay in tests/fixtures/rules-*/*.replay; do
    name=$(basename "$replay" .replay)
    zstd -dc "$replay" | jq -cs '(map(select(.view | not)) | .[:14][]), .[-1]' >"fuzz/corpus/replay/$name"
    zstd -dc "$replay" | jq -cs '.[:6][]' >"fuzz/corpus/replay/$name-views"
    zstd -dc "$replay" | jq -cs '[.[].step[]?.actions] | unique_by(map(.type)) | .[] | {type: "command", actions: .}' \
        >"fuzz/corpus/command/$name"
done

# The crates forbid unsafe code, so a sanitizer would only slow the search, and need nightly Rust.
cp Cargo.lock fuzz/
for target in "${targets[@]}"; do
    cargo fuzz run --sanitizer none "$target" -- -max_total_time="$seconds" -timeout=20 -print_final_stats=1
done
