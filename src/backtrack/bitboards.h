/* A graph as bitboards. */
#ifndef KTOUR_BACKTRACK_BITBOARDS_H
#define KTOUR_BACKTRACK_BITBOARDS_H

#include "backtrack/bits.h"

enum {
    USUAL_MOVES = 8 /* a knight's, for which the search is made fast */
};

typedef struct {
    uint32_t size;
    uint32_t most_moves;
    VertexSet all;
    VertexSet crowded;    /* the vertices with more than USUAL_MOVES */
    VertexSet colours[2]; /* empty if the graph has none */
    Square squares[MAX_VERTICES];
    VertexSet neighbours[MAX_VERTICES];
} Bitboards;

/* Refuses more than MAX_VERTICES. */
ktour_status ktour_check_bitboard_size(uint32_t vertices, Error *error);
ktour_status ktour_bitboards_init(Bitboards *bitboards, const Graph *graph, Error *error);

/* The first squares of some tours, and where those tours may end. */
typedef struct {
    uint32_t length; /* at least 1 */
    uint8_t path[MAX_VERTICES];
    VertexSet ends;
    VertexSet double_ends; /* among `ends`; a tour that ends on one counts twice */
} Opening;

#endif
