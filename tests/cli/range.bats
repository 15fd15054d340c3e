#!/usr/bin/env bats
# ktour count on a range of boards.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

@test "a range comes as a table, CSV or a b-file" {
    prints $'board    directed open tours\n4x4      0\n5x5      1,728' ktour count 4..5
    prints $'rows,cols,count\n10,3,16\n12,3,176' ktour count 10..13:2x3 --closed --format csv
    prints $'5 16\n6 176\n7 1536' ktour count 3x10..14:2 --closed --format bfile --offset 5
    prints $'5 16\n6 176' ktour count 3x10..12:2 --closed --format bfile
    prints $'1 0\n2 1728' ktour count 4..5 --format bfile --offset 1
    prints '5 1728' ktour count 5 --format bfile
    ktour count 5 -o out.csv
    prints $'rows,cols,count\n5,5,1728' cat out.csv
}

@test "--verify says how it recounted each board" {
    exits 0 ktour count 3x10..40:30 --closed -q --verify
    contains "$stderr" "3x10 is verified: recounted by the other engine"
    contains "$stderr" "3x40 is verified: recounted by a different sweep"
}

@test "one sweep for all lengths gives what each board gives alone" {
    for options in "" --closed --strictly-open --undirected "--leaper wazir" --classes "--start a1"; do
        for range in 3x1..12 1..6x5 1x1..3; do
            # shellcheck disable=SC2086 # several words
            prints "$(ktour count "$range" -q --engine backtrack $options)" ktour count "$range" -q $options
        done
    done
    ktour count 3x9..12 --format json | jq -c '[.problem, .counts]' >swept
    prints "$(<swept)" jq -c '[.problem, .counts]' <(ktour count 3x9..12 --format json --engine backtrack)
    [[ $(wc -l <swept) == 4 ]]
}

@test "a range that cannot be finished keeps its rows, and names the board" {
    exits 2 ktour count 5..14:9 -q -o out
    contains "$stderr" "14x14: "
    prints 1728 cat out
    exits 2 ktour count 4..14:10 -q -o out
    contains "$stderr" "out.partial"
    prints $'1728\n0' cat out out.partial
    start ktour count 5..7:2 -q --engine backtrack
    await_records stdout 0
    kill -TERM "$started"
    ends_with 75
    prints 1728 cat stdout
}

@test "rows of JSON, which take two sweeps, come long before the last board" {
    prints 1728 jq -r .count <(ktour count 5x5..3000 --format json --time-limit 60 | head -n 1)
    prints "$(ktour count 3x4..200 -q)" jq -r .count <(ktour count 3x4..200 --format json)
}

@test "a range ends quietly when its reader does" {
    prints 16 bash -c 'set -o pipefail; ktour count 3x4..3000 -q | head -n 1'
    [[ -z $stderr ]]
}

@test "a range takes a ledger and shards, and merge prints its rows" {
    for problem in "3x1..12" "1..6x5 --closed" "4..6 --classes" "3x7..9 --start a1" \
        "3x3..6 --leaper king --wrap rows --closed" "3x3..6 --leaper wazir --wrap cols"; do
        # shellcheck disable=SC2206 # several words
        count=(ktour count $problem --format bfile)
        expected=$("${count[@]}" --engine backtrack)
        prints "$expected" "${count[@]}"
        prints "$expected" "${count[@]}" --ledger whole
        sed 3d whole >gap
        prints "$expected" "${count[@]}" --ledger gap --verify
        for shard in 0 1 2; do prints "" "${count[@]}" --ledger "l$shard" --shard $shard/3; done
        prints "$expected" ktour merge l2 l0 l1 --format bfile
        rm whole l?
    done
}

@test "a range's ledger is for that range alone" {
    ktour count 3x4..9 --start a1 --ledger l
    refuses 2 '"range"' ktour count 3x4..10 --start a1 --ledger l
    refuses 2 '"range"' ktour count 3x4 --start a1 --ledger l
    ktour count 4..5x3 --start a1 --ledger m
    refuses 2 '"range"' ktour count 4..5x3 --start 3,0 --ledger m
    refuses 2 "14x14: " ktour count 5..14:9 --ledger n
    [[ ! -e n ]]
}

@test "what a range cannot do is refused" {
    refuses 2 "--by-start" ktour count 3x4..9 --by-start
    refuses 2 "squares" ktour count 3x4..100000000
    refuses 2 "--time-limit" ktour count 5x5..190000 -q --threads 1
    refuses 2 "range" ktour list 3x4..9
    exits 4 ktour count 3x4..9 -o /dev/full
    contains "$stderr" "No space"
}
