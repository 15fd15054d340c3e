/* A plan's parts and the numbering of their units. */
#include "count/plan.h"

#include <stdlib.h>

const char *const ktour_engine_names[] = {"auto", "backtrack", "sweep", NULL};

const char *ktour_kind_name(TourKind kind)
{
    return kind == TOUR_OPEN ? "open" : kind == TOUR_CLOSED ? "closed" : "strictly_open";
}

ktour_status ktour_plan_init(Plan *plan, const Question *question, ktour_error *error)
{
    *plan = (Plan){.question = *question};
    return ktour_problem_copy(&plan->question.problem, &question->problem, error);
}

void ktour_plan_free(Plan *plan)
{
    for (uint32_t i = 0; i < plan->part_count; i++) {
        ktour_backtrack_plan_free(plan->parts[i]->backtrack);
        if (plan->parts[i]->sweep)
            ktour_sweep_plan_free(plan->parts[i]->sweep);
        free(plan->parts[i]);
    }
    free(plan->parts);
    ktour_problem_free(&plan->question.problem);
    *plan = (Plan){0};
}

static uint64_t units_of(const Part *part)
{
    return part->sweep ? ktour_sweep_units(part->sweep) : part->backtrack->prefixes.count;
}

ktour_status ktour_plan_number_units(Plan *plan, ktour_error *error)
{
    plan->unit_count = 0;
    for (uint32_t i = 0; i < plan->part_count; i++) {
        plan->parts[i]->first_unit = plan->unit_count;
        if (units_of(plan->parts[i]) > MAX_UNITS - plan->unit_count)
            return FAIL(error, KTOUR_BAD_INPUT, "a count has at most %llu units; this needs more",
                        (unsigned long long)MAX_UNITS);
        plan->unit_count += units_of(plan->parts[i]);
    }
    return KTOUR_OK;
}

uint32_t ktour_part_of_unit(const Plan *plan, uint64_t unit)
{
    uint32_t low = 0, high = plan->part_count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        if (plan->parts[middle]->first_unit <= unit)
            low = middle;
        else
            high = middle;
    }
    return low;
}

uint64_t ktour_part_bytes(const Part *part)
{
    return sizeof *part +
           (part->sweep ? ktour_sweep_plan_bytes(part->sweep)
                        : sizeof *part->backtrack + part->backtrack->forest.count * sizeof(Root));
}

double ktour_part_seconds(const Part *part)
{
    if (part->sweep)
        return ktour_sweep_cost(part->sweep).seconds;
    return part->backtrack ? part->backtrack->seconds : 0;
}

double ktour_plan_seconds(const Plan *plan)
{
    double seconds = 0;
    for (uint32_t i = 0; i < plan->part_count; i++)
        seconds += ktour_part_seconds(plan->parts[i]);
    return seconds;
}

double ktour_unit_seconds(const Plan *plan, uint64_t unit)
{
    const Part *part = plan->parts[ktour_part_of_unit(plan, unit)];
    const double share = part->sweep
                             ? 1 / (double)units_of(part)
                             : ktour_backtrack_share(part->backtrack, unit - part->first_unit);
    return 1e-6 + share * ktour_part_seconds(part);
}

const char *ktour_plan_engine_name(const Plan *plan)
{
    uint32_t sweeps = 0;
    for (uint32_t i = 0; i < plan->part_count; i++)
        sweeps += plan->parts[i]->sweep != NULL;
    if (plan->part_count == 0)
        return "proof";
    return sweeps == 0 ? "backtrack" : sweeps == plan->part_count ? "sweep" : "backtrack+sweep";
}
