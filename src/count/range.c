#include "count/range.h"

#include <stdlib.h>

#include "base/json.h"
#include "count/saved_plan.h"

ktour_status ktour_question_at(const Question *first, const Range *range, uint64_t board,
                               Question *question, ktour_error *error)
{
    uint64_t rows, cols;
    ktour_size_at(&range->sizes, board, &rows, &cols);
    *question = *first;
    return range->problem_of(range->context, rows, cols, &question->problem, error);
}

static json_t *save_span(Span span)
{
    return json_pack("[III]", (json_int_t)span.first, (json_int_t)span.last,
                     (json_int_t)span.stride);
}

/* A square is named from the top or from the bottom, so the first and the last board tell all. */
ktour_status ktour_problem_save(const Question *first, const Range *range, json_t **saved,
                                ktour_error *error)
{
    *saved = NULL;
    Question last = {0};
    const ktour_status status =
        range ? ktour_question_at(first, range, ktour_sizes_count(&range->sizes) - 1, &last, error)
              : KTOUR_OK;
    if (status == KTOUR_OK)
        *saved = ktour_question_save(first);
    if (status == KTOUR_OK && range)
        *saved =
            json_put(*saved, "range",
                     json_pack("{so so so}", "rows", save_span(range->sizes.rows), "cols",
                               save_span(range->sizes.cols), "last", ktour_question_save(&last)));
    ktour_problem_free(&last.problem);
    TRY(status);
    return *saved ? KTOUR_OK : OUT_OF_MEMORY(error);
}

ktour_status ktour_new_section(Plan **section, ktour_error *error)
{
    *section = calloc(1, sizeof **section);
    return *section ? KTOUR_OK : OUT_OF_MEMORY(error);
}

static ktour_status make_room(Plan *plan, const Plan *section, ktour_error *error)
{
    RangePlan *range = &plan->range;
    Plan **sections = realloc(range->sections, (range->section_count + 1) * sizeof(Plan *));
    if (!sections)
        return OUT_OF_MEMORY(error);
    range->sections = sections;
    Part **parts =
        realloc(plan->parts, (plan->part_count + section->part_count + 1) * sizeof(Part *));
    if (!parts)
        return OUT_OF_MEMORY(error);
    plan->parts = parts;
    return KTOUR_OK;
}

ktour_status ktour_add_section(Plan *plan, Plan *section, ktour_status status, ktour_error *error)
{
    if (status == KTOUR_OK)
        status = make_room(plan, section, error);
    if (status != KTOUR_OK) {
        ktour_plan_free(section);
        free(section);
        return status;
    }
    for (uint32_t i = 0; i < section->part_count; i++) {
        section->parts[i]->first_board = plan->range.past_board;
        plan->parts[plan->part_count++] = section->parts[i];
    }
    plan->range.sections[plan->range.section_count++] = section;
    plan->range.past_board += boards_of(section);
    return KTOUR_OK;
}

/* Boards that share a sweep have no holes and no fixed squares, and their longest has been made. */
Plan ktour_board_of_section(const Plan *section, const Sizes *sizes, uint64_t board)
{
    Plan own = *section;
    if (!section->lengths)
        return own;
    uint64_t rows, cols;
    ktour_size_at(sizes, board, &rows, &cols);
    (void)ktour_board_init_with(&own.question.problem.board, rows, cols,
                                &section->question.problem.board.movement, NULL);
    return own;
}
