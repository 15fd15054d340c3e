# bench/run --against: the working tree (command 0) beside a commit (command 1).
# shellcheck disable=SC2154 # bench/run and timing.bash set the rest

# A row is slower if its best time is over TOLERANCE percent and JITTER microseconds longer, and it
# lost all of MOST_ROUNDS rounds or all but one. Two equal programs lose so many one time in fifty.
TOLERANCE=5
JITTER=100
MOST_ROUNDS=9

slower=() unclear=() different=()

# build_commit HASH: leaves its program in $scratch/old. The build is kept for the next time.
build_commit() {
    local directory=build/against/$1
    if [[ ! -d $directory ]]; then
        rm -rf "$directory.new"
        mkdir -p "$directory.new"
        git archive "$1" | tar -x -C "$directory.new"
        mv "$directory.new" "$directory"
    fi
    if [[ ! -x $directory/build/ktour ]]; then
        echo "Building $1 in $directory ..." >&2
        (
            cd "$directory" || exit 4
            configure_in build --disable-shared --without-mpi
            make_in build ktour
        )
    fi
    mkdir "$scratch/old"
    cp "$directory/build/ktour" "$scratch/old"
}

# agree_through FILTER: whether the outputs are the same after it.
agree_through() {
    local i sums=()
    for i in 0 1; do
        sums[i]=$(bash -c "${commands[i]}" 2>/dev/null </dev/null | $1 | cksum) || true
    done
    [[ ${sums[0]} == "${sums[1]}" ]]
}

# compare_answers WORK: a version may find and draw other tours, list them in another order, and
# tell more of their traits.
compare_answers() {
    if ((statuses[0] != statuses[1])); then
        echo DIFFERENT
    elif [[ ${answers[0]} == "${answers[1]}" ]]; then
        echo same
    elif [[ $1 == find* || $1 == *--random* ]]; then
        agree_through "wc -lw" && echo "other tours" || echo DIFFERENT
    elif [[ $1 == check* ]] && agree_through "grep -v -e ^symmetric -e ^magic"; then
        echo "same, but for traits"
    elif [[ $1 == list* ]] && agree_through sort; then
        echo "same, in another order"
    else
        echo DIFFERENT
    fi
}

looks_slower() {
    ((times[0] * 100 > times[1] * (100 + TOLERANCE) && times[0] > times[1] + JITTER))
}

# duel: fills $times and $losses. A row that looks slower gets more rounds to clear itself.
duel() {
    for ((losses = 0; rounds < USUAL_ROUNDS; rounds++)); do duel_round; done
    for (( ; rounds < MOST_ROUNDS; rounds++)); do
        looks_slower || break
        duel_round
    done
}

duel_round() {
    take_turn $((rounds % 2))
    take_turn $((1 - rounds % 2))
    losses=$((losses + (latest[0] > latest[1])))
}

# row_against WORK
row_against() {
    local answer ratio verdict=
    enter cksum "new/ktour $(arguments "$1")" "old/ktour $(arguments "$1")"
    insist_on 0
    if ((statuses[1] == 2)); then
        echo "| \`$1\` | | | | | | refused by $commit |"
        return
    fi
    answer=$(compare_answers "$1")
    [[ $answer != DIFFERENT ]] || different+=("$1")
    duel
    ratio=$(quotient "${times[0]}" "${times[1]}")
    if looks_slower && ((losses >= rounds - 1)); then
        verdict=", slower" slower+=("$1: $ratio")
    elif looks_slower; then
        verdict=", unclear" unclear+=("$1: $ratio, but slower in only $losses of $rounds rounds")
    fi
    echo "| \`$1\` | $(cost 0) | $(cost 1) | $ratio$verdict | $answer |"
}

# name_rows HEADING ROW...
name_rows() {
    (($# > 1)) || return 0
    printf '\n%s:\n' "$1"
    printf '  %s\n' "${@:2}"
}

# compare_with_commit ROW...
compare_with_commit() {
    local row
    describe_machine
    echo "| ktour | Time | Memory | Time of $commit | Memory | Ratio | Answer |"
    echo "|---|---|---|---|---|---|---|"
    for row; do
        row_against "$row"
    done
    name_rows "Too noisy to tell" "${unclear[@]}"
    name_rows "Slower than $commit" "${slower[@]}"
    name_rows "Different answers" "${different[@]}"
    ((${#different[@]} == 0)) || exit 4
    ((${#slower[@]} == 0)) || exit 1
    printf '\nNo row is shown to be slower than %s, and none has a different answer.\n' "$commit"
}
