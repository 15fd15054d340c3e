/* The words that name a problem: board sizes, squares and leapers. */
#ifndef KTOUR_TEXT_WORDS_H
#define KTOUR_TEXT_WORDS_H

#include "board/board.h"

/* first, first + stride, ... up to last. */
typedef struct {
    uint64_t first, last, stride;
} Span;

/* One board, or a range in which the rows, the columns or (for squares) both vary. */
typedef struct {
    Span rows, cols;
    bool is_range;
} Sizes;

/* 5x6, 5X6, 5×6, 8; or a range: 3x4..30, 3x10..40:2, 4..9x5, 5..7. */
ktour_status ktour_parse_sizes(const char *text, Sizes *sizes, Error *error);

/* As above, but refuses a range. */
ktour_status ktour_parse_size(const char *text, uint64_t *rows, uint64_t *cols, Error *error);

uint64_t ktour_sizes_count(const Sizes *sizes);
void ktour_size_at(const Sizes *sizes, uint64_t index, uint64_t *rows, uint64_t *cols);

/* A,B or a name; or several of those joined by +. The movement has no joined edges. */
ktour_status ktour_parse_piece(const char *text, Movement *movement, Error *error);

/* One square on the rectangle, hole or not: a1 in either case, or ROW,COL. On a graph, a
 * vertex's name. */
ktour_status ktour_parse_square(const Board *board, const char *text, Square *square, Error *error);

typedef enum {
    SQUARE_SET,
    SQUARE_PATH,
    SQUARE_CHAIN /* a path of one move or more, which could not as well be several */
} SquareList;

/* Any number of squares, parted by blanks, commas or semicolons; in a path also by dashes or
 * arrows. On success the caller frees `*squares`. */
ktour_status ktour_parse_squares(const Board *board, const char *text, SquareList kind,
                                 Square **squares, uint32_t *count, Error *error);

/* Reads decimal digits at `*text` and moves past them; false if there are none. A number that is
 * too large becomes UINT64_MAX. */
bool ktour_scan_number(const char **text, uint64_t *number);

#endif
