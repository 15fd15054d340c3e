/* The moves of a subproblem as numbered edges, about which a search can make decisions. */
#ifndef KTOUR_SOLVER_EDGES_H
#define KTOUR_SOLVER_EDGES_H

#include "solver/adjacency.h"

typedef enum {
    EDGE_OPEN,
    EDGE_TAKEN,
    EDGE_BANNED
} EdgeState;

/* An edge as one of its ends sees it. */
typedef struct {
    Square to;
    uint32_t edge;
} HalfEdge;

typedef struct {
    uint32_t count;
    uint32_t *first; /* for each square, and one more: where its half-edges begin */
    HalfEdge *halves;
    uint8_t *states; /* an EdgeState for each edge */
} EdgeTable;

uint64_t ktour_count_edges(const Adjacency *moves);

/* All are open. There must be fewer than 2^31. False if memory runs out; free them even so. */
bool ktour_edges_init(EdgeTable *edges, const Adjacency *moves);
void ktour_edges_free(EdgeTable *edges);

static inline const HalfEdge *edges_at(const EdgeTable *edges, Square square)
{
    return edges->halves + edges->first[square];
}

#endif
