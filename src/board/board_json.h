/* A board's piece, edges and graph as JSON. docs/graphs.md describes the fields. */
#ifndef KTOUR_BOARD_BOARD_JSON_H
#define KTOUR_BOARD_BOARD_JSON_H

#include <jansson.h>

#include "board/board.h"

/* An object with "rows", "cols", "leaper" and perhaps "wrap"; or with "graph", which has all names
 * and edges if it is to be `whole`, and else their numbers. NULL if memory runs out. */
json_t *ktour_board_save(const Board *board, bool whole);

/* From the fields of a whole one; `*fields` is how many those are. Distrusts its input. The board
 * may be freed whatever this returns. */
ktour_status ktour_board_load(Board *board, const json_t *saved, size_t *fields, Error *error);

/* About the memory that a ledger's header takes for the board's graph, if it has one: two copies of
 * its JSON, and the text. */
static inline uint64_t ktour_board_json_bytes(const Board *board)
{
    return board->graph
               ? UINT64_C(200) * board->graph->size + UINT64_C(500) * edge_count_of(board->graph)
               : 0;
}

#endif
