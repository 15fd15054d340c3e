# Timing commands in turns, so that a slow spell of the machine falls on all. Times are microseconds.
# shellcheck disable=SC2034,SC2154 # results are for the callers; common.bash sets $scratch

# A command that takes so long is timed by its first run, unless it is compared with another commit.
LONG_RUN=30000000
# A turn is as many runs as fit in this time, and at least one.
TURN=300000
USUAL_ROUNDS=3

# enter FILTER COMMAND...: begins a race, and runs each command once. Fills $statuses, $memories,
# $answers (standard output, through the filter) and $messages (the end of standard error).
enter() {
    local filter=$1 i seconds kilobytes
    commands=("${@:2}") rounds=0
    first_times=() times=() latest=() statuses=() memories=() answers=() messages=()
    for i in "${!commands[@]}"; do
        statuses[i]=0
        answers[i]=$(/usr/bin/time -q -f '%e %M' -o "$scratch/time" bash -c "exec ${commands[i]}" \
            2>"$scratch/messages" </dev/null | $filter) || statuses[i]=$?
        messages[i]=$(tail -c 20000 "$scratch/messages")
        read -r seconds kilobytes <"$scratch/time"
        first_times[i]=$((10#${seconds/./} * 10000))
        memories[i]="$(((kilobytes + 1023) / 1024)) MB"
    done
}

# has_run INDEX. Status 3 is a greedy search that got stuck.
has_run() {
    ((statuses[$1] == 0)) || [[ ${statuses[$1]} == 3 && ${commands[$1]} == *--greedy* ]]
}

# insist_on INDEX
insist_on() {
    has_run "$1" || fail 4 "status ${statuses[$1]} from ${commands[$1]}: ${messages[$1]}"
}

# take_turn INDEX: $latest gets the best time of the turn, and $times the best of all.
take_turn() {
    local i=$1
    hyperfine --shell=none --ignore-failure --style none --export-json "$scratch/runs" \
        --runs $((TURN / (first_times[i] + 3000) + 1)) "${commands[i]}" 2>/dev/null
    latest[i]=$(jq --argjson status "${statuses[i]}" \
        '.results[0] | select(all(.exit_codes[]; . == $status)) | .min * 1e6 | ceil' "$scratch/runs")
    [[ ${latest[i]} ]] || fail 4 "the status of ${commands[i]} changed between runs"
    [[ ${times[i]-} && ${times[i]} -le ${latest[i]} ]] || times[i]=${latest[i]}
}

# race: fills $times for the commands that were entered.
race() {
    local i
    for (( ; rounds < USUAL_ROUNDS; rounds++)); do
        for i in "${!commands[@]}"; do
            if ((first_times[i] < LONG_RUN)); then take_turn "$i"; else times[i]=${first_times[i]}; fi
        done
    done
}

# quotient A B: to three digits.
quotient() {
    awk -v a="$1" -v b="$2" 'BEGIN { printf (a / b < 999.5 ? "%.3g" : "%.0f"), a / b }'
}

# cost INDEX: the cells for time and memory.
cost() {
    echo "$(quotient "${times[$1]}" 1e6) s | ${memories[$1]}"
}
