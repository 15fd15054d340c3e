/* A board as bitboards. Vertices are in the order of their squares. */
#ifndef KTOUR_BACKTRACK_GRAPH_H
#define KTOUR_BACKTRACK_GRAPH_H

#include "backtrack/bits.h"
#include "board/board.h"

typedef struct {
    uint32_t size;
    VertexSet all;
    VertexSet colours[2];
    Square squares[MAX_VERTICES];
    VertexSet neighbours[MAX_VERTICES];
} Graph;

/* Refuses a board of more than MAX_VERTICES squares. */
ktour_status ktour_bitboards_init(Graph *graph, const Board *board, ktour_error *error);

/* NO_VERTEX for a hole, or a number that is no square. */
Vertex ktour_vertex_of(const Graph *graph, Square square);

/* The first squares of some tours, and where those tours may end. */
typedef struct {
    uint32_t length; /* at least 1 */
    uint8_t path[MAX_VERTICES];
    VertexSet ends;
    VertexSet double_ends; /* among `ends`; a tour that ends on one counts twice */
} Opening;

#endif
