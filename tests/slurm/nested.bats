# Jobs that are submitted from inside another job.

load helpers

# in_array_task COMMAND...: its status is lost.
in_array_task() {
    sbatch --array=7 --ntasks-per-node=1 --cpus-per-task=1 --mem=200 --output=outer.log \
        <(printf '%s\n' '#!/bin/sh' '"$@"') "$@"
}

@test "submit in an allocation gives a job its own threads and memory" {
    salloc --cpus-per-task=1 --mem-per-cpu=200 "$JOBS/submit" node --exclusive --mem=4G -- 5x5 -q
    result_is 1728
    has_run ktour-run/node-*.log 4 4096M
}

@test "submit in a step gives a job its own ranks, and rehearses without the step's limits" {
    echo 'env >>environment' >setup.sh
    note_hosts
    SLURM_MPI_TYPE=pmix SBATCH_ACCOUNT=physics salloc --ntasks=1 --mem=200 srun --cpus-per-task=1 --cpu-bind=none \
        "$JOBS/submit" mpi --ktour ./ktour --setup setup.sh --nodes=2 --exclusive -- 5x5 -q
    result_is 1728
    prints $'n1\nn2' sort hosts
    has_run ktour-run/mpi-*.log 4 4000M
    job_has "$(job_id 1)" Account=physics
    exits 1 grep -E '^(SLURM_(MEM_PER_NODE|STEP_ID|CPU_BIND)|PMIX_RANK)=' environment
    # Twice in submit, and once in the job.
    prints 3 grep -cx SLURM_MPI_TYPE=pmix environment
}

@test "submit in an array task gives a job its own clock" {
    in_array_task "$JOBS/submit" node --time=60 -- 5x5 -q
    result_is 1728
    [[ $(cat ktour-run/node-*.log) =~ --time-limit\ 3[0-9]{3}\  ]]
}

@test "a script given to sbatch in an array task has its own ranks, threads, memory and clock" {
    note_hosts
    in_array_task sbatch --nodes=2 --exclusive --time=60 --output=job.log "$JOBS/mpi.slurm" --ktour ./ktour 5x5 -q
    result_is 1728
    prints $'n1\nn2' sort hosts
    has_run job.log 4 4000M
    [[ $(<job.log) =~ --time-limit\ 3[0-9]{3}\  ]]
}

@test "a script given to sbatch in a step keeps the shape that it asks for" {
    note_hosts
    salloc --ntasks=1 --mem-per-cpu=200 srun --mpi=pmix sbatch --nodes=1 --nodelist=n1 --ntasks=2 --cpus-per-task=2 \
        --mem=3G --output=job.log "$JOBS/mpi.slurm" --ktour ./ktour 5x5 -q
    result_is 1728
    prints $'n1\nn1' cat hosts
    has_run job.log 2 1536M
}

@test "a script given to sbatch in a requeued job has all its own requeues" {
    echo "echo restarts: \${SLURM_RESTART_COUNT:-0}." >setup.sh
    SLURM_RESTART_COUNT=20 sbatch --output=job.log "$JOBS/node.slurm" --setup setup.sh 5x5 -q
    result_is 1728
    contains "$(<job.log)" "restarts: 0."
}
