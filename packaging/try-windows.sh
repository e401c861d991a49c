#!/usr/bin/env bash
# Builds for Windows on Linux, and then under Wine plays a game and a match, and stores and reads a key.
# It needs Debian's gcc-mingw-w64-x86-64-win32, wine and wine64, and either `rustup target add x86_64-pc-windows-gnu`
# or the rust-src component.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly WINDOWS=x86_64-pc-windows-gnu
target="${CARGO_TARGET_DIR:-$PWD/target}"
if [ -d "$(rustc --print target-libdir --target $WINDOWS)" ]; then
  cargo build --locked --target $WINDOWS
else
  RUSTC_BOOTSTRAP=1 cargo build --locked --target $WINDOWS -Zbuild-std
fi

stage="$(mktemp -d)"
export WINEPREFIX="$stage/wine" WINEDEBUG=-all
trap 'wineserver --kill; rm -rf "$stage"' EXIT
cp "$target/$WINDOWS/debug/computer-chess.exe" "$stage"
cd "$stage"

# Rust's random numbers come from a library that Wine 8 lacks.
x86_64-w64-mingw32-gcc -shared -o bcryptprimitives.dll -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
C

chess() { env -i PATH="$PATH" HOME="$stage" WINEPREFIX="$WINEPREFIX" WINEDEBUG=-all wine computer-chess.exe "$@"; }
expect() {
  local printed
  printed="$(cat)"
  echo "$printed"
  [[ "$printed" == *"$1"* ]] || { echo "Expected: $1" >&2; exit 1; }
}
say() { printf '\n==> %s\n' "$*"; }

say "A game"
chess --api-port 0 --viewer-port 0 >addresses &
for _ in $(seq 120); do [ "$(grep -c http addresses)" = 2 ] && break; sleep 1; done
{ read -r api; read -r viewer; } < <(grep -o 'http://[0-9.:]*' addresses)
curl -fsS "$api/api/game" -d '{"white": "api-user", "black": "sparring", "rung": 3}' >/dev/null
curl -fsS "$api/api/game/move" -d '{"move": "e4"}' | expect '"engine_move":{'
curl -fsS "$viewer/" | grep -o data-piece= | wc -l | expect 32
curl -fsS "$api/api/game/resign" -d '{"player": "white"}' >/dev/null
curl -fsS "$api/api/game/transcript" | expect '0-1'

say "A match, in which one player is a child process"
chess match 'uci:./computer-chess.exe,arg=uci,arg=sparring:3' sparring:0 --games 4 --pgn games.pgn --engine-log engines.log --json |
  expect '"complete": true'
grep -c '^\[Event ' games.pgn | expect 4
tail -n 1 engines.log | expect "= exit code: 0"

say "A key"
echo not-a-real-key-0123456789 | chess key set openai
chess key status | grep -i openai | expect 'secure'
chess key clear openai
chess key status | grep -i openai | expect "not set"
say "All of it worked"
