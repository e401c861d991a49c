name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # A Linux binary needs a glibc as new as its builder's, so that is an old one.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Rust
        run: |
          rustup toolchain install 1.96.0 --profile minimal --target wasm32-unknown-unknown
          rustup default 1.96.0
      - name: Package
        if: runner.os != 'Windows'
        run: ./run.sh package
      - name: Package for Windows
        if: runner.os == 'Windows'
        run: |
          cargo build --profile dist --locked
          python packaging/wheel.py target/dist/computer-chess.exe target/package
          7z a target/package/computer-chess-windows-x86_64.zip ./target/dist/computer-chess.exe LICENSE README.md docs
      - name: Rate a player with the wheel
        run: |
          pip install target/package/*.whl
          computer-chess rate sparring:1 --games 10
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.os }}
          path: target/package/*

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          merge-multiple: true
          path: packages
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" packages/* --draft --repo "$GITHUB_REPOSITORY"
