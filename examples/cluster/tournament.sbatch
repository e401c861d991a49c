#!/bin/sh
#SBATCH --job-name=chess --requeue
#
# sbatch --array=1-8 tournament.sbatch SHARED_FOLDER PLAYERS... FLAGS...
#
# Each task of the array plays one shard. Submit it from the folder that holds shard.sh.
shared=$1
shift
exec ./shard.sh "$shared" "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" tournament "$@"
