#!/usr/bin/env bats
# Required and forbidden moves, counts by move, puzzles, a tour's traits, and pictures of patterns.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

# elements XPATH FILE: how many there are. Fails unless the file is sound XML.
elements() {
    xmllint --xpath "count($1)" "$2"
}

@test "a move is required or forbidden, in any spelling and by either engine" {
    for engine in backtrack sweep; do
        prints 620 ktour count 6 --closed --require c3-d5 -q --engine $engine --verify
        prints 9242 ktour count 6 --closed --forbid 'D5 C3' -q --engine $engine --verify
    done
    prints "$(ktour list 5 | grep -cE 'a1 b3 c5|c5 b3 a1')" ktour count 5 --require 'a1 b3 c5' -q
    prints "$(ktour list 5 | grep -cvE 'a1 b3|b3 a1|c1 d3|d3 c1')" \
        ktour count 5 --forbid a1-b3 --forbid c1-d3 -q
    prints 0 ktour count 5 --require a1-b3 --forbid b3-a1 -q
    refuses 1 'a1-b3 is both needed and forbidden' ktour find 5 --prefix a1,b3 --forbid a1-b3 --greedy
    exits 0 ktour count 5 --require a1-b3 --format json
    contains "$output" '"require":[[[2,1],[4,0]]]'
}

@test "what is no move is refused" {
    refuses 2 'a1-a2 is no move' ktour count 5 --require a1-a2
    refuses 2 'takes two squares' ktour count 5 --forbid a1
    refuses 2 'ends on a hole' ktour count 5 --forbid a1-b3 --remove b3
    refuses 2 'give each by itself' ktour count 5 --forbid 'a1-b3 c1-d3'
    refuses 2 'nothing of required moves' ktour find 5 --require a1-b3 --greedy
}

@test "the closing move counts only under --closed" {
    echo a3 b1 c3 a2 c1 b3 a1 c2 >ring
    exits 0 ktour check ring --remove b2 --forbid c2-a3
    exits 1 ktour check ring --remove b2 --forbid c2-a3 --closed
    contains "$output" 'c2-a3 is forbidden'
    exits 0 ktour check ring --remove b2 --require c2-a3 --closed
    exits 1 ktour check ring --remove b2 --require c2-a3
    contains "$output" 'a3-c2 is missing'
    prints 2 ktour count 3 --remove b2 --forbid c2-a3 -q
    prints 0 ktour count 3 --remove b2 --forbid c2-a3 --strictly-open -q
}

@test "ledgers and submit lines keep the moves" {
    prints 620 ktour count 6 --closed --require c3-d5 -q --ledger l
    prints 620 ktour merge l --verify -q
    exits 2 ktour count 6 --closed --forbid c3-d5 -q --ledger l
    ktour count 3x7..9 --forbid a1-b3 --ledger range >whole
    prints "$(<whole)" ktour merge range
    exits 0 ktour estimate 8 --forbid a1-b3 --forbid c3-d5 --workers 2
    contains "$output" '--forbid=a1-b3 --forbid=c3-d5'
}

@test "TSPLIB's fixed edges are required" {
    { printf 'DIMENSION : 5\nEDGE_DATA_FORMAT : ADJ_LIST\nEDGE_DATA_SECTION\n' &&
        printf '%s -1\n' '1 2 3 4 5' '2 3 4 5' '3 4 5' '4 5' '' &&
        printf 'FIXED_EDGES_SECTION\n1 2\n1 3\n-1\nEOF\n'; } >five.hcp
    prints 2 ktour count --graph five.hcp --closed -q
    exits 1 ktour check --graph five.hcp --closed <<<'1 2 3 4 5'
    exits 0 ktour check --graph five.hcp --closed <<<'1 2 5 4 3'
}

@test "counts by move are those of the list" {
    while read -ra problem; do
        closes=0
        [[ ${problem[*]} != *--closed* ]] || closes=1
        ktour list "${problem[@]}" | awk -v closes=$closes '
            { for (i = 1; i < NF + closes; i++) { a = $i; b = $(i % NF + 1); n[a < b ? a " " b : b " " a]++ } }
            END { for (move in n) print move, n[move] }' | sort >listed
        [[ -s listed ]]
        for engine in backtrack sweep; do
            ktour count "${problem[@]}" --by-move -q --engine $engine | grep -v ' 0$' | sort | cmp - listed
        done
    done <<'END'
6x6 --closed
5x5 --start c3
3x7 --undirected --forbid b2-d1
4x4 --leaper wazir --strictly-open
3x3 --leaper king --closed --prefix a1,b2 --require a1-a2
4x4 --leaper wazir --closed --symmetry flip-rows
3x4 --wrap cols --end b2
END
    exits 0 ktour count 6 --closed --by-move --format csv
    contains "$output" $'from,to,count\na1,c2,9862\n'
    contains "$output" c3,d5,620
    refuses 2 --ledger ktour count 6 --by-move --ledger l
}

