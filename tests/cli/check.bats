# ktour check: the notations that it reads, its verdicts and its refusals.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

samples=$KTOUR_SOURCE/tests/data/tours
tour='a1 b3 d4 e2 c1 a2 b4 d3 e1 c2 e3 d1 b2 a4 c3 e4 d2 c4 a3 b1'
ring='a3 c2 a1 b3 c1 a2 c3 b1'

# reads MOVES [OPTION...]: standard input is that tour, and no other.
reads() {
    cat >tour.txt
    prints "$1" ktour show tour.txt --format moves "${@:2}" || { cat tour.txt && false; }
}

# says STATUS TEXT [OPTION...]: the verdict on standard input, or the refusal, holds the text.
says() {
    cat >tour.txt
    if (($1 == 2)); then
        refuses 2 "$2" ktour check tour.txt "${@:3}"
    else
        exits "$1" ktour check tour.txt "${@:3}" && contains "$output" "$2"
    fi
}

# rows FORMAT: the sample grid, each row through printf.
rows() {
    # shellcheck disable=SC2046,SC2059
    printf "$1" $(<"$samples/grid.txt")
}

@test "every sample means what its table says" {
    local file expected meaning count=0
    while IFS=$'\t' read -r file expected meaning; do
        if ((expected == 0)); then
            says 0 'valid: a' <"$samples/$file"
            reads "$meaning" <"$samples/$file"
        else
            says "$expected" "$meaning" <"$samples/$file"
        fi
        count=$((count + 1))
    done < <(tail -n +2 "$samples/expected.tsv")
    ((count == 22))
}

@test "files that invite a wrong guess are understood whole, or refused" {
    local cases=$KTOUR_SOURCE/tests/data/reading file arguments expected text count=0
    while IFS=$'\t' read -r file arguments expected text; do
        # shellcheck disable=SC2086 # the arguments are several words
        exits "$expected" ktour $arguments "$cases/$file"
        contains "$output$stderr" "$text"
        count=$((count + 1))
    done < <(tail -n +2 "$cases/expected.tsv")
    ((count == 21))
}

@test "several files get a verdict each, and the highest status" {
    cp "$samples"/{grid,bad-step,unclear-flat}.txt .
    exits 0 ktour check grid.txt - <<<"$tour"
    [[ $output == $'grid.txt:\nvalid: '*$'\nstandard input:\nvalid: '* ]]
    exits 1 ktour check bad-step.txt grid.txt
    [[ $output == $'bad-step.txt:\ninvalid: '*$'\ngrid.txt:\nvalid: '* && -z $stderr ]]
    exits 2 ktour check unclear-flat.txt none.txt bad-step.txt -o verdicts.txt
    [[ $stderr == 'ktour: unclear-flat.txt: line 1'*'cannot read none.txt'* ]]
    contains "$(<verdicts.txt)" $'bad-step.txt:\ninvalid: '
    refuses 2 'would replace the tour' ktour check bad-step.txt grid.txt -o grid.txt
    refuses 2 'a board goes after --size' ktour check grid.txt 4x5
    printf '...\n.#.\n...\n' >board.txt
    echo "$ring" | tee one.txt >two.txt
    exits 0 ktour check one.txt two.txt --board - <board.txt
}

@test "endless input gets its verdict" {
    local text
    for text in a1 0,0 'Step 1: a1'; do
        exits 1 ktour check - < <(yes "$text" 2>/dev/null)
        contains "$output" 'invalid: step 2 repeats a1'
        contains "$output" 'reading stopped there'
    done
    for text in a1 '(0,0),'; do
        exits 1 ktour check - < <(yes "$text" 2>/dev/null | tr '\n' ' ' 2>/dev/null)
        contains "$output" 'invalid: step 2 repeats a1'
    done
    exits 1 ktour check - < <(yes 'a1 b3 c5' 2>/dev/null)
    contains "$output" 'invalid: 100,000 of 100,000 tours'
    refuses 2 'hold no tour' ktour check - < <(yes '0 0 0' 2>/dev/null)
}

@test "a very long line is read in pieces" {
    local format
    for format in moves coords json; do
        ktour find 500 --format "$format" | says 0 'on 500x500'
    done
    ktour find 200 --format coords | tr , ' ' | sed '1i 200 200' | says 2 'line 1: this could be'
    ktour find 500 --format moves | jq -R '{remark: ., moves: .}' | says 0 'on 500x500'
}

