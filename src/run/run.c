#include "run/run.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"

/* How long a finished unit may wait to be recorded, and another rank for an answer. */
static const double TICK_ALONE = 0.02, TICK_WITH_RANKS = 0.004;

static ktour_status queue_unit(CountRun *run, uint64_t unit, Error *error)
{
    const Division *division = division_of(run->tally, unit);
    run->units_to_give--;
    if (division && run->ledger && ktour_checkpoint_exists(run->ledger->path, unit))
        notify(&run->settings->observer,
               ktour_text("ignoring %s.%" PRIu64 ".checkpoint, which is of another version",
                          run->ledger->path, unit));
    return ktour_division_gaps(division ? division : &(Division){0}, (Subunit){unit, 0},
                               ktour_queue_add, &run->queue, error);
}

/* The first unfinished unit of the shard from this one on. */
static uint64_t unit_to_do(const CountRun *run, uint64_t unit)
{
    const Plan *plan = run->tally->plan;
    while ((unit = next_unit_of(plan, run->settings->shard, unit)) < plan->unit_count &&
           is_finished(run->tally, unit))
        unit++;
    return unit;
}

/* Ranks take the longest sweeps of all first. But the rows of a range are printed in the order of
 * the units, so those keep it. */
static bool is_queued_early(const CountRun *run, const Part *part)
{
    return part->threading == ONE_UNIT && run->settings->other_ranks > 0 &&
           !run->tally->plan->range;
}

static ktour_status begin_queue(CountRun *run, Error *error)
{
    const Plan *plan = run->tally->plan;
    run->queue = ktour_queue_for(plan, 1 + run->settings->other_ranks,
                                 run->completion.work - run->completion.work_done);
    for (Part *const *part = plan->parts.at; part < plan->parts.at + plan->parts.count; part++)
        for (uint64_t unit = (*part)->first_unit;
             is_queued_early(run, *part) &&
             (unit = unit_to_do(run, unit)) < (*part)->first_unit + (*part)->unit_count;
             unit++)
            TRY(queue_unit(run, unit, error));
    /* The gaps in a unit may take far more than their shares of it. */
    double queued = 1e-6;
    for (size_t i = 0; i < run->queue.count; i++)
        queued += run->queue.at[i].seconds;
    run->queue.seconds = fmax(run->queue.seconds, queued);
    return KTOUR_OK;
}

/* Batches shrink toward the end, so that no rank sits on work while others have none. A sweep needs
 * a whole rank, and goes alone. */
ktour_status ktour_run_give(CountRun *run, uint32_t wanted, Subunit *subunits, uint32_t *count,
                            Error *error)
{
    const uint64_t others = run->settings->other_ranks;
    const uint64_t fair = others ? 1 + run->units_to_give / (2 * (others + 1)) : wanted;
    *count = 0;
    if (wanted == 0 || should_stop(run->settings->resources.control))
        return KTOUR_OK;
    while (run->queue.count == 0 && *count < wanted && *count < fair && run->units_to_give > 0) {
        uint64_t unit = unit_to_do(run, run->next_unit);
        const Part *part = ktour_part_of_unit(run->tally->plan, unit);
        if (takes_all_threads(part) && *count > 0)
            break;
        run->next_unit = unit + 1;
        if (part->threading == ONE_UNIT) {
            TRY(is_queued_early(run, part) ? KTOUR_OK : queue_unit(run, unit, error));
            continue;
        }
        subunits[(*count)++] = (Subunit){unit, 0};
        run->units_to_give--;
        for (; has_next_in_chain(part, unit); run->next_unit++)
            run->units_to_give -= !is_finished(run->tally, ++unit);
        if (takes_all_threads(part))
            break;
    }
    if (run->queue.count > 0) {
        Waiting next;
        TRY(ktour_queue_take(&run->queue, &next, error));
        subunits[(*count)++] = next.subunit;
    }
    run->lacks_work = *count == 0;
    return KTOUR_OK;
}

static ktour_status write_down(Ledger *ledger, const Tally *tally, const UnitResult *result,
                               Error *error)
{
    const Plan *plan = tally->plan;
    const Part *part = ktour_part_of_unit(plan, result->unit);
    TRY(ktour_ledger_append(ledger, plan, result, error));
    if (takes_all_threads(part) && !has_next_in_chain(part, result->unit) &&
        is_finished(tally, result->unit))
        return ktour_ledger_drop_checkpoint(ledger, first_of_chain(part, result->unit), error);
    return KTOUR_OK;
}

/* Units that continue each other are all counted again after one that a ledger has lost. */
ktour_status ktour_run_record(const UnitResult *result, void *context, Error *error)
{
    CountRun *run = context;
    if (run->cannot_record)
        return KTOUR_OK;
    if (result->is_ceded) {
        run->lacks_work = false;
        return ktour_queue_add(&run->queue, (Subunit){result->unit, result->pins}, error);
    }
    const bool is_new = !is_finished(run->tally, result->unit);
    ktour_status status = ktour_tally_add(run->tally, result, error);
    if (status == KTOUR_OK && run->ledger)
        status = write_down(run->ledger, run->tally, result, error);
    /* After a failed write the ledger may end in half a line, which nothing must follow. */
    run->cannot_record = status != KTOUR_OK;
    run->completion.units_done += is_new && is_finished(run->tally, result->unit);
    run->completion.work_done +=
        is_new * share_of_pins(result->pins) * ktour_unit_seconds(run->tally->plan, result->unit);
    return status;
}

