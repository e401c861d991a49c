#!/usr/bin/env bash
# packaging/package.sh BINARY FOLDER   put a tarball, a wheel and, where dpkg is at hand, a .deb of BINARY into FOLDER
set -euo pipefail
umask 022

# A .deb must give an address. The project has none, so set DEBEMAIL to your own.
readonly MAINTAINER="The computer-chess project <${DEBEMAIL:-computer-chess@example.org}>"

root="$(cd "$(dirname "$0")/.." && pwd)"
binary="$1" out="$2"
version="$("$binary" --version | cut -d' ' -f2)"
stage="$(mktemp -d)"
trap 'rm -rf "$stage"' EXIT
name="computer-chess-$version"
usr="$stage/$name" share="$stage/$name/share"

mkdir -p "$out" "$usr/bin" "$share"/{doc/computer-chess,bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d}
cp "$binary" "$usr/bin/"
cp -R "$root"/{README.md,CHANGELOG.md,LICENSE,docs,examples} "$share/doc/computer-chess/"
rm -rf "$share/doc/computer-chess/examples/__pycache__"
"$binary" completions bash >"$share/bash-completion/completions/computer-chess"
"$binary" completions zsh >"$share/zsh/vendor-completions/_computer-chess"
"$binary" completions fish >"$share/fish/vendor_completions.d/computer-chess.fish"

tarball="$out/$name-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m).tar.gz"
tar -czf "$tarball" -C "$stage" "$name"
echo "$tarball"
python3 "$root/packaging/wheel.py" "$binary" "$out"

command -v dpkg-deb >/dev/null || { echo "No .deb was made: it needs dpkg-deb." >&2; exit; }
architecture="$(dpkg --print-architecture)"
mkdir -p "$stage/deb/DEBIAN"
mv "$usr" "$stage/deb/usr"
doc="$stage/deb/usr/share/doc/computer-chess"
rm "$doc/LICENSE"
cp "$root/packaging/copyright" "$doc/"
gzip -9n >"$doc/changelog.gz" <<CHANGELOG
computer-chess ($version) unstable; urgency=medium

  * CHANGELOG.md says what you must do to upgrade.

 -- $MAINTAINER  $(date -R ${SOURCE_DATE_EPOCH:+-d "@$SOURCE_DATE_EPOCH"})
CHANGELOG
glibc="$(grep -aoE 'GLIBC_2\.[0-9]+' "$binary" | cut -d_ -f2 | sort -V | tail -1)"
cat >"$stage/deb/DEBIAN/control" <<CONTROL
Package: computer-chess
Version: $version
Architecture: $architecture
Maintainer: $MAINTAINER
Installed-Size: $(du -sk "$stage/deb/usr" | cut -f1)
Depends: libc6 (>= $glibc), libgcc-s1, ca-certificates
Recommends: stockfish, gnuchess
Suggests: python3
Section: science
Priority: optional
Description: chess server where people, AI agents and engines play and get rated
 A REST API and MCP tools for agents, a board for people, and matches and
 ratings for any of them.
CONTROL
deb="$out/computer-chess_${version}_$architecture.deb"
dpkg-deb --root-owner-group --build "$stage/deb" "$deb" >/dev/null
echo "$deb"
