/* A list of squares as a board and a path. */
#ifndef KTOUR_NOTATION_READ_LIST_H
#define KTOUR_NOTATION_READ_LIST_H

#include "notation/cells.h"
#include "notation/reading.h"

/* The cells are moves, coords, xy or numbers, as `reading->notation` says, and none is a mark. */
ktour_status ktour_read_list(CellTable *table, const ReadOptions *options, Reading *reading,
                             ktour_error *error);

/* A square of the reading's board as a list in numbers gives it, such as "2,1". Empty for a grid or
 * moves. */
ktour_error ktour_own_name(const Reading *reading, Square square);

#endif
