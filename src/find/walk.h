/* Backtracking in exactly the order of one rule, for those who study the rules. */
#ifndef KTOUR_FIND_WALK_H
#define KTOUR_FIND_WALK_H

#include "find/rule.h"

enum {
    WALK_BYTES_PER_SQUARE = ADJACENCY_BYTES_PER_SQUARE + CHOOSER_BYTES_PER_SQUARE
};

/* Walks by the search's rule from the problem's start, or else from each square in turn. A greedy
 * walk that sticks is KTOUR_UNDECIDED, and is left in `found`. */
ktour_status ktour_walk(const Problem *problem, FindContext *search, Found *found,
                        ktour_error *error);

#endif
