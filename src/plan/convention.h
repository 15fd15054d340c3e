/* When two tours count as one. */
#ifndef KTOUR_PLAN_CONVENTION_H
#define KTOUR_PLAN_CONVENTION_H

#include "board/problem.h"

typedef enum {
    DIRECTED,   /* a closed tour has no start, unless a square is fixed */
    UNDIRECTED, /* a tour and its reverse are one */
    NUMBERED,   /* every sequence of squares counts, a closed tour from each start */
    CLASSES,    /* undirected, and a tour's images under the board's symmetries are one */
    CONVENTION_COUNT
} Convention;

static inline const char *convention_name(Convention convention)
{
    static const char *const names[] = {"directed", "undirected", "numbered", "classes"};
    return names[convention];
}

/* The one that the literature quotes. Each numbering solves a puzzle, even one without a clue. */
static inline Convention usual_convention(const Problem *problem)
{
    if (problem->kind != TOUR_CLOSED || has_fixed_squares(problem))
        return DIRECTED;
    return problem->clues ? NUMBERED : UNDIRECTED;
}

static inline ktour_status ktour_convention_check(const Problem *problem, Convention convention,
                                                  Error *error)
{
    if (convention == CLASSES && !is_flat(&problem->board))
        return FAIL(error, KTOUR_BAD_INPUT,
                    "--classes does not go with --%s: it knows only the symmetries of a flat board",
                    problem->board.graph ? "graph" : "wrap");
    if (has_fixed_squares(problem) && (convention == UNDIRECTED || convention == CLASSES))
        return FAIL(error, KTOUR_BAD_INPUT, "--%s does not go with %s, which make tours sequences",
                    convention_name(convention),
                    problem->clued_steps ? "--clues" : "--start, --end or --prefix");
    return KTOUR_OK;
}

#endif
