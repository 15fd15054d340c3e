/* The cells of a line or of a block as they were written, before they are given a meaning. */
#ifndef KTOUR_READ_CELLS_H
#define KTOUR_READ_CELLS_H

#include "read/tokens.h"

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
    bool is_boxed;   /* a bar ends its first line */
    bool is_crowded; /* two signs have nothing between them, as in ..#.. */
    uint64_t first_line, last_line;

    /* Set by ktour_tally_cells. */
    uint32_t rows, width; /* the width is the first row's */
    uint32_t positives, zeros, negatives, highest;
    uint32_t unfilled; /* cells that could be squares without a step, but for empty ones at a row's
                          ends */
    bool pairs;        /* every row is two numbers */
} CellTable;

ktour_status ktour_reserve_cells(CellTable *table, size_t count, Error *error);
ktour_status ktour_add_step(CellTable *table, uint32_t step, Error *error);
void ktour_clear_cells(CellTable *table);
void ktour_free_cells(CellTable *table);
void ktour_tally_cells(CellTable *table);

/* Parts the cells of one line or bracketed list into rows, by their gaps, and tallies them. */
void ktour_split_rows(CellTable *table);

/* How many numbers the line has, if they count on from 0 or 1, as in 0 1 2 3 or V1 V2 V3. */
uint32_t ktour_counts_on(const CellTable *line);

/* Makes `copy` the cells from `first` up to `end`, which are whole rows, with their steps. */
ktour_status ktour_copy_rows(CellTable *copy, const CellTable *table, size_t first, size_t end,
                             Error *error);

/* Moves the rows of `more` to the end of `table`. */
ktour_status ktour_move_rows(CellTable *table, CellTable *more, Error *error);

static inline bool is_number(uint32_t value)
{
    return value <= CELL_TOO_LARGE;
}

/* Whether only the options can tell if it is a hole, or a square without a step. */
static inline bool is_doubtful(uint32_t value)
{
    return value >= CELL_EMPTY && value < CELL_HOLE;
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

static inline bool is_empty_row(const CellTable *table, size_t row)
{
    for (size_t col = 0; col < table->width; col++)
        if (value_at(table, row, col) != CELL_EMPTY)
            return false;
    return true;
}

/* The cell after the row that starts at `start`. */
static inline size_t row_end(const CellTable *table, size_t start)
{
    do
        start++;
    while (start < table->count && table->cells[start].gap != GAP_ROW);
    return start;
}

/* rows.c */
typedef enum {
    LINE_END,   /* of the stream */
    LINE_BLANK, /* or a border */
    LINE_EMPTY, /* cells, but all empty */
    LINE_RULE,  /* - - - or _ _ _: a border, or cells */
    LINE_TEXT,
    LINE_FILES,          /* a b c ... */
    LINE_FILES_REVERSED, /* ... c b a */
    LINE_CELLS,
    LINE_OBJECT /* the scanner stands inside a JSON object, before its first key */
} LineKind;

typedef struct {
    LineKind kind;
    CellTable table;       /* text has cells too: "Move to b3" */
    uint32_t wording;      /* a hash of the label */
    uint32_t words, cells; /* whether or not the table kept them */
    uint32_t unknowns;     /* cells that could be an unknown step */
    uint32_t shape; /* alike for rows of one table, even if a word has taken a cell's place; or 0 */
    char word[24];  /* the first */
} TourLine;

/* Reads on from the scanner's place. A line that is mostly cells, but for a word among them, is
 * refused: to pass it over as text would hide a slip of the pen. */
ktour_status ktour_read_rows(Scanner *scanner, TourLine *line, Error *error);

/* Reads a value in JSON: to the end of its brackets or quotes, or a lone number. */
ktour_status ktour_read_value(Scanner *scanner, CellTable *table, Error *error);

#endif
