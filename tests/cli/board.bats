# --board FILE and --clues FILE: drawn boards, and grids of clues.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

# draws TEXT [OPTION...]: the drawing, as printf takes it, is 4x5 without a4 and b4.
draws() {
    printf %b "$1" >board.txt
    prints "$(ktour find 4x5 --remove 'a4 b4' --leaper wazir --format json)" \
        ktour find --board board.txt --leaper wazir --format json "${@:2}"
    [[ $stderr == 'ktour: board.txt: 18 squares and 2 holes on 4x5' ]]
}

# balks TEXT CAUSE [OPTION...]
balks() {
    printf %b "$1" >board.txt
    refuses 2 "$2" ktour find --board board.txt "${@:3}"
}

plain='##...\n.....\n.....\n.....\n'
digits='0,0,1,1,1\n1,1,1,1,1\n1,1,1,1,1\n1,1,1,1,1\n'

@test "dots and hashes, or ones and zeros" {
    draws "$plain"
    draws "${plain//./ .}"
    draws "$digits"
    draws "${digits//,/}"
    draws "${digits//,/.0;}"
    draws "${digits//1/１}"
}

@test "as programs write them" {
    local nested='[[0,0,1,1,1],[1,1,1,1,1],[1,1,1,1,1],[1,1,1,1,1]]'
    draws "$nested"
    draws "$(jq . <<<"$nested")"
    draws "$(jq '{board: .}' <<<"$nested")"
    draws '[0 0 1 1 1; 1 1 1 1 1; 1 1 1 1 1; 1 1 1 1 1]'
    draws '[0 0 1 1 1\n 1 1 1 1 1\n 1 1 1 1 1\n 1 1 1 1 1]'
    draws '["##...", ".....", ".....", "....."]'
    draws '"#","#",".",".","."\n".....",\n".....",\n"....."'
    balks "${nested%]]}" 'never closed'
}

@test "as people save them" {
    draws "\\xef\\xbb\\xbf${plain//n/r\\n\\r\\n}"
    draws "# My board, 4x5\n4 5\n\n${plain}18 squares in all.\n"
    draws '+-----+\n|##...|\n|.....|\n|.....|\n|.....|\n+-----+\n'
    draws '4 # # . . .\n3 . . . . .\n2 . . . . .\n1 . . . . .\n  a b c d e\n'
    draws '##... // top\n.....\n..... # middle\n.....  # bottom row, 5 squares\n'
    draws '# . = square, # = hole\n'"$plain" --holes none
    draws "# \e[1mMy\e[0m board\n$plain"
    printf %b "$plain" | iconv -t UTF-16 >wide.txt
    exits 0 ktour find --board - --leaper wazir <wide.txt
    contains "$stderr" 'standard input: 18 squares'
}

@test "other signs must be named" {
    balks "${plain//#/x}" "line 1, column 1: 'x' could be a square or a hole"
    draws "${plain//#/X}" --holes x
    draws '..xxx\nxxxxx\nxxxxx\nxxxxx\n' --holes .
    draws '..###\n#####\n#####\n#####\n' --holes .
    draws '..000\n00000\n00000\n00000\n' --holes .
    draws '⬛⬛⬜⬜⬜\n⬜⬜⬜⬜⬜\n⬜⬜⬜⬜⬜\n⬜⬜⬜⬜⬜\n' --holes ⬛
    balks '#x...\n.....\n' 'a second sign for a square' --holes '#'
    balks '###\n###\n' 'all holes'
}

@test "a damaged drawing is never taken for another board" {
    balks '.....\n....\n.....\n' 'line 2: this row has 4 signs, but the first has 5'
    balks '..a..\n.....\n.....\n' "line 1, column 3: 'a' is neither"
    balks "NaN${digits#0}" 'line 1: this could be a title or a row'
    balks "${digits}#REF!,1,1,1,1" 'line 5: this could be a title or a row'
    balks "${plain}..... and the last . row" 'line 5: this could be a title or a row'
    balks "${digits}1,1,1,n/a,n/a" 'line 5: this could be a title or a row'
    balks '. .   .\n. .   .\n' 'line 1, column 7'
    balks '..1..\n..1..\n' "line 1, column 3: '1' could be"
    balks '1,,1\n1,,1\n' 'line 1, column 4'
    balks '...\n ...\n  ...\n' 'out of line'
    balks '...\nand another\n...\n' 'line 2: text stands between the rows'
    balks '' 'there is no drawing here'
    balks '..\0' 'binary data'
}

@test "it takes the place of a size, and goes with the other options" {
    balks "$plain" 'give only one' 4x5
    refuses 2 'use --remove' ktour find 5 --holes a1
    printf '...\n...\n...\n' >board.txt
    prints 'a3 c2 a1 b3 c1 a2 c3 b1' \
        ktour find --board board.txt --remove b2 --prefix 'a3 c2' --format moves
}

