/* Warnsdorff's rule, and repair where it sticks. */
#ifndef KTOUR_FIND_REPAIR_H
#define KTOUR_FIND_REPAIR_H

#include "find/graph.h"
#include "find/search.h"

enum {
    REPAIR_BYTES_PER_SQUARE = 16
};

/* Makes a cover of the graph and joins its pieces into `tour`. KTOUR_UNDECIDED if the joining takes
 * more than `effort`; KTOUR_NO if there is no cover, or the graph falls apart. */
ktour_status ktour_walk_and_repair(const Graph *graph, Search *search, uint64_t effort, bool by_lot,
                                   Square *tour, ktour_error *error);

#endif
