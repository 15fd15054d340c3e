/* Choosing an engine for each term, and how finely to cut it. All choices rest on nominal times, so
 * that every machine makes the same ones. */
#include "count/plan.h"

#include <math.h>
#include <string.h>

#include "base/duration.h"
#include "base/memory.h"

/* A search this short is over before a sweep is planned. */
static const double BRIEF_SEARCH = 0.002;
/* And a sweep this short, before the search of a board of several words is weighed. */
static const double BRIEF_SWEEP = 0.05;
/* What a kill may cost. */
static const double LONGEST_SWEEP_UNIT = 240;

static SweepWishes uncut(const Strategy *strategy, double patience)
{
    return (SweepWishes){strategy->memory, INFINITY, 1, fmin(patience, strategy->patience), false};
}

static bool can_backtrack(const Part *part)
{
    return part->term.symmetry == IDENTITY &&
           board_squares(&part->term.problem.board) <= MAX_VERTICES;
}

/* Leaves the part to the sweep if one can be planned that takes no longer than `patience`. */
static ktour_status prefer_sweep(Part *part, SweepWishes wishes, Control *control,
                                 ktour_error *error)
{
    SweepPlan *sweep = NULL;
    const ktour_status status = ktour_sweep_plan(&part->term, &wishes, control, &sweep, error);
    if (status != KTOUR_OK)
        return status == KTOUR_BAD_INPUT ? KTOUR_OK : status;
    if (ktour_sweep_cost(sweep).seconds > wishes.patience) {
        ktour_sweep_plan_free(sweep);
        return KTOUR_OK;
    }
    ktour_backtrack_plan_free(part->backtrack);
    part->backtrack = NULL;
    part->sweep = sweep;
    return KTOUR_OK;
}

static ktour_status choose_engine(Part *part, const Strategy *strategy, Control *control,
                                  ktour_error *error)
{
    const bool must_backtrack = strategy->engine == ENGINE_BACKTRACK ||
                                (strategy->engine == ENGINE_AUTO && strategy->has_depth);
    const SweepWishes wishes = uncut(strategy, INFINITY);
    if (part->term.symmetry != IDENTITY || strategy->engine == ENGINE_SWEEP)
        return ktour_sweep_plan(&part->term, &wishes, control, &part->sweep, error);
    if (!must_backtrack && !can_backtrack(part)) {
        const ktour_status status =
            ktour_sweep_plan(&part->term, &wishes, control, &part->sweep, error);
        if (status == KTOUR_BAD_INPUT)
            ktour_explain(error,
                          "%s, and backtracking takes up to %d squares; `find` gives one tour",
                          error->message, MAX_VERTICES);
        return status;
    }
    if (!must_backtrack && board_squares(&part->term.problem.board) > 64)
        TRY(prefer_sweep(part, uncut(strategy, BRIEF_SWEEP), control, error));
    if (part->sweep)
        return KTOUR_OK;
    TRY(ktour_backtrack_plan(&part->term.problem, false, &part->backtrack, error));
    if (must_backtrack || ktour_part_seconds(part) < BRIEF_SEARCH)
        return KTOUR_OK;
    return prefer_sweep(part, uncut(strategy, ktour_part_seconds(part)), control, error);
}

static ktour_status stopped(ktour_error *error)
{
    return FAIL(error, KTOUR_INCOMPLETE, "stopped while planning");
}

/* A count by start has a plan for each start, and those add up. */
static ktour_status make_room(const Part *part, const Strategy *strategy, uint64_t *held,
                              ktour_error *error)
{
    if (part->sweep && *held + ktour_part_bytes(part) > strategy->room / 8)
        ktour_sweep_plan_shed(part->sweep);
    *held += ktour_part_bytes(part);
    if (*held > strategy->room)
        return FAIL(error, KTOUR_BAD_INPUT, "too little memory: the plan alone needs more than %s",
                    ktour_bytes_text((double)strategy->room).text);
    return KTOUR_OK;
}

ktour_status ktour_plan_engines(Plan *plan, const Strategy *strategy, Control *control,
                                ktour_error *error)
{
    double seconds = 0;
    uint64_t held = 0;
    for (uint32_t i = 0; i < plan->part_count; i++) {
        if (should_stop(control))
            return stopped(error);
        error->message[0] = '\0';
        TRY(choose_engine(plan->parts[i], strategy, control, error));
        if (plan->parts[i]->backtrack && ktour_part_seconds(plan->parts[i]) > HOUR &&
            strstr(error->message, "memory"))
            plan->why_no_sweep = *error;
        TRY(make_room(plan->parts[i], strategy, &held, error));
        seconds += ktour_part_seconds(plan->parts[i]);
        if (seconds > strategy->patience)
            return KTOUR_NO;
    }
    return KTOUR_OK;
}

