# Shared by the tests that scripts/test-slurm runs inside tests/slurm/sandbox.
# shellcheck disable=SC2034 # the constants are for the tests

load ../cli/helpers

# Every process that these tests can see or signal is then one of the sandbox's.
[[ -n ${KTOUR_SANDBOX-} ]] || {
    echo "run these tests with scripts/test-slurm" >&2
    exit 1
}

JOBS=$KTOUR_SOURCE/jobs
PATIENCE=180 # seconds; only a test that fails waits so long
AWKWARD=$'a b,"c" \'d\' $HOME %j *'

# Long enough to be caught in the middle. The total is in tests/data/published-counts.tsv.
SLOW=(6x8 --closed --engine backtrack -q)
SLOW_TOTAL=55488142

# No ktour on PATH: the scripts must find their own.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# bats shows this only for a test that failed.
teardown() {
    squeue --states=all
    find . -name '*.log' -exec tail -v -n 20 {} +
    scancel --user="$UID"
    eventually queue_is_empty
}

ktour() {
    "$KTOUR_BUILD/ktour" "$@"
}

submit() {
    timeout $PATIENCE "$JOBS/submit" "$@"
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
    local deadline=$((SECONDS + PATIENCE))
    until "$@"; do
        if ((SECONDS > deadline)); then
            echo "still not true: $*"
            return 1
        fi
        sleep 0.05
    done
}

queue_is_empty() {
    local queue
    queue=$(squeue --noheader) && [[ -z $queue ]]
}

# job_has JOB FIELD=VALUE...
job_has() {
    local description field
    description=$(scontrol --oneliner show job "$1")
    for field in "${@:2}"; do
        contains "$description " " $field " || return
    done
}

# job_id N: of the Nth job that submit has queued in the default directory.
job_id() {
    sed -n "$1p" ktour-run/job-ids
}

# has_run LOG THREADS MEMORY
has_run() {
    [[ $(cat "$1") =~ --threads\ $2\ .*--memory\ $3\  ]]
}

# Beside the real ktour, a ktour-mpi that notes its node in ./hosts.
note_hosts() {
    printf '%s\n' '#!/bin/sh' 'hostname >>hosts' "exec '$KTOUR_BUILD/ktour-mpi' \"\$@\"" >ktour-mpi
    chmod +x ktour-mpi
    ln -s "$KTOUR_BUILD/ktour" .
}

has_records() {
    [[ -f $1 ]] && (($(wc -l <"$1") > 10))
}

# freeze LEDGER: holds the count still once it is under way, so that it cannot finish before a
# signal arrives, however long Slurm takes. Sets $frozen to its processes.
freeze() {
    eventually has_records "$1"
    mapfile -t frozen < <(pgrep -f "^[^ ]*/ktour(-mpi)? count .*/$1 ")
    kill -STOP "${frozen[@]}"
    cp "$1" before-interruption
}

# has_signal SET PROCESS SIGNAL: SET is ShdPnd for those pending, or SigIgn for those ignored.
has_signal() {
    local mask
    mask=$(sed -n "s/^$1:\t//p" "/proc/$2/status")
    ((0x$mask >> ($(kill -l "$3") - 1) & 1))
}

# warn JOB: sends now what Slurm sends before the time limit.
warn() {
    scancel --batch --signal=USR1 "$1"
    await_warning
    thaw
}

await_warning() {
    local process
    for process in "${frozen[@]}"; do
        eventually has_signal ShdPnd "$process" USR1
    done
}

thaw() {
    kill -CONT "${frozen[@]}"
}

# stopped_midway LOG: ktour said that it stopped with some of its units done, and not all.
stopped_midway() {
    [[ $(<"$1") =~ stopped\ with\ ([0-9]+)\ of\ ([0-9]+)\ units ]] &&
        ((0 < BASH_REMATCH[1] && BASH_REMATCH[1] < BASH_REMATCH[2]))
}

# went_on LEDGER: what it held when frozen is still there, more has followed, and nothing twice.
went_on() {
    local kept
    kept=$(wc -l <before-interruption)
    cmp <(head -n "$kept" before-interruption) <(head -n "$kept" "$1") &&
        (($(wc -l <"$1") > kept)) &&
        [[ -z $(jq .unit "$1" | sort | uniq -d) ]]
}

# result_is NUMBER: once the jobs have ended.
result_is() {
    eventually queue_is_empty && prints "$1" cat ktour-run/result
}

# survives_warning KIND PROCESSES SUBMIT-OPTION...
survives_warning() {
    submit "$1" "${@:3}" -- "${SLOW[@]}"
    freeze ktour-run/ledger.jsonl
    ((${#frozen[@]} == $2))
    warn "$(job_id 1)"
    finishes_after_requeue "$1"
}

# finishes_after_requeue KIND
finishes_after_requeue() {
    result_is "$SLOW_TOTAL"
    stopped_midway "ktour-run/$1-$(job_id 1).log"
    went_on ktour-run/ledger.jsonl
    job_has "$(job_id 1)" JobState=COMPLETED Restarts=1
}
