/* A graph that takes the place of a rectangle and its piece. Its vertices are the squares. */
#ifndef KTOUR_BOARD_NAMED_GRAPH_H
#define KTOUR_BOARD_NAMED_GRAPH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

enum {
    MAX_GRAPH_VERTICES = 1000000,
    MAX_GRAPH_EDGES = 10000000,
    MAX_GRAPH_DEGREE = 30000,
    MAX_NAME_BYTES = 100
};

/* Simple and undirected. It never changes, so boards share it. */
typedef struct {
    atomic_uint users;
    uint32_t size;
    uint32_t *first_neighbour; /* for each vertex, and one more */
    uint32_t *neighbours;      /* of each vertex, rising */
    uint8_t *colours;          /* 0 or 1, and different at the ends of each edge; or NULL */
    char **names;              /* in name order; NULL if the vertices go by their numbers */
    uint32_t first_number;     /* that of vertex 0 */
} NamedGraph;

typedef struct {
    uint32_t size;
    size_t edge_count;
    const uint32_t *ends; /* two for each edge; loops and repeated edges are dropped */
    const char *const *names;
    uint32_t first_number;
} GraphSpec;

/* Copies what it needs. Refuses a graph that is past the limits, an end that is no vertex, and
 * names that are unfit or out of order. `*graph` is NULL after a failure. */
ktour_status ktour_named_graph_new(const GraphSpec *spec, NamedGraph **graph, Error *error);

/* Both take NULL. The last user to release a graph frees it. */
NamedGraph *ktour_named_graph_share(NamedGraph *graph);
void ktour_named_graph_release(NamedGraph *graph);

ktour_status ktour_check_graph_size(uint64_t vertices, uint64_t edges, Error *error);

/* A name is printable UTF-8, and neither empty nor too long. */
ktour_status ktour_check_vertex_name(const char *name, Error *error);

/* Name order: the shorter first, which suits v9 and v10, and else by bytes. */
int ktour_compare_names(const char *a, const char *b);

/* False if there is no such vertex. */
bool ktour_look_up_vertex(const NamedGraph *graph, const char *name, uint32_t *vertex);

bool ktour_are_joined(const NamedGraph *graph, uint32_t one, uint32_t other);

/* Sets `*colours` to a colouring in which vertex 0 has colour 0, which the caller frees; or to NULL
 * if there is a cycle of odd length. */
ktour_status ktour_two_colours(uint32_t size, const uint32_t *first_neighbour,
                               const uint32_t *neighbours, uint8_t **colours, Error *error);

static inline uint32_t edge_count_of(const NamedGraph *graph)
{
    return graph->first_neighbour[graph->size] / 2;
}

#endif
