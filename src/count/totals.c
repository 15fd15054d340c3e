/* The answer to a question, in every convention that its terms give. */
#include "count/count.h"

#include <stdlib.h>

static void each_count(Totals *totals, void (*act)(mpz_ptr))
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        for (int convention = 0; convention < CONVENTION_COUNT; convention++)
            act(totals->counts[kind][convention]);
        for (int row = 0; row < SUBGROUP_COUNT; row++)
            act(totals->by_symmetry[kind][row]);
    }
}

void ktour_totals_free(Totals *totals)
{
    each_count(totals, mpz_clear);
    for (Square square = 0; square < totals->area; square++)
        mpz_clear(totals->by_start[square]);
    free(totals->by_start);
}

/* Adds sequences that start on `start` to its cell, if they are of the problem's kind. Unless they
 * have terms of their own, the strictly open ones are the open less the closed. */
static void add_to_cell(Totals *totals, const Problem *problem, const Term *term, Square start,
                        const mpz_t sequences)
{
    if (totals->area == 0)
        return;
    mpz_ptr cell = totals->by_start[start];
    if (problem->kind == TOUR_STRICTLY_OPEN && term->symmetry == IDENTITY)
        (term->kind == TOUR_CLOSED ? mpz_sub : mpz_add)(cell, cell, sequences);
    else if (term->kind == problem->kind)
        mpz_add(cell, cell, sequences);
}

/* A term for one start stands for the start's whole orbit. */
static void add_orbit(Totals *totals, const Problem *problem, const SymmetryGroup *group,
                      const Part *part, const mpz_t value)
{
    const TourKind kind = part->term.kind;
    if (has_like_starts(problem)) {
        mpz_addmul_ui(totals->counts[kind][NUMBERED], value, board_squares(&problem->board));
        for (Square start = 0; start < totals->area; start++)
            add_to_cell(totals, problem, &part->term, start, value);
        return;
    }
    Square starts[MAX_SYMMETRIES];
    for (uint32_t i = 0; i < group->order; i++) {
        starts[i] = ktour_image(&problem->board, group, group->members[i], part->start);
        uint32_t first = 0;
        while (starts[first] != starts[i])
            first++;
        if (first < i)
            continue;
        mpz_add(totals->counts[kind][NUMBERED], totals->counts[kind][NUMBERED], value);
        add_to_cell(totals, problem, &part->term, starts[i], value);
    }
}

static void add_whole(Totals *totals, const Problem *problem, const Part *part, const mpz_t value)
{
    const TourKind kind = part->term.kind;
    const bool starts_anywhere = kind == TOUR_CLOSED && !has_fixed_squares(problem);
    mpz_addmul_ui(totals->counts[kind][NUMBERED], value,
                  starts_anywhere ? board_squares(&problem->board) : 1);
    for (Square start = 0; start < totals->area; start++)
        if (starts_anywhere ? !is_hole(&problem->board, start) : start == problem_start(problem))
            add_to_cell(totals, problem, &part->term, start, value);
}

/* Gathers the problem's sequences of each kind under NUMBERED. The tours with more symmetry go
 * under CLASSES, and into the row of their group. */
static void gather(Totals *totals, const Question *question, const Parts *parts, mpz_t *sums)
{
    const Problem *problem = &question->problem;
    const Symmetry own = ktour_acting_symmetry(&problem->board, problem->symmetry);
    const SymmetryGroup group =
        parts->count > 0 ? ktour_symmetries_of_starts(problem) : (SymmetryGroup){0};
    mpz_t directed;
    mpz_init(directed);
    for (uint32_t i = 0; i < parts->count; i++) {
        const Part *part = parts->at[i];
        const Term *term = &part->term;
        mpz_ptr symmetric = totals->counts[term->kind][CLASSES];
        if (term->symmetry != own || term->second != IDENTITY) {
            const Subgroup *row = ktour_subgroup_of(term->symmetry, term->second);
            mpz_set(totals->by_symmetry[term->kind][row - ktour_subgroups], sums[part->first_sum]);
            mpz_add(symmetric, symmetric, sums[part->first_sum]);
            continue;
        }
        const bool is_undirected =
            !has_fixed_vertices(term) && (term->kind == TOUR_CLOSED || own != IDENTITY);
        mpz_mul_ui(directed, sums[part->first_sum], is_undirected ? 2 : 1);
        if (part->start != NO_SQUARE)
            add_orbit(totals, problem, &group, part, directed);
        else
            add_whole(totals, problem, part, directed);
    }
    mpz_clear(directed);
    if (own == IDENTITY && !answers_one_kind(question))
        mpz_sub(totals->counts[TOUR_STRICTLY_OPEN][NUMBERED], totals->counts[TOUR_OPEN][NUMBERED],
                totals->counts[TOUR_CLOSED][NUMBERED]);
}

/* Every division here is exact by a theorem, so a remainder exposes a wrong term. */
static bool divide(mpz_t quotient, const mpz_t dividend, uint32_t divisor)
{
    return mpz_fdiv_q_ui(quotient, dividend, divisor) == 0 && mpz_sgn(quotient) >= 0;
}

const Subgroup *ktour_fellow_subgroup(const Board *board, const Subgroup *group)
{
    const bool is_one_mirror = __builtin_popcount(group->members) == 2 && group->first != HALF_TURN;
    return is_one_mirror && ktour_class_symmetries(board).order == MAX_SYMMETRIES
               ? ktour_subgroup_of(group->first ^ HALF_TURN, IDENTITY)
               : NULL;
}

/* If the squares lie on one line, some symmetries move none of them, and the terms know only those
 * that differ in what they move. A tour has all that act like its own. */
