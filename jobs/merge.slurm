#!/bin/bash
# Adds up the shards of array.slurm, or names the unfinished ones. It takes the same arguments:
#   sbatch --dependency=afterany:ARRAY_ID merge.slurm --shards 100 --dir 9x9 9x9
#SBATCH --job-name=ktour-merge
#SBATCH --nodes=1 --ntasks=1

# Slurm runs a copy of this file. The rest of the job lies beside the original, or else on PATH.
original=${1#--script=}
[[ $original != "$1" ]] || original=$(unset SLURM_CLUSTERS &&
    scontrol show job "${SLURM_JOB_ID:?is not set: use submit or sbatch}" | sed -n '/^ *Command=/{s///p;q}')
rest=$(dirname "${original%%" $*"*}")/running.bash
[[ -f $rest ]] || rest=running.bash
# shellcheck source=jobs/running.bash
source "$rest" || { echo "ktour job: a copied script needs ktour's jobs/ on PATH" >&2 && exit 2; }

begin '' "$@"
[[ -n $shards ]] || fail $BAD_INPUT "this needs --shards"
check_ledgers
conclude
status=$?
((status != INCOMPLETE)) || say "the same \`submit array\` command resubmits the unfinished shards"
exit $status
