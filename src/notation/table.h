/* The cells of a line or of a whole tour as they were written, before they are given a meaning. */
#ifndef KTOUR_NOTATION_TABLE_H
#define KTOUR_NOTATION_TABLE_H

#include "notation/tokens.h"

enum {
    MAX_CELLS = 2 * MAX_READ_AREA + 2,
    MAX_ALIGNED_CELLS = 1 << 16
};

/* What parts a cell from the one before, from the weakest to the strongest. */
typedef enum {
    GAP_BLANK,
    GAP_COMMA,
    GAP_LINK,
    GAP_SEMICOLON,
    GAP_LINE,
    GAP_BRACKET,
    GAP_KEY, /* the colon in {(0, 0): 1} */
    GAP_ROW  /* the cell is known to start a row */
} Gap;

typedef struct {
    unsigned value : 28;
    unsigned gap : 4;
} Cell;

typedef struct {
    Cell *cells;
    size_t count, capacity;
    uint16_t *edges;    /* for each of the first MAX_ALIGNED_CELLS, the column at which it ends */
    bool squares;       /* the cells are the files and ranks of named squares, in turn */
    bool columns_first; /* the word "column" came before the word "row" */
    uint32_t wording;   /* a hash of the words before the first cell */

    /* Set by ktour_table_split. */
    uint32_t rows, width; /* the width is the first row's */
    uint32_t positives, zeros, highest;
    bool pairs; /* every row is two numbers */

    uint64_t first_line, last_line;
} Table;

ktour_status ktour_table_grow(Table *table, size_t count, ktour_error *error);
void ktour_table_clear(Table *table);
void ktour_table_free(Table *table);

/* Parts the cells of one line or bracketed list into rows, by their gaps. */
void ktour_table_split(Table *table);

/* Moves the rows of `more` to the end of `table`. */
ktour_status ktour_table_take(Table *table, Table *more, ktour_error *error);

static inline ktour_status table_push(Table *table, uint32_t value, Gap gap, size_t edge,
                                      ktour_error *error)
{
    if (table->count == table->capacity)
        TRY(ktour_table_grow(table, table->count + 1, error));
    if (table->count < MAX_ALIGNED_CELLS)
        table->edges[table->count] = (uint16_t)(edge < UINT16_MAX ? edge : UINT16_MAX);
    table->cells[table->count++] = (Cell){value & 0xfffffff, gap & 0xf};
    return KTOUR_OK;
}

static inline bool is_number(uint32_t value)
{
    return value <= MAX_READ_AREA;
}

static inline bool is_negative(uint32_t value)
{
    return value >= CELL_NEGATIVE;
}

/* Whether the numbers could be all the steps of a grid. */
static inline bool is_numbering(const Table *table)
{
    return table->highest == table->positives && table->zeros <= 1;
}

/* The cell after the row that starts at `start`. */
static inline size_t row_end(const Table *table, size_t start)
{
    do
        start++;
    while (start < table->count && table->cells[start].gap != GAP_ROW);
    return start;
}

#endif
