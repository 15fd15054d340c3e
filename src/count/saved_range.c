#include "count/saved_range.h"

#include "base/json.h"
#include "count/lengths.h"
#include "count/saved_plan.h"

/* A sweep for many lengths is stated by their number, with a plan that has no terms. */
static json_t *save_section(const Plan *section)
{
    Plan own = *section;
    own.part_count = section->lengths ? 0 : section->part_count;
    own.unit_count = 0;
    for (uint32_t i = 0; i < own.part_count; i++)
        own.unit_count += own.parts[i]->unit_count;
    json_t *saved = ktour_plan_save(&own);
    return section->lengths ? json_put(saved, "lengths", json_integer(section->lengths)) : saved;
}

json_t *ktour_whole_plan_save(const Plan *plan)
{
    if (!is_range(plan))
        return ktour_plan_save(plan);
    json_t *sections = json_array();
    for (uint32_t i = 0; i < plan->range.section_count; i++)
        sections = json_append(sections, save_section(plan->range.sections[i]));
    json_t *saved =
        json_pack("{sI sI so}", "unit_count", (json_int_t)plan->unit_count, "first_board",
                  (json_int_t)plan->range.first_board, "sections", sections);
    if (plan->question.open_only)
        saved = json_put(saved, "open_only", json_true());
    return json_pack("{sO so}", "problem", plan->range.problem, "plan", saved);
}

static ktour_status malformed(ktour_error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT, "its range of boards is malformed");
}

static bool load_span(json_t *saved, Span *span)
{
    int first, last, stride;
    if (json_unpack(saved, "[iii!]", &first, &last, &stride) != 0 || first < 1 || last < first ||
        stride < 1)
        return false;
    *span = (Span){(uint64_t)first, (uint64_t)last, (uint64_t)stride};
    return true;
}

static bool is_next_board(const Plan *section, const RangePlan *range)
{
    const Board *board = &section->question.problem.board;
    uint64_t rows, cols;
    ktour_size_at(&range->sizes, range->past_board, &rows, &cols);
    return range->past_board < ktour_sizes_count(&range->sizes) && board->rows == rows &&
           board->cols == cols;
}

static ktour_status load_lengths(Plan *plan, const Plan *stated, const json_t *saved,
                                 ktour_error *error)
{
    const json_int_t count = json_integer_value(saved);
    const RangePlan *range = &plan->range;
    if (count < 2 || (uint64_t)count > ktour_sizes_count(&range->sizes) - range->past_board ||
        !ktour_lengths_share_a_sweep(&stated->question, range))
        return malformed(error);
    return ktour_plan_some_lengths(plan, &stated->question, (uint32_t)count, UINT64_MAX / 2,
                                   &(Control){0}, error);
}

static ktour_status load_section(Plan *plan, const json_t *saved, bool open_only,
                                 ktour_error *error)
{
    const json_t *lengths = json_object_get(saved, "lengths");
    Plan *section;
    TRY(ktour_new_section(&section, error));
    ktour_status status = ktour_plan_load(section, saved, error);
    section->question.open_only = open_only;
    if (status == KTOUR_OK && !is_next_board(section, &plan->range))
        status = malformed(error);
    if (status == KTOUR_OK && plan->range.section_count == 0) {
        plan->question = section->question;
        status = ktour_problem_copy(&plan->question.problem, &section->question.problem, error);
    }
    if (status != KTOUR_OK || !lengths)
        return ktour_add_section(plan, section, status, error);
    status = load_lengths(plan, section, lengths, error);
    ktour_plan_free(section);
    free(section);
    return status;
}

ktour_status ktour_whole_plan_load(Plan *plan, const json_t *saved, ktour_error *error)
{
    json_t *problem = json_object_get(saved, "problem"), *sizes = json_object_get(problem, "range");
    if (!sizes)
        return ktour_plan_load(plan, saved, error);
    *plan = (Plan){.range = {.sizes.is_range = true, .problem = json_incref(problem)}};
    RangePlan *range = &plan->range;
    json_int_t unit_count;
    int first_board, open_only = false;
    json_t *sections;
    if (json_unpack(json_object_get(saved, "plan"), "{sI si so s?b}", "unit_count", &unit_count,
                    "first_board", &first_board, "sections", &sections, "open_only",
                    &open_only) != 0 ||
        first_board < 0 || json_array_size(sections) == 0 ||
        !load_span(json_object_get(sizes, "rows"), &range->sizes.rows) ||
        !load_span(json_object_get(sizes, "cols"), &range->sizes.cols))
        return malformed(error);
    range->first_board = range->past_board = (uint64_t)first_board;
    for (size_t i = 0; i < json_array_size(sections); i++)
        TRY(load_section(plan, json_array_get(sections, i), open_only, error));
    TRY(ktour_plan_number_units(plan, error));
    return plan->unit_count == (uint64_t)unit_count ? KTOUR_OK : malformed(error);
}
