#!/usr/bin/env bats
# Pieces with several kinds of move, wrapped boards, and graphs.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

graphs=$KTOUR_SOURCE/tests/data/graphs

@test "a piece is the sum of its leapers, however it is written" {
    for piece in king KING 0,1+1,1 'fers + wazir' '(1,1)+1,0+king'; do
        prints 2830 ktour count 4x4 --closed -q --leaper "$piece"
    done
    refuses 2 "not a leaper" ktour count 4x4 --leaper king+
    refuses 2 "up to 16 kinds" ktour count 4x4 --leaper "$(seq -s+ -f 0,%g 17)"
}

@test "wrapping joins the edges that it names" {
    prints 6 ktour count 3x3 --leaper wazir --wrap cols --closed -q
    prints 1 ktour count 1x5 --leaper wazir --wrap cols --closed -q
    prints 0 ktour count 1x5 --leaper wazir --wrap rows --closed -q
    prints 1 ktour count 2x2 --leaper wazir --wrap both --closed -q
    exits 0 ktour count 3x4 --leaper king --wrap rows --format json
    contains "$output" '"leaper":[[0,1],[1,1]],"wrap":"rows"'
    refuses 2 "--classes does not go with --wrap" ktour count 4x4 --wrap both --classes
}

@test "the Petersen graph, the dodecahedron and the 5-cube have their known counts" {
    for engine in backtrack sweep; do
        prints 0 ktour count --graph "$graphs/petersen.txt" --closed -q --engine $engine
        prints 120 ktour count --graph "$graphs/petersen.txt" --undirected -q --engine $engine
        prints 30 ktour count --graph "$graphs/dodecahedron.hcp" --closed -q --engine $engine
        prints 1620 ktour count --graph "$graphs/dodecahedron.hcp" --undirected -q --engine $engine
    done
    prints 906545760 ktour count --graph "$graphs/cube5.col" --closed -q
    exits 1 ktour find --graph "$graphs/petersen.txt" --closed
    [[ $(ktour list --graph "$graphs/dodecahedron.hcp" --closed | sort -u | wc -l) == 30 ]]
    prints 30 ktour estimate --graph "$graphs/dodecahedron.hcp" --closed -q
}

@test "vertices go by their names, which stay text" {
    printf '%s\n' 'New York, a\b' 'a\b "say ""hi"""' '"say ""hi""" Zürich' 'Zürich spare' >towns
    prints '"New York" a\b "say ""hi""" Zürich' ktour find --graph towns --start 'New York' --remove spare
    exits 0 ktour list --graph towns --prefix 'spare Zürich' --format json
    contains "$output" '"path":["spare","Zürich","say \"hi\"","a\\b","New York"]}'
    exits 0 ktour count --graph towns --end 'a\b' --format json
    contains "$output" '"end":"a\\b"'
    exits 0 ktour find --graph towns --all-starts
    contains "$output" $'spare 5\nZürich 0\n"New York" 5'
    exits 2 ktour find --graph towns --start Paris
    contains "$stderr" "no vertex 'Paris'"
}

@test "what needs a grid is refused on a graph" {
    for words in "find --format grid" "find -o t.svg" "list --format coords" "count --classes" \
        "count --wrap both" "count --leaper king" "count 5x5" "find --rule roth"; do
        # shellcheck disable=SC2086 # several words
        exits 2 ktour $words --graph "$graphs/petersen.txt"
        [[ -z $output && ! -e t.svg ]]
    done
}

@test "shards of a graph merge without its file" {
    cp "$graphs/dodecahedron.hcp" graph
    for shard in 0 1; do
        exits 0 ktour count --graph graph --undirected --engine backtrack --shard $shard/2 --ledger "s$shard"
    done
    rm graph
    prints 1620 ktour merge s0 s1 --undirected -q
}

@test "a ledger tells a wrapped board from a flat one" {
    prints 1344 ktour count 4x4 --leaper wazir --wrap both --closed -q --ledger l
    refuses 2 "another problem" ktour count 4x4 --leaper wazir --closed -q --ledger l
    refuses 2 "another problem" ktour count 4x4 --leaper wazir --wrap cols --closed -q --ledger l
    prints 6 ktour count 4x4 --leaper wazir --closed -q --ledger flat
    refuses 2 "another problem" ktour count 4x4 --leaper wazir --wrap both --closed -q --ledger flat
}

@test "a picture draws a wrapped move at both edges" {
    exits 0 ktour find 1x5 --leaper wazir --wrap cols --prefix b1,a1,e1 --format svg
    contains "$output" 'd="M0 0l -1 0M5 0l-1 0"'
}

@test "the name of the output says what goes into it" {
    ktour find 3x3 --remove b2 --prefix a3,b1 -o tour.csv
    [[ $(<tour.csv) == $'1,6,3\n4,#,8\n7,2,5' ]]
    ktour list 3x3 --remove b2 --prefix a3,b1 -o tours.csv
    [[ $(<tours.csv) == a3,b1,c3,a2,c1,b3,a1,c2 ]]
    ktour list 3x3 --remove b2 --prefix a3,b1 -o tours.json
    contains "$(<tours.json)" '"path":[[0,0],[2,1],'
    exits 0 ktour list 3x4 -o tours.png
    contains "$stderr" "no .png file"
}

