/* A rectangle of step numbers as a board and a path. */
#ifndef KTOUR_NOTATION_READ_GRID_H
#define KTOUR_NOTATION_READ_GRID_H

#include "notation/blocks.h"
#include "notation/rectangle.h"

/* Leaves `reading->path` NULL if no cell has a step. */
ktour_status ktour_read_grid(const CellBlock *block, bool ranks_descend, const ReadOptions *options,
                             Reading *reading, ktour_error *error);

#endif
