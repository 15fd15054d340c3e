/* Algebraic names: a1 is the bottom-left square, and files go on aa, ab after z. The vertices of
 * a graph have names of their own. */
#ifndef KTOUR_BOARD_SQUARE_NAME_H
#define KTOUR_BOARD_SQUARE_NAME_H

#include "board/board.h"

typedef struct {
    char text[MAX_NAME_BYTES + 1];
} SquareName;

SquareName ktour_square_name(const Board *board, Square square);

/* "5x6", "5x6 (a torus)", or "a graph of 10 vertices and 15 edges". */
Text ktour_board_name(const Board *board);

/* What follows the size there: nothing for a flat board. */
const char *ktour_wrap_remark(const Board *board);

/* Writes the letters of column `col`, and returns their end. */
static inline char *spell_file(char *out, uint32_t col)
{
    for (uint32_t rest = col + 1; rest > 0; rest = (rest - 1) / 26)
        out++;
    char *letter = out;
    for (uint32_t rest = col + 1; rest > 0; rest = (rest - 1) / 26)
        *--letter = (char)('a' + (rest - 1) % 26);
    return out;
}

/* The letters of column `col`, counted from 0. */
SquareName ktour_file_name(uint32_t col);

/* "a1-b3". */
Text ktour_move_name(const Board *board, const Square ends[2]);

#endif