@test "a survey of starts says how many have no tour" {
    exits 0 ktour find 7x7 --rule pohl --greedy --all-starts --format none
    contains "$stderr" "20 of 49 starts reach every square without backing up; 24 of the other 29"
}

@test "check and show read back what find writes for any piece and wrap" {
    for board in "4x5 --leaper king" "6x2 --wrap both" "1x7 --wrap cols --leaper wazir" \
        "5x5 --leaper knight+camel --wrap rows --remove c3"; do
        read -r size options <<<"$board"
        for format in grid moves coords json; do
            # shellcheck disable=SC2086 # several words
            ktour find $board --closed --format $format >"tour.$format"
            # shellcheck disable=SC2086
            prints "$(<tour.grid)" ktour show "tour.$format" --size "$size" --closed $options
        done
        exits 0 ktour check tour.json
        exits 1 ktour check tour.json --leaper knight --wrap none
    done
    exits 0 ktour check tour.json
    contains "$output" "a closed knight+camel's tour on 5x5 (top and bottom joined) with 1 hole"
}

@test "tours of a graph are checked as lists of names" {
    printf '%s\n' 'a b' 'b "c d"' '"c d" e' 'e a' 'a "c d"' >kite
    while IFS='|' read -r expected verdict text; do
        printf %b "$text" >tour
        exits "$expected" ktour check --graph kite tour
        contains "$output$stderr" "$verdict"
    done <<'END'
0|a closed tour of a graph of 4 vertices and 5 edges, from a to e|a b "c d" e\n
0|a closed tour|\xef\xbb\xbfa\r\nb\r\n"c d"\r\ne\r\na\r\n
0|an open tour|# by hand\nb -> a -> "c d" -> e
0|2 closed tours|a,b,"c d",e\ne,a,b,"c d"\n
0|an open tour|{\n "path": ["b", "a",\n "c d", "e"]\n}\n
0|2 closed tours on several|["a","b","c d","e"]\n{"holes":["e"],"path":["a","b","c d"]}\n
1|step 2 to 3 (b to e) is no edge|a b e "c d"\n
1|3 of 4 vertices; e is missing|a b "c d"\n
2|line 1, column 5: 'x' is not a vertex|a b x e\n
1|written as closed|b a "c d" e b\n
0|1 line of other text passed over|My tour\na b "c d" e\n
0|a closed tour|Found in 0.2 s:\n\na -- b -- "c d" -- e -- a\nDone\n
0|an open tour|1. b\n2. a\n3. "c d"\n4. e\n
2|never closed|{"path": ["a"\n
2|no tour here|\n
END
    ktour list --graph kite >all
    prints "$(<all)" ktour show --graph kite all
    exits 2 ktour show --graph kite all --format grid
    ktour find --graph kite --format json >tour
    refuses 2 "give its file with --graph" ktour check tour
    exits 1 bash -c 'yes a | timeout 60 ktour check --graph kite -q'
}

@test "a TSPLIB tour is a cycle, and ends at -1" {
    printf '1 2\n2 3\n3 4\n4 1\n' >square
    printf '1 2\n2 3\n3 4\n' >line
    local steps
    for steps in '1\n2\n3\n4\n-1\nEOF' '1 2 3 4 -1' '1 2\n3 4 -1\n-1'; do
        printf 'NAME : square.tour\nTYPE : TOUR\nDIMENSION : 4\nTOUR_SECTION\n%b\n' "$steps" >tour
        exits 0 ktour check --graph square tour
        contains "$output" 'valid: a closed tour'
        exits 1 ktour check --graph line tour
        contains "$output" 'written as closed'
    done
    exits 1 ktour check --graph square <<<'1 2 7 4'
    contains "$output" 'step 3'
}

# Putting a triangle in place of a vertex of degree 3 keeps the number of cycles.
@test "find takes a tour of a thin graph from the sweep" {
    awk -v rounds=590 '!/^[A-Z]/ && NF == 2 { end[n++] = $1; end[n++] = $2 }
        END {
            for (size = 20; rounds-- > 0; size += 2) {
                seed = (seed * 1103 + 12345) % 65537
                vertex = 1 + seed % size
                met = 0
                for (i = 0; i < n; i++)
                    if (end[i] == vertex && met++) end[i] = size + met - 1
                end[n++] = vertex; end[n++] = size + 1
                end[n++] = vertex; end[n++] = size + 2
                end[n++] = size + 1; end[n++] = size + 2
            }
            for (i = 0; i < n; i += 2) print end[i], end[i + 1]
        }' "$graphs/dodecahedron.hcp" >thin
    exits 0 ktour find --graph thin --closed --time-limit 60 -o tour
    exits 0 ktour check --graph thin --closed tour
    contains "$output" 'of 1200 vertices'
}
