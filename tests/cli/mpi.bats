#!/usr/bin/env bats
# ktour-mpi, under a real launcher.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

setup_file() {
    [[ -x $KTOUR_BUILD/ktour-mpi && -n $MPIEXEC ]] || skip "ktour-mpi is not built, or has no launcher"
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
    export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_odls_base_sigkill_timeout=0
    # A killed rank leaves its shared memory behind.
    export OMPI_MCA_btl_vader_backing_directory=$BATS_FILE_TMPDIR
    export OMP_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0 # Open MPI leaks
}

ranks() {
    timeout 120 "$MPIEXEC" -n "$1" ktour-mpi "${@:2}" </dev/null
}

# start_ranks COUNT ARGUMENT...: each rank leaves its process number in pid.RANK.
start_ranks() {
    rm -f pid.*
    # shellcheck disable=SC2016 # for the inner shell
    start "$MPIEXEC" -n "$1" sh -c 'echo $$ >"pid.${OMPI_COMM_WORLD_RANK-$PMI_RANK}"; exec "$@"' - \
        ktour-mpi count "${@:2}"
}

@test "1, 2 and 3 ranks give the same counts, by either engine" {
    for count in 1 2 3; do
        ranks "$count" count 6x6 --engine backtrack --verify --format json >out.json
        prints "6637920 9862 $count" jq -r '"\(.count) \(.counts.closed.undirected) \(.ranks)"' out.json
    done
    prints 779938932 ranks 3 count 6x7 -q --engine sweep --threads 2
}

@test "more ranks than units, no units, ranges and huge counts all work" {
    prints 8 ranks 3 count 5x6 --closed -q --split-depth 0
    prints 0 ranks 2 count 7 --closed -q
    prints $'0\n112\n414870' ranks 2 count 4..6 --classes -q
    prints "$(ktour count 3x200 --by-start --end a1 --leaper wazir --remove 'c2 d2' -q | cksum)" \
        cksum < <(ranks 2 count 3x200 --by-start --end a1 --leaper wazir --remove 'c2 d2' -q)
}

@test "ranks of a node share a memo, and report what each did" {
    ranks 2 count 6x7 --engine backtrack --stats --format json --ledger l >out.json
    # shellcheck disable=SC2016 # for jq
    exits 0 jq -e --slurpfile ledger l '.count == "779938932" and [.stats.workers[].rank] == [0, 1] and
        .stats.workers[1].units == ([$ledger[1:][] | select(.worker == [1, 0])] | length)' out.json
    prints 779938932 ktour merge l -q --verify --sample 3
}

@test "ranks take a range with a ledger, and keep its checkpoints" {
    start_ranks 2 6x6..120 --closed -q --ledger l
    eventually test -e l.0.checkpoint
    kill -USR1 "$(<pid.1)"
    ends_with 75
    prints "$(ktour count 5x5..20 -q)" ranks 3 count 5x5..20 -q --ledger m
    exits 0 ranks 2 count 6x6..120 --closed -q --ledger l
    [[ ${#lines[@]} == 115 && -z $stderr ]]
    prints l echo l*
}

@test "ranks on the same cores divide them, and are warned if OpenMP pins them together" {
    [[ $(ktour --version) == *"OpenMP: yes"* ]] || skip "built without OpenMP"
    unset OMP_NUM_THREADS
    (($(nproc) > 1)) || skip "one core"
    prints $(($(nproc) / 2)) jq .threads <(ranks 2 count 5 --format json)
    OMP_PROC_BIND=true prints 1728 ranks 2 count 5 -q
    contains "$stderr" "unset OMP_PROC_BIND"
}

@test "a usage error is printed once" {
    exits 2 ranks 3 count 5 --treads 2
    [[ $(grep -c treads <<<"$stderr") == 1 ]]
    exits 0 ranks 2 --version
    [[ $(grep -c ktour-mpi <<<"$output") == 1 ]]
}

@test "a rank that fails takes the count with it, and says why" {
    exits 2 timeout 120 "$MPIEXEC" -n 1 ktour-mpi count "${endless[@]}" --memory 200M : \
        -n 1 env OMP_NUM_THREADS=4000 ktour-mpi </dev/null
    contains "$stderr" "rank 1: too little memory"
}

@test "copies that cannot see each other refuse to count" {
    export OMPI_MCA_ess_singleton_isolated=1
    SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 refuses 2 "wrong launcher" ktour-mpi count 5
    SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=1 refuses 2 "" ktour-mpi count 5
    [[ -z $stderr ]]
    SLURM_NTASKS=4 SLURM_PROCID=0 prints 1728 ktour-mpi count 5 -q
}

@test "threads squeezed onto one core get a warning" {
    [[ $(ktour --version) == *"OpenMP: yes"* ]] || skip "built without OpenMP"
    local core
    core=$(taskset -cp $$ | grep -o '[0-9]*$')
    prints 1728 timeout 120 "$MPIEXEC" -n 2 taskset -c "$core" ktour-mpi count 5 -q --threads 2 </dev/null
    [[ $(grep -c "bound to 1 core" <<<"$stderr") == 1 ]]
    prints 1728 ranks 2 count 5 -q
    [[ -z $stderr ]]
}

@test "a signal to any rank, or the time limit, stops them all" {
    for rank in 0 2; do
        start_ranks 3 "${endless[@]}" --ledger "l$rank"
        await_records "l$rank" 1
        kill -USR1 "$(<"pid.$rank")"
        ends_with 75
        contains "$(<stderr)" "to resume"
        [[ ! -s stdout ]]
    done
    exits 75 ranks 2 count "${endless[@]}" --time-limit 2
}

@test "after kill -9 of any rank at a random moment, other ranks finish the count" {
    RANDOM=5
    local problem=(5x8 -q --engine backtrack --memory 200M --ledger l) records=0
    for rank in 1 0 2; do
        start_ranks 3 "${problem[@]}"
        await_records l $((records + 1 + RANDOM % 20))
        kill -KILL "$(<"pid.$rank")"
        for file in pid.*; do
            eventually is_gone "$(<"$file")"
        done
        wait "$started" || true
        # The others may have run on for a while: keep work for the next round.
        ((rank != 1)) || exits 75 ktour merge l
        records=$(wc -l <l)
        ktour merge l && break
    done
    prints 36122108 ranks 2 count "${problem[@]}"
}

@test "ranks divide the halves, through kills and changes of their number" {
    RANDOM=11
    local problem=(7x7 -q --memory 40M --ledger l) records=0 count
    for count in 5 2 7; do
        start_ranks "$count" "${problem[@]}"
        await_records l $((records + 1))
        kill -KILL "$(<"pid.$((RANDOM % count))")" || true # it may have finished
        for file in pid.*; do
            [[ ! -s $file ]] || eventually is_gone "$(<"$file")"
        done
        wait "$started" || true
        records=$(wc -l <l)
        ktour merge l && break
    done
    prints 165575218320 ranks 3 count "${problem[@]}"
    grep -q '^{"part_of"' l
    ranks 6 count 7x7 --memory 200M --stats --format json >out.json
    exits 0 jq -e '.count == "165575218320" and all(.stats.workers[]; .units > 0)' out.json
}
