# ktour show: other notations, and pictures.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

samples=$KTOUR_SOURCE/tests/data/tours

# marks CLASS: how many elements of picture.svg have it. Fails unless the picture is sound XML.
marks() {
    xmllint --xpath "count(//*[@class='$1'])" picture.svg
}

@test "each format converts to each other" {
    local from to board=(6 --remove 'a1 b1')
    for from in grid moves coords json; do
        ktour find "${board[@]}" --format "$from" >tour
        for to in grid moves coords json svg; do
            prints "$(ktour find "${board[@]}" --format "$to")" \
                ktour show tour --remove 'a1 b1' --format "$to"
        done
    done
}

@test "the default is a grid, numbered as asked" {
    prints "$(<"$samples/grid.txt")" ktour show "$samples/moves.txt"
    prints "$(<"$samples/grid.txt")" ktour show "$samples/grid-nested.json"
    exits 0 ktour show "$samples/moves.txt" --first 0
    contains "$output" ' 0 19  4 11  8'
}

@test "a picture marks the ends, and the move that closes a tour" {
    prints '' ktour show "$samples/closed-repeats-first.txt" -o picture.svg
    [[ $(marks start)$(marks end)$(marks closing)$(marks fault) == 1110 ]]
}

@test "a picture marks the place of a fault" {
    refuses 1 'invalid: step 11 to 12' ktour show "$samples/bad-step.txt" -o picture.svg
    [[ $(marks fault) == 3 ]]
    contains "$(<picture.svg)" 'step 11 to 12 (e3 to a4)'
    refuses 1 '5 stands twice' ktour show "$samples/bad-number-twice.txt" -o picture.svg
    [[ $(marks fault) == 2 ]]
    refuses 1 '17 of 20' ktour show "$samples/bad-unfinished.txt" -o picture.svg
    [[ $(xmllint --xpath "count(//*[@class='unvisited']/*)" picture.svg) == 3 ]]
}

@test "an unfinished tour is written as far as it goes" {
    exits 1 ktour show - --size 3 <<<'a1 b3 c1'
    [[ $output == $'. 2 .\n. . .\n1 . 3' ]]
}

@test "several tours are all written, but a picture needs a choice" {
    cat "$samples"/{moves,grid,pairs-from-0}.txt >three.txt
    local format
    for format in grid moves coords json; do
        ktour show three.txt --format "$format" >again.txt
        prints "$(cat "$samples"/moves.txt{,,})" ktour show again.txt --format moves
    done
    prints '' ktour show three.txt -o picture.svg
    [[ $(marks start) == 3 ]]
    prints '' ktour show three.txt --tour 2 -o picture.svg
    [[ $(marks start) == 1 ]]
}

@test "a name that promises another kind of picture is refused, unless the format is given" {
    local name
    for name in tour.png tour.PDF tour.jpg; do
        refuses 2 'end the name in .svg' ktour show "$samples/grid.txt" -o "$name"
        refuses 2 'end the name in .svg' ktour find 5 -o "$name"
        [[ ! -e $name ]]
    done
    prints '' ktour show "$samples/grid.txt" -o tour.png --format moves
    cmp tour.png "$samples/moves.txt"
}

puzzle=$' 1  .  .  .  .\n .  .  .  .  .\n .  . 24  #  .\n .  .  .  .  .\n .  7  .  . 12'

@test "a grid of clues keeps all its numbers, whatever marks the unknown steps" {
    local sign
    for sign in . 0 _ __ '?' -1; do
        tac <<<"${puzzle//./$sign}" | sed '1{h;d};2G' >puzzle.txt # a row without clues comes first
        prints "$(tac <<<"$puzzle" | sed '1{h;d};2G')" ktour show puzzle.txt
        prints "$output" ktour show --clues puzzle.txt
    done
    sed 's/ 9/ ./' "$samples/grid.txt" >gap.txt
    exits 1 ktour show gap.txt
    [[ $output == "$(<gap.txt)" ]]
    prints "$(<gap.txt)" ktour show --clues gap.txt
    refuses 2 'step 7 is given twice' ktour show - <<<"${puzzle/12/7}"
    exits 2 ktour show --clues gap.txt --format moves
    contains "$stderr" 'as a grid or in svg'
}

@test "a plain picture has no colour, and a worksheet only the clues" {
    prints '' ktour show - --plain -o picture.svg <<<"$puzzle"
    [[ $(xmllint --xpath "//*[@class='clues']/*/text()" picture.svg | xargs) == '1 24 7 12' ]]
    [[ $(marks moves)$(marks start)$(marks fault)$(marks unvisited) == 0000 ]]
    ktour find 6 --closed --wrap both --plain --format svg >>picture.svg
    exits 1 ktour show "$samples/bad-step.txt" --plain --format svg
    [[ $(grep -ho '"#[0-9a-f]*"' picture.svg - <<<"$output" | sort -u | xargs) == \
        '#000 #000000 #888 #fff #ffffff' ]]
}
