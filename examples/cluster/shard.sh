#!/bin/sh
# shard.sh SHARED_FOLDER K/N COMMAND...
#
# Plays one shard of a match or a tournament on the local disk, and keeps a backup of it in the shared folder.
# Started again, on any machine, it goes on from that backup.
set -eu

shared=$1
shard=$2
shift 2
backup="$shared/${shard%/*}.sqlite"
seconds_between_backups=60

CHESS_DATA_DIR=$(mktemp -d)
export CHESS_DATA_DIR
mkdir -p "$shared"
if [ -e "$backup" ]; then
  computer-chess import "$backup"
fi

# Slurm signals the program too, and a second signal would make it give up the answers that are being paid for.
# So the run is asked to stop, and is backed up often until the scheduler loses patience.
# shellcheck disable=SC2317 # The trap calls it.
stop() {
  seconds_between_backups=2
  computer-chess runs stop "$(computer-chess runs --limit 1 | cut -d' ' -f1)" >/dev/null 2>&1 &
}
trap stop TERM INT

computer-chess "$@" --shard "$shard" --resume &
run=$!

seconds=0
while kill -0 "$run" 2>/dev/null; do
  sleep 1 || true
  seconds=$((seconds + 1))
  if [ $((seconds % seconds_between_backups)) = 0 ]; then
    computer-chess backup "$backup" >/dev/null || true
  fi
done

status=0
wait "$run" || status=$?
computer-chess backup "$backup"
rm -r "$CHESS_DATA_DIR"
exit "$status"
