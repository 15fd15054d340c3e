/* A neck is a square whose removal would cut a part of the graph off. A tour passes it only once,
 * so it must end in that part. */
#ifndef KTOUR_FIND_NECK_H
#define KTOUR_FIND_NECK_H

#include "find/graph.h"

typedef struct {
    MoveSet moves; /* that a tour may still use */
    bool has_end;  /* is known to be an end of the tour */
    /* The rest is scratch, and starts at zero. */
    uint32_t order, low;
    Square parent;
} NeckNode;

/* A square at which the graph falls apart, or a neck with no end left for its part. NO_SQUARE if
 * there is neither. `root` is any square of the graph, and best an end. Uses up the nodes. */
Square ktour_fatal_neck(const Graph *graph, NeckNode *nodes, Square root, uint32_t free_ends);

#endif
