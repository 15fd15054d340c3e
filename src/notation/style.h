/* How a tour is to be written. */
#ifndef KTOUR_NOTATION_STYLE_H
#define KTOUR_NOTATION_STYLE_H

#include "board/board.h"

typedef enum {
    FORMAT_GRID,
    FORMAT_MOVES,
    FORMAT_COORDS,
    FORMAT_JSON,
    FORMAT_SVG,
    FORMAT_NONE
} TourFormat;

/* Where a path stops being a tour, for a picture to mark. */
typedef struct {
    uint32_t sound;     /* how many squares of the path come before the fault */
    Square squares[2];  /* to be ringed, unless NO_SQUARE */
    ktour_error reason; /* the caption */
} Flaw;

typedef struct {
    TourFormat format;
    uint32_t first;   /* a grid's number for the first step: 0 or 1 */
    bool labels;      /* ranks and files around a grid */
    const Flaw *flaw; /* may be NULL */
    bool commas;      /* part the cells of a grid, or the squares of moves, for a spreadsheet */
    bool plain;       /* a picture in black and white */
    /* For each square, a number that a grid or a picture shows as it is, or 0; may be NULL. Without
     * a path, they make a puzzle. */
    const uint32_t *clues;
} TourStyle;

/* Whether the path has a tour's length and ends a move from its start. */
static inline bool closes(const Board *board, const Square *path, uint32_t length)
{
    return length == board_squares(board) && length >= 3 &&
           ktour_is_move(board, path[length - 1], path[0]);
}

#endif
