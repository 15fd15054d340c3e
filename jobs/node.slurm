#!/bin/bash
# A count on one node, requeued until it is finished. `submit node` checks and submits it; or:
#   sbatch --cpus-per-task=32 --time=4:00:00 node.slurm --dir 8x8 8x8 --closed
#SBATCH --job-name=ktour-node
#SBATCH --nodes=1 --ntasks=1
#SBATCH --signal=B:USR1@30
#SBATCH --requeue --open-mode=append

# Slurm runs a copy of this file. The rest of the job lies beside the original, or else on PATH.
original=$(squeue --noheader --jobs="${SLURM_JOB_ID:?is not set: use submit or sbatch}" --format=%o)
rest=$(dirname "${original%%" $*"*}")/running.bash
[[ -f $rest ]] || rest=running.bash
# shellcheck source=jobs/running.bash
source "$rest" || { echo "ktour job: a copied script needs ktour's jobs/ on PATH" >&2 && exit 2; }

begin '' "$@"
check_ledgers
count "$run_dir/ledger.jsonl" "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" "$(slurm_time_left)" \
    "$ktour" count
finish
