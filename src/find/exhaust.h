/* A complete search, which decides for each move whether the tour uses it. */
#ifndef KTOUR_FIND_EXHAUST_H
#define KTOUR_FIND_EXHAUST_H

#include "find/graph.h"
#include "find/search.h"

enum {
    EXHAUST_BYTES_PER_SQUARE = 192 /* at most: it touches memory only as it goes deeper */
};

/* KTOUR_UNDECIDED after `effort`. `blame` has a count for each square, zero at first, of the dead
 * ends met there; the search starts where it is highest, so keep it for the next call. */
ktour_status ktour_exhaust(const Graph *graph, Search *search, uint64_t effort, uint32_t *blame,
                           Square *tour, ktour_error *error);

#endif
