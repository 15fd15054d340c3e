/* A plan's parts and the numbering of their units. */
#include "count/plan.h"

#include <stdlib.h>
#include <string.h>

#include "graph/of_board.h"

enum {
    MAX_COUNTED_AREA = 1000000
};

const char *const ktour_engine_names[] = {"auto", "backtrack", "sweep", NULL};

const char *ktour_kind_name(TourKind kind)
{
    return kind == TOUR_OPEN ? "open" : kind == TOUR_CLOSED ? "closed" : "strictly_open";
}

ktour_status ktour_plan_init(Plan *plan, const Question *question, ktour_error *error)
{
    *plan = (Plan){.question = *question, .version = PACKAGE_VERSION};
    return ktour_problem_copy(&plan->question.problem, &question->problem, error);
}

ktour_status ktour_check_counted_area(const Board *board, ktour_error *error)
{
    if (board_area(board) > MAX_COUNTED_AREA)
        return REFUSE(error, CAUSE_TOO_MANY_TO_COUNT, "counting takes up to %d squares, not %u",
                      MAX_COUNTED_AREA, board_area(board));
    return KTOUR_OK;
}

ktour_status ktour_plan_graph(Plan *plan, ktour_error *error)
{
    TRY(ktour_check_counted_area(&plan->question.problem.board, error));
    return ktour_graph_of_board(&plan->graph, &plan->question.problem.board, error);
}

void ktour_plan_free(Plan *plan)
{
    for (uint32_t i = 0; i < plan->range.section_count; i++) {
        ktour_plan_free(plan->range.sections[i]);
        free(plan->range.sections[i]);
    }
    free(plan->range.sections);
    json_decref(plan->range.problem);
    for (uint32_t i = 0; i < plan->part_count && !is_range(plan); i++) {
        if (plan->parts[i]->engine)
            plan->parts[i]->engine->free(plan->parts[i]->plan);
        free(plan->parts[i]);
    }
    free(plan->parts);
    ktour_plain_graph_free(&plan->graph);
    ktour_problem_free(&plan->question.problem);
    *plan = (Plan){0};
}

ktour_status ktour_plan_number_units(Plan *plan, ktour_error *error)
{
    plan->unit_count = plan->sum_count = 0;
    for (uint32_t i = 0; i < plan->part_count; i++) {
        Part *part = plan->parts[i];
        part->first_unit = plan->unit_count;
        part->first_sum = plan->sum_count;
        part->unit_count = part->engine->cost(part->plan).units;
        part->teamwork = part->engine->teamwork(part->plan);
        if (part->unit_count > MAX_UNITS - plan->unit_count)
            return FAIL(error, KTOUR_BAD_INPUT, "a count has at most %llu units; this needs more",
                        (unsigned long long)MAX_UNITS);
        plan->unit_count += part->unit_count;
        plan->sum_count += part->teamwork == IN_TURN ? (uint32_t)part->unit_count : 1;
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
    return sizeof *part + part->engine->cost(part->plan).plan_bytes;
}

void ktour_plan_allow_for_memory(Plan *plan, uint64_t memory)
{
    for (uint32_t i = 0; i < plan->part_count; i++)
        if (plan->parts[i]->engine->allow_for_memory)
            plan->parts[i]->engine->allow_for_memory(plan->parts[i]->plan, memory);
}

double ktour_part_seconds(const Part *part)
{
    return part->engine ? part->engine->cost(part->plan).seconds : 0;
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
    const Part *part = part_of_unit(plan, unit);
    return 1e-6 + part->engine->unit_seconds(part->plan, unit - part->first_unit);
}

const char *ktour_plan_engine_name(const Plan *plan)
{
    for (uint32_t i = 1; i < plan->part_count; i++)
        if (strcmp(plan->parts[i]->engine->name, plan->parts[0]->engine->name) != 0)
            return "backtrack+sweep";
    return plan->part_count ? plan->parts[0]->engine->name : "proof";
}
