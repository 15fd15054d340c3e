#include "count/run.h"

#include <math.h>

#include "base/clock.h"
#include "count/pace.h"

/* How long a finished unit may wait to be recorded, and another rank for an answer. */
static const double TICK_ALONE = 0.02, TICK_WITH_CREW = 0.004;

/* Batches shrink toward the end, so that no rank sits on work while others have none. A sweep needs
 * a whole rank, and goes alone. */
uint32_t ktour_run_give(CountRun *run, uint32_t wanted, uint64_t *units)
{
    const Plan *plan = run->tally->plan;
    const uint64_t fair = run->crew ? 1 + run->units_to_give / (2 * run->crew->ranks) : wanted;
    uint32_t count = 0;
    while (count < wanted && count < fair && run->units_to_give > 0 &&
           !should_stop(run->resources.control)) {
        uint64_t unit = run->next_unit;
        while (is_finished(run->tally, unit = ktour_next_unit_of(plan, run->shard, unit)))
            unit++;
        const Part *part = part_of_unit(plan, unit);
        const bool goes_alone = takes_all_threads(part);
        if (goes_alone && count > 0)
            break;
        units[count++] = unit;
        run->units_to_give--;
        while (has_next_in_turn(part, unit))
            run->units_to_give -= !is_finished(run->tally, ++unit);
        run->next_unit = unit + 1;
        if (goes_alone)
            break;
    }
    return count;
}

static ktour_status write_down(Ledger *ledger, const Plan *plan, const UnitResult *result,
                               ktour_error *error)
{
    const Part *part = part_of_unit(plan, result->unit);
    TRY(ktour_ledger_append(ledger, plan, result, error));
    if (takes_all_threads(part) && !has_next_in_turn(part, result->unit))
        return ktour_ledger_drop_checkpoint(ledger, first_in_turn(part, result->unit), error);
    return KTOUR_OK;
}

/* Units that continue each other are all counted again after one that a ledger has lost. */
ktour_status ktour_run_record(const UnitResult *result, void *context, ktour_error *error)
{
    CountRun *run = context;
    if (run->cannot_record)
        return KTOUR_OK;
    const bool is_new = !is_finished(run->tally, result->unit);
    ktour_status status = ktour_tally_add(run->tally, result, error);
    if (status == KTOUR_OK && run->ledger)
        status = write_down(run->ledger, run->tally->plan, result, error);
    /* After a failed write the ledger may end in half a line, which nothing must follow. */
    run->cannot_record = status != KTOUR_OK;
    run->standing.units_done += is_new;
    run->standing.work_done += is_new ? ktour_unit_seconds(run->tally->plan, result->unit) : 0;
    return status;
}

static void report_progress(const CountRun *run, Pool *pool, Pace *pace, double seconds)
{
    const Standing *standing = &run->standing;
    if (!run->observer->progress)
        return;
    const double done = fmin(standing->work_done + ktour_pool_work_under_way(pool), standing->work);
    const double share = done / standing->work;
    const double left = ktour_seconds_left(pace, (Milestone){seconds, share});
    run->observer->progress(&(Progress){*standing, share, seconds, left, run->is_recount},
                            run->observer->context);
}

static void feed(CountRun *run, Pool *pool)
{
    uint64_t units[MAX_BATCH];
    ktour_pool_feed(pool, units, ktour_run_give(run, ktour_pool_appetite(pool), units));
}

/* The first failure is the one to report, and it stops everyone. */
static void keep_first(const CountRun *run, ktour_status *first, ktour_error *first_error,
                       ktour_status status, const ktour_error *error)
{
    if (status == KTOUR_OK || *first != KTOUR_OK)
        return;
    *first = status;
    *first_error = *error;
    atomic_store(&run->resources.control->stop, true);
}

