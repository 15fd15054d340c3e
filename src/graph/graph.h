/* A simple undirected graph and its symmetries: all that the engines know of a board. */
#ifndef KTOUR_GRAPH_GRAPH_H
#define KTOUR_GRAPH_GRAPH_H

#include "base/control.h"
#include "board/symmetry.h"

/* From 0, in the order of their names. */
typedef uint32_t Vertex;
#define NO_VERTEX UINT32_MAX

typedef struct {
    uint32_t size;
    Square *names;             /* by which problems and ledgers know the vertices */
    uint32_t *first_neighbour; /* for each vertex, and one more */
    Vertex *neighbours;
    uint8_t *colours; /* 0 or 1, and different at the ends of each edge; or NULL */

    SymmetrySet symmetries;
    Vertex *images[MAX_SYMMETRIES]; /* for each of them but the identity */

    /* Two different orders in which few vertices at a time have neighbours both before and after.
     */
    Vertex *orders[2];
    /* For estimates: the width of a knight's board with frontiers like theirs; of a planar graph,
     * that of a wazir's. */
    uint32_t breadth;
    bool is_planar;
    double growth; /* for estimates: of the ways to a pattern, with each vertex; 0 for a knight's */

    bool *is_on_rim; /* about half of the vertices, with no edge among them; or NULL */

    uint64_t bytes;
} Graph;

void ktour_plain_graph_free(Graph *graph);

/* NO_VERTEX if there is none. */
Vertex ktour_vertex_named(const Graph *graph, Square name);

bool ktour_is_edge(const Graph *graph, Vertex one, Vertex other);

/* The members of `group` that leave the vertex where it is. */
SymmetrySet ktour_fixing(const Graph *graph, SymmetrySet group, Vertex vertex);

static inline uint32_t degree_of(const Graph *graph, Vertex vertex)
{
    return graph->first_neighbour[vertex + 1] - graph->first_neighbour[vertex];
}

static inline const Vertex *neighbours_of(const Graph *graph, Vertex vertex)
{
    return graph->neighbours + graph->first_neighbour[vertex];
}

static inline Vertex image_of(const Graph *graph, Symmetry symmetry, Vertex vertex)
{
    return symmetry == IDENTITY ? vertex : graph->images[symmetry][vertex];
}

#define ONLY_IDENTITY ((SymmetrySet)1 << IDENTITY)

/* of_board.c: the memory that making it takes. */
uint64_t ktour_graph_bytes(const Board *board);

/* `control` may be NULL. The graph may be freed whatever this returns. */
ktour_status ktour_graph_of_board(Graph *graph, const Board *board, const Control *control,
                                  Error *error);

/* The same for a search, which needs no good order. */
ktour_status ktour_unordered_graph_of_board(Graph *graph, const Board *board, Error *error);

/* order.c */
enum {
    ORDERING_BYTES_PER_VERTEX = 48 /* with what qsort takes */
};

/* Replaces both of the graph's orders. The first must hold some order, which is one of the starts.
 * The result is the same on every machine, and the work is a small part of the sweep's. */
ktour_status ktour_improve_orders(Graph *graph, const Control *control, Error *error);

/* The most vertices in a frontier of the first order. */
ktour_status ktour_widest_frontier(const Graph *graph, uint32_t *width, Error *error);

#endif
