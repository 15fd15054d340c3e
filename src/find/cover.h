/* A cover gives every square the links that it needs, and so is a path and any number of cycles.
 * Every tour is a cover. A cover is a matching, and with two colours one is found or refuted in
 * polynomial time; without them, the search may fail to do either. */
#ifndef KTOUR_FIND_COVER_H
#define KTOUR_FIND_COVER_H

#include "solver/search.h"
#include "solver/subproblem.h"

/* A square as a trail reaches it: twice its number, plus 1 if the last move was no link. */
typedef uint32_t Arrival;

typedef struct {
    const Subproblem *rest;
    FindContext *search;
    Links *links;
    uint32_t missing; /* links that the squares lack; in a cover, no more than the free ends */
    uint32_t
        *came_from; /* for each arrival that a search has made, 1 + the square before; else 0 */
    Arrival *queue; /* with room for all */
    bool may_have_missed_a_trail;
} Cover;

/* Walks by Warnsdorff's rule with lookahead (for a seed on a small board, at random unless
 * `by_lot`), starting afresh wherever it sticks, and then mends the loose ends. KTOUR_NO if there
 * is no cover; KTOUR_UNDECIDED if it found none. There must be no links and no arrivals. */
ktour_status ktour_cover(Cover *cover, bool by_lot, Error *reason);

/* Forces a move that is no link into the cover, and changes the cover around it to suit. Changes
 * nothing if it finds no way. */
void ktour_force_link(Cover *cover, Square square, Square other);

#endif
