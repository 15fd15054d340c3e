# Shared by the job scripts: running a count until it is finished or time is up, and requeueing it.

# shellcheck source=jobs/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"

# The bare id of an array's last task would stand for the whole array.
job=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}

# The warning comes to this script alone, because mpirun's ranks would not all get it from Slurm.
child='' was_warned=false
pass_on_warning() {
    was_warned=true
    [[ -z $child ]] || kill -USR1 "$child" 2>/dev/null
}
trap pass_on_warning USR1

# begin SUFFIX ARGUMENT...: reads the script's arguments, and gets ready to run ktourSUFFIX.
begin() {
    read_options "${@:2}"
    ((${#scheduler_options[@]} == 0)) ||
        fail $BAD_INPUT "unknown option '${scheduler_options[0]}'; sbatch's go before the script"
    prepare "$1"
    mkdir -p "$run_dir" || exit $FAILURE
}

# time_limit [[DAYS-]HOURS:]MINUTES:SECONDS: that less the margin, for --time-limit.
time_limit() {
    if [[ ! $1 =~ ^((([0-9]+)-)?([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
        echo UNLIMITED
        return
    fi
    local field=("${BASH_REMATCH[@]}")
    local hours=$((10#0${field[3]} * 24 + 10#0${field[4]}))
    local seconds=$(((hours * 60 + 10#${field[5]}) * 60 + 10#${field[6]} - margin))
    echo $((seconds > 1 ? seconds : 1))
}

slurm_time_left() {
    squeue --noheader --jobs="$job" --format=%L
}

# numbers_in LIST: the numbers in one like 32(x7),16, the least first.
numbers_in() {
    tr , '\n' <<<"$1" | cut -d '(' -f 1 | sort -n
}

# slurm_memory THREADS PROCESSES-ON-A-NODE: the job's memory for each, if Slurm tells it.
slurm_memory() {
    local mebibytes=$((SLURM_MEM_PER_CPU ? SLURM_MEM_PER_CPU * $1 : SLURM_MEM_PER_NODE / $2))
    ((mebibytes == 0)) || echo "${mebibytes}M"
}

# progress_of LEDGER: changes with each record, and with each checkpoint that has come further.
progress_of() {
    if [[ -f $1 ]]; then tail -n +2 "$1" | wc -l; else echo 0; fi
    stat --format='%i %y' "$1".*.checkpoint 2>/dev/null
}

# warned_early LIMIT SECONDS-USED: by more than the minute that Slurm's own warning may be early.
warned_early() {
    $was_warned && { [[ $1 == UNLIMITED ]] || (($2 + 60 < $1)); }
}

# count LEDGER THREADS TIME-LEFT COMMAND...: COMMAND ends in `count`, or in options for it.
# Sets $count_status, and $outlook for an unfinished count: go-on, needs-time or failed.
count() {
    local ledger=$1 before limit began=$SECONDS progress=--progress
    before=$(progress_of "$ledger")
    limit=$(time_limit "$3")
    [[ " ${count_options[*]} " != *' --no-progress '* ]] || progress=--no-progress
    local command=("${@:4}" --ledger "$ledger" --threads "$2" --time-limit "$limit" "$progress"
        ${memory:+--memory "$memory"} "${count_options[@]}")
    say "$(date '+%F %T') on $HOSTNAME:$(printf ' %q' "${command[@]}")"

    # In the background, or the trap would have to wait for its end. conclude prints the result.
    "${command[@]}" >/dev/null &
    child=$!
    ! $was_warned || pass_on_warning
    while kill -0 "$child" 2>/dev/null; do
        wait "$child"
    done
    wait "$child"
    count_status=$? child=''

    # A run that had its chance and saved nothing would only do the same again.
    if [[ $(progress_of "$ledger") != "$before" ]] || warned_early "$limit" $((SECONDS - began)); then
        outlook=go-on
    elif $was_warned || ((count_status == INCOMPLETE)); then
        outlook=needs-time
    else
        outlook=failed
    fi
}

# Ends a job whose count is unfinished.
requeue_or_give_up() {
    if [[ $outlook == failed ]]; then
        fail $((count_status ? count_status : FAILURE)) \
            "the count ended with status $count_status and made no progress; not requeued"
    fi
    local restarts=${SLURM_RESTART_COUNT:-0} advice="submit the same command to resume"
    # scancel may reach the ranks before this script, and a requeue would undo it.
    case $(squeue --noheader --jobs="$job" --format=%T) in
    COMPLETING | CANCELLED) fail $INCOMPLETE "ended by Slurm; $advice" ;;
    esac
    [[ $outlook == go-on ]] || fail $INCOMPLETE \
        "nothing could be saved in this run, so it is not requeued; submit it again with more time"
    ((restarts < requeues)) || fail $INCOMPLETE "unfinished after $restarts requeues; $advice"
    say "requeue $((restarts + 1)) of at most $requeues"
    scontrol requeue "$job" || say "Slurm would not requeue this job; $advice"
    exit $INCOMPLETE
}

# Ends a job that has the whole count in one ledger.
finish() {
    conclude
    local status=$?
    ((status == INCOMPLETE)) || exit $status
    requeue_or_give_up
}

# complete_mpirun RANKS [RANKS-ON-A-NODE]: adds to $launcher what it lacks.
complete_mpirun() {
    local given=${launcher[*],,} name
    # Left to itself, mpirun may bind all the threads of a rank to one core. Unbound, the ranks of a
    # node would each pin their threads to its first cores.
    if [[ ! $given =~ -bind-to|:pe= ]]; then
        launcher+=(--bind-to none)
        export OMP_PROC_BIND=false
    fi
    # It also fills a node's cores with ranks before it goes on to the next.
    local is_placed=false
    [[ ! $given =~ -map-by|-npernode|-pernode|-ppn|-rankfile && ${launcher[*]} != *' -N '* ]] || is_placed=true
    if [[ $("${launcher[0]}" --version 2>&1) =~ Open\ ?(MPI|RTE) ]]; then
        $is_placed || launcher+=(--map-by node)
        # Over ssh it passes on only the variables that it is told to; MPICH's passes on all.
        for name in LD_LIBRARY_PATH OMP_PROC_BIND "${set_up_names[@]}"; do
            [[ ! -v $name ]] || launcher+=(-x "$name")
        done
    elif [[ -n ${2-} ]] && ! $is_placed; then
        launcher+=(-ppn "$2")
    fi
    launcher+=(-n "$1")
}
