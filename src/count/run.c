#include "count/run.h"

#include <math.h>

#include "base/clock.h"

/* How long a finished unit may wait to be recorded, and another rank for an answer. */
static const double TICK_ALONE = 0.02, TICK_WITH_CREW = 0.004;

/* Batches shrink toward the end, so that no rank sits on work while others have none. A sweep needs
 * a whole rank, and goes alone. */
uint32_t ktour_run_give(Run *run, uint32_t wanted, uint64_t *units)
{
    const Plan *plan = run->tally->plan;
    const uint64_t fair = run->crew ? 1 + run->units_to_give / (2 * run->crew->ranks) : wanted;
    uint32_t count = 0;
    while (count < wanted && count < fair && run->units_to_give > 0 &&
           !should_stop(run->means.control)) {
        while (is_finished(run->tally, run->next_unit))
            run->next_unit += run->shard.count;
        const bool goes_alone =
            takes_all_threads(plan->parts[ktour_part_of_unit(plan, run->next_unit)]);
        if (goes_alone && count > 0)
            break;
        units[count++] = run->next_unit;
        run->next_unit += run->shard.count;
        run->units_to_give--;
        if (goes_alone)
            break;
    }
    return count;
}

ktour_status ktour_run_record(const UnitResult *result, void *context, ktour_error *error)
{
    Run *run = context;
    if (run->cannot_record)
        return KTOUR_OK;
    ktour_status status = ktour_tally_add(run->tally, result, error);
    if (status == KTOUR_OK && run->ledger)
        status = ktour_ledger_append(run->ledger, run->tally->plan, result, error);
    /* After a failed write the ledger may end in half a line, which nothing must follow. */
    run->cannot_record = status != KTOUR_OK;
    run->standing.units_done++;
    run->standing.work_done += ktour_unit_seconds(run->tally->plan, result->unit);
    return status;
}

static void report_progress(const Run *run, Pool *pool, double began, double work_before)
{
    const Standing *standing = &run->standing;
    if (!run->observer->progress)
        return;
    const double done = fmin(standing->work_done + ktour_pool_work_under_way(pool), standing->work);
    const double seconds = clock_seconds() - began;
    const double left =
        done > work_before ? seconds * (standing->work - done) / (done - work_before) : -1;
    run->observer->progress(
        &(Progress){*standing, done / standing->work, seconds, left, run->is_recount},
        run->observer->context);
}

static void feed(Run *run, Pool *pool)
{
    uint64_t units[MAX_BATCH];
    ktour_pool_feed(pool, units, ktour_run_give(run, ktour_pool_appetite(pool), units));
}

/* The first failure is the one to report, and it stops everyone. */
static void keep_first(const Run *run, ktour_status *first, ktour_error *first_error,
                       ktour_status status, const ktour_error *error)
{
    if (status == KTOUR_OK || *first != KTOUR_OK)
        return;
    *first = status;
    *first_error = *error;
    atomic_store(&run->means.control->stop, true);
}

static ktour_status supervise(Run *run, Pool *pool, ktour_error *error)
{
    const double began = clock_seconds(), work_before = run->standing.work_done;
    const Crew *crew = run->crew;
    ktour_status status = KTOUR_OK;
    for (;;) {
        ktour_error cause;
        bool heard = false, crew_is_busy = false;
        keep_first(run, &status, error, ktour_pool_collect(pool, ktour_run_record, run, &cause),
                   &cause);
        feed(run, pool);
        if (crew)
            keep_first(run, &status, error,
                       crew->serve(crew->context, run, &heard, &crew_is_busy, &cause), &cause);
        const bool is_over = !crew_is_busy && ktour_pool_is_idle(pool) &&
                             (run->units_to_give == 0 || should_stop(run->means.control));
        if (run->ledger)
            keep_first(run, &status, error, ktour_ledger_sync(run->ledger, is_over, &cause),
                       &cause);
        if (is_over)
            return status;
        report_progress(run, pool, began, work_before);
        if (!heard)
            ktour_pool_wait(pool, crew ? TICK_WITH_CREW : TICK_ALONE);
    }
}

ktour_status ktour_run(Run *run, ktour_error *error)
{
    run->standing = ktour_standing(run->tally, run->shard);
    run->next_unit = run->shard.index;
    run->units_to_give = run->standing.units - run->standing.units_done;
    if (run->units_to_give == 0)
        return KTOUR_OK;
    Pool *pool;
    TRY(ktour_pool_start(run->tally->plan, &run->means, &pool, error));
    ktour_status status =
        run->crew ? run->crew->begin(run->crew->context, run->tally->plan, error) : KTOUR_OK;
    if (status == KTOUR_OK)
        status = supervise(run, pool, error);
    ktour_pool_end(pool);
    if (status == KTOUR_OK && run->standing.units_done < run->standing.units)
        return FAIL(error, KTOUR_INCOMPLETE,
                    "stopped with %llu of %llu units done, about %.1f%% of the work",
                    (unsigned long long)run->standing.units_done,
                    (unsigned long long)run->standing.units,
                    floor(1000 * share_done(&run->standing)) / 10);
    return status;
}