@test "step numbers beside a list give its order, and must all be there" {
    tr ' ' '\n' <<<"$tour" | nl >numbered.txt
    sort -k2 numbered.txt | reads "$tour"
    awk '{print $2 "," $1}' numbered.txt | sort | reads "$tour"
    local format
    for format in '%s. %s ' '%s: %s\n' 'Step %s: %s\n'; do
        # shellcheck disable=SC2046,SC2059
        printf "$format" $(sed 's/ 7/ X/; s/ 8/ 7/; s/ X/ 8/' numbered.txt) | says 1 'step 6 to 7'
    done
    sed 's/ 7/ 8/' numbered.txt | says 1 'the step after 6 is numbered 8'
    sed 's/ 5\./ 6./' "$samples/moves-long-algebraic.txt" | says 1 'after 4 is numbered 6'
    nl "$samples/pairs-from-1-lines.txt" | sort -k2 | reads "$tour"
    sed 's/$/,\n/' "$KTOUR_SOURCE/tests/data/reading/step-row-col-3x4.csv" | says 0 'from d1 to d2'
    awk '{print $2, NR % 3}' numbered.txt | reads "$tour" # not steps, but remarks
}

@test "the verdict gives the kind, the board, the ends and the reading" {
    prints "valid: an open knight's tour on 4x5, from a1 to b1
read as: a grid numbered from 0; lines 2 to 5; 1 line of other text passed over
holes: 0 cells taken for holes
crossings: 31
angles: 37° (4) 53° (2) 90° (7) 127° (2) 143° (3)
row sums: 58 55 50 47
column sums: 40 42 48 40 40" \
        ktour check "$samples/grid-from-0-tabs-title.txt"
    says 0 'a closed knight'"'"'s tour on 5x6, from a5 to c4' <"$samples/closed-repeats-first.txt"
    says 0 'pairs from 1 at the top-left' <"$samples/pairs-from-1-lines.txt"
    prints '' ktour check -q "$samples/grid.txt"
    exits 1 ktour check -q "$samples/bad-step.txt"
    [[ -z $output$stderr ]]
}

@test "the verdict never takes the place of the tour" {
    says 2 'would replace the tour' -o ./tour.txt <<<"$tour"
    [[ $(<tour.txt) == "$tour" ]]
}

@test "encodings and line ends" {
    local encoding
    for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        printf '\xef\xbb\xbf' | cat - "$samples/moves-upper-dashes.txt" | iconv -f UTF-8 -t "$encoding" | reads "$tour"
        iconv -f UTF-8 -t "$encoding" "$samples/moves-upper-dashes.txt" | says 2 'save it as UTF-8'
    done
    rows '%s\xa0%s %s %s %s\n' | says 2 'the byte 0xa0 is not printable UTF-8'
    printf 'a1\x96b3\x96c5\n' | says 2 'the byte 0x96 is not printable UTF-8'
    printf 'R\xf6sselsprung\n' | cat - "$samples/grid.txt" | reads "$tour"
    rows '%s %s\xc2\xa0%s\xe2\x80\x89%s\xe2\x80\x8b %s\r' | reads "$tour"
    rows '%s %s %s %s %s\xe2\x80\xa8' | reads "$tour"
    rows '\e[1;32m%s\e[0m %s %s %s %s\r\n' | reads "$tour"
    { printf '%8190s🐴\n' '' && cat "$samples/grid.txt"; } | iconv -f UTF-8 -t UTF-16 | reads "$tour"
    printf '\xff\xfea\0001\0\0\xdc \0' | says 2 'damaged UTF-16'
    sed 's/1/１/g; s/ /　/g' "$samples/grid.txt" | reads "$tour"
}

@test "grids as programs and spreadsheets write them" {
    local format
    for format in '"%s","%s","%s","%s","%s"\n' '%2s,%2s,%2s,%2s,%2s,\n' ',,%s,%s,%s,%s,%s,,\n' \
        '[%2s][%2s][%2s][%2s][%2s]\n' '%s\t\t%s\t\t%s\t\t%s\t\t%s\n' '%s %s %s %s %s\n\n' \
        '%s.0 %s.0 %s.0 %s.0 %s.0\n' '%.18e %.18e %.18e %.18e %.18e\n' '%sE+00 %s %s %s %s\n' \
        '%s & %s & %s & %s & %s \\\\ \\hline\n' '│ %s │ %s │ %s │ %s │ %s │\n├──┼──┤\n' \
        '| **%s** | %s | %s | %s | %s |\n' '%s %s %s %s %s / ' '%s - %s - %s - %s - %s\n' \
        '  {%s, %s, %s, %s, %s}, // row\n'; do
        rows "$format" | reads "$tour"
    done
    { echo 'int board[4][5] = {' && rows '{%s,%s,%s,%s,%s},\n' && echo '};'; } | reads "$tour"
    { printf 'array([' && rows '[%s., %s., %s., %s., %s.],\n' && echo '], dtype=float32)'; } |
        reads "$tour"
    jq . "$samples/grid-nested.json" | reads "$tour"
    jq '{name: "a [b", board: .}' "$samples/grid-nested.json" | reads "$tour"
}

