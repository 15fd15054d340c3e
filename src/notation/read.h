/* Reading tours as people write them; docs/notation.md tells the principle. Bytes become lines,
 * lines tokens, tokens rows of cells, and rows blocks. A block is then a grid or a list. */
#ifndef KTOUR_NOTATION_READ_H
#define KTOUR_NOTATION_READ_H

#include "notation/blocks.h"

/* The names of all notations but the last, then NULL. */
extern const char *const ktour_notation_names[];

/* Sets `*found` unless the stream has ended. A stream without any tour is refused. Free the reading
 * whatever this returns. */
ktour_status ktour_read_tour(TourReader *reader, Reading *reading, bool *found, ktour_error *error);
void ktour_reading_free(Reading *reading);

/* Tells the notation of a block, or refuses to guess it. */
ktour_status ktour_read_cells(CellBlock *block, Reading *reading, ktour_error *error);

/* cuts.c: reads the last tour again, from one of its block's cuts to a later one, or to its end if
 * `to` is their count. KTOUR_NO unless what is left out could be a size, a start or a heading; if
 * that is all of it, the reading has no path. If nothing is left out, blanks count as cells. */
ktour_status ktour_read_between(const TourReader *reader, uint32_t from, uint32_t to,
                                Reading *reading, ktour_error *error);

/* "a grid numbered from 1" and the like. */
ktour_error ktour_reading_text(const Reading *reading);

#endif
