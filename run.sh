#!/usr/bin/env bash
# ./run.sh [FLAGS]   install what is missing, build, and serve; FLAGS go to `computer-chess`
# ./run.sh test      install what is missing, and run every check
# ./run.sh package   build a fully optimised wheel, .deb and tarball in target/package
set -euo pipefail

readonly WASM=wasm32-unknown-unknown
readonly CONDA_RUST=1.96.0
ROOT="$(cd "$(dirname "$0")" && pwd)"
readonly ROOT TARGET="${CARGO_TARGET_DIR:-$ROOT/target}"
readonly CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/computer-chess"
export PATH="$PATH:/usr/games:$HOME/.cargo/bin"

say() { printf '\n==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }
fail() { say "$*"; exit 1; }

# Each argument is PROGRAM:DEBIAN_PACKAGE. Fails, naming the command to run, if it cannot install them.
install_programs() {
  local wanted packages=() as_root=()
  for wanted in "$@"; do
    have "${wanted%%:*}" || packages+=("${wanted##*:}")
  done
  [ ${#packages[@]} -gt 0 ] || return 0
  if ! have apt-get; then
    say "Missing: ${packages[*]}. Install them with your package manager (macOS: brew install stockfish gnu-chess)."
    return 1
  fi
  if [ "$(id -u)" != 0 ]; then
    as_root=(sudo -n)
    sudo -n true 2>/dev/null || { say "Missing: ${packages[*]}. Run: sudo apt-get install ${packages[*]}"; return 1; }
  fi
  say "Installing ${packages[*]} with apt-get"
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}"
}

rust_has_wasm() { have cargo && [ -d "$(rustc --print target-libdir --target $WASM 2>/dev/null)" ]; }

install_rust() {
  install_programs cc:build-essential || exit 1
  rust_has_wasm && return
  local prefix="$CACHE/rust-$CONDA_RUST"
  if [ ! -d "$prefix/lib/rustlib/$WASM" ] && have micromamba; then
    say "Installing Rust $CONDA_RUST with the $WASM target from conda-forge into $prefix"
    micromamba create -q -y -p "$prefix" -c conda-forge "rust=$CONDA_RUST" "rust-std-$WASM=$CONDA_RUST"
  fi
  if [ -d "$prefix/lib/rustlib/$WASM" ]; then
    export PATH="$prefix/bin:$PATH"
  elif have rustup; then
    say "Adding the $WASM target with rustup"
    rustup target add $WASM
  else
    fail "Rust is missing, or lacks the $WASM target. Install rustup (https://rustup.rs), then run: rustup target add $WASM"
  fi
}

serve() {
  install_rust
  install_programs stockfish:stockfish gnuchess:gnuchess || say "Serving all the same; games that need a missing engine are refused."
  build release
  exec "$TARGET/release/computer-chess" "$@"
}

build() {
  say "Building with the $1 profile"
  cargo build --profile "$1" --locked --manifest-path "$ROOT/Cargo.toml"
}

package() {
  install_rust
  install_programs python3:python3
  build dist
  "$ROOT/packaging/package.sh" "$TARGET/dist/computer-chess" "$TARGET/package"
}

install_python_tools() {
  local venv="$TARGET/python"
  # Debian ships venv's pip apart from Python; the program named here stands for it and is never found.
  python3 -c 'import ensurepip' 2>/dev/null || install_programs ensurepip:python3-venv
  say "Installing the Python tools into $venv"
  python3 -m venv "$venv"
  export PATH="$venv/bin:$PATH"
  pip install --quiet --disable-pip-version-check --requirement tests/kit/requirements.txt
}

check() {
  say "$*"
  "$@"
}

test_all() {
  cd "$ROOT"
  install_rust
  install_programs stockfish:stockfish gnuchess:gnuchess pgn-extract:pgn-extract chromium:chromium firefox-esr:firefox-esr node:nodejs npm:npm \
    dbus-daemon:dbus gnome-keyring-daemon:gnome-keyring script:bsdutils curl:curl python3:python3
  install_python_tools
  cargo clippy --version >/dev/null && cargo fmt --version >/dev/null || check rustup component add clippy rustfmt
  check npm --prefix end2end ci --no-audit --no-fund
  check cargo fmt --all --check
  check cargo clippy --locked --workspace --all-targets -- -D warnings
  check cargo clippy --locked --package frontend --package frontend-analysis --target $WASM -- -D warnings
  check cargo fmt --manifest-path fuzz/Cargo.toml --check
  check cargo clippy --locked --manifest-path fuzz/Cargo.toml --target-dir "$TARGET" -- -D warnings
  check npm --prefix end2end run lint
  check ruff format --check
  check ruff check
  check mypy
  check mypy skill
  check cargo test --locked --workspace
  check pytest --quiet
  check npm --prefix end2end test
  say "All checks passed"
}

case "${1:-}" in
  test) test_all ;;
  package) package ;;
  *) serve "$@" ;;
esac
