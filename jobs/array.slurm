#!/bin/bash
# One shard of a count, requeued until it is finished. `submit array` submits the shards that are
# unfinished, and merge.slurm after them; or:
#   sbatch --array=0-99 --cpus-per-task=8 --mem=32G array.slurm --shards 100 --dir 9x9 9x9
#SBATCH --job-name=ktour-array
#SBATCH --nodes=1 --ntasks=1
#SBATCH --signal=B:USR1@30
#SBATCH --requeue --open-mode=append

# Slurm runs a copy of this file. The rest of the job lies beside the original, or else on PATH.
original=${1#--script=}
[[ $original != "$1" ]] || original=$(unset SLURM_CLUSTERS &&
    scontrol show job "${SLURM_JOB_ID:?is not set: use submit or sbatch}" | sed -n '/^ *Command=/{s///p;q}')
rest=$(dirname "${original%%" $*"*}")/running.bash
[[ -f $rest ]] || rest=running.bash
# shellcheck source=jobs/running.bash
source "$rest" || { echo "ktour job: a copied script needs ktour's jobs/ on PATH" >&2 && exit 2; }

begin '' "$@"
# The size of the array will not do: it shrinks when only some shards are submitted again.
[[ -n $shards && -n $SLURM_ARRAY_TASK_ID ]] || fail $BAD_INPUT "this needs --array and --shards"

ledger=$run_dir/shard-$SLURM_ARRAY_TASK_ID.jsonl threads=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
slurm_memory "$threads" 1
# All shards must make one plan, whatever memory a later submission has. The first to start decides.
if [[ ! -s $ledger ]]; then
    ln -s "${memory:-none}" "$run_dir/planned-memory" 2>/dev/null
    planned=$(readlink "$run_dir/planned-memory") && memory=${planned#none}
fi

count "$ledger" "$threads" "$(slurm_time_left)" "$ktour" count --shard "$SLURM_ARRAY_TASK_ID/$shards"
((count_status == 0)) || requeue_or_give_up
