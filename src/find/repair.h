/* Warnsdorff's rule, and repair where it sticks. */
#ifndef KTOUR_FIND_REPAIR_H
#define KTOUR_FIND_REPAIR_H

#include "find/search.h"
#include "find/subproblem.h"

enum {
    REPAIR_BYTES_PER_SQUARE = 42
};

/* Makes a cover and joins its pieces into `tour`. KTOUR_UNDECIDED if it finds no cover, or the
 * joining takes more than `effort`; KTOUR_NO if there is no cover, or the board falls apart. */
ktour_status ktour_walk_and_repair(const Subproblem *rest, FindContext *search, uint64_t effort,
                                   bool by_lot, Square *tour, ktour_error *error);

#endif
