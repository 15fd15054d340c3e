#include "read/cells.h"

#include <stdlib.h>

ktour_status ktour_reserve_cells(CellTable *table, size_t count, Error *error)
{
    if (count > MAX_CELLS)
        return refuse_area(table->first_line, error);
    if (!table->extents && !(table->extents = malloc(MAX_ALIGNED_CELLS * sizeof *table->extents)))
        return OUT_OF_MEMORY(error);
    RESERVE(table->cells, table->capacity, count, error);
    table->capacity = MIN(table->capacity, MAX_CELLS);
    return KTOUR_OK;
}

ktour_status ktour_add_step(CellTable *table, uint32_t step, Error *error)
{
    RESERVE(table->steps, table->step_capacity, table->step_count + 1, error);
    table->steps[table->step_count++] = step;
    return KTOUR_OK;
}

void ktour_clear_cells(CellTable *table)
{
    *table = (CellTable){.cells = table->cells,
                         .capacity = table->capacity,
                         .extents = table->extents,
                         .steps = table->steps,
                         .step_capacity = table->step_capacity};
}

void ktour_free_cells(CellTable *table)
{
    free(table->cells);
    free(table->extents);
    free(table->steps);
}

void ktour_tally_cells(CellTable *table)
{
    table->rows = table->positives = table->zeros = table->negatives = table->highest = 0;
    table->unfilled = 0;
    table->pairs = true;
    for (size_t start = 0, end; start < table->count; start = end) {
        uint32_t filled = 0, numbers = 0, zeros = 0, highest = table->highest;
        end = row_end(table, start);
        for (size_t i = start; i < end; i++) {
            const uint32_t value = table->cells[i].value;
            filled += value != CELL_EMPTY;
            numbers += is_number(value);
            zeros += value == 0;
            table->negatives += is_negative(value);
            table->unfilled += !is_number(value) && value != CELL_HOLE &&
                               (value != CELL_EMPTY || (i > start && i + 1 < end));
            highest = is_number(value) && value > highest ? value : highest;
        }
        if (table->rows++ == 0)
            table->width = (uint32_t)end;
        table->positives += numbers - zeros;
        table->zeros += zeros;
        table->highest = highest;
        table->pairs &= numbers == 2 && filled == 2;
    }
}

/* The gap that parts rows: the strongest, unless it parts single cells as in "[14][7][18]". Commas
 * mix with blanks in padded rows, so those count only when they alternate, as in "0,0 1,2" or
 * "0 0, 1 2". GAP_ROW for none. */
static Gap row_gap(const Cell *cells, size_t count)
{
    size_t uses[GAP_ROW] = {0};
    bool alternate = count >= 4 && count % 2 == 0 && cells[1].gap != cells[2].gap;
    for (size_t i = 1; i < count; i++) {
        uses[cells[i].gap]++;
        alternate &= i < 3 || cells[i].gap == cells[i - 2].gap;
    }
    Gap gap = GAP_BRACKET;
    while (gap > GAP_COMMA && uses[gap] == 0)
        gap--;
    if (gap > GAP_COMMA && 2 * uses[gap] < count)
        return gap;
    return alternate ? (Gap)cells[2].gap : GAP_ROW;
}

void ktour_split_rows(CellTable *table)
{
    Cell *const cells = table->cells;
    size_t first = 0, end = table->count;
    while (first < end && cells[first].value == CELL_EMPTY)
        first++;
    while (first < end && cells[end - 1].value == CELL_EMPTY)
        end--;
    const Gap gap = table->squares || first == end ? GAP_ROW : row_gap(cells + first, end - first);
    if (gap != GAP_ROW)
        table->count = end - first;
    for (size_t i = 0; gap != GAP_ROW && i < table->count; i++) {
        cells[i] = cells[first + i];
        if (cells[i].gap == gap)
            cells[i].gap = GAP_ROW;
    }
    if (table->count > 0)
        cells[0].gap = GAP_ROW;
    ktour_tally_cells(table);
}

uint32_t ktour_counts_on(const CellTable *line)
{
    const size_t stride = line->squares ? 2 : 1;
    uint32_t count = 0, next = 0;
    for (size_t i = stride - 1; i < line->count; i += stride) {
        const uint32_t value = line->cells[i].value;
        if (value == CELL_EMPTY)
            continue;
        if ((count++ ? value != next : value > 1) ||
            (line->squares && line->cells[i - 1].value != line->cells[0].value))
            return 0;
        next = value + 1;
    }
    return count;
}

ktour_status ktour_copy_rows(CellTable *copy, const CellTable *table, size_t first, size_t end,
                             Error *error)
{
    ktour_clear_cells(copy);
    TRY(ktour_reserve_cells(copy, end - first, error));
    copy->count = end - first;
    memcpy(copy->cells, table->cells + first, copy->count * sizeof *copy->cells);
    for (size_t i = first; i < end && i - first < MAX_ALIGNED_CELLS; i++)
        copy->extents[i - first] =
            i < MAX_ALIGNED_CELLS ? table->extents[i] : (Extent){0, FAR_COLUMN};
    for (size_t i = 0; i < table->step_count && 2 * i + 1 < copy->count; i++)
        TRY(ktour_add_step(copy, table->steps[i], error));
    copy->columns_first = table->columns_first;
    copy->first_line = table->first_line;
    copy->last_line = table->last_line;
    ktour_tally_cells(copy);
    return KTOUR_OK;
}

ktour_status ktour_move_rows(CellTable *table, CellTable *more, Error *error)
{
    if (table->count == 0) {
        const CellTable spare = *table;
        *table = *more;
        *more = spare;
        return KTOUR_OK;
    }
    TRY(ktour_reserve_cells(table, table->count + more->count, error));
    memcpy(table->cells + table->count, more->cells, more->count * sizeof *more->cells);
    if (table->count + more->count <= MAX_ALIGNED_CELLS)
        memcpy(table->extents + table->count, more->extents, more->count * sizeof *more->extents);
    for (size_t i = 0; i < more->step_count; i++)
        TRY(ktour_add_step(table, more->steps[i], error));
    table->count += more->count;
    table->rows += more->rows;
    table->positives += more->positives;
    table->zeros += more->zeros;
    table->negatives += more->negatives;
    table->unfilled += more->unfilled;
    table->has_underscore |= more->has_underscore;
    table->highest = MAX(more->highest, table->highest);
    table->is_crowded |= more->is_crowded;
    table->pairs &= more->pairs;
    table->last_line = more->last_line;
    return KTOUR_OK;
}
