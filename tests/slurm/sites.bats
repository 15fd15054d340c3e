# Sites and users that differ from the test cluster, and jobs as `ktour estimate` suggests them.
# shellcheck disable=SC2030,SC2031 # each test has its own PATH

load helpers

@test "the user's filters for squeue, and a Slurm that shows no arguments, do no harm" {
    mkdir newer
    # As from Slurm 23.02.
    printf '%s\n' '#!/bin/bash' "$(type -P scontrol) \"\$@\" | sed 's/\\(Command=[^ ]*\\).*/\\1/'" >newer/scontrol
    chmod +x newer/scontrol
    export SQUEUE_PARTITION=other SQUEUE_STATES=PD PATH=$PWD/newer:$PATH
    prints 37568 submit array --wait --shards 2 -- 5x6 --engine backtrack -q
    sbatch --array=0-1 "$JOBS/array.slurm" --dir direct --shards 2 5x6 --engine backtrack
    unset SQUEUE_PARTITION SQUEUE_STATES
    eventually queue_is_empty
    prints 37568 ktour merge direct/*.jsonl -q
}

@test "the job's memory is the count's, and all shards plan for that of the first" {
    prints 1728 submit node --wait --mem=1G -- 5x5 -q
    contains "$(cat ktour-run/node-*.log)" "--memory 1024M"
    prints 1728 submit mpi --wait --dir ranks --nodes=1 --ntasks=2 --mem=600 -- 5x5 -q
    contains "$(cat ranks/mpi-*.log)" "--memory 300M"
    sbatch --array=0 --mem=40M "$JOBS/array.slurm" --dir shards --shards 2 7x7
    eventually queue_is_empty
    prints 165575218320 submit array --wait --dir shards --shards 2 --mem-per-cpu=1G -c 2 -- 7x7 -q
    contains "$(<shards/shard-1.log)" "--memory 40M"
    refuses 2 "memory" submit node --dir small --mem=20M -- 8x8 --engine sweep
}

@test "mpirun gives each whole node one rank" {
    note_hosts
    OMP_PROC_BIND=true prints 1728 submit mpi --wait --ktour ./ktour --launcher mpirun --nodes=2 --exclusive -- 5x5 -q
    prints $'n1\nn2' sort hosts
    contains "$(cat ktour-run/mpi-*.log)" "-x OMP_PROC_BIND"
}

@test "the last line of an estimate submits the count, also of a range" {
    PATH=$JOBS:$PATH
    eval "$(ktour estimate 3x10..14:2 --closed --workers 2 | tail -n 1)"
    eval "$(ktour estimate 6x8 --closed --engine backtrack --workers 4 --threads 1 | tail -n 1)"
    eventually queue_is_empty
    contains "$(cat run-*/result)" "3x14     1,536"
    contains "$(cat run-*/result)" "55,488,142"
}

@test "the manual's example runs as written, on a board and nodes that fit" {
    mkdir home
    ln -s "$KTOUR_INSTALLED" home/.local
    sed -n '/^    PATH=/,/^$/p' "$KTOUR_SOURCE/docs/cluster.md" |
        sed 's/10x12/7x8/g; s/256G/1G/g; s/cpus-per-task=32/cpus-per-task=2/' >example
    HOME=$PWD/home exits 0 timeout "$PATIENCE" bash -e example
    contains "$(<7x8/result)" 34,524,432,316
    contains "$output" "As a Slurm job"
    contains "$output" "Verified: "
}

@test "where locks hold on one node only, the job that finds a second writer gives way" {
    cc -D_GNU_SOURCE -shared -fPIC "$BATS_TEST_DIRNAME/local_locks.c" -o local_locks.so
    echo "export LD_PRELOAD='$PWD/local_locks.so'" >setup.sh
    sbatch --nodelist=n1 --output=first.log "$JOBS/node.slurm" --setup setup.sh --requeues 0 "${SLOW[@]}"
    freeze ktour-run/ledger.jsonl
    sbatch --nodelist=n2 --output=second.log "$JOBS/node.slurm" --setup setup.sh "${SLOW[@]}"
    eventually test -s ktour-run/result
    thaw
    result_is "$SLOW_TOTAL"
    contains "$(<first.log)" "another process writes to it"
    went_on ktour-run/ledger.jsonl
}
