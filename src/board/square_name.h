/* Algebraic names: a1 is the bottom-left square, and files go on aa, ab after z. */
#ifndef KTOUR_BOARD_SQUARE_NAME_H
#define KTOUR_BOARD_SQUARE_NAME_H

#include "board/board.h"

typedef struct {
    char text[20];
} SquareName;

SquareName ktour_square_name(const Board *board, Square square);

/* The letters of column `col`, counted from 0. */
SquareName ktour_file_name(uint32_t col);

#endif
