#!/usr/bin/env bats
# Long units that are stopped or killed, and go on from a checkpoint beside the ledger.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

# A few seconds, and so well past the first checkpoint.
length=90
[[ -z ${KTOUR_SANITIZED-} ]] || length=40
long=("6x$length" --closed -q --threads 1)

setup_file() {
    "$KTOUR_BUILD/ktour" count "${long[@]}" --stats >"$BATS_FILE_TMPDIR/count" 2>"$BATS_FILE_TMPDIR/stats"
}

states_in() {
    sed -n 's/^states *//p' "$@"
}

# Leaves the ledger l with a checkpoint.
interrupt() {
    start ktour count "${long[@]}" --ledger l
    eventually test -e l.0.checkpoint
    kill -"$1" "$started"
    ends_with "$2"
}

@test "a long board goes on after a stop and after a kill, and leaves only its ledger" {
    for ending in "TERM 75" "KILL 137"; do
        # shellcheck disable=SC2086 # two words
        interrupt $ending
        [[ $ending == KILL* ]] || contains "$(<stderr)" "0.0% of the work, and more in a checkpoint"
        prints "$(<"$BATS_FILE_TMPDIR/count")" ktour count "${long[@]}" --ledger l --stats --threads 2
        [[ $stderr != *ignoring* ]]
        (($(states_in <<<"$stderr") < $(states_in "$BATS_FILE_TMPDIR/stats")))
        prints l echo l*
        rm l
    done
}

@test "a damaged or foreign checkpoint is reported, and its unit counted again" {
    interrupt TERM 75
    cp l.0.checkpoint other.0.checkpoint
    prints "$(ktour count 6x20 --closed -q)" ktour count 6x20 --closed -q --ledger other
    contains "$stderr" "other.0.checkpoint, which is of another count"
    printf x | dd of=l.0.checkpoint bs=1 seek=5000 conv=notrunc status=none
    prints "$(<"$BATS_FILE_TMPDIR/count")" ktour count "${long[@]}" --ledger l
    contains "$stderr" "l.0.checkpoint, which is damaged"
}

@test "a full disk leaves the last checkpoint as it was, and the count goes on" {
    interrupt TERM 75
    cp l.0.checkpoint before
    start bash -c 'ulimit -f 8; exec "$@"' - ktour count "${long[@]}" --ledger l
    eventually grep -q "cannot write l.0.checkpoint" stderr
    kill -TERM "$started" || true
    wait "$started" || true
    [[ ! -e l.0.checkpoint.draft ]]
    cmp before l.0.checkpoint || [[ -s stdout ]]
    prints "$(<"$BATS_FILE_TMPDIR/count")" ktour count "${long[@]}" --ledger l
    [[ -z $stderr ]]
}

@test "a range goes on from its checkpoint, and prints all its rows" {
    start ktour count "6x6..$length" --closed -q --threads 1 --ledger l
    eventually test -e l.0.checkpoint
    kill -KILL "$started"
    ends_with 137
    exits 0 ktour count "6x6..$length" --closed -q --ledger l --stats
    [[ ${#lines[@]} == $((length - 5)) && ${lines[0]} == 9862 && ${lines[-1]} == "$(<"$BATS_FILE_TMPDIR/count")" ]]
    [[ $stderr != *ignoring* && $(wc -l <l) == $((length - 4)) ]]
    (($(states_in <<<"$stderr") < $(states_in "$BATS_FILE_TMPDIR/stats")))
    prints l echo l*
}
