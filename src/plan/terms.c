#include "plan/terms.h"

#include <stdlib.h>

#include "base/array.h"
#include "board/proof.h"
#include "board/square_name.h"
#include "plan/convention.h"

enum {
    MAX_AREA_BY_START = 100000
};

ktour_status ktour_question_check(const Question *question, Error *error)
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
 * starts are alike, one of them is less work than all. A sweep needs one end of a strictly open
 * tour to tell the other. */
static bool is_by_start(const Question *question, TourKind kind)
{
    const Problem *problem = &question->problem;
    const bool needs_an_end =
        kind == TOUR_STRICTLY_OPEN && !counts_kinds_apart(problem) && !has_fixed_squares(problem);
    return (question->by_start || has_like_starts(problem) || needs_an_end) &&
           problem->prefix_length == 0 && (kind != TOUR_CLOSED || has_fixed_squares(problem));
}

/* Burnside's lemma takes a term for each symmetry. Sorting the classes, or keeping those with one
 * symmetry, takes one for each group that has it; and a path has only one. */
static bool needs_symmetric(const Question *question, TourKind kind, Symmetry symmetry,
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

ktour_status ktour_add_term(Section *section, TermKey key, Error *error)
{
    RESERVE(section->parts.at, section->parts.capacity, section->parts.count + 1, error);
    Part *part = malloc(sizeof *part);
    if (!part)
        return OUT_OF_MEMORY(error);
    section->parts.at[section->parts.count++] = part;

    const Problem *whole = &section->question.problem;
    *part = (Part){.start = key.start};
    Problem own = key.start == NO_SQUARE ? *whole : from_start(whole, &part->start);
    own.kind = key.kind;
    Term term = term_of_problem(&section->graph, &own, key.symmetry);
    term.second = key.second;
    term.problem = whole;
    part->term = with_cycles_freed(term);
    name_part(part, &whole->board);
    return KTOUR_OK;
}

static ktour_status add_starts(Section *section, TermKey key, Error *error)
{
    const Problem *problem = &section->question.problem;
    const Board *board = &problem->board;
    if (has_like_starts(problem)) { /* the centre keeps the most symmetries */
        key.start = square_at(board, board->rows / 2, board->cols / 2);
        return ktour_add_term(section, key, error);
    }
    const SymmetryGroup group = ktour_symmetries_of_starts(problem);
    for (key.start = 0; key.start < board_area(board); key.start++)
        if (!is_hole(board, key.start) && ktour_orbit_leader(board, &group, key.start) == key.start)
            TRY(ktour_add_term(section, key, error));
    return KTOUR_OK;
}

static ktour_status add_kind(Section *section, TourKind kind, Error *error)
{
    const Question *question = &section->question;
    const Problem *problem = &question->problem;
    TermKey key = {kind, NO_SQUARE, ktour_acting_symmetry(&problem->board, problem->symmetry),
                   IDENTITY};
    if (kind != TOUR_STRICTLY_OPEN || counts_kinds_apart(problem) || answers_one_kind(question))
        TRY(is_by_start(question, kind) ? add_starts(section, key, error)
                                        : ktour_add_term(section, key, error));
    for (key.second = IDENTITY; question->classes && key.second < MAX_SYMMETRIES; key.second++)
        for (key.symmetry = IDENTITY; key.symmetry < MAX_SYMMETRIES; key.symmetry++)
            if (needs_symmetric(question, kind, key.symmetry, key.second))
                TRY(ktour_add_term(section, key, error));
    return KTOUR_OK;
}

ktour_status ktour_add_every_term(Section *section, uint64_t room, const Control *control,
                                  Error *error)
{
    const Question *question = &section->question;
    TRY(ktour_section_graph(section, &question->problem.board, room, control, error));
    if (answers_one_kind(question))
        return add_kind(section, question->problem.kind, error);
    TRY(add_kind(section, TOUR_OPEN, error));
    TRY(add_kind(section, TOUR_STRICTLY_OPEN, error));
    return add_kind(section, TOUR_CLOSED, error);
}

/* KTOUR_NO if a proof shows that its term is 0. */
static ktour_status rule_out_part(Part *part, Error *reason)
{
    const Term *term = &part->term;
    const Problem *whole = term->problem;
    Problem own = part->start == NO_SQUARE ? *whole : from_start(whole, &part->start);
    own.kind = term->kind;
    if (term->symmetry != ktour_acting_symmetry(&whole->board, whole->symmetry))
        own.symmetry = term->symmetry;
    TRY(ktour_rule_out(&own, reason));
    return term->second == IDENTITY ? KTOUR_OK
                                    : ktour_rule_out_by_symmetry(&own, term->second, reason);
}

/* A report on other tours than closed ones shows all kinds, so the proof must cover them all. A
 * closed tour is an open one too, but then not a symmetric one. */
static ktour_status rule_out_all_kinds(const Question *question, Error *reason)
{
    Problem widest = question->problem;
    if (answers_one_kind(question))
        return ktour_rule_out(&widest, reason);
    widest.kind = TOUR_CLOSED;
    const ktour_status status =
        counts_kinds_apart(&widest) ? ktour_rule_out(&widest, reason) : KTOUR_NO;
    widest.kind = TOUR_OPEN;
    return status == KTOUR_NO ? ktour_rule_out(&widest, reason) : status;
}

ktour_status ktour_seek_proof(Section *section, Error *error)
{
    const ktour_status status = rule_out_all_kinds(&section->question, error);
    if (status == KTOUR_NO)
        section->proof = ktour_text("%s", error->message);
    return status == KTOUR_NO ? KTOUR_OK : status;
}

ktour_status ktour_drop_zero_terms(Section *section, uint32_t kept, const Control *control,
                                   Error *error)
{
    Parts *parts = &section->parts;
    for (uint32_t i = kept; i < parts->count && !is_proved(section); i++) {
        TRY(heed_stop(control, error));
        const ktour_status status = rule_out_part(parts->at[i], error);
        if (status == KTOUR_OK)
            swap_parts(parts, kept++, i);
        else if (status != KTOUR_NO)
            return status;
    }
    while (parts->count > kept)
        free(parts->at[--parts->count]);
    return KTOUR_OK;
}

ktour_status ktour_add_terms(Section *section, uint64_t room, const Control *control, Error *error)
{
    TRY(ktour_question_check(&section->question, error));
    TRY(ktour_seek_proof(section, error));
    if (is_proved(section))
        return KTOUR_OK;
    TRY(ktour_add_every_term(section, room, control, error));
    return ktour_drop_zero_terms(section, 0, control, error);
}