/* A stop ends the units under way, and the share stays what it was. */
static void report_progress(CountRun *run, Pool *pool, Pace *pace, double seconds)
{
    const Completion *completion = &run->completion;
    const double done =
        fmin(completion->work_done + ktour_pool_work_under_way(pool), completion->work);
    if (should_stop(run->settings->resources.control))
        return;
    run->share = done / completion->work;
    if (!run->settings->observer.progress)
        return;
    const double left = ktour_seconds_left(pace, (ProgressPoint){seconds, run->share});
    run->settings->observer.progress(
        &(Progress){*completion, run->share, seconds, left, run->is_recount},
        run->settings->observer.context);
}

static ktour_status feed(CountRun *run, Pool *pool, Error *error)
{
    Subunit subunits[MAX_BATCH];
    uint32_t count;
    TRY(ktour_run_give(run, ktour_pool_units_wanted(pool), subunits, &count, error));
    ktour_pool_feed(pool, subunits, count, run->lacks_work);
    return KTOUR_OK;
}

/* The first failure is the one to report, and it stops everyone. */
static void keep_first(const CountRun *run, ktour_status *first, Error *first_error,
                       ktour_status status, const Error *error)
{
    if (status == KTOUR_OK || *first != KTOUR_OK)
        return;
    *first = status;
    *first_error = *error;
    atomic_store(&run->settings->resources.control->stop, true);
}

static ktour_status supervise(CountRun *run, Pool *pool, Error *error)
{
    const double began = clock_seconds();
    Pace pace = pace_from(run->completion.work_done / run->completion.work);
    const Ranks *ranks = run->settings->ranks;
    ktour_status status = KTOUR_OK;
    for (;;) {
        Error cause;
        bool heard = false, ranks_are_busy = false;
        const uint64_t finished = run->tally->finished;
        keep_first(run, &status, error, ktour_pool_collect(pool, ktour_run_record, run, &cause),
                   &cause);
        keep_first(run, &status, error, feed(run, pool, &cause), &cause);
        if (ranks)
            keep_first(run, &status, error,
                       ranks->serve(ranks->context, run, &heard, &ranks_are_busy, &cause), &cause);
        if (run->on_records && status == KTOUR_OK && run->tally->finished > finished)
            keep_first(run, &status, error, run->on_records(run->context, &cause), &cause);
        const bool is_over = !ranks_are_busy && ktour_pool_is_idle(pool) &&
                             (run->units_to_give + run->queue.count == 0 ||
                              should_stop(run->settings->resources.control));
        if (run->ledger)
            keep_first(run, &status, error, ktour_ledger_sync(run->ledger, is_over, &cause),
                       &cause);
        if (is_over)
            return status;
        report_progress(run, pool, &pace, clock_seconds() - began);
        if (!heard)
            ktour_pool_wait(pool, ranks ? TICK_WITH_RANKS : TICK_ALONE);
    }
}

/* Lets the other ranks go, which have begun in vain. */
static void call_off(CountRun *run)
{
    atomic_store(&run->settings->resources.control->stop, true);
    for (bool heard, busy = true; busy;)
        (void)run->settings->ranks->serve(run->settings->ranks->context, run, &heard, &busy, NULL);
}

static ktour_status run_pool(CountRun *run, const PoolSetup *setup, Error *error)
{
    Pool *pool;
    ktour_status status = begin_queue(run, error);
    if (status == KTOUR_OK)
        status = ktour_pool_start(run->tally->plan, &run->settings->resources, setup, &pool, error);
    if (status != KTOUR_OK && run->settings->ranks)
        call_off(run);
    TRY(status);
    status = supervise(run, pool, error);
    Error cause;
    keep_first(run, &status, error, ktour_pool_end(pool, NULL, NULL, &cause), &cause);
    return status;
}

static bool has_checkpoint(const CountRun *run)
{
    const Plan *plan = run->tally->plan;
    for (uint64_t unit = 0; run->ledger && unit < plan->unit_count; unit++)
        if (!is_finished(run->tally, unit) && !division_of(run->tally, unit) &&
            takes_all_threads(ktour_part_of_unit(plan, unit)) &&
            ktour_checkpoint_exists(run->ledger->path,
                                    first_of_chain(ktour_part_of_unit(plan, unit), unit)))
            return true;
    return false;
}

/* A recount never resumes: units that are finished at its start are those it leaves out. */
static Completion completion_at_start(const CountRun *run)
{
    const Completion all = ktour_completion(run->tally, run->settings->shard);
    if (!run->is_recount)
        return all;
    return (Completion){.units = all.units - all.units_done, .work = all.work - all.work_done};
}

ktour_status ktour_run(CountRun *run, Error *error)
{
    const Ranks *ranks = run->settings->ranks;
    run->completion = completion_at_start(run);
    run->next_unit = 0;
    run->units_to_give = run->completion.units - run->completion.units_done;
    if (run->units_to_give == 0)
        return KTOUR_OK;
    PoolSetup setup = {.ledger = run->ledger ? run->ledger->path : NULL,
                       .ledger_id = run->ledger ? run->ledger->id : 0,
                       .observer = &run->settings->observer,
                       .statistics = run->settings->statistics};
    if (ranks)
        TRY(ranks->begin(ranks->context, run->tally->plan, &setup, run->settings->resources.memory,
                         error));
    const ktour_status status = run_pool(run, &setup, error);
    free(run->queue.at);
    if (setup.statistics) {
        setup.statistics->span_seconds += setup.statistics->effort.span_seconds;
        setup.statistics->effort.span_seconds = 0;
    }
    if (ranks)
        ranks->end(ranks->context);
    if (status == KTOUR_OK && run->completion.units_done < run->completion.units)
        return FAIL(error, KTOUR_INCOMPLETE, "stopped with %s%s",
                    ktour_completion_text(&run->completion, run->share).text,
                    has_checkpoint(run) ? "; what is under way is in a checkpoint" : "");
    return status;
}
