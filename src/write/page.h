/* What all pictures share: a page with the board and a caption. */
#ifndef KTOUR_WRITE_PAGE_H
#define KTOUR_WRITE_PAGE_H

#include <inttypes.h>

#include "write/write.h"

/* Lengths are whole numbers, which no locale prints differently. */
enum {
    CELL = 60 /* a square's side */
};

typedef struct {
    const char *paper, *ink, *alarm, *frame, *holes, *labels;
    const char *astray; /* the moves after a fault */
} Palette;

typedef struct {
    Sink *sink;
    const Board *board;
    const TourStyle *style;
    const char *heading; /* above the board; may be NULL */
    const char *title, *remark;
    uint32_t spare_lines; /* between the board and those two */
    bool numbered;        /* its squares hold figures */
    /* Of a path: */
    const Square *path;
    uint32_t length, sound;
    bool closed;
    /* ktour_begin_page sets the rest. */
    const Palette *palette;
    int64_t width, height; /* of the board */
    int64_t type;          /* the size of lettering, which grows with the board */
    int64_t mark;          /* the radius of the marks on the ends */
} Picture;

#define DRAW(...) ktour_sink_print(picture->sink, __VA_ARGS__)
#define N "%" PRId64

/* Draws all but what lies on the board, and leaves the svg element open. */
void ktour_begin_page(Picture *picture);

/* Opens an element in which lengths are measured in squares, from the top-left one's centre. */
void ktour_begin_moves(const Picture *picture, const char *name, const char *stroke_width);

/* Opens an element for the first moves of a path, within ktour_begin_moves. */
void ktour_begin_path(const Picture *picture, const Square *path, uint32_t moves);

/* Opens an element for a square. */
void ktour_begin_square(const Picture *picture, Square square);

/* The colour that lies `part` of `whole` along a scale of so many stops. */
uint32_t ktour_blend(const uint32_t *stops, size_t count, uint64_t part, uint64_t whole);

static inline int64_t x_of(const Picture *picture, Square square)
{
    return (int64_t)col_of(picture->board, square) * CELL + CELL / 2;
}

static inline int64_t y_of(const Picture *picture, Square square)
{
    return (int64_t)row_of(picture->board, square) * CELL + CELL / 2;
}

#endif
