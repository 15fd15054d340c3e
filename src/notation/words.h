/* The words that name a problem: board sizes, squares and leapers. */
#ifndef KTOUR_NOTATION_WORDS_H
#define KTOUR_NOTATION_WORDS_H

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
ktour_status ktour_parse_sizes(const char *text, Sizes *sizes, ktour_error *error);

/* As above, but refuses a range. */
ktour_status ktour_parse_size(const char *text, uint64_t *rows, uint64_t *cols, ktour_error *error);

uint64_t ktour_sizes_count(const Sizes *sizes);
void ktour_size_at(const Sizes *sizes, uint64_t index, uint64_t *rows, uint64_t *cols);

/* A,B or a name; or several of those joined by +. The movement has no joined edges. */
ktour_status ktour_parse_piece(const char *text, Movement *movement, ktour_error *error);

/* One square on the rectangle, hole or not: a1 in either case, or ROW,COL. On a graph, a
 * vertex's name. */
ktour_status ktour_parse_square(const Board *board, const char *text, Square *square,
                                ktour_error *error);

/* Any number of squares, parted by blanks, commas, semicolons, dashes or arrows. On success the
 * caller frees `*squares`. */
ktour_status ktour_parse_squares(const Board *board, const char *text, Square **squares,
                                 uint32_t *count, ktour_error *error);

/* Reads decimal digits at `*text` and moves past them; false if there are none. A number that is
 * too large becomes UINT64_MAX. */
bool ktour_scan_number(const char **text, uint64_t *number);

#endif
