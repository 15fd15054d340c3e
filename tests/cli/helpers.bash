# Shared by the bats tests. Each test runs in an empty directory, with the built programs on PATH.
# shellcheck disable=SC2154 # bats's `run` sets status, output and stderr

bats_require_minimum_version 1.5.0

setup() {
    PATH=$KTOUR_BUILD:$PATH
    cd "$BATS_TEST_TMPDIR" || return
}

# exits STATUS COMMAND...: runs the command, leaving $output and $stderr, and checks its status.
exits() {
    local expected=$1
    shift
    run --separate-stderr "$@"
    if [[ $status != "$expected" ]]; then
        echo "status $status instead of $expected from: $*"
        return 1
    fi
}

# contains TEXT PART
contains() {
    if [[ $1 != *"$2"* ]]; then
        echo "'$2' is missing from: $1"
        return 1
    fi
}

# prints TEXT COMMAND...: the command succeeds and prints exactly TEXT.
prints() {
    local expected=$1
    shift
    exits 0 "$@" || return
    if [[ $output != "$expected" ]]; then
        echo "'$output' instead of '$expected' from: $*"
        return 1
    fi
}

# refuses STATUS CAUSE COMMAND...: nothing on stdout, and one line on stderr that names the cause.
refuses() {
    local expected=$1 cause=$2
    shift 2
    exits "$expected" "$@" && contains "$stderr" "$cause" && [[ -z $output && $stderr != *$'\n'* ]]
}
