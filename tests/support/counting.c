#include "counting.h"

#include <string.h>

#include "base/machine.h"
#include "base/memory.h"
#include "plan/saved_plan.h"
#include "problems.h"
#include "reference.h"
#include "unit.h"

Settings plain_settings(EngineChoice engine, uint32_t threads)
{
    static Control control;
    Settings settings = DEFAULT_SETTINGS;
    settings.engine = engine;
    settings.recount_seconds = 60;
    settings.resources =
        (Resources){ktour_usable_threads(threads), 256 * MEBIBYTE, .control = &control};
    return settings;
}

/* A loaded plan is saved as it was stated, which would prove nothing here. */
static void expect_plan_to_reload(const Plan *plan)
{
    Error error;
    Plan copy;
    json_t *saved = ktour_plan_save(plan);
    assert_ok(ktour_plan_load(&copy, saved, UINT64_MAX, &error));
    json_decref(copy.stated);
    copy.stated = NULL;
    json_t *again = ktour_plan_save(&copy);
    assert_true(json_equal(saved, again));
    json_decref(saved);
    json_decref(again);
    ktour_plan_free(&copy);
}

static ktour_status keep_answer(Answer *answer, void *context, Error *error)
{
    Result *result = context;
    result->verification = ktour_text("%s", answer->verification ? answer->verification : "");
    if (board_area(&answer->question.problem.board) <= REFERENCE_MAX_AREA)
        expect_plan_to_reload(answer->tally->plan);
    result->terms = answer->section->parts.count;
    return ktour_totals_compute(&result->totals, &answer->question, &answer->section->parts,
                                answer->sums, error);
}

void answer_or_fail(const Question *question, const Settings *settings, Result *result)
{
    Error error;
    if (ktour_answer(&(Boards){.first = *question}, settings, keep_answer, result, &error) !=
        KTOUR_OK)
        fail_msg("%s: %s", problem_text(&question->problem).text, error.message);
}

ktour_status make_plan(const Question *question, const Settings *settings, Plan *plan)
{
    return ktour_make_plan(&(Boards){.first = *question}, settings, plan, &(Error){0});
}

bool suits(const Problem *problem, Convention convention)
{
    return ktour_convention_check(problem, convention, NULL) == KTOUR_OK;
}

SymmetryGroup reference_symmetries(const Board *board)
{
    SymmetryGroup group = {.rows = board->rows, .cols = board->cols};
    for (uint32_t parts = 0; parts < MAX_SYMMETRIES; parts++) {
        bool fits = board->rows == board->cols || !(parts & TRANSPOSE);
        for (uint32_t i = 0; fits && i < board->hole_count; i++)
            fits = is_hole(board, ktour_image(board, &group, (Symmetry)parts, board->holes[i]));
        for (const Mark *mark = board->marks.at;
             fits && mark && mark < board->marks.at + board->marks.count; mark++)
            fits =
                mark->rules ==
                ktour_move_rules(board, ktour_image(board, &group, (Symmetry)parts, mark->ends[0]),
                                 ktour_image(board, &group, (Symmetry)parts, mark->ends[1]));
        if (fits)
            group.members[group.order++] = (Symmetry)parts;
    }
    return group;
}

typedef struct {
    const Problem *problem;
    Convention convention;
    SymmetryGroup group;
    uint64_t leaders;
} Census;

static bool has_lesser_image(const Census *census, const Square *tour, uint32_t length,
                             Symmetry symmetry, uint32_t start, bool reversed)
{
    for (uint32_t i = 0; i < length; i++) {
        const Square square = tour[(start + (reversed ? length - 1 - i : i)) % length];
        const Square image = ktour_image(&census->problem->board, &census->group, symmetry, square);
        if (image != tour[i])
            return image < tour[i];
    }
    return false;
}

/* Of the sequences that the convention takes as one, the least is counted. */
static void count_if_least(const Square *tour, uint32_t length, void *context)
{
    Census *census = context;
    const bool is_cycle = census->problem->kind == TOUR_CLOSED;
    for (uint32_t g = 0; g < (census->convention == CLASSES ? census->group.order : 1); g++)
        for (uint32_t start = 0; start < (is_cycle ? length : 1); start++)
            for (int reversed = 0; reversed <= (census->convention != DIRECTED); reversed++)
                if (has_lesser_image(census, tour, length, census->group.members[g], start,
                                     reversed))
                    return;
    census->leaders++;
}

uint64_t reference_total(const Problem *problem, Convention convention)
{
    if (convention == NUMBERED || has_fixed_squares(problem))
        return reference_count(problem, NULL, NULL);
    Census census = {problem, convention, reference_symmetries(&problem->board), 0};
    reference_count(problem, count_if_least, &census);
    return census.leaders;
}
