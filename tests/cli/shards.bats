#!/usr/bin/env bats
# --shard and ktour merge.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

# shards COUNT ARGUMENT...: into s0, s1, ...
shards() {
    local count=$1 index
    shift
    rm -f s[0-9]*
    for ((index = 0; index < count; index++)); do
        prints "" ktour count "$@" --shard "$index/$count" --ledger "s$index" --threads $((index + 1))
    done
}

@test "merge prints what count would have" {
    for engine in backtrack sweep; do
        shards 3 6x6 --engine "$engine" -q
        prints 6637920 ktour merge s2 s0 s1 -q
        prints 3318960 ktour merge s? -q --undirected
        prints "$(ktour count 6x6 | head -n 5)" head -n 5 <(ktour merge s?)
        prints 9862 jq -r .counts.closed.undirected <(ktour merge s? --format json)
    done
    shards 2 5x6 --by-start
    prints "$(ktour count 5x6 --by-start -q)" ktour merge s? -q
    refuses 2 "without --classes" ktour merge s? --classes
    shards 2 6x6 --closed --classes
    prints 1245 ktour merge s? -q
    prints 710064 ktour merge s? -q --numbered
}

@test "a shard may have no units at all" {
    shards 7 3x4 --split-depth 0
    prints 16 ktour merge s? -q
}

@test "a repeated unit counts once" {
    shards 2 5x6
    prints 37568 ktour merge s0 s1 s0 -q
    prints 37568 ktour merge - -q < <(cat s0 s1 s1)
    [[ -z $stderr ]]
}

@test "a gap gives status 75, the share done and the shards to resubmit" {
    shards 5 5x6 --engine backtrack
    sed -i '$d' s4
    refuses 75 "resubmit shards 1-2,4 of 5" ktour merge s0 s3 s4 -q
    contains "$stderr" "% of the work"
    ktour count 5x6 --split-depth 6 --ledger all
    ktour count 5x6 --split-depth 6 --ledger one --shard 0/1000
    awk -F '[:,]' 'NR == 1 || $2 % 2' all >odd
    refuses 75 " and more of 1000" ktour merge one odd
    prints "" ktour count 5x6 --shard 4/5 --ledger s4
    prints 37568 ktour merge s? -q
}

@test "finished counts by different plans are compared" {
    local problem
    for problem in 5x6 "5x6 --by-start" "5x6 --classes" 3x7..9; do
        rm -f swept
        # shellcheck disable=SC2086 # several words
        shards 2 $problem --engine backtrack && ktour count $problem --engine sweep --ledger swept -q >answer
        exits 0 ktour merge s0 swept s1 -q
        [[ $output == "$(<answer)" ]]
        contains "$stderr" "the count in swept agrees with that in s0"
        refuses 2 "not both counts are finished" ktour merge swept s1
    done
    shards 2 5x6 --engine backtrack
    ktour count 5x6 --engine sweep --ledger right -q
    forge right >wrong
    refuses 4 "the count in wrong disagrees with that in s0" ktour merge s0 s1 wrong -q
}

@test "--other-sweep counts by another plan, in halves and plain" {
    shards 2 6x8 --closed --engine sweep
    for i in 0 1; do ktour count 6x8 --closed --other-sweep --shard $i/2 --ledger other$i; done
    exits 0 ktour merge s0 s1 other0 other1 -q
    [[ $output == 55488142 ]]
    contains "$stderr" "the count in other0 agrees with that in s0"
    separator() { head -n 1 "$1" | jq -ce '.plan.terms[0].units.separator | sort'; }
    [[ $(separator s0) != "$(separator other0)" ]]
    prints 55488142 ktour merge other0 other1 --verify -q

    ktour count 3x10..12:2 --closed --ledger usual
    ktour count 3x10..12:2 --closed --ledger other --other-sweep
    prints '["other","other"]' jq -c '[.. | .way? // empty]' <(head -n 1 other)
    exits 0 ktour merge usual other
    contains "$stderr" "agrees"
    for option in --verify --engine=backtrack --split-depth=2; do
        refuses 2 "--other-sweep" ktour count 5 --other-sweep $option
    done
}

@test "files of another problem or plan are refused" {
    shards 2 5x6 --split-depth 2
    ktour count 5x6 --shard 1/2 --ledger deeper --split-depth 3
    ktour count 6x5 --shard 1/2 --ledger turned --split-depth 2
    refuses 2 "another plan" ktour merge s0 deeper
    refuses 2 "another problem" ktour merge s0 turned
    refuses 2 "another problem or plan" ktour merge - < <(cat s0 s1 turned)
    refuses 2 "No such file" ktour merge s0 s7
    refuses 2 "not a ktour ledger" ktour merge s0 /bin/sh
    refuses 2 "no ledger" ktour merge
    refuses 2 "replace the ledger" ktour merge s0 s1 -o s1
}

@test "a bad --shard is refused" {
    refuses 2 "--ledger" ktour count 5 --shard 0/2
    for shard in 2/2 0/0 1 -1/2 1/2x 0/1000000; do
        refuses 2 "I/N" ktour count 5 --shard "$shard" --ledger l
    done
    refuses 2 "--verify" ktour count 5 --shard 0/2 --ledger l --verify
}

@test "an array that an earlier version began is finished with its plan" {
    cp "$KTOUR_SOURCE"/tests/data/ledgers/format1-array/* .
    chmod u+w ./*
    refuses 75 "resubmit shards 1-3 of 4" ktour merge shard-*
    run --separate-stderr ktour count 6x7 --engine backtrack --shard 3/4 --ledger check --time-limit 0.2
    prints backtrack jq -r '.plan.terms[0].engine' <(head -n 1 check)
    rm check
    for index in 3 2 1; do
        prints "" ktour count 6x7 --engine sweep --shard "$index/4" --ledger "shard-$index.jsonl"
        ((index == 1)) || contains "$stderr" "which ktour 1.0.0 began"
    done
    prints 779938932 ktour merge shard-* -q
}

@test "a shard that finds no other of its count makes its own plan" {
    cp "$KTOUR_SOURCE"/tests/data/ledgers/format1-array/* .
    mkfifo pipe
    mkdir directory
    shards 3 6x7 --engine sweep
    prints 779938932 ktour merge s[0-9] -q
    prints 2 jq .plan.terms[0].units.version <(head -n 1 s0)
}