@test "titles, sizes and timings around a tour" {
    local text sample
    for text in '4 5' '4 x 5' '4x5' 'N = 5' 'Solution 1:' 'Start: a1' 'Start (3, 0)' 'Tour1' \
        '2024-01-05 10:00:00' 'real 0m0.003s' '0.25' 'Moves tried: 8,250,733' '=====' '* * *' \
        'Tour from a1 to b1 :(' '骑士巡游 1' 'Found 1 tour of 20 squares in 12 ms'; do
        for sample in grid.txt moves.txt; do
            { echo "$text" && cat "$samples/$sample" && echo "$text"; } | reads "$tour"
        done
    done
    echo "Tour 1: $tour (20 squares)" | reads "$tour"
}

@test "labels of ranks, files, rows and columns" {
    rows '%s %s %s %s %s\n' >grid.txt
    { echo '  0 1 2 3 4' && nl -v0 grid.txt; } | reads "$tour"
    { echo 'V1 V2 V3 V4 V5' && nl grid.txt; } | reads "$tour"
    { echo '[,1] [,2] [,3] [,4] [,5]' && awk '{print "[" NR ",]", $0}' grid.txt; } | reads "$tour"
    awk '{print 5 - NR, $0, 5 - NR}' grid.txt | reads "$tour"
    awk '{print "Row " NR ":", $0}' grid.txt | reads "$tour"
    awk '{printf "%c %s\n", 64 + NR, $0}' grid.txt | reads "$tour"
    # Labels say where a1 is.
    { echo ',A,B,C,D,E' && tac grid.txt | nl -w1 -s' ' | tr ' ' ,; } | reads "$tour"
    { tac grid.txt | awk '{print NR, $5, $4, $3, $2, $1}' && echo 'e d c b a'; } | reads "$tour"
    says 0 'with a1 where its labels put it' < <(cat grid.txt && echo 'e d c b a')
}

@test "moves as players write them" {
    local piece
    for piece in N S Kt ♘ ♞ 🐴 К n; do
        echo "$piece${tour// / $piece}" | reads "$tour"
    done
    tr '[:lower:]' '[:upper:]' <"$samples/moves-long-algebraic.txt" | reads "$tour"
    echo "${tour// / → }" | reads "$tour"
    echo "${tour// / => }" | reads "$tour"
    echo "${tour/ b1/ and b1.}" | reads "$tour"
    echo "${tour//a/а}" | reads "$tour" # Cyrillic
    echo "['${tour// /\', \'}']" | reads "$tour"
    fold -sw 20 <<<"$tour" | reads "$tour"
    tr ' ' '\n' <<<"$tour" | nl | reads "$tour"
    tr ' ' '\n' <<<"$tour" | awk '{print "Step " NR ": the knight moves to", $0}' | reads "$tour"
    xargs -n2 <"$samples/moves-long-algebraic.txt" | reads "$tour"
    sed 's/Nc1-a2/Nc3-a2/' "$samples/moves-long-algebraic.txt" |
        says 1 'move 5 starts on c3, but move 4 ended on c1'
}

@test "pairs in their many shapes" {
    local pairs=$samples/pairs-from-1-lines.txt format
    for format in '%s,%s ' '%s %s, ' '%s,%s;' '(%s, %s) - ' '%s,%s -> ' '[%s,%s]\n' '%s;%s;;\n' \
        'Step 1: row %s, column %s\n' '1. (%s,%s) ' '%s/%s, ' '- [%s, %s]\n' '(%s . %s) ' '* %s,%s\n'; do
        # shellcheck disable=SC2046,SC2059
        printf -- "$format" $(<"$pairs") | reads "$tour"
    done
    { echo 'step,row,col' && nl -w1 -s' ' "$pairs" | tr ' ' ,; } | reads "$tour"
    awk '{print $2, $1}' "$pairs" | reads "$tour" --from xy
    printf '3,2,1\n1,1,2\n2,3,3\n' | says 1 'legal so far, 3 of 9' # row,col,step
    says 1 'step 1 (4,1) is off the 3x5 board' --size 3x5 <"$pairs"
}

