/* The one problem that the sweep solves: Hamiltonian cycles of a weighted multigraph, whose
 * vertices are eliminated in order.
 *
 * Layer t is the moment when t vertices are gone. Its frontier is the later vertices that have an
 * edge to those, in order, and then the terminals; a place in the frontier is a level. */
#ifndef KTOUR_SWEEP_MULTIGRAPH_H
#define KTOUR_SWEEP_MULTIGRAPH_H

#include "graph/term.h"

enum {
    MAX_LEVELS = 32,
    MAX_DEGREE = 16, /* edges to later vertices; for the halves, all of a vertex's edges */
    MAX_LINKS = MAX_DEGREE + 2,
    MAX_CHOICES = 1 + MAX_LINKS + MAX_LINKS * (MAX_LINKS - 1) / 2 /* of up to two links */
};

/* Extra vertices that make cycles of paths. They are never eliminated. The value is how many. */
typedef enum {
    NO_TERMINALS,
    HUB,          /* joined to both ends of an undirected path */
    START_AND_END /* joined to each other from the outset, and to one end each */
} Terminals;

/* Which of the ways to the same count is taken. */
typedef enum {
    USUAL_WAY,
    OTHER_WAY,        /* in another order and with no use of symmetry, as a check */
    EVERY_LENGTH_WAY, /* with no use of symmetry or colours, which differ for the first vertices */
    SYMMETRIC_WAY     /* without weights, so that the term's symmetries map cycles to cycles */
} Way;

/* A vertex. It stands for a vertex of the term's graph, and its images under the term's symmetry.
 */
typedef struct {
    Vertex first;
    uint8_t start_weight;    /* of its edge to the hub or the start; 0 if there is none */
    uint8_t end_weight;      /* of its edge to the end */
    uint32_t first_in_layer; /* the first layer with it in the frontier; 0 if none */
} Orbit;

/* An edge to a later vertex. */
typedef struct {
    uint8_t level, weight;
    bool odd;
} Link;

/* The elimination of a vertex. Levels are those of the layer that it leads to. */
typedef struct {
    uint32_t touched;  /* a bit for each level with a link */
    uint32_t entering; /* those of them that were not in the frontier before */
    uint8_t width;     /* how many levels there are */
    bool waited;       /* the vertex was in the frontier, and so at its level 0 */
    bool finishes;     /* the cycles through just the vertices so far are wanted */
    bool allows_loops; /* so that all covers by cycles count, and a pattern has one state */
    uint8_t link_count;
    Link links[MAX_LINKS];
} Stage;

typedef struct {
    const Graph *source;
    uint32_t size;
    Orbit *vertices;
    Stage *stages;
    uint32_t *vertex_of; /* for each vertex of the source; NO_VERTEX if it takes no part */
    bool *odd;           /* likewise: an edge from the first of an orbit to it is odd */
    Terminals terminals;
    bool twisted; /* cycles that miss the hub count too, if they have an odd number of odd edges */
    bool weighs_starts;     /* one start stands for others, so tours differ in weight */
    uint32_t factor, extra; /* the answer is factor * cycles + extra */
    Symmetry symmetry;
    /* What an edge to each terminal stands for: a move to this vertex of the source, or to the
     * OWN_IMAGE; or NO_VERTEX, for an end of the tour. */
    Vertex folds[2];
    uint64_t bytes;
} Multigraph;

#define OWN_IMAGE (NO_VERTEX - 1)

static inline Vertex past_terminal(const Multigraph *graph, uint32_t terminal, Vertex from)
{
    return graph->folds[terminal] == OWN_IMAGE ? image_of(graph->source, graph->symmetry, from)
                                               : graph->folds[terminal];
}

/* Whether a multigraph can stand for the term, however wide it may be. */
bool ktour_can_sweep(const Term *term);

/* Makes all but the stages. A multigraph may be freed whatever this returns. */
ktour_status ktour_multigraph_init(Multigraph *graph, const Term *term, Way way,
                                   ktour_error *error);
void ktour_multigraph_free(Multigraph *graph);

/* Its first step: the vertices, in order, with no terminals. */
ktour_status ktour_multigraph_lay_out(Multigraph *graph, const Term *term, Way way,
                                      ktour_error *error);

/* Refuses a frontier that is too wide, and stages that would pass `memory`. */
ktour_status ktour_multigraph_add_stages(Multigraph *graph, uint64_t memory, ktour_error *error);

/* An edge to a later vertex that is no terminal. */
typedef struct {
    uint32_t to;
    bool odd;
    Vertex neighbour; /* in the source, of the earlier orbit's first vertex */
} LaterEdge;

/* Returns how many there are, which may be more than it has listed. */
uint32_t ktour_later_edges(const Multigraph *graph, uint32_t vertex, LaterEdge edges[MAX_DEGREE]);

/* Where a vertex is in the frontier of a layer that has it. */
uint32_t ktour_multigraph_level(const Multigraph *graph, uint32_t vertex, uint32_t layer);

static inline uint32_t layer_width(const Multigraph *graph, uint32_t layer)
{
    return layer ? graph->stages[layer - 1].width : (uint32_t)graph->terminals;
}

/* How many lists of states a pattern has. */
static inline uint32_t parities_of(const Multigraph *graph)
{
    return graph->twisted ? 2 : 1;
}

static inline bool is_in_frontier(const Multigraph *graph, uint32_t vertex, uint32_t layer)
{
    const uint32_t first = graph->vertices[vertex].first_in_layer;
    return first > 0 && first <= layer && layer <= vertex;
}

#endif
