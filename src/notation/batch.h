/* Writing very many tours of one small board into memory. */
#ifndef KTOUR_NOTATION_BATCH_H
#define KTOUR_NOTATION_BATCH_H

#include "notation/write.h"

enum {
    MAX_BATCH_AREA = 1 << 20
};

/* Never changes once made, so any number of threads may share it. */
typedef struct Batch Batch;

/* For grid (without labels or commas), moves, coords or json. Does not refer to the board
 * afterward. */
ktour_status ktour_batch_new(const Board *board, const TourStyle *style, Batch **batch,
                             ktour_error *error);
void ktour_batch_free(Batch *batch);

/* The room that ktour_batch_write needs, which is a little more than it keeps. */
size_t ktour_batch_tour_bytes(const Batch *batch);

/* Writes a whole tour as ktour_write_tour would, and after a grid or coords a blank line. Returns
 * the end. */
char *ktour_batch_write(const Batch *batch, const Square *tour, char *out);

#endif
