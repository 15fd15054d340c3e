/* A cover gives every square the links that it needs, and so is a path and any number of cycles.
 * Every tour is a cover. A leaper's graph has two colours, so a cover is a matching, and one is
 * found or refuted in polynomial time. */
#ifndef KTOUR_FIND_COVER_H
#define KTOUR_FIND_COVER_H

#include "find/graph.h"
#include "find/search.h"

typedef struct {
    const Graph *graph;
    Search *search;
    MoveSet *links;
    uint32_t missing; /* links that the squares lack; in a cover, no more than the free ends */
    MoveSet *arrival; /* the way back from each square that a search has reached; else empty */
    Square *queue;
} Cover;

/* Walks by Warnsdorff's rule with lookahead, starting afresh wherever it sticks, and then mends the
 * loose ends. KTOUR_NO if the graph has no cover. The links and arrivals must be empty. */
ktour_status ktour_cover(Cover *cover, bool by_lot, ktour_error *reason);

/* Forces the unused `move` from `square` into the cover, and changes the cover around it to suit.
 * Changes nothing if it finds no way. */
void ktour_force_link(Cover *cover, Square square, Move move);

#endif
