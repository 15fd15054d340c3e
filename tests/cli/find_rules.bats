#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

@test "the plain backtracker gives the textbook's tour, after the textbook's work" {
    exits 0 ktour find 8 --rule order --start 0,0 --first 0 --stats
    [[ ${lines[0]} == ' 0 59 38 33 30 17  8 63' ]]
    contains "$stderr" '8250732 moves tried, 8250669 backtracks'
}

@test "Warnsdorff's rule sticks from one start of 8x8, and lookahead from none" {
    exits 0 ktour find 8 --rule warnsdorff --greedy --all-starts
    [[ ${lines[2]} == '64 64 64 64 60 64 64 64' ]]
    contains "$stderr" '63 of 64'
    exits 0 ktour find 8 --greedy --all-starts
    contains "$stderr" '64 of 64'
}

@test "a walk through all squares that ends in the wrong place is no tour from its start" {
    exits 0 ktour find 8 --rule warnsdorff --greedy --all-starts --closed
    contains "$stderr" '4 of 64 starts reach every square and close'
    prints 4 grep -c 64 <(xargs -n 1 <<<"$output")
    exits 0 ktour find 8 --rule warnsdorff --greedy --all-starts --strictly-open
    contains "$stderr" '59 of 64'
}

@test "a stuck walk is printed, and is not called impossible" {
    exits 3 ktour find 8 --rule warnsdorff --greedy --start 2,4 --format moves
    [[ $(wc -w <<<"$output") == 60 ]]
    contains "$stderr" 'after 60 of 64 squares; a tour may exist'
    exits 0 ktour find 8 --rule warnsdorff --start 2,4
    exits 3 ktour find 5 --greedy --start b1
    contains "$stderr" 'a tour cannot start on b1'
    refuses 1 'cannot start on b1' ktour find 99 --rule warnsdorff --start b1
}

@test "the rules complete the known numbers of starts" {
    order='-1,2 -2,1 -2,-1 -1,-2 1,-2 2,-1 2,1 1,2'
    while read -r board expected; do
        counts=()
        for rule in warnsdorff lookahead pohl roth; do
            exits 0 ktour find "$board" --rule "$rule" --greedy --all-starts --move-order "$order"
            read -r _ count _ <<<"$stderr"
            counts+=("$count")
        done
        [[ ${counts[*]} == "$expected" ]]
    done <<'END'
7x7 18 19 20 15
8x8 63 64 58 64
3x10 14 6 5 8
4x8 6 2 0 0
5x8 26 27 24 24
END
}

@test "--explain shows the grid, a tie, and what broke it" {
    exits 0 ktour find 8 --start 5,4 --explain
    contains "$output" '8 | 2 3 4 4 4 4 3 2'
    contains "$output" 'step 1: e3, the start
  candidates from e3: f1=3 g2=3 g4=5 f5=7 d5=7 c4=7 c2=5 d1=3
  f1, g2 and d1 tie at 3
  lookahead 1, the lowest accessibility 1 move on: f1=2 g2=3 d1=3
step 2: f1, by lookahead'
    contains "$output" "$(ktour find 8 --start 5,4 --rule lookahead)"
}

@test "--explain says that no lookahead breaks a corner's tie" {
    exits 0 ktour find 8 --start a1 --explain --lookahead 64
    contains "$output" 'c2 and b3 are mirror images'
    contains "$output" 'step 2: c2, first in the move order'
    exits 0 ktour find 6x8 --start a1 --explain
    [[ $output != *mirror* ]]
}

@test "--explain follows the other rules, and backing up" {
    exits 0 ktour find 8 --start e3 --explain --rule pohl
    contains "$output" "sum of the neighbours' accessibilities: f1=12 g2=13 d1=15"
    exits 0 ktour find 8 --start e3 --explain --rule roth
    contains "$output" 'distance from the centre: f1=3.81 g2=3.54 d1=3.54'
    exits 0 ktour find 8 --start 2,4 --explain --rule warnsdorff
    contains "$output" 'back up to'
    exits 0 ktour find 3x4 --explain --rule random
    contains "$output" 'drawn by lot'
}

@test "--explain stays out of data" {
    exits 0 ktour find 5 --explain --format json
    [[ $(jq '.path | length' <<<"$output") == 25 ]]
    contains "$stderr" 'step 25'
}

@test "options that make no sense are refused" {
    refuses 2 'all 8 steps' ktour find 8 --move-order '2,1 1,2'
    refuses 2 '2,1 twice' ktour find 8 --move-order '2,1 2,1'
    refuses 2 "'2,2' is not a step" ktour find 8 --move-order '2,2'
    refuses 2 "'2' is not a step" ktour find 8 --move-order '2'
    refuses 2 'by lot' ktour find 8 --move-order '2,1' --seed 1
    refuses 2 'not for pohl' ktour find 8 --rule pohl --lookahead 2
    refuses 2 '--lookahead' ktour find 8 --lookahead 65
    refuses 2 '--rule' ktour find 8 --rule best
}

@test "--explain begins with the rule" {
    exits 0 ktour find 5 --explain
    [[ ${lines[0]} == "Warnsdorff's rule: move to"* && ${lines[1]} == Lookahead* ]]
    exits 0 ktour find 3x4 --explain --rule order
    [[ $output == 'Plain backtracking'* ]]
}
