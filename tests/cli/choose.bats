#!/usr/bin/env bats
# --symmetry, --by-symmetry, --clues and --random. tests/unit/choose.c compares them with filtering.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

@test "symmetric tours are counted under each convention, and in ranges" {
    prints 608233 ktour count 8 --closed --symmetry half-turn --classes -q
    prints 564 ktour count 6x7 --closed --symmetry half-turn --verify -q
    contains "$stderr" "the other engine"
    prints 1128 ktour count 6x7 --closed --symmetry half-turn --start c3 -q
    prints $'4\n0\n24\n48' ktour count 3x10..16:2 --closed --symmetry half-turn -q
    exits 0 ktour count 8 --symmetry half-turn --format json
    contains "$output" '"symmetry":"half-turn"'
    contains "$output" '"count":"0"'
    contains "$output" '"undirected":"2432932"'
}

@test "classes are sorted by their symmetries" {
    exits 0 ktour count 6 --closed --by-symmetry
    [[ $output =~ none\ +1,223.half-turn\ +17.quarter-turn\ +5.flip-rows\ or\ flip-cols\ +0 ]]
    prints $'symmetry,classes\nhalf-turn,608233\nquarter-turn,0\nboth-flips,0\nboth-diagonals,0\nall-eight,0' \
        ktour count 8 --closed --symmetry half-turn --by-symmetry --format csv
    exits 0 ktour count 6 --leaper wazir --closed --by-symmetry --format json
    contains "$output" '"flip-rows":"19","diagonal":"0","both-flips":"3"'
    refuses 2 "no fixed square" ktour count 6 --by-symmetry --start a1
    refuses 2 "only --format json" ktour count 4..6 --by-symmetry
    refuses 2 "no --by-start" ktour count 6 --by-symmetry --by-start -q
}

@test "find gives symmetric tours of large boards, or the reason that there is none" {
    for problem in "8 --closed --symmetry half-turn" "10 --closed --symmetry quarter-turn" \
        "50 --closed --symmetry quarter-turn --prefix a1,b3" "51 --symmetry half-turn --end c3" \
        "3x102 --closed --symmetry flip-cols" "20 --leaper wazir --symmetry flip-rows"; do
        read -ra words <<<"$problem"
        ktour find "${words[@]}" | ktour check - -q "${words[@]:1}"
        [[ $(timeout 20 ktour list "${words[@]}" --limit 3 | sort -u | wc -l) == 3 ]]
    done
    refuses 1 "16 moves, an even number" ktour find 8 --closed --symmetry quarter-turn
    refuses 1 "only a closed tour" ktour find 10 --symmetry quarter-turn
    refuses 1 "leaves 8 squares in place" ktour find 8 --closed --symmetry diagonal
    refuses 1 "puts step 49 on g7" ktour find 7 --symmetry half-turn --start a1 --end a7
}

@test "a symmetry that the board lacks is refused" {
    for command in find count list estimate; do
        refuses 2 "does not map 6x7 onto itself" ktour "$command" 6x7 --symmetry diagonal
        refuses 2 "with its holes" ktour "$command" 6 --remove a1 --symmetry half-turn
        refuses 2 "flat board" ktour "$command" 6 --wrap cols --symmetry half-turn
    done
    refuses 2 "knows nothing of symmetry" ktour find 6 --closed --symmetry half-turn --greedy
}

@test "a puzzle is solved, counted and listed" {
    ktour find 6 --seed 1 >tour
    awk '{ for (i = 1; i <= NF; i++) if ($i % 7 != 3) $i = "."; print }' tour >puzzle
    ktour find --clues puzzle | ktour check - -q --clues puzzle
    ktour list --clues puzzle | sort >solutions
    grep -qxF "$(ktour show tour --format moves)" solutions
    prints "$(wc -l <solutions)" ktour count --clues puzzle --verify -q
    [[ -z $(ktour list --clues puzzle --random 20 | sort -u | comm -23 - solutions) ]]
    exits 0 ktour count --clues puzzle --format json
    contains "$output" '"clues":[{"step":3,"square":['
    for options in "--engine sweep" --undirected 6x6; do
        # shellcheck disable=SC2086 # several words
        exits 2 ktour count --clues puzzle $options
    done
}

@test "clues that clash are named, and clues that make a prefix are swept" {
    printf '%s\n' '1 . . . .' '. . . . .' '. . . . .' '. . . . .' '. . . . 3' >far
    exits 1 ktour find --clues far
    contains "$stderr" "step 1 on a5 and step 3 on e1 clash"
    prints 0 ktour count --clues far -q
    sed 's/3/8/' far >colour
    exits 1 ktour find --clues colour
    contains "$stderr" "theirs are the same"
    sed 's/3/25/' far >ends
    prints "$(ktour count 5 --start a5 --end e1 -q)" ktour count --clues ends --engine sweep -q
    exits 2 ktour count --clues ends --remove c3
    contains "$stderr" "a tour has only 24"
}

@test "ledgers and shards keep the symmetry and the clues" {
    for shard in 0 1; do
        ktour count 6x7 --closed --symmetry flip-rows --engine backtrack --split-depth 4 \
            --ledger "s$shard" --shard "$shard/2"
    done
    prints 530 ktour merge s0 s1 --verify -q
    refuses 2 "another problem" ktour count 6x7 --closed --ledger s0 --shard 0/2
    ktour count 6 --leaper wazir --closed --by-symmetry --ledger rows -q >direct
    prints "$(<direct)" ktour merge rows -q
}

@test "draws repeat with a seed, and not without" {
    ktour list 7 --random 1500 --seed 1 --threads 1 >one
    ktour list 7 --random 1500 --seed 1 --threads 3 --memory 64M | cmp - one
    ktour check one -q
    [[ $(ktour list 5x20 --random 1) != "$(ktour list 5x20 --random 1)" ]]
    [[ $(ktour list 3x200 --closed --random 50 --limit 5 | wc -l) == 5 ]]
    prints "" ktour list 4 --random 3
    contains "$stderr" "no tour"
    refuses 2 "goes with --random" ktour list 5 --seed 1
    refuses 2 "too wide" ktour list 20 --random 1
}

@test "the draws of 7x7 start where its tours do" {
    ktour count 7 --by-start -q >counts
    ktour list 7 --random 5000 --seed 2 --format coords --memory 256M | awk -F, '
        NR == FNR { for (i = 1; i <= split($0, cell, " "); i++) all += count[FNR - 1, i - 1] = cell[i]; next }
        NF == 2 && squares++ % 49 == 0 { seen[$1, $2]++; draws++ }
        END {
            for (at in count) {
                if (count[at] == 0 && seen[at] > 0) exit 1
                if (count[at] > 0) chi += (seen[at] - draws * count[at] / all) ^ 2 / (draws * count[at] / all)
            }
            print draws " draws, chi-squared " chi
            exit !(draws == 5000 && chi > 8 && chi < 52) # 24 degrees of freedom; 0.1% at each side
        }' counts -
}