@test "numbers that are named" {
    local pairs=$samples/pairs-from-1-lines.txt
    jq -s '[range(0; length; 2) as $i | {row: .[$i], col: .[$i + 1]}]' "$pairs" >named.json
    reads "$tour" <named.json
    jq -S . named.json | reads "$tour"
    jq -S '{path: .}' named.json | reads "$tour"
    jq -c '.[]' named.json | reads "$tour"
    awk '{printf "%sPoint(x=%d, y=%d)", NR == 1 ? "[" : ", ", $1, $2} END {print "]"}' "$pairs" |
        reads "$tour"
    { echo 'Column;Row' && awk '{print $2 ";" $1}' "$pairs"; } | says 0 'read as: COL,ROW pairs'
    { echo 'row=3, col=0' && cat "$samples/grid.txt"; } | reads "$tour"
}

@test "a tour told a step to a line" {
    local pairs=$samples/pairs-from-1-lines.txt
    tr ' ' '\n' <<<"$tour" | sed 's/^/Move to /' >told.txt
    reads "$tour" <told.txt
    awk '{print "Visiting (" $1 ", " $2 ")"}' "$pairs" | reads "$tour"
    awk '{print NR "," $1 "," $2 ",some remark"}' "$pairs" | reads "$tour"
    sed 's/c3/c2/' told.txt | says 1 'step 15 repeats c2'
    sed '1s/Move to/Start at/' told.txt | says 2 'line 1: this could be a step of the tour'
    echo "Start: ${tour/ /$'\n'}" | says 1 'line 1 was passed over as text'
    # Beside a tour, such lines are a search's log.
    head -n 9 told.txt | cat - "$samples/grid.txt" | says 0 'valid: an open'
    { cat told.txt && echo Again && head -n 9 told.txt; } | says 2 'there is no tour here'
}

@test "an invalid tour that could be meant otherwise gets a note" {
    ktour find 4 --leaper wazir --format moves | says 1 'add --leaper 0,1'
    awk '{print $2, $1}' "$samples/pairs-from-1-lines.txt" | says 1 'add --from xy' --size 4x5
    awk '{print 5 * $1 + $2 - 6}' "$samples/pairs-from-1-lines.txt" | xargs -n5 >wrapped.txt
    says 1 'add --from numbers --size 4x5' <wrapped.txt
    reads "$tour" --from numbers --size 4x5 <wrapped.txt
    exits 1 ktour check "$samples/bad-step.txt"
    [[ $output != *note:* ]]
}

@test "holes in a grid" {
    local sign
    for sign in x XX -- '*'; do
        printf '1 4 7\n6 %s 2\n3 8 5\n' "$sign" >ring.txt
        says 2 'a walk that got stuck' <ring.txt
        says 0 'on 3x3 with 1 hole' --holes="${sign:0:1}" <ring.txt
        says 0 'on 3x3 with 1 hole' --remove b2 <ring.txt
        says 1 '8 of 9 squares' --holes none <ring.txt
    done
    for sign in '#' ■; do
        printf '1 4 7\n6 %s 2\n3 8 5\n' "$sign" >ring.txt
        says 0 'on 3x3 with 1 hole' <ring.txt
        says 1 '8 of 9 squares' --holes none <ring.txt
    done
    cat ring.txt{,} | says 0 'holes: 2 cells taken for holes'
    printf '1,4,7\n6,,2\n3,8,5\n' >ring.txt
    says 2 'a walk that got stuck' <ring.txt
    reads "$ring" --holes ' ' <ring.txt
    for sign in . -1 0 null; do
        printf '1 4 7\n6 %s 2\n3 8 5\n' "$sign" >ring.txt
        says 1 'legal so far, 8 of 9 squares; b2 is missing' <ring.txt
        [[ $sign == 0 ]] || contains "$output" 'name their sign with --holes'
        reads "$ring" --holes="$sign" <ring.txt
        reads "$ring" --remove b2 <ring.txt
    done
    ktour find 6 --remove 'a6 f6 c3 d3' | tr '#' ' ' >gaps.txt
    says 2 'a walk that got stuck' <gaps.txt
    says 0 'on 6x6 with 4 holes' --holes ' ' <gaps.txt
    printf '1 4 7\n6   2\n3 8 5\n' >ring.txt
    says 2 'row 2 has 2' <ring.txt
    reads "$ring" --holes ' ' <ring.txt
    printf '1 4 7\n6 # 2\n3 8 5\n' | says 1 'b2 is missing' --remove ''
}

