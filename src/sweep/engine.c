/* The plain sweep as an engine. */
#include <stdlib.h>

#include "sweep/plan.h"

typedef struct {
    SweepPlan *plan;
    Means means;
} Counter;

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
    ktour_survey_free(&plan->survey, &plan->budget);
    plan->surveyed = false;
}

static Cost cost_of(const void *untyped)
{
    const SweepPlan *plan = untyped;
    return (Cost){.units = plan->unit_count,
                  .seconds = plan->cost.seconds,
                  .longest_seconds = plan->cost.unit_seconds,
                  .counter_bytes = plan->cost.unit_bytes,
                  .plan_bytes = sizeof *plan + plan->branch_capacity * sizeof(Branch) +
                                (plan->surveyed ? plan->budget.used : plan->graph.bytes)};
}

static double unit_seconds(const void *untyped, uint64_t unit)
{
    (void)unit;
    const SweepPlan *plan = untyped;
    return plan->cost.seconds / plan->unit_count;
}

static const char *difference(const void *plan)
{
    (void)plan;
    return "from the far end and without symmetry";
}

static Teamwork teamwork(const void *plan)
{
    (void)plan;
    return ONE_UNIT;
}

static ktour_status open_counter(void *plan, const Means *means, void **made, ktour_error *error)
{
    Counter *counter = *made = malloc(sizeof *counter);
    if (!counter)
        return OUT_OF_MEMORY(error);
    *counter = (Counter){plan, *means};
    return KTOUR_OK;
}

static ktour_status count_unit(void *untyped, uint64_t unit, mpz_t count, ktour_error *error)
{
    const Counter *counter = untyped;
    return ktour_sweep_count(counter->plan, unit, &counter->means, count, error);
}

const Engine ktour_plain_sweep = {.name = "sweep",
                                  .method = "row by row",
                                  .ledger_format = 1,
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
                                  .open = open_counter,
                                  .count = count_unit,
                                  .close = free};
