#!/usr/bin/env bats
# ktour merge --verify, and count --stats.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

@test "every unit of each engine is recounted another way, and a wrong one is exposed" {
    while IFS='|' read -r problem way; do
        # shellcheck disable=SC2086 # several words
        for shard in 0 1; do ktour count $problem --shard $shard/2 --ledger "l$shard" 2>/dev/null; done
        exits 0 ktour merge l0 l1 --verify
        contains "$output" " recounted by"
        contains "$output" "$way"
        forge l0 >forged
        refuses 4 "disagree" ktour merge forged l1 --verify
        rm l0 l1
    done <<'END'
5x6 --engine backtrack --split-depth 2|from the other end of each tour, unit by unit
3x4 --engine backtrack --split-depth 11|from the other end
4x4 --leaper king --closed --engine backtrack|from the other end
7x7 --engine sweep|another order of squares, unit by unit
3x60 --closed|from the far end
END
}

@test "a sample is drawn at random, named, and repeated by its seed" {
    ktour count 5x6 --engine backtrack --split-depth 4 --ledger l
    exits 0 ktour merge l --verify --sample 5 --seed 1 --format json
    first=$(jq -r .verified <<<"$output")
    [[ $first =~ ^5\ of\ [0-9]+\ units\ \(([0-9]+,\ ){4}[0-9]+\) ]]
    prints "$first" jq -r .verified <(ktour merge l --verify --sample 5 --seed 1 --format json)
    [[ $(ktour merge l --verify --sample 5 --format json | jq -r .verified) != "$first" ]]
    refuses 2 "goes with --verify" ktour merge l --sample 5
    head -n 9 l >half
    exits 75 ktour merge half --verify
    contains "$stderr" "verified so far: 8 of"
    forge half >forged
    refuses 4 "disagree" ktour merge forged --verify
}

@test "the boards of a range, and a plain sweep of format 1, are recounted too" {
    ktour count 3x10..15 --closed --ledger l
    exits 0 ktour merge l --verify -q
    contains "$stderr" "all 6 units"
    forge l >forged
    refuses 4 "3x10: the two counts" ktour merge forged --verify -q
    cat "$KTOUR_SOURCE/tests/data/ledgers/format1-sweep.jsonl" >old
    ktour count 6x7 --ledger old
    prints 779938932 ktour merge old --verify --sample 1 -q
}

@test "--stats accounts for every unit, by worker, and records name theirs" {
    exits 0 ktour count 6x6 --engine backtrack --threads 3 --stats --format json --ledger l
    contains "$stderr" "busy time"
    echo "$output" >out.json
    # shellcheck disable=SC2016 # for jq
    exits 0 jq -e --slurpfile ledger l '.stats | .nodes > 1000 and .states == 0 and .peak_bytes > 1e6 and
        .busy_seconds > 0 and .wall_seconds > 0 and ([.workers[].units] | add) == $ledger[0].plan.unit_count and
        all(.workers[]; . as $one | .units == ([$ledger[1:][] | select(.worker == [$one.rank, $one.thread])] | length))' out.json
    ktour count 6x7 --engine sweep --stats --format json >out.json
    exits 0 jq -e '.stats | .nodes == 0 and .states > 1000 and .workers[0].busy_seconds > 0' out.json
}

@test "an option that is ignored or ruinous gets a warning" {
    prints 1728 ktour count 5 -q --engine sweep --split-depth 3
    contains "$stderr" "--split-depth is ignored"
    exits 75 ktour count 7 -q --split-depth 0 --threads 64 --time-limit 1
    contains "$stderr" "makes only"
    exits 0 ktour estimate 6 --split-depth 14
    contains "$stderr" "longer to hand out"
    prints 1728 ktour count 5 -q --split-depth 3
    [[ -z $stderr ]]
    exits 0 ktour count 5 -o out.svg
    contains "$stderr" "no .svg file"
}
