# Sites with several clusters. That takes a database, so stand-ins give the test cluster the name
# `far`, and make the local one and all others empty.
# shellcheck disable=SC2030,SC2031,SC2154 # each test has its own PATH, and `run` sets stderr

load helpers

pretend_clusters() {
    mkdir stand-ins
    cat >stand-ins/sbatch <<'END'
#!/bin/bash
clusters=$SLURM_CLUSTERS words=()
while (($#)); do
    case $1 in
    -M) clusters=$2 && shift ;;
    --clusters=*) clusters=${1#*=} ;;
    *) words+=("$1") ;;
    esac
    shift
done
unset SLURM_CLUSTERS
PATH=${PATH#*:}
if [[ $0 == */sbatch ]]; then
    echo "$clusters" >>asked-for
    id=$(sbatch "${words[@]}") && echo "$id;far"
elif [[ ,$clusters, == *,far,* ]]; then
    squeue "${words[@]}"
fi
END
    chmod +x stand-ins/sbatch
    ln -s sbatch stand-ins/squeue
}

# on_login_node COMMAND...
on_login_node() {
    PATH=$PWD/stand-ins:$PATH "$@"
}

@test "--wait follows an array to the cluster that sbatch chose, and the merge goes there too" {
    pretend_clusters
    prints 37568 on_login_node submit array --wait -M near,far --shards 2 -- 5x6 --engine backtrack -q
    prints $'near,far\nfar' cat asked-for
}

@test "a job on another cluster keeps a second one out of its directory" {
    pretend_clusters
    on_login_node submit node --clusters=far --hold -- 5x5
    local job
    job=$(squeue --noheader --format=%i)
    refuses 2 "in the queue: $job;far" on_login_node submit node --clusters=far -- 5x5
    refuses 2 "in the queue: $job;far" on_login_node submit node -- 5x5
    echo "$job" >ktour-run/job-ids
    SLURM_CLUSTERS=far refuses 2 "in the queue: $job" on_login_node submit node -- 5x5
    echo "$job;near" >ktour-run/job-ids
    exits 0 on_login_node submit node --clusters=far --hold -- 5x5
}

@test "a job asks its own cluster, wherever SLURM_CLUSTERS points" {
    sbatch --export=ALL,SLURM_CLUSTERS=near --nodes=2 --time=60 --output=job.log "$JOBS/mpi.slurm" 5x5 -q
    result_is 1728
    [[ $(<job.log) =~ --time-limit\ [0-9]+ ]]
}
