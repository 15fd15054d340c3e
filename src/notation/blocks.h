/* A file cut into blocks of like lines, each of which may be a tour. */
#ifndef KTOUR_NOTATION_BLOCKS_H
#define KTOUR_NOTATION_BLOCKS_H

#include "notation/repeats.h"
#include "notation/told.h"

/* The lines passed over since the last row. */
typedef struct {
    uint64_t spacing;     /* in blank lines */
    Doubt text;           /* the last line of text, if it has numbers */
    uint32_t shape;       /* of that line */
    uint32_t heading_end; /* its last number, if it numbers three columns; or 0 */
} PassedLines;

/* Holds one block of the stream at a time. */
typedef struct {
    const ReadOptions *options;
    Scanner scanner;
    CellBlock block;          /* its table is empty after the last */
    uint64_t blocks, skipped; /* skipped: lines with words or stray numbers */

    CellTable as_written; /* a copy of that table, if it has a head or a tail */
    bool met_tour;
    uint64_t vast_area;    /* of the boards that were far larger than their paths */
    uint64_t fullest_line; /* of those passed over, the one most like a row */
    uint32_t fullest;      /* the width of that row */

    TourLine line;
    bool line_waits; /* for the next block */
    PassedLines above;
    uint64_t heading_line;       /* that last numbered columns */
    LineKind files;              /* the last letters since a row with a step */
    bool columns_first;          /* by the last text without numbers */
    bool was_squares, was_pairs; /* the block before */
    ToldSteps told;

    /* About the block so far. */
    Repeats repeats;
    uint64_t tightest;    /* the least spacing between two of its rows */
    uint32_t shape;       /* of its last line */
    uint32_t heading_end; /* of the lines above it */
} TourReader;

/* Refers to the stream and the options until freed. A zeroed reader may be freed too. */
void ktour_reader_open(TourReader *reader, FILE *stream, const ReadOptions *options);
void ktour_reader_free(TourReader *reader);

/* Leaves the next in `reader->block`, which the caller may rearrange. */
ktour_status ktour_next_block(TourReader *reader, ktour_error *error);

#endif
