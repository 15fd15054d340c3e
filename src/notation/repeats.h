/* Whether a line goes over ground that the block so far has covered, and so begins another. */
#ifndef KTOUR_NOTATION_REPEATS_H
#define KTOUR_NOTATION_REPEATS_H

#include "notation/cells.h"

/* The numbers or pairs of a block: a hash table with a bit for each, 64 neighbours to a slot. It
 * catches up with the block only when asked, which a file of one tour seldom does. */
typedef struct {
    struct RepeatSlot *slots;
    size_t size, used;
    size_t taken; /* cells of the block */
} Repeats;

/* How many of the pairs of `line`, or else of its positive numbers, are in `block` already. */
ktour_status ktour_count_repeats(Repeats *repeats, const CellTable *block, const CellTable *line,
                                 bool paired, uint32_t *count, ktour_error *error);

/* Also makes it ready for another block. */
void ktour_repeats_free(Repeats *repeats);

#endif
