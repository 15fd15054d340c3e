/* The graph of a board: a vertex for each square that is no hole, and an edge for each move. */
#ifndef KTOUR_GRAPH_OF_BOARD_H
#define KTOUR_GRAPH_OF_BOARD_H

#include "graph/graph.h"

/* The graph may be freed whatever this returns. */
ktour_status ktour_graph_of_board(Graph *graph, const Board *board, ktour_error *error);

/* The same for a search, which needs no good order. */
ktour_status ktour_unordered_graph_of_board(Graph *graph, const Board *board, ktour_error *error);

#endif
