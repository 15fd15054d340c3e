/* A neck is a square whose removal would cut a part of the graph off. A tour passes it only once,
 * so it must end in that part. */
#ifndef KTOUR_FIND_NECK_H
#define KTOUR_FIND_NECK_H

#include "find/edges.h"
#include "find/subproblem.h"

typedef struct {
    bool has_end; /* is known to be an end of the tour */
    /* The rest is scratch, and starts at zero. */
    uint32_t order, low, edges_seen;
    Square parent;
} NeckNode;

/* A square at which the graph falls apart, or a neck with no end left for its part. NO_SQUARE if
 * there is neither. `root` is any square of the graph, and best an end. Banned
 * edges are left out. Uses up the nodes. */
Square ktour_fatal_neck(const Subproblem *rest, const EdgeTable *edges, NeckNode *nodes,
                        Square root, uint32_t free_ends);

#endif
