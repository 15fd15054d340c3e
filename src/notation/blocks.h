/* A file cut into blocks of like lines, each of which may be a tour. */
#ifndef KTOUR_NOTATION_BLOCKS_H
#define KTOUR_NOTATION_BLOCKS_H

#include "notation/json.h"
#include "notation/repeats.h"
#include "notation/told.h"

typedef struct {
    CellTable table; /* empty after the last block */
    LineKind files;  /* the letters above or below it: LINE_FILES, reversed, or LINE_END */
    Doubt doubt;
    size_t head, tail; /* cells in its first and last line, if that could be a size or a heading */
    bool is_object;
    TourObject object;
} CellBlock;

/* Start with all zero but `options` and the scanner's stream and holes. */
typedef struct {
    const ReadOptions *options;
    Scanner scanner;
    CellBlock block;
    uint64_t blocks, skipped; /* skipped: lines with words or stray numbers */

    TourLine line;
    bool line_waits; /* for the next block */
    Repeats repeats;
    uint64_t spacing, tightest;  /* since the block's last row, and between any two of its rows */
    uint32_t delimiters;         /* in the block's last line */
    uint32_t idle;               /* lines since a block grew by a step */
    bool was_squares, was_pairs; /* the block before */

    /* From the lines passed over since the last row. */
    LineKind files;
    bool columns_first;
    Doubt text;
    size_t text_width; /* its cells and its one word; 0 if it has more words */
    uint32_t text_delimiters;
    uint64_t rule_line, inner_rule_line; /* - - - as wide as the block: after it, and within it */
    uint64_t heading_line;               /* that last numbered columns */
    uint32_t heading_start;              /* its first number, if it has three */
    uint32_t first_step;                 /* the same, if the block follows it */

    ToldSteps told;
} BlockReader;

/* Leaves the next in `reader->block`, which the caller may rearrange. */
ktour_status ktour_next_block(BlockReader *reader, ktour_error *error);
void ktour_blocks_free(BlockReader *reader);

#endif
