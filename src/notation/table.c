#include "notation/table.h"

#include <stdlib.h>
#include <string.h>

ktour_status ktour_table_grow(Table *table, size_t count, ktour_error *error)
{
    if (count > MAX_CELLS)
        return refuse_area(table->first_line, error);
    if (!table->edges)
        table->edges = malloc(MAX_ALIGNED_CELLS * sizeof *table->edges);
    Cell *cells =
        table->edges ? ktour_reserve(table->cells, &table->capacity, count, sizeof *cells) : NULL;
    if (!cells)
        return OUT_OF_MEMORY(error);
    table->cells = cells;
    if (table->capacity > MAX_CELLS)
        table->capacity = MAX_CELLS;
    return KTOUR_OK;
}

void ktour_table_clear(Table *table)
{
    *table = (Table){.cells = table->cells, .capacity = table->capacity, .edges = table->edges};
}

void ktour_table_free(Table *table)
{
    free(table->cells);
    free(table->edges);
    *table = (Table){0};
}

/* As in "0,0 1,2", "0 0, 1 2" or "0/0, 1/2". */
static bool gaps_alternate(const Cell *cells, size_t count)
{
    if (count < 4 || count % 2 || cells[1].gap == cells[2].gap)
        return false;
    for (size_t i = 3; i < count; i++)
        if (cells[i].gap != cells[i - 2].gap)
            return false;
    return true;
}

/* The gap that parts rows: the strongest, unless it parts single cells as in "[14][7][18]". Commas
 * mix with blanks in padded rows, so those count only when they alternate. GAP_ROW for none. */
static Gap row_gap(const Cell *cells, size_t count)
{
    size_t uses[GAP_ROW] = {0};
    for (size_t i = 1; i < count; i++)
        uses[cells[i].gap]++;
    Gap gap = GAP_BRACKET;
    while (gap > GAP_COMMA && uses[gap] == 0)
        gap--;
    if (gap > GAP_COMMA && 2 * uses[gap] < count)
        return gap;
    return gaps_alternate(cells, count) ? (Gap)cells[2].gap : GAP_ROW;
}

static void mark_rows(Table *table)
{
    size_t first = 0, end = table->count;
    while (first < end && table->cells[first].value == CELL_EMPTY)
        first++;
    while (first < end && table->cells[end - 1].value == CELL_EMPTY)
        end--;
    const Gap gap = row_gap(table->cells + first, end - first);
    if (gap == GAP_ROW)
        return;
    table->count = end - first;
    memmove(table->cells, table->cells + first, table->count * sizeof *table->cells);
    for (size_t i = 0; i < table->count; i++)
        if (table->cells[i].gap == gap)
            table->cells[i].gap = GAP_ROW;
}

static void tally_row(Table *table, size_t start, size_t end)
{
    uint32_t numbers = 0, zeros = 0, marks = 0, highest = table->highest;
    for (size_t i = start; i < end; i++) {
        const uint32_t value = table->cells[i].value;
        numbers += is_number(value);
        zeros += value == 0;
        marks += value > CELL_EMPTY;
        if (is_number(value) && value > highest)
            highest = value;
    }
    table->rows++;
    table->positives += numbers - zeros;
    table->zeros += zeros;
    table->highest = highest;
    table->pairs = table->pairs && numbers == 2 && marks == 0;
}

void ktour_table_split(Table *table)
{
    if (table->count == 0)
        return;
    if (!table->squares)
        mark_rows(table);
    table->cells[0].gap = GAP_ROW;
    table->width = (uint32_t)row_end(table, 0);
    table->pairs = true;
    for (size_t start = 0, end; start < table->count; start = end) {
        end = row_end(table, start);
        tally_row(table, start, end);
    }
}

ktour_status ktour_table_take(Table *table, Table *more, ktour_error *error)
{
    if (table->count == 0) {
        const Table spare = *table;
        *table = *more;
        *more = spare;
        return KTOUR_OK;
    }
    TRY(ktour_table_grow(table, table->count + more->count, error));
    memcpy(table->cells + table->count, more->cells, more->count * sizeof *more->cells);
    if (table->count + more->count <= MAX_ALIGNED_CELLS)
        memcpy(table->edges + table->count, more->edges, more->count * sizeof *more->edges);
    table->count += more->count;
    table->rows += more->rows;
    table->positives += more->positives;
    table->zeros += more->zeros;
    table->highest = more->highest > table->highest ? more->highest : table->highest;
    table->pairs = table->pairs && more->pairs;
    table->last_line = more->last_line;
    ktour_table_clear(more);
    return KTOUR_OK;
}
