# Shared by submit and the job scripts: their options, the user's environment, and the ledgers.
# shellcheck disable=SC2034 # the settings are for the scripts that source this

jobs_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)

# The same as ktour's.
BAD_INPUT=2 FAILURE=4 INCOMPLETE=75

say() {
    echo "ktour job: $*" >&2
}

# fail STATUS MESSAGE...
fail() {
    say "${@:2}"
    exit "$1"
}

# ask COMMAND ARGUMENT...: the user's filters, formats and choice of cluster are not meant for us.
ask() (
    unset "${!SQUEUE_@}" "${!SINFO_@}" "${!SCONTROL_@}" SLURM_CLUSTERS
    "$@"
)

# node_sizes SINFO-OPTION...: prints the mebibytes and CPUs of each kind of node, the smallest first.
node_sizes() {
    ask sinfo --noheader --exact --format='%m %c' "$@" | grep '^[0-9]' | sort -n
}

# Unsets what a launcher tells a task, where MPI or srun would take it for their own.
forget_step() {
    unset "${!SLURM_STEP@}" "${!SLURM_CPU_BIND@}" "${!SLURM_MEM_BIND@}" SLURM_DISTRIBUTION \
        "${!PMI_@}" "${!PMIX_SERVER_@}" "${!PMIX_DSTORE_@}" PMIX_{RANK,NAMESPACE} "${!OMPI_COMM_WORLD_@}"
}

absolute() {
    [[ $1 == /* ]] || printf '%s/' "${PWD%/}"
    printf '%s\n' "$1"
}

# need_number OPTION VALUE LEAST
need_number() {
    if [[ ! $2 =~ ^(0|[1-9][0-9]{0,8})$ ]] || (($2 < $3)); then
        fail $BAD_INPUT "$1 takes a whole number from $3, not '$2'"
    fi
}

# set_option OPTION VALUE
set_option() {
    [[ $2 == *[![:space:]]* ]] || fail $BAD_INPUT "$1 needs a value"
    case $1 in
    --dir) run_dir=$2 ;;
    --setup) setup_file=$(absolute "$2") ;;
    --ktour) ktour=$2 ;;
    --launcher) read -ra launcher <<<"$2" ;;
    --shards) need_number "$@" 1 && shards=$2 ;;
    --at-once) need_number "$@" 1 && at_once=$2 ;;
    --requeues) need_number "$@" 0 && requeues=$2 ;;
    --margin) need_number "$@" 1 && margin=$2 ;;
    esac
    job_options+=("$1=$2")
}

# read_options [OPTION...] [SCHEDULER-OPTION... --] BOARD [COUNT-OPTION...]
read_options() {
    run_dir=ktour-run setup_file='' ktour='' shards='' at_once='' requeues=20 margin=30
    memory='' wants_all_memory=false launcher=() job_options=() scheduler_options=() count_options=()
    while (($#)) && [[ $1 != -- ]]; do
        case ${1%%=*} in
        --dir | --setup | --ktour | --launcher | --shards | --at-once | --requeues | --margin)
            if [[ $1 == *=* ]]; then
                set_option "${1%%=*}" "${1#*=}"
            else
                set_option "$1" "${2-}"
                shift
            fi
            ;;
        --script) ;;
        --all-memory) wants_all_memory=true ;; # from submit: Slurm does not show --mem=0
        *) count_options+=("$1") ;;
        esac
        shift
    done
    if (($#)); then
        scheduler_options=("${count_options[@]}")
        count_options=("${@:2}")
    fi
    run_dir=$(absolute "$run_dir")
    sort_count_options "${count_options[@]}"
}

# Picks out what `ktour merge` needs to print the result as asked.
sort_count_options() {
    (($#)) || fail $BAD_INPUT "no board is given; see $jobs_dir/submit --help"
    report_options=()
    while (($#)); do
        case $1 in
        --ledger | --ledger=* | --shard | --shard=* | --output | --output=* | -o* | -qo*)
            fail $BAD_INPUT "leave out $1: the ledgers and the result go into --dir"
            ;;
        --verify)
            fail $BAD_INPUT "--verify cannot resume; run \`ktour merge --verify\` on the finished ledgers"
            ;;
        -q | --quiet | --directed | --undirected | --numbered | --classes | --format=* | --offset=*)
            report_options+=("$1")
            ;;
        --format | --offset) report_options+=("$1=${2-}") ;;
        esac
        shift
    done
}

# Sets $set_up_names to the variables of the environment that it sets or changes.
load_setup() {
    set_up_names=()
    [[ -n $setup_file ]] || return 0
    [[ -f $setup_file && -r $setup_file ]] || fail $BAD_INPUT "cannot read --setup $setup_file"
    local start_dir=$PWD name
    local -A before
    for name in $(compgen -e); do before[$name]=:${!name}; done
    source_apart || fail $BAD_INPUT "--setup $setup_file failed with status $?"
    set +eu
    cd "$start_dir" || exit $FAILURE
    for name in $(compgen -e); do
        [[ ${before[$name]} == ":${!name}" || $name == OLDPWD ]] || set_up_names+=("$name")
    done
}

# Whatever the file assigns to these names stays in this function.
source_apart() {
    local run_dir ktour launcher shards requeues margin kind jobs_dir start_dir memory name before
    local job may_get_more wants_all_memory
    # shellcheck disable=SC1090 # the user's file
    source "$setup_file"
}

# find_ktour [SUFFIX]: sets $ktour to a program that has ktourSUFFIX beside it. Unless --ktour says
# otherwise, that is the one installed or built with these scripts, or else the one on PATH.
find_ktour() {
    local candidate candidates=("$ktour")
    if [[ -z $ktour && $jobs_dir == */share/ktour/jobs ]]; then
        candidates=("${jobs_dir%/share/ktour/jobs}/bin/ktour" ktour)
    elif [[ -z $ktour ]]; then
        candidates=("${jobs_dir%/*}"{,/build,/build/test,/build/run}/ktour ktour)
    fi
    for candidate in "${candidates[@]}"; do
        if candidate=$(type -P -- "$candidate") && [[ -x $candidate${1-} ]]; then
            ktour=$(absolute "$candidate")
            return
        fi
    done
    fail $BAD_INPUT "cannot find ${ktour:-ktour}${1-}; build it, and name ktour with --ktour FILE"
}

