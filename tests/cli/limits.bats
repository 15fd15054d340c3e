#!/usr/bin/env bats
# Counts under the limits that clusters set, and behind readers that do not read.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

# under LIMITS COMMAND...
under() {
    bash -c "ulimit $1 && exec \"\$@\"" - "${@:2}"
}

needs_plain_build() {
    [[ -z ${KTOUR_SANITIZED-} ]] || skip "a sanitizer reserves terabytes"
    [[ $(ktour --version) == *"OpenMP: yes"* ]] || skip "built without OpenMP"
}

@test "Slurm's variables bound the memory" {
    needs_plain_build
    for share in SLURM_MEM_PER_NODE=40 "SLURM_MEM_PER_CPU=20 SLURM_CPUS_PER_TASK=2" \
        "SLURM_MEM_PER_CPU=10 SLURM_CPUS_ON_NODE=4"; do
        # shellcheck disable=SC2086 # several words
        env $share ktour count 7x7 --memory 4G --stats --format json >out.json 2>/dev/null
        exits 0 jq -e '.count == "165575218320" and .stats.peak_bytes < 40 * 1048576' out.json
    done
}

@test "ulimit -v allows for stacks and arenas" {
    needs_plain_build
    prints 165575218320 under "-v 400000" ktour count 7x7 -q --threads 16
    refuses 4 "cannot start 4000 threads" under "-v 400000" ktour count 7x7 -q --threads 4000
}

@test "a thread that cannot start, or GMP without memory, is a failure and not a lack of tours" {
    needs_plain_build
    # GOMP_STACKSIZE is read by libgomp alone.
    [[ $(ldd "$KTOUR_BUILD/ktour") == *libgomp* ]] || skip "built with another OpenMP"
    for command in "count 6x6 --engine backtrack" "list 5x6"; do
        # shellcheck disable=SC2086 # several words
        GOMP_STACKSIZE=1G exits 4 under "-v 400000" ktour $command --threads 4 -o out
        prints "out*" echo out*
    done
    OMP_STACKSIZE=16K refuses 4 "OMP_STACKSIZE" ktour count 6x6 --threads 2
    ktour count 3x4 --ledger l --split-depth 0
    forge l 20000000 >huge
    for kilobytes in 50000 80000 110000; do
        run under "-v $kilobytes" ktour merge huge -q -o /dev/null
        [[ $status == [04] || $status == 75 ]]
        [[ $status != 4 ]] || has_failed=true
    done
    [[ -n ${has_failed-} ]]
}

@test "small stacks and few descriptors do no harm" {
    needs_plain_build
    prints 165575218320 under "-s 48" ktour count 7x7 -q --threads 2
    prints 9862 under "-s 48" ktour count 6x6 -q --closed --engine backtrack --threads 2
    for descriptors in 4 5 6; do
        run bash -c 'exec 3>&- 4>&- 5>&-; ulimit -n "$1"; exec "${@:2}"' - "$descriptors" \
            ktour count 5x6 -q --ledger "l$descriptors" -o out
        [[ $status == 4 && $output == *"Too many open files"* ]] || prints 37568 cat out
    done
    ktour count 5 --ledger quiet --shard 0/2 2>&-
    exits 0 jq . quiet
}

@test "a reader that does not read defeats no time limit and no signal" {
    mkfifo pipe
    exits 75 timeout 60 ktour count 5 -o pipe --time-limit 0.1
    exec 9<>pipe
    exits 75 timeout 60 ktour list 8x8 --time-limit 0.5 -o pipe
    contains "$stderr" "waiting for the output"
    exits 75 timeout 60 bash -c 'exec ktour count 3x4..3000 --time-limit 0.3 >&9 2>&9'
    start bash -c 'exec ktour count 3x4..3000 --ledger l >&9'
    await_records l 2997
    kill -TERM "$started"
    ends_with 75
}

# complete_graph N
complete_graph() {
    awk -v n="$1" 'BEGIN { for (i = 1; i < n; i++) for (j = 0; j < i; j++) print i, j }'
}

@test "dense graphs and stalled input defeat no time limit" {
    for size in 24 256; do
        complete_graph "$size" >g
        exits 75 timeout 60 ktour count --graph g -q --force --split-depth 1 --time-limit 1
        exits 75 timeout 60 ktour count --graph g --force --by-start --time-limit 0.1
    done
    complete_graph 15 >g
    prints 43589145600 timeout 60 ktour count --graph g --closed -q
    mkfifo pipe
    exec 9<>pipe
    for command in count list; do
        refuses 75 "while reading the input" timeout 60 ktour "$command" --graph pipe --time-limit 0.1
    done
}

@test "a graph that is too dense for both engines is told so" {
    complete_graph 93 >g
    exits 2 ktour count --graph g --closed
    contains "$stderr" "up to 4096 openings, and so dense a board has 4186"
}

@test "a large graph or board is refused within --memory" {
    needs_plain_build
    awk 'BEGIN { for (i = 1; i < 1000000; i++) print i - 1, i }' >g
    head -n 60000 g >less
    for problem in "--graph g" "--graph less --ledger l" "1000 --leaper king"; do
        # shellcheck disable=SC2086 # several words
        exits 2 env time -o peak -f %M ktour count $problem --memory 32M
        contains "$stderr" "too little memory"
        (($(tail -n 1 peak) < 32 * 1024))
    done
}