static ktour_status supervise(CountRun *run, Pool *pool, ktour_error *error)
{
    const double began = clock_seconds();
    Pace pace = pace_from(run->standing.work_done / run->standing.work);
    const Crew *crew = run->crew;
    ktour_status status = KTOUR_OK;
    for (;;) {
        ktour_error cause;
        bool heard = false, crew_is_busy = false;
        const uint64_t finished = run->tally->finished;
        keep_first(run, &status, error, ktour_pool_collect(pool, ktour_run_record, run, &cause),
                   &cause);
        feed(run, pool);
        if (crew)
            keep_first(run, &status, error,
                       crew->serve(crew->context, run, &heard, &crew_is_busy, &cause), &cause);
        if (run->on_records && status == KTOUR_OK && run->tally->finished > finished)
            keep_first(run, &status, error, run->on_records(run->context, &cause), &cause);
        const bool is_over = !crew_is_busy && ktour_pool_is_idle(pool) &&
                             (run->units_to_give == 0 || should_stop(run->resources.control));
        if (run->ledger)
            keep_first(run, &status, error, ktour_ledger_sync(run->ledger, is_over, &cause),
                       &cause);
        if (is_over)
            return status;
        report_progress(run, pool, &pace, clock_seconds() - began);
        if (!heard)
            ktour_pool_wait(pool, crew ? TICK_WITH_CREW : TICK_ALONE);
    }
}

/* Lets a crew go that has begun in vain. */
static void call_off(CountRun *run)
{
    atomic_store(&run->resources.control->stop, true);
    for (bool heard, busy = true; busy;)
        (void)run->crew->serve(run->crew->context, run, &heard, &busy, NULL);
}

static ktour_status run_pool(CountRun *run, const PoolSetup *setup, ktour_error *error)
{
    Pool *pool;
    ktour_status status = ktour_pool_start(run->tally->plan, &run->resources, setup, &pool, error);
    if (status != KTOUR_OK && run->crew)
        call_off(run);
    TRY(status);
    status = supervise(run, pool, error);
    ktour_error cause;
    keep_first(run, &status, error, ktour_pool_end(pool, &cause), &cause);
    return status;
}

static bool has_checkpoint(const CountRun *run)
{
    const Plan *plan = run->tally->plan;
    for (uint64_t unit = 0; run->ledger && unit < run->next_unit; unit++)
        if (!is_finished(run->tally, unit) && takes_all_threads(part_of_unit(plan, unit)) &&
            ktour_checkpoint_exists(run->ledger->path,
                                    first_in_turn(part_of_unit(plan, unit), unit)))
            return true;
    return false;
}

/* A recount never resumes: units that are finished at its start are those it leaves out. */
static Standing standing_at_start(const CountRun *run)
{
    const Standing all = ktour_standing(run->tally, run->shard);
    if (!run->is_recount)
        return all;
    return (Standing){.units = all.units - all.units_done, .work = all.work - all.work_done};
}

ktour_status ktour_run(CountRun *run, ktour_error *error)
{
    const Crew *crew = run->crew;
    run->standing = standing_at_start(run);
    run->next_unit = 0;
    run->units_to_give = run->standing.units - run->standing.units_done;
    if (run->units_to_give == 0)
        return KTOUR_OK;
    PoolSetup setup = {.ledger = run->ledger ? run->ledger->path : NULL,
                       .ledger_id = run->ledger ? run->ledger->id : 0,
                       .observer = run->observer,
                       .statistics = run->statistics};
    if (crew)
        TRY(crew->begin(crew->context, run->tally->plan, &setup, run->resources.memory, error));
    const ktour_status status = run_pool(run, &setup, error);
    if (crew)
        crew->end(crew->context);
    if (status == KTOUR_OK && run->standing.units_done < run->standing.units)
        return FAIL(error, KTOUR_INCOMPLETE,
                    "stopped with %llu of %llu units done, about %.1f%% of the work%s",
                    (unsigned long long)run->standing.units_done,
                    (unsigned long long)run->standing.units,
                    floor(1000 * share_done(&run->standing)) / 10,
                    has_checkpoint(run) ? ", and more in a checkpoint" : "");
    return status;
}