/* The other engine if it takes at most ten times as long, or the time allowed; else the same one,
 * going another way. */
static ktour_status choose_other_engine(Part *part, const Part *first, const Strategy *strategy,
                                        Control *control, ktour_error *error)
{
    const double affordable = fmax(10 * ktour_part_seconds(first), strategy->recount_seconds);
    if (first->backtrack) {
        TRY(prefer_sweep(part, uncut(strategy, affordable), control, error));
        return part->sweep
                   ? KTOUR_OK
                   : ktour_backtrack_plan(&part->term.problem, true, &part->backtrack, error);
    }
    if (can_backtrack(part)) {
        TRY(ktour_backtrack_plan(&part->term.problem, false, &part->backtrack, error));
        if (part->backtrack->seconds <= affordable)
            return KTOUR_OK;
        ktour_backtrack_plan_free(part->backtrack);
        part->backtrack = NULL;
    }
    part->other_way = true;
    const SweepWishes wishes = {strategy->memory, INFINITY, 1, INFINITY, true};
    return ktour_sweep_plan(&part->term, &wishes, control, &part->sweep, error);
}

ktour_status ktour_plan_other_engines(Plan *plan, const Plan *first, const Strategy *strategy,
                                      Control *control, ktour_error *error)
{
    uint64_t held = 0;
    for (uint32_t i = 0; i < first->part_count; i++) {
        held += ktour_part_bytes(first->parts[i]);
        const Part *part = first->parts[i];
        TRY(ktour_plan_add(plan, part->term.problem.kind, part->start, part->term.symmetry, error));
        TRY(choose_other_engine(plan->parts[i], part, strategy, control, error));
        TRY(make_room(plan->parts[i], strategy, &held, error));
    }
    return KTOUR_OK;
}

/* How many prefixes the whole plan should have, if all of it were backtracking. */
static double wanted_prefixes(double seconds, const Strategy *strategy)
{
    /* A second each, until the ledger has a million lines; after that, a minute each. */
    const double by_time = fmax(fmin(seconds, 1 << 19), fmin(seconds / 60, 1 << 22));
    /* Enough to even out among the workers, but none so short that its bookkeeping shows. */
    const double workers = strategy->for_ledger ? 32 : strategy->threads;
    const double by_workers = fmin(128 * workers, seconds / (strategy->for_ledger ? 0.01 : 0.002));
    return fmax(fmax(by_time, by_workers), strategy->for_ledger ? 32.0 * strategy->shards : 1);
}

static ktour_status cut_sweep(Part *part, double share, const Strategy *strategy, Control *control,
                              ktour_error *error)
{
    if (!strategy->for_ledger && strategy->ranks == 1)
        return KTOUR_OK;
    const SweepCost cost = ktour_sweep_cost(part->sweep);
    /* Cuts repeat work, so ask for few. A ledger may be finished on any number of ranks. */
    const double least = !strategy->for_ledger  ? strategy->ranks
                         : strategy->shards > 1 ? strategy->shards
                                                : fmin(cost.seconds / 10, 8);
    const SweepWishes wishes = {strategy->memory, LONGEST_SWEEP_UNIT,
                                (uint64_t)fmax(ceil(least * share), 1), INFINITY, part->other_way};
    if (cost.unit_seconds <= wishes.unit_seconds &&
        ktour_sweep_units(part->sweep) >= wishes.least_units)
        return KTOUR_OK;
    SweepPlan *finer = NULL;
    TRY(ktour_sweep_plan(&part->term, &wishes, control, &finer, error));
    ktour_sweep_plan_free(part->sweep);
    part->sweep = finer;
    return KTOUR_OK;
}

ktour_status ktour_plan_cut(Plan *plan, const Strategy *strategy, Control *control,
                            ktour_error *error)
{
    const double seconds = ktour_plan_seconds(plan) + 1e-12;
    for (uint32_t i = 0; i < plan->part_count; i++) {
        Part *part = plan->parts[i];
        const double share = ktour_part_seconds(part) / seconds;
        if (should_stop(control))
            return stopped(error);
        if (part->sweep)
            TRY(cut_sweep(part, share, strategy, control, error));
        else if (strategy->has_depth)
            TRY(ktour_backtrack_cut_at(part->backtrack, (Reach){strategy->depth, 0}, control,
                                       error));
        else
            TRY(ktour_backtrack_cut_into(part->backtrack,
                                         (uint64_t)(share * wanted_prefixes(seconds, strategy)),
                                         control, error));
    }
    return ktour_plan_number_units(plan, error);
}
