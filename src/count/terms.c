/* Which terms answer a question. totals.c puts them together again. */
#include "count/plan.h"

#include <stdlib.h>

#include "board/proof.h"
#include "board/square_name.h"
#include "count/convention.h"

enum {
    MAX_COUNTED_AREA = 1000000,
    MAX_AREA_BY_START = 100000
};

ktour_status ktour_question_check(const Question *question, ktour_error *error)
{
    const uint32_t area = board_area(&question->problem.board);
    if (question->by_start && area > MAX_AREA_BY_START)
        return FAIL(error, KTOUR_BAD_INPUT, "counts by start take up to %d squares, not %u",
                    MAX_AREA_BY_START, area);
    return ktour_convention_check(&question->problem, question->classes ? CLASSES : DIRECTED,
                                  error);
}

ktour_status ktour_check_counted_area(const Board *board, ktour_error *error)
{
    if (board_area(board) > MAX_COUNTED_AREA)
        return REFUSE(error, CAUSE_TOO_MANY_TO_COUNT, "counting takes up to %d squares, not %u",
                      MAX_COUNTED_AREA, board_area(board));
    return KTOUR_OK;
}

/* A fixed start leaves nothing to tell apart, and every cycle starts everywhere. Where all
 * starts are alike, one of them is less work than all. */
bool ktour_is_by_start(const Question *question, TourKind kind)
{
    return (question->by_start || has_like_starts(&question->problem)) &&
           question->problem.prefix_length == 0 &&
           (kind == TOUR_OPEN || question->problem.end != NO_SQUARE);
}

SymmetryGroup ktour_symmetries_of_starts(const Problem *problem)
{
    const SymmetryGroup group = ktour_symmetries(&problem->board);
    return problem->end == NO_SQUARE ? group
                                     : ktour_stabiliser(&problem->board, &group, problem->end);
}

static void name_part(Part *part, const Board *board)
{
    static const char *const symmetries[MAX_SYMMETRIES] = {[TRANSPOSE] = "falling diagonal mirror",
                                                           [FLIP_ROWS] = "top-bottom mirror",
                                                           [FLIP_COLS] = "left-right mirror",
                                                           [FLIP_ROWS | FLIP_COLS] = "half turn",
                                                           [TRANSPOSE | FLIP_ROWS] = "left turn",
                                                           [TRANSPOSE | FLIP_COLS] = "right turn",
                                                           [TRANSPOSE | FLIP_ROWS | FLIP_COLS] =
                                                               "rising diagonal mirror"};
    const char *kind = ktour_kind_name(part->term.kind);
    if (part->start != NO_SQUARE && board->graph) /* whose names might not fit */
        snprintf(part->name, sizeof part->name, "%s from vertex %u", kind, part->start);
    else if (part->start != NO_SQUARE)
        snprintf(part->name, sizeof part->name, "%s from %.20s", kind,
                 ktour_square_name(board, part->start).text);
    else if (part->term.symmetry != IDENTITY)
        snprintf(part->name, sizeof part->name, "%s under %s", kind,
                 symmetries[part->term.symmetry]);
    else
        snprintf(part->name, sizeof part->name, "%s", kind);
}

ktour_status ktour_plan_add(Plan *plan, TourKind kind, Square start, Symmetry symmetry,
                            ktour_error *error)
{
    Part **parts = realloc(plan->parts, (plan->part_count + 1) * sizeof(Part *));
    if (!parts)
        return OUT_OF_MEMORY(error);
    plan->parts = parts;
    Part *part = malloc(sizeof *part);
    if (!part)
        return OUT_OF_MEMORY(error);
    parts[plan->part_count++] = part;

    *part = (Part){.start = start,
                   .term = term_of_problem(&plan->graph, &plan->question.problem, symmetry)};
    Term *term = &part->term;
    term->kind = kind;
    if (start != NO_SQUARE) {
        term->prefix = &part->start;
        term->prefix_length = 1;
    }
    /* Every cycle passes through every square, so with one square fixed it is enough to count the
     * cycles: each is then a sequence in two directions. */
    if (kind == TOUR_CLOSED && term->prefix_length + (term->end != NO_SQUARE) == 1) {
        term->prefix_length = 0;
        term->end = NO_SQUARE;
    }
    name_part(part, &plan->question.problem.board);
    return KTOUR_OK;
}

static ktour_status add_unless_zero(Plan *plan, TourKind kind, Square start, Symmetry symmetry,
                                    ktour_error *error)
{
    TRY(ktour_plan_add(plan, kind, start, symmetry, error));
    const Term *term = &plan->parts[plan->part_count - 1]->term;
    const Problem *whole = &plan->question.problem;
    const Problem problem = {whole->board, kind, term->prefix_length,
                             start == NO_SQUARE ? whole->prefix : &start, term->end};
    const ktour_status status = ktour_rule_out(&problem, error);
    if (status != KTOUR_NO)
        return status;
    free(plan->parts[--plan->part_count]);
    return KTOUR_OK;
}

static ktour_status add_each_start(Plan *plan, TourKind kind, ktour_error *error)
{
    const Board *board = &plan->question.problem.board;
    if (has_like_starts(&plan->question.problem)) /* the centre keeps the most symmetries */
        return add_unless_zero(plan, kind, square_at(board, board->rows / 2, board->cols / 2),
                               IDENTITY, error);
    const SymmetryGroup group = ktour_symmetries_of_starts(&plan->question.problem);
    for (Square start = 0; start < board_area(board); start++)
        if (!is_hole(board, start) && ktour_orbit_leader(board, &group, start) == start)
            TRY(add_unless_zero(plan, kind, start, IDENTITY, error));
    return KTOUR_OK;
}

static ktour_status add_symmetric(Plan *plan, TourKind kind, ktour_error *error)
{
    const SymmetryGroup group = ktour_class_symmetries(&plan->question.problem.board);
    for (uint32_t i = 1; i < group.order; i++)
        TRY(add_unless_zero(plan, kind, NO_SQUARE, group.members[i], error));
    return KTOUR_OK;
}

static ktour_status add_kind(Plan *plan, TourKind kind, ktour_error *error)
{
    const Question *question = &plan->question;
    if (ktour_is_by_start(question, kind))
        TRY(add_each_start(plan, kind, error));
    else
        TRY(add_unless_zero(plan, kind, NO_SQUARE, IDENTITY, error));
    return question->classes ? add_symmetric(plan, kind, error) : KTOUR_OK;
}

ktour_status ktour_plan_terms(Plan *plan, ktour_error *error)
{
    const Question *question = &plan->question;
    TRY(ktour_question_check(question, error));
    /* The report on strictly open tours also shows the others, which that proof does not cover. */
    Problem widest = question->problem;
    widest.kind = widest.kind == TOUR_CLOSED ? TOUR_CLOSED : TOUR_OPEN;
    const ktour_status status = ktour_rule_out(&widest, error);
    if (status == KTOUR_NO)
        plan->proof = *error;
    if (status != KTOUR_OK)
        return status == KTOUR_NO ? KTOUR_OK : status;
    TRY(ktour_plan_graph(plan, error));

    if (widest.kind == TOUR_OPEN)
        TRY(add_kind(plan, TOUR_OPEN, error));
    if (question->open_only)
        return KTOUR_OK;
    if (widest.kind == TOUR_OPEN && question->classes)
        TRY(add_symmetric(plan, TOUR_STRICTLY_OPEN, error));
    return add_kind(plan, TOUR_CLOSED, error);
}
