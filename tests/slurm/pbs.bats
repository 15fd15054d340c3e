# jobs/mpi.pbs. There is no PBS here: two stand-ins set its variables as its manuals describe.
# shellcheck disable=SC2154 # bats's `run` sets stderr

load helpers

# pretend_pbs WALLTIME: a qsub that runs a copy of the script at once, in another directory.
pretend_pbs() {
    mkdir -p pbs
    PATH=$PWD/pbs:$PATH
    printf '%s\n' localhost localhost >pbs/nodes
    printf '%s\n' '#!/bin/sh' "echo '    Resource_List.walltime = $1'" >pbs/qstat
    cat >pbs/qsub <<'EOF'
#!/bin/bash
export PBS_O_WORKDIR=$PWD PBS_JOBID=7.server PBS_NODEFILE=${0%/*}/nodes OMP_NUM_THREADS=1
cd "${0%/*}" && echo "${*:1:$#-1}" >options && cp "${!#}" script
bash script >job.log 2>&1
echo $? >status
echo "$PBS_JOBID"
EOF
    chmod +x pbs/qsub pbs/qstat
}

@test "the PBS script counts on the nodes it is given, and keeps text as text" {
    pretend_pbs 100:00:00
    exits 0 submit pbs --dir "$AWKWARD" -A physics -l select=2 -- 5x6 --remove 'a1 4,1' -q
    contains "$stderr" "submitted job 7.server"
    prints "-A physics -l select=2" cat pbs/options
    prints 0 cat pbs/status
    prints "$(ktour count 5x6 --remove 'a1 4,1' -q)" cat "$AWKWARD/result"
    contains "$(<pbs/job.log)" "-n 2 --hostfile $PWD/pbs/nodes"
    contains "$(<pbs/job.log)" "--threads 1 --time-limit 3599"
}

@test "the PBS script spreads its ranks, and gives them the setup and their memory" {
    pretend_pbs 1:00:00
    echo 'export SITE_LIBRARY=here' >setup.sh
    submit pbs --setup setup.sh -l select=1:mpiprocs=2:mem=1gb -- 5x5 -q
    prints 1728 cat ktour-run/result
    [[ $(<pbs/job.log) == *"--map-by node "*"-x SITE_LIBRARY "*"--memory 512M"* ]]
}

@test "the PBS script stops before the walltime" {
    pretend_pbs 00:00:32
    submit pbs -- 7x7 --engine backtrack -q
    prints 75 cat pbs/status
    contains "$(<pbs/job.log)" "ktour: stopped"
    [[ ! -e ktour-run/result ]]
}
