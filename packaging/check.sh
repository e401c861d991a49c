#!/usr/bin/env bash
# packaging/check.sh   check the Linux packages that `./run.sh package` has made; needs curl and lintian
set -euo pipefail

readonly LARGEST_PROGRAM=35000000 LARGEST_WASM=$((450 * 1024)) NEWEST_GLIBC=34
target="${CARGO_TARGET_DIR:-$(dirname "$0")/../target}"
program="$target/dist/computer-chess"

at_most() {
  echo "$1: $2, and the limit is $3"
  [ "$2" -le "$3" ]
}

at_most "Bytes of the program" "$(wc -c <"$program")" $LARGEST_PROGRAM
at_most "Minor version of glibc" "$(grep -aoE 'GLIBC_2\.[0-9]+' "$program" | cut -d. -f2 | sort -n | tail -1)" $NEWEST_GLIBC

folder="$(mktemp -d)"
exec 3< <(exec "$program" --api-port 0 --viewer-port 0 --data-dir "$folder")
server=$!
trap 'kill $server; rm -rf "$folder"' EXIT
read -r _ <&3
read -r _ viewer <&3
script="$(curl -fsS "$viewer" | grep -oE 'pkg/[0-9a-f]+/viewer\.js' | sort -u)"
bytes="$(curl -fsS -H 'Accept-Encoding: br' "$viewer${script%.js}_bg.wasm" | wc -c)"
at_most "Bytes of the board's WASM, as served" "$bytes" $LARGEST_WASM

lintian --fail-on error "$target"/package/*.deb
