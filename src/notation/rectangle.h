/* The rectangle in a block: without its labels and margins, and with its blanks filled in. */
#ifndef KTOUR_NOTATION_RECTANGLE_H
#define KTOUR_NOTATION_RECTANGLE_H

#include "notation/cells.h"
#include "notation/reading.h"

/* Leaves `rows` times `width` cells, tallied, or refuses rows that do not make a rectangle. A
 * column of step numbers moves to `steps`. Tells whether labels count from 1 at the top. */
ktour_status ktour_make_rectangle(CellTable *table, const ReadOptions *options, bool *ranks_descend,
                                  ktour_error *error);

static inline uint32_t value_at(const CellTable *table, size_t row, size_t col)
{
    return table->cells[row * table->width + col].value;
}

#endif
