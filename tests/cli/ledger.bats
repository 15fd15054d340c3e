#!/usr/bin/env bats
# Ledgers: resuming, damage, and files that must be left alone.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

small=(ktour count 5x6 -q --engine backtrack --split-depth 2)

@test "a ledger is JSON Lines, with a record for each unit" {
    prints 37568 "${small[@]}" --ledger l
    prints true jq -s '.[0].plan.unit_count == length - 1 and
        ([.[1:][].tallies.open // 0 | tonumber] | add) == 37568' l
    prints l ls -I 'separate-stderr*'
}

@test "the same command resumes, and the ledger's engine and plan win" {
    "${small[@]}" --ledger whole
    head -n 20 whole >l
    prints 37568 ktour count 5x6 -q --ledger l --engine sweep --threads 3
    contains "$stderr" "--engine sweep is ignored"
    [[ $(wc -l <l) == "$(wc -l <whole)" ]]
    cp l before
    prints 18784 ktour count 5x6 -q --ledger l --undirected --engine backtrack
    [[ -z $stderr ]]
    cmp l before
}

@test "the plan does not depend on threads, or on what is printed" {
    for problem in "5x7 --engine backtrack" "6x7 --engine sweep"; do
        # shellcheck disable=SC2086 # several words
        ktour count $problem --ledger a --threads 1 -q
        # shellcheck disable=SC2086
        ktour count $problem --ledger b --threads 5 --format json
        [[ $(head -n 1 a) == "$(head -n 1 b)" ]]
        rm a b
    done
}

@test "a torn last line and a damaged record are reported and counted again" {
    "${small[@]}" --ledger whole
    head -c -9 whole >l
    prints 37568 "${small[@]}" --ledger l
    contains "$stderr" "torn"
    prints 37568 ktour merge l -q
    [[ -z $stderr ]]
    sed '5s/":"\([0-9]\)/":"7\1/' whole >l
    prints 37568 "${small[@]}" --ledger l
    contains "$stderr" "line 5"
    sed 's/$/\r/' whole >l
    prints 37568 ktour merge l -q
    [[ -z $stderr ]]
}

@test "a file that is not this count's ledger is refused and left alone" {
    "${small[@]}" --ledger whole
    left_alone() {
        cp l before
        refuses 2 "$1" "${small[@]}" --ledger l "${@:2}" && cmp l before
    }
    cp whole l
    left_alone '"kind"' --closed
    left_alone '"holes"' --remove 'a1 a2'
    left_alone '"by_start"' --by-start
    left_alone "shard 0/1" --shard 1/2
    left_alone "replace the ledger" -o ./l
    sed '1s/"ktour_ledger":4/"ktour_ledger":5/' whole >l
    left_alone "newer format"
    sed '1s/"depth":2/"depth":3/' whole >l
    left_alone "damaged"
    printf 'my thesis' >l
    left_alone "not a ktour ledger"
    refuses 2 "regular file" "${small[@]}" --ledger .
    refuses 2 "No such file" "${small[@]}" --ledger nowhere/l
    refuses 2 "replace the ledger" "${small[@]}" --ledger new -o ./new
}

@test "an empty file becomes a ledger, and so does the answer of a proof" {
    touch l
    prints 37568 "${small[@]}" --ledger l
    prints 37568 ktour merge l -q
    prints 0 ktour count 7 --closed -q --ledger none
    prints 0 ktour merge none -q
}

@test "a hopeless count needs --force to resume too" {
    start ktour count 10 --ledger l --force --split-depth 1
    await_records l 0
    kill -TERM "$started"
    ends_with 75
    refuses 2 "hopeless" ktour count 10 --ledger l
}

@test "a second writer is locked out until the first is dead" {
    start ktour count "${endless[@]}" --ledger l
    await_records l 1
    refuses 4 "in use" ktour count "${endless[@]}" --ledger l
    kill -KILL "$started"
    ends_with 137
    exits 75 ktour count "${endless[@]}" --ledger l --time-limit 0.1
}

@test "the lock is of the kind that spans nodes" {
    start ktour count "${endless[@]}" --ledger l
    await_records l 1
    contains "$(grep ":$(stat -c %i l) " /proc/locks)" OFDLCK
}

@test "a writer that the lock did not keep out is noticed, and its records stay" {
    start ktour count "${endless[@]}" --ledger l
    await_records l 1
    kill -STOP "$started"
    sed -n 2p l >record
    cat record >>l
    kill -CONT "$started"
    ends_with 4
    contains "$(<stderr)" "another process writes to it"
    refuses 75 "incomplete" ktour merge l
}

@test "a ledger does not cost a count the sweep that fits without one" {
    [[ -z ${KTOUR_SANITIZED-} ]] || skip "a sanitizer's own memory is past such limits"
    prints 165575218320 ktour count 7x7 -q --memory 10M --ledger l --time-limit 60
    prints sweep jq -r '.plan.terms[0].engine' <(head -n 1 l)
}

@test "a graph's ledger resumes without its file" {
    cp "$KTOUR_SOURCE/tests/data/graphs/petersen.txt" g
    prints 240 ktour count --graph g --ledger l -q
    rm g
    prints 240 ktour count --graph g --ledger l -q
    prints 240 ktour count --ledger l -q
}

@test "TERM, INT and USR1 stop a count in good order" {
    for signal in TERM INT USR1; do
        start ktour count "${endless[@]}" --ledger "$signal"
        await_records "$signal" 1
        kill -"$signal" "$started"
        ends_with 75
        contains "$(<stderr)" "to resume from $signal"
        [[ ! -s stdout ]]
        refuses 75 "incomplete" ktour merge "$signal"
    done
}

@test "a sweep hears a signal within a unit" {
    start ktour count 7x200 --closed -q --engine sweep --ledger l
    await_records l 0
    sleep 0.3
    kill -TERM "$started"
    ends_with 75
}

@test "a full disk is a failure, and loses nothing that was recorded" {
    # shellcheck disable=SC2016 # for the inner shell, whose limit must not cut off the message
    refuses 4 "cannot write the ledger" bash -c 'ulimit -f 6; "$@" 2>&1 | cat >&2; exit "${PIPESTATUS[0]}"' - "${small[@]}" --ledger l
    head -n -1 l >before
    (($(wc -l <before) > 10))
    prints 37568 "${small[@]}" --ledger l
    cmp -n "$(wc -c <before)" before l
}

# survives_kills COUNT ARGUMENT...: a kill that comes too late leaves a whole ledger, so each round
# cuts that back to its first few records, and the last of those in half.
survives_kills() {
    local round
    for round in 1 2 3 4; do
        start ktour count "${@:2}" --ledger l --threads "$round"
        await_records l "$round"
        kill -KILL "$started" || true
        wait "$started" || true
        head -n $((round + 1)) l | head -c -20 >shorter
        mv shorter l
        exits 75 ktour merge l
    done
    prints "$1" ktour count "${@:2}" --ledger l -q
}

@test "kill -9 loses nothing but time" {
    survives_kills 36122108 5x8 --engine backtrack
    rm l
    survives_kills 41332850120656 7x8 --engine sweep --memory 64M
}

@test "half-finished ledgers of each format can be finished" {
    while read -r name count problem; do
        cp "$KTOUR_SOURCE/tests/data/ledgers/$name.jsonl" l
        chmod u+w l
        refuses 75 "incomplete" ktour merge l
        # shellcheck disable=SC2086 # several words
        prints "${count//,/$'\n'}" ktour count $problem -q --ledger l
        [[ $stderr != *ignoring* ]]
        rm l
    done <"$KTOUR_SOURCE/tests/data/ledgers/index.txt"
}

@test "--verify exposes a wrong record, and merge two that disagree" {
    "${small[@]}" --ledger whole
    forge whole >l
    refuses 4 "disagree" "${small[@]}" --ledger l --verify
    refuses 4 "disagree" ktour merge whole l
}

@test "a resumed count weighs its largest unit by the memory at hand" {
    local shares=()
    for memory in 2G 1G; do
        cat "$KTOUR_SOURCE/tests/data/ledgers/begun-9x9.jsonl" >"l$memory"
        refuses 75 "1 of 108 units done" ktour count 9x9 --ledger "l$memory" --memory "$memory" --time-limit 0.001
        [[ $stderr =~ about\ ([0-9]+) ]]
        shares+=("${BASH_REMATCH[1]}")
    done
    ((shares[0] < shares[1]))
}