@test "a walk that got stuck is never valid" {
    local sign
    for sign in - x '*' @ . _ 0 -1; do
        printf '1 s s s\ns s 2 s\n3 s s s\n' | sed "s/s/$sign/g" >stuck.txt
        run ktour check stuck.txt
        [[ $status == [12] ]]
        says 1 'legal so far, 3 of 12' --holes none <stuck.txt
    done
    printf '1,,,\n,,2,\n3,,,\n' | says 2 'a walk that got stuck'
    { cat "$samples/grid.txt" && echo '- - - - -'; } >short.txt
    says 2 'line 5: this could be a border, or squares that the walk has not reached' <short.txt
    says 0 'on 4x5' --size 4x5 <short.txt
}

@test "a whole row or column of stated holes may be left blank" {
    local holes
    for holes in 'a4 b4 c4 d4 e4 f4 g4 h4' 'a8 b8 c8 d8 e8 f8 g8 h8' 'd1 d2 d3 d4 d5 d6 d7 d8'; do
        ktour find 8 --remove "$holes" -o tour.csv
        tr -d '#' <tour.csv >blank.csv
        reads "$(ktour show tour.csv --format moves)" --size 8 --remove "$holes" <blank.csv
    done
}

@test "a puzzle above its solution is not joined to it" {
    local sign between puzzle='1 s s\ns 5 s\ns s 9\n' solution='1 2 3\n6 5 4\n7 8 9\n'
    for sign in . 0 _ -; do
        for between in '\n' 'Solution:\n' '=====\n'; do
            printf %b "${puzzle//s/$sign}$between$solution" >both.txt
            says 2 '--tour 2' --leaper wazir <both.txt
            says 0 'on 3x3, from a3 to c1' --leaper wazir --tour 2 <both.txt
        done
        printf %b "${puzzle//s/$sign}$solution" | says 2 'a puzzle above its solution' --leaper wazir
    done
}

@test "a lone 0 that is no move from 1 is a square not visited" {
    ktour find 5 --start a1 --end c3 | sed 's/25/ 0/' >short.txt
    says 1 'legal so far, 24 of 25 squares; c3 is missing' <short.txt
    contains "$output" 'numbered from 1, with 0 for a square not visited'
    [[ $output != *--holes* ]]
    sed 's/24/23/' short.txt | says 1 '23 stands twice and 24 is missing'
}

@test "a fault is told in the file's own numbers" {
    says 1 'step 2 to 3 (c2 to c1) is no knight move; c2 is 1,2 and c1 is 2,2' <<<'0,0 1,2 2,2'
    says 1 'c2 is 3,2 and c1 is 3,3' --from xy <<<'1,1 3,2 3,3'
    says 1 'c2 is 5 and c1 is 8' --from numbers --size 3 <<<'0 5 8'
    says 1 'c2 is 1,2 and c1 is 2,2' <<<'{"path": [[0,0], [1,2], [2,2]]}'
    says 1 'of step 2; c2 is 1,2' <<<'0,0 1,2 2,0 1,2'
    says 1 'b2 (0,1), c2 (0,2), a1 (1,0) and b1 (1,1) are missing' <<<'0,0 1,2'
    printf '0 3 6\n5 # 1\n2 4 7\n' | says 1 'step 3 to 4 (b3 to b1) is no'
    refuses 1 'step 3 to 4' ktour show tour.txt -o picture.svg
    contains "$(<picture.svg)" '>0<'
}

@test "a negative coordinate leaves the board" {
    local format
    for format in '(%s, %s), ' '%s,%s\n' '[%s, %s]\n' 'Step 1: (%s, %s)\n' 'Go to (%s, %s)\n'; do
        # shellcheck disable=SC2059
        printf "$format" 0 0 1 2 0 4 -2 5 0 6 | says 1 'step 4 leaves the board: -2,5 has'
    done
    says 1 'step 2 leaves the board: -1,-2 has' <<<'[(0, 0), (-1, -2), (1, -1)]'
    says 1 'step 1 to 2' <<<'[(0, 0), (1, 1), (-1, 2)]'
}

@test "a dictionary from squares to steps, in any order" {
    awk '{print "(" $1 ", " $2 "): " NR - 1 ","}' "$samples/pairs-from-1-lines.txt" >entries.txt
    echo "{$(xargs <entries.txt)}" | reads "$tour"
    echo "visited = {$(sort entries.txt)}" | reads "$tour"
    says 1 'legal so far, 2 of 6' <<<'{(0, 0): 0, (0, 1): -1, (1, 2): 1}'
    says 2 'each step once, but 2 is missing' <<<'{(0, 0): 0, (1, 2): 1, (2, 0): 3}'
    says 2 'each step once, but 1 stands twice' <<<'{(0, 0): 1, (1, 2): 1}'
    says 2 'the rows or brackets on this line differ' <<<'[(0, 0), (1, 2, 7), (2, 0)]'
}

