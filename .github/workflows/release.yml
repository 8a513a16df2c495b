# On a tag such as v1.2.3: a wheel and an archive for each system, attached to a release.
name: release

on:
  push:
    tags: ["v*"]
  # Builds and tries the files, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Rust
        run: rustup toolchain install 1.95.0 --profile minimal && rustup default 1.95.0
      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: |
          version=$(cargo pkgid --package tickpit)
          if [[ "v${version##*[#@]}" != "$GITHUB_REF_NAME" ]]; then
            echo "Cargo.toml has version ${version##*[#@]}. Change that, or the tag." && exit 1
          fi
      - name: Build and try the wheel and the archive
        run: deploy/release.sh dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          (cd dist && sha256sum --check -- *.sha256)
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --title "tickpit $GITHUB_REF_NAME" \
            --notes "CHANGELOG.md has the changes and the upgrade steps."
