# Slurm's own warning. It takes up to half a minute to come, so it has a cluster to itself.

load helpers

@test "Slurm warns the ranks before the time limit, and the requeued job finishes" {
    submit mpi --nodes=2 --time=60 --margin 300 -- "${SLOW[@]}"
    freeze ktour-run/ledger.jsonl
    # The count does not learn of this, so only the warning can stop it.
    scontrol update JobId="$(job_id 1)" TimeLimit=5
    await_warning
    scontrol update JobId="$(job_id 1)" TimeLimit=60
    thaw
    finishes_after_requeue mpi
}
