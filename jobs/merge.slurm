#!/bin/bash
# Adds up the shards of array.slurm, or names the unfinished ones. It takes the same arguments:
#   sbatch --dependency=afterany:ARRAY_ID merge.slurm --shards 100 --dir 8x8 8x8 --closed
#SBATCH --job-name=ktour-merge
#SBATCH --nodes=1 --ntasks=1

# Slurm runs a copy of this file, and knows where the original is.
original=$(squeue --noheader --jobs="${SLURM_JOB_ID:?is not set: use submit or sbatch}" --format=%o)
# shellcheck source=jobs/running.bash
source "${original%%/merge.slurm*}/running.bash" || exit 4

begin '' "$@"
[[ -n $shards ]] || fail $BAD_INPUT "this needs --shards"
check_ledgers
conclude
status=$?
((status != INCOMPLETE)) || say "the same \`submit array\` command resubmits the unfinished shards"
exit $status
