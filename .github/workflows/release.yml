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
        os: [ubuntu-24.04, macos-latest, windows-latest]
        include:
          # Built against Ubuntu's glibc, the program would not start on RHEL 9.
          - os: ubuntu-24.04
            container: rust:1.96-bookworm
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: "3.13"
      - name: Install Python and lintian
        if: runner.os == 'Linux'
        run: |
          apt-get update && apt-get install -y lintian python3-venv
          python3 -m venv /opt/venv && echo /opt/venv/bin >> "$GITHUB_PATH"
      - name: Install Rust
        run: |
          rustup toolchain install 1.96.0 --profile minimal --target wasm32-unknown-unknown
          rustup default 1.96.0
      - name: Package
        if: runner.os != 'Windows'
        run: ./run.sh package
      - name: Check the Linux packages
        if: runner.os == 'Linux'
        run: packaging/check.sh
      - name: Package for Windows
        if: runner.os == 'Windows'
        run: |
          cargo build --profile dist --locked
          python packaging/wheel.py target/dist/computer-chess.exe target/package
          7z a target/package/computer-chess-windows-x86_64.zip ./target/dist/computer-chess.exe LICENSE README.md docs
      - name: Play a match with the wheel
        run: |
          pip install target/package/*.whl
          computer-chess match sparring:1 sparring:0 --games 2
          python -c 'import computer_chess; print(computer_chess.match(lambda turn: turn.legal_moves[0], "sparring:0", games=2))'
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