@test "a heat map has a shape for each count, and a legend" {
    ktour count 6 --closed --by-move -o moves.svg
    [[ $(elements "//*[@class='moves']/*" moves.svg) == 80 ]]
    contains "$(<moves.svg)" 'c3-d5: 620'
    ktour count 5 --by-start -o starts.svg
    [[ $(xmllint --xpath "//*[@class='legend']/*/text()" starts.svg | xargs) == '0 304' ]]
    refuses 2 'a picture shows' ktour count 5 --format svg
}

@test "a puzzle reads back with one solution, which is its key" {
    for piece in knight wazir king; do
        ktour puzzle 7 --leaper $piece --seed 3 --key key >clues
        prints 1 ktour count --clues clues --leaper $piece -q
        prints "$(tr -d '*' <key | xargs)" eval "ktour find --clues clues --leaper $piece | xargs"
        [[ $(grep -o '[0-9]*\*' key | tr -d '*') == "$(grep -o '[0-9]\+' clues)" ]]
        prints "$(<clues)" ktour puzzle 7 --leaper $piece --seed 3
    done
    exits 1 ktour find --clues clues
    contains "$stderr" '--leaper king'
    [[ $(ktour puzzle 6 --keep 20 | grep -o '[0-9]\+' | wc -l) == 20 ]]
    refuses 1 'no tour' ktour puzzle 4
    refuses 2 'replace the key' ktour puzzle 5 -o sheet.svg --key ./sheet.svg
    ktour puzzle 6 --closed -o sheet.svg --key key.svg
    contains "$(xmllint --xpath 'normalize-space(/)' sheet.svg)" 'move from the one before, and 1'
    [[ $(elements "//*[@class='given']/*" key.svg) == "$(elements "//*[@class='clues']/*" sheet.svg)" ]]
}

@test "the solutions of puzzles end all over the board" {
    for seed in {1..60}; do
        ktour puzzle 10 --keep 100 --seed "$seed" | xargs -n1 | grep -nx 100
    done >ends
    (($(sort -u ends | wc -l) > 30))
}

@test "check tells what kind of tour it is" {
    # Beverley, 1848.
    printf '%s\n' '1 30 47 52 5 28 43 54' '48 51 2 29 44 53 6 27' '31 46 49 4 25 8 55 42' \
        '50 3 32 45 56 41 26 7' '33 62 15 20 9 24 39 58' '16 19 34 61 40 57 10 23' \
        '63 14 17 36 21 12 59 38' '18 35 64 13 60 37 22 11' >magic
    exits 0 ktour check magic
    contains "$output" $'\nmagic: '
    contains "$output" 'column sums: 260 260 260 260 260 260 260 260'
    # Each move of this star with eight points crosses four others.
    exits 0 ktour check --format json --remove b2 <<<'a3 b1 c3 a2 c1 b3 a1 c2'
    contains "$output" '"valid":true,"fault":null,"closed":true,"symmetries":["half-turn","quarter-turn","flip-rows","flip-cols","diagonal","antidiagonal"],"crossings":16,"angles":{"37":4,"53":4},"row_sums":[10,12,14],"col_sums":[12,8,16],"magic":false}'
    exits 1 ktour check --format json <<<'a1 b3 c5 b3'
    contains "$output" '"valid":false,"fault":"step 4 repeats b3'
    ktour list 6 --closed >all
    exits 0 ktour check all
    contains "$output" "symmetric: $(ktour count 6 --closed --symmetry half-turn -q) of them"
}

@test "lines, sheets and animations" {
    ktour list 6 --closed --classes --symmetry quarter-turn --style lines -o five.svg
    [[ $(elements "//*[@class='moves']" five.svg) == 5 && $(elements "//*[@class='steps']" five.svg) == 0 ]]
    ktour find 5 --animate -o played.svg
    [[ $(elements "//*[@class='moves']/*/*[local-name()='animate']" played.svg) == 24 ]]
    refuses 2 'add -o FILE.svg' ktour find 5 --animate
    refuses 2 '--limit N' ktour list 6 --style lines -o all.svg
    [[ ! -e all.svg ]]
}
