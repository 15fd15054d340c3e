#include "sweep/plan.h"

#include <math.h>
#include <stdlib.h>

ktour_status ktour_sweep_plan_begin(const Term *term, Way way, uint64_t memory, SweepPlan **plan,
                                    ktour_error *error)
{
    SweepPlan *fresh = *plan = calloc(1, sizeof *fresh);
    if (!fresh)
        return OUT_OF_MEMORY(error);
    fresh->other_way = way == OTHER_WAY;
    TRY(ktour_multigraph_init(&fresh->graph, term, way, error));
    TRY(ktour_multigraph_add_stages(&fresh->graph, memory, error));
    fresh->branches = calloc(1, sizeof(CutBranch));
    fresh->branch_count = fresh->branch_capacity = fresh->unit_count = 1;
    return fresh->branches ? KTOUR_OK : OUT_OF_MEMORY(error);
}

void ktour_sweep_plan_free(void *untyped)
{
    SweepPlan *plan = untyped;
    if (!plan)
        return;
    ktour_survey_free(&plan->survey, &plan->budget);
    ktour_multigraph_free(&plan->graph);
    free(plan->branches);
    free(plan);
}

ktour_status ktour_sweep_plan_fork(SweepPlan *plan, uint32_t leaf, ktour_error *error)
{
    if (plan->branch_count + DEGREES > plan->branch_capacity) {
        const uint32_t capacity = 2 * plan->branch_count + DEGREES;
        CutBranch *branches = realloc(plan->branches, capacity * sizeof *branches);
        if (!branches)
            return OUT_OF_MEMORY(error);
        plan->branches = branches;
        plan->branch_capacity = capacity;
    }
    plan->branches[leaf].parts = plan->branch_count;
    for (uint32_t degree = 0; degree < DEGREES; degree++)
        plan->branches[plan->branch_count++] = (CutBranch){.parent = leaf};
    return KTOUR_OK;
}

Piece ktour_sweep_plan_piece(const SweepPlan *plan, uint32_t branch)
{
    Piece piece = {0};
    for (; branch > 0; branch = plan->branches[branch].parent) {
        const CutBranch *parent = &plan->branches[plan->branches[branch].parent];
        piece.cuts[piece.count++] =
            (Cut){parent->cut.vertex, parent->cut.layer, branch - parent->parts};
    }
    return piece;
}

static ktour_status survey_whole(SweepPlan *plan, const PlanLimits *limits, Control *control,
                                 ktour_error *error)
{
    const Survey *survey = &plan->survey;
    const Site site = {&plan->graph, &plan->budget, control,
                       fmin(limits->effort, limits->patience)};
    const double memory = (double)limits->memory;
    double seconds;
    plan->budget.limit = limits->memory;
    plan->budget.used = plan->graph.bytes;
    plan->surveyed = true;
    TRY(ktour_survey_piece(&plan->survey, &site, &(Piece){0}, error));
    /* A cut may hold for one length and not for another. */
    if (plan->stride && survey->bytes > memory)
        return ktour_refuse_for_memory(&site, survey->bytes, error);
    TRY(ktour_survey_in_pieces(survey, &site, memory - survey->fixed_bytes, &seconds, error));
    plan->cost = (SweepCost){seconds, seconds, fmin(survey->bytes, memory)};
    if (seconds > limits->patience)
        return REFUSE(error, CAUSE_TOO_SLOW,
                      "the sweep would take about %.3g core-seconds, over %.3g", seconds,
                      limits->patience);
    return KTOUR_OK;
}

ktour_status ktour_sweep_plan(const Term *term, const PlanLimits *limits, Control *control,
                              void **untyped, ktour_error *error)
{
    const SweepPlan *checked = limits->check;
    SweepPlan *plan;
    ktour_status status = ktour_sweep_plan_begin(
        term, checked && !checked->other_way ? OTHER_WAY : USUAL_WAY, limits->memory, &plan, error);
    if (status == KTOUR_OK)
        status = survey_whole(plan, limits, control, error);
    if (status != KTOUR_OK)
        ktour_sweep_plan_free(plan);
    *untyped = status == KTOUR_OK ? plan : NULL;
    return status;
}

/* A tour of the first so many vertices is a closed cycle at the moment when they are gone, with no
 * edge to the frontier. */
ktour_status ktour_sweep_plan_lengths(const Term *term, uint32_t first_size, uint32_t stride,
                                      uint64_t memory, Control *control, void **untyped,
                                      ktour_error *error)
{
    SweepPlan *plan;
    ktour_status status = ktour_sweep_plan_begin(term, EVERY_LENGTH_WAY, memory, &plan, error);
    if (status == KTOUR_OK) {
        plan->first_size = first_size;
        plan->stride = stride;
        plan->unit_count = 1 + (plan->graph.size - first_size) / stride;
        for (uint32_t unit = 0; unit < plan->unit_count; unit++)
            plan->graph.stages[last_layer_of(plan, unit) - 1].finishes = true;
        status =
            survey_whole(plan, &(PlanLimits){memory, INFINITY, INFINITY, NULL, 1}, control, error);
    }
    if (status != KTOUR_OK)
        ktour_sweep_plan_free(plan);
    *untyped = status == KTOUR_OK ? plan : NULL;
    return status;
}
