#!/usr/bin/env bats
# ktour count: what it prints, and what it refuses.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

@test "the report labels every convention" {
    exits 0 ktour count 6x6
    [[ ${lines[0]} == "Knight's tours on 6x6 "*" directed "*" undirected" ]]
    [[ ${lines[1]} == "open (any two ends) "*" 6,637,920 "*" 3,318,960" ]]
    [[ ${lines[2]} == "  strictly open "*" 5,927,856 "*" 2,963,928" ]]
    [[ ${lines[3]} == "  ends a move apart "*" 710,064 "*" 355,032" ]]
    [[ ${lines[4]} == "closed (as cycles) "*" 19,724 "*" 9,862" ]]
    [[ -z $stderr ]]
    exits 0 ktour count 6 --closed --engine sweep
    [[ $output != *open* ]]
    contains "$output" "Engine: sweep"
}

@test "the report names the fixed squares" {
    exits 0 ktour count 5 --prefix 'a1 b3 c5 e4' --end e5
    contains "$output" "on 5x5 from a1 b3 c5 ... to e5"
    [[ $output != *undirected* ]]
}

@test "-q prints the number that each convention names, by either engine" {
    while read -r count options; do
        for engine in backtrack sweep; do
            # shellcheck disable=SC2086 # several words
            prints "$count" ktour count 6x6 -q --engine "$engine" $options
        done
    done <<'END'
6637920
3318960 --undirected
414870 --classes
5927856 --strictly-open
9862 --closed
19724 --closed --directed
710064 --closed --numbered
1245 --closed --classes
524486 --start a1
524486 --end F6
19724 --closed --start a1
END
}

@test "a row of holes is part of the board that classes go by" {
    prints 4696 ktour count 5x6 --classes -q
    prints 9392 ktour count 6x6 --remove 'a6 b6 c6 d6 e6 f6' --classes -q
}

@test "1x1 has one tour under every convention, and no closed one" {
    for option in --open --strictly-open --undirected --classes --numbered --by-start; do
        prints 1 ktour count 1 -q "$option"
    done
    prints 0 ktour count 1 -q --closed
}

@test "JSON has the counts as strings, and how they were got" {
    ktour count 6x6 --format json --threads 1 --engine backtrack >out.json
    prints '["6637920","2963928","9862",6,"backtrack",1,1,"number","string"]' jq -c '[
        .counts.open.directed, .counts.strictly_open.undirected, .counts.closed.undirected,
        .problem.rows, .engine, .threads, .ranks, (.time | type), (.version | type)]' out.json
    ktour count 5x5 --remove a1 --closed --by-start --format json >out.json
    prints '[["closed"],null,[[4,0]]]' jq -c '[(.counts | keys), .by_start[4][0], .problem.holes]' out.json
}

@test "--by-start gives a grid" {
    prints $'304   0  56   0 304\n  0  56   0  56   0\n 56   0  64   0  56\n  0  56   0  56   0\n304   0  56   0 304' \
        ktour count 5 --by-start -q
    prints $'2,0,0,2\n4,0,0,4\n2,0,0,2' ktour count 3x4 --by-start --format csv
    exits 0 ktour count 5 --by-start --remove e5
    contains "$output" " #"
}

@test "a proof answers at once, whatever the size" {
    prints 0 ktour count 30001x30001 --closed -q
    prints 0 ktour count 4x100000000 --closed -q
    prints 0 ktour count 20000 --remove 'b3 c2' -q
    prints 0 ktour count 1000 --leaper camel -q
    exits 0 ktour count 7 --closed
    contains "$output" "25 squares"
}

@test "a hopeless count is refused, and a long one needs a way to end" {
    refuses 2 "hopeless" ktour count 14x14
    contains "$stderr" "years"
    refuses 2 "hopeless" ktour count 12 --ledger l --time-limit 1h
    [[ ! -e l ]]
    refuses 2 "--ledger" ktour count 8 --engine backtrack --threads 2
    refuses 75 "stopped" ktour count 10 -q --force --time-limit 0.3
    refuses 2 "256 squares" ktour count 3x100 --engine backtrack
    refuses 2 "squares" ktour count 5000
    refuses 2 "\`find\`" ktour count 100
}