# prepare [SUFFIX]: what every script does once it has read its options.
prepare() {
    load_setup
    find_ktour "$@"
}

# Sets $ledgers to those in the directory.
list_ledgers() {
    local file
    ledgers=()
    for file in "$run_dir"/ledger.jsonl "$run_dir"/shard-*.jsonl; do
        [[ ! -s $file ]] || ledgers+=("$file")
    done
}

# try_count SECONDS LEDGER [OPTION...]: exits with ktour's message if it refuses the count. False if
# the time ran out while it was still reading.
try_count() {
    local message status
    message=$("$ktour" count ${memory:+--memory="$memory"} "${count_options[@]}" --ledger "$2" "${@:3}" \
        --threads 1 --time-limit "$1" 2>&1 >/dev/null </dev/null)
    status=$?
    [[ $message != *'stopped while reading'* ]] || return 1
    ((status == 0 || status == INCOMPLETE)) && return
    # Once there is a plan, a want of memory is this machine's, and says nothing of the job's nodes.
    [[ -s $2 && $message == *'sweep needs '*' of memory'* ]] && return
    echo "$message" >&2
    exit $status
}

# Fails unless the ledgers are those of this count, so that no other count's result is given for it.
check_ledgers() {
    list_ledgers
    ((${#ledgers[@]})) || return 0
    local first=${ledgers[0]} index=${ledgers[0]##*/shard-} shard seconds
    if [[ -z $shards && ${ledgers[-1]} == "$run_dir/ledger.jsonl" ]]; then
        shard=0/1
    elif [[ -n $shards && $first != "$run_dir/ledger.jsonl" ]]; then
        shard=${index%.jsonl}/$shards
    else
        fail $BAD_INPUT "an array and a single job cannot share $run_dir; give another --dir"
    fi
    for seconds in 0 5 60 600; do
        ! try_count $seconds "$first" --shard "$shard" || return 0
    done
    fail $FAILURE "ktour did not get through reading $first"
}

# Saves and prints the result, if the ledgers are complete. They alone decide that: a launcher may
# return 0 for ranks that were stopped. Returns the status of `ktour merge`.
conclude() {
    list_ledgers
    if ((${#ledgers[@]} == 0)); then
        say "incomplete: $run_dir has no ledger yet"
        return $INCOMPLETE
    fi
    # Short names, so that thousands of them fit on a command line.
    (cd "$run_dir" && "$ktour" merge "${report_options[@]}" -o result "${ledgers[@]##*/}") &&
        cat "$run_dir/result"
}
