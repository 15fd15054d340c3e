# The formats of --graph: each file gives its graph, or the doubt is named.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

# edges_of FILE [OPTION...]: the graph as a ledger holds it.
edges_of() {
    rm -f ledger
    ktour count -q --closed --ledger ledger --graph "$@" >/dev/null &&
        head -n 1 ledger | jq -c '.. | .graph? // empty | [.vertices, .edges]'
}

# A square with one diagonal, between its first and third vertices.
kite='[4,[[0,1],[0,2],[0,3],[1,2],[2,3]]]'

@test "every form of file gives the same graph" {
    local format text
    while IFS='|' read -r format text; do
        printf %b "$text" >kite
        prints "$kite" edges_of kite
        contains "$stderr" "read as $format and taken as undirected"
        prints "$kite" edges_of kite --graph-format "$format"
    done <<'END'
edges|1 2\n2 3\n3 4\n4 1\n1 3\n
edges|\xef\xbb\xbf# a kite\r\n\r\n1,2\r\n2\t3 # again\r\n3;4\r\n4, 1\r\n1 3\r\n3 1\r\n2 2
edges|sep=;\n1;2\n2;3\n3;4\n4;1\n1;3\n
edges|1 2 {}\n2 3 {'weight': 2}\n3 4 {}\n4 1 {}\n1 3 {}\n
edges|1 2 0.5\n2 3 1e-3\n3 4 7\n4 1 2\n1 3 1\n
edges|(1, 2)\n(2, 3)\n(3, 4)\n(4, 1)\n(1, 3)\n
edges|(0, 0) (0, 1) {}\n(0, 1) (1, 0) {}\n(1, 0) (1, 1) {}\n(1, 1) (0, 0) {}\n(0, 0) (1, 0) {}\n
edges|a -> b\nb -> c\nc -> d\nd -> a\na -> c\n
headed-edges|source,target\n"1","2"\n2,3\n3,4\n4,1\n1,3\n
headed-edges|town1,town2\n1,2\n2,3\n3,4\n4,1\n1,3\n
adjacency|# by NetworkX\n0 1 2 3\n1 2\n2 3\n3\n
adjacency|a b c d\nb a c\nc a b d\nd a c\n
adjacency|1: 2 3 4\n2: 3\n3: 4\n
adjacency|0: [1, 2, 3]\n1: [0, 2]\n2: [0, 1, 3]\n3: [0, 2]\n
adjacency|4\n  0 : 1 2 3;\n  1 : 0 2;\n  2 : 0 1 3;\n  3 : 0 2;\n
matrix|"0","1","1","1"\n"1","0","1","0"\n"1","1","0","1"\n"1","0","1","0"\n
matrix|0 1 1 1\n1 0 1 0\n1 1 0 1\n1 0 1 0\n
matrix|4\n0111\n1010\n1101\n1010\n
matrix|[[0. 1. 1. 1.]\n [1. 0. 1. 0.]\n [1. 1. 0. 1.]\n [1. 0. 1. 0.]]\n
matrix|,a,b,c,d\na,0,2,5,1\nb,2,0,1,0\nc,5,1,0,3\nd,1,0,3,0\n
graph6|C|\n
graph6|>>graph6<<C\x7c
graph6|:CcKV\n
dimacs|c two words\nc x\np edge 4 5\ne 1 2\ne 2 3\nc more\ne 3 4\ne 4 1\ne 1 3\ne 3 1\ne 2 2\n
dimacs|p 4 5\ne 1 2\ne 2 3\ne 3 4\ne 4 1\ne 1 3\n
dimacs|p col 4 10\ne 1 2\ne 2 3\ne 3 4\ne 4 1\ne 1 3\n
tsplib|NAME : kite\nTYPE : HCP\nDIMENSION : 4\nEDGE_DATA_SECTION\n1 2\n2 3\n3 4\n4 1\n1 3\n-1\nEOF\n
tsplib|DIMENSION: 4\nEDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n1 2 3 4 -1\n3 2\n4 -1\n-1\n
tsplib|DIMENSION : 4\nEDGE_DATA_SECTION\n1 2 2 3 3 4\n4 1\n1 3\n
END
}

