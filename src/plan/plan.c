/* A plan's sections and parts, and the numbering of their units. */
#include "plan/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/memory.h"
#include "graph/graph.h"

enum {
    MAX_COUNTED_AREA = 1000000
};

const char *const ktour_engine_names[] = {"auto", "backtrack", "sweep", NULL};

const char *ktour_kind_name(TourKind kind)
{
    return kind == TOUR_OPEN ? "open" : kind == TOUR_CLOSED ? "closed" : "strictly_open";
}

ktour_status ktour_section_new(const Question *question, Section **section, Error *error)
{
    *section = malloc(sizeof **section);
    if (!*section)
        return OUT_OF_MEMORY(error);
    **section = (Section){*question, .boards = 1};
    return ktour_problem_copy(&(*section)->question.problem, &question->problem, error);
}

void ktour_section_free(Section *section)
{
    if (!section)
        return;
    for (uint32_t i = 0; i < section->parts.count; i++) {
        Part *part = section->parts.at[i];
        if (part->engine)
            part->engine->free(part->plan);
        free(part);
    }
    free(section->parts.at);
    ktour_plain_graph_free(&section->graph);
    ktour_problem_free(&section->question.problem);
    free(section);
}

ktour_status ktour_check_counted_area(const Board *board, Error *error)
{
    if (board_area(board) > MAX_COUNTED_AREA)
        return REFUSE(error, CAUSE_TOO_MANY_TO_COUNT, "counting takes up to %d squares, not %u",
                      MAX_COUNTED_AREA, board_area(board));
    return KTOUR_OK;
}

ktour_status ktour_section_graph(Section *section, const Board *board, uint64_t room,
                                 const Control *control, Error *error)
{
    TRY(ktour_check_counted_area(board, error));
    TRY(ktour_check_room(ktour_graph_bytes(board), room, "the graph of the moves", error));
    return ktour_graph_of_board(&section->graph, board, control, error);
}

/* Boards that share a sweep have no holes and no fixed squares, and their longest has been made. */
Question ktour_question_of(const Section *section, const Sizes *sizes, uint32_t index)
{
    Question question = section->question;
    if (index == 0)
        return question;
    uint64_t rows, cols;
    ktour_size_at(sizes, section->first_board + index, &rows, &cols);
    (void)ktour_board_init_with(&question.problem.board, rows, cols,
                                &section->question.problem.board.movement, NULL);
    return question;
}

static ktour_status make_room(Plan *plan, const Section *section, Error *error)
{
    RESERVE(plan->sections, plan->section_capacity, plan->section_count + 1, error);
    RESERVE(plan->parts.at, plan->parts.capacity, plan->parts.count + section->parts.count, error);
    return KTOUR_OK;
}

ktour_status ktour_plan_add(Plan *plan, Section *section, ktour_status status, Error *error)
{
    if (status == KTOUR_OK)
        status = make_room(plan, section, error);
    if (status != KTOUR_OK) {
        ktour_section_free(section);
        return status;
    }
    section->first_board = plan->past_board;
    plan->past_board += section->boards;
    plan->sections[plan->section_count++] = section;
    for (uint32_t i = 0; i < section->parts.count; i++) {
        section->parts.at[i]->first_board = section->first_board;
        plan->parts.at[plan->parts.count++] = section->parts.at[i];
    }
    return KTOUR_OK;
}

void ktour_plan_free(Plan *plan)
{
    for (size_t i = 0; i < plan->section_count; i++)
        ktour_section_free(plan->sections[i]);
    free(plan->sections);
    free(plan->parts.at);
    json_decref(plan->range);
    json_decref(plan->stated);
    *plan = (Plan){0};
}

ktour_status ktour_plan_number_units(Plan *plan, Error *error)
{
    plan->unit_count = plan->divisible_count = plan->sum_count = 0;
    for (uint32_t i = 0; i < plan->parts.count; i++) {
        Part *part = plan->parts.at[i];
        part->first_unit = plan->unit_count;
        part->first_sum = plan->sum_count;
        const Summary summary = summary_of(part);
        part->unit_count = summary.units;
        part->threading = summary.threading;
        if (part->unit_count > MAX_UNITS - plan->unit_count)
            return FAIL(error, KTOUR_BAD_INPUT, "a count has at most %llu units; this needs more",
                        (unsigned long long)MAX_UNITS);
        plan->unit_count += part->unit_count;
        part->first_divisible = plan->divisible_count;
        plan->divisible_count += is_divisible(part) ? part->unit_count : 0;
        plan->sum_count += part->threading == CHAINED_UNITS ? (uint32_t)part->unit_count : 1;
    }
    return KTOUR_OK;
}

const Part *ktour_part_of_unit(const Plan *plan, uint64_t unit)
{
    uint32_t low = 0, high = plan->parts.count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        if (plan->parts.at[middle]->first_unit <= unit)
            low = middle;
        else
            high = middle;
    }
    return plan->parts.at[low];
}

uint32_t ktour_places_of(const Plan *plan, uint64_t unit)
{
    const Part *part = ktour_part_of_unit(plan, unit);
    return is_divisible(part) ? part->engine->places(part->plan, unit - part->first_unit) : 0;
}

uint64_t ktour_bytes_of(const Parts *parts)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < parts->count; i++)
        bytes += sizeof(Part) + summary_of(parts->at[i]).plan_bytes;
    return bytes;
}

double ktour_seconds_of(const Parts *parts)
{
    double seconds = 0;
    for (uint32_t i = 0; i < parts->count; i++)
        seconds += summary_of(parts->at[i]).seconds;
    return seconds;
}

double ktour_unit_seconds(const Plan *plan, uint64_t unit)
{
    const Part *part = ktour_part_of_unit(plan, unit);
    return 1e-6 + part->engine->unit_seconds(part->plan, unit - part->first_unit);
}

const char *ktour_engine_of(const Parts *parts)
{
    for (uint32_t i = 1; i < parts->count; i++)
        if (strcmp(parts->at[i]->engine->name, parts->at[0]->engine->name) != 0)
            return "backtrack+sweep";
    return parts->count ? parts->at[0]->engine->name : "proof";
}
