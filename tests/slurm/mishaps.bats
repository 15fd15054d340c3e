# jobs/mpi.slurm when a job is cancelled, a rank dies, or the launcher is wrong or misleading.
# shellcheck disable=SC2154 # freeze sets frozen, and bats's `run` sets stderr

load helpers

@test "a cancelled job stays cancelled, and the count resumes on other ranks" {
    # The script outlives its ranks, as it does when scancel reaches them first.
    echo 'trap : TERM' >linger.sh
    submit mpi --nodes=2 --setup linger.sh -- "${SLOW[@]}"
    freeze ktour-run/ledger.jsonl
    scancel "$(job_id 1)"
    eventually queue_is_empty
    job_has "$(job_id 1)" JobState=CANCELLED Restarts=0
    exits 75 ktour merge ktour-run/ledger.jsonl

    prints "$SLOW_TOTAL" submit mpi --wait --nodes=1 --ntasks=3 -- "${SLOW[@]}"
    went_on ktour-run/ledger.jsonl
}

@test "a job that loses a rank is requeued and finishes" {
    submit mpi --nodes=2 -- "${SLOW[@]}"
    freeze ktour-run/ledger.jsonl
    exits 75 ktour merge ktour-run/ledger.jsonl
    has_signal SigIgn "${frozen[0]}" PIPE
    has_signal SigIgn "${frozen[1]}" PIPE
    kill -KILL "${frozen[1]}"
    result_is "$SLOW_TOTAL"
    went_on ktour-run/ledger.jsonl
    job_has "$(job_id 1)" JobState=COMPLETED Restarts=1
}

@test "the wrong srun plugin is caught and not requeued, and the right one works" {
    exits 75 submit mpi --wait --ktour "$KTOUR_MPICH/ktour" --nodes=2 -- 5x6 -q
    contains "$stderr" "ktour-run/mpi-$(job_id 1).log"
    contains "$stderr" "wrong launcher"
    job_has "$(job_id 1)" JobState=FAILED ExitCode=2:0 Restarts=0
    prints 1 grep -c 'wrong launcher: srun started 2 copies.*--mpi=pmi2' ktour-run/mpi-*.log
    [[ ! -e ktour-run/ledger.jsonl ]]
    prints 37568 submit mpi --wait --ktour "$KTOUR_MPICH/ktour" --nodes=2 \
        --launcher 'srun --mpi=pmi2' -- 5x6 -q
}

@test "a launcher's success does not make a count finished" {
    printf '%s\n' '#!/bin/sh' 'mpiexec.mpich "$@"' 'exit 0' >mpiexec
    chmod +x mpiexec
    exits 75 submit mpi --wait --requeues 0 --ktour "$KTOUR_MPICH/ktour" --launcher ./mpiexec \
        --nodes=2 -- 7x7 --engine backtrack -q --time-limit 2
    [[ -z $output && ! -e ktour-run/result ]]
    contains "$(cat ktour-run/mpi-*.log)" "ktour: stopped"
    job_has "$(job_id 1)" JobState=FAILED
}

@test "ranks count on when ulimit -f denies them shared memory" {
    # MPI itself asks for 4 MB as it starts, and the ranks of a node for more, for their memo.
    local shape=(--requeues 0 --nodes=2 --ntasks-per-node=2)
    (ulimit -f 1024 && submit mpi --dir starting "${shape[@]}" -- 5x6 -q)
    (ulimit -f 5000 && submit mpi "${shape[@]}" -- "${SLOW[@]}")
    result_is "$SLOW_TOTAL"
    prints 37568 cat starting/result
}