@test "count and list take a drawing" {
    # The eight squares form one cycle, which a path may enter anywhere and follow either way.
    printf '...\n.#.\n...\n' >board.txt
    prints 16 ktour count --board board.txt -q
    contains "$stderr" '8 squares and 1 hole'
    prints 1 ktour count --board - --closed -q <board.txt
    ktour list --board board.txt >tours.txt
    exits 0 ktour check tours.txt --board board.txt --closed
    contains "$output" "valid: 16 closed knight's tours on 3x3 with 1 hole"
    printf %b "$plain" >board.txt
    prints "$(ktour count 4x5 --remove 'a4 b4' -q)" ktour count --board board.txt -q
    refuses 2 'give only one' ktour count 3x4..6 --board board.txt
}

@test "check holds a tour to the drawing" {
    printf '...\n.#.\n...\n' >board.txt
    exits 0 ktour check - --board board.txt <<<'a3 c2 a1 b3 c1 a2 c3 b1'
    contains "$output" 'on 3x3 with 1 hole'
    exits 1 ktour check - --board board.txt <<<$'1 4 7\n6 # 2\n3 # 5'
    contains "$output" 'b1 is missing'
    refuses 2 'cannot both come from standard input' ktour check - --board -
}

clues='1 . . 4\n. . # .\n. 9 . .\n'

@test "grids of clues as people write them" {
    local text
    for text in "${clues// /,}" "Puzzle 7 (3 by 4)\n\n${clues//n/r\\n}Good luck\n" "3 4\n$clues" \
        '3 1 . . 4\n2 . . # .\n1 . 9 . .\n  a b c d\n' ',0,1,2,3\n0,1,0,0,4\n1,0,0,#,0\n2,0,9,0,0\n' \
        '[[1, -1, -1, 4], [-1, -1, "#", -1], [-1, 9, -1, -1]]' "${clues//./?}" "${clues//./_}" \
        '1 . . 4\n. . # . // a hole\n. 9 . .\n' \
        '| 1 | . | . | 4 |\n|---|---|---|---|\n| . | . | # | . |\n| . | 9 | . | . |\n'; do
        printf %b "$text" >clues.txt
        prints "$(printf %b "$clues")" ktour show --clues clues.txt
    done
    printf '1 .\n2 .\n3 .\n' >clues.txt # steps, since the piece can take them
    prints 1 ktour count --clues clues.txt --leaper wazir -q
}

@test "once the holes are named, every other cell without a number is an unknown step" {
    local holes text
    while IFS='^' read -r holes text; do
        printf %b "$text" >clues.txt
        prints "$(printf %b "$clues")" ktour show --clues clues.txt --holes "$holes"
    done <<'END'
*^1 - - 4\n- - * -\n- 9 - -\n
.^1 _ _ 4\n_ _ . _\n_ 9 _ _\n
#^1 . ? 4\n_ 0 # -\n-1 9 x .\n
#^1,,,4\n,,#,\n,9,,\n
#^+---+---+---+---+\n| 1 |   |   | 4 |\n+---+---+---+---+\n|   |   | # |   |\n+---+---+---+---+\n|   | 9 |   |   |\n+---+---+---+---+\n
END
    for text in '1,,\n,,\n,,9\n' '|1| | |\n| | | |\n| | |9|\n' '1 # #\n- - -\n. . 9\n'; do
        printf %b "$text" >clues.txt
        prints 2 ktour count -q --leaper wazir --clues clues.txt --holes none
    done
    for text in '1,,\n,,\n,,n/a\n' '1,,\n,,\n,,inf\n' 'nine,,\n,,\n,,1\n' '|1| | |\n| | | |\n| | |end|\n'; do
        printf %b "$text" >clues.txt
        exits 2 ktour count --leaper wazir --clues clues.txt --holes none
    done
}

@test "a damaged grid of clues is never taken for another puzzle" {
    local cause text
    while IFS='|' read -r cause text; do
        printf %b "$text" >clues.txt
        refuses 2 "$cause" ktour count --clues clues.txt
    done <<END
step 4 is given twice, on d3 and b1|${clues/9/4}
the clue on b1 is step 12, but a tour has only 11|${clues/9/12}
row 2, cell 3 could be a hole or an unknown step|${clues/\#/-}
row 2, cell 3 could be|1,.,.,4\n.,.,,.\n.,9,.,.
row 3, cell 2 could be|${clues/9/-9}
two signs for an unknown step|${clues/./_}
row 1, cell 2 could be a hole or an unknown step|1 x x 4\nx x x x\nx 9 x x
put blanks or commas between|..#.\n..#.\n
put blanks or commas between|....\n..5.\n
put blanks or commas between|0000,\n0001,\n
differ in length|$clues. . .
differs in length|. . .\n$clues
line 4: this could be a title, a border or a row|$clues. a . b
line 1: this could be a title, a border or a row|n/a . . .\n$clues
line 5: this stands apart|$clues\n. 2 . .\n. . . .
there is no clue grid here|a1 b3 c5
END
}

@test "check holds a tour to the clues" {
    ktour find 5 >tour.txt
    sed -E 's/\b[0-9]?[0-46-9]\b/./g' tour.txt >clues.txt
    exits 0 ktour check tour.txt --clues clues.txt
    exits 1 ktour check - --clues clues.txt < <(tac tour.txt)
    contains "$output" 'the clue 5 is on'
    exits 1 ktour check clues.txt
    contains "$output" 'find --clues FILE'
}
