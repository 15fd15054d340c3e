# For tests that interrupt a count, or tamper with its ledger.

# A count that records units at once, and would go on for minutes.
# shellcheck disable=SC2034 # for the tests
endless=(7x7 -q --engine backtrack --split-depth 8)

# start COMMAND...: in the background as $started, writing to the files stdout and stderr.
start() {
    "$@" >stdout 2>stderr </dev/null 3>&- &
    started=$!
}

teardown() {
    local job
    for job in $(jobs -rp); do
        [[ $job != "${started-}" ]] || kill "$job"
    done
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        if ((SECONDS > deadline)); then
            echo "never came true: $*"
            cat stderr
            return 1
        fi
        sleep 0.01
    done
}

has_records() {
    [[ -e $1 ]] && (($(wc -l <"$1") > $2))
}

# await_records LEDGER COUNT
await_records() {
    eventually has_records "$@"
}

is_gone() {
    [[ $(ps -o state= -p "$1") == ?(Z) ]]
}

# ends_with STATUS: of the started process.
ends_with() {
    local status=0
    eventually is_gone "$started" || return
    wait "$started" || status=$?
    if [[ $status != "$1" ]]; then
        echo "status $status instead of $1: $(<stderr)"
        return 1
    fi
}

# crc_of TEXT: gzip's trailer holds the same CRC-32 as a ledger.
crc_of() {
    printf %s "$1" | gzip | tail -c 8 | od -An -N4 -tx4 --endian=little | tr -d ' '
}

# forge LEDGER [DIGITS]: the ledger with more tours in its first record, or a number of so many
# digits, under a right checksum.
forge() {
    local header body
    header=$(head -n 1 "$1" | grep -o '"problem".*,"crc"')
    body=$(sed -n 2p "$1" | jq -c --argjson digits "${2-0}" 'del(.crc) | .seconds = 0.5 |
        .tallies[] |= if $digits > 0 then "8" * $digits elif length > 12 then "80" + . else tonumber + 80 | tostring end')
    body=${body%\}}
    head -n 1 "$1"
    # The checksum runs on from the problem and the plan.
    printf '%s,"crc":"%s"}\n' "$body" "$(crc_of "${header%,\"crc\"}$body")"
    tail -n +3 "$1"
}

# reseal LEDGER FILTER: the ledger with its header changed by jq, under a right checksum. Its id
# stays, and so its records stay sound.
reseal() {
    local body
    body=$(head -n 1 "$1" | jq -c "del(.crc) | $2")
    printf '%s,"crc":"%s"}\n' "${body%\}}" "$(crc_of "${body%\}}")"
    tail -n +2 "$1"
}
