#!/usr/bin/env bats
# ktour-referee, on ledgers that ktour writes and on stored ones.
# shellcheck disable=SC2154 # bats's `run` sets output, lines and stderr
# shellcheck disable=SC2016 # jq's filters are not for the shell

load helpers

stored=$KTOUR_SOURCE/tests/data/ledgers
# A stored plan does not change with the planner. Units 0 to 3 are the open tours of 6x6, and 4 the
# closed ones; both terms have both rules.
six=$stored/format2-open.jsonl

setup_file() {
    cat "$six" >"$BATS_FILE_TMPDIR/six"
    "$KTOUR_BUILD/ktour" count --ledger "$BATS_FILE_TMPDIR/six" -q >/dev/null
}

# shards PROBLEM...: counts into l0 and l1. Shards need units, so even a small board is halved.
shards() {
    rm -f l0 l1
    for i in 0 1; do
        ktour count "$@" --engine sweep --threads 1 --shard $i/2 --ledger l$i -q
    done
}

# recounts TOTAL ARGUMENT...: all that is recounted agrees, and the referee's counts add up to TOTAL.
recounts() {
    exits 0 ktour-referee "${@:2}" || return
    local line sum=0
    for line in "${lines[@]}"; do
        [[ $line =~ :\ referee\ ([0-9]+),\ ledger\ ([0-9]+):\ agree$ ]] || return
        [[ ${BASH_REMATCH[1]} == "${BASH_REMATCH[2]}" ]] || return
        sum=$((sum + BASH_REMATCH[1]))
    done
    prints "$1" echo $sum
}

# crc TEXT FROM: the CRC-32 of the text, continued from a hexadecimal number.
crc() {
    local sum=$((0x$2 ^ 0xffffffff)) byte
    for byte in $(printf %s "$1" | od -An -v -tu1); do
        sum=$((sum ^ byte))
        for _ in {1..8}; do sum=$((sum >> 1 ^ (sum & 1) * 0xedb88320)); done
    done
    printf %08x $((sum ^ 0xffffffff))
}

# rejects CAUSE FILTER: the plan of 6x6's closed tours is refused once the filter has changed it.
rejects() {
    jq -c "if .plan then .plan.terms[1].units |= ($2) else . end" "$BATS_FILE_TMPDIR/six" >l
    refuses 2 "$1" ktour-referee l --unit 4
}

@test "open and closed tours agree, with both rules of symmetry" {
    recounts $((6637920 + 9862)) "$BATS_FILE_TMPDIR/six" --sample 99
    prints "unit 4: referee 9862, ledger 9862: agree" ktour-referee "$BATS_FILE_TMPDIR/six" --unit 4
}

@test "odd and even boards agree, in shards" {
    shards 5x5
    recounts 1728 l0 l1 --sample 99
    shards 5x6
    recounts $((37568 + 8)) l0 l1 --sample 99
    shards 6x7 --closed
    cat l0 l1 >both
    recounts 1067638 both --sample 99
}

@test "other pieces, holes, wrapped boards and starts agree" {
    shards 4x4 --leaper king --closed
    recounts 2830 l0 l1 --sample 99
    shards 5x5 --closed --leaper wazir --remove c3
    recounts "$(ktour merge -q l0 l1)" l0 l1 --sample 99
    shards 4x5 --closed --wrap cols
    recounts "$(ktour merge -q l0 l1)" l0 l1 --sample 99
    shards 7x6 --closed --remove 'a1 b1 c1 d1 e1 f1'
    recounts 9862 l0 l1 --sample 99
    recounts 1911452 "$stored/format3-torus-shard.jsonl" --unit 3
}

@test "each part of a unit is recounted" {
    local parts=$stored/format4-parts.jsonl
    grep -E 'ktour_ledger|"part":"(2|0210|021200)"' "$parts" >l
    recounts $((3998849240 + 1327796768)) l --unit 0
    exits 0 ktour-referee l --unit 0
    contains "$output" "unit 0 part 021200: referee 1327796768,"
    # A dot leaves a square free, so these three make up the closed tours.
    head -n 1 "$six" >l
    printf '{"part_of":4,"part":"..%s","tallies":{"closed":"0"}}\n' 0 1 2 >>l
    exits 4 ktour-referee l --unit 4
    prints '3 9862' awk '$6 + 0 { n++; sum += $6 } END { print n, sum }' <<<"$output"
}

@test "a small memory gives the same count, and one too small is refused" {
    recounts 5921016 "$six" --unit 0 --memory 500K
    refuses 2 "needs more --memory" ktour-referee "$six" --unit 0 --memory 1K
    # Near 110K the memory runs out after some tours are counted, which must not count twice.
    for size in {100..130..5}; do
        recounts 9862 "$BATS_FILE_TMPDIR/six" --unit 4 --memory "${size}K"
    done
}

