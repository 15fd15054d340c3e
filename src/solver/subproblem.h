/* What a prefix leaves of a problem. */
#ifndef KTOUR_SOLVER_SUBPROBLEM_H
#define KTOUR_SOLVER_SUBPROBLEM_H

#include "board/links.h"
#include "board/problem.h"
#include "solver/adjacency.h"

/* Squares to be joined into one cycle or one path. Of a selective problem they are all the squares,
 * and its conditions are left to the method. */
typedef struct {
    const Problem *problem;
    Adjacency moves;
    uint32_t area, size; /* squares of the board, and those that take part */
    uint8_t *need; /* links that a square must have: 2, but 1 at a fixed end and 0 if absent */
    bool cycle;
    Square first;       /* where the tour goes on from; NO_SQUARE if any square will do */
    uint32_t free_ends; /* this many squares, as yet unknown, have a link less than they need */
    uint32_t *blame;    /* for each square, the dead ends that complete searches have met there */
} Subproblem;

enum {
    SUBPROBLEM_BYTES_PER_SQUARE = ADJACENCY_BYTES_PER_SQUARE + 1
};

/* The problem has passed ktour_rule_out and has two squares or more. Unless it is selective, it has
 * some after its prefix, and a start if it has an end. `move_order` is as for an Adjacency. Free
 * the subproblem whatever this returns. */
ktour_status ktour_subproblem_init(Subproblem *rest, const Problem *problem,
                                   const uint8_t *move_order, Error *error);
void ktour_subproblem_free(Subproblem *rest);

/* Writes the prefix and then the tour that `links` make of the rest. */
void ktour_follow_links(const Subproblem *rest, const Links *links, Square *tour);

/* Whether any cycle through all squares will do, once it is turned to the start. */
static inline bool starts_anywhere(const Problem *problem)
{
    return problem->kind == TOUR_CLOSED && problem->prefix_length < 2 && problem->end == NO_SQUARE;
}

#endif
