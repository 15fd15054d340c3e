/* Which terms answer a question. totals.c puts them together again. */
#include "count/plan.h"

#include <stdlib.h>

#include "board/proof.h"
#include "board/square_name.h"
#include "board/symmetry_proof.h"
#include "count/convention.h"

enum {
    MAX_AREA_BY_START = 100000
};

ktour_status ktour_question_check(const Question *question, ktour_error *error)
{
    const uint32_t area = board_area(&question->problem.board);
    if (question->by_start && area > MAX_AREA_BY_START)
        return FAIL(error, KTOUR_BAD_INPUT, "counts by start take up to %d squares, not %u",
                    MAX_AREA_BY_START, area);
    if (question->problem.clues)
        TRY(ktour_check_counted_area(&question->problem.board, error));
    TRY(ktour_symmetry_check(&question->problem, error));
    if (question->by_symmetry &&
        (has_fixed_squares(&question->problem) || !is_flat(&question->problem.board)))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "--by-symmetry sorts classes, which need a flat board and no fixed square");
    return ktour_convention_check(&question->problem, question->classes ? CLASSES : DIRECTED,
                                  error);
}

/* A fixed start leaves nothing to tell apart, and every cycle starts everywhere. Where all
 * starts are alike, one of them is less work than all. */
bool ktour_is_by_start(const Question *question, TourKind kind)
{
    return (question->by_start || has_like_starts(&question->problem)) &&
           question->problem.prefix_length == 0 &&
           (kind != TOUR_CLOSED || has_fixed_squares(&question->problem));
}

/* Burnside's lemma takes a term for each symmetry. Sorting the classes, or keeping those with one
 * symmetry, takes one for each group that has it; and a path has only one. */
bool ktour_needs_symmetric(const Question *question, TourKind kind, Symmetry symmetry,
                           Symmetry second)
{
    const Board *board = &question->problem.board;
    const Subgroup *group = ktour_subgroup_of(symmetry, second);
    if (!question->classes || !group || symmetry == IDENTITY)
        return false;
    const SymmetryGroup whole = ktour_class_symmetries(board);
    const Symmetry own = ktour_acting_symmetry(board, question->problem.symmetry);
    if (group->members & ~ktour_members_of(&whole))
        return false;
    if (own == IDENTITY && second == IDENTITY)
        return true;
    return kind == TOUR_CLOSED && (own != IDENTITY || question->by_symmetry) &&
           symmetry == group->first && has_symmetry(group->members, own) &&
           group != ktour_subgroup_of(own, IDENTITY);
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
    else if (part->term.second != IDENTITY)
        snprintf(part->name, sizeof part->name, "%s under %s", kind,
                 ktour_subgroup_of(part->term.symmetry, part->term.second)->name);
    else if (part->term.symmetry != IDENTITY)
        snprintf(part->name, sizeof part->name, "%s under %s", kind,
                 symmetries[part->term.symmetry]);
    else
        snprintf(part->name, sizeof part->name, "%s", kind);
}

ktour_status ktour_plan_add(Plan *plan, TourKind kind, Square start, Symmetry symmetry,
                            Symmetry second, ktour_error *error)
{
    Part **parts = realloc(plan->parts, (plan->part_count + 1) * sizeof(Part *));
    if (!parts)
        return OUT_OF_MEMORY(error);
    plan->parts = parts;
    Part *part = malloc(sizeof *part);
    if (!part)
        return OUT_OF_MEMORY(error);
    parts[plan->part_count++] = part;

    const Problem *whole = &plan->question.problem;
    *part = (Part){.start = start};
    Problem own = start == NO_SQUARE ? *whole : from_start(whole, &part->start);
    own.kind = kind;
    Term term = term_of_problem(&plan->graph, &own, symmetry);
    term.second = second;
    term.problem = whole;
    part->term = with_cycles_freed(term);
    name_part(part, &whole->board);
    return KTOUR_OK;
}

