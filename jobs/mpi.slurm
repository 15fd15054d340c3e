#!/bin/bash
# A count on MPI ranks with OpenMP threads, requeued until it is finished. `submit mpi` checks and
# submits it; or:
#   sbatch --nodes=8 --cpus-per-task=32 --mem=32G --time=1:00:00 mpi.slurm --dir 9x9 9x9
#SBATCH --job-name=ktour-mpi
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

begin -mpi "$@"
check_ledgers

ranks=${SLURM_NTASKS:-$SLURM_JOB_NUM_NODES}
threads=${SLURM_CPUS_PER_TASK:-1}
on_a_node=1
if ((ranks > SLURM_JOB_NUM_NODES)); then
    on_a_node=$(numbers_in "$SLURM_TASKS_PER_NODE" | tail -n 1)
elif [[ -z $SLURM_CPUS_PER_TASK ]]; then
    threads=$(numbers_in "$SLURM_JOB_CPUS_PER_NODE" | head -n 1)
fi
slurm_memory "$threads" "$on_a_node"

((${#launcher[@]})) || launcher=(srun)
if [[ ${launcher[0]##*/} == srun ]]; then
    # Some releases of srun do not inherit the job's CPUs, and none ends the job if a rank dies.
    defaults=(--cpus-per-task="$threads" --kill-on-bad-exit=1 --export=ALL)
    [[ -n $SLURM_MPI_TYPE || ${launcher[*]} == *' --mpi'* ]] || defaults+=(--mpi=pmix)
    launcher=("${launcher[0]}" "${defaults[@]}" "${launcher[@]:1}")
else
    complete_mpirun "$ranks" "$on_a_node"
fi

count "$run_dir/ledger.jsonl" "$threads" "$(slurm_time_left)" "${launcher[@]}" "$ktour-mpi" count
finish
