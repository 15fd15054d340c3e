/* Reading tours as people write them; docs/notation.md tells the principle. Bytes become lines,
 * lines tokens, tokens rows of cells, and rows blocks. A block is then a grid or a list. */
#ifndef KTOUR_NOTATION_READ_H
#define KTOUR_NOTATION_READ_H

#include "notation/reading.h"

/* The names of all notations but the last, then NULL. */
extern const char *const ktour_notation_names[];

typedef struct TourReader TourReader;

/* Holds one tour of the stream at a time. Refers to the stream and `options->holes` until freed. */
ktour_status ktour_reader_new(FILE *stream, const ReadOptions *options, TourReader **reader,
                              ktour_error *error);
void ktour_reader_free(TourReader *reader);

/* Sets `*found` unless the stream has ended. A stream without any tour is refused. Free the reading
 * whatever this returns. */
ktour_status ktour_read_tour(TourReader *reader, Reading *reading, bool *found, ktour_error *error);
void ktour_reading_free(Reading *reading);

/* How many lines with words or stray numbers have been passed over. */
uint64_t ktour_reader_skipped(const TourReader *reader);

/* "a grid numbered from 1" and the like. */
ktour_error ktour_reading_text(const Reading *reading);

#endif
