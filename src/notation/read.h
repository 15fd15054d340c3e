/* Reading tours as people write them; docs/notation.md tells the principle. Bytes become lines,
 * lines tokens, tokens rows of cells, and rows blocks. A block is then a grid or a list. */
#ifndef KTOUR_NOTATION_READ_H
#define KTOUR_NOTATION_READ_H

#include "notation/blocks.h"
#include "notation/graph_tour.h"

/* The names of all notations but the last, then NULL. */
extern const char *const ktour_notation_names[];

/* Holds one tour of the stream at a time.  */
typedef struct {
    BlockReader blocks;
    CellTable as_written;  /* the last block, if it is small and has an edge to leave out */
    GraphTourReader names; /* in their place, if it has a board */
    bool met_tour;
    uint64_t vast_area; /* of the boards that were far larger than their paths */
} TourReader;

/* Refers to the stream and the options until freed. A zeroed reader may be freed too. */
void ktour_reader_open(TourReader *reader, FILE *stream, const ReadOptions *options);
void ktour_reader_free(TourReader *reader);

/* Sets `*found` unless the stream has ended. A stream without any tour is refused. Free the reading
 * whatever this returns. */
ktour_status ktour_read_tour(TourReader *reader, Reading *reading, bool *found, ktour_error *error);
void ktour_reading_free(Reading *reading);

typedef enum {
    WITHOUT_HEAD = 1,
    WITHOUT_TAIL,
    WITHOUT_BOTH
} Trim;

/* Reads the last tour again without its first line, its last or both. KTOUR_NO unless those could
 * be a size or a heading of what is left. If nothing is left, the reading has no path. */
ktour_status ktour_read_trimmed(const TourReader *reader, Trim trim, Reading *reading,
                                ktour_error *error);

/* "a grid numbered from 1" and the like. */
ktour_error ktour_reading_text(const Reading *reading);

#endif
