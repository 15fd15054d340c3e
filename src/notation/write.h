/* Writing tours as text or as a picture. */
#ifndef KTOUR_NOTATION_WRITE_H
#define KTOUR_NOTATION_WRITE_H

#include <stdio.h>

#include "notation/style.h"

/* The names of the formats in their order, then NULL. */
extern const char *const ktour_format_names[];

/* Refuses a format that needs a grid, if the board is a graph. */
ktour_status ktour_check_format(const Board *board, TourFormat format, ktour_error *error);

/* Writes a path, which may be unfinished, and a final newline. Streams through a small buffer; only
 * a grid needs memory in proportion to the board. A failed write ends it early, and is left in
 * ferror(out) for whoever closes the stream to report. In a grid, `#` is a hole and
 * `.` a square not visited. */
ktour_status ktour_write_tour(FILE *out, const Board *board, const Square *path, uint32_t length,
                              const TourStyle *style, ktour_error *error);

/* The memory that ktour_write_tour takes beside the path. */
uint64_t ktour_write_tour_bytes(const Board *board, TourFormat format);

#endif
