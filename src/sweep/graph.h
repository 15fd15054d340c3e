/* The one problem that the sweep solves: Hamiltonian cycles of a weighted multigraph, whose
 * vertices are eliminated in order.
 *
 * Layer t is the moment when t vertices are gone. Its frontier is the later vertices that have an
 * edge to those, in order, and then the terminals; a place in the frontier is a level. */
#ifndef KTOUR_SWEEP_GRAPH_H
#define KTOUR_SWEEP_GRAPH_H

#include "board/term.h"

#define NO_VERTEX UINT32_MAX

enum {
    SWEEP_MAX_AREA = 1000000,
    MAX_LEVELS = 32,
    MAX_LINKS = MAX_MOVES + 2
};

/* Extra vertices that make cycles of paths. They are never eliminated. The value is how many. */
typedef enum {
    NO_TERMINALS,
    HUB,          /* joined to both ends of an undirected path */
    START_AND_END /* joined to each other from the outset, and to one end each */
} Terminals;

typedef struct {
    Square square;           /* the first of those that it stands for */
    uint8_t start_weight;    /* of its edge to the hub or the start; 0 if there is none */
    uint8_t end_weight;      /* of its edge to the end */
    uint32_t first_in_layer; /* the first layer with it in the frontier; 0 if none */
} Vertex;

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
    uint8_t link_count;
    Link links[MAX_LINKS];
} Stage;

typedef struct {
    uint32_t size;
    Vertex *vertices;
    Stage *stages;
    uint32_t *vertex_of; /* for each square; NO_VERTEX if it takes no part */
    bool *odd;           /* for each square: an edge from a vertex's first square to it is odd */
    Terminals terminals;
    bool twisted; /* cycles that miss the hub count too, if they have an odd number of odd edges */
    bool weighs_starts; /* one start stands for others, so tours differ in weight */
    bool planar;
    uint32_t row_length;
    uint32_t factor, extra; /* the answer is factor * cycles + extra */
    uint64_t bytes;
} Graph;

/* Each refuses what is past the limits. A graph may be freed whatever they return. */
ktour_status ktour_sweep_graph_of_term(Graph *graph, const Term *term, bool other_way,
                                       uint64_t memory, ktour_error *error);
/* For a full rectangle, with a finish after row `first` and every `stride` rows from there. */
ktour_status ktour_sweep_graph_of_lengths(Graph *graph, const Problem *longest, uint32_t first,
                                          uint32_t stride, uint64_t memory, ktour_error *error);
void ktour_sweep_graph_free(Graph *graph);

/* The halves of building one: vertices in order, and stages once the weights are set. */
ktour_status ktour_sweep_graph_lay_out(Graph *graph, const Term *term, const SymmetryGroup *group,
                                       bool other_way, ktour_error *error);
ktour_status ktour_sweep_graph_link(Graph *graph, const Board *board, ktour_error *error);

/* Where a vertex is in the frontier of a layer that has it. */
uint32_t ktour_sweep_graph_level(const Graph *graph, uint32_t vertex, uint32_t layer);

static inline uint64_t graph_bytes(const Board *board)
{
    return board_squares(board) * (sizeof(Vertex) + sizeof(Stage)) +
           board_area(board) * (sizeof(uint32_t) + sizeof(bool));
}

static inline uint32_t layer_width(const Graph *graph, uint32_t layer)
{
    return layer ? graph->stages[layer - 1].width : (uint32_t)graph->terminals;
}

static inline bool is_in_frontier(const Graph *graph, uint32_t vertex, uint32_t layer)
{
    const uint32_t first = graph->vertices[vertex].first_in_layer;
    return first > 0 && first <= layer && layer <= vertex;
}

#endif
