/* A small multigraph whose Hamiltonian cycles are a term's tours, with the symmetries that keep
 * them. It is what the halves take. */
#ifndef KTOUR_HALVES_NETWORK_H
#define KTOUR_HALVES_NETWORK_H

#include "graph/multigraph.h"

enum {
    MAX_NETWORK = 160,
    MAX_EDGES = 6 * MAX_NETWORK /* those to the hub included */
};

typedef struct {
    uint8_t ends[2]; /* the lower first */
    bool odd, is_required;
} Edge;

/* An edge as one of its ends sees it. */
typedef struct {
    uint8_t to;
    uint16_t edge;
} Arc;

typedef struct {
    uint32_t size; /* one more vertex, the hub, has this number; it has edges but no arcs */
    uint32_t edge_count;
    Edge edges[MAX_EDGES];
    uint8_t degrees[MAX_NETWORK];
    Arc arcs[MAX_NETWORK][MAX_LINKS];
    uint32_t names[MAX_NETWORK];

    /* Whether a cycle counts, by whether it passes the hub and has an odd number of odd edges. */
    bool accepts[2][2];
    uint32_t factor; /* tours for each cycle */
    bool is_bipartite;

    uint32_t symmetry_count; /* the identity, and those that undo themselves */
    Symmetry symmetry_names[MAX_SYMMETRIES];
    uint8_t images[MAX_SYMMETRIES][MAX_NETWORK + 1];
} Network;

/* Refuses a term that is past those limits, or has a degree above MAX_DEGREE. */
ktour_status ktour_network_init(Network *network, const Term *term, Error *error);

/* Whether two symmetries commute and differ, or either is the identity. */
bool ktour_go_together(const Network *network, uint32_t one, uint32_t other);

uint32_t ktour_edge_image(const Network *network, uint32_t symmetry, uint32_t edge);

#endif
