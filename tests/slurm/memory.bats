# The memory that a count is planned and rehearsed for. Node n1 has 500000 MB, and n2 has 6000 MB.
# shellcheck disable=SC2030,SC2031 # each test has its own PATH

load helpers

# Its sweep needs about 212 GB.
LARGE=(8x40 --engine sweep)

@test "--mem=0 plans for the whole node, and for the smallest of several" {
    submit node --dir node --mem=0 --nodelist=n1 -- 5x5 -q
    submit array --dir array --shards 1 --mem=0 --nodelist=n2 -- 5x5 -q
    sbatch --nodes=2 --ntasks-per-node=2 --mem=0 --output=job.log "$JOBS/mpi.slurm" 5x5 -q
    result_is 1728
    has_run node/node-*.log 1 500000M
    has_run array/shard-0.log 1 6000M
    has_run job.log 1 3000M
}

@test "where Slurm allots no memory, a job plans for a node only if it asks for it or is alone" {
    mkdir site
    # It is also too busy to answer the first time.
    printf '%s\n' '#!/bin/bash' 'mkdir was-busy 2>/dev/null && exit 1' \
        "$(type -P scontrol) \"\$@\" | sed 's/ Mem=[0-9]*/ Mem=0/'" >site/scontrol
    chmod +x site/scontrol
    PATH=$PWD/site:$PATH
    submit node --mem=0 --nodelist=n2 -- 5x5 -q
    result_is 1728
    has_run ktour-run/node-*.log 1 6000M
    # The job sees no difference between these and ones without --mem.
    sbatch --mem=0 --nodelist=n1 --exclusive --output=alone.log "$JOBS/node.slurm" --dir alone 5x5 -q
    sbatch --mem=0 --nodelist=n2 --output=sharing.log "$JOBS/node.slurm" --dir sharing 5x5 -q
    eventually queue_is_empty
    has_run alone.log 4 500000M
    contains "$(<sharing.log)" "--progress 5x5"
}

@test "submit refuses a count for memory only if the job cannot have enough" {
    exits 0 submit node --hold --dir a --mem=0 -- "${LARGE[@]}"
    exits 0 submit mpi --hold --dir b --exclusive --mem-per-cpu=100G -- "${LARGE[@]}"
    SBATCH_MEM_PER_NODE=0 exits 0 submit array --hold --dir c --shards 2 -- "${LARGE[@]}"
    refuses 2 "fit in 5.85 GB" submit node --mem=0 -p second -- "${LARGE[@]}"
    refuses 2 "fit in 122 GB" submit mpi --mem=0 --ntasks-per-node=4 -- "${LARGE[@]}"
    refuses 2 "fit in 16 GB" submit node --mem=0 --mem=16G -- "${LARGE[@]}"
    SBATCH_MEM_PER_NODE=16G refuses 2 "fit in 16 GB" submit node -- "${LARGE[@]}"
}

@test "the memory of the machine that submits is no reason to refuse, at first or on resuming" {
    echo 'ulimit -d 4000000' >small.sh
    exits 0 submit node --hold --setup small.sh --mem=400G -- "${LARGE[@]}"
    mkdir begun
    (ulimit -d 4000000 && ktour count "${LARGE[@]}" --threads 1 --memory 400G --ledger begun/ledger.jsonl) || true
    [[ -s begun/ledger.jsonl ]]
    exits 0 submit node --hold --setup small.sh --dir begun --mem=0 -- "${LARGE[@]}"
}

@test "shards that had too little memory to begin do not bind the next submission" {
    sbatch --array=0 --mem=2M "$JOBS/array.slurm" --shards 1 5x5
    eventually queue_is_empty
    prints 2M readlink ktour-run/planned-memory
    submit array --shards 1 --mem=1G -- 5x5 -q
    result_is 1728
    has_run ktour-run/shard-0.log 1 1024M
}
