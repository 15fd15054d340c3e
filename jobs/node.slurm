#!/bin/bash
# A count on one node, requeued until it is finished. `submit node` checks and submits it; or:
#   sbatch --cpus-per-task=32 --mem=32G --time=1:00:00 node.slurm --dir 9x9 9x9
#SBATCH --job-name=ktour-node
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
check_ledgers
threads=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
slurm_memory "$threads" 1
count "$run_dir/ledger.jsonl" "$threads" "$(slurm_time_left)" "$ktour" count
finish
