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

# plans_for MEMORY QSUB-OPTION...
plans_for() {
    submit pbs "${@:2}" -- 5x5 && prints "$1" cat ktour-run/pbs-memory
}

@test "PBS's sizes are read in every unit and place, and shared among the right ranks" {
    pretend_pbs 1:00:00
    echo '#!/bin/sh' >pbs/qsub
    plans_for 32768M -l select=1:mem=34359738368
    plans_for 64M -l select=1:mem=67108864b
    plans_for 512M -l select=1:mem=67108864w
    plans_for 64M -l select=1:mem=65536KB
    plans_for 800M -l select=1:mem=100mw
    plans_for 2097152M -l select=1:mem=2tb
    plans_for 1073741824M -l select=1:mem=1pb
    plans_for 194560M -l ncpus=48,mem=190gb
    plans_for 2048M -l ncpus=4:mem=2gb
    plans_for 3072M -l mem=1gb -lmem=3gb,walltime=1:00:00
    plans_for 2048M -l mem=16gb -l nodes=3:ppn=2+2
    plans_for 4096M -l walltime=1:00:00,select=4:mem=8gb:mpiprocs=2
    plans_for 1024M -l select=mem=8gb+2:mpiprocs=4:mem=4gb+1:mpiprocs=0:mem=1mb
    plans_for 500M -l select=2:mem=4gb -l pmem=500mb
    plans_for '' -l select=2:vmem=4gb -v a:mem=1gb
    refuses 2 "4 KB is too little" submit pbs -l select=1:mem=4096 -- 5x5
}

@test "the ranks of a PBS job share a job-wide mem" {
    pretend_pbs 1:00:00
    submit pbs -l nodes=2,mem=1073741824 -- 5x5 -q
    prints 1728 cat ktour-run/result
    contains "$(<pbs/job.log)" "--memory 512M"
}
