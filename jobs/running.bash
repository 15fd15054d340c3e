# Shared by the job scripts: running a count until it is finished or time is up, and requeueing it.

# shellcheck source=jobs/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"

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
    [[ -z $SLURM_JOB_ID || $2 == --script=* ]] || drop_inherited
    # The bare id of an array's last task would stand for the whole array.
    job=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
    prepare "$1"
    unset SLURM_CLUSTERS # or srun and scontrol would look for this job there
    mkdir -p "$run_dir" || exit $FAILURE
}

# Sets $description to what Slurm says of this job. A busy controller gets a few chances.
describe_job() {
    local id=$SLURM_JOB_ID pause
    [[ $id != "$SLURM_ARRAY_JOB_ID" ]] || id+=_$SLURM_ARRAY_TASK_ID
    for pause in 0 1 10 30; do
        sleep $pause
        description=$(ask scontrol --details show job "$id") && return
    done
    fail $FAILURE "Slurm does not say what this job was given"
}

# described FIELD: its first value, past the line with the job's name.
described() {
    [[ ${description#*$'\n'} =~ [[:space:]]$1=([^[:space:]]*) ]] && echo "${BASH_REMATCH[1]}"
}

# Slurm sets a variable only for an option that the job has. Any other came through sbatch from the job
# that this one was submitted in; submit lets none through.
drop_inherited() {
    describe_job
    [[ -z $SLURM_STEP_ID ]] || forget_step
    [[ $description == "JobId=$SLURM_JOB_ID ArrayJobId="* ]] || unset "${!SLURM_ARRAY_@}"
    [[ $(described Restarts) != 0 ]] || unset SLURM_RESTART_COUNT
    if [[ $(described NtasksPerN:B:S:C) != [1-9]* ]]; then
        unset SLURM_NTASKS_PER_NODE
        (($(described NumTasks | tr -cd 0-9) + 0 > SLURM_JOB_NUM_NODES)) || unset SLURM_NTASKS SLURM_NPROCS
    fi
    [[ $(described NtasksPerN:B:S:C) != *:\* ]] || unset SLURM_NTASKS_PER_CORE
    [[ $(described ReqB:S:C:T) != *:\* ]] || unset SLURM_THREADS_PER_CORE
    # Slurm shows 1 whether or not it was asked for.
    [[ $(described CPUs/Task) != 1 ]] || unset SLURM_CPUS_PER_TASK
    [[ -n $(described TresPerTask) ]] || unset SLURM_TRES_PER_TASK
    [[ -n $(described 'TresPer[A-Za-z]*') ]] || unset "${!SLURM_GPUS@}" SLURM_{CPUS,MEM,NTASKS}_PER_GPU
    [[ $(described MinMemoryCPU) == [1-9]* ]] || unset SLURM_MEM_PER_CPU
    [[ $(described MinMemoryNode) == [1-9]* ]] || unset SLURM_MEM_PER_NODE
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
    ask squeue --noheader --jobs="$job" --format=%L
}

# numbers_in LIST: the numbers in one like 32(x7),16, the least first.
numbers_in() {
    tr , '\n' <<<"$1" | cut -d '(' -f 1 | sort -n
}

# slurm_memory THREADS PROCESSES-ON-A-NODE: sets $memory to the job's for each, if Slurm tells it.
slurm_memory() {
    local mebibytes=$((SLURM_MEM_PER_CPU ? SLURM_MEM_PER_CPU * $1 : SLURM_MEM_PER_NODE / $2))
    if ((mebibytes == 0)); then
        describe_job
        mebibytes=$(($(least_on_a_node) / $2))
    fi
    # A node whose memory the site has not stated has 1 MB.
    ((mebibytes <= 1)) || memory=${mebibytes}M
}

# Prints the mebibytes of a job that has no amount in its variables, as under --mem=0; else 0.
least_on_a_node() {
    local allotted size cpus
    allotted=$(sed -n 's/^ *Nodes=.* Mem=\([0-9]*\).*/\1/p' <<<"$description" | sort -n | head -n 1)
    # Some sites allot none. Then a node's memory is for a job that asked for it all, or is alone there.
    if ((allotted == 0)) && read -r size cpus < <(node_sizes --all --nodes="$SLURM_JOB_NODELIST"); then
        if $wants_all_memory || ((SLURM_CPUS_ON_NODE >= cpus)); then allotted=$size; fi
    fi
    echo $((allotted))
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
    case $(ask squeue --noheader --jobs="$job" --format=%T) in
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
