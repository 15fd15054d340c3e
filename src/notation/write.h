/* Writing tours as text or as a picture. */
#ifndef KTOUR_NOTATION_WRITE_H
#define KTOUR_NOTATION_WRITE_H

#include <stdio.h>

#include "board/board.h"

typedef enum {
    FORMAT_GRID,
    FORMAT_MOVES,
    FORMAT_COORDS,
    FORMAT_JSON,
    FORMAT_SVG,
    FORMAT_NONE
} TourFormat;

/* The names of the formats in that order, then NULL. */
extern const char *const ktour_format_names[];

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
} TourStyle;

/* Writes a path, which may be unfinished, and a final newline. Streams through a small buffer; only
 * a grid needs memory in proportion to the board. A failed write ends it early, and is left in
 * ferror(out) for whoever closes the stream to report. In a grid, `#` is a hole and
 * `.` a square not visited. */
ktour_status ktour_write_tour(FILE *out, const Board *board, const Square *path, uint32_t length,
                              const TourStyle *style, ktour_error *error);

/* The memory that ktour_write_tour takes beside the path. */
uint64_t ktour_write_tour_bytes(const Board *board, TourFormat format);

/* Whether the path has a tour's length and ends a move from its start. */
static inline bool closes(const Board *board, const Square *path, uint32_t length)
{
    return length == board_squares(board) && length >= 3 &&
           ktour_is_move(board, path[length - 1], path[0]);
}

#endif