static ktour_status add_unless_zero(Plan *plan, TourKind kind, Square start, Symmetry symmetry,
                                    Symmetry second, ktour_error *error)
{
    const Problem *whole = &plan->question.problem;
    Problem own = start == NO_SQUARE ? *whole : from_start(whole, &start);
    own.kind = kind;
    own.symmetry = symmetry == IDENTITY ? own.symmetry : symmetry;
    ktour_status status = ktour_rule_out(&own, error);
    if (status == KTOUR_OK && second != IDENTITY)
        status = ktour_rule_out_by_symmetry(&own, second, error);
    if (status == KTOUR_OK)
        return ktour_plan_add(plan, kind, start, symmetry, second, error);
    return status == KTOUR_NO ? KTOUR_OK : status;
}

static ktour_status add_each_start(Plan *plan, TourKind kind, ktour_error *error)
{
    const Board *board = &plan->question.problem.board;
    if (has_like_starts(&plan->question.problem)) /* the centre keeps the most symmetries */
        return add_unless_zero(plan, kind, square_at(board, board->rows / 2, board->cols / 2),
                               IDENTITY, IDENTITY, error);
    const SymmetryGroup group = ktour_symmetries_of_starts(&plan->question.problem);
    for (Square start = 0; start < board_area(board); start++)
        if (!is_hole(board, start) && ktour_orbit_leader(board, &group, start) == start)
            TRY(add_unless_zero(plan, kind, start, IDENTITY, IDENTITY, error));
    return KTOUR_OK;
}

static ktour_status add_symmetric(Plan *plan, TourKind kind, ktour_error *error)
{
    for (uint32_t pair = 0; plan->question.classes && pair < MAX_SYMMETRIES * MAX_SYMMETRIES;
         pair++) {
        const Symmetry symmetry = pair % MAX_SYMMETRIES, second = (Symmetry)(pair / MAX_SYMMETRIES);
        if (ktour_needs_symmetric(&plan->question, kind, symmetry, second))
            TRY(add_unless_zero(plan, kind, NO_SQUARE, symmetry, second, error));
    }
    return KTOUR_OK;
}

static ktour_status add_kind(Plan *plan, TourKind kind, ktour_error *error)
{
    const Question *question = &plan->question;
    if (kind != TOUR_STRICTLY_OPEN || counts_kinds_apart(&question->problem))
        TRY(ktour_is_by_start(question, kind)
                ? add_each_start(plan, kind, error)
                : add_unless_zero(plan, kind, NO_SQUARE, IDENTITY, IDENTITY, error));
    return add_symmetric(plan, kind, error);
}

/* A report on other tours than closed ones shows all kinds, so the proof must cover them all. A
 * closed tour is an open one too, but then not a symmetric one. */
static ktour_status rule_out_all_kinds(const Question *question, ktour_error *reason)
{
    Problem widest = question->problem;
    const bool is_closed = widest.kind == TOUR_CLOSED;
    widest.kind = TOUR_CLOSED;
    if (is_closed || (counts_kinds_apart(&widest) && !question->open_only)) {
        const ktour_status status = ktour_rule_out(&widest, reason);
        if (is_closed || status != KTOUR_NO)
            return status;
    }
    widest.kind = TOUR_OPEN;
    return ktour_rule_out(&widest, reason);
}

ktour_status ktour_plan_terms(Plan *plan, ktour_error *error)
{
    const Question *question = &plan->question;
    TRY(ktour_question_check(question, error));
    const ktour_status status = rule_out_all_kinds(question, error);
    if (status == KTOUR_NO)
        plan->proof = *error;
    if (status != KTOUR_OK)
        return status == KTOUR_NO ? KTOUR_OK : status;
    TRY(ktour_plan_graph(plan, error));

    const bool is_closed = question->problem.kind == TOUR_CLOSED;
    if (!is_closed)
        TRY(add_kind(plan, TOUR_OPEN, error));
    if (question->open_only)
        return KTOUR_OK;
    if (!is_closed)
        TRY(add_kind(plan, TOUR_STRICTLY_OPEN, error));
    return add_kind(plan, TOUR_CLOSED, error);
}
