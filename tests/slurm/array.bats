# jobs/array.slurm and jobs/merge.slurm.
# shellcheck disable=SC2154 # bats's `run` sets stderr

load helpers

@test "one command submits the shards and their merge, and keeps text as text" {
    local problem=(5x6 --remove 'a1 4,1' --undirected --engine backtrack -q)
    prints "$(ktour count "${problem[@]}")" \
        submit array --wait --dir "$AWKWARD" --shards 5 --at-once 3 -c 2 -- "${problem[@]}"
    contains "$(cat "$AWKWARD"/merge-*.log)" "$output"
    contains "$(<"$AWKWARD/shard-4.log")" "shard 4/5 is finished"
    job_has "$(tail -n 1 "$AWKWARD/job-ids")" JobState=COMPLETED CPUs/Task=1
}

@test "a warned shard requeues itself alone, and the merge waits for it" {
    submit array --shards 2 -- "${SLOW[@]}"
    # The last shard, because its job id is also the array's.
    freeze ktour-run/shard-1.jsonl
    warn "$(job_id 1)_1"
    result_is "$SLOW_TOTAL"
    stopped_midway ktour-run/shard-1.log
    went_on ktour-run/shard-1.jsonl
    job_has "$(job_id 1)_0" JobState=COMPLETED Restarts=0
    job_has "$(job_id 1)_1" JobState=COMPLETED Restarts=1
}

@test "the merge names a cancelled shard, and the same command resubmits only that" {
    submit array --shards 2 -- "${SLOW[@]}"
    freeze ktour-run/shard-0.jsonl
    scancel "$(job_id 1)_0"
    eventually queue_is_empty
    job_has "$(job_id 2)" ExitCode=75:0
    contains "$(cat ktour-run/merge-*.log)" "resubmit shards 0 of 2"
    [[ ! -e ktour-run/result ]]

    refuses 2 "shard 0/2, not 0/3" submit array --shards 3 -- "${SLOW[@]}"
    exits 0 submit array --shards 2 -- "${SLOW[@]}"
    contains "$stderr" "submitted shards 0 of 2"
    result_is "$SLOW_TOTAL"
    went_on ktour-run/shard-0.jsonl
}

@test "no shard is left out when there are more gaps than merge lists" {
    mkdir ktour-run
    local shard
    for shard in {0..239..2}; do
        ktour count 5x6 --split-depth 8 --ledger "ktour-run/shard-$shard.jsonl" \
            --shard "$shard/240" 2>/dev/null
    done
    exits 75 ktour merge ktour-run/*.jsonl
    contains "$stderr" "and more"
    submit array --shards 240 --hold -- 5x6 --split-depth 8
    squeue --noheader --array --jobs="$(job_id 1)" --format=%K >queued
    prints 120 grep -c '[13579]$' queued
    exits 1 grep -x 0 queued
}

@test "shards that would have no unit are not submitted" {
    prints "$(ktour count 3x30 --closed -q)" submit array --wait --shards 6 -- 3x30 --closed -q
    contains "$stderr" "only 1 of the 6 shards would have work"
    prints ktour-run/shard-0.log ls ktour-run/shard-*.log
}
