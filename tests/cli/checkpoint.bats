#!/usr/bin/env bats
# Long units that are stopped or killed, and go on from a checkpoint beside the ledger.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

length=30
long=("6x$length" --closed -q --threads 1)

setup_file() {
    "$KTOUR_BUILD/ktour" count "${long[@]}" --stats >"$BATS_FILE_TMPDIR/count" 2>"$BATS_FILE_TMPDIR/stats"
}

states_in() {
    sed -n 's/^states *//p' "$@"
}

# stops ARGUMENT...: a count that stops halfway through the states of the long board.
stops() {
    KTOUR_STOP_AFTER_STATES=$(($(states_in "$BATS_FILE_TMPDIR/stats") / ${share-2})) exits 75 "$@"
}

# Leaves the ledger l with a checkpoint.
interrupt() {
    stops ktour count "${long[@]}" --ledger l
    [[ -e l.0.checkpoint ]]
}

@test "a long board goes on after a stop, and leaves only its ledger" {
    interrupt
    contains "$stderr" "what is under way is in a checkpoint"
    prints "$(<"$BATS_FILE_TMPDIR/count")" ktour count "${long[@]}" --ledger l --stats --threads 2
    [[ $stderr != *ignoring* ]]
    (($(states_in <<<"$stderr") < $(states_in "$BATS_FILE_TMPDIR/stats") * 6 / 10))
    prints l echo l*
}

@test "a count saves as it goes, and goes on after a kill, which leaves no draft of the result" {
    # Its first rows are soon in the ledger, and its last would take hours.
    local range=(6x6..3000 --closed -q --threads 1 --ledger l)
    start ktour count "${range[@]}"
    eventually test -e l.0.checkpoint
    kill -KILL "$started"
    ends_with 137
    local recorded
    recorded=$(wc -l <l)
    start ktour count "${range[@]}"
    await_records l $((recorded + 2))
    kill -TERM "$started"
    ends_with 75
    [[ $(<stderr) != *ignoring\ *checkpoint* ]]
    prints "$(ktour count "6x$((recorded + 6))" --closed -q)" sed -n "$((recorded + 1))p" stdout

    start ktour count 6x3000 --closed -q --ledger m -o result
    eventually test -e m.0.checkpoint
    kill -KILL "$started"
    ends_with 137
    prints 'result*' echo result*
}

@test "a damaged or foreign checkpoint is reported, and its unit counted again" {
    interrupt
    cp l.0.checkpoint other.0.checkpoint
    prints "$(ktour count 6x20 --closed -q)" ktour count 6x20 --closed -q --ledger other
    contains "$stderr" "other.0.checkpoint, which is of another count"
    printf x | dd of=l.0.checkpoint bs=1 seek=5000 conv=notrunc status=none
    prints "$(<"$BATS_FILE_TMPDIR/count")" ktour count "${long[@]}" --ledger l
    contains "$stderr" "l.0.checkpoint, which is damaged"
}

@test "a full disk leaves the last checkpoint as it was, and the count goes on" {
    interrupt
    cp l.0.checkpoint before
    share=4 stops bash -c 'ulimit -f 8; exec "$@"' - ktour count "${long[@]}" --ledger l
    contains "$stderr" "cannot write l.0.checkpoint"
    [[ ! -e l.0.checkpoint.draft ]]
    cmp before l.0.checkpoint
    prints "$(<"$BATS_FILE_TMPDIR/count")" ktour count "${long[@]}" --ledger l
    [[ -z $stderr ]]
}

@test "a range goes on from its checkpoint, and prints all its rows" {
    stops ktour count "6x6..$length" --closed -q --threads 1 --ledger l
    exits 0 ktour count "6x6..$length" --closed -q --ledger l --stats
    [[ ${#lines[@]} == $((length - 5)) && ${lines[0]} == 9862 && ${lines[-1]} == "$(<"$BATS_FILE_TMPDIR/count")" ]]
    [[ $stderr != *ignoring* && $(wc -l <l) == $((length - 4)) ]]
    (($(states_in <<<"$stderr") < $(states_in "$BATS_FILE_TMPDIR/stats")))
    prints l echo l*
}

# stored NAME: a ledger with a checkpoint, as the release that set their layout left them.
stored() {
    cat "$KTOUR_SOURCE/tests/data/checkpoints/$1.jsonl" >l
    cat "$KTOUR_SOURCE/tests/data/checkpoints/$1.jsonl.0.checkpoint" >l.0.checkpoint
}

@test "a stored checkpoint is taken up" {
    stored plain
    prints "$(ktour count 3x3000 --closed -q)" ktour count --ledger l -q
    [[ -z $stderr ]]
}

@test "a run that cannot go on from a checkpoint leaves it, and says what it needs" {
    [[ -z ${KTOUR_SANITIZED-} ]] || skip "a sanitizer's own memory is past such limits"
    interrupt
    cp l.0.checkpoint before
    refuses 2 "more memory than this run has" ktour count "${long[@]}" --ledger l --memory 10M
    cmp before l.0.checkpoint
    [[ $stderr =~ needs\ about\ ([0-9]+)[.0-9]*\ MB ]]
    prints "$(<"$BATS_FILE_TMPDIR/count")" ktour count "${long[@]}" --ledger l --memory "$((BASH_REMATCH[1] + 11))M"
}

@test "a checkpoint that cannot be read is left too" {
    stored plain
    ln -sf elsewhere l.0.checkpoint
    refuses 4 "cannot read l.0.checkpoint" ktour count --ledger l
    [[ -L l.0.checkpoint ]]
}

@test "finishing removes the ledger's stale checkpoints and drafts, and nothing else" {
    local others=(l.1.0.checkpoint l.checkpoint l.notes.draft l2.0.checkpoint)
    for _ in unfinished finished; do
        touch l.{0,77}.checkpoint l.3.checkpoint.draft l.123-456.draft "${others[@]}"
        prints 1728 ktour count 5 -q --ledger l
        prints "l ${others[*]}" env LC_ALL=C bash -c 'echo l*'
    done
}

@test "a stop tells how far the unit under way has come" {
    start ktour count 6x1000 --closed -q --ledger l --progress
    eventually grep -qE '(0\.[1-9]|[1-9]\.[0-9])% counted' stderr
    kill -TERM "$started"
    ends_with 75
    [[ $(tail -n 1 stderr) =~ 0\ of\ 1\ units\ done,\ about\ ([0-9.]+)% && ${BASH_REMATCH[1]} != 0.0 ]]
}
