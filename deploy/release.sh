#!/usr/bin/env bash
# Makes a release archive and its checksum in OUT, by default target/dist, and prints its path.
# It builds the binary with the viewer, unless TICKPIT names one that was built for this machine.
#
# Usage: deploy/release.sh [OUT]
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
out=$(realpath -m "${1:-$root/target/dist}")
binary=${TICKPIT:+$(realpath -e "$TICKPIT")}
cd "$root"

if [[ -z $binary ]]; then
    TICKPIT_BUILD_VIEWER=1 cargo build --locked --release --bin tickpit --target-dir target
    binary=target/release/tickpit
fi
version=$("$binary" --version)
name=tickpit-${version##* }-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/$name" "$out"
install --strip "$binary" "$stage/$name/tickpit"
# Only tracked files, since deploy/ may also hold a host's secrets.
git ls-files -z README.md deploy docs examples | xargs -0 cp --parents --target-directory "$stage/$name"

# The same binary and files give the same bytes.
tar --create --directory "$stage" --sort=name --owner=0 --group=0 --numeric-owner \
    --mode=u=rwX,go=rX --mtime="@$(git log -1 --format=%ct)" "$name" | gzip -n >"$out/$name.tar.gz"
(cd "$out" && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
echo "$out/$name.tar.gz"