@test "counts are exact beyond 128 bits" {
    prints "$(awk -F '\t' '$1 == "5x40" { print $3 }' "$KTOUR_SOURCE/tests/data/published-counts.tsv")" \
        ktour count 40x5 --closed -q
    # A wazir has 2^(n/2 - 1) cycles on three rows.
    prints 803469022129495137770981046170581301261101496891396417650688 \
        ktour count 3x400 --leaper wazir --closed -q
}

@test "--verify says which way it recounted" {
    exits 0 ktour count 5x6 --verify --engine backtrack
    contains "$output" "other engine, sweep"
    prints 37568 ktour count 5x6 --verify --engine sweep -q
    contains "$stderr" "other engine, backtrack"
    exits 0 ktour count 3x100 --closed --verify
    contains "$output" "a different sweep"
}

@test "--memory bounds the whole process" {
    [[ -z ${KTOUR_SANITIZED-} ]] || skip "a sanitizer takes memory of its own"
    prints 6637920 /usr/bin/time -f %M ktour count 6x6 -q
    ((stderr < 32 * 1024))
    prints 36122108 /usr/bin/time -f %M ktour count 5x8 -q --engine backtrack --memory 10M
    ((stderr < 10 * 1024))
    prints 779938932 /usr/bin/time -f %M ktour count 6x7 -q --engine sweep --memory 12M
    ((stderr < 12 * 1024))
    exits 0 /usr/bin/time -f %M ktour count 3x100 --by-start -q --memory 16M
    ((stderr < 16 * 1024))
    refuses 2 "too little memory" ktour count 3x2000 --by-start --memory 16M
}

@test "--progress writes plain lines to a log, and a terminal gets a bar" {
    start ktour count 7x7 --engine backtrack --progress
    eventually grep -q "% counted" stderr
    kill -TERM "$started"
    ends_with 75
    [[ ! -s stdout && $(<stderr) != *$'\r'* ]]
    TERM=xterm start script -qefc 'echo $$ >pid; exec ktour count 7x7 --engine backtrack' /dev/null
    eventually grep -q ETA stdout
    kill -TERM "$(<pid)"
    ends_with 75
}

@test "bad input is refused in one line that names the cause" {
    refuses 2 "6y6" ktour count 6y6
    refuses 2 "squares" ktour count 99999999999x9
    refuses 2 "3x9..4" ktour count 3x9..4
    refuses 2 "leaper" ktour count 5 --leaper bishop
    refuses 2 "leaper" ktour count 5 --leaper 0,0
    refuses 2 "--start" ktour count 5 --start 9,9
    refuses 2 "--start" ktour count 5 --start 'a1 b3'
    refuses 2 "--ledger" ktour count 5 --ledger -
    refuses 2 "z9" ktour count 5 --start z9
    refuses 2 "hole" ktour count 5 --remove a1 --start a1
    refuses 2 "a2" ktour count 5 --prefix 'a1 a2'
    refuses 2 "--closed" ktour count 5 --closed --strictly-open
    refuses 2 "--undirected" ktour count 5 --start a1 --undirected
    refuses 2 "--classes" ktour count 5 --end a1 --classes
    refuses 2 "--numbered" ktour count 5 --directed --numbered
    refuses 2 "--by-start" ktour count 5 --by-start --undirected -q
    refuses 2 "--threads" ktour count 5 --treads 2
    refuses 2 "--threads" ktour count 5 --threads 0
    refuses 2 "--memory" ktour count 5 --memory 1K
    refuses 2 "--memory" ktour count 5 --memory 0
    refuses 2 "too deep" ktour count 8 --split-depth 40 --time-limit 1h
    refuses 2 "--time-limit" ktour count 5 --time-limit soon
    refuses 2 "--offset" ktour count 5 --offset 3
    refuses 2 "--no-progress" ktour count 5 --progress --no-progress
    refuses 2 "board" ktour count
}

@test "-o writes only a result, and a full disk is a failure" {
    prints "" ktour count 5 -q -o out
    refuses 75 "stopped" ktour count 7x7 --engine backtrack --time-limit 0 -o out
    prints 1728 cat out
    prints out ls -I 'separate-stderr*'
}

@test "each command's help has examples" {
    for command in count list estimate merge; do
        exits 0 ktour "$command" --help
        contains "$output" "  ktour $command "
    done
}
