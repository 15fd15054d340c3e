/* A file cut into blocks of like lines, each of which may be a tour. */
#ifndef KTOUR_READ_BLOCKS_H
#define KTOUR_READ_BLOCKS_H

#include "read/reading.h"

/* The numbers or pairs of a block: a hash table with a bit for each, 64 neighbours to a slot. */
typedef struct {
    struct RepeatSlot *slots;
    size_t size, used, taken; /* slots; cells of the block */
} Repeats;

/* Runs of text that tell a step to a line in the same words: "Move to b3". */
typedef struct {
    CellTable table;          /* of the first that is long enough for a tour */
    uint64_t line_above;      /* that could be its first step in other words, or 0 */
    uint32_t runs;            /* of that length */
    uint32_t length, wording; /* of the latest run */
} ToldSteps;

/* The lines passed over since the last row. */
typedef struct {
    uint64_t spacing;     /* in blank lines */
    Doubt text;           /* the last line of text, if it has numbers */
    uint32_t shape;       /* of that line */
    uint32_t heading_end; /* its last number, if it numbers three columns; or 0 */
    /* The lines of empty cells since the last text, with the first of them and its width. */
    uint32_t empty_rows, empty_width;
    uint64_t empty_line;
    bool has_blank;     /* a line with nothing on it */
    uint64_t dash_line; /* the last line, if it is - - - ; or 0 */
    uint32_t dash_width;
    uint64_t text_line; /* the last line of text */
} PassedLines;

/* Holds one block of the stream at a time. */
typedef struct {
    const ReadOptions *options;
    Scanner scanner;
    CellBlock block;          /* its table is empty after the last */
    uint64_t blocks, skipped; /* skipped: lines with words or stray numbers */

    CellTable as_written; /* a copy of that table, if it is small */
    bool met_tour, has_block;
    uint32_t scrap_highest; /* of the numbers that were passed over just before the block */
    uint64_t vast_area;     /* of the boards that were far larger than their paths */
    uint64_t wordy_row; /* one that was passed over for a word, though it has a row's shape; or 0 */
    uint64_t like_row;  /* a line that was passed over, though it has unknown steps; or 0 */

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
    uint64_t rule_line;   /* the first - - - that is as wide, or 0 */
    uint32_t shape;       /* of its last line */
    uint32_t heading_end; /* of the lines above it */
} TourReader;

/* Refers to the stream and the options until freed. A zeroed reader may be freed too. */
void ktour_reader_open(TourReader *reader, FILE *stream, const ReadOptions *options);
void ktour_reader_free(TourReader *reader);

/* Leaves the next in `reader->block`, which the caller may rearrange. */
ktour_status ktour_next_block(TourReader *reader, Error *error);

/* block_end.c: whether the reader's line is no part of the block so far. */
ktour_status ktour_ends_block(TourReader *reader, bool *ends, Error *error);

/* A size, and perhaps a start. */
static inline bool is_echo(const CellTable *block)
{
    const size_t count = block->count;
    return count <= MOST_ECHOED && count == block->rows * block->width && !block->squares;
}

/* 5 x 5 */
static inline bool is_product(const CellTable *table)
{
    return table->count == 3 && table->positives == 2 &&
           (table->cells[1].value == CELL_CROSS || table->cells[1].value == CELL_HOLE);
}

#endif