@test "a board printed after each step is as many tours" {
    local first blank
    while read -r first blank; do
        ktour find 5 --first "$first" >whole.txt
        awk -v first="$first" -v blank="$blank" '{ rows[NR] = $0 } END {
            for (last = first; last < first + 25; last++) {
                for (row = 1; row <= 5; row++) {
                    $0 = rows[row]
                    for (i = 1; i <= 5; i++) if ($i > last) $i = blank
                    print
                }
                print ""
            } }' whole.txt >stages.txt
        says 1 '--tour 25 checks the last' <stages.txt
        reads "$(ktour find 5 --format moves)" --tour 25 <stages.txt
    done <<<$'0 -1\n1 0\n1 .'
}

@test "a pipe needs no dash" {
    exits 0 ktour check <<<"$tour"
    prints "$tour" ktour show --format moves <"$samples/grid.txt"
}

@test "numbers in one line need to be explained" {
    says 2 'needs --size' --from grid <"$samples/unclear-flat.txt"
    says 2 '--from numbers' --size 4x5 <"$samples/unclear-flat.txt"
    says 2 '20 cells in a line needs --size ROWSxCOLS, with as many' --from grid --size 5 <"$samples/unclear-flat.txt"
    reads "$tour" --from grid --size 4x5 <"$samples/unclear-flat.txt"
    echo '0 5 6 1 8 3 2 7' | reads "$ring" --from numbers --size 3 --remove b2
    printf '1 6 7 2 9\n4 3 8\n' | reads "$ring" --from numbers --size 3 --remove b2
    xargs <"$samples/pairs-from-1-lines.txt" | reads "$tour" --from coords
    says 2 'that --from moves can read' --from moves <"$samples/grid.txt"
}

@test "further conditions" {
    local grid=$samples/grid.txt
    says 0 valid --size 4x5 --start a1 --end b1 --strictly-open <"$grid"
    says 1 'the board is 4x5, not 5x4' --size 5x4 <"$grid"
    says 1 'is not closed' --closed <"$grid"
    says 1 'step 1 is on a1, not on b1' --start b1 <"$grid"
    says 1 'ends on b1, not on a1' --end a1 <"$grid"
    says 1 'step 2 (b3) is on a hole' --remove b3 <"$grid"
    says 1 'no camel move' --leaper camel <"$grid"
    says 1 'legal so far, 20 of 25 squares' --size 5 <<<"$tour"
    says 1 'step 3 (d4) is off the 3x3 board' --size 3 <<<"$tour"
    says 1 'written as closed, but a1 is not a move from b1' <<<"$tour a1"
    says 1 'step 4 repeats b3' <<<'a1 b3 c5 b3'
}

@test "the move that closes a tour counts towards its symmetry, unless --open is given" {
    ktour find 6 --closed --symmetry half-turn --format moves >closed.txt
    says 0 'a closed' --symmetry half-turn <closed.txt
    awk '{print $0, $1}' closed.txt | says 0 'a closed' --symmetry half-turn
    says 1 half-turn --symmetry half-turn --open <closed.txt
    says 1 flip-rows --symmetry flip-rows <closed.txt
}

@test "what find writes is valid" {
    local format
    for format in grid moves coords json; do
        ktour find 1 --format "$format" | says 0 'on 1x1, from a1 to a1'
        ktour find 3x800 --closed --format "$format" | says 0 'a closed knight'
        ktour find 1x5 --leaper wazir --format "$format" | says 0 'on 1x5' --leaper wazir
        ktour find 4x2 --leaper wazir --format "$format" | says 0 'on 4x2' --leaper wazir
    done
    ktour find 5 --greedy --rule order | says 1 'legal so far'
    ktour find 4 --leaper wazir --remove 'a1 b1' --format json >wazir.json
    jq -S . wazir.json | says 0 "wazir's tour on 4x4 with 2 holes"
    jq '.rows |= tostring' wazir.json | says 0 'on 4x4'
    tr '"' "'" <wazir.json | says 0 'on 4x4'
    ktour find 5 --format json | jq '.closed = true' | says 1 'written as closed'
}

@test "what list writes is valid" {
    local format
    for format in moves coords grid json; do
        ktour list 5x5 --format "$format" | says 0 "valid: 1,728 open knight's tours on 5x5"
        ktour list 5x6 --closed --format "$format" | says 0 'valid: 8 closed' --closed
    done
    ktour list 5x5 | sed '1000s/ [a-e][1-5]$//' | says 1 $'1 of 1,728 tours\ntour 1000, line 1000'
}

