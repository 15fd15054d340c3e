/* How a tour is to be written. */
#ifndef KTOUR_TEXT_STYLE_H
#define KTOUR_TEXT_STYLE_H

#include "board/problem.h"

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
    uint32_t sound;    /* how many squares of the path come before the fault */
    Square squares[2]; /* to be ringed, unless NO_SQUARE */
    Error reason;      /* the caption */
} Flaw;

typedef struct {
    TourFormat format;
    uint32_t first;   /* a grid's number for the first step: 0 or 1 */
    bool labels;      /* ranks and files around a grid */
    const Flaw *flaw; /* may be NULL */
    bool commas;      /* part the cells of a grid, or the squares of moves, for a spreadsheet */
    bool plain;       /* a picture in black and white */
    bool lines;       /* a picture of the moves alone */
    bool animated;
    uint32_t place; /* of a picture on a sheet, from 1; else 0 */
    /* For each square, a number that a grid or a picture shows as it is, or 0; may be NULL. Without
     * a path, they make a puzzle. */
    const uint32_t *clues;
    const Problem *puzzle; /* whose clues they are, for a worksheet; or with a tour, its key */
} TourStyle;

#endif
