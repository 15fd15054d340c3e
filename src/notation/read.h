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

/* Reads the last tour again without its block's head, its tail or both. KTOUR_NO unless those could
 * be a size or a heading of what is left. If nothing is left, the reading has no path. */
ktour_status ktour_read_trimmed(const TourReader *reader, bool head, bool tail, Reading *reading,
                                ktour_error *error);

/* "a grid numbered from 1" and the like. */
ktour_error ktour_reading_text(const Reading *reading);

#endif
