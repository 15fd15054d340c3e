/* The squares that a path has been to, a bit for each. */
#ifndef KTOUR_NOTATION_VISITED_H
#define KTOUR_NOTATION_VISITED_H

#include <stdlib.h>

#include "board/board.h"

/* The caller frees it. NULL if memory runs out. */
static inline uint8_t *visited_squares(const Board *board, const Square *path, uint32_t length)
{
    uint8_t *seen = calloc(board_area(board) / 8 + 1, 1);
    for (uint32_t i = 0; seen && i < length; i++)
        seen[path[i] / 8] |= (uint8_t)(1U << path[i] % 8);
    return seen;
}

static inline bool is_visited(const uint8_t *seen, Square square)
{
    return seen[square / 8] >> square % 8 & 1;
}

#endif
