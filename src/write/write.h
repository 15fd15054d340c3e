/* Writing tours as text or as a picture. */
#ifndef KTOUR_WRITE_WRITE_H
#define KTOUR_WRITE_WRITE_H

#include <stdio.h>

#include <gmp.h>

#include "text/style.h"
#include "write/sink.h"

/* The names of the formats in their order, then NULL. */
extern const char *const ktour_format_names[];

/* Refuses a format that needs a grid, if the board is a graph. */
ktour_status ktour_check_format(const Board *board, TourFormat format, Error *error);

/* Writes a path, which may be unfinished, and a final newline. Streams through a small buffer; only
 * a grid needs memory in proportion to the board. A failed write ends it early, and is left in
 * ferror(out) for whoever closes the stream to report. In a grid, `#` is a hole and
 * `.` a square not visited. */
ktour_status ktour_write_tour(FILE *out, const Board *board, const Square *path, uint32_t length,
                              const TourStyle *style, Error *error);

/* The memory that ktour_write_tour takes beside the path. */
uint64_t ktour_write_tour_bytes(const Board *board, TourFormat format);

/* svg.c */
ktour_status ktour_write_svg(Sink *sink, const Board *board, const Square *path, uint32_t length,
                             const TourStyle *style, Error *error);

/* sheet.c */
enum {
    MAX_SHEET_TOURS = 10000
};

/* It begins as zeros, and must not move. */
typedef struct {
    FILE *pictures;
    char *text;
    size_t size;
    uint32_t count, width, height; /* of each picture */
} Sheet;

ktour_status ktour_sheet_add(Sheet *sheet, const Board *board, const Square *path, uint32_t length,
                             TourStyle style, Error *error);

/* Writes it, unless `status` is a refusal or a failure, and frees it. Returns the outcome. */
ktour_status ktour_sheet_finish(Sheet *sheet, FILE *out, ktour_status status, Error *error);

/* heat_map.c: the count of a move; or of a square, if the second end is NO_SQUARE. */
typedef struct {
    Square ends[2];
    mpz_t count;
} Heat;

/* All are moves, or all squares. The title holds no markup. */
void ktour_write_heat_map(FILE *out, const Board *board, const Heat *heats, size_t count,
                          const char *title);

/* batch.c */
enum {
    MAX_BATCH_AREA = 1 << 20
};

/* Never changes once made, so any number of threads may share it. */
typedef struct Batch Batch;

/* For grid (without labels or commas), moves, coords or json. Does not refer to the board
 * afterward. */
ktour_status ktour_batch_new(const Board *board, const TourStyle *style, Batch **batch,
                             Error *error);
void ktour_batch_free(Batch *batch);

/* The room that ktour_batch_write needs, which is a little more than it keeps. */
size_t ktour_batch_tour_bytes(const Batch *batch);

/* Writes a whole tour as ktour_write_tour would, and after a grid or coords a blank line. Returns
 * the end. */
char *ktour_batch_write(const Batch *batch, const Square *tour, char *out);

#endif
