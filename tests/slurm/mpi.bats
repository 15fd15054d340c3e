# jobs/mpi.slurm with Open MPI.

load helpers

@test "srun and mpirun start ranks with threads on both nodes, and keep text as text" {
    local launcher expected
    expected=$(ktour count 5x6 --remove 'a1 4,1' -q)
    for launcher in srun mpirun; do
        exits 0 submit mpi --wait --dir "$AWKWARD/$launcher" --launcher $launcher \
            --nodes=2 --ntasks-per-node=2 --cpus-per-task=2 -- 5x6 --remove 'a1 4,1' --format json
        prints "$expected" jq -r .counts.open.directed "$AWKWARD/$launcher/result"
        job_has "$(<"$AWKWARD/$launcher/job-ids")" JobState=COMPLETED NumNodes=2 NumTasks=4
        contains "$(cat "$AWKWARD/$launcher"/mpi-*.log)" "--threads 2 "
    done
}

@test "a rank with a node to itself takes all of its CPUs" {
    sbatch --nodes=2 --exclusive --output=job.log "$JOBS/mpi.slurm" 5x6 -q
    result_is 37568
    contains "$(<job.log)" "--threads 4 "
}

@test "ranks under srun are warned, requeued, and finish" {
    survives_warning mpi 2 --nodes=2
}

@test "ranks under mpirun are warned, requeued, and finish" {
    survives_warning mpi 2 --nodes=2 --launcher mpirun
}
