/* The plain sweep as an engine: its plans, and what they cost. */
#include "sweep/plan.h"

#include <math.h>
#include <stdlib.h>

/* Fitted to what --stats measures; docs/performance.md has the figures. */
static const double SPAN_SHARE = 0.04, SPAN_OF_A_STAGE = 1e-3;

ktour_status ktour_sweep_plan_begin(const Term *term, Way way, uint64_t memory, void **made,
                                    Error *error)
{
    SweepPlan *plan = *made = calloc(1, sizeof *plan);
    if (!plan)
        return OUT_OF_MEMORY(error);
    plan->other_way = way == OTHER_WAY;
    TRY(ktour_multigraph_init(&plan->graph, term, way, error));
    TRY(ktour_multigraph_add_stages(&plan->graph, memory, error));
    plan->budget.used = plan->graph.bytes;
    plan->branches = calloc(1, sizeof(CutBranch));
    plan->branch_capacity = plan->branch_count = plan->unit_count = 1;
    return plan->branches ? KTOUR_OK : OUT_OF_MEMORY(error);
}

static void free_plan(void *untyped)
{
    SweepPlan *plan = untyped;
    if (!plan)
        return;
    ktour_survey_free(&plan->survey, &plan->budget);
    ktour_multigraph_free(&plan->graph);
    free(plan->branches);
    free(plan);
}

static ktour_status survey_whole(SweepPlan *plan, const PlanLimits *limits, Control *control,
                                 Error *error)
{
    const Survey *survey = &plan->survey;
    const SweepContext context = {&plan->graph, &plan->budget, control,
                                  fmin(limits->most_plan_seconds, limits->most_count_seconds)};
    const double memory = (double)limits->memory;
    double seconds;
    plan->budget.limit = limits->memory;
    TRY(ktour_survey_piece(&plan->survey, &context, &(Piece){0}, error));
    /* A cut may hold for one length and not for another. */
    if (plan->stride && survey->bytes > memory)
        return ktour_refuse_for_memory(context.budget, survey->bytes, error);
    TRY(ktour_survey_in_pieces(survey, &context, memory - survey->fixed_bytes, &seconds, error));
    plan->cost = (SweepCost){seconds, seconds, fmin(survey->bytes, memory)};
    if (seconds > limits->most_count_seconds)
        return REFUSE(error, CAUSE_TOO_SLOW,
                      "the sweep would take about %.3g core-seconds, over %.3g", seconds,
                      limits->most_count_seconds);
    return KTOUR_OK;
}

static ktour_status make_plan(const Term *term, const PlanLimits *limits, Control *control,
                              void **made, Error *error)
{
    const SweepPlan *checked = limits->check;
    const Way way = checked && !checked->other_way ? OTHER_WAY : USUAL_WAY;
    TRY(ktour_sweep_plan_begin(term, way, limits->memory, made, error));
    SweepPlan *plan = *made;
    TRY(survey_whole(plan, limits, control, error));
    if (limits->most_plan_bytes && plan->budget.used > limits->most_plan_bytes)
        ktour_survey_free(&plan->survey, &plan->budget);
    return KTOUR_OK;
}

/* A tour of the first so many vertices is a closed cycle at the moment when they are gone, with no
 * edge to the frontier. */
ktour_status ktour_sweep_plan_lengths(const Term *term, uint32_t first_size, uint32_t stride,
                                      uint64_t memory, Control *control, void **made, Error *error)
{
    TRY(ktour_sweep_plan_begin(term, EVERY_LENGTH_WAY, memory, made, error));
    SweepPlan *plan = *made;
    plan->first_size = first_size;
    plan->stride = stride;
    plan->unit_count = 1 + (plan->graph.size - first_size) / stride;
    for (uint32_t unit = 0; unit < plan->unit_count; unit++)
        plan->graph.stages[last_layer_of(plan, unit) - 1].finishes = true;
    return survey_whole(plan, &(PlanLimits){memory, INFINITY, INFINITY, .processes = 1}, control,
                        error);
}

static Summary summarise(const void *untyped)
{
    const SweepPlan *plan = untyped;
    return (Summary){
        .units = plan->unit_count,
        .threading = plan->stride ? CHAINED_UNITS : ONE_UNIT,
        .seconds = plan->cost.seconds,
        .longest_seconds = plan->cost.unit_seconds,
        .span_seconds = SPAN_SHARE * plan->cost.seconds + SPAN_OF_A_STAGE * plan->graph.size,
        .counter_bytes = plan->cost.unit_bytes,
        .plan_bytes = sizeof *plan + plan->branch_capacity * sizeof(CutBranch) + plan->budget.used,
        .difference = "from the far end and without symmetry"};
}

static double unit_seconds(const void *untyped, uint64_t unit)
{
    const SweepPlan *plan = untyped;
    if (!plan->stride)
        return plan->cost.seconds / plan->unit_count;
    const double *until = plan->survey.seconds_until;
    return until[last_layer_of(plan, unit)] - (unit ? until[last_layer_of(plan, unit - 1)] : 0);
}

const Engine ktour_plain_sweep = {.name = "sweep",
                                  .method = "row by row",
                                  .field = "tree",
                                  .plan = make_plan,
                                  .free = free_plan,
                                  .summary = summarise,
                                  .unit_seconds = unit_seconds,
                                  .save = ktour_sweep_plan_save,
                                  .load = ktour_sweep_plan_load,
                                  .open = ktour_sweep_open,
                                  .count = ktour_sweep_count,
                                  .close = ktour_sweep_close};
