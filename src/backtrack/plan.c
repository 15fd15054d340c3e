/* Weighing a search, and cutting it into units. */
#include "backtrack/backtrack.h"

#include <stdlib.h>

#include "backtrack/probe.h"

enum {
    DEEPEST_CUT = 40,
    FREEDOM_STEP = 24 /* about doubles the prefixes */
};

ktour_status ktour_backtrack_weigh(BacktrackPlan *plan, ktour_error *error)
{
    const uint32_t roots = plan->forest.count;
    double *share = plan->root_share = calloc(roots + 1, sizeof *share);
    if (!share)
        return OUT_OF_MEMORY(error);
    /* A glance is enough for a small search, which a good look would only delay. */
    Random random = {1};
    TreeSize size;
    TRY(ktour_probe(&plan->forest, plan->forest.graph.size <= 25 ? 3 : 12, &random, &size, share,
                    error));
    if (size.forks > 1e7) {
        const uint32_t width = size.forks > 1e9 && size.forks < 1e20 ? 1024 : 128;
        for (uint32_t root = 0; root < roots; root++)
            share[root] = 0;
        TRY(ktour_probe(&plan->forest, width, &random, &size, share, error));
    }
    plan->forks = size.forks;
    plan->seconds = ktour_search_seconds(&plan->forest, size.forks);
    /* A root that no probe went down still has some work in it. */
    for (uint32_t root = 0; root < roots; root++)
        share[root] = 0.95 * share[root] / (size.forks + 1) + 0.05 / roots;
    return KTOUR_OK;
}

ktour_status ktour_backtrack_plan(const Term *term, bool other_way, BacktrackPlan **plan,
                                  ktour_error *error)
{
    *plan = calloc(1, sizeof **plan);
    if (!*plan)
        return OUT_OF_MEMORY(error);
    ktour_status status = ktour_forest_init(&(*plan)->forest, term, other_way, error);
    if (status == KTOUR_OK && (*plan)->forest.count > MAX_END_CLASSES)
        status = REFUSE(error, CAUSE_TOO_WIDE,
                        "the board is too dense for backtracking: it has over %d openings",
                        MAX_END_CLASSES);
    if (status == KTOUR_OK)
        status = ktour_backtrack_weigh(*plan, error);
    if (status != KTOUR_OK) {
        ktour_backtrack_plan_free(*plan);
        *plan = NULL;
    }
    return status;
}

void ktour_backtrack_plan_free(BacktrackPlan *plan)
{
    if (!plan)
        return;
    ktour_prefixes_free(&plan->prefixes);
    ktour_forest_free(&plan->forest);
    free(plan->root_share);
    free(plan);
}

/* Keeps the old cut unless the new one succeeds. */
static ktour_status try_cut(BacktrackPlan *plan, Reach reach, uint64_t most, const Control *control,
                            ktour_error *error)
{
    Prefixes prefixes;
    const ktour_status status =
        ktour_prefixes_init(&prefixes, &plan->forest, reach, most, control, error);
    ktour_prefixes_free(status == KTOUR_OK ? &plan->prefixes : &prefixes);
    if (status == KTOUR_OK)
        plan->prefixes = prefixes;
    return status;
}

ktour_status ktour_backtrack_cut_at(BacktrackPlan *plan, Reach reach, const Control *control,
                                    ktour_error *error)
{
    if (reach.floor == 0 && ktour_prefixes_are_countless(&plan->forest, reach.depth, MAX_PREFIXES))
        return ktour_refuse_prefixes(reach, MAX_PREFIXES, error);
    return try_cut(plan, reach, MAX_PREFIXES, control, error);
}

ktour_status ktour_backtrack_cut_into(BacktrackPlan *plan, uint64_t units, const Control *control,
                                      ktour_error *error)
{
    TRY(try_cut(plan, (Reach){0, 0}, MAX_PREFIXES, control, error));
    const Prefixes *cut = &plan->prefixes;
    const uint64_t spread =
        any(plan->forest.graph.crowded) ? plan->forest.graph.most_moves : USUAL_MOVES;
    const uint64_t most = units < MAX_PREFIXES / spread ? units * spread : MAX_PREFIXES;
    uint32_t floor = cut->count < units ? ktour_freedom_of(&plan->forest) : 0;
    for (; cut->count > 0 && cut->count < units && floor > FREEDOM_STEP; floor -= FREEDOM_STEP) {
        const ktour_status status =
            try_cut(plan, (Reach){DEEPEST_CUT, floor}, most, control, error);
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
