#!/usr/bin/env bats
# Command lines that would lose a file or a result, or ask two things at once.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

@test "no command writes over a file that it reads" {
    printf 'a b\nb c\n' >graph
    printf '...\n.#.\n...\n' >board
    printf '1 . .\n. # .\n. . .\n' >clues
    ktour find 5 -o tour
    ln -s tour link
    cat graph board clues tour >before
    for command in find count list estimate check show; do
        for input in graph board clues; do
            refuses 2 "would replace the $input" ktour "$command" "--$input" "$input" -o "./$input" </dev/null
        done
    done
    refuses 2 "would replace the tour" ktour show tour -o link
    # shellcheck disable=SC2094 # the very mistake
    refuses 2 "would replace the graph" ktour find --graph - -o graph <graph
    cmp before <(cat graph board clues tour)
    exits 2 ktour check -o /dev/null </dev/null
    [[ $stderr != *replace* ]]
}

@test "a finished count that cannot be written goes to standard error" {
    ktour count 5 --ledger l
    for command in "count 5" "merge l"; do
        # shellcheck disable=SC2086 # several words
        exits 4 ktour $command -q -o /dev/full
        [[ $stderr == *$'\n1728\n'*"No space"* ]]
    done
    exits 4 sh -c 'ktour count 5 -q >/dev/full'
    contains "$stderr" 1728
}

@test "a range that fills the disk keeps the rows so far, and the file as it was" {
    echo old >out
    # shellcheck disable=SC2016 # for the inner shell, whose limit must not cut off the message
    exits 4 bash -c 'ulimit -f 1; "$@" 2>&1 | cat; exit "${PIPESTATUS[0]}"' - ktour count 3x4..200 -q -o out
    grep -v ^ktour <<<"$output" >rows
    (($(wc -c <rows) > 1024))
    cmp rows <(ktour count 3x4..200 -q | head -n "$(wc -l <rows)")
    prints old cat out*
}

@test "an option that says what is asked takes one value" {
    refuses 2 "--wrap both" ktour count 4 --wrap rows --wrap cols
    refuses 2 "--by-symmetry" ktour count 4 --symmetry flip-rows --symmetry flip-cols
    refuses 2 "join them with +" ktour count 4 --leaper 0,1 --leaper 1,1
    for option in start end prefix board holes graph clues size; do
        refuses 2 "--$option is given twice" ktour check - "--$option" a1 "--$option" b3
    done
    refuses 2 "--tour is given twice" ktour check - --tour 1 --tour 2
    refuses 2 "--shard is given twice" ktour count 5 --ledger l --shard 0/2 --shard 1/2
    prints 304 ktour count 5 -q --start a1 --start a1 --threads 1 --threads 2
}

@test "--remove takes squares, and no moves" {
    for move in c3-d5 'c3 -> d5' c3d5 3,2-1,3; do
        refuses 2 "reads as a move" ktour count 6 --remove "$move"
    done
    printf 'a b\nb c\nc d\nd -\n' >g
    exits 2 ktour count --graph g --remove 'a -> b'
    contains "$stderr" "reads as a move"
    prints 2 ktour count --graph g -q --remove 'a - b'
    prints "$(ktour count 5 -q --prefix 'a1 b3')" ktour count 5 -q --prefix a1-b3
}

@test "a tour on one line has the symmetries that move none of its squares" {
    exits 0 ktour count 3x3 --leaper fers --remove 'b3 c3 a2 c2 a1 b1' --by-symmetry -q
    prints "both-diagonals 1" grep -v ' 0$' <<<"$output"
    prints "both-flips 1" grep -v ' 0$' <(ktour count 1x4 --leaper wazir --by-symmetry -q)
    prints "all-eight 1" grep -v ' 0$' <(ktour count 1 --by-symmetry -q)
}

@test "names reach CSV as text, and are read back" {
    local long
    long=+$(printf %099d 0)
    printf '%s\n' "=1+1 @a" "@a -2" "-2 '=1+1" "'=1+1 -b" "-b $long" >g
    ktour list --graph g --start =1+1 -o tours.csv
    prints "''=1+1,'@a,-2,'=1+1,'-b,'$long" cat tours.csv
    prints "=1+1 @a -2 '=1+1 -b $long" ktour show --graph g tours.csv
    ktour find --graph g --start =1+1 -o tour.csv
    cmp tour.csv tours.csv
    exits 0 ktour count --graph g --by-start --format csv
    [[ $output == *"'@a,0"* && $output != *$'\n'[=+@]* ]]
}

@test "a file's name reaches the terminal as text, and the shell as it was" {
    local name=$'g\e[2J\'\n\xff'
    printf 'a b\n' >"$name"
    exits 0 ktour estimate --graph "$name"
    [[ $output$stderr != *$'\e'* ]]
    eval "set -- ${lines[-1]}"
    [[ ${!#} == "--graph=$name" ]]
}
