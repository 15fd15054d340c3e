#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

@test "a tour starts top-left, and is the same each time" {
    exits 0 ktour find 8x8
    [[ $output == ' 1 '* && -z $stderr ]]
    [[ $(xargs -n 1 <<<"$output" | sort -n) == "$(seq 64)" ]]
    prints "$output" ktour find 8
}

@test "a seed gives another tour, reproducibly, on small and large boards" {
    for board in 8x8 50x70 3x100; do
        first=$(ktour find "$board" --seed 1)
        prints "$first" ktour find "$board" --seed 1
        exits 0 ktour find "$board" --seed 2
        [[ $output != "$first" ]]
    done
}

@test "the tour meets the conditions" {
    ktour find 40x50 --prefix 'c3 e4' --end ax3 --remove 'j10 k10' --format moves >tour
    [[ $(<tour) == 'c3 e4 '*' ax3' && $(wc -w <tour) == 1998 ]]
    ktour find 3x100 --closed --start 1,50 -o tour.json
    prints '[true,[1,50],300]' jq -c '[.closed, .path[0], (.path | length)]' tour.json
    prints 1 ktour find 1
}

@test "long and large boards are built, whatever the time limit" {
    for board in 3x100000 100000x4 5x100001 1500x1501; do
        exits 0 ktour find "$board" --start 0,0 --format none --time-limit 0
        [[ -z $output ]]
    done
}

@test "no tour comes with its reason" {
    refuses 1 "5x5 has 13 squares of the corners' colour and 12 of the other, so a tour cannot start on b1" \
        ktour find 5x5 --start b1
    refuses 1 'no closed tour' ktour find 40001x40001 --closed
    refuses 1 'outer lines, and b2 does not' ktour find 4x100000000 --start b2
    refuses 1 'four squares wide' ktour find 100x4 --closed
    refuses 1 'only one move reaches' ktour find 2x1000000000
    refuses 1 'b2 is cut off' ktour find 3x3
    refuses 1 'no sequence of moves' ktour find 40000 --leaper camel
    refuses 1 'complete search' ktour find 3x8 --closed
    refuses 1 'too few neighbours' ktour find 100 --prefix 'b3 d4 c2 e1' --closed
}

@test "no tour in JSON" {
    exits 1 ktour find 5 --closed --format json
    [[ $(jq -r .status <<<"$output") == 'no tour' ]]
    contains "$stderr" "$(jq -r .reason <<<"$output")"
}

@test "a search that runs out of time is undecided" {
    refuses 3 'undecided' ktour find 20 --rule order --time-limit 0.05
    refuses 3 '--time-limit' ktour find 1000 --leaper zebra --time-limit 0
    exits 3 ktour find 20 --rule order --time-limit 0.05 --format json
    [[ $(jq -r .status <<<"$output") == undecided ]]
}

@test "a file is replaced only by a result" {
    echo precious >tour.json
    refuses 1 'no tour' ktour find 4 -o tour.json
    refuses 3 undecided ktour find 20 --rule order --time-limit 0.01 -o tour.json
    prints '' ktour find 8 --format none -o tour.json
    exits 0 ktour find 5 --all-starts --format none -o tour.json
    [[ $(cat tour*) == precious ]]
    ktour find 6 -o tour.svg
    xmllint --noout tour.svg
}

@test "a picture with step numbers leaves room to read them" {
    ktour find 3x100 -o tour.svg
    (($(xmllint --xpath 'string(/*/@width)' tour.svg) >= 4000))
}

@test "a failed write is reported" {
    refuses 4 'cannot write' sh -c 'ktour find 8 >/dev/full'
    refuses 4 'cannot write' sh -c 'ktour find 8 --explain -o tour >/dev/full'
    refuses 4 'cannot write' ktour find 8 -o missing/tour
}

@test "boards past the limits are refused" {
    refuses 2 'too large' ktour find 50000
    if [[ -z ${KTOUR_SANITIZED-} ]]; then # the sanitizers reserve terabytes of addresses
        refuses 2 'of memory' bash -c 'ulimit -v 500000 && ktour find 20000 --format none'
        refuses 2 'of memory' bash -c 'ulimit -v 500000 && ktour find 6000 --leaper zebra'
    fi
}

@test "--all-starts finds every start that has a tour" {
    for case in 6x6:36 5x6:30 4x6:12 7x3:10 8x6:48 300x300:90000; do
        board=${case%:*}
        exits 0 ktour find "$board" --all-starts
        [[ $(tr -s ' ' '\n' <<<"$output" | grep -cx "$((${board/x/*}))") == "${case#*:}" ]]
        contains "$stderr" "${case#*:} of"
    done
    prints $'12  0  0 12\n12  0  0 12\n12  0  0 12' ktour find 3x4 --all-starts
    prints $'8 8 8\n8 # 8\n8 8 8' ktour find 3 --remove b2 --all-starts
    prints '{"rows":1,"cols":3,"reached":[[3,0,3]]}' \
        ktour find 1x3 --leaper wazir --all-starts --format json
}

@test "--all-starts marks what it could not decide" {
    exits 3 ktour find 12 --all-starts --rule order --time-limit 0.1
    contains "$output" '?'
    contains "$stderr" 'starts are undecided'
    refuses 2 --start ktour find 8 --all-starts --start a1
    refuses 2 'not svg' ktour find 8 --all-starts --format svg
}

@test "another word for a command, or a choice given as an option, gets a suggestion" {
    refuses 2 'did you mean check?' ktour verify tour.txt
    refuses 2 'did you mean show?' ktour draw tour.txt
    refuses 2 'did you mean find?' ktour solve 8
    refuses 2 'did you mean --rule warnsdorff?' ktour find 8 --warnsdorff
    refuses 2 'did you mean --rule warnsdorff?' ktour find 8 --warnsdorf
    refuses 2 'did you mean --format json?' ktour count 5 --json
}

@test "the tour in docs/find.md is the one that find prints" {
    prints "$(grep -A5 -x '    . ktour find 5x5' "$KTOUR_SOURCE/docs/find.md" | tail -n 5 | cut -c5-)" \
        ktour find 5x5
}