@test "--memory bounds the states" {
    [[ -z ${KTOUR_SANITIZED-} ]] || skip "a sanitizer takes memory of its own"
    grep -E 'ktour_ledger|"part":"1210"' "$stored/format4-parts.jsonl" >l
    exits 0 /usr/bin/time -f %M ktour-referee l --unit 0
    ((stderr > 32 * 1024))
    exits 0 /usr/bin/time -f %M ktour-referee l --unit 0 --memory 16M
    ((stderr < (16 + 4) * 1024))
}

@test "a total may pass 64 bits, and a half that does is refused" {
    shards 4x20 --leaper king --closed
    exits 0 ktour-referee l0 l1 --sample 99
    [[ $output =~ referee\ [0-9]{21} ]]
    shards 3x50 --leaper king --closed
    exits 2 ktour-referee l0 l1 --sample 99
    contains "$stderr" "passes 2^64"
}

@test "a changed tally with a good checksum passes merge, but not the referee" {
    local record='{"unit":0,"tallies":{"open":"5921024"},"seconds":0.01' id
    id=$(head -n 1 "$six" | jq -r .id)
    grep -v '^{"unit":0,' "$BATS_FILE_TMPDIR/six" >l
    echo "$record,\"crc\":\"$(crc "$record" "$id")\"}" >>l
    prints 6637928 ktour merge -q l
    exits 4 ktour-referee l --unit 0
    [[ $output == "unit 0: referee 5921016, ledger 5921024: DIFFER" ]]
    exits 4 ktour-referee l --sample 99
    prints 4 grep -c 'agree$' <<<"$output"
}

@test "a sample has so many records, and its seed repeats it" {
    local seed
    for seed in {1..8}; do
        exits 0 ktour-referee "$BATS_FILE_TMPDIR/six" --sample 2 --seed "$seed"
        contains "$stderr" "5 of 5 records, with --seed $seed"
        ((${#lines[@]} == 2))
        echo "$output" >>drawn
    done
    prints "$output" ktour-referee "$BATS_FILE_TMPDIR/six" --sample 2 --seed 8
    (($(sort -u drawn | wc -l) > 2))
}

@test "a plan that does not fit the board is refused" {
    rejects "skips the separator" '.first_half |= .[1:]'
    rejects "the plan has a square twice" '.first_half += [16]'
    rejects "the order has a square twice" '.order[0] = .order[1]'
    rejects "a number from 0 to 35" '.order |= .[1:]'
    rejects "lacks a square" '.separator[0] = 36'
    rejects "a number from 0 to 7" '.keep.compare[0][0] = 8'
    jq -c 'if .plan then .problem.holes = [5] else . end' "$BATS_FILE_TMPDIR/six" >l
    refuses 2 "the order has the hole 5" ktour-referee l --unit 4
}

@test "what is not handled is refused" {
    refuses 2 "are not handled" ktour-referee "$stored/format3-graph-halves.jsonl" --unit 0
    for name in format1-open format1-sweep format3-range; do
        refuses 2 "in halves" ktour-referee "$stored/$name.jsonl" --sample 1
    done
    shards 6x6 --closed --require a1-b3
    refuses 2 "are not handled" ktour-referee l0 --unit 0
    shards 6x6 --closed --start a1
    refuses 2 "are not handled" ktour-referee l0 --unit 0
    shards 6x6 --closed --classes
    refuses 2 "is not of a term for" ktour-referee l0 l1 --unit "$(jq 'select(.plan).plan.unit_count - 1' l0)"
    recounts 9862 l0 l1 --sample 99
}

@test "bad input is refused, and damage is reported" {
    exits 0 ktour-referee --help
    contains "$output" "--sample N"
    for words in '' '--unit' '--sample 0' '--unit 0 --sample 1' '--unit 0 --threads 2'; do
        # shellcheck disable=SC2086 # several words
        refuses 2 "usage" ktour-referee "$six" $words
    done
    refuses 2 "usage" ktour-referee --unit 0
    refuses 2 "usage" ktour-referee "$six" --unit 0 --unit 1
    refuses 2 "bad number" ktour-referee "$six" --unit -1
    refuses 2 "bad number" ktour-referee "$six" --unit 0 --memory 99999999999T
    refuses 2 "no record" ktour-referee "$six" --unit 1
    refuses 2 "cannot open" ktour-referee absent --unit 0
    refuses 2 "no ledger" ktour-referee /dev/null --unit 0
    sed 's/"ktour_ledger":2/"ktour_ledger":5/' "$six" >l
    refuses 2 "no ledger" ktour-referee l --unit 0
    refuses 2 "another problem or plan" ktour-referee "$six" "$stored/format4-parts.jsonl" --unit 0
    cat "$six" - >l <<<'{"part_of":1,"part":"3"}'
    refuses 2 "bad degrees" ktour-referee l --unit 1
    cat "$six" - >l <<<'{"unit":1,"tall'
    exits 0 ktour-referee l --unit 0
    contains "$stderr" "line 3 is damaged"
    refuses 4 "cannot write" bash -c 'ktour-referee "$1" --unit 0 >/dev/full' - "$six"
}
