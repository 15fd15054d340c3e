/* The backtracker as an engine. */
#include "graph/engine.h"

#include <math.h>
#include <stdlib.h>

#include "backtrack/backtrack.h"

static ktour_status make_plan(const Term *term, const PlanLimits *limits, Control *control,
                              void **plan, ktour_error *error)
{
    (void)control;
    BacktrackPlan *made = NULL;
    const ktour_status status = ktour_backtrack_plan(term, limits->check != NULL, &made, error);
    *plan = made;
    return status;
}

/* How many prefixes a count should have, if all of it were backtracking. */
static double wanted_prefixes(double seconds, const Sharing *sharing)
{
    /* A second each, until the ledger has a million lines; after that, a minute each. */
    const double by_time = fmax(fmin(seconds, 1 << 19), fmin(seconds / 60, 1 << 22));
    /* Enough to even out among the workers, but none so short that its bookkeeping shows. */
    const double workers = sharing->for_ledger ? 32 : sharing->threads;
    const double by_workers = fmin(128 * workers, seconds / (sharing->for_ledger ? 0.01 : 0.002));
    return fmax(fmax(by_time, by_workers), sharing->for_ledger ? 32.0 * sharing->shards : 1);
}

static ktour_status cut_plan(void *untyped, const Sharing *sharing, Control *control,
                             ktour_error *error)
{
    BacktrackPlan *plan = untyped;
    if (sharing->has_depth)
        return ktour_backtrack_cut_at(plan, (Reach){sharing->depth, 0}, control, error);
    const double in_all = sharing->share > 0 ? plan->seconds / sharing->share : 0;
    return ktour_backtrack_cut_into(
        plan, (uint64_t)(sharing->share * wanted_prefixes(in_all, sharing)), control, error);
}

static void free_plan(void *plan)
{
    ktour_backtrack_plan_free(plan);
}

static Cost cost_of(const void *untyped)
{
    const BacktrackPlan *plan = untyped;
    return (Cost){.units = plan->prefixes.count,
                  .seconds = plan->seconds,
                  .counter_bytes = (double)ktour_useful_memo_bytes(plan),
                  .plan_bytes = sizeof *plan + plan->forest.count * sizeof(Root)};
}

static double unit_seconds(const void *untyped, uint64_t unit)
{
    const BacktrackPlan *plan = untyped;
    return plan->seconds * ktour_backtrack_share(plan, unit);
}

static const char *difference(const void *plan)
{
    return ((const BacktrackPlan *)plan)->is_reversed ? "from the other end of each tour"
                                                      : "from other squares and without symmetry";
}

static json_t *save_plan(const void *plan)
{
    return ktour_backtrack_plan_save(plan);
}

static ktour_status load_plan(const Term *term, const json_t *saved, void **plan,
                              ktour_error *error)
{
    BacktrackPlan *loaded = NULL;
    const ktour_status status = !is_selective_term(term)
                                    ? ktour_backtrack_plan_load(term, saved, &loaded, error)
                                    : FAIL(error, KTOUR_BAD_INPUT, "its plan is malformed");
    *plan = loaded;
    return status;
}

static ktour_status make_twin(const void *plan, const Term *term, void **twin, ktour_error *error)
{
    json_t *saved = save_plan(plan);
    *twin = NULL;
    const ktour_status status = saved ? load_plan(term, saved, twin, error) : OUT_OF_MEMORY(error);
    json_decref(saved);
    if (status == KTOUR_OK && *twin)
        ((BacktrackPlan *)*twin)->is_reversed = true;
    return status;
}

static Teamwork teamwork(const void *plan)
{
    return ktour_is_worth_sharing(plan) ? ONE_COUNTER : COUNTER_FOR_EACH_THREAD;
}

static ktour_status open_counter(void *plan, const Resources *resources, void **counter,
                                 ktour_error *error)
{
    Searcher *searcher = *counter = malloc(sizeof *searcher);
    if (!searcher)
        return OUT_OF_MEMORY(error);
    ktour_searcher_init(searcher, plan, ktour_best_variant(), 0, resources->memory,
                        resources->control);
    if (resources->threads == 1 && !resources->shared_memory)
        return KTOUR_OK;
    return ktour_searcher_share(searcher, resources->shared_memory) ? KTOUR_OK
                                                                    : OUT_OF_MEMORY(error);
}

static ktour_status count_unit(void *counter, uint64_t unit, mpz_t count, ktour_error *error)
{
    return ktour_search(counter, unit, count, error);
}

static void close_counter(void *counter)
{
    if (counter)
        ktour_searcher_free(counter);
    free(counter);
}

const Engine ktour_backtracker = {.name = "backtrack",
                                  .plan = make_plan,
                                  .cut = cut_plan,
                                  .free = free_plan,
                                  .cost = cost_of,
                                  .unit_seconds = unit_seconds,
                                  .difference = difference,
                                  .twin = make_twin,
                                  .save = save_plan,
                                  .load = load_plan,
                                  .teamwork = teamwork,
                                  .open = open_counter,
                                  .count = count_unit,
                                  .close = close_counter};