@test "a file of many tours" {
    local grid=$samples/grid.txt
    cat "$grid" "$grid" "$samples/moves.txt" | says 0 "valid: 3 open knight's tours on 4x5"
    cat "$samples"/{moves,closed-repeats-first}.txt | says 0 'several boards, 1 open and 1 closed'
    jq -s . "$samples"/grid-nested.json{,} | says 0 'valid: 2 '
    { ktour find 5 --format json && ktour find 5 --format json; } | jq -s . | says 0 'valid: 2 '
    { cat "$grid" && echo && cat "$samples/bad-number-twice.txt" && echo && cat "$grid"; } >three.txt
    says 1 $'invalid: 1 of 3 tours\ntour 2, line 6: 5 stands twice' <three.txt
    says 0 'from a1 to b1' --tour 3 <three.txt
    says 2 'holds only 3' --tour 4 <three.txt
}

@test "a fault that is owed to a size, a heading or a second tour is no verdict" {
    local pairs=$samples/pairs-from-1-lines.txt doubt='this could be a square or a row'
    { echo 4 5 && cat "$pairs"; } | says 2 "line 1: $doubt"
    { cat "$pairs" && echo 5 5; } | says 2 "line 21: $doubt"
    { cat "$pairs" && printf '\n4 5\n'; } | says 2 "line 22: $doubt"
    { cat "$pairs" && printf '\n4,5\n'; } | says 2 "line 22: $doubt"
    printf '1 4 5\n2 3 6\n\n3\n0\n0\n' | says 2 "$doubt" --leaper wazir
    printf '3 x 3\n1 6 3\n4 x 8\n7 2 5\n' | says 2 "line 1: $doubt"
    printf '1 2 3\n1 8 9\n2 7 6\n3 4 5\n' | says 2 "line 1: $doubt" --leaper wazir
    printf '8\n1 4 7\n-----\n6 # 2\n-----\n3 8 5\n' | says 2 'differ in length'
    tr ' ' '\n' <<<"$tour $tour" | says 2 'to line 40 could be several tours of 20 squares'
    tr ' ' '\n' <<<"$ring a3 $ring a3" | says 2 'several tours of 8' --remove b2
    { echo 4 5 && cat "$samples/pairs-from-0.txt" && printf '4 5\n4 5\n'; } | says 2 'line 1: this'
    { cat "$pairs" && echo 4 5 && cat "$pairs"; } | says 2 "line 21: $doubt"
    ktour find 5 --format coords | tr , ' ' | sed '1i 5 5' >sized.txt
    cat sized.txt sized.txt | says 2 "line 1: $doubt"
    { cat "$pairs" && echo '4 x 5'; } | reads "$tour"
    # No other reading makes these tours.
    { cat "$pairs" && echo 2 2; } | says 1 'step 21 repeats'
    { cat "$pairs" && printf '\n1 2\n'; } | says 1 'invalid: 1 of 2 tours'
    { sed 7d "$pairs" && echo && cat "$pairs" && printf '\n4 5\n'; } | says 1 'tour 1, line 1'
    { echo 4 5 && sed 7d "$pairs"; } | says 1 invalid
    tr ' ' '\n' <<<"$tour ${tour/b3 d4/d4 b3}" | says 1 'step 21 repeats a1'
}

@test "a size and a start beside a tour never make it invalid" {
    local echoed sample
    for echoed in $'4 5\n3 0' $'4\n5\n3\n0' '4 5 3 0' $'4 5\n\n4 5\n3 0'; do
        for sample in "$samples"/{grid,moves,pairs-from-0,pairs-from-1-lines}.txt; do
            printf '%s\n%s\n' "$echoed" "$(<"$sample")" >above.txt
            printf '%s\n%s\n' "$(<"$sample")" "$echoed" >below.txt
            { cat below.txt && echo && cat below.txt; } >between.txt
            run ktour check above.txt below.txt between.txt
            [[ $output != *invalid:* && $status != [^02] ]] || { echo "$echoed: $output" && false; }
        done
    done
    { printf '4\n5\n' && tr ' ' '\n' <<<"$tour" | sed 's/^/Move to /'; } | reads "$tour"
    { cat "$samples/grid.txt" && printf '4 5\n3 0\n'; } | says 2 'line 5: this could be'
    printf '1 2 3\n6 5 4\n\n1\n' | says 0 'valid: a closed' --leaper wazir
}

