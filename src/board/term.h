/* One number that an engine is asked for. Every count is put together from a few of these. */
#ifndef KTOUR_BOARD_TERM_H
#define KTOUR_BOARD_TERM_H

#include "board/problem.h"
#include "board/symmetry.h"

/* With the IDENTITY, the kind is open or closed, and the term counts the problem's tours as
 * sequences; but closed tours without a fixed square as undirected cycles.
 *
 * With another of the board's symmetries, no square is fixed, and the term counts the undirected
 * paths (open or strictly open) or cycles that the symmetry maps onto themselves. */
typedef struct {
    Problem problem;
    Symmetry symmetry;
} Term;

#endif
