/* The backtracker as an engine: weighing a search, and cutting it into units. */
#include "graph/engine.h"

#include <math.h>
#include <stdlib.h>

#include "backtrack/backtrack.h"

enum {
    DEEPEST_CUT = 40,
    FREEDOM_STEP = 24 /* about doubles the prefixes */
};

ktour_status ktour_backtrack_weigh(BacktrackPlan *plan, const Control *control, Error *error)
{
    const uint32_t roots = plan->forest.count;
    double *share = plan->root_share = calloc(roots + 1, sizeof *share);
    if (!share)
        return OUT_OF_MEMORY(error);
    /* A glance is enough for a small search, which a good look would only delay. */
    Random random = {1};
    TreeSize size;
    uint32_t width = plan->forest.graph.size <= 25 ? 3 : 12;
    TRY(ktour_probe(&plan->forest, width, &random, control, &size, share, error));
    width = size.forks > 1e9 && size.forks < 1e20 ? 1024 : 128;
    if (size.forks > 1e7)
        TRY(ktour_probe(&plan->forest, width, &random, control, &size, share, error));
    plan->forks = size.forks;
    plan->seconds = ktour_search_seconds(&plan->forest, size.forks);
    /* A root that no probe went down still has some work in it. */
    for (uint32_t root = 0; root < roots; root++)
        share[root] = 0.95 * share[root] / (size.forks + 1) + 0.05 / roots;
    return KTOUR_OK;
}

static void free_plan(void *untyped)
{
    BacktrackPlan *plan = untyped;
    if (!plan)
        return;
    ktour_prefixes_free(&plan->prefixes);
    ktour_forest_free(&plan->forest);
    free(plan->root_share);
    free(plan);
}

ktour_status ktour_backtrack_cut_at(BacktrackPlan *plan, Reach reach, uint64_t most,
                                    const Control *control, Error *error)
{
    Prefixes prefixes;
    const ktour_status status =
        ktour_prefixes_init(&prefixes, &plan->forest, reach, most, control, error);
    ktour_prefixes_free(status == KTOUR_OK ? &plan->prefixes : &prefixes);
    if (status == KTOUR_OK)
        plan->prefixes = prefixes;
    return status;
}

/* Cuts into at least so many units of like size, or as near as the limits allow. */
static ktour_status cut_into(BacktrackPlan *plan, uint64_t units, const Control *control,
                             Error *error)
{
    TRY(ktour_backtrack_cut_at(plan, (Reach){0, 0}, MAX_PREFIXES, control, error));
    const Prefixes *cut = &plan->prefixes;
    const uint64_t spread =
        any(plan->forest.graph.crowded) ? plan->forest.graph.most_moves : USUAL_MOVES;
    const uint64_t most = units < MAX_PREFIXES / spread ? units * spread : MAX_PREFIXES;
    uint32_t floor = cut->count < units ? ktour_freedom_of(&plan->forest) : 0;
    for (; cut->count > 0 && cut->count < units && floor > FREEDOM_STEP; floor -= FREEDOM_STEP) {
        const ktour_status status =
            ktour_backtrack_cut_at(plan, (Reach){DEEPEST_CUT, floor}, most, control, error);
        if (status != KTOUR_OK)
            return status == KTOUR_BAD_INPUT ? KTOUR_OK : status;
    }
    return KTOUR_OK;
}

double ktour_backtrack_share(const BacktrackPlan *plan, uint64_t unit)
{
    const uint32_t root = ktour_root_of_prefix(&plan->prefixes, unit);
    const uint64_t *first = plan->prefixes.first_of_root;
    return plan->root_share[root] / (double)(first[root + 1] - first[root]);
}

static ktour_status make_plan(const Term *term, const PlanLimits *limits, Control *control,
                              void **made, Error *error)
{
    BacktrackPlan *plan = *made = calloc(1, sizeof *plan);
    if (!plan)
        return OUT_OF_MEMORY(error);
    TRY(ktour_forest_init(&plan->forest, term, limits->check != NULL, error));
    if (plan->forest.count > MAX_END_CLASSES)
        return REFUSE(error, CAUSE_TOO_WIDE,
                      "backtracking takes up to %d openings, and so dense a board has %u",
                      MAX_END_CLASSES, plan->forest.count);
    return ktour_backtrack_weigh(plan, control, error);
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

static ktour_status cut_plan(void *untyped, const Sharing *sharing, Control *control, Error *error)
{
    BacktrackPlan *plan = untyped;
    if (sharing->has_depth)
        return ktour_backtrack_cut_at(plan, (Reach){sharing->depth, 0}, MAX_PREFIXES, control,
                                      error);
    const double in_all = sharing->share > 0 ? plan->seconds / sharing->share : 0;
    return cut_into(plan, (uint64_t)(sharing->share * wanted_prefixes(in_all, sharing)), control,
                    error);
}

static Summary summarise(const void *untyped)
{
    const BacktrackPlan *plan = untyped;
    return (Summary){.units = plan->prefixes.count,
                     .threading =
                         ktour_is_worth_sharing(plan) ? ONE_COUNTER : COUNTER_FOR_EACH_THREAD,
                     .seconds = plan->seconds,
                     .counter_bytes = (double)ktour_useful_memo_bytes(plan),
                     .plan_bytes = sizeof *plan + plan->forest.count * sizeof(Root),
                     .difference = plan->is_reversed ? "from the other end of each tour"
                                                     : "from other squares and without symmetry"};
}

static double unit_seconds(const void *untyped, uint64_t unit)
{
    const BacktrackPlan *plan = untyped;
    return plan->seconds * ktour_backtrack_share(plan, unit);
}

/* A recount of the units cannot show that they cover the term. Roots that are derived again do. */
static ktour_status make_twin(const void *untyped, const Term *term, uint64_t memory, void **made,
                              Error *error)
{
    (void)memory;
    const BacktrackPlan *first = untyped;
    BacktrackPlan *twin = *made = calloc(1, sizeof *twin);
    if (!twin)
        return OUT_OF_MEMORY(error);
    TRY(ktour_forest_init(&twin->forest, term, false, error));
    if (!ktour_have_same_roots(&first->forest, &twin->forest))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "the plan's roots are not those that follow from its problem, so its units may "
                    "miss some tours or repeat them; only a whole recount can verify it");
    for (uint32_t i = 0; i < first->forest.count; i++) /* their order numbers the units */
        twin->forest.roots[i] = first->forest.roots[i];
    twin->is_reversed = true;
    TRY(ktour_backtrack_weigh(twin, NULL, error));
    return ktour_backtrack_cut_at(twin, first->prefixes.reach, MAX_PREFIXES, NULL, error);
}

static ktour_status open_counter(void *plan, const Resources *resources, void **counter,
                                 Error *error)
{
    return ktour_searcher_open(plan, ktour_best_variant(), 0, resources, counter, error);
}

const Engine ktour_backtracker = {.name = "backtrack",
                                  .field = "generator",
                                  .plan = make_plan,
                                  .cut = cut_plan,
                                  .free = free_plan,
                                  .summary = summarise,
                                  .unit_seconds = unit_seconds,
                                  .twin = make_twin,
                                  .save = ktour_backtrack_plan_save,
                                  .load = ktour_backtrack_plan_load,
                                  .open = open_counter,
                                  .count = ktour_search,
                                  .close = ktour_searcher_close};
