/* Whether a line goes over ground that the tour so far has covered, and so begins another. */
#ifndef KTOUR_NOTATION_REPEATS_H
#define KTOUR_NOTATION_REPEATS_H

#include "notation/table.h"

/* A bit for each number or pair in a table. It catches up with the table only when asked, which a
 * file of one tour seldom does. */
typedef struct {
    uint8_t *bits;
    uint64_t firsts, seconds; /* the bounds on a pair's two numbers */
    size_t taken;             /* cells of the table */
    bool paired;
} Repeats;

/* How many of the pairs of `line`, or else of its positive numbers, are in `tour` already. */
ktour_status ktour_count_repeats(Repeats *repeats, const Table *tour, const Table *line,
                                 uint32_t *count, ktour_error *error);

/* Also makes it ready for another tour. */
void ktour_repeats_free(Repeats *repeats);

#endif
