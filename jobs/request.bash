# For submit: the memory that a job will have, as far as the options for sbatch or qsub tell.
# shellcheck disable=SC2034,SC2154 # the settings are submit's

# slurm_option LONG [SHORT]: prints the last value that the scheduler's options give it.
slurm_option() {
    local word previous='' value=''
    for word in "${scheduler_options[@]}"; do
        if [[ $previous == "$1" || $previous == "${2-$1}" ]]; then
            value=$word
        elif [[ $word == "$1"=* ]]; then
            value=${word#*=}
        elif [[ -n ${2-} && $word == "$2"?* ]]; then
            value=${word#"$2"}
        fi
        previous=$word
    done
    printf '%s\n' "$value"
}

# slurm_number LONG [SHORT]: that value, or 1.
slurm_number() {
    slurm_option "$@" | grep -x '[1-9][0-9]*' || echo 1
}

# bytes_in SIZE UNIT: UNIT is that of a bare number. PBS also counts in words, of 8 bytes.
bytes_in() {
    local -A shift_of=([b]=0 [k]=10 [m]=20 [g]=30 [t]=40 [p]=50)
    [[ ${1,,} =~ ^([0-9]+)([kmgtp]?)(b?|w)$ ]] || return 0
    local bytes=$((10#${BASH_REMATCH[1]} << ${shift_of[${BASH_REMATCH[2]:-$2}]}))
    if [[ ${BASH_REMATCH[3]} == w ]]; then echo $((bytes * 8)); else echo $bytes; fi
}

# Sets $bytes to what sbatch is asked for a process, and $may_get_more unless that is all it will have.
read_slurm_memory() {
    local per_node per_cpu cpus
    per_node=$(slurm_option --mem) per_cpu=$(slurm_option --mem-per-cpu)
    [[ -n $per_node$per_cpu ]] || per_node=$SBATCH_MEM_PER_NODE per_cpu=$SBATCH_MEM_PER_CPU
    per_node=$(bytes_in "$per_node" m) per_cpu=$(bytes_in "$per_cpu" m)
    cpus=$(slurm_number --cpus-per-task -c)
    bytes=$((per_cpu ? per_cpu * cpus : per_node / $(slurm_number --ntasks-per-node)))
    [[ $per_node$per_cpu != 0 ]] || job_options+=(--all-memory)
    ((bytes > 0)) || may_get_more=true
    if [[ -v SBATCH_EXCLUSIVE || " ${scheduler_options[*]}" == *' --exclusive'* ]]; then
        ((per_cpu == 0 || cpus > 1)) || may_get_more=true
    fi
}

# Prints the memory for a process on the largest node that the job could get.
most_memory() {
    local clusters partition size where=(--all)
    clusters=$(slurm_option --clusters -M) partition=$(slurm_option --partition -p)
    : "${clusters:=${SLURM_CLUSTERS:-$SBATCH_CLUSTERS}}" "${partition:=$SBATCH_PARTITION}"
    [[ -z $partition ]] || where=(--partition="$partition")
    read -r size _ < <(node_sizes "${where[@]}" ${clusters:+--clusters="$clusters"} | tail -n 1)
    ((size <= 1)) || echo "$((size / $(slurm_number --ntasks-per-node)))M"
}

# Prints the resources that qsub's -l options name, one to a line.
pbs_resources() {
    local word previous=''
    for word in "${scheduler_options[@]}"; do
        [[ $previous != -l && $word != -l?* ]] || tr , '\n' <<<"${word#-l}" | tr -d ' '
        previous=$word
    done
}

# pbs_value NAME RESOURCES: the last value of NAME in a list with colons or line ends.
pbs_value() {
    tr : '\n' <<<"$2" | sed -n "s/^$1=//p" | tail -n 1
}

# Prints the bytes for the rank that has least, if qsub is asked for any. The ranks of a chunk share
# its mem, all ranks share the job's, and pmem is for each.
pbs_bytes() {
    local resources chunks chunk copies ranks all_ranks=0 bytes shares=()
    resources=$(pbs_resources)
    IFS=+ read -ra chunks < <(sed -En 's/^(select|nodes)=//p' <<<"$resources" | tail -n 1)
    for chunk in "${chunks[@]}"; do
        copies=1 ranks=1
        [[ ! $chunk =~ ^0*([1-9][0-9]*)(:|#|$) ]] || copies=${BASH_REMATCH[1]}
        [[ ! :$chunk =~ :(mpiprocs|ppn)=([0-9]+) ]] || ranks=$((10#${BASH_REMATCH[2]}))
        all_ranks=$((all_ranks + copies * ranks))
        bytes=$(bytes_in "$(pbs_value mem "$chunk")" b)
        ((bytes == 0 || ranks == 0)) || shares+=($((bytes / ranks)))
    done
    resources=$(grep -Ev '^(select|nodes)=' <<<"$resources")
    bytes=$(bytes_in "$(pbs_value mem "$resources")" b)
    ((bytes == 0 || ${#shares[@]})) || shares=($((bytes / (all_ranks ? all_ranks : 1))))
    bytes=$(bytes_in "$(pbs_value pmem "$resources")" b)
    ((bytes == 0)) || shares+=("$bytes")
    printf '%s\n' "${shares[@]}" | sort -n | head -n 1
}

# Sets $memory to what the scheduler's options ask for a process, if they name an amount.
read_memory() {
    local bytes
    may_get_more=false
    if [[ $kind == pbs ]]; then bytes=$(pbs_bytes); else read_slurm_memory; fi
    ((bytes == 0)) || memory=$((bytes >> 20))M
    ((bytes == 0 || bytes >> 20)) || memory=$bytes
}
