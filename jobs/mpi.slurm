#!/bin/bash
# A count on MPI ranks with OpenMP threads, requeued until it is finished. `submit mpi` checks and
# submits it; or:
#   sbatch --nodes=8 --cpus-per-task=32 --time=4:00:00 mpi.slurm --dir 8x8 8x8 --closed
#SBATCH --job-name=ktour-mpi
#SBATCH --signal=B:USR1@30
#SBATCH --requeue --open-mode=append

# Slurm runs a copy of this file. The rest of the job lies beside the original, or else on PATH.
original=$(squeue --noheader --jobs="${SLURM_JOB_ID:?is not set: use submit or sbatch}" --format=%o)
rest=$(dirname "${original%%" $*"*}")/running.bash
[[ -f $rest ]] || rest=running.bash
# shellcheck source=jobs/running.bash
source "$rest" || { echo "ktour job: a copied script needs ktour's jobs/ on PATH" >&2 && exit 2; }

begin -mpi "$@"
check_ledgers

ranks=${SLURM_NTASKS:-$SLURM_JOB_NUM_NODES}
threads=${SLURM_CPUS_PER_TASK:-1}
if [[ -z $SLURM_CPUS_PER_TASK ]] && ((ranks == SLURM_JOB_NUM_NODES)); then
    # A rank has a node to itself. The list of their CPUs reads like 32(x7),16.
    threads=$(tr , '\n' <<<"$SLURM_JOB_CPUS_PER_NODE" | cut -d '(' -f 1 | sort -n | head -n 1)
fi

((${#launcher[@]})) || launcher=(srun)
if [[ ${launcher[0]##*/} == srun ]]; then
    # Some releases of srun do not inherit the job's CPUs, and none ends the job if a rank dies.
    defaults=(--cpus-per-task="$threads" --kill-on-bad-exit=1 --export=ALL)
    [[ -n $SLURM_MPI_TYPE || ${launcher[*]} == *' --mpi'* ]] || defaults+=(--mpi=pmix)
    launcher=("${launcher[0]}" "${defaults[@]}" "${launcher[@]:1}")
else
    complete_mpirun "$ranks"
fi

count "$run_dir/ledger.jsonl" "$threads" "$(slurm_time_left)" "${launcher[@]}" "$ktour-mpi" count
finish
