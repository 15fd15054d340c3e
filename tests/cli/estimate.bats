#!/usr/bin/env bats
# ktour estimate, against known counts.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

# The stated range is two standard errors; a slow machine makes few probes, so allow six.
@test "the estimates are near the known counts" {
    while read -r count problem; do
        # shellcheck disable=SC2086 # several words
        ktour estimate $problem --format json --engine backtrack >out.json
        # shellcheck disable=SC2016 # for jq
        exits 0 jq -e --argjson count "$count" '.tours |
            (.estimate - $count | fabs) <= 3 * (.high - .estimate) + $count / 100 and
            .estimate > $count / 3 and .estimate < 3 * $count' out.json
    done <<'END'
690257340 6x7 --strictly-open
5326861632 6x8 --closed --numbered
82787609160 7x7 --undirected
1658420855433 8x8 --closed --classes
END
}

@test "it gives the work, and with --workers the wall time and a split" {
    exits 0 ktour estimate 8 --closed --engine backtrack --workers 1000
    contains "$output" "core-hours"
    contains "$output" "wall time"
    contains "$output" "--shard I/"
    ktour estimate 7x7 --workers 4 --format json >out.json
    exits 0 jq -e '.engine == "sweep" and .memory_bytes > 1e6 and .split.threads == 4 and
        .core_hours.low < .core_hours.high and .wall_seconds.estimate > 0' out.json
}

@test "it describes the plan that a ledger would have, for the stated machine" {
    for problem in "7x7 --memory 64M" "6x7 --engine backtrack" "5x5..30" "8x8 --closed --memory 900G"; do
        # shellcheck disable=SC2086 # several words
        ktour estimate $problem --probe 0 --format json >out.json
        # shellcheck disable=SC2086
        start ktour count $problem --ledger l
        await_records l 0
        kill "$started" || true
        wait "$started" || true
        prints "$(jq .units out.json)" jq .plan.unit_count <(head -n 1 l)
        rm l*
    done
    ktour estimate 7x2000 --closed --memory 900G --workers 1000 --format json >out.json
    exits 0 jq -e '.units == 1 and .split.processes == 1 and (.submit | startswith("submit node"))' out.json
}

@test "the wall time is for the cores of the split, and the last line is a command" {
    exits 0 ktour estimate 7x8 --engine backtrack --remove "a1 b1" --workers 250 --threads 24 --probe 0
    contains "$output" " on 240 cores"
    contains "$output" "10 MPI ranks or shards"
    [[ ${lines[-1]} == "submit "*" --cpus-per-task=24 "*" -- 7x8 --remove='a1 b1' --engine=backtrack" ]]
}

@test "a proof or a quick count makes it exact, and a long board gets its time alone" {
    prints 0 ktour estimate 7 --closed -q
    prints 112 ktour estimate 5 --classes -q
    exits 0 ktour estimate 7x40 --closed
    contains "$output" "core-hours"
    refuses 2 "256 squares" ktour estimate 7x40 --closed -q
    refuses 2 "over 1e308" ktour estimate 3x2400 --leaper wazir --closed -q
}

@test "--nodes gives the time on just so many, and more of them divide the units further" {
    for nodes in 1 40; do
        ktour estimate 8x8 --nodes $nodes --threads 2 --memory 500M --probe 0 --format json
    done >out.json
    exits 0 jq -es 'map(.split) == [{processes: 1, threads: 2}, {processes: 40, threads: 2}] and
        .[0].wall_seconds.estimate > 10 * .[1].wall_seconds.estimate and
        .[0].core_hours.estimate < .[1].core_hours.estimate and
        .[1].core_hours.estimate < .[1].allocated_core_hours' out.json
    refuses 2 "--nodes" ktour estimate 8 --nodes 2 --workers 2
}

@test "a hopeless count gets the reason and no job, and a range is judged by its last board" {
    exits 0 ktour estimate 14x14 --closed --probe 0
    contains "$output" "too wide to sweep"
    [[ $output != *"submit "* ]]
    prints null jq .submit <(ktour estimate 8x1..30 --format json)
    refuses 2 "8x100: the sweep needs" ktour estimate 8x1..100
}

@test "more memory does not cost more time" {
    [[ -z ${KTOUR_SANITIZED-} ]] || skip "planning is slow under a sanitizer"
    for memory in 128G 250G 256G; do
        ktour estimate 10x10 --memory $memory --probe 0 --format json
    done >out.json
    exits 0 jq -es 'map(.core_hours.estimate) | . == (sort | reverse) and .[0] < 1000' out.json
}

@test "a unit is not divided where its parts would each take nearly as long" {
    ktour estimate 7x20 --closed --nodes 2 --threads 1 --probe 0 --format json >out.json
    exits 0 jq -e '.wall_seconds.estimate > 0.9 * 3600 * .core_hours.estimate' out.json
}
