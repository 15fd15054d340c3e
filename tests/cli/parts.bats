#!/usr/bin/env bats
# Units of the halves that a ledger has in parts.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

total=165575218320

setup_file() {
    cat "$KTOUR_SOURCE/tests/data/ledgers/format4-parts.jsonl" >"$BATS_FILE_TMPDIR/whole"
    "$KTOUR_BUILD/ktour" count --ledger "$BATS_FILE_TMPDIR/whole" -q >/dev/null
}

# part_line N: the Nth record of a part.
part_line() {
    grep '^{"part_of"' "$BATS_FILE_TMPDIR/whole" | sed -n "$1p"
}

@test "a stop leaves parts and no checkpoint, and the count goes on from them" {
    ktour count 7x7 -q --memory 36M --stats 2>stats
    local states
    states=$(sed -n 's/^states *//p' stats)
    KTOUR_STOP_AFTER_STATES=$((states / 3)) exits 75 ktour count 7x7 -q --memory 36M --threads 1 --ledger l
    grep -q '^{"part_of"' l
    prints l echo l*
    prints $total ktour count 7x7 -q --ledger l --stats
    (($(sed -n 's/^states *//p' <<<"$stderr") < states))
    prints $total ktour merge l -q --verify
}

@test "a missing part is a gap, and a doubled or overlapping one is refused" {
    local whole=$BATS_FILE_TMPDIR/whole
    grep -vxF "$(part_line 2)" "$whole" >l
    refuses 75 "incomplete" ktour merge l
    cp "$whole" l
    part_line 2 >>l
    refuses 4 "overlap" ktour merge l
    refuses 4 "overlap" ktour count --ledger l
    head -n 1 "$whole" >other
    ktour count --ledger other -q
    cat "$whole" <(tail -n +2 other) >l
    refuses 4 "overlap" ktour merge l
}

@test "ledgers that divide a unit alike or differently merge, and must agree" {
    local whole=$BATS_FILE_TMPDIR/whole
    head -n 1 "$whole" | tee other >last
    ktour count --ledger other -q
    prints $total ktour merge -q "$whole" other "$whole"
    prints $total ktour merge -q <(cat other "$whole")
    prints $total ktour merge -q <(head -c -20 "$whole" | cat - other)
    part_line 2 >>last
    prints $total ktour merge -q <(grep -vxF "$(part_line 2)" "$whole") last
    forge "$whole" >l
    refuses 4 "disagree" ktour merge l other
    refuses 4 "disagree" ktour merge l --verify
}

@test "a ledger of an older format takes parts too" {
    reseal "$BATS_FILE_TMPDIR/whole" '.ktour_ledger = 3' | head -n 1 >l
    KTOUR_STOP_AFTER_STATES=6000000 exits 75 ktour count --ledger l -q --threads 1
    grep -q '^{"part_of"' l
    head -n 1 l >other
    touch other.0.checkpoint
    prints $total ktour count --ledger other -q
    contains "$stderr" "ignoring other.0.checkpoint"
    # What a release that knows no parts would add.
    local header body='{"unit":0,"tallies":{"open":"155301881832"},"seconds":0.5'
    header=$(head -n 1 l | grep -o '"problem".*,"crc"')
    printf '%s,"crc":"%s"}\n' "$body" "$(crc_of "${header%,\"crc\"}$body")" | cat l - >mixed
    prints $total ktour count --ledger mixed -q
    [[ -z $stderr ]]
    prints $total ktour count --ledger l -q
}
