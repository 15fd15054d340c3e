# jobs/node.slurm, and what all kinds of job have in common.
# shellcheck disable=SC2154 # bats's `run` sets stderr

load helpers

@test "installed scripts pass on sbatch options, load the setup, and keep text as text" {
    mkdir "$AWKWARD" && cd "$AWKWARD"
    printf '%s\n' '#....' '.....' '.....' '.....' '.....' '.....' >"$AWKWARD.txt"
    echo "echo set up in job \$SLURM_JOB_ID; run_dir=/nowhere; cd /" >"$AWKWARD.sh"
    local problem=(--board "$AWKWARD.txt" --remove 'b6 0,2' --undirected -q)
    local expected
    expected=$(ktour count "${problem[@]}")
    ((expected > 0))

    prints "$expected" "$KTOUR_INSTALLED/share/ktour/jobs/submit" node --wait --dir "$AWKWARD" \
        --setup="$AWKWARD.sh" -A physics --partition second -c 2 -- "${problem[@]}"
    local job
    job=$(<"$AWKWARD/job-ids")
    job_has "$job" JobState=COMPLETED Account=physics Partition=second
    prints "$expected" cat "$AWKWARD/result"
    exits 0 cat "$AWKWARD/node-$job.log"
    contains "$output" "set up in job $job"
    contains "$output" "/installed/bin/ktour count"
    contains "$output" "--threads 2 --time-limit UNLIMITED"
}

@test "sbatch takes the script directly, and another problem gets no result from its ledger" {
    sbatch --export=NONE "$JOBS/node.slurm" 5x5 -q
    result_is 1728
    job=$(sbatch --parsable "$JOBS/node.slurm" 5x6 -q)
    eventually queue_is_empty
    job_has "$job" ExitCode=2:0
    contains "$(<"slurm-$job.out")" "another problem"
}

@test "a warned job requeues itself and finishes" {
    survives_warning node 1
}

@test "a job stops by its own clock, and requeues no more often than allowed" {
    # No warning from Slurm, and a second of the minute to count in.
    exits 75 submit node --wait --requeues 1 --time=1 --margin 59 --signal=B:CONT@1 -- "${SLOW[@]}"
    [[ -z $output && ! -e ktour-run/result ]]
    job_has "$(job_id 1)" JobState=FAILED ExitCode=75:0 Restarts=1
    prints 2 grep -c -e '--time-limit 1 ' ktour-run/node-*.log
    prints 2 grep -c '^ktour: stopped' ktour-run/node-*.log
}

@test "a job whose whole time saves nothing asks for more, and is not requeued" {
    exits 75 submit node --wait --time=1 --margin 58 -- 7x7 --split-depth 0
    contains "$stderr" "submit it again with more time"
    job_has "$(job_id 1)" JobState=FAILED ExitCode=75:0 Restarts=0
}

@test "a job that finished no unit, but has a checkpoint, is requeued" {
    submit node --time=1 --margin 57 --mem=8G -- 7x200 --closed
    eventually job_has "$(job_id 1)" Restarts=1
    [[ -e ktour-run/ledger.jsonl.0.checkpoint && $(wc -l <ktour-run/ledger.jsonl) == 1 ]]
}

@test "a job that is warned long before its time is requeued, though it saved nothing" {
    submit node --time=60 -- 7x7 --split-depth 0
    eventually test -s ktour-run/ledger.jsonl
    scancel --batch --signal=USR1 "$(job_id 1)"
    eventually job_has "$(job_id 1)" Restarts=1
}

@test "a copied script finds the rest of the job beside it or on PATH, or says why not" {
    cp "$JOBS/node.slurm" mine.sh
    sbatch --wait --output=job.log mine.sh --dir a/b 5x5 -q || true
    contains "$(<job.log)" "needs ktour's jobs/ on PATH"
    PATH=$JOBS:$PATH sbatch mine.sh --dir ./ktour-run 5x5 -q
    result_is 1728
    cp "$JOBS"/*.bash .
    sbatch mine.sh --ktour "$KTOUR_BUILD/ktour" --dir ./ktour-run 5x5 -q --undirected
    result_is 864
}

@test "days and hours count toward the time limit" {
    prints 1728 submit node --wait --time=1-08:09:00 --margin 100 -- 5x5 -q
    [[ $(cat ktour-run/node-*.log) =~ --time-limit\ ([0-9]+) ]]
    local limit=$(((32 * 60 + 9) * 60 - 100))
    ((limit - 60 < BASH_REMATCH[1] && BASH_REMATCH[1] <= limit))
}

@test "a finished count is printed, not submitted again" {
    mkdir ktour-run
    ktour count 5x6 --ledger ktour-run/ledger.jsonl
    prints 18784 submit node -- 5x6 -q --undirected
    contains "$stderr" "nothing was submitted"
    exits 0 submit mpi -- 5x6 --format json
    prints 37568 jq -r .counts.open.directed ktour-run/result
    refuses 2 "another problem" submit node -- 5x7
    refuses 2 "cannot share" submit array --shards 2 -- 5x6
    [[ ! -e ktour-run/job-ids ]]
}

@test "a directory takes no second submission while its job is in the queue" {
    submit node --hold -- 5x5
    refuses 2 "still has jobs in the queue: $(job_id 1)" submit node -- 5x5
}

@test "mistakes are refused before anything is queued" {
    refuses 2 "did you mean --closed?" submit node -- 6x6 --closd
    refuses 2 "z9" submit mpi -- 6x6 --start z9
    refuses 2 "missing.txt" submit array --shards 2 -- --board missing.txt
    refuses 2 "14x14" submit node -- 5..14:9
    refuses 2 "hopeless" submit node -- 12x12
    refuses 2 "no board" submit node --time=5 --
    refuses 2 "node, mpi, array or pbs" submit 6x6
    refuses 2 "needs --shards" submit array -- 6x6
    refuses 2 "for an array" submit mpi --shards 2 -- 6x6
    refuses 2 "whole number from 1, not '1+1'" submit array --shards 1+1 -- 6x6
    refuses 2 "--dir needs a value" submit node 6x6 --dir
    refuses 2 "backslash" submit node --dir 'a\b' -- 6x6
    refuses 2 "leave out --array=0-3" submit node --array=0-3 -- 6x6
    refuses 2 "leave out --ledger" submit node -- 6x6 --ledger mine.jsonl
    refuses 2 "--verify" submit node -- 6x6 --verify
    refuses 2 "cannot read --setup" submit node --setup missing.sh -- 6x6
    echo false >broken.sh
    refuses 2 "broken.sh failed" submit node --setup broken.sh -- 6x6
    refuses 2 "cannot find ./ktour" submit node --ktour ./ktour -- 6x6
    cp "$KTOUR_BUILD/ktour" .
    refuses 2 "cannot find ./ktour-mpi" submit mpi --ktour ./ktour -- 6x6
    refuses 2 "cannot find the launcher mprun" submit mpi --launcher mprun -- 6x6
    [[ ! -e ktour-run ]]
    exits 2 submit node --partition=missing -- 6x6
    contains "$stderr" "invalid partition"
    queue_is_empty
}