@test "a grid that may have been taken wrongly gets no verdict" {
    # Each row has one blank, so they are all as long.
    printf '%s\n' ' 5  2 13 10  7    17 20' '14 11  6  3 16 19  8' ' 1  4 15 12  9    21 18' |
        says 2 'a tour only if its blanks are holes'
    printf '4 3\n5 2 1\n6 9\n7 8\n' | says 2 'could be a size or a row' --leaper wazir
    printf '2 1\n3 4\n6 5\n7 9\n' >narrow.txt
    says 2 'with --from coords or --from grid' --leaper wazir <narrow.txt
    says 1 '8 is missing' --leaper wazir --from grid <narrow.txt
    printf '0 0\n0 1\n1 1\n2 0\n' | says 1 'step 3 to 4' --leaper wazir
    printf ',0,1,2\n0,5,2,1\n\n1,4,3,\n' | says 2 'line 1' --leaper wazir
}

@test "underscores that are spaced like cells are a row, not a border" {
    printf '1  2\n4  3\n_  _\n' | says 1 'legal so far, 4 of 6' --leaper wazir
    printf '_,_\n1,2\n4,3\n' | says 1 'legal so far, 4 of 6' --leaper wazir
    { echo '_ _ _ _ _' && cat "$samples/grid.txt" && echo '__  __  __  __  __'; } | reads "$tour"
}

@test "a slip in a tour is refused with its place" {
    says 2 "line 2, column 10: 'ez' is not a square" <<<$'Tour\n'"${tour/e2/ez}"
    sed 's/20/2O/' "$samples/grid.txt" | says 2 "line 4, column 4: '2O' is not a whole number"
    local word
    for word in inf '#DIV/0!' -14-; do
        sed "s|14|$word|" "$samples/grid.txt" | says 2 "line 1: '$word' is not a whole number"
    done
    sed 's/13/"n\/a"/' "$samples/grid-nested.json" | says 2 'line 1, column 4'
    sed 's/ 11//' "$samples/grid.txt" | says 2 'row 2 has 4, and row 1 has 5'
    { echo 8 && cat "$samples/grid.txt"; } | says 2 'differ in length'
    { echo 4 5 && cat "$samples/pairs-from-0.txt"; } | says 2 'line 1: this could be a square or'
    sed '1s/14/n\/a/' "$samples/grid-spreadsheet.csv" | says 2 "line 1: 'n' is not a whole number"
    tr ' ' , <"$samples/pairs-from-1-lines.txt" | sed '1s/4/inf/' | says 2 'line 1: this could be'
    head -c 40 "$samples/grid-nested.json" | says 2 'never closed'
    printf 'a1 b3 d4 \e]0;title\a c1 a2\n' | says 2 'binary data (byte 0x07)'
    printf 'a1 b3 d4 e2 \xc2\x9b c1 a2\n' | says 2 "the byte 0xc2 is not printable"
}

@test "what is no tour is refused at once" {
    says 2 'the file is empty' </dev/null
    says 2 'there is no tour here' <<<'Hello'
    says 2 'only one number' <<<'8'
    says 2 'do not fit a grid of steps' <<<$'1 1 1\n1 0 1\n1 1 1'
    says 2 'a web page' <<<'<table><tr><td>1</td></tr></table>'
    refuses 2 'line 1, column 1: this is binary data' ktour check /dev/zero
    gzip <"$samples/grid.txt" | says 2 'binary data'
    ktour find 5 --format svg | says 2 'a picture'
    printf '%0100000d' 0 | tr 0 '[' | says 2 'line 1, column 33: brackets are nested too deeply'
    says 2 'nested too deeply' <<<"{\"a\":$(printf '%0100d' 0 | tr 0 '[')"
    says 2 'the limit is 250000000 squares' <<<'a1 b3 zzzz99999'
    printf 'a1 b3 c5 wbx15000\n%.0s' {1..100} | says 2 'too many short paths on vast boards'
    says 2 'too large' <<<'a1 b3 c99999999999999999999'
    sed 's/20/99999999999/' "$samples/grid.txt" | says 2 'too large'
    says 2 'has no "path"' <<<'{"status":"none","reason":"too small"}'
    refuses 2 'lines in a row hold no tour' bash -c 'yes 2>/dev/null | ktour check -'
    refuses 2 'cannot read none.txt: No such file' ktour check none.txt
    refuses 2 'Is a directory' ktour check .
    refuses 2 'cannot read a\x1b[2J' ktour check $'a\e[2J'
    refuses 2 'the file is missing' ktour check </dev/ptmx # a terminal
}
