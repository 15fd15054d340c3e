#!/usr/bin/env bats
# ktour list.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

@test "there are as many different lines as count gives" {
    for options in "" --undirected --classes --strictly-open "--strictly-open --classes" --closed \
        "--closed --directed" "--closed --numbered" "--closed --classes" "--closed --end b2"; do
        # shellcheck disable=SC2086 # several words
        ktour list 5x6 $options >tours
        # shellcheck disable=SC2086
        prints "$(wc -l <tours)" ktour count 5x6 -q $options
        [[ -z $(sort tours | uniq -d) ]]
    done
    [[ $(ktour list 6x6 --closed --classes | wc -l) == 1245 ]]
    # Past 22 squares the walk has rules of its own.
    for problem in 4x8 "9x4 --start a1 --end a4" "4x8 --remove b2" "4x8 --remove a1 --remove b2" "3x12 --closed"; do
        read -ra words <<<"$problem"
        prints "$(ktour list "${words[@]}" | wc -l)" ktour count "${words[@]}" -q --engine sweep
    done
}

@test "the order does not depend on threads" {
    ktour list 5x7 --undirected --threads 1 | cksum >one
    ktour list 5x7 --undirected --threads 3 | cksum | cmp - one
}

@test "the first tours of large boards come at once, in every format" {
    for format in moves coords grid json; do
        timeout 20 ktour list 10x10 --closed --limit 5 --format "$format" >tours
        exits 0 ktour check tours --closed
        contains "$output" "5"
    done
    for problem in 8 12 16 7x9 3x30 4x20 40x4 "8 --closed --classes" "10 --classes"; do
        # shellcheck disable=SC2086 # several words
        [[ $(timeout 20 ktour list $problem --limit 5 | wc -l) == 5 ]]
    done
    prints "" ktour list 8 --limit 0
}

@test "it is quiet when the pipe closes, but not when the disk is full" {
    prints 2 bash -c 'set -o pipefail; timeout 20 ktour list 8 | head -n 2 | wc -l'
    [[ -z $stderr ]]
    refuses 4 "No space" ktour list 8 -o /dev/full
}

@test "no tour is an empty list, with the reason" {
    prints "" ktour list 1001 --closed
    contains "$stderr" "colour"
}

@test "a time limit ends it with status 75" {
    refuses 75 "stopped" ktour list 8 --time-limit 0.2 -o /dev/null
}

draft_has_tours() {
    has_records "$(compgen -G 'out.*.draft')" 0
}

@test "a signal leaves whole tours, and an older file as it was" {
    echo older >out
    start ktour list 16 --classes -o out
    eventually draft_has_tours
    kill -TERM "$started"
    ends_with 75
    contains "$(<stderr)" "out.partial"
    [[ ! -s stdout ]]
    prints older cat out
    exits 0 ktour check - < <(tail -n 1 out.partial)
}

@test "what cannot be listed is refused" {
    refuses 2 "256 squares" ktour list 17
    refuses 2 "--engine" ktour list 5 --engine sweep
    refuses 2 "--classes" ktour list 5 --classes --start a1
    refuses 2 "--format" ktour list 5 --format none
}
