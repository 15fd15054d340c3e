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

@test "a sweep that was begun on one rank is divided and finished on six" {
    local count=(8x8 --closed -q --memory 400M)
    KTOUR_STOP_AFTER_STATES=40000000 exits 75 submit mpi --wait --requeues 0 --ntasks=1 -- "${count[@]}"
    cp ktour-run/ledger.jsonl before
    prints 13267364410532 submit mpi --wait --nodes=2 --ntasks-per-node=3 -- "${count[@]}"
    (($(wc -l <before) > 1))
    cmp before <(head -n "$(wc -l <before)" ktour-run/ledger.jsonl)
    exits 0 jq -es 'any(.part_of and .worker[0] > 0)' ktour-run/ledger.jsonl
}
