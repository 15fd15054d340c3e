/* The plain sweep as an engine. */
#include <math.h>

#include "sweep/counter.h"

/* A thread's part of a stage must take about so long to be worth waking it for. */
static const double LEAST_SHARE_OF_A_STAGE = 0.25e-3;

/* Cuts would repeat nearly all of the work. */
static ktour_status leave_whole(void *plan, const Sharing *sharing, Control *control,
                                ktour_error *error)
{
    (void)plan, (void)sharing, (void)control, (void)error;
    return KTOUR_OK;
}

static void shed(void *untyped)
{
    SweepPlan *plan = untyped;
    if (plan->stride)
        return;
    ktour_survey_free(&plan->survey, &plan->budget);
    plan->surveyed = false;
}

static Cost cost_of(const void *untyped)
{
    const SweepPlan *plan = untyped;
    return (Cost){.units = plan->unit_count,
                  .seconds = plan->cost.seconds,
                  .longest_seconds = plan->cost.unit_seconds,
                  .useful_threads =
                      fmax(1, plan->cost.seconds / (plan->graph.size + 1) / LEAST_SHARE_OF_A_STAGE),
                  .counter_bytes = plan->cost.unit_bytes,
                  .plan_bytes = sizeof *plan + plan->branch_capacity * sizeof(CutBranch) +
                                (plan->surveyed ? plan->budget.used : plan->graph.bytes)};
}

static double unit_seconds(const void *untyped, uint64_t unit)
{
    const SweepPlan *plan = untyped;
    if (!plan->stride)
        return plan->cost.seconds / plan->unit_count;
    const double *until = plan->survey.seconds_until;
    return until[last_layer_of(plan, unit)] - (unit ? until[last_layer_of(plan, unit - 1)] : 0);
}

static const char *difference(const void *plan)
{
    (void)plan;
    return "from the far end and without symmetry";
}

static Teamwork teamwork(const void *plan)
{
    return ((const SweepPlan *)plan)->stride ? IN_TURN : ONE_UNIT;
}

const Engine ktour_plain_sweep = {.name = "sweep",
                                  .method = "row by row",
                                  .plan = ktour_sweep_plan,
                                  .cut = leave_whole,
                                  .shed = shed,
                                  .free = ktour_sweep_plan_free,
                                  .cost = cost_of,
                                  .unit_seconds = unit_seconds,
                                  .difference = difference,
                                  .save = ktour_sweep_plan_save,
                                  .load = ktour_sweep_plan_load,
                                  .teamwork = teamwork,
                                  .open = ktour_sweep_open,
                                  .count = ktour_sweep_count,
                                  .close = ktour_sweep_close};
