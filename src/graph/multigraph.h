/* The one problem that the sweep solves: Hamiltonian cycles of a weighted multigraph, whose
 * vertices are eliminated in order.
 *
 * Layer t is the moment when t vertices are gone. Its frontier is the later vertices that have an
 * edge to those, in order, and then the terminals; a place in the frontier is a level. */
#ifndef KTOUR_GRAPH_MULTIGRAPH_H
#define KTOUR_GRAPH_MULTIGRAPH_H

#include "board/quotient.h"
#include "graph/term.h"

enum {
    DEGREES = 3, /* that a vertex can have so far: 0, 1 or 2 */
    MAX_LEVELS = 32,
    MAX_PATTERNS = INT32_MAX, /* of degrees, in a layer */
    MAX_DEGREE = 16,          /* edges to later vertices; for the halves, all of a vertex's edges */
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
    uint32_t touched;     /* a bit for each level with a link */
    uint32_t entering;    /* those of them that were not in the frontier before */
    uint32_t required;    /* a bit for each link that every cycle takes */
    uint8_t width;        /* how many levels there are */
    bool was_in_frontier; /* the vertex was, and so at its level 0 */
    bool finishes;        /* the cycles through just the vertices so far are wanted */
    bool allows_loops;    /* so that all covers by cycles count, and a pattern has one state */
    uint8_t link_count;
    Link links[MAX_LINKS];
} Stage;

typedef struct {
    const Term *term;
    const Graph *source; /* the term's */
    uint32_t size;
    Orbit *vertices;
    Stage *stages;
    Quotient quotient; /* of the source: its orbits are the vertices */
    Terminals terminals;
    bool tracks_parity;     /* cycles that miss the hub count too, if they have an odd number of odd
                               edges */
    bool weighs_starts;     /* one start stands for others, so tours differ in weight */
    uint32_t factor, extra; /* the answer is factor * cycles + extra */
    uint32_t
        folds; /* the first so many terminals stand for folds of a tour; the others for its ends */
    uint64_t bytes;
} Multigraph;

/* The vertex of the source to which an edge to the terminal stands for a move; NO_VERTEX for none.
 */
static inline Vertex past_terminal(const Multigraph *graph, uint32_t terminal, Vertex from)
{
    return terminal < graph->folds ? past_fold(&graph->quotient, terminal, from) : NO_VERTEX;
}

/* Whether a multigraph can stand for the term, however wide it may be. */
bool ktour_can_sweep(const Term *term);

/* Of a symmetric term: whether each required move is an edge between two orbits. It is not if the
 * tour folds there, or is tiny. */
bool ktour_marks_join_orbits(const Term *term);

/* Makes all but the stages. A multigraph may be freed whatever this returns. */
ktour_status ktour_multigraph_init(Multigraph *graph, const Term *term, Way way, Error *error);
void ktour_multigraph_free(Multigraph *graph);

/* Its first step: the vertices, in order, with no terminals. */
ktour_status ktour_multigraph_lay_out(Multigraph *graph, const Term *term, Way way, Error *error);

/* Refuses a frontier that is too wide, and stages that would pass `memory`. */
ktour_status ktour_multigraph_add_stages(Multigraph *graph, uint64_t memory, Error *error);

/* An edge to a later vertex that is no terminal. */
typedef struct {
    uint32_t to;
    bool odd, is_required;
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

static inline ktour_status damaged_sweep(const char *what, Error *error)
{
    return FAIL(error, KTOUR_BAD_INPUT, "the sweep's plan has %s", what);
}

/* How many lists of states a pattern has. */
static inline uint32_t parities_of(const Multigraph *graph)
{
    return graph->tracks_parity ? 2 : 1;
}

static inline bool is_in_frontier(const Multigraph *graph, uint32_t vertex, uint32_t layer)
{
    const uint32_t first = graph->vertices[vertex].first_in_layer;
    return first > 0 && first <= layer && layer <= vertex;
}

#endif