@test "a format's keywords can be names" {
    printf 'c p\np e\ne c\n' >letters
    prints 1 ktour count --graph letters --closed -q
}

@test "a flaw that public files have gets a warning" {
    printf 'p edge 3 6\ne 1 2\ne 2 3\ne 3 1\n' >doubled
    prints 1 ktour count --graph doubled --closed -q
    contains "$stderr" 'warning: doubled: it states twice as many edges'
    printf 'DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2 3\n3 1\n' >unended
    prints 1 ktour count --graph unended --closed -q
    contains "$stderr" 'warning: unended: it ends without -1 or EOF'
}

@test "a doubt is refused, and --graph-format settles it" {
    local text one one_graph other other_graph
    while IFS='|' read -r text one one_graph other other_graph; do
        printf %b "$text" >doubtful
        refuses 2 --graph-format ktour count --graph doubtful
        prints "$one_graph" edges_of doubtful --graph-format "$one"
        prints "$other_graph" edges_of doubtful --graph-format "$other"
    done <<'END'
3 3\n0 1\n1 2\n2 0\n|headed-edges|[3,[[0,1],[0,2],[1,2]]]|edges|[4,[[0,1],[0,2],[1,2]]]
3 2\n1 2\n1 3\n|headed-edges|[3,[[0,1],[0,2]]]|edges|[3,[[0,1],[0,2],[1,2]]]
4 2\n1 2\n2 3\n|headed-edges|[4,[[0,1],[1,2]]]|edges|[4,[[0,1],[1,2],[1,3]]]
one,two\na,b\nb,c\n|headed-edges|[3,[[0,1],[1,2]]]|edges|[5,[[0,1],[1,2],[3,4]]]
1 2 3\n2 1 3\n3 1 2\n|edges|[3,[[0,1],[0,2]]]|adjacency|[3,[[0,1],[0,2],[1,2]]]
END
}

@test "a malformed file is refused with its line" {
    local cause text
    while IFS='|' read -r cause text; do
        printf %b "$text" >bad
        refuses 2 "$cause" ktour count --graph bad
    done <<'END'
line 2: an edge needs two names|a b\nc\n
line 1: an edge is two names|New York Boston\n
line 1: 'Some title' may be an edge, or a heading|Some title\ntarget,source\na,b\n
line 2: this looks like the heading|a,c\ntarget,source\na,b\n
line 1: a vertex has an empty name|New York,\n
two names, and one weight or none|1 2 0,5\n
line 2: '(1' is no name|0 1\n(1, 2\n
'1' and '1.0' could be one vertex or two|1,2\n2,3\n3,1.0\n
line 1: the quotes|"a b\n
line 2: the name|a b\nb \xe9\n
DIMACS without its|e 1 2\ne 2 3\n
line 3: '4' is no vertex|p edge 3 2\ne 1 2\ne 2 4\n
line 2: an edge needs two|p edge 3 1\ne 1\n
line 1: it promises 3 edges|p edge 3 3\ne 1 2\ne 2 3\n
line 1: the graph is too large|p edge 2000000 1\n
line 1: the graph is too large|p edge 9 99999999999999999999999\n
line 1: 'TYPE : ATSP'|TYPE : ATSP\n
without an EDGE_DATA_SECTION|TYPE : TSP\n
within an edge or a list: is it cut short|DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n2\n
line 6: an edge needs two vertices|DIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n-1\nFIXED_EDGES :\n1 -1\n
line 2: graph6 has one graph a line|C~\nCr\n
holds no graph|# nothing\n
END
    printf '1 2\n2 3\n' >path
    refuses 2 'DIMACS begins with' ktour count --graph path --graph-format dimacs
    printf 'Graph 1\n0: 1\n1: 0\n' >titled
    refuses 2 'only some of its lines' ktour count --graph titled --graph-format adjacency
    refuses 2 '--graph-format goes with --graph' ktour count 5 --graph-format edges
}
