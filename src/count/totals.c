#include "count/totals.h"

#include <stdlib.h>

void ktour_totals_init(Totals *totals)
{
    *totals = (Totals){0};
    for (int kind = 0; kind < KIND_COUNT; kind++)
        for (int convention = 0; convention < CONVENTION_COUNT; convention++)
            mpz_init(totals->counts[kind][convention]);
}

void ktour_totals_free(Totals *totals)
{
    for (int kind = 0; kind < KIND_COUNT; kind++)
        for (int convention = 0; convention < CONVENTION_COUNT; convention++)
            mpz_clear(totals->counts[kind][convention]);
    for (Square square = 0; square < totals->area; square++)
        mpz_clear(totals->by_start[square]);
    free(totals->by_start);
}

/* Adds sequences that start on `start` to its cell, if they are of the problem's kind, or takes
 * them away if they are the closed ones that strictly open tours exclude. */
static void add_to_cell(Totals *totals, const Problem *problem, TourKind kind, Square start,
                        const mpz_t sequences)
{
    mpz_ptr cell = totals->by_start[start];
    if (kind == TOUR_CLOSED && problem->kind == TOUR_STRICTLY_OPEN)
        mpz_sub(cell, cell, sequences);
    else if ((kind == TOUR_CLOSED) == (problem->kind == TOUR_CLOSED))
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
            add_to_cell(totals, problem, kind, start, value);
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
        add_to_cell(totals, problem, kind, starts[i], value);
    }
}

static void add_whole(Totals *totals, const Problem *problem, const Part *part, const mpz_t value)
{
    const TourKind kind = part->term.kind;
    const bool is_cycles = kind == TOUR_CLOSED && !has_fixed_vertices(&part->term);
    const bool starts_anywhere = is_cycles && !has_fixed_squares(problem);
    mpz_t from_a_start;
    mpz_init(from_a_start);
    mpz_mul_ui(from_a_start, value, is_cycles ? 2 : 1);
    mpz_addmul_ui(totals->counts[kind][NUMBERED], from_a_start,
                  starts_anywhere ? board_squares(&problem->board) : 1);
    for (Square start = 0; start < totals->area; start++)
        if (starts_anywhere ? !is_hole(&problem->board, start) : start == problem_start(problem))
            add_to_cell(totals, problem, kind, start, from_a_start);
    mpz_clear(from_a_start);
}

/* Gathers the sequences of each kind under NUMBERED, and the symmetric tours under CLASSES. */
static void gather(Totals *totals, const Plan *plan, mpz_t *terms)
{
    const Problem *problem = &plan->question.problem;
    const SymmetryGroup group =
        plan->question.by_start ? ktour_symmetries_of_starts(problem) : (SymmetryGroup){0};
    for (uint32_t i = 0; i < plan->part_count; i++) {
        const Part *part = plan->parts[i];
        mpz_ptr symmetric = totals->counts[part->term.kind][CLASSES];
        if (part->term.symmetry != IDENTITY)
            mpz_add(symmetric, symmetric, terms[i]);
        else if (part->start != NO_SQUARE)
            add_orbit(totals, problem, &group, part, terms[i]);
        else
            add_whole(totals, problem, part, terms[i]);
    }
    mpz_sub(totals->counts[TOUR_STRICTLY_OPEN][NUMBERED], totals->counts[TOUR_OPEN][NUMBERED],
            totals->counts[TOUR_CLOSED][NUMBERED]);
}

/* Every division here is exact by a theorem, so a remainder exposes a wrong term. */
static bool divide(mpz_t quotient, const mpz_t dividend, uint32_t divisor)
{
    return mpz_fdiv_q_ui(quotient, dividend, divisor) == 0 && mpz_sgn(quotient) >= 0;
}

static bool derive(Totals *totals, const Plan *plan, TourKind kind)
{
    const Problem *problem = &plan->question.problem;
    const uint32_t squares = board_squares(&problem->board);
    const bool is_free = !has_fixed_squares(problem);
    mpz_t *counts = totals->counts[kind];
    bool *known = totals->known[kind];
    known[NUMBERED] = known[DIRECTED] = true;
    known[UNDIRECTED] = is_free;
    known[CLASSES] = plan->question.classes;

    if (!divide(counts[DIRECTED], counts[NUMBERED], kind == TOUR_CLOSED && is_free ? squares : 1))
        return false;
    /* Only the tour of one square is its own reverse. */
    if (is_free && !divide(counts[UNDIRECTED], counts[DIRECTED], squares > 1 ? 2 : 1))
        return false;
    if (!known[CLASSES] || plan->part_count == 0)
        return true;
    /* Burnside's lemma: the classes are the mean number of tours that a symmetry keeps. */
    mpz_add(counts[CLASSES], counts[CLASSES], counts[UNDIRECTED]);
    return divide(counts[CLASSES], counts[CLASSES], ktour_class_symmetries(&problem->board).order);
}

ktour_status ktour_totals_compute(Totals *totals, const Plan *plan, mpz_t *terms,
                                  ktour_error *error)
{
    const Question *question = &plan->question;
    if (question->by_start) {
        const uint32_t area = board_area(&question->problem.board);
        totals->by_start = malloc(area * sizeof(mpz_t));
        if (!totals->by_start)
            return OUT_OF_MEMORY(error);
        for (; totals->area < area; totals->area++)
            mpz_init(totals->by_start[totals->area]);
    }
    gather(totals, plan, terms);
    const bool is_alone = question->open_only || question->problem.kind == TOUR_CLOSED;
    for (TourKind kind = TOUR_OPEN; kind <= TOUR_STRICTLY_OPEN; kind++)
        if ((kind == question->problem.kind || !is_alone) && !derive(totals, plan, kind))
            return FAIL(error, KTOUR_FAILURE,
                        "the counts of %s tours contradict each other, so one of them is wrong",
                        ktour_kind_name(kind));
    return KTOUR_OK;
}