static void add_idle_symmetries(Totals *totals, const Problem *problem, TourKind kind)
{
    const Board *board = &problem->board;
    SymmetrySet all = 0, like[SUBGROUP_COUNT] = {0};
    for (uint32_t symmetry = IDENTITY; symmetry < MAX_SYMMETRIES; symmetry++) {
        if (!ktour_keeps_board(board, (Symmetry)symmetry))
            continue;
        const Symmetry acting = ktour_acting_symmetry(board, (Symmetry)symmetry);
        all |= 1U << symmetry;
        for (uint32_t row = 0; row < SUBGROUP_COUNT; row++)
            like[row] |= (SymmetrySet)has_symmetry(ktour_subgroups[row].members, acting)
                         << symmetry;
    }
    if (like[0] == ktour_subgroups[0].members)
        return;
    mpz_t *rows = totals->by_symmetry[kind];
    for (uint32_t row = SUBGROUP_COUNT; row-- > 0;) {
        const SymmetrySet members = ktour_subgroups[row].members;
        totals->has_row[row] = has_symmetry(members, problem->symmetry) && !(members & ~all);
        for (uint32_t larger = row + 1; larger < SUBGROUP_COUNT; larger++)
            if (ktour_subgroups[larger].members == like[row] && mpz_sgn(rows[row]) != 0)
                mpz_swap(rows[row], rows[larger]);
    }
}

/* The rows hold the tours that have at least each group. Those with just that group are what the
 * larger groups leave, and each is one of (the board's symmetries / its own) in its class. */
static bool sort_classes(Totals *totals, const Problem *problem, TourKind kind)
{
    const SymmetryGroup whole = ktour_class_symmetries(&problem->board);
    const Symmetry own = ktour_acting_symmetry(&problem->board, problem->symmetry);
    mpz_t *rows = totals->by_symmetry[kind];
    mpz_set(rows[ktour_subgroup_of(own, IDENTITY) - ktour_subgroups],
            totals->counts[kind][UNDIRECTED]);
    mpz_set_ui(totals->counts[kind][CLASSES], 0);
    for (uint32_t row = SUBGROUP_COUNT; row-- > 0;)
        for (uint32_t larger = row + 1; larger < SUBGROUP_COUNT; larger++)
            if (has_symmetry(ktour_subgroups[row].members, own) &&
                !(ktour_subgroups[row].members & ~ktour_subgroups[larger].members))
                mpz_sub(rows[row], rows[row], rows[larger]);
    for (uint32_t row = 0; row < SUBGROUP_COUNT; row++) {
        const Subgroup *group = &ktour_subgroups[row];
        const Subgroup *fellow = ktour_fellow_subgroup(&problem->board, group);
        totals->has_row[row] = has_symmetry(group->members, own) &&
                               !(group->members & ~ktour_members_of(&whole)) &&
                               (!fellow || fellow > group || own != IDENTITY);
        mpz_mul_ui(rows[row], rows[row],
                   totals->has_row[row] * (uint32_t)__builtin_popcount(group->members) << !!fellow);
        if (!divide(rows[row], rows[row], whole.order))
            return false;
        mpz_add(totals->counts[kind][CLASSES], totals->counts[kind][CLASSES], rows[row]);
    }
    add_idle_symmetries(totals, problem, kind);
    return true;
}

static bool derive(Totals *totals, const Question *question, const Parts *parts, TourKind kind)
{
    const Problem *problem = &question->problem;
    const uint32_t squares = board_squares(&problem->board);
    const bool is_free = !has_fixed_squares(problem);
    mpz_t *counts = totals->counts[kind];
    bool *known = totals->known[kind];
    known[NUMBERED] = known[DIRECTED] = true;
    known[UNDIRECTED] = is_free;
    known[CLASSES] = question->classes;

    if (!divide(counts[DIRECTED], counts[NUMBERED], kind == TOUR_CLOSED && is_free ? squares : 1))
        return false;
    /* Only the tour of one square is its own reverse. */
    if (is_free && !divide(counts[UNDIRECTED], counts[DIRECTED], squares > 1 ? 2 : 1))
        return false;
    if (known[CLASSES] && (question->by_symmetry || counts_kinds_apart(problem)))
        return sort_classes(totals, problem, kind);
    if (!known[CLASSES] || parts->count == 0)
        return true;
    /* Burnside's lemma: the classes are the mean number of tours that a symmetry keeps. */
    mpz_add(counts[CLASSES], counts[CLASSES], counts[UNDIRECTED]);
    return divide(counts[CLASSES], counts[CLASSES], ktour_class_symmetries(&problem->board).order);
}

ktour_status ktour_totals_compute(Totals *totals, const Question *question, const Parts *parts,
                                  mpz_t *sums, Error *error)
{
    *totals = (Totals){0};
    each_count(totals, mpz_init);
    if (question->by_start) {
        const uint32_t area = board_area(&question->problem.board);
        totals->by_start = malloc(area * sizeof(mpz_t));
        if (!totals->by_start)
            return OUT_OF_MEMORY(error);
        for (; totals->area < area; totals->area++)
            mpz_init(totals->by_start[totals->area]);
    }
    gather(totals, question, parts, sums);
    const bool is_alone = answers_one_kind(question);
    for (TourKind kind = TOUR_OPEN; kind <= TOUR_STRICTLY_OPEN; kind++)
        if ((kind == question->problem.kind || !is_alone) && !derive(totals, question, parts, kind))
            return FAIL(error, KTOUR_FAILURE,
                        "the counts of %s tours contradict each other, so one of them is wrong",
                        ktour_kind_name(kind));
    return KTOUR_OK;
}
