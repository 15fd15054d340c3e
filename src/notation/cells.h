/* The cells of a line or of a block as they were written, before they are given a meaning. */
#ifndef KTOUR_NOTATION_CELLS_H
#define KTOUR_NOTATION_CELLS_H

#include "notation/tokens.h"

enum {
    MAX_CELLS = 2 * MAX_READ_AREA + 2,
    MAX_ALIGNED_CELLS = 1 << 16,
    FAR_COLUMN = UINT16_MAX, /* or any further */
    MAX_SURPLUS = 1 << 16    /* see is_overfull */
};

typedef struct {
    unsigned value : 28;
    unsigned gap : 4;
} Cell;

/* The places that a cell takes up in its line. */
typedef struct {
    uint16_t start, end;
} Extent;

typedef struct {
    Cell *cells;
    size_t count, capacity;
    Extent *extents; /* of the first MAX_ALIGNED_CELLS */
    uint32_t *steps; /* the step numbers written beside a list, as in "1. a1 2. b3" */
    size_t step_count, step_capacity;
    bool squares;       /* the cells are the files and ranks of named squares, in turn */
    bool is_keyed;      /* by its steps: {(0, 0): 1, (1, 2): 2}, or a column of them */
    bool columns_first; /* the word "column" came before the word "row" */
    bool has_underscore;
    bool is_crowded; /* two signs have nothing between them, as in ..#.. */
    uint64_t first_line, last_line;

    /* Set by ktour_tally_cells. */
    uint32_t rows, width; /* the width is the first row's */
    uint32_t positives, zeros, negatives, highest;
    bool pairs; /* every row is two numbers */
} CellTable;

ktour_status ktour_reserve_cells(CellTable *table, size_t count, ktour_error *error);
ktour_status ktour_add_step(CellTable *table, uint32_t step, ktour_error *error);
void ktour_clear_cells(CellTable *table);
void ktour_free_cells(CellTable *table);
void ktour_tally_cells(CellTable *table);

/* Parts the cells of one line or bracketed list into rows, by their gaps, and tallies them. */
void ktour_split_rows(CellTable *table);

/* How many numbers the line has, if they count on from 0 or 1, as in 0 1 2 3 or V1 V2 V3. */
uint32_t ktour_counts_on(const CellTable *line);

/* Makes `copy` the cells from `first` up to `end`, which are whole rows, with their steps. */
ktour_status ktour_copy_rows(CellTable *copy, const CellTable *table, size_t first, size_t end,
                             ktour_error *error);

/* Moves the rows of `more` to the end of `table`. */
ktour_status ktour_move_rows(CellTable *table, CellTable *more, ktour_error *error);

static inline bool is_number(uint32_t value)
{
    return value <= CELL_TOO_LARGE;
}

static inline bool is_negative(uint32_t value)
{
    return value >= CELL_NEGATIVE;
}

static inline uint32_t numbers_in(const CellTable *table)
{
    return table->positives + table->zeros;
}

/* Be they negative. */
static inline bool is_all_numbers(const CellTable *table)
{
    return numbers_in(table) + table->negatives == table->count;
}

/* Whether the numbers could be all the steps of a grid. */
static inline bool is_numbering(const CellTable *table)
{
    return table->highest == table->positives && table->zeros <= 1;
}

/* Numbers up to n name at most (n + 1)^2 squares, and a list writes each with at most four. With
 * far more, it has come back to some square: reading can stop there, though the input may not. */
static inline bool is_overfull(const CellTable *table)
{
    const uint64_t side = (uint64_t)table->highest + 1;
    return (table->pairs ? numbers_in(table) : table->positives) > 4 * side * side + MAX_SURPLUS;
}

static inline uint32_t value_at(const CellTable *table, size_t row, size_t col)
{
    return table->cells[row * table->width + col].value;
}

/* The cell after the row that starts at `start`. */
static inline size_t row_end(const CellTable *table, size_t start)
{
    do
        start++;
    while (start < table->count && table->cells[start].gap != GAP_ROW);
    return start;
}

#endif
